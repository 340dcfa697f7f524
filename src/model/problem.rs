//! A problem, whatever it was loaded from.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{ByteSize, Data, Roles, Rubric, Suite};

/// The group whose cases are public and carry no points.
pub const SAMPLE_GROUP: &str = "sample";

/// The group of the inputs in `cases/<problem>/extra/`.
pub const EXTRA_GROUP: &str = "extra";

#[derive(Default)]
pub struct Problem {
    pub name: String,
    pub aliases: Vec<String>,
    pub title: String,
    pub statement: String,
    pub limits: Limits,
    /// The time limit is a stand-in, because the command had no need to derive the real one.
    pub time_is_underived: bool,
    /// Used unless `roles` holds a checker or an interactor.
    pub comparison: Comparison,
    pub file_io: Option<FileIo>,
    /// Every case's group is here, in the order of their first cases.
    pub groups: Vec<Group>,
    /// Replaces the groups' points and scoring.
    pub rubric: Option<Rubric>,
    /// In the order that they are judged.
    pub cases: Vec<Case>,
    pub roles: Roles,
    /// What `verify` checks beyond the roles.
    pub suite: Suite,
    /// Changes whenever the reference, the checker or the interactor would judge differently.
    pub revision: String,
    /// Shown with every report, such as how a time limit was derived.
    pub remarks: Vec<String>,
}

impl Problem {
    /// All that it takes to judge a new input, and no cases.
    pub fn rules(&self) -> Self {
        Self {
            name: self.name.clone(),
            limits: self.limits,
            comparison: self.comparison,
            file_io: self.file_io.clone(),
            roles: self.roles.clone(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    /// Whether a language's time factor applies: not to `--time-limit`, nor in an ICPC package.
    pub time_scales: bool,
    pub memory: ByteSize,
    /// `None` is 64 MiB, or twice the answer if that is more.
    pub output: Option<ByteSize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(1),
            time_scales: true,
            memory: ByteSize::mib(128),
            output: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    #[default]
    Lines,
    Tokens,
    Trim,
    Exact,
}

/// Names in the scratch folder that stand in for stdin and stdout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileIo {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl FileIo {
    /// `NAME` or `IN,OUT`. The error says what is wrong and what to write.
    pub fn parse(text: &str) -> Result<Self, String> {
        let name = |name: &str| {
            if name.contains(['/', '\\', ',']) || name.contains(char::is_control) {
                Err(format!(
                    "`{}` is not a plain file name; write NAME or IN,OUT, with no folder",
                    name.escape_debug()
                ))
            } else if matches!(name, "." | "..") || name.len() > 255 {
                Err(format!("`{name}` cannot be a file's name; write NAME or IN,OUT"))
            } else {
                Ok(Some(name.to_owned()).filter(|name| !name.is_empty()))
            }
        };
        let text = text.trim();
        let (input, output) = match text.split_once(',') {
            Some((input, output)) => (name(input.trim())?, name(output.trim())?),
            None if name(text)?.is_none() => (None, None),
            None if text.ends_with(".in") || text.ends_with(".out") => {
                let stem = text.rsplit_once('.').map_or(text, |(stem, _)| stem);
                return Err(format!(
                    "`{text}` would mean `{text}.in`; write `{stem}`, or whole names as IN,OUT"
                ));
            }
            None => (name(&format!("{text}.in"))?, name(&format!("{text}.out"))?),
        };
        match (&input, &output) {
            (None, None) => Err("no file is named; write NAME or IN,OUT".into()),
            _ if input == output => {
                Err("the input and the output are one file; give them different names".into())
            }
            _ => Ok(Self { input, output }),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Group {
    pub name: String,
    /// Its weight. Where no group has one, each case outside the samples weighs the same.
    pub points: Option<f64>,
    pub scoring: Scoring,
    /// Said when this is the only group that fails.
    pub hint_when_alone: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    #[default]
    ByCase,
    AllOrNothing,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub id: String,
    pub group: String,
    pub input: Data,
    /// Empty until the reference has computed it, unless the problem came with it.
    pub answer: OnceLock<Data>,
    /// The input's file, for messages.
    pub origin: Option<PathBuf>,
    /// Replaces the problem's limit.
    pub time: Option<Duration>,
    /// Replaces the problem's limit.
    pub memory: Option<ByteSize>,
    /// Its weight within its group.
    pub points: Option<f64>,
    /// For the submission's command line.
    pub args: Vec<String>,
    /// For the submission's scratch folder.
    pub files: Vec<(PathBuf, Data)>,
    pub checker_args: Vec<String>,
}

impl Case {
    pub fn new(id: impl Into<String>, group: impl Into<String>, input: impl Into<Data>) -> Self {
        Self { id: id.into(), group: group.into(), input: input.into(), ..Self::default() }
    }

    pub fn is_sample(&self) -> bool {
        self.group == SAMPLE_GROUP
    }
}
