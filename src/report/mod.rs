//! Results become terminal text, JSON, JUnit, CSV and HTML.

pub mod doctor;
pub mod grading;
pub mod json;
pub mod junit;
pub mod layout;
pub mod problems;
pub mod style;
pub mod terminal;
pub mod verify;
