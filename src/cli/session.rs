//! Wires the parts together for one command.

use super::options::{Overrides, Running, Shared, Subject};
use crate::load::{Catalog, Config};
use crate::model::{Error, Problem, RunReport};
use crate::sandbox::Sandbox;
use crate::toolchain::{Runnable, Toolchain};
use crate::workflow::Progress;

pub struct Session {
    pub sandbox: Sandbox,
    pub toolchain: Toolchain,
    pub catalog: Catalog,
    pub project_folder: std::path::PathBuf,
}

/// A program that built, and the problem that it is for.
pub struct Entry {
    pub problem: Problem,
    pub chosen_because: Option<String>,
    pub runnable: Runnable,
    /// As the user wrote it.
    pub program: String,
}

impl Session {
    pub fn open(shared: &Shared, running: &Running) -> Result<Self, Error> {
        let config = Config::find(shared.config.as_deref())?;
        let sandbox = Sandbox::new(running.isolation());
        let toolchain = Toolchain::new(config.languages(), sandbox.clone());
        let project_folder = config.project_folder();
        let catalog = Catalog::new(config, toolchain.clone(), sandbox.clone());
        Ok(Self { sandbox, toolchain, catalog, project_folder })
    }

    /// Builds the program and settles its problem. The inner error is a finished CE or JE report.
    pub fn enter(
        &self,
        subject: &Subject,
        running: &Running,
        overrides: &Overrides,
        progress: &dyn Progress,
    ) -> Result<Result<Entry, Box<RunReport>>, Error> {
        todo!()
    }
}
