//! Where async code meets the rest.

use std::sync::Arc;

use crate::model::{Error, Fault, Step, printable};

/// Takes what whoever runs the server should know.
pub type Log = Arc<dyn Fn(&str) + Send + Sync>;

/// Two threads are enough for the pages, and leave the cores to judging.
pub fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Fault> {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let runtime = runtime.step("start the server's threads")?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    Ok(outcome)
}

/// Does `work` on a thread that may wait.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Fault::bug())
}

pub fn host_name() -> String {
    printable(rustix::system::uname().nodename().to_bytes())
}

/// Tells of trouble that is tried again and again, once for each spell of it.
pub struct WarnOnce<'a> {
    log: &'a Log,
    is_on: bool,
}

impl<'a> WarnOnce<'a> {
    pub fn new(log: &'a Log) -> Self {
        Self { log, is_on: false }
    }

    pub fn check<T>(&mut self, outcome: Result<T, impl Into<Error>>) -> Option<T> {
        let was_on = std::mem::replace(&mut self.is_on, outcome.is_err());
        let tell = |error: Error| (self.log)(&format!("{}; trying again", error.in_full()));
        outcome.map_err(|error| (!was_on).then(|| tell(error.into()))).ok()
    }
}
