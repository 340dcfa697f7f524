//! What a problem asks, as its setter wrote it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Statement {
    pub text: String,
    pub markup: Markup,
    /// Where the paths of its images start.
    pub folder: Option<PathBuf>,
    /// Where there is no other form of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pdf: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Markup {
    /// CommonMark with tables, footnotes and `$mathematics$`.
    #[default]
    Markdown,
    /// Markdown that was made from LaTeX, and may have lost some of its form.
    FromLatex,
    Plain,
}

impl Statement {
    pub fn of_markdown(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}
