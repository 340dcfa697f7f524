//! A folder or zip of hand-ins becomes contestants. No program runs here, and no file changes.

mod assign;
mod contents;
mod helpers;
mod layout;
mod scan;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use tempfile::TempDir;

use crate::model::{Contestant, Digest, Error, Ignored, Refusal};
pub use assign::Corrections;
use contents::Nature;
pub use contents::Snapshot;
use helpers::{Folder, Outline};
use layout::Place;
use scan::Entry;
pub use words::Vocabulary;

/// What the reader needs to know from elsewhere.
pub struct Rules<'a> {
    pub vocabulary: &'a Vocabulary,
    pub corrections: &'a Corrections,
    pub language_of: &'a dyn Fn(&Path) -> Option<String>,
    /// Marks that were written among the hand-ins are not hand-ins.
    pub is_output: &'a dyn Fn(&Path) -> bool,
}

pub struct Roster {
    /// In the order of a class list.
    pub entrants: Vec<Entrant>,
    /// Files that belong to no contestant.
    pub ignored: Vec<Ignored>,
    _unpacked: Vec<TempDir>,
}

/// A contestant and their files.
pub struct Entrant {
    pub contestant: Contestant,
    pub hand_ins: Vec<HandIn>,
    /// Files that are no program by themselves.
    pub spares: Vec<Spare>,
}

/// A program that may be graded.
pub struct HandIn {
    pub file: Snapshot,
    /// The headers and modules that it needs.
    pub helpers: Vec<Snapshot>,
    /// Its path without the folders that wrap the class, which change from download to download.
    pub origin: String,
    /// `None` for an executable.
    pub language: Option<String>,
    /// What its name or the teacher says.
    pub problem: Option<String>,
    /// The teacher chose its problem.
    pub assigned: bool,
    pub late: bool,
    pub recency: Recency,
    pub likeness: Option<Digest>,
}

/// What tells the latest of several files, the surest sign first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recency {
    pub upload: u64,
    pub version: i64,
    pub modified: SystemTime,
}

pub struct Spare {
    pub file: Ignored,
    /// As the contestant named it.
    pub name: String,
    /// What its name says.
    pub problem: Option<String>,
}

pub fn read(path: &Path, rules: &Rules) -> Result<Roster, Error> {
    let mut scan = scan::scan(path, rules)?;
    let mut places = layout::places(&scan.entries, rules.vocabulary);
    let enrolled = rules.corrections.apply(&mut scan.entries, &mut places, rules.vocabulary)?;

    let mut owned: BTreeMap<_, _> = enrolled.into_iter().map(|one| (one, Vec::new())).collect();
    let mut ignored = Vec::new();
    for (entry, mut place) in scan.entries.into_iter().zip(places) {
        match place.owner.take() {
            Some(owner) => owned.entry(owner).or_default().push((entry, place)),
            None => ignored.extend(ignore(&entry, "it is outside the contestants' folders")),
        }
    }
    if owned.is_empty() {
        let what = format!("found no hand-ins in {}", path.display());
        let help = "it should hold files such as alice_queens.cpp, or a folder for each contestant";
        return Err(Refusal::new(what, help).into());
    }
    let mut entrants: Vec<_> = owned.into_iter().map(|(who, files)| entrant(who, &files)).collect();
    entrants.sort_by_cached_key(|entrant| entrant.contestant.sort_key());
    Ok(Roster { entrants, ignored, _unpacked: scan.unpacked })
}

/// `otherwise` is the reason for a file that has nothing wrong with it.
fn ignore(entry: &Entry, otherwise: &str) -> Option<Ignored> {
    let reason = match &entry.nature {
        Nature::EmptyFolder => return None,
        Nature::Unusable(reason) => reason,
        Nature::Link => "a link, and links are never followed",
        Nature::Clutter => "a hidden or system file",
        Nature::Opened => "a zip, whose files were taken one by one",
        Nature::Header => "a header that no graded source includes",
        Nature::Source(_) | Nature::Executable => otherwise,
    };
    Some(Ignored { path: entry.path(), reason: reason.into() })
}

