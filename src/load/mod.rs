//! `judge.toml`, a folder of cases or an ICPC package becomes a `Problem`.

mod adjust;
mod catalog;
mod config;
mod document;
mod extra;
mod listing;

pub use catalog::{Catalog, Listing};
pub use config::Config;

/// What to do about a fault that `verify` would collect, such as an invalid extra input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFault {
    Refuse,
    Collect,
}
