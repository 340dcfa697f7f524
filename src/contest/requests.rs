//! Decides what contestants ask for: to join, to submit and to ask.

use std::time::Duration;

use super::denial::Denial;
use super::denial::DenialKind::{Conflict, Forbidden, Invalid, NotSignedIn, TooLarge, TooOften};
use super::entry::{Account, Message, Role, Submission};
use super::intake::Program;
use super::schedule::Phase;
use super::state::{Contest, Member, numbered};
use super::view::View;
use crate::model::{ContestProblem, counted, printable_lines};

const MINUTE: Duration = Duration::from_secs(60);
const MOST_ACCOUNTS: usize = 10_000;
const QUESTIONS_PER_MINUTE: usize = 5;
/// In characters.
pub const LONGEST_MESSAGE: usize = 4000;

/// A message as it was typed.
#[derive(Default)]
pub struct Draft {
    pub to_teams: Vec<String>,
    pub reply_to: Option<u64>,
    pub problem: Option<String>,
    pub text: String,
}

impl Contest {
    pub fn check_is_new(&self, account: &Account) -> Result<(), Denial> {
        let taken = format!("the username {} is taken", account.username);
        self.member(&account.username)
            .map_or(Ok(()), |_| Err(Conflict.because(taken, "choose another")))
    }

    /// `count` is of new accounts.
    pub fn check_room_for(&self, count: usize) -> Result<(), Denial> {
        if self.members.len() + count > MOST_ACCOUNTS {
            let what = format!("a contest holds {MOST_ACCOUNTS} accounts at most");
            return Err(TooLarge.because(what, "split it in two"));
        }
        Ok(())
    }
}

impl<'a> View<'a> {
    fn signed_in(self) -> Result<&'a Member, Denial> {
        self.reader.ok_or_else(|| NotSignedIn.because("you are not signed in", "sign in first"))
    }

    pub fn check_not_final(self) -> Result<(), Denial> {
        match self.milestones.finalized {
            Some(_) => {
                Err(Conflict.because("the results are final", "nothing can change them now"))
            }
            None => Ok(()),
        }
    }

    /// However it is spaced, and in any letter case.
    pub fn is_join_code(self, typed: &str) -> bool {
        let plain = |code: &str| code.to_lowercase().replace(['-', ' '], "");
        self.contest.join_code.as_deref().is_some_and(|code| plain(code) == plain(typed))
    }

    /// Whether the reader may submit at all, now.
    pub fn check_may_submit(self) -> Result<(), Denial> {
        if self.signed_in()?.disqualified.is_some() {
            return Err(Forbidden.because("you are disqualified", "ask the judges why"));
        }
        match self.phase() {
            Phase::Before if !self.is_admin() => {
                Err(Forbidden.because("the contest has not started", "wait for the start"))
            }
            Phase::Over if !self.is_admin() => {
                Err(Forbidden.because("the contest is over", "it takes no more submissions"))
            }
            _ => self.check_not_final(),
        }
    }

    /// Gives the problem, if the reader may submit to it now.
    pub fn admit(self, problem: &str) -> Result<&'a ContestProblem, Denial> {
        self.check_may_submit()?;
        let (_, problem) = self.problem(problem).ok_or_else(|| Denial::no_such("problem"))?;
        let most = self.contest.setup.rules.submissions_per_minute;
        let oldest = self.signed_in()?.submissions.iter().rev().nth(most - 1);
        let oldest = oldest.and_then(|&id| numbered(&self.contest.submissions, id));
        match oldest.map(|it| (it.submission.arrived + MINUTE).since(self.now)) {
            Some(wait) if !wait.is_zero() => Err(TooOften.because(
                format!("you are at the limit of {} a minute", counted(most, "submission")),
                format!("wait {}", counted(wait.as_secs() as usize + 1, "second")),
            )),
            _ => Ok(problem),
        }
    }

    /// The view must be of the moment at which it arrived.
    pub fn submit(self, problem: &str, program: &Program) -> Result<Submission, Denial> {
        Ok(Submission {
            id: self.contest.submissions.len() as u64 + 1,
            problem: self.admit(problem)?.name().into(),
            author: self.signed_in()?.account.username.clone(),
            language: program.language.clone(),
            arrived: self.now,
            files: program.files.iter().map(|(file, _)| file.clone()).collect(),
            likeness: program.likeness,
        })
    }

    /// A team asks the judges. An administrator writes to some teams, or to all.
    pub fn say(self, draft: Draft) -> Result<Message, Denial> {
        let Draft { to_teams, reply_to, problem, text } = draft;
        let sender = &self.signed_in()?.account.username;
        self.check_not_final()?;
        let text = text.trim().replace("\r\n", "\n");
        if text.is_empty() {
            return Err(Invalid.because("the message is empty", "write something"));
        } else if text.chars().count() > LONGEST_MESSAGE {
            let what = format!("the message is past the limit of {LONGEST_MESSAGE} characters");
            return Err(TooLarge.because(what, "shorten it"));
        }
        let unknown = |noun| Invalid.because(format!("there is no such {noun}"), "choose another");
        if problem.as_ref().is_some_and(|name| self.problem(name).is_none()) {
            return Err(unknown("problem"));
        }
        let question = reply_to.map(|id| self.message(id).ok_or_else(|| unknown("message")));
        let problem = problem.or(question.transpose()?.and_then(|it| it.message.problem.clone()));
        if !self.is_admin() {
            self.check_may_ask(&to_teams)?;
        }
        let team = |username: &String| {
            let team = self.contest.member(username).filter(|it| it.account.role == Role::Team);
            team.map(|team| team.account.username.clone()).ok_or_else(|| unknown("team"))
        };
        Ok(Message {
            id: self.contest.messages.len() as u64 + 1,
            from_team: (!self.is_admin()).then(|| sender.clone()),
            to_teams: to_teams.iter().map(team).collect::<Result<_, _>>()?,
            reply_to,
            problem,
            text: printable_lines(text.as_bytes()),
        })
    }

    fn check_may_ask(self, to_teams: &[String]) -> Result<(), Denial> {
        if !to_teams.is_empty() {
            return Err(Forbidden.because("teams cannot write to teams", "name no recipient"));
        }
        let recent = self.messages().rev().take_while(|it| self.now.since(it.at) < MINUTE);
        if recent.filter(|it| it.message.from_team.is_some()).count() >= QUESTIONS_PER_MINUTE {
            let what = format!("you are at the limit of {QUESTIONS_PER_MINUTE} questions a minute");
            return Err(TooOften.because(what, "wait a minute"));
        }
        Ok(())
    }
}
