//! Finds the files beside a source that are parts of the same program.

use std::collections::BTreeMap;

use super::layout::stem;
use super::outline::{Family, Outline};

/// The most files that one program may have.
const MAX_PARTS: usize = 64;

/// The sources and headers of one contestant's folder.
pub struct Folder<'a> {
    outlines: &'a [Outline],
    by_stem: BTreeMap<&'a str, Vec<usize>>,
    /// C sources without a `main`, which no file asks for by name.
    libraries: Vec<usize>,
}

impl<'a> Folder<'a> {
    /// Of the files with one name, only the one with the greatest `upload` is ever a part.
    pub fn new(outlines: &'a [Outline], upload: impl Fn(usize) -> u64) -> Self {
        let mut order: Vec<usize> = (0..outlines.len()).collect();
        order.sort_by_key(|&at| upload(at));
        let latest: BTreeMap<_, _> = order.into_iter().map(|at| (&outlines[at].name, at)).collect();
        let mut by_stem: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (name, &at) in &latest {
            by_stem.entry(stem(name)).or_default().push(at);
        }
        let is_library = |&at: &usize| {
            let Outline { family, language, has_main, .. } = &outlines[at];
            *family == Family::C && language.is_some() && !has_main
        };
        let libraries = latest.into_values().filter(is_library).take(MAX_PARTS).collect();
        Self { outlines, by_stem, libraries }
    }

    /// The files that the source at `main` needs, directly or through each other.
    pub fn needed_by(&self, main: usize) -> Vec<usize> {
        let program = &self.outlines[main];
        // A second `main` would stop the build; in Python it only guards a module's own tests.
        let fits = |other: &Outline| {
            other.language.is_none()
                || (other.language == program.language
                    && other.name != program.name
                    && (!other.has_main || other.family == Family::Python))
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
            if visited == parts.len() && visited < MAX_PARTS && program.has_main {
                let mut libraries = self.libraries.iter().copied();
                let next =
                    libraries.find(|&at| fits(&self.outlines[at]) && self.completes(at, &parts));
                parts.extend(next);
            }
        }
        parts.split_off(1)
    }

    /// It shares a header with the parts or defines what they declare, and repeats none of their
    /// functions. A stray draft beside a whole program thus stays out of the build.
    fn completes(&self, library: usize, parts: &[usize]) -> bool {
        let Outline { wanted, defined, .. } = &self.outlines[library];
        let outlines = || parts.iter().map(|&at| &self.outlines[at]);
        let is_used = |part: &Outline| {
            !part.declared.is_disjoint(defined)
                || (part.language.is_none() && wanted.contains(stem(&part.name)))
        };
        !parts.contains(&library)
            && outlines().any(is_used)
            && outlines().all(|part| part.defined.is_disjoint(defined))
    }
}
