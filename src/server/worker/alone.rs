//! `judge worker`: a worker with no server beside it.

use std::convert::Infallible;

use super::readiness::{Equipment, Worker, unique_name};
use crate::engine::Setup;
use crate::engine::contest::require_confinement;
use crate::executor::{Cores, lock};
use crate::files::digest_folder::DigestFolder;
use crate::files::path::create_private_folder;
use crate::files::{cache, workspace};
use crate::model::{Error, Fault};
use crate::report::serving::Joined;
use crate::server::database::{Database, DatabaseAddress, POLL};
use crate::server::runtime::{Log, WarnOnce, block_on};

pub struct WorkerRequest {
    pub setup: Setup,
    pub database: DatabaseAddress,
    pub cores: Cores,
    pub log: Log,
}

/// Calls `announce` once it takes jobs. It ends only with the process.
pub fn work(
    WorkerRequest { setup, database: address, cores, log }: WorkerRequest,
    announce: impl FnOnce(&Joined) -> Result<(), Error>,
) -> Result<Infallible, Error> {
    let isolation = require_confinement(&setup)?;
    let (folder, private) = (problem_files()?, address.secrets());
    let equipment = Equipment { cores, setup: setup.into(), isolation, folder, private };
    block_on(async {
        let database = wait_for_contest(&address, &log).await?;
        let worker = Worker::new(unique_name()?, database, equipment, log).await?;
        if let Err(error) = worker.keep_up().await {
            let _ = worker.database.dismiss(&worker.name).await;
            return Err(error);
        }
        let profile = lock(&worker.profile).clone();
        worker.clone().start();
        announce(&Joined {
            name: worker.name.clone(),
            database: address.to_string(),
            cores: profile.cores,
            isolation,
            languages: profile.compilers.into_keys().collect(),
        })?;
        std::future::pending().await
    })?
}

async fn wait_for_contest(address: &DatabaseAddress, log: &Log) -> Result<Database, Error> {
    let mut found = Database::open_existing(address).await?;
    if found.is_none() {
        log(&format!("{address} holds no contest yet; waiting for `judge serve` to put one there"));
    }
    let mut trouble = WarnOnce::new(log);
    loop {
        match found {
            Some(database) => return Ok(database),
            None => tokio::time::sleep(POLL).await,
        }
        found = trouble.check(Database::open_existing(address).await).flatten();
    }
}

/// In the cache, or for this run alone where that cannot be written.
fn problem_files() -> Result<DigestFolder, Fault> {
    let cached = cache::folder().map(|cache| cache.join("contests")).filter(|folder| {
        create_private_folder(folder).is_ok() && tempfile::tempfile_in(folder).is_ok()
    });
    DigestFolder::open(cached.map_or_else(|| workspace::root().map(|it| it.join("contests")), Ok)?)
}
