//! What a problem takes as a submission, and what it builds each one with.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Digest, Language, NamedFiles};

/// By default a submission is a whole program, and is built alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SubmissionRules {
    pub graders: Vec<Grader>,
    pub whole_programs: WholePrograms,
    /// Messages may quote the graders' sources. They may always quote a header.
    pub shows_graders: bool,
    /// Defined in every build, each as `NAME`.
    pub macros: Vec<String>,
    /// Files of answers may stand in for a program.
    pub takes_answers: bool,
}

/// The problem's own files, which are built together with each submission in one language.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Grader {
    /// One of its language's. `None` is every language that has no grader of its own.
    pub extension: Option<String>,
    /// It is only for the language that has this `shebang`.
    pub shebang: Option<String>,
    /// With their contents, so that no later edit changes a build.
    pub files: NamedFiles,
    /// The one of `files` that the program starts from. Without one, the submission starts it.
    pub main: Option<PathBuf>,
    /// What the grader imports the submission as, where its language goes by the names of files.
    pub submission_name: Option<String>,
    /// Lines of C to put before the submission.
    pub prelude: String,
}

/// Which submissions may do without a grader, where the problem has any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WholePrograms {
    /// Those in a language that has none.
    #[default]
    InOtherLanguages,
    Refused,
    /// Any that has a `main` of its own.
    Allowed,
}

impl SubmissionRules {
    /// Whether a source is built just as it would be with no problem at hand.
    pub fn is_plain(&self) -> bool {
        self.graders.is_empty() && self.macros.is_empty() && !self.takes_answers
    }

    /// Whether a source with no `main` can be a submission.
    pub fn takes_functions(&self) -> bool {
        self.graders.iter().any(|grader| grader.main.is_some())
    }

    /// Whether a grader imports the submission under this name.
    pub fn imports(&self, stem: &str) -> bool {
        self.graders.iter().any(|grader| grader.submission_name.as_deref() == Some(stem))
    }

    /// Whether a file of this name is a contestant's copy of a grader, which ours would replace.
    pub fn supplies(&self, file: &str) -> bool {
        // A student may well call their own program `main`.
        !file.to_lowercase().starts_with("main.")
            && self.graders.iter().any(|grader| grader.main.as_deref() == Some(file.as_ref()))
    }

    /// Enough to sort out what is handed in, but not to build it.
    pub fn without_sources(&self) -> Self {
        let bare = |grader: &Grader| Grader {
            files: Vec::new(),
            prelude: String::new(),
            ..grader.clone()
        };
        Self { graders: self.graders.iter().map(bare).collect(), ..self.clone() }
    }

    /// Whether a running submission could read something that its author is not to see.
    pub fn has_secret_grader(&self) -> bool {
        !self.shows_graders && self.graders.iter().any(|grader| !grader.files.is_empty())
    }

    pub fn grader_for(&self, language: &Language) -> Option<&Grader> {
        let fits = |grader: &&Grader| {
            grader.extension.as_ref().is_none_or(|it| language.extensions.contains(it))
                && (grader.shebang.is_none() || grader.shebang == language.shebang)
        };
        self.graders
            .iter()
            .filter(fits)
            .min_by_key(|it| (it.extension.is_none(), it.shebang.is_none()))
    }

    /// A digest that changes with these rules too. Plain rules leave it as it is.
    pub fn added_to(&self, digest: Digest) -> Digest {
        if self.is_plain() { digest } else { Digest::of(&(digest, self)) }
    }

    /// For a reference or a brute force, which may be a function or a whole program.
    pub fn in_either_form(&self) -> Self {
        Self { whole_programs: WholePrograms::Allowed, takes_answers: false, ..self.clone() }
    }
}
