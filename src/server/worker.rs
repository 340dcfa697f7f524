//! Takes jobs from the queue, judges them, and records their verdicts.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::database::{Database, Job, LEASE};
use super::runtime::{Log, blocking};
use crate::contest::{Entry, Outcome};
use crate::engine::Setup;
use crate::engine::contest::{ContestJudge, Edition};
use crate::executor::Cores;
use crate::files::digest_folder::DigestFolder;
use crate::model::{
    CancelToken, Cancelled, Data, Digest, Error, Fault, Moment, NamedFiles, Project, RunReport,
    Step, Verdict, fault_message,
};

/// Before each further try after a JE. Then it is the administrator's turn.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(3)];
/// A job whose lease has run out this often is taken to be what stops its workers.
const MOST_LAPSES: u32 = 3;
const POLL: Duration = Duration::from_secs(1);
/// With every core busy, a worker waits this long before it takes more, so that an idle one can.
const HESITATION: Duration = Duration::from_millis(200);
/// After a JE, problems that were prepared longer ago than this are prepared again.
const FRESH: Duration = Duration::from_secs(30);

pub struct Worker {
    pub name: String,
    pub database: Database,
    pub cores: Cores,
    pub setup: Arc<Setup>,
    pub folder: DigestFolder,
    /// No program may read these.
    pub private: Vec<PathBuf>,
    pub log: Log,
    pub prepared: tokio::sync::Mutex<Option<Prepared>>,
}

pub struct Prepared {
    edition: Digest,
    judge: Arc<ContestJudge>,
    at: Instant,
}

/// With the revision of its problem, if judging got so far.
type Judged = (RunReport, Option<Digest>);

impl Worker {
    /// It holds twice as many jobs as it has cores, and gives no team more than half of those places.
    /// So a flood leaves room for other teams' jobs, which then get their cores first.
    pub async fn run(self: Arc<Self>) {
        let (mut in_hand, mut changes) = (JoinSet::new(), self.database.changes());
        let (cores, mut was_failing) = (self.cores.count(), false);
        loop {
            while in_hand.try_join_next().is_some() {}
            if in_hand.len() >= 2 * cores {
                in_hand.join_next().await;
                continue;
            } else if in_hand.len() >= cores {
                let _ = timeout(HESITATION, in_hand.join_next()).await;
            }
            changes.mark_unchanged();
            let claimed = self.database.claim(&self.name, cores).await;
            claimed
                .as_ref()
                .err()
                .filter(|_| !was_failing)
                .into_iter()
                .for_each(|it| self.tell(it));
            was_failing = claimed.is_err();
            match claimed {
                Ok(Some(job)) => drop(in_hand.spawn(self.clone().hold(job))),
                _ => drop(timeout(POLL, changes.changed()).await),
            }
        }
    }

    /// So that the first submission need not wait for it.
    pub async fn prepare(&self, edition: Digest) -> Result<Arc<ContestJudge>, Error> {
        let mut prepared = self.prepared.lock().await;
        if let Some(prepared) = prepared.as_ref().filter(|it| it.edition == edition) {
            return Ok(prepared.judge.clone());
        }
        self.database.download(&self.folder, edition).await?;
        let path = self.folder.path(edition);
        let problems = blocking(move || Edition::read(&path)).await??;
        for &file in &problems.files {
            self.database.download(&self.folder, file).await?;
        }
        let (cores, folder) = (self.cores.clone(), self.folder.clone());
        let (setup, private) = (self.setup.clone(), self.private.clone());
        let open = move || {
            cores.run(CancelToken::default(), |executor| {
                ContestJudge::open(problems, &folder, setup, &private, executor)
            })
        };
        let judge = Arc::new(blocking(open).await??);
        *prepared = Some(Prepared { edition, judge: judge.clone(), at: Instant::now() });
        Ok(judge)
    }

