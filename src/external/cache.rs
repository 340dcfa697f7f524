//! Keeps generated inputs, computed answers and derived time limits between runs.
//!
//! An entry is a file named by a hash of all that made it, beside a seal that holds a hash of its
//! bytes. A damaged entry is made again, and one that cannot be stored lives in the workspace.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::{Duration, SystemTime};

use super::Digest;
use crate::files::{atomic, data, workspace};
use crate::model::{ByteSize, Data, Fault, Step};
use crate::sandbox::Sandbox;
use crate::toolchain::cache_folder;

const CAPACITY: ByteSize = ByteSize::mib(2048);
/// Another judge may still be reading an entry that was used more recently.
const GRACE: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone)]
pub struct Cache {
    folder: Option<PathBuf>,
    tidied: Arc<Once>,
}

impl Cache {
    /// Hides it from every later program.
    pub fn open(sandbox: &Sandbox) -> Self {
        let folder = cache_folder().map(|cache| cache.join("problems-1"));
        folder.iter().for_each(|folder| sandbox.hide(folder));
        Self { folder, tidied: Arc::new(Once::new()) }
    }

    pub fn get(&self, key: &Digest) -> Option<Data> {
        let path = self.folder.as_ref()?.join(key.clone().hex());
        let seal = fs::read_to_string(seal_of(&path)).ok()?;
        // Its age decides when it is dropped; in a read-only cache nothing is.
        File::open(&path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        let entry = Data::File(path);
        (key.clone().data(&entry).ok()?.hex() == seal).then_some(entry)
    }

    /// Returns the stored copy, which holds no file open.
    pub fn put(&self, key: &Digest, contents: &Data) -> Result<Data, Fault> {
        let name = key.clone().hex();
        let store = |folder: &Path| {
            let path = folder.join(&name);
            atomic::write_with(&path, |file| data::copy(contents, file))?;
            Ok::<_, Fault>(path)
        };
        let lasting = |folder: &Path| {
            let mut builder = DirBuilder::new();
            builder
                .recursive(true)
                .create(folder.parent().unwrap_or(folder))
                .step("make the cache")?;
            builder.mode(0o700).create(folder).step("make the cache")?;
            self.tidied.call_once(|| tidy(folder, CAPACITY));
            let path = store(folder)?;
            atomic::write(&seal_of(&path), key.clone().data(contents)?.hex().as_bytes())?;
            Ok::<_, Fault>(path)
        };
        match self.folder.as_deref().map(lasting) {
            Some(Ok(path)) => Ok(Data::File(path)),
            _ => store(&workspace::root()?).map(Data::File),
        }
    }

    pub fn get_or_make(
        &self,
        key: &Digest,
        make: impl FnOnce() -> Result<Data, Fault>,
    ) -> Result<Data, Fault> {
        self.get(key).map_or_else(|| self.put(key, &make()?), Ok)
    }
}

fn seal_of(entry: &Path) -> PathBuf {
    entry.with_extension("seal")
}

/// Drops the entries that have gone unused longest, until the rest fit.
fn tidy(folder: &Path, capacity: ByteSize) {
    let mut entries: Vec<_> = (folder.read_dir().into_iter().flatten().flatten())
        .filter(|entry| entry.path().extension().is_none())
        .filter_map(|entry| {
            let facts = entry.metadata().ok()?;
            Some((facts.modified().ok()?.elapsed().unwrap_or_default(), facts.len(), entry.path()))
        })
        .collect();
    entries.sort();
    let mut held = 0;
    for (age, size, path) in entries {
        held += size + ByteSize::kib(8).bytes();
        if held > capacity.bytes() && age > GRACE {
            fs::remove_file(seal_of(&path)).ok();
            fs::remove_file(path).ok();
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
            File::create(&path).unwrap().set_modified(SystemTime::now() - GRACE * days).unwrap();
            path
        });
        tidy(folder.path(), ByteSize::kib(16));
        assert_eq!(entries.each_ref().map(|path| path.exists()), [true, true, false]);
        tidy(folder.path(), ByteSize::new(0));
        assert_eq!(entries.each_ref().map(|path| path.exists()), [true, false, false]);
    }
}
