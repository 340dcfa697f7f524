//! Keeps a problem's files from programs, wherever its links lead.

use std::io;
use std::path::{Path, PathBuf};

use super::document::unreadable;
use super::listing::Entry;
use crate::model::Refusal;
use crate::sandbox::Sandbox;

/// A problem's folder, hidden from every later program.
#[derive(Clone, Copy)]
pub struct Hidden<'a> {
    root: &'a Path,
    sandbox: &'a Sandbox,
}

impl<'a> Hidden<'a> {
    pub fn new(root: &'a Path, sandbox: &'a Sandbox) -> Self {
        sandbox.hide(root);
        Self { root, sandbox }
    }

    /// The path of a case's file or folder. Where that is a link out of the problem's folder, its
    /// target is hidden too.
    pub fn take(self, entry: &Entry) -> Result<PathBuf, Refusal> {
        if entry.is_link {
            let broken = |error| Refusal {
                help: "it is a link; restore the file that it leads to".into(),
                ..unreadable(&entry.path, &error)
            };
            let target = entry.path.canonicalize().map_err(broken)?;
            if !target.is_file() && !target.is_dir() {
                return Err(broken(io::Error::other("it is not a regular file")));
            }
            if !target.starts_with(self.root) {
                self.sandbox.hide(&target);
            }
        }
        Ok(entry.path.clone())
    }
}
