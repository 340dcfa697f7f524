//! Shows the events of a use case on stderr.

use std::sync::Mutex;

use super::{bar, output};
use crate::executor::{Executor, lock};
use crate::model::{Event, Stage, Standing};

/// What the bar makes of the results in the present stage.
#[derive(Default)]
struct Counting {
    cases: bool,
    /// `None` in a stage where failures are no news, such as a whole class's cases.
    failures: Option<usize>,
}

/// Runs `work` with a progress bar, which is gone by the time that its report is printed.
pub fn with_progress<T>(jobs: usize, work: impl FnOnce(&Executor) -> T) -> T {
    let report = work(&Executor::new(jobs, listener()));
    bar::clear();
    report
}

/// Draws the bar, and prints the warnings.
pub fn listener() -> impl Fn(Event) + Send + Sync {
    let counting = Mutex::new(Counting::default());
    move |event| lock(&counting).show(event)
}

impl Counting {
    fn show(&mut self, event: Event) {
        match event {
            Event::StageBegan(stage, steps) => {
                self.cases = matches!(stage, Stage::Judging(_) | Stage::Grading);
                self.failures = (!matches!(stage, Stage::Grading)).then_some(0);
                bar::begin(&stage.to_string(), steps);
            }
            Event::StepsDone(steps) => bar::advance(steps),
            Event::CaseJudged(result) if self.cases => self.count(result.verdict.is_rejection()),
            Event::CaseJudged(_) => {}
            Event::SubmissionVerified(found) => self.count(found.standing() == Standing::Failed),
            Event::Warning(warning) => output::warn(&warning.to_string()),
        }
    }

    fn count(&mut self, has_failed: bool) {
        bar::advance(1);
        if let (Some(failures), true) = (&mut self.failures, has_failed) {
            *failures += 1;
            bar::show_failures(*failures);
        }
    }
}
