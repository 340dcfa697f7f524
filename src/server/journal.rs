//! Keeps the contest in memory in step with the journal in the database.

use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};

use tokio::sync::watch;

use super::database::{Change, Database, POLL, RECORDS_AT_ONCE, Topic};
use super::runtime::{Log, WarnOnce};
use crate::contest::{Contest, Record, Standings, StandingsCache, StandingsKey};
use crate::executor::lock;
use crate::model::Fault;

pub struct Journal {
    pub database: Database,
    contest: RwLock<Contest>,
    applied: watch::Sender<()>,
    standings: Mutex<StandingsCache>,
}

impl Journal {
    pub async fn read(database: Database) -> Result<Self, Fault> {
        let (contest, standings) = Default::default();
        let journal = Self { database, contest, applied: watch::Sender::new(()), standings };
        journal.catch_up().await.map(|()| journal)
    }

    /// Never hold it across an `await`, nor take it twice.
    pub fn contest(&self) -> RwLockReadGuard<'_, Contest> {
        self.contest.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// It wakes once new entries show in [`Self::contest`].
    pub fn news(&self) -> watch::Receiver<()> {
        self.applied.subscribe()
    }

    /// Computed once for all who see the same.
    pub fn standings(&self, contest: &Contest, key: StandingsKey) -> Arc<Standings> {
        lock(&self.standings).get(contest, key)
    }

    /// Until the change ends, [`Self::contest`] is the latest there is, and stays so.
    pub async fn begin(&self) -> Result<Change, Fault> {
        let change = self.database.begin_change().await?;
        let is_behind = self.contest().last_entry() != change.follows;
        if is_behind {
            self.catch_up().await?;
        }
        Ok(change)
    }

    pub async fn commit(&self, change: Change) -> Result<(), Fault> {
        self.apply(change.commit().await?)
    }

    /// Reads nothing if it is there already.
    pub async fn catch_up_to(&self, position: u64) -> Result<(), Fault> {
        let is_behind = self.contest().position < position;
        if is_behind { self.catch_up().await } else { Ok(()) }
    }

    pub async fn catch_up(&self) -> Result<(), Fault> {
        loop {
            let (position, at) = self.contest().last_entry();
            let records = self.database.records_after(position, at).await?;
            let may_be_more = records.len() >= RECORDS_AT_ONCE;
            self.apply(records)?;
            if !may_be_more {
                return Ok(());
            }
        }
    }

    /// Another task may have applied some of them meanwhile.
    fn apply(&self, records: Vec<Record>) -> Result<(), Fault> {
        if records.last().is_none_or(|last| last.position <= self.contest().position) {
            return Ok(());
        }
        let mut contest = self.contest.write().unwrap_or_else(PoisonError::into_inner);
        let applied = contest.position;
        for record in records.into_iter().filter(|record| record.position > applied) {
            if record.position != contest.position + 1 {
                let cause = format!("entry {} is missing", contest.position + 1);
                return Err(Fault::new("read the journal", cause));
            }
            contest.apply(record);
        }
        self.applied.send_replace(());
        Ok(())
    }

    /// Applies what workers and other servers record, for ever.
    pub async fn follow(&self, log: &Log) {
        let (mut entries, mut trouble) =
            (self.database.subscribe(Topic::Journal), WarnOnce::new(log));
        loop {
            trouble.check(self.catch_up().await);
            let _ = tokio::time::timeout(POLL, entries.changed()).await;
        }
    }
}
