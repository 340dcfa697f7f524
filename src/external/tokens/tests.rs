use std::io::BufReader;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::scanner::LONGEST_PIECE;
use super::*;
use crate::model::Verdict::{Accepted, PresentationError, WrongAnswer};

fn parse(flags: &str, may_repeat: bool) -> Result<TokenRule, String> {
    TokenRule::parse(&flags.split_whitespace().map(String::from).collect::<Vec<_>>(), may_repeat)
}

fn ruling(flags: &str, answer: &str, output: &str) -> Ruling {
    let [answer, output] =
        [answer, output].map(|text| BufReader::with_capacity(3, text.as_bytes()));
    parse(flags, false).unwrap().compare(answer, output, false).unwrap()
}

#[test]
fn every_edge_of_the_specification_holds() {
    const BOTH: &str = "float_tolerance 0.25";
    for (flags, answer, output, verdict) in [
        ("", "Yes 1\n", " \x0b\x0cyES\r\n\t1", Accepted),
        ("", "É\n", "é\n", WrongAnswer),
        ("", "1 2\n", "1\u{a0}2\n", WrongAnswer),
        ("", "1\n", "1\0\n", WrongAnswer),
        ("", "1\n", "1.0\n", WrongAnswer),
        ("", "1\n", "1 1\n", WrongAnswer),
        ("", "1\n", "", WrongAnswer),
        ("", "", " \n", Accepted),
        ("case_sensitive", "Yes\n", "yes\n", WrongAnswer),
        ("space_change_sensitive", "a b\n", "A B\n", Accepted),
        ("space_change_sensitive", "a b\n", "a\tb\n", PresentationError),
        ("space_change_sensitive", "a b\n", " a b\n", PresentationError),
        ("space_change_sensitive", "a b\n", "a b", PresentationError),
        ("space_change_sensitive", "a b\n", "a  c\n", WrongAnswer),
        ("float_absolute_tolerance 0.25", "8", "8.25", Accepted),
        ("float_absolute_tolerance 0.25", "8", "8.5", WrongAnswer),
        ("float_relative_tolerance 0.25", "-8", "-10", Accepted),
        ("float_relative_tolerance 0.25", "8", "10.5", WrongAnswer),
        ("float_relative_tolerance 0.25", "0", "1e-9", WrongAnswer),
        ("float_tolerance 0", "0.0314 0 5 .5", "3.14E-2 -0 +5. 0.5", Accepted),
        (BOTH, "0 100", "0.25 125", Accepted),
        (BOTH, "1", "nan", WrongAnswer),
        (BOTH, "1", "-NaN", WrongAnswer),
        (BOTH, "1e308", "inf", WrongAnswer),
        (BOTH, "1e308", "1e999", WrongAnswer),
        (BOTH, "16", "0x10", WrongAnswer),
        (BOTH, "1", "1f", WrongAnswer),
        (BOTH, "1", "1e", WrongAnswer),
        (BOTH, "0", ".", WrongAnswer),
        (BOTH, "10", "1_0", WrongAnswer),
        (BOTH, "0", "", WrongAnswer),
        (BOTH, "nan", "0", WrongAnswer),
        (BOTH, "inf", "infinity", WrongAnswer),
        (BOTH, "nan Inf", "NAN inf", Accepted),
        ("case_sensitive float_tolerance 0", "1e2", "1E2", Accepted),
    ] {
        assert_eq!(
            ruling(flags, answer, output).verdict,
            verdict,
            "{flags}: {answer:?} {output:?}"
        );
    }
}

#[test]
fn runs_longer_than_a_piece_are_compared_whole() {
    for length in [LONGEST_PIECE - 1, LONGEST_PIECE, 2 * LONGEST_PIECE + 1] {
        let (long, gap) = ("0".repeat(length), " ".repeat(length));
        let verdict =
            |flags, answer: String, output: String| ruling(flags, &answer, &output).verdict;
        assert_eq!(verdict("", format!("{long}a b"), format!("{gap}{long}A{gap}b")), Accepted);
        assert_eq!(verdict("", format!("{long}a"), format!("{long} a")), WrongAnswer);
        assert_eq!(verdict("float_tolerance 1", "0 1".into(), format!("{long}1")), WrongAnswer);
        let spaced = verdict("space_change_sensitive", format!("{gap}a"), format!("{gap} a"));
        assert_eq!(spaced, PresentationError);
    }
}

#[test]
fn the_first_mismatch_is_placed_in_the_answer() {
    let Mismatch { line, token, expected, got } = ruling("", "1\n2 3\n", "1 2 4").mismatch.unwrap();
    assert_eq!((line, token, &*expected, &*got), (2, 2, "3", "4"));
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    let twice = "float_tolerance 1 float_absolute_tolerance 2";
    for flags in ["float_tolerance", "float_tolerance nan", "float_tolerance -1", "exact", twice] {
        assert!(parse(flags, false).is_err(), "{flags}");
    }
    assert_eq!(parse(twice, true).unwrap().absolute, Some(2.0));
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn streaming_agrees_with_splitting_in_memory(
        pairs in prop::collection::vec(("[aA1. \n]{0,5}", "[aA1. \n]{0,5}"), 64),
    ) {
        for (answer, output) in pairs {
            let [expected, got] = [&answer, &output].map(|text| text.split_whitespace().collect::<Vec<_>>());
            let near = |(a, b): (&&str, &&str)| match (a.parse::<f64>(), b.parse::<f64>()) {
                (Ok(a), Ok(b)) => (a - b).abs() <= 0.5,
                _ => a.eq_ignore_ascii_case(b),
            };
            let right = expected.len() == got.len() && expected.iter().zip(&got).all(near);
            let verdict = ruling("float_absolute_tolerance 0.5", &answer, &output).verdict;
            prop_assert_eq!(verdict == Accepted, right);
            let verdict = ruling("case_sensitive space_change_sensitive", &answer, &output).verdict;
            prop_assert_eq!(verdict == Accepted, answer == output);
        }
    }
}
