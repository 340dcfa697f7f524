//! All SQL is here. It is the same for SQLite and for PostgreSQL, but for what `dialect` holds.

mod address;
mod blobs;
mod change;
mod connection;
mod copy;
mod dialect;
mod during;
mod migrations;
mod notifications;
mod passwords;
mod queue;
mod rows;
mod signals;
mod workers;

pub use address::DatabaseAddress;
pub use change::{Change, RECORDS_AT_ONCE};
pub use connection::{Database, StartLock};
pub use passwords::SESSION_LENGTH;
pub use queue::{Claimant, Job, LEASE, QueuedJob};
pub use signals::{POLL, Topic};
