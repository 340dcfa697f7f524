//! The administrators' acts that bear on results, in words.

use super::entry::{Entry, Record};
use crate::model::{Moment, counted, show_length};

pub struct Deed {
    pub at: Moment,
    /// A sentence that begins with who did it.
    pub words: String,
}

impl Deed {
    /// `None` for a routine entry. `name_of` gives a team's name for its username.
    pub(super) fn of(record: &Record, name_of: impl Fn(&str) -> String) -> Option<Self> {
        let deed = match &record.entry {
            Entry::Configured(_) => "loaded the rules and the problems".into(),
            Entry::StartSet(Some(start)) => format!("set the start to {}", start.shown()),
            Entry::StartSet(None) => "cleared the start".into(),
            Entry::Extended(by) => format!("extended the contest by {}", show_length(*by)),
            Entry::ThawSet(_) => "unfroze the scoreboard".into(),
            Entry::Finalized => "made the results final".into(),
            Entry::Disqualified { team, reason } => {
                format!("disqualified {}. {reason}", name_of(team))
            }
            Entry::Reinstated { team } => format!("reinstated {}", name_of(team)),
            Entry::RejudgeBegan { submissions, .. } => {
                format!("began to rejudge {}", counted(submissions.len(), "submission"))
            }
            Entry::RejudgeApplied => "applied the rejudge".into(),
            Entry::RejudgeCancelled => "cancelled the rejudge".into(),
            Entry::AccountSet(_)
            | Entry::JoinCodeSet(_)
            | Entry::Submitted(_)
            | Entry::Judged { .. }
            | Entry::Said(_) => return None,
        };
        let doer = if record.by.is_empty() { "The server" } else { &record.by };
        Some(Self { at: record.at, words: format!("{doer} {deed}") })
    }
}
