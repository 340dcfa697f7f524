//! Unpacks a zip safely.

use std::path::{Path, PathBuf};

use crate::model::Error;

/// Unpacks `zip` into the empty folder `into`, keeping run bits. Refuses escaping paths and zips
/// past the limits. Returns the entries that it left out, such as links, each with the reason.
pub fn unpack(zip: &Path, into: &Path) -> Result<Vec<(PathBuf, String)>, Error> {
    todo!()
}
