//! The pages. Each is rendered whole on the server. Their one script keeps the marked parts fresh.

pub mod accounts;
pub mod admin;
pub mod entrance;
mod error;
pub mod frame;
mod parts;
pub mod problems;
pub mod questions;
pub mod rejudge;
pub mod scoreboard;
pub mod slips;
pub mod submission;
pub mod submissions;
mod workers;

pub use entrance::cookie_name;
pub use error::failed;
