//! The use cases. Each is a function from a request to a report, which tells its executor's listener
//! how the work goes and stops when that executor is cancelled.

pub mod add;
mod attempt;
mod case_files;
mod cases;
pub mod check;
mod choice;
pub mod contest;
mod context;
mod detect;
pub mod doctor;
mod examples;
pub mod export;
pub mod generate;
mod given_text;
pub mod grade;
pub mod growth;
pub mod harden;
pub mod listen;
mod marking;
mod overrides;
mod prepare;
pub mod run;
mod sanitized_run;
mod selection;
pub mod show;
mod shrink;
mod solutions;
pub mod spec;
pub mod stress;
mod validators;
pub mod verify;
pub mod watch;

pub use attempt::Subject;
pub use cases::Stop;
pub use context::Setup;
pub use given_text::GivenText;
pub use overrides::{CheckingOverrides, NamedChecker, Overrides};
pub use selection::Selection;
