//! `judge worker`.

use std::sync::Arc;

use super::options::{Confining, Global, TextOrJson, parse_jobs};
use super::output::{self, Exit};
use super::service::{DATABASE_VARIABLE, Starting};
use crate::model::Error;
use crate::server::{DatabaseAddress, WorkerRequest, work};

const EXAMPLES: &str = "\
Examples:
  judge worker --database postgres://judge@db.example.org/january
  judge worker --database 'postgres://judge@db.example.org/january?sslmode=verify-full' -j 4

The password goes in PGPASSWORD or ~/.pgpass.";

/// Judge a contest's submissions on this machine
///
/// It gets the problems and the submissions from the database of a `judge serve`, and takes those in
/// the languages that this machine has.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The one that `judge serve` was given
    #[arg(long, value_name = "URL", env = DATABASE_VARIABLE, hide_env_values = true)]
    database: String,
    /// How to say that it has joined
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// How many programs to run at once [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs, allow_negative_numbers = true, help_heading = "Running")]
    jobs: Option<usize>,
    #[command(flatten)]
    confining: Confining,
}

pub(super) fn execute(args: Args, global: &Global) -> Result<Exit, Error> {
    let starting = Starting::default();
    let request = WorkerRequest {
        setup: args.confining.setup(global)?,
        database: DatabaseAddress::parse(&args.database)?,
        cores: starting.cores(args.jobs),
        log: Arc::new(output::warn),
    };
    let Err(error) =
        work(request, |joined| starting.announce(args.format, &joined.terminal(), &joined.json()));
    Err(error)
}
