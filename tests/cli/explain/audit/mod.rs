//! Checks each claim of an explanation against the input and the output, with solvers of its own.
//! A sentence of a form that it does not know fails the test.

pub mod knight;
pub mod queens;

use super::{numbers, spelled};

/// Words that only the naming of a slip uses.
const SLIP_WORDS: [&str; 11] = [
    "swapped",
    "transposed",
    "0-based",
    "counted from 1",
    "Unreachable squares are printed",
    "move is missing",
    "moves are missing",
    "All placements",
    "run together",
    "reversed",
    "whole output",
];

pub fn names_a_slip(note: &str) -> bool {
    SLIP_WORDS.iter().any(|words| note.contains(words))
}

pub fn answer(problem: &str, input: &str) -> String {
    match (problem, numbers(input).as_slice()) {
        ("queens", &[n]) => spelled(&queens::answer(n)),
        ("knight", &[n, m, x, y]) => spelled(&knight::distances(n, m, (x, y))),
        _ => panic!("`{input}` is no input for {problem}"),
    }
}

/// Panics unless `notes` hold a witness and are all true. Slips are left to the caller, who knows
/// what the program's mistake is.
pub fn assert_true(problem: &str, input: &str, output: &str, notes: &[String]) {
    let lines: Vec<Vec<&str>> =
        output.lines().map(|line| line.split_whitespace().collect()).collect();
    let mut claims = notes.iter().filter(|note| !names_a_slip(note)).peekable();
    assert!(claims.peek().is_some(), "no witness for {input}: {notes:#?}");
    let claims: Vec<&str> = claims.map(String::as_str).collect();
    if let [claim] = claims[..]
        && claim.starts_with("The right answer is there")
    {
        let (answer, mut printed) = (answer(problem, input), output.split_whitespace());
        assert!(answer.split_whitespace().all(|due| printed.any(|word| word == due)), "{claim}");
        return assert!(output.contains(claim.split('`').nth(1).unwrap()), "{claim}");
    }
    let false_claim = match problem {
        "queens" => queens::first_false(numbers(input)[0], &lines, &claims),
        _ => knight::first_false(&numbers(input), &lines, &claims),
    };
    assert_eq!(false_claim, None, "input {input}output {output:.2000}\nnotes {notes:#?}");
}
