//! `judge.toml`, a folder of cases or an ICPC package becomes a `Problem`.

mod adjust;
mod catalog;
mod config;
mod document;
mod extra;
mod folder;
mod helpers;
mod left_out;
mod listing;
#[cfg(test)]
mod mutation;
mod own;
mod package;
mod place;
mod scaffold;
mod secrecy;
mod yaml;

pub use catalog::{Catalog, Listing};
pub use config::Config;
pub use scaffold::scaffold;

/// What to do about a fault that `verify` would collect, such as an invalid extra input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFault {
    Refuse,
    Collect,
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
