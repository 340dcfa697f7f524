//! Brings a contest up: its database, problems and accounts, its worker and its listener.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::accounts::{Enrolment, Slip};
use super::credentials::{Credentials, new_password};
use super::data_folder::DataFolder;
use super::database::Database;
use super::journal::Journal;
use super::runtime::{Log, block_on};
use super::shared::Server;
use super::worker::Worker;
use super::{listener, pages, problems};
use crate::contest::{Account, Entry, ListedAccount, Role, read_accounts};
use crate::engine::Setup;
use crate::engine::contest::{require_confinement, settings};
use crate::executor::Cores;
use crate::model::{Digest, Error, Isolation, Moment, Refusal, Step, fault_message};
use crate::report::serving::Started;

/// The name of the worker in a server that has its database to itself.
const OWN_WORKER: &str = "serve";

pub struct ServeRequest {
    pub setup: Setup,
    pub listen: SocketAddr,
    /// What people type, where that is not `listen`.
    pub url: Option<String>,
    pub data: Option<PathBuf>,
    pub accounts: Option<PathBuf>,
    /// The account whose password is to be replaced, and printed.
    pub new_password: Option<String>,
    pub cores: Cores,
    pub log: Log,
}

/// Calls `announce` once it takes requests. It ends only with the process.
pub fn serve(
    request: ServeRequest,
    announce: impl FnOnce(&Started) -> Result<(), Error>,
) -> Result<Infallible, Error> {
    block_on(run(request, announce))?
}

async fn run(
    request: ServeRequest,
    announce: impl FnOnce(&Started) -> Result<(), Error>,
) -> Result<Infallible, Error> {
    let ServeRequest { setup, listen, url, data, accounts, new_password, cores, log } = request;
    let settings = settings(&setup)?;
    let listed = accounts.as_deref().map(read_accounts).transpose()?;
    let isolation = require_confinement(&setup)?;
    let listener = listener::bind(listen)?;
    let address = listener.local_addr().step("listen")?;
    let data = DataFolder::open(data.as_deref(), &settings.folder, &settings.rules.id)?;
    let (file, _lock) = data.claim_database()?;
    let database = Database::open(&file).await?;
    let journal = Journal::read(database.clone()).await?;
    journal.contest().check_holds(&settings.rules)?;

    let server = Arc::new(Server {
        journal,
        credentials: Credentials::new()?,
        is_proxied: url.is_some(),
        url: url.unwrap_or_else(|| url_of(address)),
        setup: setup.into(),
        cores,
        folder: data.problem_files()?,
        is_only_judge: true,
        log,
        long_task: Default::default(),
        statements: Default::default(),
        feeds: Default::default(),
    });
    problems::load(&server, "").await?;
    if settings.is_practice {
        open_practice(&server).await?;
    }
    let slips = match listed {
        Some(listed) => enrol(&server, listed, &data).await?,
        None => None,
    };

    database.hand_back_all(OWN_WORKER).await?;
    let worker = Arc::new(Worker {
        name: OWN_WORKER.into(),
        database,
        cores: server.cores.clone(),
        setup: server.setup.clone(),
        folder: server.folder.clone(),
        private: data.private.iter().cloned().chain(accounts).collect(),
        log: server.log.clone(),
        prepared: Default::default(),
    });
    let edition = server.journal.contest().setup.edition;
    worker.prepare(edition).await?;

    // This comes last, since its password is lost if anything fails before it is printed.
    let admin = way_in(&server, new_password.as_deref()).await?;
    announce(&started(&server, address, &data.path, slips, admin, isolation))?;
    tokio::spawn(worker.run());
    let follower = server.clone();
    tokio::spawn(
        async move { follower.journal.follow(|it| (follower.log)(&fault_message(it))).await },
    );
    Ok(listener::accept(listener, server).await)
}

/// For an address that means all of this machine's, its host name stands in.
fn url_of(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!(
            "http://{}:{}",
            rustix::system::uname().nodename().to_string_lossy(),
            address.port()
        ),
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
    let contents = Digest::of(&Vec::from_iter(listed.iter().map(|it| (&it.account, &it.password))));
    let last = server.database().accounts_file_hash().await?;
    let Some(hash) = server.credentials.hash(contents.into(), Some(last)).await? else {
        return Ok(None);
    };
    let enrolment = Enrolment::prepare(server, listed).await?;
    let mut change = server.journal.begin().await?;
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
    enrolment.commit(server, "").await?;
    Ok(enrolment.slips.pop())
}

fn started(
    server: &Server,
    address: SocketAddr,
    data: &Path,
    slips: Option<PathBuf>,
    new_password: Option<Slip>,
    isolation: Isolation,
) -> Started {
    let contest = server.journal.contest();
    let admin = contest.administrators().next().map(|it| it.username.clone()).unwrap_or_default();
    let view = contest.view(Some(&admin), Moment::now());
    Started {
        url: server.url.clone(),
        address,
        setup: contest.setup.clone(),
        clock: pages::frame::clock_in_words(view),
        outdated: view.openable_submissions().filter(|it| view.is_outdated(it)).count(),
        join_code: contest.join_code.clone(),
        new_password: new_password.map(|slip| (slip.account.username, slip.password)),
        admin,
        data: data.into(),
        slips,
        isolation,
    }
}
