//! A page for each contestant, which shows nobody else.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use askama::Template;

use super::class::Class;
use super::listing::Listing;
use super::marks::ShownTotal;
use super::section::{ProblemSection, Reader};
use crate::files::{atomic, data};
use crate::model::{Contestant, Data, Fault, Feedback, Row, RunReport, Step};

/// Every page that we write has this in its head. A file without it is never removed.
const SIGNATURE: &[u8] = br#"<meta name="generator" content="judge">"#;

#[derive(Template)]
#[template(path = "feedback.html", config = "src/report/grading/askama.toml")]
struct FeedbackPage<'a> {
    contestant: &'a Contestant,
    total: ShownTotal<'a>,
    feedback: Feedback,
    sections: Vec<ProblemSection<'a>>,
}

pub struct PageFolder(PathBuf);

impl PageFolder {
    pub fn open(path: PathBuf) -> Result<Self, Fault> {
        fs::create_dir_all(&path).step(format_args!("create {}", path.display()))?;
        atomic::remove_drafts(&path);
        Ok(Self(path))
    }

    pub fn write(
        &self,
        name: &str,
        class: &Class,
        row: &Row,
        reports: Vec<RunReport>,
    ) -> Result<(), Fault> {
        let (book, mut sections) = (class.book, Vec::new());
        for ((column, mark), report) in book.columns.iter().zip(&row.marks).zip(reports) {
            let mut section = ProblemSection::new(
                column,
                mark,
                report,
                Reader::Contestant(book.feedback),
                book.contest_scoring,
            );
            section.listings = class.sources(mark)?.iter().map(Listing::of).collect();
            sections.push(section);
        }
        let page = FeedbackPage {
            contestant: &row.contestant,
            total: ShownTotal::of(book, row),
            feedback: book.feedback,
            sections,
        };
        let path = self.0.join(name);
        let html = page.render().step(format_args!("write {}", path.display()))?;
        // An unchanged page keeps its time, which tells the teacher whose to send again.
        atomic::write_if_changed(&path, html.as_bytes())
    }

    /// Removes the pages of contestants who are no longer in the class.
    pub fn remove_all_but(&self, names: &[String]) -> Result<(), Fault> {
        // Where the file system ignores case, a page may be listed under an earlier spelling.
        let current: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
        let step = format!("tidy {}", self.0.display());
        for entry in fs::read_dir(&self.0).step(&step)? {
            let entry = entry.step(&step)?;
            let is_ours = || {
                entry.file_type().is_ok_and(|kind| kind.is_file())
                    && data::head(&Data::File(entry.path()), 512)
                        .is_ok_and(|head| memchr::memmem::find(&head, SIGNATURE).is_some())
            };
            if !current.contains(&entry.file_name().to_string_lossy().to_lowercase()) && is_ours() {
                fs::remove_file(entry.path()).step(&step)?;
            }
        }
        Ok(())
    }
}
