//! Turns what the user named into something that the sandbox can run.
//!
//! A source goes through `grader` and `from_source`, a package's or a class's program through `bundle`, and
//! anything that runs where it is through `command`. Each ends in a [`Runnable`].

mod answers;
mod arguments;
mod bundle;
mod cache;
mod command;
mod compiler;
mod defines;
mod error;
mod executable;
mod folder;
mod format;
mod from_source;
mod gcc;
mod grader;
mod installation;
mod java;
mod language;
mod libraries;
pub mod machine;
mod messages;
mod names;
mod options;
mod own_files;
mod precompiled;
mod project;
mod request;
mod runnable;
mod sanitizer;
mod shim;
mod sources;
mod template;
mod tools;
mod warnings;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use error::BuildError;
use language::LanguageTools;
use machine::{is_bare, is_executable};
pub use options::BuildOptions;
pub use precompiled::finish_precompiling;
use request::BuildRequest;
pub use runnable::Runnable;
use sources::Files;
use tools::Tools;

use crate::files::data;
use crate::model::{
    Bundle, CancelToken, Digest, Error, LanguageStatus, Languages, NamedFiles, Project, Refusal,
};
use crate::sandbox::Sandbox;
use crate::source;

/// Cheap to clone, and any number of threads may prepare programs at once.
#[derive(Clone)]
pub struct Toolchain {
    settings: Arc<Languages>,
    languages: Arc<BTreeMap<String, LanguageTools>>,
    tools: Arc<Tools>,
}

/// What to prepare.
#[derive(Clone, Debug)]
pub enum Target {
    /// A source file, an executable, or a name on `PATH`.
    Path(PathBuf),
    /// The words after `--`.
    Command(Vec<OsString>),
    Bundle(Bundle),
    Project(Project),
}

pub enum BuildOutcome {
    Ready(Runnable),
    /// Printable compiler output.
    CompileError {
        language: String,
        output: String,
    },
    /// The compiler is not installed, or is broken; the refusal names the package. Never a CE.
    MissingCompiler(Refusal),
}

impl Toolchain {
    pub fn new(settings: Languages, sandbox: Sandbox) -> Self {
        let tools = Arc::new(Tools::new(&settings, sandbox));
        let with_tools = |(key, it)| (String::clone(key), LanguageTools::new(key, it, &tools));
        let languages = Arc::new(settings.iter().map(with_tools).collect());
        Self { settings: settings.into(), languages, tools }
    }

    /// Something that cannot be run at all, such as a binary for another platform, is a refusal.
    pub fn build(
        &self,
        target: &Target,
        options: &BuildOptions,
        cancel: &CancelToken,
    ) -> Result<BuildOutcome, Error> {
        let Self { settings, languages, tools } = self;
        let request = BuildRequest { settings, languages, tools, options, cancel };
        if let Some(answers) = prepare_answers(&request, target)? {
            return Ok(BuildOutcome::Ready(answers));
        }
        let built = match target {
            Target::Path(path) => prepare_path(&request, path),
            Target::Bundle(bundle) => bundle::prepare(&request, bundle),
            Target::Project(project) => bundle::prepare_project(&request, project),
            Target::Command(words) => match &words[..] {
                // `--` is also how people name a file that starts with a dash.
                [word] if self.is_only_source(word.as_ref()) => {
                    prepare_path(&request, word.as_ref())
                }
                [program, arguments @ ..] => prepare_command(&request, program.as_ref(), arguments),
                [] => {
                    let help = "add one, as in `-- python3 a.py`";
                    Err(Refusal::new("no command follows `--`", help).into())
                }
            },
        };
        Ok(match built {
            Ok(runnable) => BuildOutcome::Ready(runnable),
            Err(BuildError::Rejected { language, output }) => {
                BuildOutcome::CompileError { language, output }
            }
            Err(BuildError::MissingTool(refusal)) => BuildOutcome::MissingCompiler(refusal),
            Err(BuildError::Other(error)) => return Err(error),
        })
    }

    /// The source at `path`, with the files around it that a build takes for its own.
    pub fn project_of(&self, path: &Path, options: &BuildOptions) -> Project {
        let Self { settings, languages, tools } = self;
        let request =
            BuildRequest { settings, languages, tools, options, cancel: &CancelToken::default() };
        own_files::project(&request, &tools.machine.absolute(path))
    }

