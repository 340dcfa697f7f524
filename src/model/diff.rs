//! Where two outputs differ. All text here is already printable.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    /// From 1, in the answer.
    pub line: u64,
    /// From 1, within the line.
    pub token: u64,
    /// Empty where the answer has nothing more.
    pub expected: String,
    /// Empty where the output has nothing more.
    pub got: String,
}

/// A few lines around the first mismatch, cropped to the columns around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    /// Says which part is shown, such as "columns 306 to 316".
    pub caption: Option<String>,
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub kind: DiffKind,
    pub number: u64,
    /// Joined, they are the line, aligned for a fixed-width font.
    pub spans: Vec<DiffSpan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiffKind {
    Same,
    Expected,
    Got,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffSpan {
    pub text: String,
    pub differs: bool,
}
