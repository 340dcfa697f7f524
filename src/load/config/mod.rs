//! Reads `judge.toml`.

mod checks;
mod contest;
mod mistake;
mod schema;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

pub use self::checks::own_problem_name;
pub(super) use self::checks::{NAME_RULE, is_name};
pub(super) use self::mistake::suggest;
use self::schema::Settings;
pub(super) use self::schema::{Generate, GroupSettings, ProblemSettings, Protocol, Time};
use super::document::{Document, unreadable};
use crate::model::{
    Allowance, ByteSize, CourseOptions, Data, Error, HelperProgram, HelperRole, Languages,
    ProblemDefinition, Refusal, Step,
};
use crate::naming::ProblemNames;
use crate::{builtin, source};

pub(super) const FILE_NAME: &str = "judge.toml";
const EMBEDDED: &str = include_str!("../../../judge.toml");
const VERSION: u64 = 1;
const MAX_DEPTH: usize = 80;

/// The embedded `judge.toml` with the user's merged over it.
pub struct Config {
    /// Absolute. `None` where the user has none.
    file: Option<PathBuf>,
    folder: PathBuf,
    document: Document,
    settings: Settings,
    /// Of the built-in problems, and then of those in the file.
    pub(super) names: ProblemNames,
}

impl Config {
    /// `file`, or else the nearest `judge.toml` at or above the working folder, or else none.
    pub fn find(file: Option<&Path>) -> Result<Self, Error> {
        let here = std::env::current_dir().step("find the working folder")?;
        let nearest = || here.ancestors().map(|up| up.join(FILE_NAME)).find(|path| path.is_file());
        let Some(file) = file.map(|file| here.join(file)).or_else(nearest) else {
            return Ok(Self::parse(Document::new(FILE_NAME, ""), None, here)?);
        };
        let document = Document::read(&file)?;
        let folder = file.parent().unwrap_or(&here);
        let folder = folder.canonicalize().map_err(|error| unreadable(folder, &error))?;
        let config = Self::parse(document, Some(file), folder)?;
        config.check_problems_exist()?;
        Ok(config)
    }

    pub(super) fn parse(
        document: Document,
        file: Option<PathBuf>,
        folder: PathBuf,
    ) -> Result<Self, Refusal> {
        let settings = settings(&document)?;
        let mut config = Self { file, folder, document, settings, names: ProblemNames::default() };
        config.names = config.check()?;
        Ok(config)
    }

    pub fn languages(&self) -> &Languages {
        &self.settings.languages
    }

    pub fn changes_languages(&self) -> bool {
        self.settings.changes_languages
    }

    /// The folder that holds `cases/`: that of the user's file, or else the working folder.
    pub fn project_folder(&self) -> PathBuf {
        self.folder.clone()
    }

    pub(super) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Those of the `[grade]` table.
    pub fn course_options(&self) -> CourseOptions {
        let (grade, path) =
            (&self.settings.grade, |it: &Option<_>| it.as_ref().map(|it| self.resolve(it)));
        CourseOptions {
            roster: path(&grade.roster),
            column: grade.column.clone(),
            adjust: path(&grade.adjust),
            assign: path(&grade.assign),
            starter: path(&grade.starter),
            deadline: grade.deadline.as_ref().map(|it| it.0.clone()),
            late_penalty: grade.late_penalty.as_ref().map(|it| it.0),
            choose: grade.choose,
        }
    }

    /// The problems that the `[grade]` table names. A path starts beside the file.
    pub fn graded_problems(&self) -> Vec<OsString> {
        self.locate_problems(&self.settings.grade.problems)
    }

    fn locate_problems(&self, names: &[String]) -> Vec<OsString> {
        let is_path = |name| self.names.owner_of(name).is_none() && self.folder.join(name).exists();
        let locate = |name| if is_path(name) { self.folder.join(name).into() } else { name.into() };
        names.iter().map(String::as_str).map(locate).collect()
    }

    pub fn grades_with_strict_file_io(&self) -> bool {
        self.settings.grade.strict_file_io
    }

    /// Gives `problem` the limits at the top of the file.
    pub(super) fn set_default_limits(&self, problem: &mut ProblemDefinition) {
        let (time, memory, output) = self.settings.limits.values();
        problem.set_limits(time, memory, output);
    }

    /// The memory limit at the top of the user's own file, which wins over another judge's default.
    pub(super) fn chosen_memory(&self) -> Option<ByteSize> {
        self.settings.limits.values().1.filter(|_| self.settings.chooses_memory)
    }

    /// The file, `cases/`, and the programs and problems that the file names.
    pub fn secrets(&self) -> Vec<PathBuf> {
        let named = self.settings.problems.values().flat_map(|it| it.programs().chain(&it.path));
        let named = named.filter(|path| !path.get_ref().is_empty()).map(|path| self.resolve(path));
        named.chain(self.file.clone()).chain([self.folder.join("cases")]).collect()
    }

    /// A problem's program at `path`, with the files beside it that it uses.
    pub fn helper(&self, role: HelperRole, path: &Path, allowance: Allowance) -> HelperProgram {
        let mut files = source::with_neighbours(self.languages(), path);
        // Luogu supplies testlib.h itself, so its zips lack it.
        let testlib = PathBuf::from("testlib.h");
        let projects_copy = self.folder.join(&testlib);
        if path.is_file()
            && projects_copy.is_file()
            && files.include.iter().all(|(name, _)| *name != testlib)
        {
            files.include.push((testlib, Data::File(projects_copy)));
        }
        HelperProgram::new(role, files, allowance)
    }

