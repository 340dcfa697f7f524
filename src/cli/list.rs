//! `judge list`.

use std::ffi::OsString;

use super::options::{Running, Shared, TextOrJson};
use super::session::Session;
use super::{Exit, output};
use crate::model::{Error, Problem};
use crate::report::problems;

const EXAMPLES: &str = "\
Examples:
  judge list             The built-in problems and those in judge.toml
  judge list -p tests/   A folder of cases, a zip or an ICPC package";

/// List the problems
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only this one: a name, an alias, or the path of a problem; repeatable
    #[arg(short, long = "problem", value_name = "PROBLEM")]
    problems: Vec<OsString>,
    /// How to write the list
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub(super) fn execute(args: Args, shared: &Shared) -> Result<Exit, Error> {
    let catalog = Session::open(shared, &Running::default())?.catalog.untimed();
    let mut names = args.problems;
    if names.is_empty() {
        names.extend(catalog.listings().into_iter().map(|listing| listing.name.into()));
    }
    // One broken problem does not hide the others.
    let mut exit = Exit::Success;
    let listed: Vec<Problem> = names
        .iter()
        .filter_map(|name| catalog.preview(name).map_err(|error| exit = output::fail(&error)).ok())
        .collect();
    match args.format {
        _ if listed.is_empty() => {}
        TextOrJson::Human => output::print(&problems::list(&listed))?,
        TextOrJson::Json => output::print_json(&problems::list_json(&listed))?,
    }
    Ok(exit)
}
