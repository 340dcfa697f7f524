//! All SQL is here.

mod blobs;
mod change;
mod connection;
mod migrations;
mod passwords;
mod queue;

pub use change::Change;
pub use connection::Database;
pub use passwords::SESSION_LENGTH;
pub use queue::{Job, LEASE, QueuedJob};
