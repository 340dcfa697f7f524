//! Finds the files beside a source that are parts of the same program.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::stem;

/// The most files that one program may have.
const MAX_PARTS: usize = 64;

/// What a source or a header says about other files.
pub struct Outline {
    name: String,
    /// `None` for a header.
    language: Option<String>,
    pub has_main: bool,
    /// The stems that it includes or imports.
    wanted: BTreeSet<String>,
}

impl Outline {
    pub fn new(name: &str, language: Option<&str>, text: &str) -> Self {
        const BRINGS_IN: [&str; 5] = ["import ", "from ", "mod ", "pub mod ", "uses "];
        // The classes of one folder see each other without an import.
        let implicit = [".java", ".kt"].iter().any(|ending| name.ends_with(ending));
        let mut wanted = BTreeSet::new();
        for line in text.lines().map(str::trim_start) {
            let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            if line.starts_with('#') && line.contains("include") {
                wanted.extend(line.split('"').nth(1).map(|file| stem(file).to_owned()));
            } else if BRINGS_IN.iter().any(|start| line.starts_with(start))
                || line.contains("require(")
            {
                wanted.extend(words.map(str::to_owned));
            } else if implicit {
                wanted.extend(
                    words.filter(|word| word.starts_with(char::is_uppercase)).map(Into::into),
                );
            }
        }
        let has_main = ["main(", "main (", "__main__"].iter().any(|sign| text.contains(sign));
        Self { name: name.into(), language: language.map(Into::into), has_main, wanted }
    }
}

/// The sources and headers of one contestant's folder.
pub struct Folder<'a> {
    outlines: &'a [Outline],
    by_stem: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Folder<'a> {
    pub fn new(outlines: &'a [Outline]) -> Self {
        let mut by_stem: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, outline) in outlines.iter().enumerate() {
            by_stem.entry(stem(&outline.name)).or_default().push(at);
        }
        Self { outlines, by_stem }
    }

    /// The files that the source at `main` needs, directly or through each other.
    pub fn needed_by(&self, main: usize) -> Vec<usize> {
        let program = &self.outlines[main];
        // A second `main` would stop the build; in Python it only guards a module's own tests.
        let fits = |other: &Outline| {
            other.language.is_none()
                || (other.language == program.language
                    && (!other.has_main || other.name.ends_with(".py")))
        };
        let (mut parts, mut visited) = (vec![main], 0);
        while let Some(&part) = parts.get(visited) {
            let wanted = self.outlines[part].wanted.iter();
            for &other in wanted.filter_map(|stem| self.by_stem.get(stem.as_str())).flatten() {
                if parts.len() < MAX_PARTS && !parts.contains(&other) && fits(&self.outlines[other])
                {
                    parts.push(other);
                }
            }
            visited += 1;
        }
        parts.split_off(1)
    }
}