    /// In the order of the file.
    pub(super) fn problems(&self) -> Vec<(&Spanned<String>, &ProblemSettings)> {
        let mut problems: Vec<_> = self.settings.problems.iter().collect();
        problems.sort_by_key(|(name, _)| name.span().start);
        problems
    }

    /// Without the aliases that the file has a use of its own for.
    pub(super) fn built_in_problems(&self) -> Vec<ProblemDefinition> {
        let mut problems = builtin::definitions();
        for problem in &mut problems {
            problem.aliases.retain(|alias| !builtin::gives_way(alias) || !self.has_name(alias));
        }
        problems
    }

    /// Whether `name` means a built-in problem only until the user has something of that name.
    pub(super) fn lends(&self, name: &str) -> bool {
        builtin::gives_way(name) && !self.has_name(name)
    }

    fn has_name(&self, name: &str) -> bool {
        let problems = self.settings.problems.iter();
        let mut names = problems.flat_map(|(own, settings)| settings.aliases.iter().chain([own]));
        names.any(|it| it.get_ref() == name)
    }

    pub(super) fn problem(&self, name: &str) -> Option<&ProblemSettings> {
        self.settings.problems.get(name)
    }

    /// A path in the file starts beside it.
    pub(super) fn resolve(&self, path: &Spanned<String>) -> PathBuf {
        self.folder.join(path.get_ref())
    }

    /// `what`, with the place of `cause` in the user's file.
    pub(super) fn warning<T>(&self, cause: &Spanned<T>, what: impl Display) -> String {
        self.document.placed(self.document.position(cause.span().start), what)
    }

    /// Points at `cause` in the user's file.
    pub(super) fn refuse<T>(
        &self,
        cause: &Spanned<T>,
        what: impl Display,
        help: impl Into<String>,
    ) -> Refusal {
        self.document.refuse(self.document.position(cause.span().start), what, help)
    }
}

/// Of any TOML file, within the limit on nesting.
pub(super) fn parse_table(document: &Document) -> Result<Spanned<DeTable<'_>>, Refusal> {
    let typed =
        DeTable::parse(&document.text).map_err(|error| mistake::in_syntax(document, &error))?;
    if let Some(offset) = typed.get_ref().values().find_map(|value| too_deep(value, 1)) {
        let what = format!("nested more than {MAX_DEPTH} levels deep");
        // Dropping recurses as well.
        std::mem::forget(typed);
        return Err(document.refuse(document.position(offset), what, "flatten it"));
    }
    Ok(typed)
}

fn settings(document: &Document) -> Result<Settings, Refusal> {
    let syntax = |error| mistake::in_syntax(document, &error);
    let typed = parse_table(document)?.into_inner();
    check_version(document, &typed)?;
    let mut merged = DeTable::parse(EMBEDDED).map_err(syntax)?;
    merge(merged.get_mut(), &typed);
    let mut settings = Settings::deserialize(Deserializer::from(merged))
        .map_err(|error| mistake::in_settings(document, &typed, &error))?;
    settings.chooses_memory =
        typed.get("limits").is_some_and(|limits| limits.get_ref().get("memory").is_some());
    settings.changes_languages = typed.get("languages").is_some();
    yield_extensions(&mut settings.languages, &typed);
    Ok(settings)
}

/// The parser bounds brackets and dotted keys, but not the two multiplied.
fn too_deep(value: &Spanned<DeValue>, depth: usize) -> Option<usize> {
    match value.get_ref() {
        _ if depth > MAX_DEPTH => Some(value.span().start),
        DeValue::Table(table) => table.values().find_map(|inner| too_deep(inner, depth + 1)),
        DeValue::Array(items) => items.iter().find_map(|inner| too_deep(inner, depth + 1)),
        _ => None,
    }
}

fn check_version(document: &Document, typed: &DeTable) -> Result<(), Refusal> {
    let Some(value) = typed.get("version") else { return Ok(()) };
    let number = value.get_ref().as_integer();
    let position = document.position(value.span().start);
    match number.and_then(|number| u64::from_str_radix(number.as_str(), number.radix()).ok()) {
        Some(VERSION) => Ok(()),
        Some(newer @ VERSION..) => Err(document.refuse(
            position,
            format!("version {newer} is newer than this judge, which reads version {VERSION}"),
            "install a newer judge",
        )),
        _ => Err(document.refuse(position, "unknown `version`", "write `version = 1`")),
    }
}

/// Tables merge key by key, and any other value replaces. What is kept points into the user's file.
fn merge<'a>(base: &mut DeTable<'a>, over: &DeTable<'a>) {
    for (key, value) in over {
        let merged = match (base.remove(key).map(Spanned::into_inner), value.get_ref()) {
            (Some(DeValue::Table(mut inner)), DeValue::Table(over)) => {
                merge(&mut inner, over);
                Spanned::new(value.span(), DeValue::Table(inner))
            }
            _ => value.clone(),
        };
        base.insert(key.clone(), merged);
    }
}

/// An extension that the user gives to one language leaves the embedded language that had it.
fn yield_extensions(languages: &mut Languages, typed: &DeTable) {
    let chose = |name: &str| {
        let language = typed.get("languages").and_then(|all| all.get_ref().get(name));
        language.is_some_and(|language| language.get_ref().get("extensions").is_some())
    };
    let chosen = languages.iter().filter(|(name, _)| chose(name));
    let claimed: Vec<_> = chosen.flat_map(|(_, language)| language.extensions.clone()).collect();
    for (_, language) in languages.iter_mut().filter(|(name, _)| !chose(name)) {
        language.extensions.retain(|extension| !claimed.contains(extension));
    }
}
