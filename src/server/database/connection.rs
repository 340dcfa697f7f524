//! The connections to a contest's database.

use std::io::ErrorKind;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe, Connection, Executor, query_scalar};

use super::address::DatabaseAddress;
use super::dialect::{Dialect, POSTGRES, SQLITE};
use super::during::{During, PATIENCE, cause_of, has_given_up_lately, in_time};
use super::signals::Signals;
use crate::model::{Error, Fault, Moment, Refusal};

const READERS: u32 = 4;
/// A connection that has rested this long is tried first, since the database may have restarted.
const TRUSTED_REST: Duration = Duration::from_millis(500);
const LONGEST_START: Duration = Duration::from_secs(120);
const PING_TIME: Duration = Duration::from_secs(5);

/// Cheap to clone.
#[derive(Clone)]
pub struct Database {
    pub(super) address: DatabaseAddress,
    pub(super) dialect: &'static Dialect,
    pub(super) readers: AnyPool,
    /// A single connection, so that this process's changes wait in turn.
    pub(super) changer: AnyPool,
    /// For what is no change to the journal, so that a lease is renewed while a change waits.
    pub(super) writers: AnyPool,
    pub(super) signals: Signals,
}

/// Until it is dropped, other servers wait to start. So only one makes an administrator and slips.
pub struct StartLock(#[expect(dead_code, reason = "it is only held")] AnyConnection);

impl Database {
    /// An SQLite file must exist.
    pub(super) async fn connect(address: &DatabaseAddress) -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        let dialect = match address {
            DatabaseAddress::Sqlite(_) => &SQLITE,
            DatabaseAddress::Postgres(_) => &POSTGRES,
        };
        let url = address.for_driver();
        // A pool would try for long, and then not say why it failed.
        let probe = async {
            let mut connection = AnyConnection::connect(&url).await?;
            connection.execute(dialect.session).await?;
            let holds: i64 = query_scalar(dialect.holds_unicode).fetch_one(&mut connection).await?;
            connection.close().await.map(|()| holds == 1)
        };
        if !in_time(probe).await.map_err(|error| unreachable(address, &error))? {
            let what = format!("{address} cannot hold names in every script");
            return Err(Refusal::new(what, "make it with `createdb -E UTF8 -T template0`").into());
        }
        let pool = |size| {
            pool_options(dialect, size).connect_lazy(&url).map_err(|it| unreachable(address, &it))
        };
        let (readers, changer) = (pool(READERS)?, pool(1)?);
        let writers = if dialect.has_one_writer { changer.clone() } else { readers.clone() };
        let (address, signals) = (address.clone(), Signals::default());
        Ok(Self { address, dialect, readers, changer, writers, signals })
    }

    /// Closing would do the same, but would not tell of a full disk.
    pub async fn flush(&self) -> Result<(), Fault> {
        self.changer.execute(self.dialect.flush).during("write the database").await.map(drop)
    }

    /// Leaves no log beside an SQLite file that nobody else uses.
    pub async fn close(self) {
        self.readers.close().await;
        self.changer.close().await;
    }

    /// `None` if another server has held it for so long that it must have stalled.
    pub async fn lock_start(
        &self,
        warn: &(dyn Fn(&str) + Sync),
    ) -> Result<Option<StartLock>, Fault> {
        let step = "wait for another server to start";
        let mut connection = self.readers.acquire().during(step).await?.detach();
        for second in 0..LONGEST_START.as_secs() {
            let lock = query_scalar(self.dialect.try_lock_start).fetch_one(&mut connection);
            if let 1_i64.. = lock.during(step).await? {
                return Ok(Some(StartLock(connection)));
            } else if second == 0 {
                warn("waiting for another server of this database to finish its start");
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        warn("the other server seems to have stalled, so this one starts all the same");
        Ok(None)
    }

    /// By the database's own clock.
    pub async fn now(&self) -> Result<Moment, Fault> {
        let select = query_scalar(AssertSqlSafe(format!("SELECT {}", self.dialect.now)));
        select.fetch_one(&self.readers).during("ask the database the time").await.map(Moment)
    }
}

fn pool_options(dialect: &'static Dialect, size: u32) -> AnyPoolOptions {
    // The pool's own tests have no time limit, so a silent connection would keep its place for ever.
    async fn ping(connection: &mut AnyConnection) -> Result<bool, sqlx::Error> {
        let answer = tokio::time::timeout(PING_TIME, connection.ping()).await;
        answer.unwrap_or(Err(sqlx::Error::PoolTimedOut)).map(|()| true)
    }
    AnyPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .after_connect(|it, _| Box::pin(async { it.execute(dialect.session).await.map(drop) }))
        .before_acquire(|it, state| {
            Box::pin(async move { Ok(state.idle_for < TRUSTED_REST || ping(it).await?) })
        })
        .after_release(|it, _| Box::pin(async { Ok(!has_given_up_lately() || ping(it).await?) }))
}

fn unreachable(address: &DatabaseAddress, error: &sqlx::Error) -> Error {
    const WRONG_PASSWORD: &str = "28P01";
    const NO_SUCH_DATABASE: &str = "3D000";
    let code = error.as_database_error().and_then(|it| it.code());
    let is_about_tls = match error {
        // A stopped server's socket is not found either.
        sqlx::Error::Io(it) if it.kind() == ErrorKind::NotFound => address.names_tls_file(),
        sqlx::Error::Io(it) => it.kind() == ErrorKind::InvalidData,
        other => matches!(other, sqlx::Error::Tls(_)),
    };
    let help = match (address, code.as_deref(), error) {
        (DatabaseAddress::Sqlite(_), ..) => {
            "give a contest's database, in a folder where you may write"
        }
        (_, Some(WRONG_PASSWORD), _) => {
            "put the right password in PGPASSWORD, or in a ~/.pgpass that has the mode 600"
        }
        (_, Some(NO_SUCH_DATABASE), _) => "make it with `createdb`",
        _ if is_about_tls => {
            "check `sslmode`, and give the certificate's authority in `sslrootcert`"
        }
        (.., sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut) => {
            return Fault::new(format!("connect to {address}"), cause_of(error)).into();
        }
        _ => "check the URL, and the server's pg_hba.conf",
    };
    Refusal::new(format!("cannot open {address}: {}", cause_of(error)), help).into()
}
