//! When a contest starts, freezes, ends and thaws.

use std::time::Duration;

use crate::model::{ContestRules, Moment};

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub start: Option<Moment>,
    pub duration: Option<Duration>,
    pub thaw: Option<Moment>,
    pub finalized: Option<Moment>,
    freeze: Option<Duration>,
    /// Once results are hidden, moving the end must not show them.
    frozen_since: Option<Moment>,
}

/// What has happened by some moment, and when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Milestones {
    pub started: Option<Moment>,
    pub frozen: Option<Moment>,
    pub ended: Option<Moment>,
    pub thawed: Option<Moment>,
    pub finalized: Option<Moment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Before,
    Running,
    Over,
}

impl Schedule {
    pub fn end(&self) -> Option<Moment> {
        Some(self.start? + self.duration?)
    }

    pub fn freezes_at(&self) -> Option<Moment> {
        let planned = || Some(self.end()? - self.freeze?);
        self.frozen_since.or_else(planned)
    }

    /// How long before the end the scoreboard freezes.
    pub fn freeze_length(&self) -> Option<Duration> {
        self.end().zip(self.freezes_at()).map(|(end, freeze)| end.since(freeze)).or(self.freeze)
    }

    pub fn at(&self, now: Moment) -> Milestones {
        let passed = |moment: Option<Moment>| moment.filter(|&moment| moment <= now);
        let (frozen, ended) = (passed(self.freezes_at()), passed(self.end()));
        let thawed = passed(self.thaw).filter(|_| frozen.is_some() && ended.is_some());
        Milestones { started: passed(self.start), frozen, ended, thawed, finalized: self.finalized }
    }

    /// Whether a submission that arrived then is in the contest.
    pub fn includes(&self, moment: Moment) -> bool {
        self.at(moment).phase() == Phase::Running
    }

    /// The later word wins: a key that was edited replaces what an administrator did to it.
    pub(super) fn configure(&mut self, old: &ContestRules, new: &ContestRules, now: Moment) {
        let hidden_since = self.at(now).hidden_since();
        if old.start != new.start {
            // Taking the key out does not stop a clock that runs.
            self.set_start(new.start.or(self.at(now).started));
        }
        if old.duration != new.duration {
            self.set_duration(new.duration, now);
        }
        if old.freeze != new.freeze {
            (self.freeze, self.frozen_since) = (new.freeze, None);
        }
        // No edit shows what is hidden, but for taking the key `freeze` out.
        if let Some(since) = hidden_since.filter(|&since| self.includes(since)) {
            self.frozen_since = self.freezes_at().map(|planned| planned.min(since));
        }
    }

    pub(super) fn set_start(&mut self, start: Option<Moment>) {
        if start != self.start {
            (self.start, self.frozen_since, self.thaw) = (start, None, None);
        }
    }

    pub(super) fn set_duration(&mut self, duration: Option<Duration>, now: Moment) {
        self.frozen_since = self.at(now).frozen;
        (self.duration, self.thaw) = (duration, None);
        if self.end().is_none_or(|end| Some(end) < self.frozen_since) {
            self.frozen_since = None;
        }
    }
}

impl Milestones {
    pub fn phase(self) -> Phase {
        match (self.started, self.ended) {
            (None, _) => Phase::Before,
            (_, None) => Phase::Running,
            _ => Phase::Over,
        }
    }

    /// Which of them have happened, as a bit for each.
    pub fn passed(self) -> u8 {
        let all = [self.started, self.frozen, self.ended, self.thawed, self.finalized];
        all.iter().fold(0, |bits, moment| bits << 1 | u8::from(moment.is_some()))
    }

    /// From when results are hidden, if they still are.
    pub fn hidden_since(self) -> Option<Moment> {
        self.frozen.filter(|_| self.thawed.is_none())
    }

    /// Since when nothing can change.
    pub fn end_of_updates(self) -> Option<Moment> {
        let last = self.finalized?.max(self.thawed.unwrap_or_default());
        self.hidden_since().is_none().then_some(last + Duration::from_millis(1))
    }
}
