//! Claims jobs while there is room, and hands them back at the end.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::readiness::{Prepared, Worker};
use crate::contest::HEARTBEAT;
use crate::model::Error;
use crate::sandbox::on_interrupt;
use crate::server::database::{Claimant, Job, POLL, Topic};
use crate::server::runtime::WarnOnce;

/// With every core busy, a worker waits this long before it takes more, so that an idle one can.
const HESITATION: Duration = Duration::from_millis(200);
/// The fixed program is timed again at these signs of life, since the machine may have been busy.
const TIMED_AT_BEATS: [u64; 4] = [2, 6, 20, 60];
/// If the database is away for longer, the leases must run out.
const TIME_TO_LEAVE: Duration = Duration::from_secs(5);

impl Worker {
    /// It works until the process is interrupted.
    pub fn start(self: Arc<Self>) {
        let (worker, runtime) = (self.clone(), Handle::current());
        let working = tokio::spawn(async move {
            tokio::join!(worker.take_jobs(), worker.keep_reporting());
        });
        on_interrupt(move || {
            let leave = async {
                let _for_good = self.presence.lock().await;
                working.abort();
                self.database.dismiss(&self.name).await
            };
            if !matches!(
                runtime.block_on(async { timeout(TIME_TO_LEAVE, leave).await }),
                Ok(Ok(()))
            ) {
                (self.log)(
                    "the database did not take the jobs back, so they wait for their leases to end",
                );
            }
        });
    }

    async fn keep_reporting(&self) {
        for beat in 1_u64.. {
            sleep(HEARTBEAT).await;
            if TIMED_AT_BEATS.contains(&beat) {
                self.time_again().await;
            }
            // Claiming tells of a database that is away.
            let _ = self.report_alive().await;
        }
    }

    /// It holds twice as many jobs as it has cores, and gives no team more than half of those places.
    /// So a flood leaves room for other teams' jobs, which then get their cores first.
    async fn take_jobs(self: &Arc<Self>) {
        let (mut in_hand, mut work) = (JoinSet::new(), self.database.subscribe(Topic::Work));
        let (cores, mut trouble) = (self.equipment.cores.count(), WarnOnce::new(&self.log));
        loop {
            while in_hand.try_join_next().is_some() {}
            if in_hand.len() >= 2 * cores {
                in_hand.join_next().await;
                continue;
            } else if in_hand.len() >= cores {
                let _ = timeout(HESITATION, in_hand.join_next()).await;
            }
            work.mark_unchanged();
            match trouble.check(self.next_job().await) {
                Some(Some((job, prepared))) => {
                    drop(in_hand.spawn(self.clone().hold(job, prepared)))
                }
                Some(None) => tokio::select! {
                    _ = timeout(POLL, work.changed()) => {}
                    Some(_) = in_hand.join_next() => {}
                },
                None => sleep(POLL).await,
            }
        }
    }

    /// It claims only what it is ready to judge, so that its own lack never becomes a JE.
    async fn next_job(&self) -> Result<Option<(Job, Arc<Prepared>)>, Error> {
        loop {
            if let Some(prepared) = self.prepared() {
                let claimant = Claimant {
                    worker: &self.name,
                    edition: prepared.edition,
                    languages: prepared.languages.iter().map(String::as_str).collect(),
                    most_of_a_team: self.equipment.cores.count(),
                };
                let _present = self.presence.lock().await;
                if let Some(job) = self.database.claim(&claimant).await? {
                    return Ok(Some((job, prepared)));
                }
            }
            if !self.keep_up().await? {
                return Ok(None);
            }
        }
    }
}
