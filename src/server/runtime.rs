//! Where async code meets the rest.

use std::sync::Arc;

use crate::model::{Fault, Step};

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
    tokio::task::spawn_blocking(work).await.map_err(|_| bug())
}

/// For a task that panicked.
pub fn bug() -> Fault {
    Fault::new("finish", "this is a bug in the judge")
}
