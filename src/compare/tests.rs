use std::io::BufReader;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::scan::{is_space, walk};
use super::*;
use crate::model::DiffKind;

const RULES: [Comparison; 4] =
    [Comparison::Lines, Comparison::Tokens, Comparison::Trim, Comparison::Exact];

/// The rules as the manual states them, with no regard for speed or memory.
fn plainly_matches(rule: Comparison, answer: &[u8], output: &[u8]) -> bool {
    let tokens = |text: &[u8]| -> Vec<Vec<u8>> {
        text.split(|&byte| is_space(byte))
            .filter(|token| !token.is_empty())
            .map(Vec::from)
            .collect()
    };
    let trimmed = |text: &[u8]| {
        text[..text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)].to_vec()
    };
    let form = |text: &[u8]| -> Vec<Vec<Vec<u8>>> {
        let line_end = |byte: &u8| *byte == b'\n';
        match rule {
            Comparison::Lines => {
                text.split(line_end).map(tokens).filter(|line| !line.is_empty()).collect()
            }
            Comparison::Tokens => vec![tokens(text)],
            Comparison::Trim => vec![trimmed(text).split(line_end).map(trimmed).collect()],
            Comparison::Exact => vec![vec![text.to_vec()]],
        }
    };
    form(answer) == form(output)
}

