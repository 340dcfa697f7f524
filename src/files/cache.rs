//! Keeps builds, generated cases and other results between runs, by a digest of what made them.
//!
//! An entry is one file: its contents, and then a checksum of those and of its key. It appears by
//! renaming, so judges can share a cache. An entry that is damaged or unreadable is a miss.
//!
//! A file that is too large to be summed at each use is attached to an entry, and ages with it. Its
//! name is the entry's, a dot, and more.

use std::env;
use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::path::create_private_folder;
use super::{atomic, data, workspace};
use crate::model::{ByteSize, CancelToken, Data, Digest, Fault};

/// The length of a digest as text.
const CHECKSUM_LENGTH: usize = 32;
/// The least that an entry takes on disk.
const BLOCK: u64 = 4096;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// The user's cache folder for `judge`, if there is one. It may be read-only.
pub fn folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let usual = || Some(env::home_dir().filter(|home| home.is_absolute())?.join(".cache"));
    Some(chosen.or_else(usual)?.join("judge"))
}

pub struct Cache {
    folder: Option<PathBuf>,
    pub capacity: ByteSize,
    /// An entry that was used this recently stays, even past the capacity.
    grace: Duration,
    /// How many more bytes may be written before old entries have to make room.
    room: AtomicU64,
}

impl Cache {
    /// Builds are copied out before they run, so any of them may be dropped at any time.
    pub fn of_builds() -> Self {
        Self::open("builds", ByteSize::mib(512), Duration::ZERO)
    }

    /// Inputs and answers are read where they lie, so another judge may still need a recent one.
    pub fn of_problems() -> &'static Self {
        static CACHE: LazyLock<Cache> =
            LazyLock::new(|| Cache::open("problems-1", ByteSize::mib(2048), DAY));
        &CACHE
    }

    /// Texts that a report had to cut. The user may still be reading a recent one.
    pub fn of_cut_texts() -> &'static Self {
        static CACHE: LazyLock<Cache> =
            LazyLock::new(|| Cache::open("texts", ByteSize::mib(256), Duration::from_mins(10)));
        &CACHE
    }

    /// A build whose precompiled header is dropped under it is done again without.
    pub fn of_headers() -> &'static Self {
        static CACHE: LazyLock<Cache> =
            LazyLock::new(|| Cache::open("headers", ByteSize::mib(1024), Duration::ZERO));
        &CACHE
    }

    fn open(name: &str, capacity: ByteSize, grace: Duration) -> Self {
        Self { folder: folder().map(|cache| cache.join(name)), capacity, grace, room: 0.into() }
    }

    pub fn get(&self, key: Digest) -> Option<Data> {
        let path = self.folder.as_ref()?.join(key.to_string());
        let file = path.is_file().then(|| File::open(&path).ok())??;
        let length = file.metadata().ok()?.len().checked_sub(CHECKSUM_LENGTH as u64)?;
        let mut stored = [0; CHECKSUM_LENGTH];
        file.read_exact_at(&mut stored, length).ok()?;
        // Its age decides when it is dropped. A read-only cache is still worth reading.
        let _ = file.set_modified(SystemTime::now());
        let contents = Data::Truncated(path, CHECKSUM_LENGTH as u64);
        (checksum(key, &contents).ok()?.as_bytes() == stored).then_some(contents)
    }

    /// The result is a file that is not held open. Where the cache cannot take it, it lasts for this run.
    pub fn get_or_make(
        &self,
        key: Digest,
        make: impl FnOnce() -> Result<Data, Fault>,
    ) -> Result<Data, Fault> {
        if let Some(known) = self.get(key) {
            return Ok(known);
        }
        let made = make()?;
        self.put(key, std::slice::from_ref(&made)).or_else(|_| {
            let path = workspace::root()?.join(key.to_string());
            atomic::write_with(&path, |file| data::copy(&made, file)).map(|()| Data::File(path))
        })
    }

    /// Stores `parts` one after another. The stored copy holds no file open.
    pub fn put(&self, key: Digest, parts: &[Data]) -> io::Result<Data> {
        let mut draft = self.draft(parts)?;
        draft.write_all(checksum(key, &Data::File(draft.path().to_owned()))?.as_bytes())?;
        Ok(Data::Truncated(self.enter(draft, &key.to_string())?, CHECKSUM_LENGTH as u64))
    }

    /// Stores `text` for a person to open, so with no checksum and under a short name.
    pub fn put_for_reader(&self, text: &Data) -> io::Result<PathBuf> {
        let name = format!("{:.10}.txt", data::digest(text)?);
        self.enter(self.draft(std::slice::from_ref(text))?, &name)
    }

    fn draft(&self, parts: &[Data]) -> io::Result<NamedTempFile> {
        let mut draft = BufWriter::new(NamedTempFile::new_in(self.made_folder()?)?);
        parts.iter().try_for_each(|part| data::copy(part, &mut draft))?;
        Ok(draft.into_inner()?)
    }

    fn enter(&self, draft: NamedTempFile, name: &str) -> io::Result<PathBuf> {
        let folder = self.made_folder()?;
        let path = folder.join(name);
        self.make_room(folder, draft.persist(&path)?.metadata()?.len());
        Ok(path)
    }

    /// Stores a copy of `original` beside the entry `key`, in place of any earlier one. It has no
    /// checksum, so the entry must tell whether it is intact. Hold the entry's [`lock`](Self::lock).
    pub fn attach(&self, key: Digest, original: &Path, extension: &str) -> io::Result<PathBuf> {
        let (folder, prefix, suffix) =
            (self.made_folder()?, format!("{key}."), format!(".{extension}"));
        for earlier in fs::read_dir(folder)?.flatten() {
            let name = earlier.file_name().to_string_lossy().into_owned();
            if name.starts_with(&prefix) && name.ends_with(&suffix) {
                fs::remove_file(earlier.path())?;
            }
        }
        // The name is new, since a sandbox may still hold the earlier file under the old one.
        let mut copy =
            tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(folder)?;
        let length = io::copy(&mut File::open(original)?, copy.as_file_mut())?;
        // Root's programs run under another id.
        copy.as_file().set_permissions(Permissions::from_mode(0o644))?;
        // After a crash, a file that was not on the disk yet could look whole.
        copy.as_file().sync_all()?;
        let (_, path) = copy.keep()?;
        self.make_room(folder, length);
        Ok(path)
    }

    /// Keeps other threads and judges from making the entry `key`, until the result is dropped.
    pub fn lock(&self, key: Digest, patience: Duration, cancel: &CancelToken) -> Option<File> {
        let file = File::create(self.made_folder().ok()?.join(format!("{key}.lock"))).ok()?;
        let began = Instant::now();
        while cancel.check().is_ok() && began.elapsed() < patience {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
                // Where files cannot be locked, the work is at worst done twice.
                Ok(()) | Err(TryLockError::Error(_)) => return Some(file),
            }
        }
        None
    }

    pub fn has_room(&self, needed: ByteSize) -> bool {
        self.folder.as_ref().is_some_and(|folder| has_room(folder, needed))
    }

    fn made_folder(&self) -> io::Result<&Path> {
        let folder = self.folder.as_ref().ok_or(io::ErrorKind::NotFound)?;
        create_private_folder(folder)?;
        Ok(folder)
    }

    /// Call this after `length` bytes were stored.
    fn make_room(&self, folder: &Path, length: u64) {
        let take_room = |room: u64| room.checked_sub(length + BLOCK);
        if self.room.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take_room).is_err() {
            let room = self.capacity.bytes() / 16;
            self.room.store(room, Ordering::Relaxed);
            drop_oldest(folder, self.capacity.bytes() - room, self.grace);
        }
    }

    pub fn recall<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        serde_json::from_reader(data::open(&self.get(key)?).ok()?).ok()
    }

    /// A value that cannot be stored is worked out again next time.
    pub fn remember(&self, key: Digest, value: &impl Serialize) {
        let _ = serde_json::to_vec(value).map(|json| self.put(key, &[json.into()]));
    }
}

