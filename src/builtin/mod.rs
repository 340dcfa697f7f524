//! The two built-in problems.

mod binary;
mod dice;
mod input;
mod knight;
mod printed;
mod queens;
mod slip;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use crate::model::Problem;

/// With their generated cases, and default limits for `load` to override. Quick: no answer is computed.
pub fn problems() -> Vec<Problem> {
    vec![queens::problem(), knight::problem()]
}

/// The `ref-queens` binary.
pub fn queens_main() -> ExitCode {
    binary::serve("ref-queens", queens::parse_for_reference, queens::write_answer)
}

/// The `ref-knight` binary.
pub fn knight_main() -> ExitCode {
    binary::serve("ref-knight", knight::parse_for_reference, knight::write_answer)
}
