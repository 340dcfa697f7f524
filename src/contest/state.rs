//! What the journal's entries add up to.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{Account, Entry, Message, Outcome, Record, Role, Submission};
use super::history::Deed;
use super::schedule::Schedule;
use crate::model::{ContestRules, ContestSetup, Moment, Verdict};

/// Each `..._at` that is a number is the position of an entry in the journal.
#[derive(Default)]
pub struct Contest {
    pub position: u64,
    last_recorded: Moment,
    pub setup: ContestSetup,
    pub schedule: Schedule,
    pub join_code: Option<String>,
    /// By username in lower case.
    pub(super) members: BTreeMap<String, Member>,
    pub(super) submissions: Vec<Submitted>,
    pub(super) judgements: Vec<Judgement>,
    pub(super) messages: Vec<Posted>,
    pub(super) rejudge: Option<Rejudge>,
    pub(super) rejudges_begun: u64,
    pub(super) history: Vec<Deed>,
    /// Those that were ever offered.
    pub languages: BTreeSet<String>,
    /// When the rules, the problems or the schedule last changed.
    pub reshaped_at: u64,
    /// When something last vanished that a reader may have been shown.
    pub retracted_at: u64,
    pub(super) rescored_at: u64,
    pub(super) announced_at: u64,
}

pub struct Member {
    pub account: Account,
    /// With the reason.
    pub disqualified: Option<String>,
    /// In the order that they were recorded.
    pub(super) submissions: Vec<u64>,
    pub changed_at: u64,
    /// When one of its submissions or messages last changed.
    pub(super) news_at: u64,
}

pub struct Submitted {
    pub submission: Submission,
    /// Those that have counted. The last one counts now.
    pub(super) judgements: Vec<u64>,
    pub changed_at: u64,
}

pub struct Judgement {
    pub id: u64,
    pub submission: u64,
    pub outcome: Outcome,
    pub is_current: bool,
    pub changed_at: u64,
}

pub struct Posted {
    pub message: Message,
    pub at: Moment,
    is_answered: bool,
    pub changed_at: u64,
}

impl Posted {
    pub fn is_open_question(&self) -> bool {
        self.message.from_team.is_some() && !self.is_answered
    }
}

/// One that is neither applied nor cancelled yet.
pub struct Rejudge {
    pub id: u64,
    /// By submission. `None` until it is judged again.
    pub outcomes: BTreeMap<u64, Option<Outcome>>,
}

impl Rejudge {
    pub fn waiting(&self) -> usize {
        self.outcomes.values().filter(|outcome| outcome.is_none()).count()
    }

    /// What applying it would make count. A JE takes no verdict away.
    pub fn replacement(&self, submission: u64) -> Option<&Outcome> {
        self.outcomes.get(&submission)?.as_ref().filter(|it| it.verdict != Verdict::JudgeError)
    }
}

/// The item that has this number.
pub(super) fn numbered<T>(items: &[T], id: u64) -> Option<&T> {
    items.get(usize::try_from(id).ok()?.checked_sub(1)?)
}

fn numbered_mut<T>(items: &mut [T], id: u64) -> Option<&mut T> {
    items.get_mut(usize::try_from(id).ok()?.checked_sub(1)?)
}

impl Contest {
    /// Its position, and when it was recorded.
    pub fn last_entry(&self) -> (u64, Moment) {
        (self.position, self.last_recorded)
    }

    /// In any letter case.
    pub fn member(&self, username: &str) -> Option<&Member> {
        self.members.get(&username.to_ascii_lowercase())
    }

    pub fn administrators(&self) -> impl Iterator<Item = &Account> {
        self.members.values().map(|member| &member.account).filter(|it| it.role == Role::Admin)
    }

    pub(super) fn is_team(&self, username: &str) -> bool {
        self.member(username).is_some_and(|member| member.account.role == Role::Team)
    }

    /// Whoever may see it.
    pub(super) fn outcome(&self, submitted: &Submitted) -> Option<&Outcome> {
        Some(&numbered(&self.judgements, *submitted.judgements.last()?)?.outcome)
    }

    pub fn name_of(&self, username: &str) -> String {
        self.member(username).map_or(username, |member| &member.account.name).into()
    }

