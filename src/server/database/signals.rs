//! Wakes whoever waits for the database to change. A signal may be lost, so they look now and then too.

use std::time::Duration;

use tokio::sync::watch;

/// How often to look for what no signal told of, and to try again what failed.
pub const POLL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub enum Topic {
    /// It has new entries.
    Journal,
    /// There is a job to claim, or an edition to prepare.
    Work,
}

impl Topic {
    pub(super) fn channel(self) -> &'static str {
        match self {
            Self::Journal => "judge_journal",
            Self::Work => "judge_work",
        }
    }
}

/// Within this process, by topic.
#[derive(Clone, Default)]
pub struct Signals([watch::Sender<()>; 2]);

impl Signals {
    pub fn receiver(&self, topic: Topic) -> watch::Receiver<()> {
        self.0[topic as usize].subscribe()
    }

    pub fn send(&self, topic: Topic) {
        self.0[topic as usize].send_replace(());
    }
}
