//! Sorts one contestant's files into programs, their parts, and the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::contents::{self, Category, MAX_HAND_IN_SOURCE, without_txt};
use super::entrant::{Entrant, Form, HandIn, HoldsProgram, Recency, Role, UngradedFile};
use super::graded::{GradedProblems, is_named_as_an_answer};
use super::layout::{Placement, stem};
use super::scan::ScannedFile;
use super::sites::without_canvas_number;
use super::snapshot::{self, Snapshot, file_name};
use super::starter::Starter;
use super::typed::TypedText;
use super::words::{self, Vocabulary};
use crate::files::text;
use crate::model::{Contestant, Data, Digest, ProblemDefinition, Syntax, folded, likeness};
use crate::naming::Match;
use crate::source::{Dialect, OfferedFiles, Outline, Parts, extension_of};

/// The most files that one hand-in may have.
const MAX_PARTS: usize = 200;

struct OwnFile {
    entry: ScannedFile,
    place: Placement,
    /// The program that was found in a text, with a name that tells its language.
    found: Option<(String, Data)>,
}

/// A file that a program may be made of.
struct Part<'a> {
    file: &'a OwnFile,
    /// Data is read only once a program needs it.
    snapshot: Option<Snapshot>,
    likeness: Option<Digest>,
}

pub fn sort_out(
    contestant: Contestant,
    files: Vec<(ScannedFile, Placement)>,
    vocabulary: &Vocabulary,
    language_of: &dyn Fn(&Path) -> Option<Dialect>,
    starter: &Starter,
    graded: GradedProblems,
) -> Entrant {
    let site = files.iter().find_map(|(_, place)| place.site);
    let files = files.into_iter().map(|(entry, place)| OwnFile { entry, place, found: None });
    let mut files = Vec::from_iter(files);
    files.iter_mut().for_each(|file| file.look_for_a_program(language_of));
    let mut entrant = Entrant { contestant, site, hand_ins: Vec::new(), ungraded: Vec::new() };
    let (mut parts, mut answers) = (Vec::new(), BTreeMap::new());
    for file in &files {
        let named = file.place.problem.as_ref();
        if let Some(problem) =
            graded.answered_by(stem(file.name()), named).filter(|_| file.may_be_an_answer())
        {
            answers.entry(&problem.name).or_insert((problem, Vec::new())).1.push(file);
            continue;
        }
        match file.entry.category {
            Category::Source(_)
                if !file.place.assigned && graded.is_supplied(file.name(), named) =>
            {
                entrant.ungraded.extend(file.ungraded().map(|mut ungraded| {
                    ungraded.file.reason = "the problem's own grader takes its place".into();
                    ungraded
                }));
            }
            Category::Source(_) | Category::Header | Category::Unknown(_) | Category::Empty => {
                parts.push(file);
            }
            Category::Executable => {
                let snapshot = file.snapshot();
                let likeness = snapshot.digest.clone().ok();
                let hand_in = file.hand_in(snapshot, &entrant.contestant.name, vocabulary);
                entrant.hand_ins.push(HandIn { likeness, ..hand_in });
            }
            _ => entrant.ungraded.extend(file.ungraded()),
        }
    }
    add_sources(&mut entrant, &parts, vocabulary, graded);
    for (problem, files) in answers.into_values() {
        entrant.hand_ins.extend(answers_to(problem, &files, &entrant.contestant.name, vocabulary));
    }
    set_starter_aside(&mut entrant, &files, starter);
    entrant.hand_ins.sort_by(|a, b| a.file.path.cmp(&b.file.path));
    entrant
}

/// All of them are one hand-in.
fn answers_to(
    problem: &ProblemDefinition,
    files: &[&OwnFile],
    owner: &str,
    vocabulary: &Vocabulary,
) -> Option<HandIn> {
    // Its owner's name says nothing of which case a file answers.
    let owners_words = folded(owner);
    let is_owners = |name: &&OsStr| {
        let words = folded(&name.to_string_lossy());
        *name == owner || words.windows(owners_words.len().max(1)).any(|it| it == owners_words)
    };
    let placed = |file: &&OwnFile| {
        let path = file.path();
        let mut folders = Vec::from_iter(path.parent().into_iter().flatten());
        if let Some(at) = folders.iter().position(is_owners) {
            folders.remove(at);
        }

        file.snapshot().at(&PathBuf::from_iter(folders).join(file_name(file.name())))
    };
    let (first, others) = files.split_first()?;
    Some(HandIn {
        helpers: others.iter().map(placed).collect(),
        problem: Some(problem.name.clone()),
        exact: true,
        form: match files.iter().any(|it| is_named_as_an_answer(it.name(), problem)) {
            true => Form::Answers,
            false => Form::DoubtfulAnswers,
        },
        role: Role::Program,
        time: files.iter().filter_map(|file| file.entry.time).max(),
        ..first.hand_in(placed(first), owner, vocabulary)
    })
}

