//! One job, from its claim to its verdict.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::readiness::{Prepared, Worker};
use crate::contest::{Entry, Outcome};
use crate::model::{
    CancelToken, Cancelled, Data, Digest, Fault, Moment, Project, RunReport, Step, Verdict,
};
use crate::server::database::{Job, LEASE, POLL};
use crate::server::runtime::{WarnOnce, blocking};

/// Before each further try after a JE. Then it is the administrator's turn.
const PAUSES: [Duration; 2] = [Duration::ZERO, Duration::from_secs(2)];
/// A job that so many workers have died with is taken to be what kills them.
const MOST_LAPSES: usize = 3;

struct Judged {
    report: RunReport,
    /// Of its problem, if judging got so far.
    revision: Option<Digest>,
    edition: Digest,
    began: Moment,
}

impl Worker {
    /// Works on the job for as long as it is this claim's.
    pub(super) async fn hold(self: Arc<Self>, job: Job, prepared: Arc<Prepared>) {
        let cancel = CancelToken::default();
        let until_lost = async {
            sleep(LEASE / 4).await;
            // If the database cannot be reached, the job may still be ours when it is back.
            while self.database.renew(&job).await.unwrap_or(true) {
                sleep(LEASE / 4).await;
            }
        };
        tokio::select! {
            () = self.work_on(&job, prepared, &cancel) => {}
            () = until_lost => cancel.cancel(Cancelled::NotNeeded),
        }
    }

    async fn work_on(&self, job: &Job, prepared: Arc<Prepared>, cancel: &CancelToken) {
        let (began, edition, is_given_up) =
            (Moment::now(), prepared.edition, job.lapses >= MOST_LAPSES);
        let outcome = match is_given_up {
            true => Err(Fault::new(
                "judge it",
                format!("{MOST_LAPSES} workers died while they held it"),
            )),
            false => self.judge(job, prepared, cancel).await,
        };
        let (report, revision) = match outcome {
            Ok((report, revision)) => (report, Some(revision)),
            Err(fault) => (RunReport::judge_error("", fault), None),
        };
        if report.verdict == Verdict::JudgeError && !is_given_up {
            self.distrust_prepared();
            if let Some(&pause) = PAUSES.get(job.failures as usize) {
                return self.persist(|| self.database.hand_back(job, Some(pause))).await;
            }
        }
        let judged = Judged { report, revision, edition, began };
        self.persist(|| self.record(job, &judged)).await
    }

    async fn judge(
        &self,
        job: &Job,
        prepared: Arc<Prepared>,
        cancel: &CancelToken,
    ) -> Result<(RunReport, Digest), Fault> {
        let mut files = Vec::new();
        for file in &job.submission.files {
            let bytes = self.persist(|| self.database.intact_blob(file.digest)).await;
            let bytes = bytes.ok_or("it is damaged in the database").step("read the source")?;
            files.push((PathBuf::from(&file.path), Data::from(bytes)));
        }
        let program =
            Project { main: files.first().map(|it| it.0.clone()).unwrap_or_default(), files };
        let (cores, cancel, submission) =
            (self.equipment.cores.clone(), cancel.clone(), job.submission.clone());
        blocking(move || {
            cores.run(cancel, |executor| {
                prepared.judge.judge(&submission.problem, &submission.language, program, executor)
            })
        })
        .await?
    }

    /// One transaction ends the job and records its verdict, so that happens exactly once.
    async fn record(&self, job: &Job, judged: &Judged) -> Result<(), Fault> {
        let Judged { report, revision, edition, began } = judged;
        let json = serde_json::to_vec(report).step("save the report")?;
        let mut change = self.database.begin_change().await?;
        if change.edition != Some(*edition) {
            // The problems were loaded again meanwhile, and no rejudge would cover this verdict.
            drop(change);
            return self.database.hand_back(job, None).await;
        } else if !change.finish(job).await? {
            return Ok(());
        }
        let outcome = Outcome {
            verdict: report.verdict,
            score: report.score,
            report: change.put_blob(&json).await?,
            revision: *revision,
            began: *began,
            ended: Moment::now(),
            slowest: report.cases.iter().filter_map(|case| Some(case.usage?.cpu)).max(),
            worker: self.name.clone(),
        };
        let (submission, rejudge) = (job.submission.id, job.rejudge);
        change.record("", &Entry::Judged { submission, rejudge, outcome }).await?;
        change.commit().await?;
        if report.verdict == Verdict::JudgeError {
            (self.log)(&format!(
                "submission {submission} got a judge error; see the administrator's page"
            ));
        }
        Ok(())
    }

    /// Tries until the database takes it, as after a restart or a full disk.
    async fn persist<T, Try>(&self, attempt: impl Fn() -> Try) -> T
    where
        Try: Future<Output = Result<T, Fault>>,
    {
        let mut trouble = WarnOnce::new(&self.log);
        loop {
            match trouble.check(attempt().await) {
                Some(done) => return done,
                None => sleep(POLL).await,
            }
        }
    }
}
