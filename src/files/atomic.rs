//! Writes a file whole or not at all.

use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::model::{Fault, Step};

const DRAFT_PREFIX: &str = ".judge-draft-";

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    write_with(path, |file| file.write_all(bytes))
}

pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Fault> {
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut draft = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .permissions(std::fs::Permissions::from_mode(0o666))
            .tempfile_in(folder.unwrap_or(Path::new(".")))?;
        let mut writer = BufWriter::new(draft.as_file_mut());
        fill(&mut writer)?;
        writer.into_inner()?;
        draft.persist(path)?;
        io::Result::Ok(())
    };
    attempt().step(format_args!("write {}", path.display()))
}

/// Removes the drafts that a killed run left in `folder`. Nobody else may be writing there.
pub fn remove_drafts(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}
