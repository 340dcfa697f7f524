//! The `--data` folder.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::database::DatabaseAddress;
use crate::files::atomic;
use crate::files::digest_folder::DigestFolder;
use crate::files::path::{create_private_folder, shown};
use crate::model::{Error, Fault, Moment, Refusal, Step};

/// It holds a folder for each contest that was given no `--data`.
const USUAL_PARENT: &str = "judge-data";

/// A file that names the database where the contest has moved.
const ELSEWHERE: &str = "served-from";

pub struct DataFolder {
    /// Absolute.
    pub path: PathBuf,
    /// Every folder that may hold a contest's data.
    pub private: Vec<PathBuf>,
}

impl DataFolder {
    /// Only its owner can look into a new one.
    pub fn open(chosen: Option<&Path>, project: &Path, contest: &str) -> Result<Self, Refusal> {
        let usual_parent = project.join(USUAL_PARENT);
        let path = chosen.map_or_else(|| usual_parent.join(contest), Path::to_owned);
        let made = create_private_folder(&path);
        let path =
            made.and_then(|()| path.canonicalize()).map_err(|error| unusable(&path, error))?;
        let private = [path.clone()].into_iter().chain(usual_parent.canonicalize()).collect();
        Ok(Self { path, private })
    }

    /// Gives the address of its own database, and a lock that goes with the process, however that ends.
    pub fn claim_database(&self) -> Result<(DatabaseAddress, File), Error> {
        let lock = open_private(&self.path.join("lock")).map_err(|it| unusable(&self.path, it))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                let what = format!("another `judge serve` is using {}", shown(&self.path));
                return Err(Refusal::new(what, "stop it, or give this one another --data").into());
            }
            locked => locked.step(format_args!("lock {}", shown(&self.path)))?,
        }
        Ok((DatabaseAddress::in_folder(&self.path), lock))
    }

    /// Notes that the contest is in PostgreSQL, since a later start might forget `--database`.
    pub fn note_database(&self, address: &DatabaseAddress) -> Result<(), Fault> {
        match address {
            DatabaseAddress::Sqlite(_) => Ok(()),
            DatabaseAddress::Postgres(_) => {
                atomic::write(&self.path.join(ELSEWHERE), address.to_string().as_bytes())
            }
        }
    }

    /// For a server that uses the folder's own database.
    pub fn warning_of_another_database(&self) -> Option<String> {
        let note = self.path.join(ELSEWHERE);
        let address = fs::read_to_string(&note).ok()?;
        Some(format!(
            "this contest was last served from {address}, and what is here may be older; add --database, or delete {}",
            shown(&note)
        ))
    }

    pub fn problem_files(&self) -> Result<DigestFolder, Fault> {
        DigestFolder::open(self.path.join("problems"))
    }

    /// Writes a file of passwords that is named for `moment`, so that it replaces no earlier one.
    pub fn write_slips(
        &self,
        moment: Moment,
        extension: &str,
        text: &[u8],
    ) -> Result<PathBuf, Fault> {
        let path = self.path.join(format!("slips-{}.{extension}", moment.format("%Y%m%d-%H%M%S")));
        atomic::write_private(&path, text)?;
        Ok(path)
    }
}

/// Makes an SQLite file that only its owner can read, unless there is one.
pub fn create_if_missing(address: &DatabaseAddress) -> Result<(), Refusal> {
    let DatabaseAddress::Sqlite(file) = address else { return Ok(()) };
    let create = || file.parent().map_or(Ok(()), create_private_folder).and(open_private(file));
    create().map(drop).map_err(|error| unusable(file, error))
}

fn open_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).mode(0o600).open(path)
}

fn unusable(path: &Path, error: io::Error) -> Refusal {
    let what = format!("cannot keep the contest's data in {}: {error}", shown(path));
    Refusal::new(what, "give --data a folder where you may write")
}
