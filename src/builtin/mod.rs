//! The two built-in problems.

use std::process::ExitCode;

use crate::model::Problem;

/// With their generated cases, and default limits for `load` to override. Quick: no answer is computed.
pub fn problems() -> Vec<Problem> {
    Vec::new()
}

/// The `ref-queens` binary.
pub fn queens_main() -> ExitCode {
    todo!()
}

/// The `ref-knight` binary.
pub fn knight_main() -> ExitCode {
    todo!()
}