fn entrant(contestant: Contestant, files: &[(Entry, Place)]) -> Entrant {
    let mut entrant = Entrant { contestant, hand_ins: Vec::new(), spares: Vec::new() };
    let mut folders: BTreeMap<&[String], Vec<_>> = BTreeMap::new();
    for file @ (entry, place) in files {
        match entry.nature {
            Nature::Source(_) | Nature::Header => {
                folders.entry(&entry.parts[..entry.parts.len() - 1]).or_default().push(file);
            }
            Nature::Executable => {
                let (file, _) = snapshot(entry, place);
                let likeness = file.digest.clone().ok();
                entrant.hand_ins.push(HandIn { likeness, ..hand_in(entry, place, file) });
            }
            _ => entrant.spare(entry, place),
        }
    }
    for sources in folders.values() {
        entrant.add_sources(sources);
    }
    entrant.hand_ins.sort_by(|a, b| a.file.path.cmp(&b.file.path));
    entrant
}

impl Entrant {
    fn spare(&mut self, entry: &Entry, place: &Place) {
        self.spares.extend(ignore(entry, "a part of a program that was not graded").map(|file| {
            Spare { file, name: place.file_name.clone(), problem: place.problem.clone() }
        }));
    }

    /// Adds the sources and headers of one folder.
    fn add_sources(&mut self, sources: &[&(Entry, Place)]) {
        let (mut files, mut outlines, mut likenesses) = (Vec::new(), Vec::new(), Vec::new());
        for (entry, place) in sources {
            let (file, text) = snapshot(entry, place);
            let text = text.unwrap_or_default();
            outlines.push(Outline::new(&file.name, language(entry), &text));
            likenesses.push(contents::likeness(&text));
            files.push(file);
        }
        let folder = Folder::new(&outlines);
        let needs: Vec<_> = (0..sources.len()).map(|at| folder.needed_by(at)).collect();
        let needed: BTreeSet<usize> = (0..sources.len())
            .filter(|&at| language(&sources[at].0).is_some())
            // A program that its own tests import is still the program.
            .filter(|&at| !files[at].name.to_lowercase().contains("test"))
            .flat_map(|at| needs[at].iter().copied())
            .collect();
        for (at, (entry, place)) in sources.iter().enumerate() {
            let stands_alone = outlines[at].has_main || place.assigned || !needed.contains(&at);
            if language(entry).is_none() || !stands_alone {
                self.spare(entry, place);
                continue;
            }
            let helpers = needs[at].iter().map(|&other| files[other].clone()).collect();
            let parts = needs[at].iter().map(|&other| likenesses[other]).collect::<Vec<_>>();
            let likeness = likenesses[at].map(|own| Digest::of(&(own, parts)));
            let alone = hand_in(entry, place, files[at].clone());
            self.hand_ins.push(HandIn { helpers, likeness, ..alone });
        }
    }
}

fn language(entry: &Entry) -> Option<&str> {
    match &entry.nature {
        Nature::Source(language) => Some(language),
        _ => None,
    }
}

fn snapshot(entry: &Entry, place: &Place) -> (Snapshot, Option<String>) {
    Snapshot::take(&entry.location, entry.path(), &place.file_name, &entry.nature)
}

fn hand_in(entry: &Entry, place: &Place, file: Snapshot) -> HandIn {
    let version = words::version(layout::stem(&place.file_name));
    HandIn {
        file,
        helpers: Vec::new(),
        origin: place.origin.clone(),
        language: language(entry).map(Into::into),
        problem: place.problem.clone(),
        assigned: place.assigned,
        late: place.late,
        recency: Recency { upload: place.upload, version, modified: entry.modified },
        likeness: None,
    }
}
