//! Spreads work over the cores, tells the caller how it goes, and stops it on request.
//!
//! How this works: results are passed on in the order of their items, so nothing depends on the
//! number of jobs. Work may nest, as the cases of each hand-in do inside a class, and all of it
//! shares one set of slots. So when no hand-in is left to start, the freed slots go to the cases of
//! those still running.

mod queue;
mod slots;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, Scope};
use std::time::Duration;

use queue::Queue;
pub use slots::lock;
use slots::{OnDrop, Slots};

use crate::model::{CancelToken, Cancelled, Event, Fault, Stage, Step};

/// Use it only on a thread that holds a slot: the one that made it, or a worker that was given it.
#[derive(Clone)]
pub struct Executor {
    slots: Arc<Slots>,
    listener: Arc<dyn Fn(Event) + Send + Sync>,
    pub cancel: CancelToken,
}

/// Slots for tasks that begin at any time, as a server's submissions do. A quick task waits for
/// one piece of a slow one's work, and not for all of it.
#[derive(Clone)]
pub struct Cores {
    slots: Arc<Slots>,
    listener: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Cores {
    pub fn new(jobs: usize, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { slots: Arc::new(Slots::new(jobs.max(1))), listener: Arc::new(listener) }
    }

    pub fn count(&self) -> usize {
        self.slots.count
    }

    /// Waits for a slot, and does `task` on this thread.
    pub fn run<T>(&self, cancel: CancelToken, task: impl FnOnce(&Executor) -> T) -> T {
        let executor = self.enter(cancel);
        let _release = OnDrop(|| executor.slots.release());
        task(&executor)
    }

    fn enter(&self, cancel: CancelToken) -> Executor {
        let slots = Arc::new(self.slots.for_another_task());
        slots.acquire();
        Executor { slots, listener: self.listener.clone(), cancel }
    }
}

/// What came of the part of an item's work that runs a program.
pub struct Begun<B> {
    pub work: B,
    /// What is left starts no program, and can be done while the next item's program runs.
    pub can_wait: bool,
}

impl Executor {
    /// Runs up to `jobs` things at once, and at least one.
    pub fn new(jobs: usize, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Cores::new(jobs, listener).enter(CancelToken::default())
    }

    pub fn emit(&self, event: Event) {
        (self.listener)(event);
    }

    /// One stage, with a result for each item. It ends at the first fault in their order.
    pub fn map<I: Send, R: Send>(
        &self,
        stage: Stage,
        items: impl ExactSizeIterator<Item = I> + Send,
        work: impl Fn(I, &Self) -> Result<R, Fault> + Sync,
    ) -> Result<Vec<R>, Fault> {
        if items.len() > 0 {
            self.emit(Event::StageBegan(stage, Some(items.len())));
        }
        self.collect(items, |item, executor| {
            work(item, executor).inspect(|_| self.emit(Event::StepsDone(1)))
        })
    }

