//! The files of an export, and how they are written as a folder or a zip.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::files::archive::{ZipMember, write_zip};
use crate::files::atomic::{self, DraftFolder};
use crate::files::data;
use crate::files::path::shown;
use crate::model::{ByteSize, Case, Data, Error, Refusal, Step, printable};

#[derive(Default)]
pub struct Package {
    files: BTreeMap<PathBuf, PackageFile>,
    /// In a zip, everything lies in this folder.
    pub(super) folder_in_zip: PathBuf,
    pub cases: usize,
    /// Printable.
    pub remarks: Vec<String>,
}

struct PackageFile {
    contents: Data,
    is_executable: bool,
}

impl Package {
    pub(super) fn add(&mut self, path: impl Into<PathBuf>, contents: impl Into<Data>) {
        let contents = contents.into();
        let is_executable = data::head(&contents, 4)
            .is_ok_and(|start| start.starts_with(b"#!/") || start == b"\x7fELF");
        self.files.insert(path.into(), PackageFile { contents, is_executable });
    }

    /// As `STEM.in`, and `STEM` with the answer's extension.
    pub(super) fn add_case(&mut self, stem: &str, answer_extension: &str, case: &Case) {
        let answer = case.answer.get().cloned().unwrap_or_default();
        for (extension, contents) in [("in", case.input.clone()), (answer_extension, answer)] {
            let file = PackageFile { contents, is_executable: false };
            self.files.insert(format!("{stem}.{extension}").into(), file);
        }
        self.cases += 1;
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.paths().any(|known| known.starts_with(path) || path.starts_with(known))
    }

    /// `name` made plain, and so changed that `folder` has no such entry yet.
    pub(super) fn free_name(&self, folder: &Path, name: &str) -> String {
        let mut names = std::iter::successors(Some(plain_name(name)), |it| Some(format!("_{it}")));
        names.find(|name| !self.has(&folder.join(name))).unwrap_or_default()
    }

    pub(super) fn remark(&mut self, remark: impl AsRef<str>) {
        let remark = printable(remark.as_ref().as_bytes());
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    pub(super) fn contents(&self) -> impl Iterator<Item = (&PathBuf, &Data)> {
        self.files.iter().map(|(path, file)| (path, &file.contents))
    }

    /// A zip may be the problem itself, and in a folder a stale case would be judged.
    pub fn require_free(out: &Path) -> Result<(), Refusal> {
        let is_empty_folder = out.read_dir().is_ok_and(|mut it| it.next().is_none());
        let is_free = !out.exists() || (is_empty_folder && !is_zip(out));
        match out.ancestors().skip(1).find(|above| above.is_file()) {
            Some(file) => Err(Refusal::new(
                format!("{} is no folder", shown(file)),
                "give --out another path",
            )),
            None if is_free => Ok(()),
            None => {
                let what = format!("{} is there already", shown(out));
                Err(Refusal::new(what, "remove it, or give --out a new folder or .zip"))
            }
        }
    }

    /// It appears whole, or not at all.
    pub fn write(&self, out: &Path) -> Result<(), Error> {
        let step = format!("write {}", shown(out));
        if is_zip(out) {
            out.parent().map_or(Ok(()), std::fs::create_dir_all).step(&step)?;
            return Ok(atomic::write_with(out, |file| self.write_zip(file))?);
        }
        let draft = DraftFolder::of(out).step(&step)?;
        for (path, file) in &self.files {
            draft.write_with(path, |mut to| data::copy(&file.contents, &mut to))?;
            if file.is_executable {
                draft.make_executable(path)?;
            }
        }
        Ok(draft.publish(self.paths())?)
    }

    /// Importers that read a zip as a stream need each size ahead of its file, which takes seeking.
    fn write_zip(&self, to: &mut dyn Write) -> io::Result<()> {
        let scratch = crate::files::workspace::root().map_err(io::Error::other)?;
        let members = self.files.iter().map(|(path, file)| ZipMember {
            path: self.folder_in_zip.join(path).to_string_lossy().into(),
            contents: file.contents.clone(),
            is_executable: file.is_executable,
        });
        let zip = write_zip(io::BufWriter::new(tempfile::tempfile_in(scratch)?), members)?;
        data::copy(&Data::Open(zip.into_inner()?.into()), to)
    }
}

fn is_zip(out: &Path) -> bool {
    out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// With only the characters that every format takes in a file's name.
pub fn plain_name(name: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "_.-".contains(it);
    let name = name.replace(|it| !is_plain(it), "_");
    if name.is_empty() || name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}

/// In the larger of the two units, those of KiB and of MiB, that makes it whole.
pub fn size_in(size: ByteSize, [kib, mib]: [&str; 2]) -> String {
    match size.as_kib() {
        count if count.is_multiple_of(1024) => format!("{}{mib}", count / 1024),
        count => format!("{count}{kib}"),
    }
}

/// As YAML takes any text.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