    /// The user's files that `target` is made from now, by absolute paths, whether or not it compiles.
    /// What the environment's libraries hold is left out.
    pub fn files_of(&self, target: &Target, options: &BuildOptions) -> Vec<PathBuf> {
        let on_disk = |files: &NamedFiles| -> Vec<PathBuf> {
            files.iter().filter_map(|(_, file)| Some(data::path(file)?.to_owned())).collect()
        };
        let with_parts = |path: &Path| on_disk(&self.project_of(path, options).files);
        let files = match target {
            Target::Path(path) => with_parts(path),
            Target::Bundle(Bundle { path, include }) => {
                [vec![path.clone()], on_disk(include)].concat()
            }
            Target::Project(project) => on_disk(&project.files),
            Target::Command(words) => (words.iter().map(Path::new))
                .filter(|word| word.is_file())
                .flat_map(with_parts)
                .collect(),
        };
        files.iter().map(|file| self.tools.machine.absolute(file)).collect()
    }

    fn is_only_source(&self, path: &Path) -> bool {
        let starts_itself = || is_executable(path) && format::of(path, path).is_ok();
        path.is_file() && source::language_of(&self.settings, path).is_some() && !starts_itself()
    }

    pub fn languages(&self) -> &Languages {
        &self.settings
    }

    /// Changes with the language's settings and its compiler's version. Does not compile.
    /// The result means nothing once `cancel` is cancelled.
    pub fn fingerprint(&self, language: &str, cancel: &CancelToken) -> Digest {
        let named = self.languages.values().filter(|it| it.name() == language);
        Digest::of(&named.map(|language| language.fingerprint(cancel)).collect::<Vec<_>>())
    }

    /// Changes with the program's files, and with its language's settings and compiler.
    /// The result means nothing once `cancel` is cancelled.
    pub fn program_fingerprint(&self, program: &Bundle, cancel: &CancelToken) -> Digest {
        let describe = |files: Files| {
            let languages = (files.0.iter())
                .filter_map(|(name, saved)| source::language_of_text(&self.settings, name, saved))
                .map(|language| self.languages[language.key].fingerprint(cancel));
            (files.digest(), languages.collect::<Vec<_>>())
        };
        // A program that cannot be read is refused when it is built.
        Digest::of(&Files::read(&program.path, &program.include).ok().map(describe))
    }

    /// The program with the present contents of its files, which no later edit changes.
    pub fn snapshot(&self, program: &Bundle) -> Bundle {
        // A program that cannot be read is refused when it is built.
        let Ok(files) = Files::read(&program.path, &program.include) else {
            return program.clone();
        };
        let include = files.0.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        Bundle { path: program.path.clone(), include }
    }

    /// Of the tool for the language that has this key. One that is not installed is a refusal.
    pub fn version_of(&self, key: &str, cancel: &CancelToken) -> Result<String, Error> {
        let unknown = || Refusal::new(format!("unknown language `{key}`"), "add it to judge.toml");
        self.languages.get(key).ok_or_else(unknown)?.version(cancel)
    }

    /// Every language, with its tool's version or the package to install.
    pub fn inventory(&self, cancel: &CancelToken) -> Vec<LanguageStatus> {
        let describe = |language: &LanguageTools| {
            let version = language.version(cancel);
            let cure = version.as_ref().err().map(|error| match error {
                Error::Refusal(refusal) => refusal.help.clone(),
                Error::Fault(_) => "mend that, and ask again".into(),
            });
            let (name, extensions) = (language.name().into(), language.settings.extensions.clone());
            LanguageStatus { name, extensions, version: version.ok(), cure }
        };
        self.languages.values().map(describe).collect()
    }
}

fn prepare_answers(request: &BuildRequest, target: &Target) -> Result<Option<Runnable>, Error> {
    let files = match target {
        _ if !request.options.rules.takes_answers => return Ok(None),
        Target::Path(path) | Target::Bundle(Bundle { path, .. }) if path.exists() => {
            answers::read(path)?
        }
        Target::Project(project) => Files::gather(&project.main, project.files.clone())?,
        _ => return Ok(None),
    };
    Ok(answers::prepare(request, &files)?)
}

fn prepare_command(
    request: &BuildRequest,
    program: &Path,
    arguments: &[OsString],
) -> Result<Runnable, BuildError> {
    let runnable = command::prepare(request, program, arguments)?;
    grader::require_none(request, "a program that is built already")?;
    Ok(runnable)
}

fn prepare_path(request: &BuildRequest, path: &Path) -> Result<Runnable, BuildError> {
    let is_here = path.symlink_metadata().is_ok();
    let Some(language) = source::language_of(request.settings, path).filter(|_| is_here) else {
        let here = Path::new(if is_here && is_bare(path.as_os_str()) { "." } else { "" });
        return prepare_command(request, &here.join(path), &[]);
    };
    executable::require_file(path)?;
    let source = request.tools.machine.absolute(path);
    let Project { main, files } = own_files::project(request, &source);
    let files = Files::gather(path, files)?;
    let mut built = grader::prepare(request, language, files, Some(&main), Some(source));
    if let Err(BuildError::Rejected { output, .. }) = &mut built {
        output.extend(own_files::note_on_closed_header(request, output));
    }
    built
}
