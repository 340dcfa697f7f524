//! What a contest is set to be. The serde form is the stored one.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    ByteSize, Column, ContestScoring, Digest, Feedback, Languages, Moment, SubmissionRules,
};

/// Stands in for a language where a problem takes files of answers.
pub const ANSWERS: &str = "answers";
/// No contest's `source_limit` is higher.
pub const LARGEST_SUBMISSION: ByteSize = ByteSize::mib(16);
pub const LONGEST_IDENTIFIER: usize = 36;
pub const IDENTIFIER_RULE: &str =
    "use up to 36 of a-z, A-Z, 0-9, `_`, `-` and `.`, with no `-` or `.` first and no `.` last";

/// Whether the Contest API allows it as an id.
pub fn is_identifier(text: &str) -> bool {
    (1..=LONGEST_IDENTIFIER).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
        && !text.starts_with(['-', '.'])
        && !text.ends_with('.')
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ContestRules {
    pub id: String,
    pub title: String,
    pub scoring: ContestScoring,
    /// Without it, an administrator starts the clock.
    pub start: Option<Moment>,
    /// Without it, the contest never ends.
    pub duration: Option<Duration>,
    /// Before the end.
    pub freeze: Option<Duration>,
    /// For each rejected try at a problem that is then solved.
    pub penalty: Duration,
    pub feedback: Feedback,
    pub scoreboard: Audience,
    /// Of all of a submission's files together.
    pub source_limit: ByteSize,
    /// For each account.
    pub submissions_per_minute: usize,
}

/// Who, beside the administrators, sees the scoreboard and what it is made from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Audience {
    #[default]
    Public,
    Teams,
    Hidden,
}

/// What `judge.toml` says, before any problem is loaded.
pub struct ContestSettings {
    pub rules: ContestRules,
    pub problems: Vec<OsString>,
    /// Keys under `[languages]`. With none, those that can be judged.
    pub languages: Vec<String>,
    /// There is no `[contest]` table, so it opens at once, to whoever has the join code.
    pub is_practice: bool,
    /// The one that holds `judge.toml`, or else the working folder.
    pub folder: PathBuf,
}

/// The rules, with the problems as they were when they were last loaded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ContestSetup {
    pub rules: ContestRules,
    pub problems: Vec<ContestProblem>,
    /// All that are configured, since any of them may claim a file.
    pub languages: Languages,
    /// The keys of those that may be submitted in.
    pub offered_languages: Vec<String>,
    /// The stored list of all that judging needs.
    pub edition: Digest,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ContestProblem {
    pub column: Column,
    pub time_limit: Duration,
    pub memory_limit: ByteSize,
    pub case_count: usize,
    /// Without the graders' sources.
    pub submission_rules: SubmissionRules,
    /// It may be less than the contest's.
    pub feedback: Feedback,
    /// Changes with whatever can change a verdict or a score.
    pub revision: Digest,
    /// The stored HTML of its statement, limits and samples.
    pub statement: Digest,
    /// Its stored PDF, where that is the only statement.
    pub pdf: Option<Digest>,
}

impl ContestProblem {
    pub fn name(&self) -> &str {
        &self.column.name
    }
}

impl ContestSetup {
    /// With its place among the problems.
    pub fn problem(&self, name: &str) -> Option<(usize, &ContestProblem)> {
        self.problems.iter().enumerate().find(|(_, problem)| problem.name() == name)
    }

    pub fn has_points(&self) -> bool {
        self.rules.scoring == ContestScoring::Points
    }

    /// What people call the language that has this key.
    pub fn language_name<'a>(&'a self, key: &'a str) -> &'a str {
        self.languages.get(key).map_or(key, |language| language.name_or(key))
    }
}

/// `A` to `Z`, and then `AA`.
pub fn problem_label(place: usize) -> String {
    let before = (place / 26).checked_sub(1).map(problem_label).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (place % 26) as u8))
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_go_on_as_a_spreadsheets_columns_do() {
        let labels = [0, 25, 26, 51, 52, 702].map(super::problem_label);
        assert_eq!(labels, ["A", "Z", "AA", "AZ", "BA", "AAA"]);
    }
}
