//! Schedules the work of each command, and reports progress as it goes.

pub mod case_files;
pub mod detect;
pub mod grade;
pub mod run;
pub mod schedule;
pub mod shrink;
pub mod stress;
pub mod verify;

/// Hears how far the work has come. Called from any thread.
pub trait Progress: Sync {
    /// A new stage, of `total` steps if that is known.
    fn begin(&self, stage: &str, total: Option<u64>);

    fn advance(&self);
}

/// Shows nothing.
pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: Option<u64>) {}

    fn advance(&self) {}
}
