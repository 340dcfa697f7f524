//! The keys of `judge.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use crate::load::subtasks::AMOUNTS;
use crate::model::{
    Audience, BadLimit, BadTime, ByteSize, Choose, Comparison, ContestScoring, FileIo, Languages,
    LatePenalty, Moment, Scoring, TokenRule, parse_size_limit, parse_time_limit, read_deadline,
    read_length, read_time,
};
use jiff::ZonedDateTime;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Checked before the other keys, whose meaning depends on it.
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    pub limits: LimitSettings,
    /// The user's own file sets `memory` there.
    #[serde(skip)]
    pub chooses_memory: bool,
    /// The user's own file has this table.
    #[serde(skip)]
    pub changes_languages: bool,
    #[serde(default)]
    pub languages: Languages,
    #[serde(default)]
    pub problems: BTreeMap<Spanned<String>, ProblemSettings>,
    #[serde(default)]
    pub grade: GradeSettings,
    pub contest: Option<Spanned<ContestTable>>,
}

/// What `judge grade` takes where its flags say nothing.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct GradeSettings {
    pub problems: Vec<String>,
    pub roster: Option<Spanned<String>>,
    pub column: Option<String>,
    pub adjust: Option<Spanned<String>>,
    pub assign: Option<Spanned<String>>,
    pub starter: Option<Spanned<String>>,
    pub deadline: Option<Deadline>,
    pub late_penalty: Option<Penalty>,
    pub choose: Option<Choose>,
    pub strict_file_io: bool,
}

/// What `judge serve` offers.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct ContestTable {
    pub id: Option<Spanned<String>>,
    pub title: Option<String>,
    pub problems: Vec<String>,
    pub scoring: ContestScoring,
    pub start: Option<Start>,
    pub duration: Option<Spanned<Length>>,
    pub freeze: Option<Spanned<Length>>,
    pub penalty: Option<Length>,
    pub feedback: Option<FeedbackName>,
    pub scoreboard: Audience,
    pub languages: Vec<Spanned<String>>,
    pub source_limit: Option<Spanned<Size>>,
    pub submissions_per_minute: Option<NonZero<usize>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FeedbackName {
    Verdict,
    Samples,
    All,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct Start(pub Moment);

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct Length(pub Duration);

impl TryFrom<Value> for Start {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        read_time(&as_typed(value), None).map(|it| Self(it.into())).map_err(BadTime::with_help)
    }
}

impl TryFrom<Value> for Length {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        read_length(&as_typed(value)).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Deadline(pub ZonedDateTime);

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Penalty(pub LatePenalty);

impl TryFrom<Value> for Deadline {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        read_deadline(&as_typed(value), None).map(Self).map_err(BadTime::with_help)
    }
}