    /// The entry was checked when it was recorded, so this cannot fail.
    pub fn apply(&mut self, record: Record) {
        let (position, at) = (record.position, record.at);
        (self.position, self.last_recorded) = (position, at);
        let deed = Deed::of(&record, |team| self.name_of(team));
        self.history.extend(deed);
        if !matches!(record.entry, Entry::Said(_) | Entry::JoinCodeSet(_)) {
            self.rescored_at = position;
        }
        match record.entry {
            Entry::Configured(setup) => self.reshape(at, |contest| contest.configure(*setup, at)),
            Entry::StartSet(start) => self.reshape(at, |it| it.schedule.set_start(start)),
            Entry::Extended(by) => self.reshape(at, |Self { schedule, .. }| {
                schedule.set_duration(schedule.duration.map(|length| length + by), at)
            }),
            Entry::ThawSet(thaw) => self.reshape(at, |it| it.schedule.thaw = Some(thaw)),
            Entry::Finalized => self.schedule.finalized = Some(at),
            Entry::AccountSet(account) => self.set_account(account),
            Entry::Disqualified { team, reason } => self.set_disqualified(&team, Some(reason)),
            Entry::Reinstated { team } => self.set_disqualified(&team, None),
            Entry::JoinCodeSet(code) => self.join_code = code,
            Entry::Submitted(submission) => self.add_submission(submission),
            Entry::Judged { submission, rejudge: None, outcome } => {
                self.settle(submission, outcome)
            }
            Entry::Judged { submission, rejudge: Some(id), outcome } => {
                if let Some(rejudge) = self.rejudge.as_mut().filter(|it| it.id == id) {
                    rejudge.outcomes.insert(submission, Some(outcome));
                }
            }
            Entry::Said(message) => self.add_message(message, at),
            Entry::RejudgeBegan { id, submissions } => {
                let outcomes = submissions.into_iter().map(|id| (id, None)).collect();
                (self.rejudge, self.rejudges_begun) = (Some(Rejudge { id, outcomes }), id);
            }
            Entry::RejudgeApplied => self.apply_rejudge(),
            Entry::RejudgeCancelled => self.rejudge = None,
        }
    }

    fn reshape(&mut self, now: Moment, change: impl FnOnce(&mut Self)) {
        let shown = |contest: &Self| {
            let milestones = contest.schedule.at(now);
            (milestones.started, milestones.hidden_since())
        };
        let (started, hidden) = shown(self);
        change(self);
        self.reshaped_at = self.position;
        let (still_started, now_hidden) = shown(self);
        let mut submissions = self.submissions.iter().map(|it| &it.submission);
        let hides_more = submissions.any(|it| it.is_frozen(now_hidden) && !it.is_frozen(hidden));
        if (started.is_some() && still_started.is_none()) || hides_more {
            self.retracted_at = self.position;
        }
    }

    fn configure(&mut self, setup: ContestSetup, now: Moment) {
        let (old, new) = (&self.setup, &setup);
        self.schedule.configure(&old.rules, &new.rules, now);
        let loses_a_problem = old.problems.iter().any(|it| new.problem(it.name()).is_none());
        let form = |rules: &ContestRules| (rules.scoreboard, rules.scoring);
        if loses_a_problem || form(&old.rules) != form(&new.rules) {
            self.retracted_at = self.position;
        }
        self.languages.extend(setup.offered_languages.iter().cloned());
        self.setup = setup;
    }

    fn set_account(&mut self, account: Account) {
        let member = self.members.entry(account.username.to_ascii_lowercase()).or_insert(Member {
            account: account.clone(),
            disqualified: None,
            submissions: Vec::new(),
            changed_at: 0,
            news_at: 0,
        });
        if member.account.role != account.role {
            self.retracted_at = self.position;
        }
        (member.account, member.changed_at) = (account, self.position);
    }

    /// Notes that it has news.
    fn tell(&mut self, username: &str) -> Option<&mut Member> {
        let member = self.members.get_mut(&username.to_ascii_lowercase())?;
        member.news_at = self.position;
        Some(member)
    }

    fn set_disqualified(&mut self, team: &str, reason: Option<String>) {
        if let Some(member) = self.tell(team) {
            (member.disqualified, member.changed_at) = (reason, member.news_at);
        }
    }

    fn add_submission(&mut self, submission: Submission) {
        if let Some(author) = self.tell(&submission.author) {
            author.submissions.push(submission.id);
        }
        let changed_at = self.position;
        self.submissions.push(Submitted { submission, judgements: Vec::new(), changed_at });
    }

    fn settle(&mut self, submission: u64, outcome: Outcome) {
        let Some(submitted) = numbered_mut(&mut self.submissions, submission) else { return };
        let (id, changed_at) = (self.judgements.len() as u64 + 1, self.position);
        let replaced = submitted.judgements.last();
        if let Some(replaced) = replaced.and_then(|&id| numbered_mut(&mut self.judgements, id)) {
            (replaced.is_current, replaced.changed_at) = (false, changed_at);
        }
        submitted.judgements.push(id);
        self.judgements.push(Judgement { id, submission, outcome, is_current: true, changed_at });
        let author = submitted.submission.author.clone();
        self.tell(&author);
    }

    fn apply_rejudge(&mut self) {
        let Some(rejudge) = self.rejudge.take() else { return };
        for &submission in rejudge.outcomes.keys() {
            if let Some(outcome) = rejudge.replacement(submission) {
                self.settle(submission, outcome.clone());
            }
        }
    }

    fn add_message(&mut self, message: Message, at: Moment) {
        for team in message.from_team.iter().chain(&message.to_teams) {
            self.tell(team);
        }
        if message.is_for_everyone() {
            self.announced_at = self.position;
        }
        let answered = message.reply_to.filter(|_| message.from_team.is_none());
        if let Some(question) = answered.and_then(|id| numbered_mut(&mut self.messages, id)) {
            question.is_answered = true;
        }
        self.messages.push(Posted { message, at, is_answered: false, changed_at: self.position });
    }
}
