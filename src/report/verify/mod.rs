//! What `verify` found.

mod annotations;
mod json;
mod junit;
mod table;
mod terminal;

use std::path::Path;

pub use annotations::annotations;
pub use json::json;
pub use junit::junit;
pub use terminal::{findings, terminal};

use crate::model::printable;

/// Printable, and relative to `base` where it lies below that.
fn relative(path: &Path, base: &Path) -> String {
    let short = path.strip_prefix(base).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    printable(short.as_os_str().as_encoded_bytes())
}
