//! Reads a statement from a file.

use std::path::Path;

use super::document::Document;
use crate::model::{Markup, Refusal, Statement};
use crate::source::extension_of;
use crate::statement::latex_to_markdown;

pub fn read(path: &Path) -> Result<Statement, Refusal> {
    Ok(of_file(path, Document::read(path)?.text))
}

/// The extension tells what `text` is written in.
pub fn of_file(path: &Path, text: String) -> Statement {
    let (text, markup) = match extension_of(path).as_str() {
        "txt" => (text, Markup::Plain),
        "tex" => (latex_to_markdown(&text), Markup::FromLatex),
        _ => (text, Markup::Markdown),
    };
    Statement { text, markup, folder: path.parent().map(Path::to_owned), pdf: None }
}
