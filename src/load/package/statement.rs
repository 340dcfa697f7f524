//! Finds a package's statement.

use super::constants::Constants;
use crate::load::document::Document;
use crate::load::listing::{ListedFile, Listing};
use crate::load::statement::of_file;
use crate::model::{Markup, Refusal, Statement, printable};
use crate::statement::fenced;

/// With any sample interactions, and the title that it gives itself. A statement changes no verdict,
/// so one that cannot be read is left out.
pub fn read(top: &Listing, constants: &Constants) -> Result<(Statement, Option<String>), Refusal> {
    let folders = [top.inside("statement")?, top.inside("problem_statement")?];
    let files = folders.iter().chain([top]).flat_map(Listing::files);
    let files: Vec<_> = files.filter(|file| file.name.starts_with("problem.")).collect();
    let of_kind = |kinds: &[&str]| {
        let is_english = |file: &ListedFile| matches!(file.split().0, "problem" | "problem.en");
        let fitting = files.iter().filter(|file| kinds.contains(&file.split().1.as_str()));
        fitting.min_by_key(|file| !is_english(file)).copied()
    };
    let text_of = |file: &ListedFile| Some(Document::read(&file.path).ok()?.text);
    let (mut statement, mut title) = (Statement::default(), None);
    if let Some(file) = of_kind(&["md", "tex", "txt"]) {
        let filled = text_of(file).and_then(|text| constants.fill(text.as_bytes()));
        let mut text = String::from_utf8_lossy(&filled.unwrap_or_default()).into_owned();
        if file.split().1 == "tex" {
            (title, text) = (title_in(&text), with_constants(&text, constants));
        }
        statement = of_file(&file.path, text);
    } else if let Some(file) = of_kind(&["pdf", "html"]) {
        statement.text = format!("The statement is in {}.", file.name);
        statement.pdf = (file.split().1 == "pdf").then(|| file.path.clone());
    }
    let samples = top.inside("data")?.inside("sample")?;
    for file in samples.files().filter(|file| file.split().1 == "interaction") {
        if let Some(said) = text_of(file) {
            let said = if statement.markup == Markup::Plain { said } else { fenced("", &said) };
            let (name, text) = (file.split().0, statement.text.trim_end());
            statement.text =
                format!("{text}\n\nSample interaction {name} (< is read, > is written)\n\n{said}");
        }
    }
    Ok((Statement { text: statement.text.trim().to_owned(), ..statement }, title))
}

fn title_in(latex: &str) -> Option<String> {
    let name = latex.lines().find_map(|line| line.trim().strip_prefix("\\problemname{"))?;
    Some(printable(name.strip_suffix('}')?.as_bytes()))
        .filter(|name| !name.is_empty() && !name.starts_with('\\'))
}

fn with_constants(latex: &str, constants: &Constants) -> String {
    let mut pieces = latex.split("\\constant{");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
        text + constants.0.get(name).map_or(name, String::as_str) + rest
    })
}
