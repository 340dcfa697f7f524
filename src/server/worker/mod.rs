//! Takes jobs from the queue, judges them, and records their verdicts. A server has one of its own,
//! and `judge worker` is one alone.

mod alone;
mod job;
mod readiness;
mod taking;

pub use alone::{WorkerRequest, work};
pub use readiness::{Equipment, Worker, unique_name};