    /// As [`Self::map`], for work that is no stage of its own.
    pub fn collect<I: Send, R: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I, &Self) -> Result<R, Fault> + Sync,
    ) -> Result<Vec<R>, Fault> {
        let (mut results, mut outcome) = (Vec::with_capacity(items.size_hint().0), Ok(()));
        self.in_order(items, work, |result| {
            outcome = result.map(|result| results.push(result));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        outcome.map(|()| results)
    }

    /// Calls `work` in parallel and `take` in the order of `items`. When `take` breaks, the work
    /// still in hand is cancelled. `take` never sees the result of cancelled work.
    pub fn in_order<I: Send, R: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I, &Self) -> R + Sync,
        take: impl FnMut(R) -> ControlFlow<()> + Send,
    ) -> Result<(), Cancelled> {
        self.in_two_parts(
            items,
            |item, executor, _| Begun { work: work(item, executor), can_wait: false },
            |result, _| result,
            take,
        )
    }

    /// As [`Self::in_order`], with the work split into `begin` and `finish`. `begin` gets a function
    /// to call while it waits for its program. With a single job, that call does the `finish`
    /// of the item before, so that comparing one output overlaps with running the next case.
    pub fn in_two_parts<I: Send, B, R: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        begin: impl Fn(I, &Self, &mut dyn FnMut()) -> Begun<B> + Sync,
        finish: impl Fn(B, &Self) -> R + Sync,
        take: impl FnMut(R) -> ControlFlow<()> + Send,
    ) -> Result<(), Cancelled> {
        let threads = self.slots.count.min(items.size_hint().1.unwrap_or(usize::MAX));
        self.with_child(|executor| {
            let queue = Queue::new(items, take, &self.slots, &executor.cancel);
            let complete = |(index, work)| queue.put_result(index, finish(work, executor));
            self.on_threads(threads, &|| {
                let _on_panic = OnDrop(|| {
                    if thread::panicking() {
                        queue.abandon()
                    }
                });
                let mut unfinished = None;
                while let Some((index, item)) = queue.next_item() {
                    let mut catch_up = || unfinished.take().into_iter().for_each(complete);
                    let Begun { work, can_wait } = begin(item, executor, &mut catch_up);
                    catch_up();
                    match can_wait && self.slots.count == 1 {
                        true => unfinished = Some((index, work)),
                        false => complete((index, work)),
                    }
                }
                unfinished.into_iter().for_each(complete);
            });
        });
        self.cancel.check()
    }

    /// Waits until no other work runs, and keeps it so until `work` returns.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        self.slots.alone(work)
    }

    /// Gives `work` an executor that is cancelled when `time` is up.
    pub fn within<T>(&self, time: Duration, work: impl FnOnce(&Self) -> T) -> Result<T, Fault> {
        self.with_child(|executor| {
            thread::scope(|scope| {
                let (_until_done, done) = mpsc::channel::<()>();
                let timer = move || {
                    if done.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                        executor.cancel.cancel(Cancelled::Deadline);
                    }
                };
                thread::Builder::new().spawn_scoped(scope, timer).step("start a thread")?;
                Ok(work(executor))
            })
        })
    }

    fn with_child<T>(&self, work: impl FnOnce(&Self) -> T) -> T {
        self.cancel.with_child(|cancel| work(&Self { cancel: cancel.clone(), ..self.clone() }))
    }

    /// Calls `worker` on this thread, and on more as slots come free, until this thread's call ends.
    fn on_threads(&self, most: usize, worker: &(dyn Fn() + Sync)) {
        let workers =
            Workers { slots: &self.slots, worker, closed: false.into(), was_joined: false.into() };
        let mut released = false;
        thread::scope(|scope| {
            let _before_waiting_for_the_others = OnDrop(|| {
                self.slots.stop_waiting(&workers.closed);
                released = workers.was_joined.load(Ordering::SeqCst);
                if released {
                    self.slots.release();
                }
            });
            workers.spawn_next(scope, most.saturating_sub(1));
            worker();
        });
        if released {
            self.slots.acquire();
        }
    }
}

/// The further threads of one call.
struct Workers<'a> {
    slots: &'a Slots,
    worker: &'a (dyn Fn() + Sync),
    closed: AtomicBool,
    was_joined: AtomicBool,
}

impl Workers<'_> {
    /// Only one thread at a time waits for a slot: when it gets one, it starts the next.
    fn spawn_next<'s>(&'s self, scope: &'s Scope<'s, '_>, wanted: usize) {
        let join = move || {
            if self.slots.acquire_unless(&self.closed) {
                let _release = OnDrop(|| self.slots.release());
                self.was_joined.store(true, Ordering::SeqCst);
                if !self.closed.load(Ordering::SeqCst) {
                    self.spawn_next(scope, wanted - 1);
                    (self.worker)();
                }
            }
        };
        if wanted > 0 {
            // With fewer threads the results are the same, only later.
            let _ = thread::Builder::new().spawn_scoped(scope, join);
        }
    }
}
