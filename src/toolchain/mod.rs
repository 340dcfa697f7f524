//! Turns what the user named into something that the sandbox can run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::{Error, Execution, FileIo, Languages, Program, RunLimits, Verdict};
use crate::sandbox::Sandbox;

/// Cheap to clone, and any number of threads may prepare programs at once.
#[derive(Clone)]
pub struct Toolchain;

/// What to prepare.
#[derive(Clone, Debug)]
pub enum Target {
    /// A source file, an executable, or a name on `PATH`.
    Path(PathBuf),
    /// The words after `--`.
    Command(Vec<OsString>),
    /// A file or a folder of files from a package or a class: a lost run bit is no fault. A folder
    /// holds sources, or `build` and `run` scripts. `include` is copied in beside them, by name.
    Bundle { path: PathBuf, include: Vec<(PathBuf, PathBuf)> },
}

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    pub sanitize: bool,
    pub allow_read: Vec<PathBuf>,
}

pub enum Prepared {
    Ready(Runnable),
    /// Printable compiler output.
    CompileError {
        language: String,
        output: String,
    },
    /// The compiler is not installed; the refusal names the package. Never a CE.
    MissingCompiler(crate::model::Refusal),
}

/// A program that is ready to run. Cheap to clone.
#[derive(Clone)]
pub struct Runnable;

/// What a failed run's stderr shows to a reader who knows the language.
pub struct Diagnosis {
    /// Replaces RE: a full Java heap is MLE.
    pub verdict: Verdict,
    pub message: String,
    pub hint: Option<String>,
}

impl Toolchain {
    pub fn new(languages: Languages, sandbox: Sandbox) -> Self {
        Self
    }

    /// Something that cannot be run at all, such as a binary for another platform, is a refusal.
    pub fn prepare(&self, target: &Target, options: &BuildOptions) -> Result<Prepared, Error> {
        todo!()
    }

    /// The language that this file's extension stands for.
    pub fn language_of(&self, path: &Path) -> Option<&str> {
        None
    }

    /// Changes with the language's settings and its compiler's version. Does not compile.
    pub fn fingerprint(&self, language: &str) -> String {
        String::new()
    }
}

impl Runnable {
    pub fn language(&self) -> Option<&str> {
        None
    }

    /// Changes whenever the program would behave differently.
    pub fn fingerprint(&self) -> &str {
        ""
    }

    /// Applies the language's time factor if `time_scales`, and relaxes the limits for sanitizers.
    pub fn limits(&self, base: RunLimits, time_scales: bool) -> RunLimits {
        base
    }

    /// The command, told of `limits` where its runtime needs that.
    pub fn program(&self, limits: &RunLimits) -> Program {
        todo!()
    }

    /// Asked of a run that would otherwise be RE.
    pub fn diagnose(&self, execution: &Execution) -> Option<Diagnosis> {
        None
    }

    /// Asked of a failing run: a missing `--file-io` or `--allow-read`, where the evidence shows it.
    pub fn hints(&self, execution: &Execution, file_io: Option<&FileIo>) -> Vec<String> {
        Vec::new()
    }

    /// The files that the program opens in place of stdin and stdout, where its text shows them.
    pub fn named_files(&self) -> Option<FileIo> {
        None
    }
}

/// The user's cache folder for `judge`, if there is one. It may be read-only.
pub fn cache_folder() -> Option<PathBuf> {
    None
}
