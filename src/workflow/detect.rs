//! Works out which problem a program solves.

use std::path::Path;

use crate::model::{Fault, Problem};
use crate::sandbox::Sandbox;
use crate::toolchain::Runnable;

pub struct Detected<'a> {
    pub problem: &'a Problem,
    pub because: String,
}

/// From the output on the samples, then from `paths`, then from the output's shape. `None` if unclear.
pub fn detect<'a>(
    sandbox: &Sandbox,
    problems: &'a [Problem],
    runnable: &Runnable,
    paths: &[&Path],
) -> Result<Option<Detected<'a>>, Fault> {
    todo!()
}

/// The one problem whose name or alias is a word of `path`, nearest the file name first.
pub fn named_in<'a>(problems: &'a [Problem], path: &Path) -> Option<Detected<'a>> {
    None
}

pub fn named_in_any<'a>(problems: &'a [Problem], paths: &[&Path]) -> Option<Detected<'a>> {
    None
}
