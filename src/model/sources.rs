//! The files that were graded, and the parts that two programs have in common.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Digest, Syntax};

/// A file whose bytes the store keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredFile {
    /// Its path in its program.
    pub path: String,
    pub digest: Digest,
    /// `None` for an executable, a script or data.
    pub syntax: Option<Syntax>,
}

pub struct SourceText {
    pub name: String,
    pub text: String,
    pub syntax: Syntax,
}

impl SourceText {
    /// In bytes. Of a longer source, only the start is shown and compared.
    pub const LONGEST: usize = 256 << 10;

    pub fn is_cut(&self) -> bool {
        self.text.len() >= Self::LONGEST
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// Among its program's texts.
    pub file: usize,
    pub bytes: Range<usize>,
}

/// Two contestants whose programs for one problem are much alike.
pub struct SimilarPair {
    pub column: usize,
    pub rows: [usize; 2],
    /// From 0 to 1.
    pub similarity: f64,
    pub passages: Vec<[Passage; 2]>,
}

/// Equal for texts that are identical but for white space. `None` for a blank one.
pub fn likeness(text: &str) -> Option<Digest> {
    let dense: String = text.split_whitespace().collect();
    (!dense.is_empty()).then(|| Digest::of_bytes(dense.as_bytes()))
}
