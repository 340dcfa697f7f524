//! Brings a contest up: its database, problems and accounts, its worker and its listener.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::accounts::{Enrolment, Slip};
use super::credentials::{Credentials, new_password};
use super::data_folder::DataFolder;
use super::database::DatabaseAddress;
use super::runtime::{Log, block_on, host_name};
use super::shared::Server;
use super::storage::Storage;
use super::worker::{Equipment, Worker, unique_name};
use super::{listener, pages, problems};
use crate::contest::{
    Account, Contest, Denial, DenialKind, Entry, ListedAccount, Role, read_accounts,
};
use crate::engine::Setup;
use crate::engine::contest::{require_confinement, settings};
use crate::executor::Cores;
use crate::model::{Error, Fault, Isolation, Moment, Refusal, Step, length_in_words};
use crate::report::serving::{Premises, Started};

/// The name of the worker in a server that has its database to itself.
const OWN_WORKER: &str = "serve";
const CLOCKS_APART: Duration = Duration::from_secs(2);

pub struct ServeRequest {
    pub setup: Setup,
    pub listen: SocketAddr,
    /// What people type, where that is not `listen`.
    pub url: Option<String>,
    pub data: Option<PathBuf>,
    /// `None` is the one in the data folder.
    pub database: Option<DatabaseAddress>,
    pub accounts: Option<PathBuf>,
    /// The account whose password is to be replaced, and printed.
    pub new_password: Option<String>,
    pub cores: Cores,
    /// Without it, the cores only prepare the problems.
    pub has_worker: bool,
    pub log: Log,
}

/// Calls `announce` once it takes requests. It ends only with the process.
pub fn serve(
    request: ServeRequest,
    announce: impl FnOnce(&Started) -> Result<(), Error>,
) -> Result<Infallible, Error> {
    // Or else a thousand sign-ins could leave hundreds of MiB behind.
    crate::sandbox::release_large_blocks();
    block_on(run(request, announce))?
}

async fn run(
    request: ServeRequest,
    announce: impl FnOnce(&Started) -> Result<(), Error>,
) -> Result<Infallible, Error> {
    let ServeRequest {
        setup,
        listen,
        url,
        data,
        database,
        accounts,
        new_password,
        cores,
        has_worker,
        log,
    } = request;
    let settings = settings(&setup)?;
    let listed = accounts.as_deref().map(read_accounts).transpose()?;
    let isolation = has_worker.then(|| require_confinement(&setup)).transpose()?;
    let listener = listener::bind(listen)?;
    let address = listener.local_addr().step("listen")?;
    let Storage {
        address: location,
        journal,
        folder: data,
        has_problem_files,
        sole_use,
        start_lock,
    } = Storage::open(&settings, data.as_deref(), database, &log).await?;
    let is_final = journal.contest().schedule.finalized.is_some();

    let server = Arc::new(Server {
        journal,
        credentials: Credentials::new()?,
        is_proxied: url.is_some(),
        url: url.unwrap_or_else(|| url_of(address)),
        setup: setup.into(),
        cores,
        folder: data.problem_files()?,
        has_problem_files,
        is_only_judge: has_worker && sole_use.is_some(),
        log,
        long_task: Default::default(),
        statements: Default::default(),
        feeds: Default::default(),
        traffic: Default::default(),
    });
    check_clock(&server).await?;
    let mut slips = None;
    if is_final {
        (server.log)("the results are final, so judge.toml and --accounts change nothing any more");
    } else {
        if has_problem_files {
            problems::load(&server, "").await?;
        }
        if settings.is_practice && has_problem_files {
            open_practice(&server).await?;
        }
        if let Some(listed) = listed {
            slips = enrol(&server, listed, &data).await?;
        }
    }
    if let Some(isolation) = isolation.filter(|_| !is_final) {
        let private = [data.private.clone(), location.secrets(), Vec::from_iter(accounts)].concat();
        start_worker(&server, isolation, private).await?;
    }

    // This comes last, since its password is lost if anything fails before it is printed.
    let admin = way_in(&server, new_password.as_deref()).await?;
    drop(start_lock);
    let shared = (!server.is_only_judge).then(|| location.to_string());
    announce(&started(
        &server,
        Premises { address, data: data.path, database: shared, isolation, slips },
        admin,
    ))?;
    let follower = server.clone();
    tokio::spawn(async move { follower.journal.follow(&follower.log).await });
    Ok(listener::accept(listener, server).await)
}

/// A submission counts from when it arrives by its server's clock, so all servers must agree.
async fn check_clock(server: &Server) -> Result<(), Fault> {
    let (before, theirs) = (Moment::now(), server.database().now().await?);
    let apart = before.since(theirs).max(theirs.since(Moment::now()));
    if apart > CLOCKS_APART {
        let apart = length_in_words(apart);
        (server.log)(&format!(
            "this machine's clock and the database's are {apart} apart; set both by NTP"
        ));
    }
    Ok(())
}

