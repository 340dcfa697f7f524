//! What all requests share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::credentials::Credentials;
use super::database::Database;
use super::journal::Journal;
use super::runtime::Log;
use super::tally::Tally;
use super::traffic::Traffic;
use crate::engine::Setup;
use crate::executor::Cores;
use crate::files::digest_folder::DigestFolder;
use crate::model::Digest;

pub struct Server {
    pub journal: Journal,
    pub credentials: Credentials,
    /// What people type to reach it, with no `/` at the end.
    pub url: String,
    /// The user gave `url`, so a reverse proxy may stand in front.
    pub is_proxied: bool,
    pub setup: Arc<Setup>,
    pub cores: Cores,
    /// The problems' files.
    pub folder: DigestFolder,
    /// The `judge.toml` here has this contest, so its problems can be loaded again.
    pub has_problem_files: bool,
    /// It has a worker, and a database to itself.
    pub is_only_judge: bool,
    pub log: Log,
    /// Held while the problems are loaded, or the marks are written.
    pub long_task: tokio::sync::Mutex<()>,
    /// HTML, by its digest.
    pub statements: Mutex<HashMap<Digest, Arc<str>>>,
    /// The open event feeds, by username or else by address.
    pub feeds: Tally<String>,
    pub traffic: Traffic,
}

impl Server {
    pub fn database(&self) -> &Database {
        &self.journal.database
    }
}
