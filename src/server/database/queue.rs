//! The jobs that wait to be judged.
//!
//! Teams take turns: a team's next job comes one turn after its last, and a team with none joins the
//! present turn. So a flood waits behind everyone else. A worker holds a job under a lease, and a
//! job whose lease runs out can be claimed again.

use std::time::Duration;

use sqlx::{AssertSqlSafe, query, query_as, query_scalar};

use super::change::{Change, SAVE};
use super::connection::Database;
use super::dialect::Dialect;
use super::during::During;
use super::rows::{Cell, Query, ROWS_AT_ONCE, insert, parameters};
use super::signals::Topic;
use crate::contest::Submission;
use crate::model::{Digest, Fault, Step};

const READ: &str = "read the queue";
pub const LEASE: Duration = Duration::from_secs(10);
/// After a JE, other workers have this long to take the job, in case the fault was the machine's.
const HEAD_START: Duration = Duration::from_millis(1500);
/// Past this many claims, a job that only stalls its workers counts as one that kills them.
const MOST_PARDONED_CLAIMS: i64 = 20;

/// One claim of a job.
pub struct Job {
    pub submission: Submission,
    pub rejudge: Option<u64>,
    /// Earlier tries that gave a JE.
    pub failures: u32,
    /// Earlier claims whose workers were never heard of again.
    pub lapses: usize,
    claim: i64,
    /// As stored. After a backup is restored, another submission may get the same number.
    details: String,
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

impl Job {
    /// `statement` is about this job, and has no effect once another claim has it.
    fn query(&self, statement: &str) -> Query {
        let sql = format!(
            "{statement} WHERE submission = $1 AND rejudge = $2 AND claims = $3 AND details = $4"
        );
        let (submission, rejudge) = (self.submission.id as i64, self.rejudge.unwrap_or(0) as i64);
        query(AssertSqlSafe(sql))
            .bind(submission)
            .bind(rejudge)
            .bind(self.claim)
            .bind(&self.details)
    }
}

impl Change {
    pub async fn enqueue(&mut self, submission: &Submission) -> Result<(), Fault> {
        let turns = query_as(
            "SELECT COALESCE((SELECT MIN(turn) FROM jobs WHERE rejudge = 0), 0),
                    COALESCE((SELECT MAX(turn) + 1 FROM jobs WHERE team = $1), 0)",
        );
        let turns = turns.bind(&submission.author).fetch_one(&mut *self.transaction);
        let (present, after_own): (i64, i64) = turns.during(SAVE).await?;
        self.insert_jobs(vec![job_row(submission, 0, &submission.author, present.max(after_own))?])
            .await
    }

    pub async fn enqueue_rejudge(
        &mut self,
        id: u64,
        submissions: &[Submission],
    ) -> Result<(), Fault> {
        for batch in submissions.chunks(ROWS_AT_ONCE) {
            self.insert_jobs(
                batch.iter().map(|it| job_row(it, id, "", 0)).collect::<Result<_, _>>()?,
            )
            .await?;
        }
        Ok(())
    }

