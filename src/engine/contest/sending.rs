//! What a contestant sends.

use std::path::Path;

use crate::engine::context::{Context, Setup};
use crate::executor::Executor;
use crate::model::{Error, Project};

/// The very files that `run` would build `source` from.
pub fn files_to_submit(setup: &Setup, source: &Path) -> Result<Project, Error> {
    let executor = Executor::new(1, |_| {});
    let context = Context::new(setup, &executor, &setup.catalog()?, [], &[]);
    Ok(context.toolchain.project_of(source, &setup.build))
}
