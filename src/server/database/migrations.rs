//! Brings a database up to this judge's version of the format.

use sqlx::{AssertSqlSafe, Executor, query, query_scalar};

use super::address::DatabaseAddress;
use super::connection::Database;
use super::during::During;
use crate::model::{Error, Refusal};

/// The one at index N leads from version N. One that a release has is never changed. The version
/// covers the JSON in the tables too.
pub(super) const MIGRATIONS: [&str; 1] = [include_str!("1.sql")];

impl Database {
    /// Sets up an empty one. An SQLite file must exist.
    pub async fn open(address: &DatabaseAddress) -> Result<Self, Error> {
        let database = Self::connect(address).await?;
        database.migrate().await?;
        Ok(database)
    }

    /// `None` if it holds no contest, and then it is left as it is.
    pub async fn open_existing(address: &DatabaseAddress) -> Result<Option<Self>, Error> {
        if matches!(address, DatabaseAddress::Sqlite(file) if !file.exists()) {
            return Ok(None);
        }
        let database = Self::connect(address).await?;
        let tables = query_scalar(database.dialect.has_schema).fetch_one(&database.readers);
        if let 1_i64.. = tables.during("look into the database").await? {
            database.migrate().await?;
            if database.edition().await?.is_some() {
                return Ok(Some(database));
            }
        }
        database.close().await;
        Ok(None)
    }

    /// In one transaction, so a database is never between two versions.
    async fn migrate(&self) -> Result<(), Error> {
        let step = "set up the database";
        let mut transaction = self.changer.begin().during(step).await?;
        transaction.execute(self.dialect.lock_schema).during(step).await?;
        let versions = "CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)";
        transaction.execute(versions).during(step).await?;
        let latest = query_scalar("SELECT COALESCE(MAX(version), 0) FROM migrations");
        let version: i64 = latest.fetch_one(&mut *transaction).during(step).await?;
        let Some(due) = MIGRATIONS.get(version as usize..) else {
            let what = format!(
                "the database is in format version {version}, and this judge reads versions up to {}",
                MIGRATIONS.len()
            );
            return Err(Refusal::new(what, "install a newer judge").into());
        };
        for (version, &migration) in (version + 1..).zip(due) {
            transaction
                .execute(AssertSqlSafe(migration.replace("BLOB", self.dialect.bytes)))
                .during(step)
                .await?;
            let done = query("INSERT INTO migrations VALUES ($1)").bind(version);
            done.execute(&mut *transaction).during(step).await?;
        }
        Ok(transaction.commit().during(step).await?)
    }
}
