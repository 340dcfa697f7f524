//! Picks the source that a program of several files starts from.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::lexer::Token::{Mark, Text, Word};
use super::lexer::tokens;
use super::sources::Files;
use crate::model::Syntax;

/// Sorts `units` so that the main one is first. `named` is the one that the user named.
pub fn put_first(units: &mut [PathBuf], files: &Files, syntax: Syntax, named: Option<&Path>) {
    let stem = |name: &Path| name.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut imported = HashSet::new();
    let mut starts = HashMap::new();
    for unit in units.iter() {
        let text = String::from_utf8_lossy(&files.0[unit]);
        let tokens = tokens(&text, syntax);
        let imports = (0..tokens.len()).filter_map(|at| match tokens[at..] {
            [Word("from"), Text(module), ..] | [Word("require"), Mark('('), Text(module), ..] => {
                Some(module)
            }
            [Word("import" | "from" | "mod"), Word(module), ..] => Some(module),
            _ => None,
        });
        imported.extend(imports.map(|module| stem(module.as_ref())).filter(|it| *it != stem(unit)));
        let has_start = tokens.iter().any(|token| match token {
            Word(word) => *word == "main" || word.eq_ignore_ascii_case("program"),
            other => *other == Text("__main__"),
        });
        starts.insert(unit.clone(), has_start);
    }
    units.sort_by_cached_key(|unit| {
        let stem = stem(unit);
        let is_called_main = ["__main__", "main"].contains(&stem.as_str());
        let depth = unit.components().count();
        (named != Some(unit), depth, !is_called_main, imported.contains(&stem), !starts[unit])
    });
}
