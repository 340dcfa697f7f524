//! The jobs that wait to be judged.
//!
//! Teams take turns: a team's next job comes one turn after its last, and a team with none joins the
//! present turn. So a flood waits behind everyone else. A worker holds a job under a lease, and a
//! job whose lease runs out can be claimed again.

use std::time::Duration;

use sqlx::{AssertSqlSafe, query, query_as, query_scalar};

use super::change::{Change, SAVE};
use super::connection::Database;
use super::dialect::{Dialect, parameters};
use super::during::During;
use super::signals::Topic;
use crate::contest::Submission;
use crate::model::{Digest, Fault, Step};

pub const LEASE: Duration = Duration::from_secs(10);
/// Past this many claims, a job that only stalls its workers counts as one that kills them.
const MOST_PARDONED_CLAIMS: i64 = 20;

/// One claim of a job.
pub struct Job {
    pub submission: Submission,
    pub rejudge: Option<u64>,

    /// Earlier tries that gave a JE.
    pub failures: u32,
    /// Earlier claims whose workers were never heard of again.
    pub lapses: u32,
    claim: i64,
}

/// What a worker can take.
pub struct Claimant<'a> {
    pub worker: &'a str,
    /// The one that it has prepared. It gets no job while another is current.
    pub edition: Digest,
    pub languages: Vec<&'a str>,
    pub most_of_a_team: usize,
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
        let sql = format!("{statement} WHERE submission = $1 AND rejudge = $2 AND claims = $3");
        self.bind_to(query(AssertSqlSafe(sql))).bind(self.claim)
    }

    /// As the first two parameters.
    fn bind_to(&self, query: Query) -> Query {
        query.bind(self.submission.id as i64).bind(self.rejudge.unwrap_or(0) as i64)
    }
}

impl Change {
    pub async fn enqueue(
        &mut self,
        submission: &Submission,
        rejudge: Option<u64>,
    ) -> Result<(), Fault> {
        self.wakes_workers = true;
        let turns = query_as(
            "SELECT COALESCE((SELECT MIN(turn) FROM jobs WHERE rejudge = 0), 0),
                    COALESCE((SELECT MAX(turn) + 1 FROM jobs WHERE team = $1), 0)",
        );
        let team = if rejudge.is_some() { "" } else { &submission.author };
        let (present, after_own): (i64, i64) =
            turns.bind(team).fetch_one(&mut *self.transaction).during(SAVE).await?;
        query("INSERT INTO jobs (submission, rejudge, team, turn, language, details) VALUES ($1, $2, $3, $4, $5, $6)")
            .bind(submission.id as i64)
            .bind(rejudge.unwrap_or(0) as i64)
            .bind(team)
            .bind(present.max(after_own))
            .bind(&submission.language)
            .bind(serde_json::to_string(submission).step(SAVE)?)
            .execute(&mut *self.transaction)
            .during(SAVE).await.map(drop)
    }

    /// False if the job is no longer this claim's, and then its result must be dropped.
    pub async fn finish(&mut self, job: &Job) -> Result<bool, Fault> {
        let deleted = job.query("DELETE FROM jobs").execute(&mut *self.transaction);
        Ok(deleted.during(SAVE).await?.rows_affected() > 0)
    }

    pub async fn drop_rejudge_jobs(&mut self) -> Result<(), Fault> {
        let delete = query("DELETE FROM jobs WHERE rejudge > 0");
        delete.execute(&mut *self.transaction).during(SAVE).await.map(drop)
    }
}

