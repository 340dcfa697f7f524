//! A handle to bytes that may be too many to hold. `files::data` reads them.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

/// An input, an answer or an output. Cheap to clone.
#[derive(Clone, Debug)]
pub enum Data {
    Bytes(Arc<Vec<u8>>),
    /// A file, byte for byte.
    File(PathBuf),
    /// A text file that a person saved: read without its byte-order mark and CRs, and as UTF-8 if
    /// it was UTF-16.
    Saved(PathBuf),
    /// An open file with no name, such as a program's output. Read by position, so it can be shared.
    Open(Arc<File>),
}

impl Default for Data {
    fn default() -> Self {
        Self::Bytes(Arc::default())
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(Arc::new(bytes))
    }
}

impl From<String> for Data {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        text.as_bytes().to_vec().into()
    }
}
