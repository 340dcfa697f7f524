//! Empties a folder that a program has been in. It may be of any depth, locked, and full of links.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

pub fn unlock(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// Every process of the program must be dead. Follows no link.
pub fn empty(folder: &Path, spare: &[OsString]) -> io::Result<()> {
    unlock(folder)?;
    let mut waiting = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if spare.contains(&entry.file_name()) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            waiting.push(entry.path());
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    // Inner folders move up to the top, so that no path grows long and nothing recurses.
    let mut free_names = (0_u64..)
        .map(|number| folder.join(format!(".{number}")))
        .filter(|path| path.symlink_metadata().is_err());
    while let Some(inner) = waiting.pop() {
        unlock(&inner)?;
        for entry in fs::read_dir(&inner)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                let top = free_names.next().ok_or(io::ErrorKind::AlreadyExists)?;
                unlock(&entry.path())?;
                fs::rename(entry.path(), &top)?;
                waiting.push(top);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        fs::remove_dir(inner)?;
    }
    Ok(())
}