/// Whether the disk under `folder` has this much free.
pub fn has_room(folder: &Path, needed: ByteSize) -> bool {
    let disk = rustix::fs::statvfs(folder);
    disk.is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) >= needed.bytes())
}

fn checksum(key: Digest, contents: &Data) -> io::Result<String> {
    Ok(Digest::of(&(key, data::digest(contents)?)).to_string())
}

/// Keeps the most recently used entries that fit in `bytes`, and all that were used within `grace`.
fn drop_oldest(folder: &Path, bytes: u64, grace: Duration) {
    let describe = |entry: fs::DirEntry| {
        let found = entry.metadata().ok()?;
        let name = entry.file_name();
        let key = name.to_str()?.split_once('.').map(|(key, _)| key).filter(|key| !key.is_empty());
        let owner = key.and_then(|key| folder.join(key).metadata().ok());
        let age = owner.as_ref().unwrap_or(&found).modified().ok()?.elapsed().unwrap_or_default();
        Some((age, found.len().max(BLOCK), entry.path()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.filter_map(describe).collect();
    entries.sort();
    let mut held = 0;
    for (age, size, path) in entries {
        held += size;
        if held > bytes && age >= grace {
            // Another judge may have been quicker.
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_drops_its_oldest_entries_but_none_in_recent_use() {
        let folder = tempfile::tempdir().unwrap();
        let entries = [("fresh", 0), ("old", 2), ("oldest", 3)].map(|(name, days)| {
            let path = folder.path().join(name);
            File::create(&path).unwrap().set_modified(SystemTime::now() - DAY * days).unwrap();
            path
        });
        drop_oldest(folder.path(), 2 * BLOCK, DAY);
        assert_eq!(entries.each_ref().map(|path| path.exists()), [true, true, false]);
        drop_oldest(folder.path(), 0, DAY);
        assert_eq!(entries.each_ref().map(|path| path.exists()), [true, false, false]);
    }

    #[test]
    fn an_attached_file_is_as_old_as_its_entry() {
        let folder = tempfile::tempdir().unwrap();
        let files = [("a", 0), ("a.1.gch", 9), ("b", 2), ("b.1.gch", 0)].map(|(name, days)| {
            let path = folder.path().join(name);
            File::create(&path).unwrap().set_modified(SystemTime::now() - DAY * days).unwrap();
            path
        });
        drop_oldest(folder.path(), 2 * BLOCK, Duration::ZERO);
        assert_eq!(files.each_ref().map(|path| path.exists()), [true, true, false, false]);
    }
}
