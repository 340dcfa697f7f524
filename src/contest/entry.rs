//! What the journal holds. The serde form is the stored one, so a variant that a release has stored
//! keeps its name and its fields. All text is printable.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{ContestSetup, Digest, Moment, StoredFile, Verdict};

#[derive(Clone, Debug)]
pub struct Record {
    /// From 1, with no gaps.
    pub position: u64,
    pub at: Moment,
    /// A username. It is empty for what the server or a worker did.
    pub by: String,
    pub entry: Entry,
}

/// Submissions, messages and rejudges are each numbered from 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Configured(Box<ContestSetup>),
    AccountSet(Account),
    Disqualified { team: String, reason: String },
    Reinstated { team: String },
    JoinCodeSet(Option<String>),
    StartSet(Option<Moment>),
    Extended(Duration),
    ThawSet(Moment),
    Finalized,
    Submitted(Submission),
    Judged { submission: u64, rejudge: Option<u64>, outcome: Outcome },
    Said(Message),
    RejudgeBegan { id: u64, submissions: Vec<u64> },
    RejudgeApplied,
    RejudgeCancelled,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub username: String,
    pub name: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Team,
    Admin,
}

impl Role {
    pub fn word(self) -> &'static str {
        match self {
            Self::Team => "team",
            Self::Admin => "admin",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    pub id: u64,
    /// An administrator's submissions only try the problems out.
    pub author: String,
    pub problem: String,
    pub language: String,
    /// When its last byte reached the server.
    pub arrived: Moment,
    /// The main one first.
    pub files: Vec<StoredFile>,
    pub likeness: Option<Digest>,
}

impl Submission {
    /// Whether a freeze that began then hides its result from other teams.
    pub fn is_frozen(&self, since: Option<Moment>) -> bool {
        since.is_some_and(|since| self.arrived >= since)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Out of 100. A JE has none.
    pub score: Option<f64>,
    /// The stored report.
    pub report: Digest,
    /// Of the problem that it was judged on. `None` if judging did not get so far.
    pub revision: Option<Digest>,
    pub began: Moment,
    pub ended: Moment,
    /// The CPU time of its slowest case.
    pub slowest: Option<Duration>,
    pub worker: String,
}

/// A team's question, an answer, or an announcement.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub id: u64,
    /// `None` is the judges.
    pub from_team: Option<String>,
    /// What the judges send to no team is for everyone.
    pub to_teams: Vec<String>,
    pub reply_to: Option<u64>,
    pub problem: Option<String>,
    pub text: String,
}

impl Message {
    pub fn is_for_everyone(&self) -> bool {
        self.from_team.is_none() && self.to_teams.is_empty()
    }
}
