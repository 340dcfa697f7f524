//! Results become terminal text, JSON, JUnit, CSV and HTML.

pub mod doctor;
mod events;
pub mod export;
pub mod grading;
mod groups;
pub mod growth;
pub mod harden;
pub mod json;
pub mod junit;
pub mod layout;
pub mod new_cases;
mod notes;
pub mod problems;
pub mod serving;
pub mod spec;
pub mod style;
pub mod terminal;
mod trend;
pub mod verify;
