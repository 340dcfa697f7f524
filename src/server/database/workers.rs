//! The workers that have joined, and their signs of life.

use std::time::Duration;

use sqlx::{AssertSqlSafe, query, query_as};

use super::connection::Database;
use super::during::During;
use crate::contest::{WorkerProfile, WorkerStatus};
use crate::model::{Fault, Step};

/// A worker that is silent for longer is no longer listed.
const REMEMBERED: Duration = Duration::from_secs(60 * 60);

impl Database {
    pub async fn report_alive(&self, worker: &str, profile: &WorkerProfile) -> Result<(), Fault> {
        let (step, now) = ("give a sign of life", self.dialect.now);
        let upsert = query(AssertSqlSafe(format!(
            "INSERT INTO workers VALUES ($1, {now}, $2)
             ON CONFLICT (name) DO UPDATE SET seen_ms = {now}, profile = $2"
        )));
        let upsert = upsert.bind(worker).bind(serde_json::to_string(profile).step(step)?);
        upsert.execute(&self.writers).during(step).await?;
        self.pardon_jobs_of(worker).await
    }

    /// For a worker that is known to judge nothing any more. Its jobs can be claimed at once.
    pub async fn dismiss(&self, worker: &str) -> Result<(), Fault> {
        self.hand_back_all(worker).await?;
        let delete = query(AssertSqlSafe(format!(
            "DELETE FROM workers WHERE name = $1 OR seen_ms < {} - $2",
            self.dialect.now
        )));
        let delete = delete.bind(worker).bind(REMEMBERED.as_millis() as i64);
        delete.execute(&self.writers).during("take a worker off the list").await.map(drop)
    }

    /// By name.
    pub async fn workers(&self) -> Result<Vec<WorkerStatus>, Fault> {
        let (step, now) = ("list the workers", self.dialect.now);
        let select = query_as(AssertSqlSafe(format!(
            "SELECT name, {now} - seen_ms, profile, (SELECT COUNT(*) FROM jobs WHERE holder = name)
             FROM workers WHERE seen_ms >= {now} - $1 ORDER BY name"
        )));
        let rows = select.bind(REMEMBERED.as_millis() as i64).fetch_all(&self.readers);
        let status = |(name, silence, profile, jobs): (String, i64, String, i64)| {
            let (silence, jobs) = (Duration::from_millis(silence.max(0) as u64), jobs as usize);
            Ok(WorkerStatus {
                name,
                silence,
                jobs,
                profile: serde_json::from_str(&profile).step(step)?,
            })
        };
        rows.during(step).await?.into_iter().map(status).collect()
    }
}
