//! A worker gets ready: it times itself, prepares the problems, and says what it can take.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::contest::WorkerProfile;
use crate::engine::Setup;
use crate::engine::contest::{ContestJudge, Edition, time_fixed_program};
use crate::executor::{Cores, lock};
use crate::files::digest_folder::DigestFolder;
use crate::model::{ANSWERS, CancelToken, Digest, Error, Fault, Isolation};
use crate::server::credentials::new_token;
use crate::server::database::Database;
use crate::server::runtime::{Log, blocking, host_name};

/// After a JE, problems that were prepared longer ago than this are prepared again.
const FRESH: Duration = Duration::from_secs(30);

pub struct Equipment {
    pub cores: Cores,
    pub setup: Arc<Setup>,
    pub isolation: Isolation,
    /// Keeps the problems' files.
    pub folder: DigestFolder,
    /// No program may read these.
    pub private: Vec<PathBuf>,
}

pub struct Worker {
    pub name: String,
    pub(super) database: Database,
    pub(super) equipment: Equipment,
    pub(super) log: Log,
    pub(super) profile: Mutex<WorkerProfile>,
    prepared: Mutex<Option<Arc<Prepared>>>,
    /// Held while it claims a job or gives a sign of life, so that neither comes after it has left.
    pub(super) presence: tokio::sync::Mutex<()>,
}

pub struct Prepared {
    pub edition: Digest,
    pub judge: ContestJudge,
    /// The keys of those that it takes.
    pub languages: Vec<String>,
    at: Instant,
}

/// The host's name does not do alone, since several workers may share one.
pub fn unique_name() -> Result<String, Fault> {
    Ok(format!("{}-{:.6}", host_name().replace('/', "-"), new_token()?))
}

impl Worker {
    pub async fn new(
        name: String,
        database: Database,
        equipment: Equipment,
        log: Log,
    ) -> Result<Arc<Self>, Fault> {
        // An earlier worker of this name has ended, or else this one would not have started.
        database.dismiss(&name).await?;
        let profile = WorkerProfile {
            cores: equipment.cores.count(),
            isolation: equipment.isolation,
            benchmark: blocking(time_fixed_program).await?,
            compilers: Default::default(),
            trouble: None,
        };
        let (prepared, presence) = Default::default();
        Ok(Arc::new(Self {
            name,
            database,
            equipment,
            log,
            profile: profile.into(),
            prepared,
            presence,
        }))
    }

    pub(super) fn prepared(&self) -> Option<Arc<Prepared>> {
        lock(&self.prepared).clone()
    }

    /// A JE may come from what has happened to this machine since, such as a swept temporary folder.
    pub(super) fn distrust_prepared(&self) {
        let is_swept = |it: &Prepared| !self.equipment.folder.path(it.edition).exists();
        lock(&self.prepared).take_if(|it| it.at.elapsed() > FRESH || is_swept(it));
    }

    /// Prepares the present edition, unless it has. Gives whether it did. Administrators learn of a failure.
    pub async fn keep_up(&self) -> Result<bool, Error> {
        let Some(edition) = self.database.edition().await? else { return Ok(false) };
        if self.prepared().is_some_and(|prepared| prepared.edition == edition) {
            return Ok(false);
        }
        // If this fails and the edit is undone, the old edition must count as a new success.
        *lock(&self.prepared) = None;
        let outcome = self.prepare(edition).await;
        lock(&self.profile).trouble = outcome.as_ref().err().map(Error::in_full);
        self.report_alive().await?;
        outcome.map(|()| true)
    }

    /// The least time is kept, since the machine may have been busy when the worker joined.
    pub(super) async fn time_again(&self) {
        if let Ok(time) = blocking(time_fixed_program).await {
            let benchmark = &mut lock(&self.profile).benchmark;
            *benchmark = time.min(*benchmark);
        }
    }

    pub(super) async fn report_alive(&self) -> Result<(), Fault> {
        let _present = self.presence.lock().await;
        let profile = lock(&self.profile).clone();
        self.database.report_alive(&self.name, &profile).await
    }

    async fn prepare(&self, edition: Digest) -> Result<(), Error> {
        let Equipment { cores, setup, folder, private, .. } = &self.equipment;
        self.database.download(folder, edition).await?;
        let path = folder.path(edition);
        let problems = blocking(move || Edition::read(&path)).await??;
        for &file in &problems.files {
            self.database.download(folder, file).await?;
        }
        let (cores, setup, folder, private) =
            (cores.clone(), setup.clone(), folder.clone(), private.clone());
        let open = move || {
            cores.run(CancelToken::default(), |executor| {
                let judge = ContestJudge::open(problems, &folder, setup, &private, executor)?;
                Ok::<_, Error>((judge.compilers(executor)?, judge))
            })
        };
        let (compilers, judge) = blocking(open).await??;
        let languages = compilers.keys().cloned().chain([ANSWERS.into()]).collect();
        lock(&self.profile).compilers = compilers;
        *lock(&self.prepared) =
            Some(Arc::new(Prepared { edition, judge, languages, at: Instant::now() }));
        Ok(())
    }
}
