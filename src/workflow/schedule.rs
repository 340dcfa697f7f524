//! Parallel work whose results come in order, so that they never depend on the number of jobs.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// How far each worker may run ahead of a slow item.
const LEAD_PER_JOB: usize = 256;

/// Calls `work` on up to `jobs` threads and `take` in the order of `items`, until it breaks.
/// Only a bounded number of results wait their turn.
pub fn in_order<I: Send, R: Send>(
    jobs: usize,
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> R + Sync,
    take: impl FnMut(R) -> ControlFlow<()> + Send,
) {
    let jobs = jobs.min(items.size_hint().1.unwrap_or(usize::MAX));
    if jobs <= 1 {
        let _ = items.map(work).try_for_each(take);
        return;
    }
    let queue =
        Queue { items: items.fuse(), take, waiting: VecDeque::new(), taken: 0, over: false };
    let line = Line { queue: Mutex::new(queue), room: Condvar::new(), lead: jobs * LEAD_PER_JOB };
    let worker = || {
        let _guard = StopOnPanic(&line);
        while let Some((index, item)) = line.next_item() {
            line.hand_in(index, work(item));
        }
    };
    thread::scope(|scope| {
        for _ in 1..jobs {
            // With fewer threads the results are the same, only later.
            if thread::Builder::new().spawn_scoped(scope, worker).is_err() {
                break;
            }
        }
        worker();
    });
}

struct Line<Items, Take, R> {
    queue: Mutex<Queue<Items, Take, R>>,
    room: Condvar,
    lead: usize,
}

struct Queue<Items, Take, R> {
    items: Items,
    take: Take,
    /// A slot for each item that was given out and not yet taken.
    waiting: VecDeque<Option<R>>,
    taken: usize,
    over: bool,
}

impl<Items, Take, R> Line<Items, Take, R> {
    fn lock(&self) -> MutexGuard<'_, Queue<Items, Take, R>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Items: Iterator, Take: FnMut(R) -> ControlFlow<()>, R> Line<Items, Take, R> {
    fn next_item(&self) -> Option<(usize, Items::Item)> {
        let mut queue = self
            .room
            .wait_while(self.lock(), |queue| !queue.over && queue.waiting.len() >= self.lead)
            .unwrap_or_else(PoisonError::into_inner);
        if queue.over {
            return None;
        }
        let item = queue.items.next()?;
        let index = queue.taken + queue.waiting.len();
        queue.waiting.push_back(None);
        Some((index, item))
    }

    fn hand_in(&self, index: usize, result: R) {
        let queue = &mut *self.lock();
        let was_full = queue.waiting.len() >= self.lead;
        queue.waiting[index - queue.taken] = Some(result);
        while !queue.over
            && let Some(result) = queue.waiting.front_mut().and_then(Option::take)
        {
            queue.waiting.pop_front();
            queue.taken += 1;
            queue.over = (queue.take)(result).is_break();
        }
        if was_full {
            self.room.notify_all();
        }
    }
}

/// A worker that panics never hands in its result, and the others must not wait for it.
struct StopOnPanic<'a, Items, Take, R>(&'a Line<Items, Take, R>);

impl<Items, Take, R> Drop for StopOnPanic<'_, Items, Take, R> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.lock().over = true;
            self.0.room.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::time::Duration;

    use super::*;

    #[test]
    fn results_come_in_order_until_the_break() {
        for jobs in [1, 2, 7] {
            let mut seen = Vec::new();
            let work = |item: u64| {
                thread::sleep(Duration::from_micros(item * 7919 % 300));
                item
            };
            in_order(jobs, 0.., work, |item| {
                seen.push(item);
                if item == 99 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            assert_eq!(seen, (0..100).collect::<Vec<_>>());
        }
    }

    #[test]
    fn workers_run_only_so_far_ahead_of_a_slow_item() {
        let started = AtomicUsize::new(0);
        let work = |item: u64| {
            started.fetch_add(1, Ordering::Relaxed);
            if item == 0 {
                thread::sleep(Duration::from_millis(100));
            }
        };
        in_order(2, 0.., work, |()| ControlFlow::Break(()));
        assert!(started.into_inner() <= 2 * LEAD_PER_JOB);
    }

    #[test]
    #[should_panic]
    fn a_panic_ends_the_work_instead_of_hanging_it() {
        in_order(3, 0.., |item: u64| assert_ne!(item, 5), |()| ControlFlow::Continue(()));
    }
}
