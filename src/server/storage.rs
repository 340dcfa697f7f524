//! Finds the database and the data folder that a server is to use.

use std::fs::File;
use std::path::Path;

use super::data_folder::{DataFolder, create_if_missing};
use super::database::{Database, DatabaseAddress, StartLock};
use super::journal::Journal;
use super::runtime::Log;
use crate::model::{ContestSettings, Error};

pub struct Storage {
    pub address: DatabaseAddress,
    pub journal: Journal,
    pub folder: DataFolder,
    /// False if the database holds a contest that this folder does not describe.
    pub has_problem_files: bool,
    /// Held for as long as the server runs, if the database is the data folder's own.
    pub sole_use: Option<File>,
    /// Keeps other servers from starting until it is dropped.
    pub start_lock: Option<StartLock>,
}

impl Storage {
    /// Without `shared`, the database is the one in the data folder.
    pub async fn open(
        settings: &ContestSettings,
        chosen_folder: Option<&Path>,
        shared: Option<DatabaseAddress>,
        log: &Log,
    ) -> Result<Self, Error> {
        let folder_of = |contest: &str| DataFolder::open(chosen_folder, &settings.folder, contest);
        let (address, sole_use) = match shared {
            Some(shared) => (shared, None),
            None => {
                let (own, lock) = folder_of(&settings.rules.id)?.claim_database()?;
                (own, Some(lock))
            }
        };
        create_if_missing(&address)?;
        let database = Database::open(&address).await?;
        let start_lock = database.lock_start(&**log).await?;
        let journal = Journal::read(database).await?;
        let comparison = journal.contest().check_holds(&settings.rules);
        let (folder, has_problem_files) = match comparison {
            Ok(()) => (folder_of(&settings.rules.id)?, true),
            // With no `[contest]` table, it serves whichever contest the database holds.
            Err(_) if settings.is_practice => {
                (folder_of(&journal.contest().setup.rules.id)?, false)
            }
            Err(refusal) => return Err(refusal.into()),
        };
        match sole_use {
            Some(_) => folder.warning_of_another_database().iter().for_each(|it| log(it)),
            None => folder.note_database(&address)?,
        }
        Ok(Self { address, journal, folder, has_problem_files, sole_use, start_lock })
    }
}