impl Database {
    /// A worker holds at most one job that has lapsed before. So a job that kills its workers takes
    /// another down with it only once.
    pub async fn claim(&self, claimant: &Claimant<'_>) -> Result<Option<Job>, Fault> {
        let (step, Dialect { now, skip_locked, .. }) = ("take a job from the queue", self.dialect);
        let (held, languages) = (
            format!("jobs WHERE holder = $1 AND held_until_ms > {now}"),
            parameters(5, claimant.languages.len()),
        );
        let claim = query_as(AssertSqlSafe(format!(
            "UPDATE jobs SET holder = $1, held_until_ms = {now} + $2, claims = claims + 1,
                 lapses = lapses + CASE WHEN holder = '' THEN 0 ELSE 1 END
             WHERE (submission, rejudge) = (
                 SELECT submission, rejudge FROM jobs
                 WHERE held_until_ms <= {now} AND language IN ({languages})
                     AND $4 = (SELECT edition FROM head)
                     AND team NOT IN (SELECT team FROM {held} GROUP BY team HAVING COUNT(*) >= $3)
                     AND (holder = '' AND lapses = 0 OR NOT EXISTS (SELECT 1 FROM {held} AND lapses > 0))
                 ORDER BY rejudge, turn, submission LIMIT 1 {skip_locked})
             RETURNING details, rejudge, claims, failures, lapses"
        )));
        let claim = claim.bind(claimant.worker).bind(LEASE.as_millis() as i64);
        let claim = claim.bind(claimant.most_of_a_team as i64).bind(claimant.edition.to_string());
        let claim = claimant.languages.iter().fold(claim, |claim, &key| claim.bind(key));
        // Only when all rows are read has the statement been committed.
        let mut rows: Vec<(String, i64, i64, i64, i64)> =
            claim.fetch_all(&self.writers).during(step).await?;
        let Some((details, rejudge, claim, failures, lapses)) = rows.pop() else {
            return Ok(None);
        };
        Ok(Some(Job {
            submission: serde_json::from_str(&details).step(step)?,
            rejudge: (rejudge > 0).then_some(rejudge as u64),
            failures: failures as u32,
            lapses: lapses as u32,
            claim,
        }))
    }

    /// False if the job is no longer this claim's.
    pub async fn renew(&self, job: &Job) -> Result<bool, Fault> {
        let renew =
            job.query(&format!("UPDATE jobs SET held_until_ms = {} + $4", self.dialect.now));
        let renewed = renew.bind(LEASE.as_millis() as i64).execute(&self.writers);
        Ok(renewed.during("renew a lease").await?.rows_affected() > 0)
    }

    /// For a worker that has lost the job and is still alive, so that the job did not kill it.
    pub async fn pardon(&self, job: &Job) -> Result<(), Fault> {
        let pardon = query(
            "UPDATE jobs SET lapses = lapses - 1
             WHERE submission = $1 AND rejudge = $2 AND lapses > $3 AND claims <= $4",
        );
        let pardon = job.bind_to(pardon).bind(i64::from(job.lapses)).bind(MOST_PARDONED_CLAIMS);
        pardon.execute(&self.writers).during("give up a job").await.map(drop)
    }

    /// After a failure, nobody claims it for `pause`.
    pub async fn hand_back(&self, job: &Job, pause: Option<Duration>) -> Result<(), Fault> {
        let release = job.query(&format!(
            "UPDATE jobs SET holder = '', held_until_ms = {} + $4, claims = claims + 1,
                 failures = failures + $5",
            self.dialect.now
        ));
        let release = release.bind(pause.unwrap_or_default().as_millis() as i64);
        self.release(release.bind(i64::from(pause.is_some()))).await
    }

    pub(super) async fn hand_back_all(&self, worker: &str) -> Result<(), Fault> {
        let release = query(
            "UPDATE jobs SET holder = '', held_until_ms = 0, claims = claims + 1 WHERE holder = $1",
        );
        self.release(release.bind(worker)).await
    }

    async fn release(&self, update: Query) -> Result<(), Fault> {
        let step = "hand a job back";
        let mut connection = self.writers.acquire().during(step).await?;
        update.execute(&mut *connection).during(step).await?;
        self.signals.send(Topic::Work);
        self.notify(&mut connection, Topic::Work).await
    }

    /// How many jobs there are, and the first `most`: those in hand, and then the next.
    pub async fn queue(&self, most: usize) -> Result<(usize, Vec<QueuedJob>), Fault> {
        let step = "read the queue";
        let count = query_scalar("SELECT COUNT(*) FROM jobs").fetch_one(&self.readers);
        let count: i64 = count.during(step).await?;
        let select = query_as(
            "SELECT submission, rejudge, holder, failures FROM jobs
             ORDER BY holder = '', rejudge, turn, submission LIMIT $1",
        );
        let rows = select.bind(most as i64).fetch_all(&self.readers).during(step).await?;
        let job = |(submission, rejudge, holder, failures): (i64, i64, String, i64)| QueuedJob {
            submission: submission as u64,
            is_rejudge: rejudge > 0,
            holder: Some(holder).filter(|holder| !holder.is_empty()),
            failures: failures as u32,
        };
        Ok((count as usize, rows.into_iter().map(job).collect()))
    }
}
