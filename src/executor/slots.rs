//! Counts the threads that are at work, so that nested work never passes the number of jobs.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How far one task may get ahead of another that waits. Without it they would trade at every case.
const LEAD: Duration = Duration::from_millis(50);

/// One task's way to the slots. A thread holds one slot while it works. Where several tasks share
/// them, a free slot goes to the task that has had the least time.
pub struct Slots {
    pub count: usize,
    task: u64,
    shared: Arc<Shared>,
}

struct Shared {
    state: Mutex<SlotState>,
    changed: Condvar,
}

struct SlotState {
    free: usize,
    /// How many threads want to work alone, or are doing so.
    exclusive: usize,
    tasks: HashMap<u64, Task>,
    tasks_begun: u64,
}

struct Task {
    held: u32,
    waiting: usize,
    /// Of all its slots together, up to `counted_at`.
    time_had: Duration,
    counted_at: Instant,
}

/// Calls a function when it is dropped, even by a panic.
pub struct OnDrop<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

impl Slots {
    /// All are free.
    pub fn new(count: usize) -> Self {
        let state = SlotState { free: count, exclusive: 0, tasks: HashMap::new(), tasks_begun: 0 };
        Self::of_new_task(count, Arc::new(Shared { state: state.into(), changed: Condvar::new() }))
    }

    pub fn for_another_task(&self) -> Self {
        Self::of_new_task(self.count, self.shared.clone())
    }

    fn of_new_task(count: usize, shared: Arc<Shared>) -> Self {
        let mut state = lock(&shared.state);
        state.tasks_begun += 1;
        let task = state.tasks_begun;
        state.task(task);
        drop(state);
        Self { count, task, shared }
    }

    pub fn acquire(&self) {
        self.acquire_unless(&AtomicBool::new(false));
    }

    /// Waits for a slot, and is false if [`Self::stop_waiting`] came first.
    pub fn acquire_unless(&self, stopped: &AtomicBool) -> bool {
        self.change(|state| state.task(self.task).waiting += 1);
        self.take_when_due(stopped)
    }

    /// For a thread that is counted as waiting.
    fn take_when_due(&self, stopped: &AtomicBool) -> bool {
        let is_stopped = || stopped.load(Ordering::SeqCst);
        let mut state = self.wait_until(|state| {
            let is_next = || !state.has_waiter_behind(self.task, Duration::ZERO);
            is_stopped() || (state.free > 0 && state.exclusive == 0 && is_next())
        });
        let is_taken = !is_stopped();
        state.free -= usize::from(is_taken);
        let task = state.task(self.task);
        (task.waiting, task.held) = (task.waiting - 1, task.held + u32::from(is_taken));
        self.shared.changed.notify_all();
        is_taken
    }

    pub fn stop_waiting(&self, stopped: &AtomicBool) {
        self.change(|_| stopped.store(true, Ordering::SeqCst));
    }

    pub fn release(&self) {
        self.change(|state| state.release(self.task));
    }

    /// Call between two pieces of work: waits for any thread that must work alone, and for any task
    /// that has had less time.
    pub fn give_way(&self) {
        let mut state = lock(&self.shared.state);
        if state.exclusive == 0 && state.tasks.len() == 1 {
            return;
        }
        state.task(self.task);
        self.shared.changed.notify_all();
        if state.exclusive > 0 || state.has_waiter_behind(self.task, LEAD) {
            state.release(self.task);
            state.task(self.task).waiting += 1;
            drop(state);
            self.take_when_due(&AtomicBool::new(false));
        }
    }

    /// Trades this thread's slot for all of them while `work` runs.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        self.change(|state| (state.free, state.exclusive) = (state.free + 1, state.exclusive + 1));
        self.wait_until(|state| state.free >= self.count).free = 0;
        let _trade_back = OnDrop(|| {
            self.change(|state| {
                (state.free, state.exclusive) = (self.count - 1, state.exclusive - 1)
            });
        });
        work()
    }

    fn change(&self, change: impl FnOnce(&mut SlotState)) {
        change(&mut lock(&self.shared.state));
        self.shared.changed.notify_all();
    }

    fn wait_until(&self, holds: impl Fn(&SlotState) -> bool) -> MutexGuard<'_, SlotState> {
        let Shared { state, changed } = &*self.shared;
        changed.wait_while(lock(state), |it| !holds(it)).unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Slots {
    fn drop(&mut self) {
        lock(&self.shared.state).tasks.remove(&self.task);
    }
}

impl SlotState {
    /// With its time counted up to now. That can change whose turn it is, so wake the waiters.
    fn task(&mut self, id: u64) -> &mut Task {
        let now = Instant::now();
        let new = Task { held: 0, waiting: 0, time_had: Duration::ZERO, counted_at: now };
        let task = self.tasks.entry(id).or_insert(new);
        task.time_had += (now - task.counted_at) * task.held;
        task.counted_at = now;
        task
    }

    fn release(&mut self, id: u64) {
        self.free += 1;
        self.task(id).held -= 1;
    }

    /// Whether a task waits that has had less time than this one, by more than `lead`.
    fn has_waiter_behind(&self, id: u64, lead: Duration) -> bool {
        let time_had = self.tasks[&id].time_had;
        self.tasks.values().any(|other| other.waiting > 0 && other.time_had + lead < time_had)
    }
}

/// A panic is reported where it happened, so the threads that outlive it need not panic too.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