/// A given `main` beside a module that the contestant wrote is still their program.
fn set_starter_aside(entrant: &mut Entrant, files: &[OwnFile], starter: &Starter) {
    const REASON: &str = "it is untouched starter code";
    let given = files
        .iter()
        .filter(|file| !matches!(file.entry.category, Category::Empty | Category::Dismissed));
    let given: BTreeMap<String, &OwnFile> = given
        .filter(|file| starter.has(|| file.snapshot()))
        .map(|file| (file.entry.path(), file))
        .collect();
    let is_untouched = |one: &mut HandIn| {
        !one.assigned
            && one.helpers.iter().chain([&one.file]).all(|it| given.contains_key(&it.path))
    };
    let untouched = entrant.hand_ins.extract_if(.., is_untouched);
    entrant.ungraded.extend(untouched.filter_map(|one| given[&one.file.path].ungraded()));
    for ungraded in entrant.ungraded.iter_mut().filter(|it| given.contains_key(&it.file.path)) {
        (ungraded.file.reason, ungraded.holds_program) = (REASON.into(), HoldsProgram::No);
    }
}

fn add_sources(
    entrant: &mut Entrant,
    files: &[&OwnFile],
    vocabulary: &Vocabulary,
    graded: GradedProblems,
) {
    let (parts, mut outlines): (Vec<_>, Vec<_>) = files.iter().map(|file| Part::read(file)).unzip();
    let wanted: BTreeSet<_> = outlines.iter().flat_map(Outline::wanted).collect();
    for (outline, file @ OwnFile { entry, place, .. }) in outlines.iter_mut().zip(files) {
        let is_upload = place.upload > 0 && entry.name() != place.file_name;
        if is_upload && !wanted.contains(&outline.stem()) {
            outline.name.set_file_name(without_canvas_number(file_name(file.name())));
        }
    }
    let offered = OfferedFiles::with_versions(&outlines, |at| files[at].place.upload);
    let mut sources = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        if outlines[at].language.is_none() {
            entrant.ungraded.extend(part.file.ungraded());
            continue;
        }
        let alone = part.file.hand_in(part.snapshot(), &entrant.contestant.name, vocabulary);
        sources.push((at, alone, offered.needed_by(at, MAX_PARTS + 1)));
    }

    let (mut needed, mut modules) = (BTreeSet::new(), BTreeSet::new());
    let mut of_whole_programs = BTreeSet::new();
    // A program that its own tests import is still the program.
    for (_, user, needs) in sources.iter().filter(|(_, user, _)| user.role != Role::TestingTool) {
        for &at in &needs.files {
            needed.insert(&outlines[at].name);
            if !graded.may_take_a_function(user.problem.as_ref()) {
                of_whole_programs.insert(&outlines[at].name);
            }
            // `queens.py` is still the program for queens if `knight.py` imports it.
            if !user.exact || user.problem == files[at].place.problem {
                modules.insert(&outlines[at].name);
            }
        }
    }
    let unused = Vec::from_iter((0..parts.len()).filter(|&at| {
        let is_a_part =
            matches!(files[at].entry.category, Category::Header) || outlines[at].lacks_main();
        is_a_part
            && parts[at].likeness.is_some()
            && !needed.contains(&outlines[at].name)
            && !words::is_testing_tool(stem(files[at].name()))
    }));
    for (at, mut hand_in, needs) in sources {
        let outline @ Outline { name, has_main, .. } = &outlines[at];
        let may_be_function = graded.may_take_a_function(hand_in.problem.as_ref())
            && (hand_in.problem.is_some() || !of_whole_programs.contains(name));
        if !has_main && !may_be_function && hand_in.problem.is_none() && needed.contains(name) {
            entrant.ungraded.extend(files[at].ungraded());
            continue;
        }
        if needs.files.len() >= MAX_PARTS {
            let reason = format!("its program has more than the limit of {MAX_PARTS} files");
            entrant.ungraded.extend(files[at].ungraded().map(|mut ungraded| {
                (ungraded.file.reason, ungraded.holds_program) = (reason, HoldsProgram::Likely);
                ungraded
            }));
            continue;
        }
        // A `main` marks a program, except in Python, where it often guards a module's tests.
        let may_be_module = !has_main || outline.syntax() == Syntax::Python;
        let is_function = may_be_function
            && (outline.lacks_main()
                || hand_in.exact
                || graded.imports(stem(files[at].name()), hand_in.problem.as_ref()));
        if (outline.lacks_main() && !may_be_function)
            || outline.is_build_script()
            || name.ends_with("__init__.py")
        {
            hand_in.role = Role::Library;
        } else if may_be_function
            && *has_main
            && (!hand_in.exact || graded.takes_only_functions(hand_in.problem.as_ref()))
            && needs
                .files
                .iter()
                .any(|&at| outlines[at].lacks_main() && outlines[at].language.is_some())
        {
            // It stands in for the grader, to try the function.
            (hand_in.role, hand_in.exact) = (Role::TestingTool, false);
        } else if may_be_module && !is_function && modules.contains(name) {
            (hand_in.role, hand_in.exact) = (Role::Module, false);
        }
        let could_join = |&other: &usize| {
            let named = &files[other].place.problem;
            other != at
                && outlines[other].syntax() == outline.syntax()
                && (named.is_none() || hand_in.problem.is_none() || *named == hand_in.problem)
        };
        let unused_part = unused.iter().copied().find(could_join).filter(|_| *has_main);
        hand_in.unused_part = unused_part.map(|other| files[other].name().into());
        entrant.hand_ins.push(with_parts(hand_in, at, &needs, &parts, &outlines));
    }
}

