//! The CLICS Contest API, version 2026-01.

pub mod clarifications;
pub mod collections;
pub mod contest;
pub mod feed;
pub mod monitoring;
mod objects;
pub mod scoreboard;
pub mod submissions;
mod wire;

pub use wire::failed;