    /// Works on the job for as long as it is this claim's.
    async fn hold(self: Arc<Self>, job: Job) {
        let cancel = CancelToken::default();
        let until_lost = async {
            sleep(LEASE / 3).await;
            // If the database cannot be reached, the job may still be ours when it is back.
            while self.database.renew(&job).await.unwrap_or(true) {
                sleep(LEASE / 3).await;
            }
        };
        tokio::select! {
            () = self.work_on(&job, &cancel) => {}
            () = until_lost => cancel.cancel(Cancelled::NotNeeded),
        }
    }

    async fn work_on(&self, job: &Job, cancel: &CancelToken) {
        let began = Moment::now();
        let files = self.persist(|| self.files_of(job)).await;
        let (report, revision) = self.judge(job, files, cancel).await.unwrap_or_else(|error| {
            let fault = match error {
                Error::Fault(fault) => fault,
                Error::Refusal(refusal) => Fault::new("prepare the problems", refusal),
            };
            (RunReport::judge_error("", fault), None)
        });
        if report.verdict == Verdict::JudgeError {
            self.prepared.lock().await.take_if(|prepared| prepared.at.elapsed() > FRESH);
            let pause = PAUSES.get(job.failures as usize).filter(|_| job.lapses < MOST_LAPSES);
            if let Some(&pause) = pause {
                return self.persist(|| self.database.hand_back(job, Some(pause))).await;
            }
            let id = job.submission.id;
            (self.log)(&format!("submission {id} got a judge error; see the administrator's page"));
        }
        let judged = (report, revision);
        self.persist(|| self.record(job, &judged, began)).await;
    }

    async fn files_of(&self, job: &Job) -> Result<NamedFiles, Fault> {
        let mut files = Vec::new();
        for file in &job.submission.files {
            files.push((
                PathBuf::from(&file.path),
                Data::from(self.database.blob(file.digest).await?),
            ));
        }
        Ok(files)
    }

    async fn judge(
        &self,
        job: &Job,
        files: NamedFiles,
        cancel: &CancelToken,
    ) -> Result<Judged, Error> {
        if job.lapses >= MOST_LAPSES {
            let cause = format!("{MOST_LAPSES} workers stopped while they held it");
            return Err(Fault::new("judge it", cause).into());
        }
        let judge = self.prepare(job.edition).await?;
        let program =
            Project { main: files.first().map(|it| it.0.clone()).unwrap_or_default(), files };
        let (cores, cancel, submission) =
            (self.cores.clone(), cancel.clone(), job.submission.clone());
        let (report, revision) = blocking(move || {
            cores.run(cancel, |executor| {
                judge.judge(&submission.problem, &submission.language, program, executor)
            })
        })
        .await??;
        Ok((report, Some(revision)))
    }

    /// One transaction ends the job and records its verdict, so that happens exactly once.
    async fn record(
        &self,
        job: &Job,
        (report, revision): &Judged,
        began: Moment,
    ) -> Result<(), Fault> {
        let json = serde_json::to_vec(report).step("save the report")?;
        let mut change = self.database.begin_change().await?;
        if change.edition != Some(job.edition) {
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
            began,
            ended: Moment::now(),
            slowest: report.cases.iter().filter_map(|case| Some(case.usage?.cpu)).max(),
            worker: self.name.clone(),
        };
        let (submission, rejudge) = (job.submission.id, job.rejudge);
        change.record("", &Entry::Judged { submission, rejudge, outcome }).await?;
        change.commit().await
    }

    /// Tries until the database takes it, as after its disk was full.
    async fn persist<T, Try>(&self, attempt: impl Fn() -> Try) -> T
    where
        Try: Future<Output = Result<T, Fault>>,
    {
        let mut outcome = attempt().await.inspect_err(|fault| self.tell(fault));
        loop {
            match outcome {
                Ok(done) => return done,
                Err(_) => sleep(POLL).await,
            }
            outcome = attempt().await;
        }
    }

    fn tell(&self, fault: &Fault) {
        (self.log)(&format!("{}; trying again", fault_message(fault)));
    }
}
