//! Paths in messages.

use std::path::Path;

use crate::model::printable;

/// Printable, and relative to the working folder where it lies below that.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let short = path.strip_prefix(here).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    let short = if short.as_os_str().is_empty() { Path::new(".") } else { short };
    printable(short.as_os_str().as_encoded_bytes())
}