async fn start_worker(
    server: &Server,
    isolation: Isolation,
    private: Vec<PathBuf>,
) -> Result<(), Fault> {
    let Server { cores, setup, folder, log, .. } = server;
    let equipment = Equipment {
        cores: cores.clone(),
        setup: setup.clone(),
        isolation,
        folder: folder.clone(),
        private,
    };
    // Under its old name, it need not wait for the leases that it held before a crash.
    let name = if server.is_only_judge { OWN_WORKER.into() } else { unique_name()? };
    let worker = Worker::new(name, server.database().clone(), equipment, log.clone()).await?;
    // So that the first submission need not wait. If it fails, the worker says so and tries again.
    let _ = worker.keep_up().await;
    worker.start();
    Ok(())
}

/// For an address that means all of this machine's, its host name stands in.
fn url_of(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("http://{}:{}", host_name(), address.port()),
        false => format!("http://{address}"),
    }
}

async fn open_practice(server: &Server) -> Result<(), Error> {
    if server.journal.contest().schedule.start.is_some() {
        return Ok(());
    }
    let mut change = server.journal.begin().await?;
    change.record("", &Entry::StartSet(Some(Moment::now()))).await?;
    change.record("", &Entry::JoinCodeSet(Some(new_password()?))).await?;
    Ok(server.journal.commit(change).await?)
}

/// Gives the page of slips, if any password was generated. A file that has not changed is passed
/// over, so that a restart is quick and undoes nothing that an administrator did.
async fn enrol(
    server: &Server,
    listed: Vec<ListedAccount>,
    data: &DataFolder,
) -> Result<Option<PathBuf>, Error> {
    let contents = ListedAccount::digest_of(&listed);
    let last = server.database().accounts_file_hash().await?;
    let Some(hash) = server.credentials.hash(contents.into(), Some(last.clone())).await? else {
        return Ok(None);
    };
    let enrolment = Enrolment::prepare(server, listed).await?;
    let mut change = server.journal.begin().await?;
    if server.database().accounts_file_hash().await? != last {
        return Err(overtaken().refusal.into());
    }
    enrolment.record(server, &mut change, "").await?;
    change.set_accounts_file_hash(&hash).await?;
    let mut page = None;
    // Before the commit, so that no account ever has a password that nobody can learn.
    if enrolment.slips.iter().any(|slip| slip.is_generated) {
        let now = Moment::now();
        data.write_slips(now, "csv", &pages::slips::table(&enrolment.slips)?)?;
        page = Some(data.write_slips(
            now,
            "html",
            pages::slips::file(server, &enrolment.slips)?.as_bytes(),
        )?);
    }
    server.journal.commit(change).await?;
    Ok(page)
}

/// Gives a new password to the account that is named, or else to a first administrator.
async fn way_in(server: &Server, named: Option<&str>) -> Result<Option<Slip>, Error> {
    let account = {
        let contest = server.journal.contest();
        let unknown = || Refusal::new("--new-password names no account", "give its username");
        match named {
            Some(username) => contest.member(username).ok_or_else(unknown)?.account.clone(),
            None if contest.administrators().next().is_some() => return Ok(None),
            None => {
                let mut names =
                    ["admin".into()].into_iter().chain((2..).map(|it| format!("admin{it}")));
                let username =
                    names.find(|name| contest.member(name).is_none()).unwrap_or_default();
                Account::new(&username, "Administrator", Role::Admin)?
            }
        }
    };
    let mut enrolment = Enrolment::with_new_password(server, account).await?;
    let check = |contest: &Contest| match (named, contest.administrators().next()) {
        (None, Some(_)) => Err(overtaken()),
        _ => Ok(()),
    };
    enrolment.commit_if(server, "", check).await?;
    Ok(enrolment.slips.pop())
}

/// Another server gave up waiting for this one's start, and its passwords must stand.
fn overtaken() -> Denial {
    DenialKind::Conflict
        .because("another server has set up the accounts meanwhile", "start this one again")
}

fn started(server: &Server, premises: Premises, new_password: Option<Slip>) -> Started {
    let contest = server.journal.contest();
    let admin = contest.administrators().next().map(|it| it.username.clone()).unwrap_or_default();
    let view = contest.view(Some(&admin), Moment::now());
    Started {
        url: server.url.clone(),
        setup: contest.setup.clone(),
        clock: pages::frame::clock_in_words(view),
        outdated: view.openable_submissions().filter(|it| view.is_outdated(it)).count(),
        join_code: contest.join_code.clone(),
        new_password: new_password.map(|slip| (slip.account.username, slip.password)),
        admin,
        premises,
    }
}
