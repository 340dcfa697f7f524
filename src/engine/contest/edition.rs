//! All that it takes to judge a contest, with each file named by its digest.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::evaluate::rule_on;
use crate::files::digest_folder::DigestFolder;
use crate::model::{
    CancelToken, ContestScoring, Data, Digest, Fault, Feedback, Languages, Problem,
    ProblemDefinition, Step, Verdict,
};
use crate::toolchain::Toolchain;

/// A packed program's path is one of these, and then its own name.
const FOLDER: &str = "folder";
const FILE: &str = "file";

/// The serde form is the stored one.
#[derive(Serialize, Deserialize)]
pub struct Edition {
    /// The definitions are in that version's form. Its server packs them again when it starts.
    pub(super) judge_version: String,
    pub(super) scoring: ContestScoring,
    pub(super) languages: Languages,
    /// The keys of those that any submission may be in.
    pub(super) submission_languages: BTreeSet<String>,
    pub(super) problems: Vec<EditionProblem>,
    /// The setter's own files, which a judging machine may hold too.
    pub(super) secrets: Vec<PathBuf>,
    pub files: BTreeSet<Digest>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct EditionProblem {
    pub definition: ProblemDefinition,
    pub feedback: Feedback,
    pub revision: Digest,
    /// Whether [`try_checker`] passed where it was packed.
    pub has_tried_checker: bool,
}

impl Edition {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Head {
            judge_version: String,
        }
        let step = "read the contest's problems";
        let json = fs::read(path).step(step)?;
        let Head { judge_version } = serde_json::from_slice(&json).step(step)?;
        if judge_version != env!("CARGO_PKG_VERSION") {
            let cause = format!(
                "judge {judge_version} packed them; run that version here, or start this one's `serve` beside judge.toml"
            );
            return Err(Fault::new(step, cause));
        }
        serde_json::from_slice(&json).step(step)
    }
}

/// Gives the checker a case's own answer as the output. A checker that lacks a tool or a library on
/// some machine may reject whatever it gets, so each machine must repeat this. `None` without one.
pub(super) fn try_checker(problem: &Problem, cancel: &CancelToken) -> Option<Result<(), Fault>> {
    let has_checker =
        problem.roles.checker.is_some() && !problem.roles.is_interactive_or_multi_pass();
    let case = problem.cases.first().filter(|_| has_checker)?;
    let answer = case.answer.get()?;
    Some(rule_on(problem, case, answer, answer, cancel).and_then(|ruling| {
        let said = ruling.judge_message.or(ruling.message).unwrap_or_default();
        let cause =
            format!("it rejects the answer of {} here, and not on the server. {said}", case.id);
        let step = format!("use the checker of {}", problem.name);
        (ruling.verdict == Verdict::Accepted)
            .then_some(())
            .ok_or_else(|| Fault::new(step, cause.trim_end()))
    }))
}

/// Copies the problem's files into `folder`, and has it name them by their digests.
pub(super) fn detach(
    problem: &mut ProblemDefinition,
    toolchain: &Toolchain,
    folder: &DigestFolder,
    files: &mut BTreeSet<Digest>,
) -> Result<(), Fault> {
    for helper in problem.helpers_mut() {
        let program = &mut helper.files;
        *program = toolchain.snapshot(program);
        let kind = if program.path.is_dir() { FOLDER } else { FILE };
        program.path = Path::new(kind).join(program.path.file_name().unwrap_or(kind.as_ref()));
    }
    problem.data_mut(|contents| {
        // A saved file is kept byte for byte, since how its last line ends can bear on a verdict.
        let saved = match &*contents {
            Data::Saved(path) => Some(path.clone()),
            Data::Pinned(pin) if pin.is_saved_text => Some(pin.path.clone()),
            _ => None,
        };
        let digest = folder.put(saved.clone().map(Data::File).as_ref().unwrap_or(contents))?;
        files.insert(digest);
        let name = PathBuf::from(digest.to_string());
        *contents = if saved.is_some() { Data::Saved(name) } else { Data::File(name) };
        Ok(())
    })
}

/// Undoes [`detach`]. A program must have a path, so each gets an empty one below `stand_ins`.
pub(super) fn attach(
    problem: &mut ProblemDefinition,
    folder: &DigestFolder,
    stand_ins: &Path,
) -> Result<(), Fault> {
    let step = "unpack the contest's problems";
    fs::create_dir_all(stand_ins.join(FILE)).step(step)?;
    for helper in problem.helpers_mut() {
        let path = &mut helper.files.path;
        let is_folder = path.starts_with(FOLDER);
        *path = stand_ins.join(&*path);
        if is_folder { fs::create_dir_all(path) } else { fs::write(path, "") }.step(step)?;
    }
    problem.data_mut(|contents| {
        if let Data::File(name) | Data::Saved(name) = contents {
            *name = folder.path(name.to_string_lossy().into_owned().try_into().step(step)?);
        }
        Ok(())
    })
}
