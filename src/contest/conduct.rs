//! Decides what administrators ask for: to run the clock, to disqualify and to rejudge.

use std::time::Duration;

use super::denial::Denial;
use super::denial::DenialKind::{Conflict, Invalid};
use super::entry::{Entry, Submission};
use super::requests::LONGEST_MESSAGE;
use super::schedule::Phase;
use super::state::{Contest, Rejudge, Submitted};
use super::view::View;
use crate::model::{
    ContestRules, ContestSetup, Digest, LONGEST_CONTEST, Moment, Refusal, clip, counted, printable,
};

/// Which submissions to judge again.
pub enum RejudgeScope {
    /// Those whose problem has changed since.
    Outdated,
    JudgeErrors,
    Problem(String),
    Submission(u64),
    Everything,
}

impl Contest {
    pub fn check_holds(&self, rules: &ContestRules) -> Result<(), Refusal> {
        let (held, wanted) = (&self.setup.rules.id, &rules.id);
        if self.position > 0 && held != wanted {
            let what = format!("the database holds the contest `{held}`, and not `{wanted}`");
            return Err(Refusal::new(
                what,
                "give each contest a --data folder or a --database of its own",
            ));
        }
        Ok(())
    }

    /// `None` if nothing would change.
    pub fn reconfigure(&self, setup: ContestSetup) -> Result<Option<Entry>, Refusal> {
        self.check_holds(&setup.rules)?;
        let counted = self.submissions.iter().filter(|it| self.is_team(&it.submission.author));
        let mut problems = counted.map(|it| &it.submission.problem);
        if let Some(name) = problems.find(|name| setup.problem(name).is_none()) {
            let what = format!("the problem {name} has submissions, and is no longer in [contest]");
            return Err(Refusal::new(
                what,
                "put it back; by points, `weight = 0` leaves it unscored",
            ));
        }
        let is_same = Digest::of(&setup) == Digest::of(&self.setup);
        let is_final = self.schedule.finalized.is_some();
        Ok((!is_same && !is_final).then(|| Entry::Configured(setup.into())))
    }
}

impl<'a> View<'a> {
    /// `None` leaves it to an administrator.
    pub fn set_start(self, start: Option<Moment>) -> Result<Entry, Denial> {
        match self.phase() {
            Phase::Before => Ok(Entry::StartSet(start)),
            _ => {
                Err(Conflict.because("the contest has started", "extend it, if it needs more time"))
            }
        }
    }

    /// Gives the present duration.
    pub fn check_extensible(self) -> Result<Duration, Denial> {
        self.check_not_final()?;
        if self.milestones.thawed.is_some() {
            let help = "the contest cannot go on after that";
            return Err(Conflict.because("the scoreboard is unfrozen", help));
        }
        let endless =
            || Conflict.because("the contest has no end", "give it a `duration` in judge.toml");
        self.contest.schedule.duration.ok_or_else(endless)
    }

    pub fn extend(self, by: Duration) -> Result<Entry, Denial> {
        if self.check_extensible()? + by > LONGEST_CONTEST || by.is_zero() {
            return Err(
                Invalid.because("it cannot be extended by that", "write a length such as 15m")
            );
        }
        Ok(Entry::Extended(by))
    }

    /// A moment in the past means now.
    pub fn thaw(self, at: Moment) -> Result<Entry, Denial> {
        let (schedule, at) = (&self.contest.schedule, at.max(self.now));
        if schedule.freezes_at().is_none() || self.milestones.thawed.is_some() {
            Err(Conflict.because("the scoreboard is not frozen", "there is nothing to reveal"))
        } else if schedule.end().is_none_or(|end| at < end) {
            Err(Conflict.because("the contest is not over", "unfreeze it after the end"))
        } else {
            Ok(Entry::ThawSet(at))
        }
    }

    pub fn finalize(self) -> Result<Entry, Denial> {
        self.check_not_final()?;
        let is_open = |it: &&Submitted| self.outcome(it).is_none() || self.is_judge_error(it);
        let counts = |it: &&Submitted| {
            let team = self.contest.member(&it.submission.author);
            team.is_some_and(|team| team.disqualified.is_none()) && !self.is_out_of_time(it)
        };
        let open = self.submissions().filter(is_open).filter(counts).count();
        if self.phase() != Phase::Over {
            Err(Conflict.because("the contest is not over", "wait for the end"))
        } else if open > 0 {
            let what = format!("there is no verdict yet for {}", counted(open, "submission"));
            Err(Conflict.because(what, "wait for the queue, and rejudge any judge errors"))
        } else {
            self.check_no_rejudge().map(|()| Entry::Finalized)
        }
    }

    /// With no reason, it is reinstated.
    pub fn disqualify(self, team: &str, reason: Option<&str>) -> Result<Entry, Denial> {
        self.check_not_final()?;
        let team = self.teams().find(|it| it.account.username == team);
        let team = team.ok_or_else(|| Denial::no_such("team"))?.account.username.clone();
        Ok(match reason.map(|it| clip(&printable(it.trim().as_bytes()), LONGEST_MESSAGE)) {
            Some(reason) => Entry::Disqualified { team, reason },
            None => Entry::Reinstated { team },
        })
    }

    pub fn check_no_rejudge(self) -> Result<(), Denial> {
        match self.contest.rejudge {
            Some(_) => Err(Conflict.because("a rejudge is open", "apply or cancel it first")),
            None => self.check_not_final(),
        }
    }

    /// Gives its number and its submissions. Those in the queue are left out, as they have no
    /// verdict to compare with.
    pub fn begin_rejudge(self, scope: &RejudgeScope) -> Result<(u64, Vec<Submission>), Denial> {
        self.check_no_rejudge()?;
        let is_in_scope = |it: &&Submitted| match scope {
            RejudgeScope::Outdated => self.is_outdated(it),
            RejudgeScope::JudgeErrors => self.is_judge_error(it),
            RejudgeScope::Problem(name) => it.submission.problem == *name,
            RejudgeScope::Submission(id) => it.submission.id == *id,
            RejudgeScope::Everything => true,
        };
        let judged = self.contest.submissions.iter().filter(|it| self.outcome(it).is_some());
        let chosen = Vec::from_iter(judged.filter(is_in_scope).map(|it| it.submission.clone()));
        if chosen.is_empty() {
            return Err(Conflict.because("no judged submission is among those", "choose others"));
        }
        Ok((self.contest.rejudges_begun + 1, chosen))
    }

    /// `id` is of the rejudge that the administrator was looking at.
    pub fn open_rejudge(self, id: u64) -> Result<&'a Rejudge, Denial> {
        let closed = || Conflict.because("that rejudge is closed already", "load the page again");
        self.rejudge().filter(|rejudge| rejudge.id == id).ok_or_else(closed)
    }

    pub fn apply_rejudge(self, id: u64) -> Result<Entry, Denial> {
        match self.open_rejudge(id)?.waiting() {
            0 => Ok(Entry::RejudgeApplied),
            _ => Err(Conflict.because("the rejudge is not finished", "wait for it, or cancel it")),
        }
    }
}