/// Completes the hand-in that starts from the part at `main`.
fn with_parts(
    alone: HandIn,
    main: usize,
    needs: &Parts,
    parts: &[Part],
    outlines: &[Outline],
) -> HandIn {
    let placed = |&at: &usize| parts[at].snapshot().at(needs.path_of(&outlines[at]));
    let helpers = || needs.files.iter().map(|&at| &parts[at]);
    let problems: BTreeSet<_> = helpers().filter_map(|it| it.file.place.problem.clone()).collect();
    let helpers_problem = problems.first().filter(|_| problems.len() == 1).cloned();
    let likenesses = Vec::from_iter(helpers().map(|helper| helper.likeness));
    HandIn {
        file: placed(&main),
        helpers: needs.files.iter().map(placed).collect(),
        data_file: needs.data_file.map(|at| parts[at].file.name().into()),
        likely_problem: helpers_problem.or(alone.likely_problem),
        likeness: parts[main].likeness.map(|own| Digest::of(&(own, likenesses))),
        time: helpers().map(|it| it.file.entry.time).fold(alone.time, Option::max),
        ..alone
    }
}

impl<'a> Part<'a> {
    fn read(file: &'a OwnFile) -> (Self, Outline) {
        let path = file.path();
        if !matches!(file.entry.category, Category::Source(_) | Category::Header) {
            return (Self { file, snapshot: None, likeness: None }, Outline::of_data(path));
        }
        let mut snapshot = file.snapshot();
        let text = snapshot.read_text();
        let part = Self { file, snapshot: Some(snapshot), likeness: likeness(&text) };
        (part, Outline::new(path, file.entry.language().cloned(), &text))
    }

    fn snapshot(&self) -> Snapshot {
        self.snapshot.clone().unwrap_or_else(|| self.file.snapshot())
    }
}

impl OwnFile {
    /// What a program or a compiler calls it.
    fn name(&self) -> &str {
        match (&self.found, &self.entry.category) {
            (Some((name, _)), _) => name,
            (None, Category::Unknown(_) | Category::Empty) => &self.place.file_name,
            (None, _) => without_txt(&self.place.file_name),
        }
    }

    /// From the top of the hand-ins.
    fn path(&self) -> PathBuf {
        let folders =
            self.place.origin.rsplit_once('/').into_iter().flat_map(|(it, _)| it.split('/'));
        folders.chain([self.name()]).map(file_name).collect()
    }