impl TryFrom<String> for Penalty {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct LimitSettings {
    pub time: Option<Time>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
}

impl LimitSettings {
    /// The time, the memory and the output.
    pub fn values(self) -> (Option<Duration>, Option<ByteSize>, Option<ByteSize>) {
        (self.time.map(|it| it.0), self.memory.map(|it| it.0), self.output.map(|it| it.0))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct ProblemSettings {
    pub title: Option<String>,
    pub aliases: Vec<Spanned<String>>,
    pub statement: Option<Spanned<String>>,
    /// A folder of cases, a package or a zip, in place of `cases/<name>`.
    pub path: Option<Spanned<String>>,
    /// Settings files and programs beside the cases that are not to be honoured.
    ignore: Vec<String>,
    time: Option<Time>,
    memory: Option<Size>,
    output: Option<Size>,
    limits: LimitSettings,
    pub compare: Option<Comparison>,
    pub tolerance: Option<Spanned<Amount>>,
    pub ignore_case: Option<Spanned<bool>>,
    pub file_io: Option<FileNames>,
    pub strict_file_io: Option<bool>,
    pub weight: Option<Amount>,
    /// A file, or the text itself.
    pub spec: Option<Spanned<String>>,
    pub generator: Option<Spanned<String>>,
    pub validator: Option<Spanned<String>>,
    pub reference: Option<Spanned<String>>,
    pub checker: Option<Spanned<String>>,
    pub interactor: Option<Spanned<String>>,
    /// Built together with each submission.
    pub grader: Paths,
    pub submission_name: Option<Spanned<String>>,
    pub show_grader: Option<bool>,
    /// Without it, that of the judge whose settings lie beside the cases.
    pub protocol: Option<Protocol>,
    /// For each run of any of those programs.
    pub helper_time: Option<Time>,
    pub groups: BTreeMap<Spanned<String>, GroupSettings>,
}

impl ProblemSettings {
    /// They may stand in the problem's table, or in a `limits` table of its own.
    pub fn limits(&self) -> LimitSettings {
        LimitSettings {
            time: self.time.or(self.limits.time),
            memory: self.memory.or(self.limits.memory),
            output: self.output.or(self.limits.output),
        }
    }

    /// By its name, or by the end of its path.
    pub fn ignores(&self, path: &Path) -> bool {
        self.ignore.iter().any(|name| !name.is_empty() && path.ends_with(name))
    }

    /// The rule that `tolerance` and `ignore_case` give, with the name and the place of the first.
    pub fn token_rule(&self) -> Option<(TokenRule, Spanned<&'static str>)> {
        let ignoring = self.ignore_case.as_ref().filter(|it| *it.get_ref());
        let rule = TokenRule { case_sensitive: ignoring.is_none(), ..TokenRule::STRICT };
        match &self.tolerance {
            Some(it) => Some((rule.within(it.get_ref().0), Spanned::new(it.span(), "tolerance"))),
            None => ignoring.map(|it| (rule, Spanned::new(it.span(), "ignore_case"))),
        }
    }

    pub fn can_generate(&self) -> bool {
        self.generator.is_some() || self.spec.is_some()
    }

    /// With the spec, which does the work of two.
    pub fn programs(&self) -> impl Iterator<Item = &Spanned<String>> {
        [
            &self.spec,
            &self.generator,
            &self.validator,
            &self.reference,
            &self.checker,
            &self.interactor,
        ]
        .into_iter()
        .flatten()
        .chain(&self.grader.0)
    }

    /// In the order of the file.
    pub fn groups_in_order(&self) -> Vec<(&Spanned<String>, &GroupSettings)> {
        let mut groups: Vec<_> = self.groups.iter().collect();
        groups.sort_by_key(|(name, _)| name.span().start);
        groups
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    /// testlib's, with Hydro's reading of points.
    Hydro,
    /// testlib's, with Luogu's reading of points.
    Luogu,
    Icpc,
    Cms,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct GroupSettings {
    pub points: Option<Amount>,
    pub scoring: Option<Scoring>,
    pub generate: Option<Spanned<Generate>>,
    #[serde(rename = "where")]
    pub condition: Option<Spanned<String>>,
    pub validator_args: Option<Spanned<Vec<String>>>,
    pub requires: Vec<Spanned<String>>,
}

pub enum Generate {
    /// The judge chooses from the spec.
    Auto,
    Batches(Vec<Spanned<Batch>>),
}

impl<'de> Deserialize<'de> for Generate {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(GenerateVisitor)
    }
}

struct GenerateVisitor;

impl<'de> Visitor<'de> for GenerateVisitor {
    type Value = Generate;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("\"auto\", or a list such as [{ size = 10, count = 3 }]")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Generate, E> {
        if text == "auto" { Ok(Generate::Auto) } else { Err(E::unknown_variant(text, &["auto"])) }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, batches: A) -> Result<Generate, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(batches)).map(Generate::Batches)
    }
}

/// One path, or a list of them.
#[derive(Default)]
pub struct Paths(pub Vec<Spanned<String>>);

impl<'de> Deserialize<'de> for Paths {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let value = Spanned::<Value>::deserialize(from)?;
        let items =
            value.get_ref().as_array().map_or(std::slice::from_ref(value.get_ref()), Vec::as_slice);
        let paths =
            items.iter().map(|item| Some(Spanned::new(value.span(), item.as_str()?.to_owned())));
        let paths = paths.collect::<Option<_>>();
        paths.map(Self).ok_or_else(|| {
            de::Error::custom("this is no path; write one in quotes, or a list of them")
        })
    }
}

/// Inputs from the generator, or else from the spec, that differ only in their seed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { size = 10, count = 3 }")]
pub struct Batch {
    pub size: u64,
    pub count: Option<u32>,
    #[serde(default)]
    pub args: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct Time(pub Duration);

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct Size(pub ByteSize);

/// A finite number that is not negative.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct Amount(pub f64);

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct FileNames(pub FileIo);

impl TryFrom<Value> for Time {
    type Error = BadLimit;

    fn try_from(value: Value) -> Result<Self, BadLimit> {
        parse_time_limit(&as_typed(value)).map(Self)
    }
}

impl TryFrom<Value> for Size {
    type Error = BadLimit;

    fn try_from(value: Value) -> Result<Self, BadLimit> {
        parse_size_limit(&as_typed(value)).map(Self)
    }
}

impl TryFrom<Value> for Amount {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let typed = as_typed(value);
        match typed.trim().parse::<f64>() {
            Ok(number) if AMOUNTS.contains(&number) => Ok(Self(number)),
            _ => Err(format!("`{typed}` is not an amount; write a number from 0 to 1e15")),
        }
    }
}

impl TryFrom<String> for FileNames {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        FileIo::parse(&text).map(Self)
    }
}

fn as_typed(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    }
}
