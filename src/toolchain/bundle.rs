//! Prepares a program from a package or a class. It runs from a copy, so its modes do not matter.

use std::path::{Path, PathBuf};

use super::compiler::Build;
use super::error::BuildError;
use super::folder::BuildFolder;
use super::machine::shown;
use super::names::OwnNames;
use super::request::BuildRequest;
use super::runnable::{Origin, Runnable};
use super::sources::Files;
use super::{executable, grader, messages};
use crate::files::text;
use crate::model::{Bundle, Project, Refusal};
use crate::source::{FileKind, language_of_files, language_preferring};

const BUILD: &str = "build";
const RUN: &str = "run";

/// How a program with its own `build` script is named in a compile error.
const SCRIPTED: &str = "build script";

pub fn prepare(
    request: &BuildRequest,
    Bundle { path, include }: &Bundle,
) -> Result<Runnable, BuildError> {
    let named = match path.is_dir() {
        true => None,
        false => executable::require_file(path).map(|()| path.file_name().map(Path::new))?,
    };
    let source = named.map(|_| request.tools.machine.absolute(path));
    prepare_files(request, path, Files::read(path, include)?, named, source)
}

pub fn prepare_project(
    request: &BuildRequest,
    Project { main, files }: &Project,
) -> Result<Runnable, BuildError> {
    prepare_files(request, main, Files::gather(main, files.clone())?, Some(main), None)
}

/// Messages call the program `path`. `named` is the one of `files` that it starts from, if known.
fn prepare_files(
    request: &BuildRequest,
    path: &Path,
    mut files: Files,
    named: Option<&Path>,
    source: Option<PathBuf>,
) -> Result<Runnable, BuildError> {
    let has = |name: &str| named.is_none() && files.0.contains_key(Path::new(name));
    if has(BUILD) || has(RUN) {
        grader::require_none(request, "a program with its own scripts")?;
        return scripted(request, path, files);
    }
    let language = match named.and_then(|name| files.0.get_key_value(name)) {
        Some((name, bytes)) => {
            language_preferring(request.settings, request.options.language.as_deref(), name, bytes)
        }
        None => language_of_files(request.settings, &files.0),
    };
    if let Some(language) = language {
        return grader::prepare(request, language, files, named, source);
    }

    files.mend_scripts();
    let mut programs = files
        .0
        .iter()
        .filter(|(_, it)| matches!(FileKind::of(it), FileKind::Script | FileKind::Elf));
    let name = match (named, programs.next(), programs.next()) {
        (Some(name), ..) => name,
        (None, Some((name, _)), None) => name,
        _ => {
            return Err(Refusal::new(
                format!("{} holds no source in a known language, and no `run` script", shown(path)),
                "add its language to judge.toml, or give the folder `build` and `run` scripts",
            )
            .into());
        }
    };
    grader::require_none(request, "a program that is built already")?;
    start(request, &files, files.written()?, name)
}

/// The ICPC way: `build` runs in the folder, and leaves `run` there if it was not there before.
fn scripted(request: &BuildRequest, path: &Path, mut files: Files) -> Result<Runnable, BuildError> {
    files.mend_scripts();
    for name in [BUILD, RUN] {
        // A shell would run a script with no `#!` line, and packages count on that.
        if let Some(bytes) = files.0.get_mut(Path::new(name)).filter(|it| is_bare_script(it)) {
            *bytes = format!("#!/bin/sh\n{}", text::decode(bytes)).into_bytes();
        }
    }
    let unbuilt = files.written()?;
    if !files.0.contains_key(Path::new(BUILD)) {
        return start(request, &files, unbuilt, RUN.as_ref());
    }
    let BuildRequest { tools, options, cancel, .. } = request;
    let script = unbuilt.path().join(BUILD);
    let needs = executable::examine(tools, &script, &path.join(BUILD), &options.allow_read);
    let needs = unbuilt.check_intact().map(|()| needs)??;
    let program =
        request.program(Path::new(".").join(BUILD), Vec::new(), needs.clone(), Vec::new());
    let output = match Build::new(tools, program, &files, &needs)?.recall_or_run(cancel)? {
        Ok(built) if built.path().join(RUN).is_file() => {
            return start(request, &files, built, RUN.as_ref());
        }
        Ok(built) => {
            built.check_intact().map(|()| "`build` left no regular file named `run`".into())?
        }
        Err(failure) => match failure.missing_command() {
            Some(refusal) => return Err(BuildError::MissingTool(refusal)),
            None => messages::first_errors(&failure, &OwnNames::default()),
        },
    };
    Err(BuildError::Rejected { language: SCRIPTED.into(), output })
}

fn is_bare_script(bytes: &[u8]) -> bool {
    !bytes.starts_with(b"#!") && !bytes.contains(&0)
}

fn start(
    request: &BuildRequest,
    given: &Files,
    folder: BuildFolder,
    name: &Path,
) -> Result<Runnable, BuildError> {
    let path = folder.path().join(name);
    let needs = executable::examine(request.tools, &path, name, &request.options.allow_read);
    let needs = folder.check_intact().map(|()| needs)??;
    let program = request.program(path.clone(), Vec::new(), needs, vec![folder.path().into()]);
    let files = vec![request.with_syntax(path)];
    let mut origin = Origin {
        files,
        working_files: given.for_working_folder(name),
        folder: Some(folder),
        ..Origin::default()
    };
    // Messages then name the file without our temporary folder.
    origin.own_names.add(name, name);
    Ok(Runnable::new(program, origin))
}
