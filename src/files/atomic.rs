//! Writes a file, or a folder of files, whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use crate::model::{Fault, Step};

const DRAFT_PREFIX: &str = ".judge-draft-";

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    write_with(path, |file| file.write_all(bytes))
}

pub fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    if fs::read(path).is_ok_and(|old| old == bytes) { Ok(()) } else { write(path, bytes) }
}

pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Fault> {
    replace(path, fill).step(format_args!("write {}", path.display()))
}

/// Only its owner can ever read it, and it is on the disk when this returns.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    let write = || {
        let mut draft = private_draft(path)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        Ok::<_, io::Error>(draft.persist(path)?)
    };
    write().map(drop).step(format_args!("write {}", path.display()))
}

/// An empty file that only its owner can read, and that can take the place of `path`.
pub fn private_draft(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(parent_of(path))
}

/// Fails with `AlreadyExists` if anything has that name, even a broken link.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft_of(path, |file| file.write_all(bytes))?.persist_noclobber(path)?;
    Ok(())
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    draft_of(path, fill)?.persist(path)?;
    Ok(())
}

fn draft_of(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(parent_of(path))?;
    let mut writer = BufWriter::new(draft.as_file_mut());
    fill(&mut writer)?;
    writer.into_inner()?;
    Ok(draft)
}

/// Removes the drafts that a killed run left in `folder`. Nobody else may be writing there.
pub fn remove_drafts(folder: &Path) {
    for draft in drafts_in(folder) {
        let _ = fs::remove_file(draft);
    }
}

/// Files that wait in a hidden folder until all of them are written.
pub struct DraftFolder {
    target: PathBuf,
    draft: TempDir,
    /// Tells this draft from one that a killed run left.
    _lock: File,
}

impl DraftFolder {
    /// Also removes the drafts that killed runs left in and beside `target`.
    pub fn of(target: &Path) -> io::Result<Self> {
        let parent = parent_of(target);
        remove_abandoned(target);
        remove_abandoned(parent);
        // A folder that exists may be on another disk than its parent.
        Self::in_folder(if target.is_dir() { target } else { parent }, target)
    }

    /// For [`Self::publish_new`]. It never looks into `target`, whatever has that name.
    pub fn beside(target: &Path) -> io::Result<Self> {
        remove_abandoned(parent_of(target));
        Self::in_folder(parent_of(target), target)
    }

    fn in_folder(place: &Path, target: &Path) -> io::Result<Self> {
        fs::create_dir_all(place)?;
        let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(place)?;
        let lock = File::open(draft.path())?;
        // Where folders cannot be locked, no other run gets the lock either.
        let _ = lock.lock();
        Ok(Self { target: target.to_owned(), draft, _lock: lock })
    }

    /// `name` is the file's path below the target.
    pub fn write_with(
        &self,
        name: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Fault> {
        let path = self.draft.path().join(name);
        let attempt = || {
            fs::create_dir_all(parent_of(&path))?;
            let mut writer = BufWriter::new(File::create(&path)?);
            fill(&mut writer)?;
            writer.flush()
        };
        attempt().step(format_args!("write {}", self.target.join(name).display()))
    }

    /// For those who may read it.
    pub fn make_executable(&self, name: &Path) -> Result<(), Fault> {
        let path = self.draft.path().join(name);
        let mode = path.metadata().map(|file| file.permissions().mode());
        mode.and_then(|mode| {
            fs::set_permissions(&path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
        })
        .step(format_args!("write {}", self.target.join(name).display()))
    }

    /// The folder appears whole. False if something has taken its name: a rename replaces no file, no
    /// link and no folder with anything in it.
    pub fn publish_new(self) -> Result<bool, Fault> {
        match fs::rename(self.draft.path(), &self.target) {
            Err(_) if self.target.symlink_metadata().is_ok() => Ok(false),
            renamed => renamed.map(|()| true).step(format_args!("write {}", self.target.display())),
        }
    }

    /// A new folder appears whole. One that exists gets the files one by one, in the order of `names`.
    pub fn publish(self, names: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Fault> {
        if !self.target.exists() && fs::rename(self.draft.path(), &self.target).is_ok() {
            return Ok(());
        }
        names.into_iter().try_for_each(|name| {
            let path = self.target.join(&name);
            move_file(&self.draft.path().join(name), &path)
                .step(format_args!("write {}", path.display()))
        })
    }
}

fn remove_abandoned(folder: &Path) {
    for draft in drafts_in(folder).filter(|draft| draft.is_dir()) {
        if File::open(&draft).is_ok_and(|folder| folder.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(draft);
        }
    }
}

fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(parent_of(to))?;
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            replace(to, |file| io::copy(&mut File::open(from)?, file).map(drop))
        }
        moved => moved,
    }
}

fn drafts_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| is_draft(path))
}

pub fn is_draft(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()))
}

pub fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
