//! A local online judge. The product is the `judge` command; this library exists only so that the
//! three binaries can share code, and exports only their entry points.

mod builtin;
mod cli;
mod client;
mod compare;
mod contest;
mod course;
mod diagnose;
mod engine;
mod evaluate;
mod executor;
mod export;
mod external;
mod files;
mod load;
mod model;
mod mutation;
mod naming;
mod report;
mod roster;
mod sandbox;
mod server;
mod similarity;
mod source;
mod spec;
mod statement;
mod store;
mod toolchain;

pub use builtin::{knight_main, queens_main};
pub use cli::judge_main;
