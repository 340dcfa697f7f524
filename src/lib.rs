//! A local online judge. The product is the `judge` command; this library exists only so that the
//! three binaries can share code, and exports only their entry points.

mod builtin;
mod cli;
mod compare;
mod evaluate;
mod external;
mod files;
mod load;
mod model;
mod report;
mod roster;
mod sandbox;
mod store;
mod toolchain;
mod workflow;

pub use builtin::{knight_main, queens_main};
pub use cli::judge_main;
