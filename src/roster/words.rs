//! Reads a problem, a contestant and a version out of the names that people give their files.

use std::ops::Range;

/// Said of a file, not of its author, when they end its name.
const TAILS: &[&str] = &[
    "assignment",
    "copy",
    "final",
    "fixed",
    "homework",
    "hw",
    "main",
    "report",
    "sol",
    "solution",
    "v",
];

/// With [`TAILS`], the words of names that anybody's file or folder might have.
const COMMON: &[&str] = &[
    "a", "answer", "app", "backup", "bin", "build", "code", "debug", "lab", "my", "n", "new",
    "old", "problem", "prog", "program", "project", "release", "solve", "source", "src", "task",
    "test", "untitled",
];

/// In the names of programs that help to write a solution.
const AIDS: &[&str] = &[
    "bench",
    "brute",
    "bruteforce",
    "check",
    "checker",
    "gen",
    "generate",
    "generator",
    "naive",
    "plot",
    "stress",
    "test",
    "tester",
    "tests",
];

/// What marks a resubmission, and how late it is.
const VERSIONS: &[(&str, i64)] = &[
    ("backup", -1),
    ("bak", -1),
    ("old", -1),
    ("copy", 0),
    ("v", 0),
    ("version", 0),
    ("fixed", 100),
    ("new", 100),
    ("final", 1000),
];

/// The names and aliases of problems.
pub struct Vocabulary {
    /// The words of a name or an alias, and the problem that they stand for.
    phrases: Vec<(Vec<String>, String)>,
    /// `None` if all are.
    graded: Option<Vec<String>>,
}

/// Whether `McKnight` is one word or two.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Capitals {
    Join,
    Split,
}

struct Word {
    lower: String,
    span: Range<usize>,
}

impl Vocabulary {
    /// From each problem's name and aliases.
    pub fn new<'a>(problems: impl IntoIterator<Item = (&'a str, &'a [String])>) -> Self {
        let mut phrases = Vec::new();
        for (name, aliases) in problems {
            for spelling in aliases.iter().map(String::as_str).chain([name]) {
                for capitals in [Capitals::Join, Capitals::Split] {
                    let phrase = lowered(spelling, capitals);
                    if !phrase.is_empty() && phrases.iter().all(|(known, _)| *known != phrase) {
                        phrases.push((phrase, name.to_owned()));
                    }
                }
            }
        }
        Self { phrases, graded: None }
    }

    /// The names of the other problems may then be surnames.
    pub fn grading<'a>(self, problems: impl Iterator<Item = &'a str>) -> Self {
        Self { graded: Some(problems.map(Into::into).collect()), ..self }
    }

    /// The version of a file whose name is that of `problem`, but for its owner's and a version.
    pub fn exact_version(&self, stem: &str, problem: &str, owner: &str) -> Option<i64> {
        let mentions = [Capitals::Join, Capitals::Split].map(|it| self.mentions(stem, it));
        let (_, span) = mentions.iter().flat_map(|it| it.last()).find(|(it, _)| *it == problem)?;
        let own = lowered(owner, Capitals::Split);
        let [before, after] = [&stem[..span.start], &stem[span.end..]].map(|text| {
            let mut words = lowered(text, Capitals::Split);
            words.retain(|word| !own.contains(word));
            words
        });
        let version = after.iter().map(|word| lateness(word)).sum::<Option<i64>>();
        version.filter(|_| before.is_empty())
    }

    pub fn problems(&self) -> impl Iterator<Item = &str> {
        self.phrases.iter().map(|(_, problem)| problem.as_str())
    }

    /// The problem that `text` names, and nothing else.
    pub fn exactly(&self, text: &str) -> Option<&str> {
        let phrase = lowered(text, Capitals::Join);
        self.phrases.iter().find(|(known, _)| *known == phrase).map(|(_, problem)| problem.as_str())
    }

    /// The one problem that is named in a file or folder of `owner`, who may be called Knight.
    pub fn named_in(&self, text: &str, owner: &str) -> Option<&str> {
        self.exactly(text).or_else(|| {
            let own = self.mentions(owner, Capitals::Split);
            let mut named = self.mentions(text, Capitals::Split);
            named.retain(|(problem, _)| own.iter().all(|(surname, _)| surname != problem));
            let (problem, _) = named.first()?;
            named.iter().all(|(other, _)| other == problem).then_some(*problem)
        })
    }

    /// The contestant and the problem in a name such as `bob_knight`.
    pub fn split(&self, stem: &str) -> (String, Option<&str>) {
        let is_surname = |(problem, span): &(&str, Range<usize>)| {
            self.graded.as_ref().is_some_and(|graded| graded.iter().all(|it| it != problem))
                && stem[span.clone()].starts_with(char::is_uppercase)
                && stem[..span.start]
                    .strip_suffix(' ')
                    .is_some_and(|it| it.ends_with(char::is_alphabetic))
        };
        let mut mentions = self.mentions(stem, Capitals::Join).into_iter();
        let Some((problem, span)) = mentions.rfind(|mention| !is_surname(mention)) else {
            let name = self.without_tail(stem);
            return (if name.is_empty() { stem } else { name }.to_owned(), None);
        };
        let before = trimmed(&stem[..span.start]);
        let after = self.without_tail(&stem[span.end..]);
        let name = if before.is_empty() {
            if after.is_empty() { stem } else { after }.to_owned()
        } else if self.is_anonymous(after) || (is_small_number(after) && after.len() == 1) {
            // One digit counts attempts; two, as in `student_queens_01`, count people.
            before.to_owned()
        } else {
            format!("{before}_{after}")
        };
        (name, Some(problem))
    }

    /// Whether anybody might have used this name, as with `queens`, `main` or `hw2`.
    pub fn is_anonymous(&self, text: &str) -> bool {
        let named = self.mentions(text, Capitals::Split);
        let words = words(text, Capitals::Split);
        words.iter().enumerate().all(|(at, Word { lower, span })| {
            named.iter().any(|(_, mention)| mention.contains(&span.start))
                || self.is_tail(lower)
                || COMMON.contains(&lower.as_str())
                || (at > 0 && is_small_number(lower))
        })
    }

    /// Each problem's name in `text`, in order; the longest where two overlap.
    fn mentions(&self, text: &str, capitals: Capitals) -> Vec<(&str, Range<usize>)> {
        let words = words(text, capitals);
        let (mut found, mut at) = (Vec::new(), 0);
        while at < words.len() {
            let rest = || words[at..].iter().map(|word| &word.lower);
            let fitting =
                self.phrases.iter().filter(|(phrase, _)| rest().take(phrase.len()).eq(phrase));
            match fitting.max_by_key(|(phrase, _)| phrase.len()) {
                Some((phrase, problem)) => {
                    let span = words[at].span.start..words[at + phrase.len() - 1].span.end;
                    found.push((problem.as_str(), span));
                    at += phrase.len();
                }
                None => at += 1,
            }
        }
        found
    }

    /// Without `_v2`, ` (1)` and the like. A bare number stays: `student-2` is not `student-1`.
    fn without_tail<'a>(&self, text: &'a str) -> &'a str {
        let all = words(text, Capitals::Join);
        let (mut kept, mut end) = (all.as_slice(), text.len());
        loop {
            let (rest, first_dropped) = match kept {
                [rest @ .., last] if self.is_tail(&last.lower) => (rest, last),
                [.., last] if !is_small_number(&last.lower) => break,
                [rest @ .., last] if text[..last.span.start].ends_with('(') => (rest, last),
                [rest @ .., word, _] if self.is_tail(&word.lower) => (rest, word),
                _ => break,
            };
            (kept, end) = (rest, first_dropped.span.start);
        }
        trimmed(&text[..end])
    }

    /// A misspelt problem counts too, such as `kinght` or `nqueens`.
    fn is_tail(&self, word: &str) -> bool {
        let is_near = |problem: &str| problem.len() > 5 && strsim::osa_distance(word, problem) == 1;
        TAILS.contains(&word) || self.problems().any(is_near)
    }
}

