//! Paths in messages, and paths that must stay inside a folder.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use crate::model::{Finding, printable};

/// Each folder that a zip was unpacked into, with the zip.
static UNPACKED: RwLock<Vec<(PathBuf, PathBuf)>> = RwLock::new(Vec::new());

/// From now on, messages name the files in `folder` by the zip that the user knows.
pub fn show_as(folder: &Path, zip: &Path) {
    UNPACKED.write().unwrap_or_else(PoisonError::into_inner).push((folder.into(), zip.into()));
}

/// Printable, and relative to the working folder where it lies below that.
pub fn shown(path: &Path) -> String {
    let unpacked = UNPACKED.read().unwrap_or_else(PoisonError::into_inner);
    let zipped: Option<PathBuf> = unpacked.iter().find_map(|(folder, zip)| {
        Some(zip.iter().chain(path.strip_prefix(folder).ok()?).collect())
    });
    let path = zipped.as_deref().unwrap_or(path);
    let here = std::env::current_dir().unwrap_or_default();
    let short = path.strip_prefix(here).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    let short = if short.as_os_str().is_empty() { Path::new(".") } else { short };
    printable(short.as_os_str().as_encoded_bytes())
}

/// A finding whose message starts with the file's name.
pub fn about(path: &Path, fault: &str) -> Finding {
    Finding::new(format!("{} {fault}", shown(path))).at(path.to_owned())
}

/// How many names two walks along paths have in common before they part.
pub fn shared_names<'a>(
    one: impl Iterator<Item = &'a OsStr>,
    other: impl Iterator<Item = &'a OsStr>,
) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}

/// Whether it stays inside whatever folder it is joined to.
pub fn is_inside(relative: &Path) -> bool {
    relative.components().all(|part| matches!(part, Component::Normal(_)))
}

/// With any missing parents. Only its owner can look into a new one.
pub fn create_private_folder(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::DirBuilderExt;
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}
