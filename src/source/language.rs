//! Decides which language a file or a folder is written in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;

use super::kind::start_of;
use crate::files::text;
use crate::model::{Language, Languages, Syntax};

const EMBEDDED: &str = include_str!("../../judge.toml");
const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "tcc"];
/// How much of a file is searched for signs of its language.
const START: usize = 4096;

/// The configured language that a source is written in.
#[derive(Clone, Copy)]
pub struct SourceLanguage<'a> {
    pub key: &'a str,
    pub settings: &'a Language,
    /// The rules that the source is read by, even if the settings name none.
    pub syntax: Syntax,
}

/// What an outline needs to know of a source's language.
#[derive(Clone, Debug)]
pub struct Dialect {
    pub name: String,
    pub syntax: Syntax,
    /// The names that the compiler's command defines, as `-DONLINE_JUDGE` does.
    pub macros: Vec<String>,
    /// Only a `#!` line puts a file in this language, as with Python 2.
    pub needs_shebang: bool,
}

impl From<SourceLanguage<'_>> for Dialect {
    fn from(SourceLanguage { key, settings, syntax }: SourceLanguage) -> Self {
        let flag = if syntax == Syntax::Pascal { "-d" } else { "-D" };
        let words = settings.compile.iter().flat_map(|command| command.words());
        let macros = words.filter_map(|word| word.strip_prefix(flag)).map(Into::into).collect();
        Self {
            name: settings.name_or(key).into(),
            syntax,
            macros,
            needs_shebang: settings.shebang.is_some(),
        }
    }
}

impl<'a> SourceLanguage<'a> {
    /// The extension that a file of this name is built under, if the language takes it.
    pub fn extension_for(&self, name: &Path) -> Option<&'a str> {
        let find = |wanted: &str| self.settings.extensions.iter().find(|it| *it == wanted);
        let as_cpp = || find("cpp").filter(|_| name.extension().is_some_and(|it| it == "C"));
        find(&extension_of(name)).or_else(as_cpp).map(String::as_str)
    }
}

/// In lower case.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_header(path: &Path) -> bool {
    HEADERS.contains(&extension_of(path).as_str())
}

/// The language of the file at `path`, which need not exist.
pub fn language_of<'a>(languages: &'a Languages, path: &Path) -> Option<SourceLanguage<'a>> {
    language_of_text(languages, path, &start_of(path, START))
}

/// The extension decides, in any letter case. `first_bytes` is as much of the file as is known.
pub fn language_of_text<'a>(
    languages: &'a Languages,
    name: &Path,
    first_bytes: &[u8],
) -> Option<SourceLanguage<'a>> {
    const SIGNS_OF_CPP: [&str; 5] =
        ["using namespace", "std::", "<iostream>", "stdc++.h", "<cstdio>"];
    let start = text::decode(&first_bytes[..first_bytes.len().min(START)]);
    // `.C` is C++ by Unix custom, and C from anyone who left Caps Lock on.
    let is_cpp = name.extension().is_some_and(|written| written == "C")
        && SIGNS_OF_CPP.iter().any(|sign| start.contains(sign));
    let extension = if is_cpp { "cpp".into() } else { extension_of(name) };

    let shebang = start.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    // A language that the user added takes its extensions from ours.
    let is_ours = |key| EMBEDDED.contains(&format!("[languages.{key}]"));
    let (key, settings) = (languages.iter().filter(|(_, it)| it.extensions.contains(&extension)))
        .filter(|(_, it)| it.shebang.as_ref().is_none_or(|word| shebang.contains(word)))
        .min_by_key(|&(key, it)| (it.shebang.is_none(), is_ours(key)))?;
    Some(SourceLanguage { key, settings, syntax: syntax_of(settings, extension) })
}

/// As [`language_of_text`], but the language that has the key `chosen` takes any file of its own
/// extensions, whichever other language has them too.
pub fn language_preferring<'a>(
    languages: &'a Languages,
    chosen: Option<&str>,
    name: &Path,
    first_bytes: &[u8],
) -> Option<SourceLanguage<'a>> {
    let extension = extension_of(name);
    match chosen.and_then(|key| languages.get_key_value(key)) {
        Some((key, settings)) if settings.extensions.contains(&extension) => {
            Some(SourceLanguage { key, settings, syntax: syntax_of(settings, extension) })
        }
        _ => language_of_text(languages, name, first_bytes),
    }
}

fn syntax_of(language: &Language, extension: String) -> Syntax {
    match language.syntax {
        Syntax::Other => usual_syntax(extension),
        stated => stated,
    }
}

/// The syntax of our own language with this extension. So a PyPy that names no `syntax` is read as
/// Python. Kotlin is read as Java.
pub fn usual_syntax(extension: String) -> Syntax {
    #[derive(Deserialize)]
    struct Embedded {
        languages: Languages,
    }
    static OURS: LazyLock<Embedded> =
        LazyLock::new(|| toml::from_str(EMBEDDED).expect("the embedded settings are valid"));
    let extension = if extension == "kt" { "java".into() } else { extension };
    let ours = OURS.languages.values().find(|it| it.extensions.contains(&extension));
    ours.map_or(Syntax::Other, |it| it.syntax)
}

/// The language of most of the files. One file's `#!` line decides the version of Python for all.
pub fn language_of_files<'a>(
    languages: &'a Languages,
    files: &BTreeMap<PathBuf, Vec<u8>>,
) -> Option<SourceLanguage<'a>> {
    let found = files
        .iter()
        .filter_map(|(name, first_bytes)| language_of_text(languages, name, first_bytes));
    let found: BTreeMap<_, _> = found.map(|language| (language.key, language)).collect();
    found.into_values().max_by_key(|SourceLanguage { settings, .. }| {
        let taken = files.keys().filter(|name| settings.extensions.contains(&extension_of(name)));
        let is_compiled = settings.run.tool().contains('{');
        (taken.count(), settings.shebang.is_some(), is_compiled)
    })
}
