//! Keeps builds and other answers between runs.
//!
//! An entry is one file: a line of JSON, the files that it lists, and a checksum of all that and
//! the key. It appears by renaming, and is copied out before use, so no program runs from the cache
//! and no other judge can take a build away from under us. Whatever goes wrong here is a miss.

use std::env;
use std::fs::{self, DirBuilder, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::folder;
use crate::sandbox::Sandbox;

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 512 << 20;
const MAX_ENTRY_BYTES: u64 = MAX_BYTES / 4;
const MAX_HEADER_BYTES: u64 = 4 << 20;
/// The least that an entry takes on disk.
const BLOCK: u64 = 4096;
/// Old entries go at our first write and after every so many bytes, to make room for the next.
const SWEEP_EVERY: u64 = MAX_BYTES / 16;

/// The user's cache folder for `judge`, if there is one. It may be read-only.
pub fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let usual = || Some(env::home_dir().filter(|home| home.is_absolute())?.join(".cache"));
    Some(chosen.or_else(usual)?.join("judge"))
}

/// A hash of everything that an entry depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(String);

impl Key {
    pub fn of(kind: &str, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hash = Sha256::new();
        hash.update(format!("{kind} {FORMAT}"));
        for part in parts {
            hash.update((part.as_ref().len() as u64).to_le_bytes());
            hash.update(part);
        }
        Self(crate::model::hex(&hash.finalize()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Serialize, Deserialize)]
struct Header<T> {
    format: u32,
    value: T,
    files: Vec<(PathBuf, u64)>,
}

pub struct Cache {
    root: Option<PathBuf>,
    sandbox: Sandbox,
    unswept: AtomicU64,
}

impl Cache {
    pub fn open(sandbox: Sandbox) -> Self {
        let root = cache_folder();
        root.iter().for_each(|root| sandbox.hide(root));
        Self { root, sandbox, unswept: AtomicU64::new(SWEEP_EVERY) }
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        self.read(key, None).ok()
    }

    pub fn remember(&self, key: &Key, value: &impl Serialize) {
        let _ = self.write(key, value, None);
    }

    /// After a miss, `into` may hold part of a damaged entry.
    pub fn restore<T: DeserializeOwned>(&self, key: &Key, into: &Path) -> Option<T> {
        self.read(key, Some(into)).ok()
    }

    pub fn store(&self, key: &Key, value: &impl Serialize, files_in: &Path) {
        let _ = self.write(key, value, Some(files_in));
    }

    fn entries(&self) -> io::Result<PathBuf> {
        Ok(self.root.as_ref().ok_or(io::ErrorKind::NotFound)?.join("builds"))
    }

    fn read<T: DeserializeOwned>(&self, key: &Key, into: Option<&Path>) -> io::Result<T> {
        let damaged = || io::Error::from(io::ErrorKind::InvalidData);
        let path = self.entries()?.join(key.as_str());
        if !path.is_file() {
            return Err(damaged());
        }
        let mut entry = BufReader::new(File::open(path)?);
        let mut line = Vec::new();
        entry.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)?;
        let header: Header<T> = serde_json::from_slice(&line)?;
        let mut hash = Sha256::new_with_prefix(key.as_str()).chain_update(&line);
        for (name, length) in &header.files {
            if !name.components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(damaged());
            }
            let mut file = folder::create(into.ok_or_else(damaged)?, name)?;
            copy_hashing(&mut entry, &mut file, *length, &mut hash)?;
        }
        let mut checksum = [0; 32];
        entry.read_exact(&mut checksum)?;
        if header.format != FORMAT || hash.finalize()[..] != checksum {
            return Err(damaged());
        }
        // The sweep goes by this time. A read-only cache is still worth reading.
        let _ = entry.get_ref().set_modified(SystemTime::now());
        Ok(header.value)
    }

    fn write(&self, key: &Key, value: &impl Serialize, from: Option<&Path>) -> io::Result<()> {
        let files = from.map(folder::list).transpose()?.unwrap_or_default();
        let size = BLOCK + files.iter().map(|(_, length)| length).sum::<u64>();
        if size > MAX_ENTRY_BYTES {
            return Ok(());
        }
        let entries = self.entries()?;
        if !entries.is_dir() {
            DirBuilder::new().recursive(true).mode(0o700).create(&entries)?;
            self.root.iter().for_each(|root| self.sandbox.hide(root));
        }
        if self.unswept.fetch_add(size, Ordering::Relaxed) + size > SWEEP_EVERY {
            self.unswept.store(0, Ordering::Relaxed);
            sweep(&entries, MAX_BYTES - SWEEP_EVERY - size)?;
        }

        let header = Header { format: FORMAT, value, files };
        let line = serde_json::to_string(&header)? + "\n";
        let mut hash = Sha256::new_with_prefix(key.as_str()).chain_update(&line);
        let mut draft = BufWriter::new(tempfile::NamedTempFile::new_in(&entries)?);
        draft.write_all(line.as_bytes())?;
        for ((name, length), from) in header.files.iter().zip(from.into_iter().cycle()) {
            let mut file = BufReader::new(File::open(from.join(name))?);
            copy_hashing(&mut file, &mut draft, *length, &mut hash)?;
        }
        draft.write_all(&hash.finalize())?;
        draft.into_inner()?.persist(entries.join(key.as_str()))?;
        Ok(())
    }
}

fn copy_hashing(
    from: &mut impl BufRead,
    to: &mut impl Write,
    mut length: u64,
    hash: &mut Sha256,
) -> io::Result<()> {
    let mut buffer = vec![0; length.min(256 << 10) as usize];
    while length > 0 {
        let count = length.min(buffer.len() as u64);
        let chunk = &mut buffer[..count as usize];
        from.read_exact(chunk)?;
        hash.update(&*chunk);
        to.write_all(chunk)?;
        length -= count;
    }
    Ok(())
}

/// Keeps the most recently used entries that fit in `room`.
fn sweep(entries: &Path, mut room: u64) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let found = entry.metadata().ok()?;
        Some((found.modified().ok()?, found.len().max(BLOCK), entry.path()))
    };
    let mut found: Vec<_> = fs::read_dir(entries)?.flatten().filter_map(describe).collect();
    found.sort();
    for (_, size, path) in found.into_iter().rev() {
        if size > room {
            // Another judge may have been quicker.
            let _ = fs::remove_file(path);
        }
        room = room.saturating_sub(size);
    }
    Ok(())
}
