//! How much of a result its contestant may see.

use serde::{Deserialize, Serialize};

use super::{CaseResult, FoundBy, RunReport, SAMPLE_GROUP, Verdict};

/// Which cases a contestant's own page shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Feedback {
    All,
    #[default]
    Samples,
    /// None, so that nothing that the program printed is shown.
    Verdict,
}

impl Feedback {
    pub fn shows(self, case: &CaseResult) -> bool {
        match self {
            Self::All => true,
            Self::Samples => case.group == SAMPLE_GROUP,
            Self::Verdict => false,
        }
    }
}

impl RunReport {
    /// Without what is for the judges alone, and without the cases that `feedback` hides.
    pub fn for_contestant(mut self, feedback: Feedback) -> Self {
        // What went wrong on our side may quote a checker or a secret case.
        if self.verdict == Verdict::JudgeError {
            (self.cases, self.notes, self.compile_output) = Default::default();
        }
        self.cases.retain(|case| feedback.shows(case));
        if feedback != Feedback::All {
            self.smallest_failure = None;
            self.cases_run = self.cases.len() as u64;
            // Any other note may tell of a secret case.
            self.notes
                .retain(|it| it.quoted_line().is_some_and(|it| it.found_by == FoundBy::Compiler));
        }
        self.notes.retain(|note| !note.tells_of_a_fault());
        let smallest = self.smallest_failure.iter_mut().map(|it| &mut it.result);
        for case in self.cases.iter_mut().chain(smallest) {
            case.judge_message = None;
            case.evidence.iter_mut().for_each(|it| it.trace = Default::default());
        }
        self
    }
}
