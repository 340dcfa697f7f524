//! Brings a database up to this judge's version of the format.

use std::path::Path;

use sqlx::{Executor, query, query_scalar};

use super::connection::{Database, During};
use crate::model::{Error, Refusal};

/// The one at index N leads from version N. One that a release has is never changed. The version
/// covers the JSON in the tables too.
const MIGRATIONS: [&str; 1] = [include_str!("1.sql")];

impl Database {
    pub async fn open(file: &Path) -> Result<Self, Error> {
        let database = Self::connect(file).await?;
        database.migrate().await?;
        Ok(database)
    }

    /// In one transaction, so a database is never between two versions.
    async fn migrate(&self) -> Result<(), Error> {
        let step = "set up the database";
        let mut transaction = self.writer.begin().await.during(step)?;
        let versions = "CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)";
        transaction.execute(versions).await.during(step)?;
        let latest = query_scalar("SELECT COALESCE(MAX(version), 0) FROM migrations");
        let version: i64 = latest.fetch_one(&mut *transaction).await.during(step)?;
        let Some(due) = MIGRATIONS.get(version as usize..) else {
            let what = format!(
                "the database is in format version {version}, and this judge reads versions up to {}",
                MIGRATIONS.len()
            );
            return Err(Refusal::new(what, "install a newer judge").into());
        };
        for (version, &migration) in (version + 1..).zip(due) {
            transaction.execute(migration).await.during(step)?;
            let done = query("INSERT INTO migrations VALUES ($1)").bind(version);
            done.execute(&mut *transaction).await.during(step)?;
        }
        Ok(transaction.commit().await.during(step)?)
    }
}
