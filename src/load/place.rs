//! Opens a problem's folder or zip.

use std::path::{Path, PathBuf};

use super::document::{shown, unreadable};
use super::listing::Folder;
use super::package;
use crate::files::{archive, data, workspace};
use crate::model::{Data, Error, Refusal, printable};
use crate::sandbox::Sandbox;

/// Where a problem's files can be read.
pub struct Place {
    pub name: String,
    pub root: PathBuf,
    /// The top folder, where this is an ICPC package.
    pub package: Option<Folder>,
    /// The zip that it was unpacked from, and into.
    unpacked: Option<(PathBuf, PathBuf)>,
}

impl Place {
    /// Hides the folder or the zip from every later program.
    pub fn open(path: &Path, sandbox: &Sandbox) -> Result<Self, Error> {
        let mut root = path.canonicalize().map_err(|error| unreadable(path, &error))?;
        if root.is_file() && root.file_name().is_some_and(|name| name == "problem.yaml") {
            root.pop();
        }
        sandbox.hide(&root);
        let name = if root.is_dir() { root.file_name() } else { root.file_stem() }
            .map(|name| printable(name.as_encoded_bytes()));
        let mut unpacked = None;
        if !root.is_dir() {
            if !root.is_file()
                || !data::head(&Data::File(root.clone()), 2).is_ok_and(|start| start == b"PK")
            {
                let what = format!("{} is neither a folder nor a zip", shown(path));
                return Err(
                    Refusal::new(what, "name the folder or the zip that holds the cases").into()
                );
            }
            let into = workspace::folder("problem")?.keep();
            for (entry, why) in archive::unpack(&root, &into)? {
                if matters(&entry) {
                    let what =
                        format!("cannot unpack {} from {}: {why}", shown(&entry), shown(path));
                    return Err(Refusal::new(what, "zip it again with the file itself").into());
                }
            }
            unpacked = Some((std::mem::replace(&mut root, into.clone()), into));
        }
        let mut top = Folder::read(&root)?;
        while let ([only], Some(_)) = (top.entries.as_slice(), &unpacked)
            && only.is_folder
            && !only.is_link
            && !super::folder::is_sample(&only.name)
            && !package::is_package(&top)?
        {
            root = only.path.clone();
            top = Folder::read(&root)?;
        }
        let package = package::is_package(&top)?.then_some(top);
        Ok(Self { name: name.unwrap_or_else(|| "problem".into()), root, package, unpacked })
    }

    /// Names files by the zip that the user knows, rather than by where they were unpacked.
    pub fn reword(&self, text: &mut String) {
        if let Some((zip, into)) = &self.unpacked {
            *text = text.replace(&shown(into), &shown(zip));
        }
    }
}

/// Whether judging could differ without this file.
fn matters(entry: &Path) -> bool {
    const FOR_READERS: [&str; 7] = [
        "statement",
        "problem_statement",
        "solution",
        "problem_slide",
        "attachments",
        "generators",
        "__MACOSX",
    ];
    let is_aside = |name: &std::ffi::OsStr| FOR_READERS.iter().any(|folder| name == *folder);
    !entry.iter().any(is_aside)
}
