//! Reads the journal, and adds to it.

use sqlx::{Any, Transaction, query, query_as};

use super::connection::{Database, During};
use crate::contest::{Entry, Record};
use crate::model::{Digest, Fault, Moment, Step};

pub(super) const SAVE: &str = "save the change";
const RECORDS_AT_ONCE: i64 = 2000;

/// A transaction that holds the journal's lock. Unless it is committed, it leaves no trace.
pub struct Change {
    pub(super) transaction: Transaction<'static, Any>,
    pub(super) database: Database,
    /// Of the journal's last entry.
    pub position: u64,
    pub edition: Option<Digest>,
}

impl Database {
    pub async fn begin_change(&self) -> Result<Change, Fault> {
        let mut transaction = self.writer.begin().await.during(SAVE)?;
        let lock = "UPDATE head SET last_position = last_position RETURNING last_position, edition";
        let (position, edition): (i64, String) =
            query_as(lock).fetch_one(&mut *transaction).await.during(SAVE)?;
        let (position, edition) = (position as u64, edition.try_into().ok());
        Ok(Change { transaction, database: self.clone(), position, edition })
    }

    /// The next few, in order.
    pub async fn records_after(&self, position: u64) -> Result<Vec<Record>, Fault> {
        let step = "read the journal";
        let select = query_as(
            "SELECT position, recorded_ms, recorded_by, entry FROM journal
             WHERE position > $1 ORDER BY position LIMIT $2",
        );
        let rows = select.bind(position as i64).bind(RECORDS_AT_ONCE).fetch_all(&self.readers);
        let record = |(position, at, by, entry): (i64, i64, String, String)| {
            let entry = serde_json::from_str(&entry).step(format_args!("read entry {position}"))?;
            Ok(Record { position: position as u64, at: Moment(at), by, entry })
        };
        rows.await.during(step)?.into_iter().map(record).collect()
    }
}

impl Change {
    /// `by` is a username, or empty.
    pub async fn record(&mut self, by: &str, entry: &Entry) -> Result<(), Fault> {
        self.position += 1;
        if let Entry::Configured(setup) = entry {
            self.edition = Some(setup.edition);
        }
        query("INSERT INTO journal VALUES ($1, $2, $3, $4)")
            .bind(self.position as i64)
            .bind(Moment::now().0)
            .bind(by)
            .bind(serde_json::to_string(entry).step(SAVE)?)
            .execute(&mut *self.transaction)
            .await
            .map(drop)
            .during(SAVE)
    }

    /// When it returns, the change is on the disk.
    pub async fn commit(mut self) -> Result<(), Fault> {
        query("UPDATE head SET last_position = $1, edition = $2")
            .bind(self.position as i64)
            .bind(self.edition.map(String::from).unwrap_or_default())
            .execute(&mut *self.transaction)
            .await
            .during(SAVE)?;
        self.transaction.commit().await.during(SAVE)?;
        self.database.changed.send_replace(());
        Ok(())
    }
}
