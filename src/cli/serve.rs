//! `judge serve`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

use super::options::{Confining, Global, TextOrJson, parse_jobs};
use super::output::{self, Exit};
use super::service::{DATABASE_VARIABLE, Starting};
use crate::client::ServerAddress;

use crate::model::{Error, Refusal};
use crate::report::serving;
use crate::server::{DatabaseAddress, ServeRequest, serve};

const EXAMPLES: &str = "\
Examples:
  judge serve                                  Practice on the built-in problems
  judge serve --accounts teams.csv             The [contest] in judge.toml, for these accounts
  judge serve --listen 0.0.0.0:8080            Let other machines in
  judge serve --url https://judge.example.org  Behind a reverse proxy
  judge serve --database postgres://db/cup -j 0
                                               Leave judging to `judge worker`

Run the same command again to go on where it stopped.";

/// Hold a contest or an assignment online
///
/// It offers the problems of the [contest] table in judge.toml, or else the built-in ones.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The address and port to listen on; port 0 is any
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = parse_listen)]
    listen: SocketAddr,
    /// The folder for slips, the problems' files and an SQLite database [default: judge-data/ID]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Keep the contest in PostgreSQL, where workers and other servers can share it
    #[arg(long, value_name = "URL", env = DATABASE_VARIABLE, hide_env_values = true)]
    database: Option<String>,
    /// A CSV with the columns username, name, role and password; an empty password is generated
    #[arg(long, value_name = "FILE")]
    accounts: Option<PathBuf>,
    /// The address that people type, where a reverse proxy stands in front
    #[arg(long, value_name = "URL", value_parser = parse_url)]
    url: Option<String>,
    /// Give this account a new password, and print it
    #[arg(long, value_name = "USERNAME")]
    new_password: Option<String>,
    /// How to say where it is
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// How many programs to run at once; 0 leaves judging to workers [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs_or_zero, allow_negative_numbers = true, help_heading = "Running")]
    jobs: Option<usize>,
    #[command(flatten)]
    confining: Confining,
}

fn parse_jobs_or_zero(text: &str) -> Result<usize, String> {
    if text == "0" { Ok(0) } else { parse_jobs(text).map_err(|help| help + ", or 0") }
}

/// A port alone is on loopback.
fn parse_listen(text: &str) -> Result<SocketAddr, &'static str> {
    let on_loopback = text.parse::<u16>().ok().map(|port| ([127, 0, 0, 1], port).into());
    let resolved = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    on_loopback.or_else(resolved).ok_or("write an address and a port, such as 127.0.0.1:8080")
}

fn parse_url(text: &str) -> Result<String, &'static str> {
    let ServerAddress { url, .. } = text.parse()?;
    let is_whole = url.eq_ignore_ascii_case(text.trim().trim_end_matches('/'));
    is_whole
        .then_some(url.to_lowercase())
        .ok_or("the contest needs a host of its own, with no path after it")
}

pub(super) fn execute(args: Args, global: &Global) -> Result<Exit, Error> {
    let Args { listen, data, database, accounts, url, new_password, format, jobs, confining } =
        args;
    if data.as_ref().is_some_and(|path| path.to_string_lossy().contains("://")) {
        return Err(Refusal::new("--data takes a folder", "give a URL to --database").into());
    }
    let starting = Starting::default();
    let request = ServeRequest {
        setup: confining.setup(global)?,
        database: database.as_deref().map(DatabaseAddress::parse).transpose()?,
        cores: starting.cores(jobs.filter(|&jobs| jobs > 0)),
        has_worker: jobs != Some(0),
        log: Arc::new(output::warn),
        listen,
        url,
        data,
        accounts,
        new_password,
    };
    let Err(error) = serve(request, |started| {
        starting.announce(format, &serving::terminal(started), &serving::json(started))
    });
    Err(error)
}
