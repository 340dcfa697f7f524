//! Counts this server's answers, by their status and by how long they took.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use hyper::StatusCode;

/// In seconds.
const BOUNDS: [f64; 7] = [0.005, 0.025, 0.1, 0.25, 1.0, 5.0, f64::INFINITY];

#[derive(Default)]
pub struct Traffic {
    /// By the status's first digit.
    by_class: [AtomicU64; 10],
    by_bound: [AtomicU64; BOUNDS.len()],
    microseconds: AtomicU64,
}

impl Traffic {
    pub fn count(&self, status: StatusCode, time: Duration) {
        self.by_class[usize::from(status.as_u16() / 100)].fetch_add(1, Relaxed);
        self.by_bound[BOUNDS.partition_point(|&it| it < time.as_secs_f64())].fetch_add(1, Relaxed);
        self.microseconds.fetch_add(time.as_micros() as u64, Relaxed);
    }

    /// Each first digit of a status, with its count.
    pub fn by_class(&self) -> impl Iterator<Item = (usize, u64)> {
        (2..=5).map(|class| (class, self.by_class[class].load(Relaxed)))
    }

    /// Each bound, with how many answers took no longer.
    pub fn within(&self) -> impl Iterator<Item = (f64, u64)> {
        BOUNDS.into_iter().zip(&self.by_bound).scan(0, |sum, (bound, count)| {
            *sum += count.load(Relaxed);
            Some((bound, *sum))
        })
    }

    pub fn total_time(&self) -> Duration {
        Duration::from_micros(self.microseconds.load(Relaxed))
    }
}