/// What the resubmissions of a file share, and what orders them: `main_old`, `main`, `main-1`,
/// `main (2)`, `main_v3`, `main_final`. `part1` and `part_2` are different files.
pub fn series(stem: &str) -> (String, i64) {
    let (mut words, mut version) = (words(stem, Capitals::Split), 0);
    while let [.., previous, last] = &words[..] {
        let is_marked = !is_small_number(&last.lower)
            || stem[..last.span.start].ends_with(['-', '('])
            || VERSIONS.iter().any(|(word, _)| *word == previous.lower);
        let Some(later) = lateness(&last.lower).filter(|_| is_marked) else { break };
        version += later;
        words.pop();
    }
    (words.into_iter().map(|word| word.lower).collect::<Vec<_>>().join(" "), version)
}

fn lateness(word: &str) -> Option<i64> {
    let named = VERSIONS.iter().find(|(known, _)| *known == word).map(|&(_, lateness)| lateness);
    named.or_else(|| word.parse().ok().filter(|_| is_small_number(word)))
}

/// Whether a path is like `gen.py` or `tests/a.c`.
pub fn is_aid(path: &str) -> bool {
    lowered(path, Capitals::Split).iter().any(|word| AIDS.contains(&word.as_str()))
}

/// Whether a folder is named like `section2` or `Class B`.
pub fn is_group(name: &str) -> bool {
    const GROUPS: [&str; 7] = ["class", "cohort", "group", "period", "sec", "section", "班"];
    lowered(name, Capitals::Split).iter().any(|word| GROUPS.contains(&word.as_str()))
        || name.ends_with('班')
}

fn is_small_number(text: &str) -> bool {
    (1..=2).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn trimmed(text: &str) -> &str {
    text.trim_start_matches(['_', '-', '.', ' ', ')']).trim_end_matches(['_', '-', '.', ' ', '('])
}

fn lowered(text: &str, capitals: Capitals) -> Vec<String> {
    words(text, capitals).into_iter().map(|word| word.lower).collect()
}

/// Words end at punctuation, and where letters, digits and ideographs meet.
fn words(text: &str, capitals: Capitals) -> Vec<Word> {
    let class = |c: char| (c.is_alphanumeric(), c.is_ascii_digit(), c >= '\u{2e80}');
    let letters: Vec<(usize, char)> = text.char_indices().collect();
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, &(start, letter)) in letters.iter().enumerate() {
        if !letter.is_alphanumeric() {
            continue;
        }
        let end = start + letter.len_utf8();
        let continues = at.checked_sub(1).map(|at| letters[at].1).is_some_and(|previous| {
            let lower_follows = letters.get(at + 1).is_some_and(|(_, next)| next.is_lowercase());
            let capital = letter.is_uppercase() && (previous.is_lowercase() || lower_follows);
            class(previous) == class(letter) && !(capital && capitals == Capitals::Split)
        });
        match spans.last_mut().filter(|_| continues) {
            Some(span) => span.end = end,
            None => spans.push(start..end),
        }
    }
    spans.into_iter().map(|span| Word { lower: text[span.clone()].to_lowercase(), span }).collect()
}
