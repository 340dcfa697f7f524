//! Reads the journal, and adds to it.

use sqlx::{Any, Executor, Transaction, query, query_as, query_scalar};

use super::connection::Database;
use super::during::During;
use super::signals::Topic;
use crate::contest::{Entry, Record};
use crate::model::{Digest, Fault, Moment, Step};

pub(super) const SAVE: &str = "save the change";
pub const RECORDS_AT_ONCE: usize = 2000;

/// A transaction that holds the journal's lock. Unless it is committed, it leaves no trace.
pub struct Change {
    pub(super) transaction: Transaction<'static, Any>,
    pub(super) database: Database,
    /// Of the journal's last entry.
    position: u64,
    /// The position and time of the last entry before this change.
    pub follows: (u64, Moment),
    pub edition: Option<Digest>,
    pub(super) wakes_workers: bool,
    recorded: Vec<Record>,
}

impl Database {
    pub async fn begin_change(&self) -> Result<Change, Fault> {
        let mut transaction = self.changer.begin().during(SAVE).await?;
        transaction.execute(self.dialect.lock_journal).during(SAVE).await?;
        let head = "SELECT last_position, COALESCE(recorded_ms, 0), edition
                    FROM head LEFT JOIN journal ON position = last_position";
        let (position, at, edition): (i64, i64, String) =
            query_as(head).fetch_one(&mut *transaction).during(SAVE).await?;
        let (position, edition) = (position as u64, edition.try_into().ok());
        Ok(Change {
            transaction,
            database: self.clone(),
            position,
            follows: (position, Moment(at)),
            edition,
            wakes_workers: false,
            recorded: Vec::new(),
        })
    }

    /// The one that submissions are judged on. There is none before a server has loaded the problems.
    pub async fn edition(&self) -> Result<Option<Digest>, Fault> {
        let select = query_scalar("SELECT edition FROM head").fetch_one(&self.readers);
        let edition: String = select.during("look up the problems").await?;
        Ok(edition.try_into().ok())
    }

    /// The next few, in order, after the entry at `position` that was recorded `at` that moment. It
    /// fails if the database no longer has that entry, as after an older backup was restored.
    pub async fn records_after(&self, position: u64, at: Moment) -> Result<Vec<Record>, Fault> {
        let step = "read the journal";
        let select = query_as(
            "SELECT position, recorded_ms, recorded_by, CASE WHEN position = $1 THEN '' ELSE entry END
             FROM journal WHERE position >= $1 ORDER BY position LIMIT $2",
        );
        let rows =
            select.bind(position as i64).bind(RECORDS_AT_ONCE as i64 + 1).fetch_all(&self.readers);
        let record = |(position, at, by, entry): (i64, i64, String, String)| {
            let entry = serde_json::from_str(&entry).step(format_args!("read entry {position}"))?;
            Ok(Record { position: position as u64, at: Moment(at), by, entry })
        };
        let rows: Vec<(i64, i64, String, String)> = rows.during(step).await?;
        let mut rows = rows.into_iter();
        if position > 0
            && rows.next().is_none_or(|known| (known.0, known.1) != (position as i64, at.0))
        {
            return Err(Fault::new(
                step,
                "the database was replaced by an older copy; restart this server",
            ));
        }
        rows.map(record).collect()
    }
}

impl Change {
    /// `by` is a username, or empty.
    pub async fn record(&mut self, by: &str, entry: &Entry) -> Result<(), Fault> {
        self.position += 1;
        if let Entry::Configured(setup) = entry {
            (self.edition, self.wakes_workers) = (Some(setup.edition), true);
        }
        let (position, at) = (self.position, Moment::now());
        self.recorded.push(Record { position, at, by: by.into(), entry: entry.clone() });
        query("INSERT INTO journal VALUES ($1, $2, $3, $4)")
            .bind(position as i64)
            .bind(at.0)
            .bind(by)
            .bind(serde_json::to_string(entry).step(SAVE)?)
            .execute(&mut *self.transaction)
            .during(SAVE)
            .await
            .map(drop)
    }

    /// Gives what it recorded, once that is on the disk.
    pub async fn commit(mut self) -> Result<Vec<Record>, Fault> {
        query("UPDATE head SET last_position = $1, edition = $2")
            .bind(self.position as i64)
            .bind(self.edition.map(String::from).unwrap_or_default())
            .execute(&mut *self.transaction)
            .during(SAVE)
            .await?;
        let topics = [Some(Topic::Journal), self.wakes_workers.then_some(Topic::Work)];
        for topic in topics.into_iter().flatten() {
            self.database.notify(&mut self.transaction, topic).await?;
        }
        self.transaction.commit().during(SAVE).await?;
        topics.into_iter().flatten().for_each(|topic| self.database.signals.send(topic));
        Ok(self.recorded)
    }
}
