//! N queens: the first three placements, and how many there are.

mod cases;
mod explain;
mod inputs;
mod layout;
mod proof;
mod slips;
mod solve;

use std::sync::Arc;

use super::input;
use crate::model::{Case, Data, Fault, Problem, Reference, Roles, Suite, Validator, Validity};
pub use solve::write_answer;

/// The largest N that the problem asks for.
const MAX_N: usize = 13;

/// Fills the problem's roles.
struct Queens;

pub fn problem() -> Problem {
    let queens = Arc::new(Queens);
    Problem {
        name: "queens".into(),
        aliases: vec!["P1219".into(), "checker".into()],
        title: "N queens".into(),
        statement: include_str!("statement.txt").into(),
        groups: cases::groups(),
        cases: cases::cases(),
        roles: Roles {
            reference: Some(queens.clone()),
            validator: Some(queens.clone()),
            layout: Some(queens.clone()),
            prover: Some(Arc::new(proof::Proof)),
            explainer: Some(queens.clone()),
            generator: Some(queens.clone()),
            shrinker: Some(queens),
            ..Roles::default()
        },
        suite: Suite { case_set_version: Some(cases::VERSION), ..Suite::default() },
        revision: "queens-1".into(),
        ..Problem::default()
    }
}

fn parse_up_to(text: &[u8], most: usize) -> Result<usize, String> {
    let [n] = input::fields(text, ["N"])?;
    n.up_to(most, None)
}

fn parse(text: &[u8]) -> Result<usize, String> {
    parse_up_to(text, MAX_N)
}

pub fn parse_for_reference(text: &[u8]) -> Result<usize, String> {
    parse_up_to(text, solve::MAX_N)
}

impl Reference for Queens {
    fn solve(&self, input: &Data) -> Result<Data, Fault> {
        input::answer(input::read(input, parse_for_reference)?, 0, write_answer)
    }

    fn is_light(&self) -> bool {
        true
    }
}

impl Validator for Queens {
    fn validate(&self, case: &Case) -> Result<Validity, Fault> {
        input::validate(&case.input, parse)
    }
}
