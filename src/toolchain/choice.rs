//! Decides which language a file or a folder is written in.

use std::path::Path;

use super::language::Configured;
use super::sources::{Files, extension_of};
use crate::files::text;

const EMBEDDED: &str = include_str!("../../judge.toml");

/// By the extension, in any letter case. `start` is the start of the file, where that is known.
pub fn of_file<'a>(
    languages: &'a [Configured],
    path: &Path,
    start: &[u8],
) -> Option<&'a Configured> {
    let start = text::decode(&start[..start.len().min(4096)]);
    let mut extension = extension_of(path);
    // `.C` is C++ by Unix custom, and C from anyone who left Caps Lock on.
    let is_cpp = || {
        ["using namespace", "std::", "<iostream>", "stdc++.h", "<cstdio>"]
            .iter()
            .any(|it| start.contains(it))
    };
    if path.extension().is_some_and(|written| written == "C") && is_cpp() {
        extension = "cpp".into();
    }
    let shebang = start.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let claims = |language: &&Configured| {
        language.settings.extensions.contains(&extension)
            && language.settings.shebang.as_ref().is_none_or(|word| shebang.contains(word))
    };
    // A language that the user added takes its extensions from ours.
    let is_ours =
        |language: &Configured| EMBEDDED.contains(&format!("[languages.{}]", language.key));
    languages.iter().filter(claims).min_by_key(|it| (it.settings.shebang.is_none(), is_ours(it)))
}

/// The language of most of the files. One file's `#!` line speaks for the others.
pub fn of_files<'a>(languages: &'a [Configured], files: &Files) -> Option<&'a Configured> {
    let found: Vec<_> =
        files.0.iter().filter_map(|(name, bytes)| of_file(languages, name, bytes)).collect();
    let weight = |language: &&Configured| {
        let takes =
            |name: &&std::path::PathBuf| language.settings.extensions.contains(&extension_of(name));
        let is_compiled = language.settings.run.tool().contains('{');
        (files.0.keys().filter(takes).count(), language.settings.shebang.is_some(), is_compiled)
    };
    languages
        .iter()
        .filter(|language| found.iter().any(|it| it.key == language.key))
        .max_by_key(weight)
}
