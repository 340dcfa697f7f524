//! `judge copy`.

use super::options::TextOrJson;
use super::output::{self, Exit};
use crate::model::Error;
use crate::server::{DatabaseAddress, copy};

const EXAMPLES: &str = "\
Examples:
  judge copy judge-data/january january.sqlite              Back it up, even while it runs
  judge copy judge-data/january postgres://judge@db/january Move it to PostgreSQL
  judge copy postgres://judge@db/january restored           Move it back, for `serve --data restored`";

/// Back up a contest, or move it between SQLite and PostgreSQL
///
/// The copy has the accounts, problems, submissions, verdicts and queue, as they were at one moment.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A data folder, an SQLite file or a PostgreSQL URL
    from: String,
    /// One of the same kinds, that holds no contest
    to: String,
    /// How to say what was copied
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub(super) fn execute(Args { from, to, format }: Args) -> Result<Exit, Error> {
    let copied = copy(&DatabaseAddress::parse(&from)?, &DatabaseAddress::parse(&to)?)?;
    match format {
        TextOrJson::Human => output::print(&copied.terminal())?,
        TextOrJson::Json => output::print_json(&copied.json())?,
    }
    Ok(Exit::Success)
}
