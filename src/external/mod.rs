//! Users' programs in the roles of a problem, and the ICPC and testlib protocols that they speak.

mod cache;
mod digest;
mod generator;
mod helper;
mod icpc;
mod reference;
mod testlib;
mod tokens;
mod trace;
mod validator;

pub use cache::Cache;
pub use digest::Digest;
pub use generator::{Recipe, SizedGenerator};
pub use helper::{Allowance, Helper, Unbuilt};
pub use icpc::{CaseScore, OutputValidators};
pub use reference::ReferenceProgram;
pub use testlib::{TestlibChecker, TestlibInteractor};
pub use tokens::{TokenChecker, TokenRule};
pub use validator::{Convention, InputValidator, InputValidators, ValidatorArgs};
