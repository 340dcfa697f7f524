//! The program to judge.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::{Refusal, printable};
use crate::toolchain::Target;

/// `PROGRAM` or `-- COMMAND`, and `--problem`.
#[derive(clap::Args)]
pub struct Subject {
    /// A source file, an executable, or a name on PATH
    program: Option<PathBuf>,
    /// A command with its arguments, in place of PROGRAM
    #[arg(last = true)]
    command: Vec<OsString>,
    /// A name, an alias, or the path of a problem [default: worked out from the program]
    #[arg(short, long, value_name = "PROBLEM")]
    pub problem: Option<OsString>,
}

impl Subject {
    pub fn target(&self) -> Result<Target, Refusal> {
        match (&self.program, self.command.is_empty()) {
            (Some(program), true) => Ok(Target::Path(program.clone())),
            (None, false) => Ok(Target::Command(self.command.clone())),
            (None, true) => Err(Refusal::new(
                "no program to judge",
                "name one, such as `solution.cpp` or `./a.out`, or put a command after `--`",
            )),
            (Some(_), false) => Err(Refusal::new(
                "both a program and a command after `--` were given",
                format!("to pass arguments, put the whole command last: `-- {}`", self.name()),
            )),
        }
    }

    /// The program, or each word of the command.
    pub fn paths(&self) -> Vec<&Path> {
        self.program.as_deref().into_iter().chain(self.command.iter().map(Path::new)).collect()
    }

    /// As the user wrote it, made printable.
    pub fn name(&self) -> String {
        let words = self.paths().into_iter();
        let words = words.map(|word| printable(word.as_os_str().as_encoded_bytes()));
        words.collect::<Vec<_>>().join(" ")
    }
}