/// Two texts that mostly share their tokens and their spacing, so that every verdict is common.
fn near_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let long = "1234567890".repeat(7);
    let tokens = ["1", "12", "-1", "é", "\0", "", &long].map(String::from).to_vec();
    let gaps = [" ", " ", "    ", "\t", "\n", " \n", "\r\n", "\n\n", "\n ", "\x0b", ""];
    let pair = |choices: Vec<String>, alike: f64| {
        let one = || prop::sample::select(choices.clone());
        (one(), one(), prop::bool::weighted(alike))
            .prop_map(|(left, right, same)| (left.clone(), if same { left } else { right }))
    };
    let step = (pair(tokens, 0.95), pair(gaps.map(String::from).to_vec(), 0.7));
    prop::collection::vec(step, 0..9).prop_map(|steps| {
        let left = steps.iter().flat_map(|(token, gap)| token.0.bytes().chain(gap.0.bytes()));
        let right = steps.iter().flat_map(|(token, gap)| token.1.bytes().chain(gap.1.bytes()));
        (left.collect(), right.collect())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn verdicts_agree_with_the_plain_rules((answer, output) in near_texts()) {
        for rule in RULES {
            let expected = if plainly_matches(rule, &answer, &output) {
                Verdict::Accepted
            } else if plainly_matches(Comparison::Tokens, &answer, &output) {
                Verdict::PresentationError
            } else {
                Verdict::WrongAnswer
            };
            let ruling = compare(rule, &answer.clone().into(), &output.clone().into()).unwrap();
            prop_assert_eq!(ruling.verdict, expected, "{:?}", rule);
        }
    }

    #[test]
    fn where_buffers_end_changes_no_verdict(
        (answer, output) in near_texts(), left in 1..40usize, right in 1..40usize,
    ) {
        for rule in RULES {
            let readers = (
                BufReader::with_capacity(left, &answer[..]),
                BufReader::with_capacity(right, &output[..]),
            );
            let matched = walk(rule, readers.0, readers.1).unwrap().is_none();
            prop_assert_eq!(matched, plainly_matches(rule, &answer, &output), "{:?}", rule);
        }
    }

    #[test]
    fn a_mismatch_names_a_token_of_the_answer_and_its_diff_marks_something(
        (answer, output) in near_texts(),
    ) {
        let (left, right) = (Data::from(answer.clone()), Data::from(output));
        for rule in RULES {
            let ruling = compare(rule, &left, &right).unwrap();
            let Some(mismatch) = ruling.mismatch else { continue };
            prop_assert_ne!(&mismatch.expected, &mismatch.got);
            if ruling.verdict == Verdict::WrongAnswer && mismatch.expected.len() < 9 {
                let line = answer.split(|&byte| byte == b'\n').nth(mismatch.line as usize - 1);
                let tokens = line.unwrap_or_default().split(|&byte| is_space(byte));
                let token = tokens.filter(|token| !token.is_empty()).nth(mismatch.token as usize - 1);
                prop_assert_eq!(crate::model::printable(token.unwrap_or_default()), &*mismatch.expected);
            }
            let lines = diff(rule, &left, &right, &mismatch).unwrap().unwrap().lines;
            let marked = lines.iter().flat_map(|line| &line.spans).any(|span| span.differs);
            prop_assert!(marked && lines.len() <= 7, "{:?}: {:?}", rule, lines);
        }
    }
}

fn said(rule: Comparison, answer: &str, output: &str) -> String {
    let ruling = compare(rule, &answer.into(), &output.into()).unwrap();
    let Mismatch { line, token, .. } = ruling.mismatch.unwrap();
    format!("{} {line}:{token} {}", ruling.verdict, ruling.message.unwrap())
}

#[test]
fn messages_say_what_is_missing_or_extra() {
    let lines = |output| said(Comparison::Lines, "1 2\n3 4\n", output);
    assert_eq!(lines("\n1   2\n\n3 45"), "WA 2:2 expected 4, got 45");
    assert_eq!(lines(""), "WA 1:1 expected 1, got no output");
    assert_eq!(lines("1 2"), "WA 2:1 expected 3, got the end of the output");
    assert_eq!(lines("1\n3\n"), "WA 1:2 expected 2, got the end of the line");
    assert_eq!(lines("1 2 3 4"), "PE 1:3 expected the end of the line, got 3");
    assert_eq!(lines("1 2\n3 4\n5"), "WA 3:1 expected the end of the output, got 5");
}

#[test]
fn strict_rules_name_the_white_space_unless_a_token_is_wrong_too() {
    let exact = |output| said(Comparison::Exact, "1  2\n", output);
    assert_eq!(exact("1\t2\n"), "PE 1:1 expected 2 spaces, got 1 tab");
    assert_eq!(exact("1  2"), "PE 1:2 expected 1 line end, got no final line end");
    assert_eq!(exact("1 3\n"), "WA 1:2 expected 2, got 3");
}

#[test]
fn a_long_token_is_shown_around_its_first_wrong_byte() {
    let digits = |middle| format!("{0}{middle}{0}", "7".repeat(100_000));
    assert_eq!(
        said(Comparison::Lines, &digits('1'), &digits('2')),
        "WA 1:1 expected ...777777777777177777777777..., got ...777777777777277777777777..."
    );
}

fn drawn(answer: &str, output: &str) -> Vec<String> {
    let (answer, output) = (answer.into(), output.into());
    let mismatch = compare(Comparison::Lines, &answer, &output).unwrap().mismatch.unwrap();
    let diff = diff(Comparison::Lines, &answer, &output, &mismatch).unwrap().unwrap();
    let lines = diff.lines.iter().map(|line| {
        let sign = match line.kind {
            DiffKind::Same => ' ',
            DiffKind::Expected => '-',
            DiffKind::Got => '+',
        };
        let spans = line.spans.iter();
        let text: String = spans
            .map(|span| if span.differs { format!("[{}]", span.text) } else { span.text.clone() })
            .collect();
        format!("{sign}{} {text}", line.number)
    });
    diff.caption.into_iter().chain(lines).collect()
}

#[test]
fn a_wide_diff_is_cropped_around_the_wrong_cell() {
    let row = (1001..=1400).map(|cell| format!("{cell} ")).collect::<String>() + "\n";
    let output = row.repeat(2) + &row.replace("1300", "7") + &row.repeat(2);
    assert_eq!(
        drawn(&row.repeat(5), &output),
        [
            "columns 296 to 304",
            " 2 ... 1296 1297 1298 1299 1300 1301 1302 1303 1304 ...",
            "-3 ... 1296 1297 1298 1299 [1300] 1301 1302 1303 1304 ...",
            "+3 ... 1296 1297 1298 1299    [7] 1301 1302 1303 1304 ...",
            " 4 ... 1296 1297 1298 1299 1300 1301 1302 1303 1304 ...",
        ]
    );
}

#[test]
fn an_extra_line_or_token_does_not_make_the_rest_look_wrong() {
    assert_eq!(drawn("1 2\n3 4\n5 6\n", "go\n1 2\n3 4\n5 6\n"), ["+1 [go]", " 1 1 2"]);
    assert_eq!(drawn("1 2\n", "n: 1 2\n"), ["-1 1 2", "+1 [n:] 1 2"]);
}

#[test]
fn a_word_among_numbers_keeps_its_column() {
    assert_eq!(drawn("10 -1 7\n", ": inf 7\n"), ["-1 [10]  [-1] 7", "+1  [:] [inf] 7"]);
}

#[test]
fn text_around_a_right_answer_is_found() {
    let around = |output: &str| surrounding_text(b"2 4 1 3\n3 1 4 2\n2\n", output.as_bytes());
    assert_eq!(around("Enter N: 2 4 1 3\n3 1 4 2\n2\n").as_deref(), Some("Enter N:"));
    assert_eq!(around("2 4 1 3\n3 1 4 2\ntotal=2\n").as_deref(), Some("total="));
    assert_eq!(around("2 4 1 3\n3 1 4 2\n2 in all\n").as_deref(), Some("in all"));
    assert_eq!(around("2 4 1 3\nrow 1\n3 1 4 2\n2\ndepth: 2\n").as_deref(), Some("row 1"));
    assert_eq!(around("4\n2 4 1 3\n3 1 4 2\n2\n").as_deref(), Some("4"));
}

#[test]
fn a_wrong_answer_is_not_taken_for_a_surrounded_one() {
    assert_eq!(surrounding_text(b"1 2\n4\n", b"Enter N: 1 2\n5\n"), None);
    assert_eq!(surrounding_text(b"1 2\n4\n", b"1 2\n2 1\n4\n"), None);
    assert_eq!(surrounding_text(b"4\n", b"total 14\n"), None);
    assert_eq!(surrounding_text(b"1\n", b"got -1\n"), None);
    assert_eq!(surrounding_text(b"0\n", b"0 0\n0\n"), None);
    assert_eq!(surrounding_text(b"possible\n", b"not possible\n"), None);
    assert_eq!(surrounding_text(b"4\n", b"4\n"), None);
}
