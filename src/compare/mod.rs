//! The comparison rules, the first mismatch and a bounded diff, all streaming.

use crate::model::{Comparison, Data, Diff, Fault, Mismatch, Ruling};

/// AC, WA or PE, with the first mismatch.
pub fn compare(rule: Comparison, answer: &Data, output: &Data) -> Result<Ruling, Fault> {
    todo!()
}

pub fn diff(
    rule: Comparison,
    answer: &Data,
    output: &Data,
    mismatch: &Mismatch,
) -> Result<Diff, Fault> {
    todo!()
}
