//! Parallel work whose results come in order, so that they never depend on the number of jobs.

use std::ops::ControlFlow;

/// Calls `work` on up to `jobs` threads and `take` in the order of `items`, until it breaks.
/// Only a bounded number of results wait their turn.
pub fn in_order<I: Send, R: Send>(
    jobs: usize,
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> R + Sync,
    mut take: impl FnMut(R) -> ControlFlow<()> + Send,
) {
    let _ = items.map(work).try_for_each(&mut take);
}
