//! `judge.toml`, a folder of cases or an ICPC package becomes a `Problem`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::model::{Error, Languages, Problem};
use crate::sandbox::Sandbox;
use crate::toolchain::Toolchain;

/// The embedded `judge.toml` with the user's merged over it.
pub struct Config;

impl Config {
    /// `file`, or else the nearest `judge.toml` at or above the working folder, or else none.
    pub fn find(file: Option<&Path>) -> Result<Self, Error> {
        Ok(Self)
    }

    pub fn languages(&self) -> Languages {
        Languages::new()
    }

    /// The folder that holds `cases/`: that of the user's file, or else the working folder.
    pub fn project_folder(&self) -> PathBuf {
        PathBuf::from(".")
    }
}

/// Loads problems, and hides their files from programs.
pub struct Catalog;

/// What to do about a fault that `verify` would collect, such as an invalid extra input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFault {
    Refuse,
    Collect,
}

/// Known without compiling or generating anything.
pub struct Listing {
    pub name: String,
    pub aliases: Vec<String>,
    pub title: String,
    pub built_in: bool,
}

impl Catalog {
    pub fn new(config: Config, toolchain: Toolchain, sandbox: Sandbox) -> Self {
        Self
    }

    /// The built-in problems and those in `judge.toml`.
    pub fn listings(&self) -> Vec<Listing> {
        Vec::new()
    }

    /// By name, alias or path.
    pub fn load(&self, problem: &OsStr, on_fault: OnFault) -> Result<Problem, Error> {
        todo!()
    }

    /// Every listed problem.
    pub fn load_all(&self, on_fault: OnFault) -> Result<Vec<Problem>, Error> {
        Ok(crate::builtin::problems())
    }
}
