//! Input validators: the input on stdin, the decision in the exit code.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::helper::{Call, Helper, Unbuilt, ending, failure, words};
use crate::files::data;
use crate::model::{Case, Data, Ending, Execution, Fault, Step, Validator, Validity};

/// All must accept. In a package, one whose language is missing is passed over; loading says so.
pub struct InputValidators {
    pub programs: Vec<InputValidator>,
    pub convention: Convention,
    /// By case id.
    pub args: HashMap<String, Arc<ValidatorArgs>>,
    /// For any other case.
    pub usual_args: Arc<ValidatorArgs>,
}

pub struct InputValidator {
    /// Its name in the package.
    pub name: String,
    pub program: Helper,
    /// Those of its own folder, which it may open from the working folder.
    pub files: Vec<(PathBuf, Data)>,
}

/// Which exit codes mean valid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    Only42,
    ZeroOr42,
}

#[derive(Clone, Debug, Default)]
pub struct ValidatorArgs {
    pub for_all: Vec<String>,
    pub by_name: HashMap<String, Vec<String>>,
}

impl Validator for InputValidators {
    fn validate(&self, case: &Case) -> Result<Validity, Fault> {
        let args = self.args.get(&case.id).unwrap_or(&self.usual_args);
        for InputValidator { name, program, files } in &self.programs {
            let is_missing = matches!(program.build(), Err(Unbuilt::Unavailable(_)));
            if is_missing && self.convention == Convention::Only42 {
                continue;
            }
            let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
            let own = args.by_name.get(name).or(args.by_name.get(stem)).unwrap_or(&args.for_all);
            let run = program.run(Call {
                args: [own.as_slice(), &case.args].concat(),
                stdin: case.input.clone(),
                files: [files.as_slice(), &case.files].concat(),
                ..Call::default()
            })?;
            match run.ending {
                Ending::Exited(42) => {}
                Ending::Exited(0) if self.convention == Convention::ZeroOr42 => {}
                // A failed assertion is the commonest way to reject.
                Ending::Exited(_) | Ending::Signalled(libc::SIGABRT) if !lacks_a_tool(&run) => {
                    let printed =
                        data::head(&run.stdout, 4096).step("read a validator's output")?;
                    return Ok(Validity::Invalid(match words(&run.stderr).or(words(&printed)) {
                        Some(said) => format!("{said} (says {})", program.title),
                        None => format!("{} {}", program.title, ending(&run)),
                    }));
                }
                _ => return Err(Fault::new(format!("run {}", program.title), failure(&run))),
            }
        }
        Ok(Validity::Valid)
    }
}

/// The shell could not find a command, or Python a module, so the input was never looked at.
fn lacks_a_tool(run: &Execution) -> bool {
    run.ending == Ending::Exited(127)
        || memchr::memmem::find(&run.stderr, b"\nModuleNotFoundError:").is_some()
}