    async fn insert_jobs(&mut self, rows: Vec<Vec<Cell>>) -> Result<(), Fault> {
        self.wakes_workers = true;
        let into = "jobs (submission, rejudge, team, turn, language, details)";
        insert(into, rows).execute(&mut *self.transaction).during(SAVE).await.map(drop)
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

fn job_row(
    submission: &Submission,
    rejudge: u64,
    team: &str,
    turn: i64,
) -> Result<Vec<Cell>, Fault> {
    use Cell::{Number, Text};
    let (language, details) =
        (submission.language.clone(), serde_json::to_string(submission).step(SAVE)?);
    Ok(vec![
        Number(submission.id as i64),
        Number(rejudge as i64),
        Text(team.into()),
        Number(turn),
        Text(language),
        Text(details),
    ])
}

impl Database {
    /// A worker holds at most one job that has lapsed before. So a job that kills its workers takes
    /// any other down with it only once.
    pub async fn claim(&self, claimant: &Claimant<'_>) -> Result<Option<Job>, Fault> {
        let (step, Dialect { now, skip_locked, .. }) = ("take a job from the queue", self.dialect);
        let (held, languages) = (
            format!("jobs WHERE holder = $1 AND held_until_ms > {now}"),
            parameters(5, claimant.languages.len()),
        );
        let (head_start, any) = (HEAD_START.as_millis(), i64::MAX);
        let claim = query_as(AssertSqlSafe(format!(
            "UPDATE jobs SET holder = $1, held_until_ms = {now} + $2, claims = claims + 1,
                 lapsed_with = lapsed_with || CASE WHEN holder = '' THEN '' ELSE holder || '/' END
             WHERE (submission, rejudge) = (
                 SELECT submission, rejudge FROM jobs
                 WHERE held_until_ms <= {now} AND language IN ({languages})
                     AND $4 = (SELECT edition FROM head)
                     AND team NOT IN (SELECT team FROM {held} GROUP BY team HAVING COUNT(*) >= $3)
                     -- The same for a rejudge, in a form that spares reading all of its jobs.
                     AND rejudge <= (SELECT CASE WHEN COUNT(*) >= $3 THEN 0 ELSE {any} END
                                     FROM {held} AND rejudge > 0)
                     AND (failed_with <> $1 OR held_until_ms + {head_start} <= {now})
                     AND (holder = '' AND lapsed_with = ''
                         OR NOT EXISTS (SELECT 1 FROM {held} AND lapsed_with <> ''))
                 ORDER BY rejudge, turn, submission LIMIT 1 {skip_locked})
             RETURNING details, rejudge, claims, failures, lapsed_with"
        )));
        let claim = claim.bind(claimant.worker).bind(LEASE.as_millis() as i64);
        let claim = claim.bind(claimant.most_of_a_team as i64).bind(claimant.edition.to_string());
        let claim = claimant.languages.iter().fold(claim, |claim, &key| claim.bind(key));
        // Only when all rows are read has the statement been committed.
        let mut rows: Vec<(String, i64, i64, i64, String)> =
            claim.fetch_all(&self.writers).during(step).await?;
        let Some((details, rejudge, claim, failures, lapsed_with)) = rows.pop() else {
            return Ok(None);
        };
        Ok(Some(Job {
            submission: serde_json::from_str(&details).step(step)?,
            rejudge: (rejudge > 0).then_some(rejudge as u64),
            failures: failures as u32,
            lapses: lapsed_with.matches('/').count(),
            claim,
            details,
        }))
    }

    /// False if the job is no longer this claim's.
    pub async fn renew(&self, job: &Job) -> Result<bool, Fault> {
        let renew =
            job.query(&format!("UPDATE jobs SET held_until_ms = {} + $5", self.dialect.now));
        let renewed = renew.bind(LEASE.as_millis() as i64).execute(&self.writers);
        Ok(renewed.during("renew a lease").await?.rows_affected() > 0)
    }

    /// The worker is alive, so no job that it lost has killed it.
    pub(super) async fn pardon_jobs_of(&self, worker: &str) -> Result<(), Fault> {
        let pardon = query(
            "UPDATE jobs SET lapsed_with = REPLACE(lapsed_with, $1, '')
             WHERE lapsed_with <> '' AND lapsed_with <> REPLACE(lapsed_with, $1, '') AND claims <= $2",
        );
        let pardon = pardon.bind(format!("{worker}/")).bind(MOST_PARDONED_CLAIMS);
        pardon.execute(&self.writers).during("give a sign of life").await.map(drop)
    }

    /// After a failure, nobody claims it for `pause`.
    pub async fn hand_back(&self, job: &Job, pause: Option<Duration>) -> Result<(), Fault> {
        let release = job.query(&format!(
            "UPDATE jobs SET holder = '', held_until_ms = {} + $5, claims = claims + 1,
                 failures = failures + $6, failed_with = CASE WHEN $6 = 0 THEN failed_with ELSE holder END",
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

    pub async fn queue_length(&self) -> Result<usize, Fault> {
        let count = query_scalar("SELECT COUNT(*) FROM jobs").fetch_one(&self.readers);
        count.during(READ).await.map(|count: i64| count as usize)
    }

    /// The first `most` jobs: those in hand, and then the next.
    pub async fn queue(&self, most: usize) -> Result<Vec<QueuedJob>, Fault> {
        let select = query_as(
            "SELECT submission, rejudge, holder, failures FROM jobs
             ORDER BY holder = '', rejudge, turn, submission LIMIT $1",
        );
        let rows = select.bind(most as i64).fetch_all(&self.readers).during(READ).await?;
        let job = |(submission, rejudge, holder, failures): (i64, i64, String, i64)| QueuedJob {
            submission: submission as u64,
            is_rejudge: rejudge > 0,
            holder: Some(holder).filter(|holder| !holder.is_empty()),
            failures: failures as u32,
        };
        Ok(rows.into_iter().map(job).collect())
    }
}
