//! `judge serve`: a contest's pages and API, its database, and the workers that judge its queue.
//!
//! How this works: every change is one transaction that adds entries to the journal in the database.
//! The server follows that journal into a `Contest` in memory, and answers from there. A submission
//! is a job in the database's queue until the transaction that records its verdict. So a server that
//! is killed at any moment has nothing to repair. This is the only module that is async.

mod accounts;
mod api;
mod call;
mod copying;
mod credentials;
mod data_folder;
mod database;
mod dispatch;
mod form;
mod journal;
mod listener;
mod marks;
mod pages;
mod problems;
mod reply;
mod routes;
mod runtime;
mod shared;
mod start;
mod storage;
mod submitting;
mod tally;
mod throttle;
mod traffic;
mod worker;

pub use copying::copy;
pub use database::DatabaseAddress;
pub use start::{ServeRequest, serve};
pub use worker::{WorkerRequest, work};
