//! The connections to a contest's database.

use std::path::Path;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::AnyPool;
use sqlx::any::AnyPoolOptions;
use tokio::sync::watch;

use crate::model::Fault;

const READERS: u32 = 4;
/// For a free connection.
const PATIENCE: Duration = Duration::from_secs(30);

/// Cheap to clone.
#[derive(Clone)]
pub struct Database {
    pub(super) readers: AnyPool,
    /// A single connection, so that this process's writers wait in turn.
    pub(super) writer: AnyPool,
    /// Is sent to after each change to the journal or the queue.
    pub(super) changed: watch::Sender<()>,
}

impl Database {
    /// Makes the file if there is none.
    pub(super) async fn connect(file: &Path) -> Result<Self, Fault> {
        sqlx::any::install_default_drivers();
        let path = percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let url = format!("sqlite:{path}?mode=rwc");
        let pool = |size| {
            let options = AnyPoolOptions::new().max_connections(size).acquire_timeout(PATIENCE);
            options.test_before_acquire(false).after_connect(|connection, _| {
                // With FULL, a commit is on the disk before it returns.
                let pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
                Box::pin(
                    async move { sqlx::Executor::execute(connection, pragmas).await.map(drop) },
                )
            })
        };
        let step = format!("open {}", file.display());
        let writer = pool(1).connect(&url).await.during(&step)?;
        let readers = pool(READERS).connect(&url).await.during(&step)?;
        Ok(Self { readers, writer, changed: watch::Sender::new(()) })
    }

    /// It wakes after changes. It may miss one, so look every so often too.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// An expression for the database's own time, in milliseconds since 1970.
    pub(super) fn now(&self) -> &'static str {
        "CAST(unixepoch('subsec') * 1000 AS BIGINT)"
    }
}

/// As `Step`, with plain words for the database's codes.
pub(super) trait During<T> {
    fn during(self, step: &str) -> Result<T, Fault>;
}

impl<T> During<T> for Result<T, sqlx::Error> {
    fn during(self, step: &str) -> Result<T, Fault> {
        const SQLITE_FULL: &str = "13";
        const SQLITE_IOERR_WRITE: &str = "778";
        self.map_err(|error| {
            let Some(refusal) = error.as_database_error() else { return Fault::new(step, error) };
            let cause = match refusal.code().as_deref() {
                Some(SQLITE_FULL) => "the database's disk is full",
                Some(SQLITE_IOERR_WRITE) => {
                    "the database's disk is full, over its quota, or failing"
                }
                _ => refusal.message(),
            };
            Fault::new(step, cause)
        })
    }
}
