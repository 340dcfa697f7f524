//! What varies from one build to the next.

use std::path::PathBuf;

use crate::model::SubmissionRules;

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    pub sanitize: bool,
    pub allow_read: Vec<PathBuf>,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The user wrote the program, so it is built with what their folder and environment offer.
    pub is_users_own: bool,
    /// The key of the language that a contestant chose for a project.
    pub language: Option<String>,
    pub keeps_every_error: bool,
    /// No mark rests on its compile error, so that is not made sure of.
    pub is_mutant: bool,
    pub rules: SubmissionRules,
}

impl BuildOptions {
    /// The same, for a submission to a problem that has these rules.
    pub fn under(&self, rules: &SubmissionRules) -> Self {
        let defines = [&rules.macros[..], &self.defines].concat();
        Self { defines, rules: rules.clone(), ..self.clone() }
    }
}
