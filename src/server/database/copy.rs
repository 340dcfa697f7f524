//! Copies every row of a contest from one database into another, of either kind.

use std::borrow::Cow;

use futures_util::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Executor, Row, query, query_scalar};

use super::connection::Database;
use super::during::During;
use super::rows::{Cell, ROWS_AT_ONCE, insert};
use super::signals::Topic;
use crate::model::{Digest, Error, Fault, Refusal, Step};

const TABLES: [&str; 6] = ["head", "journal", "blobs", "passwords", "sessions", "jobs"];

const BYTES_AT_ONCE: usize = 2 << 20;
const READ: &str = "read the contest";
const WRITE: &str = "write the copy";

/// Of a table's rows, in whatever order they come.
#[derive(Default, PartialEq, Eq)]
struct Checksum {
    rows: usize,
    sum: u64,
}

impl Database {
    /// As the contest is at one moment, even while it goes on. The target gets all of it or nothing.
    pub async fn copy_into(&self, target: &Self) -> Result<(), Error> {
        let mut from = self.changer.begin().during(READ).await?;
        from.execute(self.dialect.snapshot).during(READ).await?;
        let mut to = target.changer.begin().during(WRITE).await?;
        to.execute(target.dialect.snapshot).during(WRITE).await?;
        to.execute(target.dialect.lock_journal).during(WRITE).await?;
        let lock = query_scalar("UPDATE head SET edition = edition RETURNING last_position");
        if let 1_i64.. = lock.fetch_one(&mut *to).during(WRITE).await? {
            let what = format!("{} holds a contest already", target.address);
            return Err(Refusal::new(what, "copy into a new, empty database").into());
        }
        let mut checksums = Vec::new();
        for table in TABLES {
            to.execute(AssertSqlSafe(format!("DELETE FROM {table}"))).during(WRITE).await?;
            checksums.push(read_table(table, &mut from, Some(&mut to)).await?);
        }
        from.rollback().during(READ).await?;
        for (table, sent) in TABLES.into_iter().zip(checksums) {
            if read_table(table, &mut to, None).await? != sent {
                return Err(
                    Fault::new(WRITE, format!("the table `{table}` came out changed")).into()
                );
            }
        }
        // Their workers are the other database's.
        to.execute("UPDATE jobs SET holder = '', held_until_ms = 0").during(WRITE).await?;
        target.notify(&mut to, Topic::Work).await?;
        Ok(to.commit().during(WRITE).await?)
    }
}

/// It inserts the rows at `to`, if that is given.
async fn read_table(
    table: &str,
    from: &mut AnyConnection,
    mut to: Option<&mut AnyConnection>,
) -> Result<Checksum, Fault> {
    let mut rows = query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(from);
    let (mut checksum, mut batch, mut bytes) = (Checksum::default(), Vec::new(), 0);
    loop {
        let row = rows.try_next().during(READ).await?;
        if let Some(row) = &row {
            let cells = cells_of(row)?;
            checksum.add(&cells);
            bytes += cells.iter().map(|cell| cell.bytes().len()).sum::<usize>();
            batch.push(cells);
        }
        if row.is_none() || batch.len() >= ROWS_AT_ONCE || bytes >= BYTES_AT_ONCE {
            let full = std::mem::take(&mut batch);
            bytes = 0;
            if let Some(to) = to.as_deref_mut().filter(|_| !full.is_empty()) {
                insert(table, full).execute(to).during(WRITE).await?;
            }
        }
        if row.is_none() {
            return Ok(checksum);
        }
    }
}

fn cells_of(row: &AnyRow) -> Result<Vec<Cell>, Fault> {
    let cell = |at| {
        let number = row.try_get(at).map(Cell::Number);
        let text = number.or_else(|_| row.try_get(at).map(Cell::Text));
        text.or_else(|_| row.try_get(at).map(Cell::Bytes)).step(READ)
    };
    (0..row.len()).map(cell).collect()
}

impl Cell {
    fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Number(number) => number.to_le_bytes().to_vec().into(),
            Self::Text(text) => text.as_bytes().into(),
            Self::Bytes(bytes) => bytes.into(),
        }
    }
}

impl Checksum {
    fn add(&mut self, row: &[Cell]) {
        let cells = Vec::from_iter(row.iter().map(Cell::bytes));
        let hash = Digest::seed(&Vec::from_iter(cells.iter().map(|cell| &**cell)));
        (self.rows, self.sum) = (self.rows + 1, self.sum + u64::from(hash));
    }
}

#[cfg(test)]
mod tests {
    use super::super::migrations::MIGRATIONS;

    #[test]
    fn every_table_but_that_of_the_workers_is_copied() {
        let made = MIGRATIONS.iter().flat_map(|sql| sql.split("CREATE TABLE ").skip(1));
        let names = made.filter_map(|rest| rest.split(' ').next()).filter(|it| *it != "workers");
        assert_eq!(Vec::from_iter(names), super::TABLES);
    }
}
