//! A folder in which each file is named for its digest.

use std::path::PathBuf;

use super::path::create_private_folder;
use super::{atomic, data};
use crate::model::{Data, Digest, Fault, Step};

/// Several processes may share one, since a name never gets other contents.
#[derive(Clone)]
pub struct DigestFolder(PathBuf);

impl DigestFolder {
    pub fn open(path: PathBuf) -> Result<Self, Fault> {
        create_private_folder(&path).step(format_args!("create {}", path.display()))?;
        Ok(Self(path))
    }

    pub fn path(&self, digest: Digest) -> PathBuf {
        self.0.join(digest.to_string())
    }

    /// It reads the file, so a damaged one does not count.
    pub fn holds(&self, digest: Digest) -> bool {
        data::digest(&Data::File(self.path(digest))).is_ok_and(|found| found == digest)
    }

    pub fn put(&self, contents: &Data) -> Result<Digest, Fault> {
        let step = "copy a problem's file";
        let digest = data::digest(contents).step(step)?;
        if !self.holds(digest) {
            // A cache may be deleted at any time.
            create_private_folder(&self.0).step(step)?;
            atomic::write_with(&self.path(digest), |file| data::copy(contents, file))?;
            self.holds(digest).then_some(()).ok_or("it changed meanwhile").step(step)?;
        }
        Ok(digest)
    }
}
