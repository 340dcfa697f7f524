//! Keeps the contest in memory in step with the journal in the database.

use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use tokio::sync::watch;

use super::database::{Change, Database};
use crate::contest::{Contest, Standings, StandingsKey};
use crate::executor::lock;
use crate::model::Fault;

/// How often to look for entries that no signal told of.
const POLL: Duration = Duration::from_secs(1);

pub struct Journal {
    pub database: Database,
    contest: RwLock<Contest>,
    applied: watch::Sender<()>,
    /// The latest for teams and for administrators.
    standings: Mutex<Vec<(StandingsKey, Arc<Standings>)>>,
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
        let mut kept = lock(&self.standings);
        let found = kept.iter().position(|(other, _)| *other == key).map(|at| kept.remove(at).1);
        let standings = found.unwrap_or_else(|| Standings::of(contest, key).into());
        kept.insert(0, (key, standings.clone()));
        kept.truncate(2);
        standings
    }

    /// Until the change ends, [`Self::contest`] is the latest there is, and stays so.
    pub async fn begin(&self) -> Result<Change, Fault> {
        let change = self.database.begin_change().await?;
        if change.position > self.contest().position {
            self.catch_up().await?;
        }
        Ok(change)
    }

    pub async fn commit(&self, change: Change) -> Result<(), Fault> {
        change.commit().await?;
        // It is saved, so failing to read it back is no reason to say otherwise.
        let _ = self.catch_up().await;
        Ok(())
    }

    pub async fn catch_up(&self) -> Result<(), Fault> {
        loop {
            let position = self.contest().position;
            let records = self.database.records_after(position).await?;
            if records.is_empty() {
                return Ok(());
            }
            let mut contest = self.contest.write().unwrap_or_else(PoisonError::into_inner);
            // Another task may have applied some of them meanwhile.
            for record in records.into_iter().skip((contest.position - position) as usize) {
                if record.position != contest.position + 1 {
                    let cause = format!("entry {} is missing", contest.position + 1);
                    return Err(Fault::new("read the journal", cause));
                }
                contest.apply(record);
            }
            self.applied.send_replace(());
        }
    }

    /// Applies what workers record, for ever. It tells of each spell of trouble once.
    pub async fn follow(&self, tell: impl Fn(&Fault)) {
        let (mut changes, mut was_failing) = (self.database.changes(), false);
        loop {
            let fault = self.catch_up().await.err();
            fault.iter().filter(|_| !was_failing).for_each(&tell);
            was_failing = fault.is_some();
            let _ = tokio::time::timeout(POLL, changes.changed()).await;
        }
    }
}
