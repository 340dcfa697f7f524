//! The jobs that wait to be judged.
//!
//! Teams take turns: a team's next job comes one turn after its last, and a team with none joins the
//! present turn. So a flood waits behind everyone else. A worker holds a job under a lease, and a
//! job whose lease runs out can be claimed again.

use std::time::Duration;

use sqlx::{AssertSqlSafe, query, query_as, query_scalar};

use super::change::{Change, SAVE};
use super::connection::{Database, During};
use crate::contest::Submission;
use crate::model::{Digest, Fault, Step};

pub const LEASE: Duration = Duration::from_secs(15);
/// Of a query's first three parameters.
const IS_THIS_CLAIM: &str = "submission = $1 AND rejudge = $2 AND claims = $3";

/// One claim of a job.
pub struct Job {
    pub submission: Submission,
    pub rejudge: Option<u64>,
    /// The one that was current at the claim.
    pub edition: Digest,
    /// Earlier tries that gave a JE.
    pub failures: u32,
    /// Earlier claims whose leases ran out.
    pub lapses: u32,
    claim: i64,
}

pub struct QueuedJob {
    pub submission: u64,
    pub is_rejudge: bool,
    /// The worker that has it.
    pub holder: Option<String>,
    pub failures: u32,
}

type Query = sqlx::query::Query<'static, sqlx::Any, sqlx::any::AnyArguments>;

impl Job {
    /// `statement` is about this job, and has no effect once another claim has it.
    fn query(&self, statement: &str) -> Query {
        query(AssertSqlSafe(format!("{statement} WHERE {IS_THIS_CLAIM}")))
            .bind(self.submission.id as i64)
            .bind(self.rejudge.unwrap_or(0) as i64)
            .bind(self.claim)
    }
}

impl Change {
    pub async fn enqueue(
        &mut self,
        submission: &Submission,
        rejudge: Option<u64>,
    ) -> Result<(), Fault> {
        let turns = query_as(
            "SELECT COALESCE((SELECT MIN(turn) FROM jobs WHERE rejudge = 0), 0),
                    COALESCE((SELECT MAX(turn) + 1 FROM jobs WHERE team = $1), 0)",
        );
        let team = if rejudge.is_some() { "" } else { &submission.author };
        let (present, after_own): (i64, i64) =
            turns.bind(team).fetch_one(&mut *self.transaction).await.during(SAVE)?;
        query("INSERT INTO jobs (submission, rejudge, team, turn, language, details) VALUES ($1, $2, $3, $4, $5, $6)")
            .bind(submission.id as i64)
            .bind(rejudge.unwrap_or(0) as i64)
            .bind(team)
            .bind(present.max(after_own))
            .bind(&submission.language)
            .bind(serde_json::to_string(submission).step(SAVE)?)
            .execute(&mut *self.transaction)
            .await
            .map(drop)
            .during(SAVE)
    }

    /// False if the job is no longer this claim's, and then its result must be dropped.
    pub async fn finish(&mut self, job: &Job) -> Result<bool, Fault> {
        let deleted = job.query("DELETE FROM jobs").execute(&mut *self.transaction).await;
        Ok(deleted.during(SAVE)?.rows_affected() > 0)
    }

    pub async fn drop_rejudge_jobs(&mut self) -> Result<(), Fault> {
        let delete = query("DELETE FROM jobs WHERE rejudge > 0");
        delete.execute(&mut *self.transaction).await.map(drop).during(SAVE)
    }
}

impl Database {
    /// The next job of a team of which this worker holds fewer than `most_of_a_team`.
    pub async fn claim(&self, worker: &str, most_of_a_team: usize) -> Result<Option<Job>, Fault> {
        let (step, now) = ("take a job from the queue", self.now());
        let claim = query_as(AssertSqlSafe(format!(
            "UPDATE jobs SET holder = $1, held_until_ms = {now} + $2, claims = claims + 1,
                 lapses = lapses + CASE WHEN holder = '' THEN 0 ELSE 1 END
             WHERE (submission, rejudge) = (
                 SELECT submission, rejudge FROM jobs
                 WHERE held_until_ms <= {now} AND team NOT IN (
                     SELECT team FROM jobs WHERE holder = $1 AND held_until_ms > {now}
                     GROUP BY team HAVING COUNT(*) >= $3)
                 ORDER BY rejudge, turn, submission LIMIT 1)
             RETURNING details, rejudge, claims, failures, lapses, (SELECT edition FROM head)"
        )));
        let claim = claim.bind(worker).bind(LEASE.as_millis() as i64).bind(most_of_a_team as i64);
        // Only when all rows are read has the statement been committed.
        let mut rows: Vec<(String, i64, i64, i64, i64, String)> =
            claim.fetch_all(&self.writer).await.during(step)?;
        let Some((details, rejudge, claim, failures, lapses, edition)) = rows.pop() else {
            return Ok(None);
        };
        Ok(Some(Job {
            submission: serde_json::from_str(&details).step(step)?,
            rejudge: (rejudge > 0).then_some(rejudge as u64),
            edition: edition.try_into().step(step)?,
            failures: failures as u32,
            lapses: lapses as u32,
            claim,
        }))
    }

    /// False if the job is no longer this claim's.
    pub async fn renew(&self, job: &Job) -> Result<bool, Fault> {
        let renew = job.query(&format!("UPDATE jobs SET held_until_ms = {} + $4", self.now()));
        let renewed = renew.bind(LEASE.as_millis() as i64).execute(&self.writer).await;
        Ok(renewed.during("renew a lease")?.rows_affected() > 0)
    }

    /// After a failure, nobody claims it for `pause`.
    pub async fn hand_back(&self, job: &Job, pause: Option<Duration>) -> Result<(), Fault> {
        let release = job.query(&format!(
            "UPDATE jobs SET holder = '', held_until_ms = {} + $4, claims = claims + 1,
                 failures = failures + $5",
            self.now()
        ));
        let release = release.bind(pause.unwrap_or_default().as_millis() as i64);
        release
            .bind(i64::from(pause.is_some()))
            .execute(&self.writer)
            .await
            .during("hand a job back")?;
        self.changed.send_replace(());
        Ok(())
    }

    /// For a worker that is known to judge nothing any more.
    pub async fn hand_back_all(&self, worker: &str) -> Result<(), Fault> {
        let release = query(
            "UPDATE jobs SET holder = '', held_until_ms = 0, claims = claims + 1 WHERE holder = $1",
        );
        release.bind(worker).execute(&self.writer).await.map(drop).during("hand the jobs back")
    }

    /// How many jobs there are, and the first `most`: those in hand, and then the next.
    pub async fn queue(&self, most: usize) -> Result<(usize, Vec<QueuedJob>), Fault> {
        let step = "read the queue";
        let count = query_scalar("SELECT COUNT(*) FROM jobs").fetch_one(&self.readers);
        let count: i64 = count.await.during(step)?;
        let select = query_as(
            "SELECT submission, rejudge, holder, failures FROM jobs
             ORDER BY holder = '', rejudge, turn, submission LIMIT $1",
        );
        let rows = select.bind(most as i64).fetch_all(&self.readers).await.during(step)?;
        let job = |(submission, rejudge, holder, failures): (i64, i64, String, i64)| QueuedJob {
            submission: submission as u64,
            is_rejudge: rejudge > 0,
            holder: Some(holder).filter(|holder| !holder.is_empty()),
            failures: failures as u32,
        };
        Ok((count as usize, rows.into_iter().map(job).collect()))
    }
}
