//! What the commands share that run until they are stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use super::options::{TextOrJson, jobs_or_cores};
use super::{bar, output, progress};
use crate::executor::Cores;
use crate::model::{Error, Event};

/// Stands in for `--database`.
pub const DATABASE_VARIABLE: &str = "JUDGE_DATABASE";

/// Shows progress until the command is up. After that, only warnings are shown.
#[derive(Default)]
pub struct Starting {
    is_up: Arc<AtomicBool>,
}

impl Starting {
    pub fn cores(&self, jobs: Option<usize>) -> Cores {
        let (is_up, show) = (self.is_up.clone(), progress::listener());
        Cores::new(jobs_or_cores(jobs), move |event| {
            if !is_up.load(Ordering::SeqCst) || matches!(event, Event::Warning(_)) {
                show(event);
            }
        })
    }

    pub fn announce(&self, format: TextOrJson, text: &str, json: &Value) -> Result<(), Error> {
        self.is_up.store(true, Ordering::SeqCst);
        bar::clear();
        match format {
            TextOrJson::Human => output::print(text),
            TextOrJson::Json => output::print_json_line(json),
        }
    }
}

impl Drop for Starting {
    fn drop(&mut self) {
        bar::clear();
    }
}