    fn may_be_an_answer(&self) -> bool {
        let extension = extension_of(self.name().as_ref());
        matches!(self.entry.category, Category::Unknown(_) | Category::Empty)
            && ["ans", "out", "txt"].contains(&extension.as_str())
            && self.entry.location.is_file()
    }

    fn snapshot(&self) -> Snapshot {
        match &self.found {
            Some((name, program)) => {
                let snapshot =
                    Snapshot::take(program.clone(), self.entry.path(), &self.place.file_name);
                snapshot.at(file_name(name).as_ref())
            }
            None => Snapshot::take(
                Data::File(self.entry.location.clone()),
                self.entry.path(),
                self.name(),
            ),
        }
    }

    /// Makes a source of a text that reads like one.
    fn look_for_a_program(&mut self, language_of: &dyn Fn(&Path) -> Option<Dialect>) {
        let Self { entry, place, found } = self;
        let is_vague = contents::has_vague_name(&place.file_name);
        if !matches!(entry.category, Category::Unknown(_)) || !(place.typed || is_vague) {
            return;
        }
        let whole = |bytes: &Vec<u8>| (bytes.len() as u64) < MAX_HAND_IN_SOURCE.bytes();
        let bytes = snapshot::read(&entry.location, MAX_HAND_IN_SOURCE).ok().filter(whole);
        let Some(text) = bytes.map(|bytes| text::decode(&bytes)) else { return };
        let is_page = place.typed && text.trim_start().starts_with('<');
        let typed = match (is_page, is_vague) {
            (true, _) => TypedText::of_page(&text),
            (false, true) => TypedText::of_plain(&text),
            (false, false) => return,
        };
        entry.category = match typed {
            TypedText::Program { extension, text } => {
                let name = format!("{}.{extension}", stem(&place.file_name));
                let Some(language) = language_of(&entry.location.join(&name)) else { return };
                *found = Some((name, text.into_bytes().into()));
                Category::Source(language)
            }
            TypedText::SeveralPrograms => Category::Unread(
                "it holds several programs; save each as a file in its place".into(),
            ),
            TypedText::Prose if is_page => {
                Category::Unknown("a typed text that reads like no program".into())
            }
            TypedText::Prose => return,
            TypedText::Blank => Category::Empty,
        };
    }

    fn ungraded(&self) -> Option<UngradedFile> {
        let name = self.place.file_name.clone();
        let holds_program = match self.entry.category {
            Category::Unread(_) if !words::is_testing_tool(stem(&name)) => HoldsProgram::Likely,
            Category::Unread(_) | Category::Unknown(_) | Category::Link => HoldsProgram::Perhaps,
            _ => HoldsProgram::No,
        };
        let file = self.entry.ignored("a part of a program that was not graded")?;
        let (problem, late) = (self.place.problem.clone(), self.place.late);
        Some(UngradedFile { file, name, problem, late, holds_program })
    }

    /// The hand-in that it would be if it needed no other file.
    fn hand_in(&self, file: Snapshot, owner: &str, vocabulary: &Vocabulary) -> HandIn {
        let Self { entry, place, found } = self;
        let stem = stem(&place.file_name);
        let exact = place.problem.as_ref().and_then(|it| vocabulary.exact_version(stem, it, owner));
        let (series, version) = words::series(stem);
        let version = exact.unwrap_or(version);
        let folders = place.origin.rsplit('/').skip(1).filter(|&folder| folder != owner);
        let loosely_named = [stem]
            .into_iter()
            .chain(folders)
            .find_map(|part| vocabulary.named_in(part, owner, Match::Loose));
        let parent = place.origin.rsplit('/').nth(1).filter(|&parent| parent != owner);
        let is_testing_tool =
            exact.is_none() && [stem].into_iter().chain(parent).any(words::is_testing_tool);
        HandIn {
            file,
            helpers: Vec::new(),
            origin: place.origin.clone(),
            language: entry.language().map(|it| it.name.clone()),
            syntax: entry.language().map(|it| it.syntax),
            problem: place.problem.clone(),
            exact: exact.is_some(),
            likely_problem: loosely_named.map(Into::into),
            role: if is_testing_tool { Role::TestingTool } else { Role::Program },
            series,
            assigned: place.assigned,
            late: place.late,
            time: entry.time,
            recency: Recency { upload: place.upload, version, modified: entry.modified },
            likeness: None,
            guessed: found.is_some(),
            unused_part: None,
            data_file: None,
            form: Form::Program,
        }
    }
}
