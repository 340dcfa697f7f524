//! What a report says beside the verdict. `report::notes` puts each into words.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{ByteSize, Fault, FileIo, GuessedFrom, QuotedLine, Trend, Verdict};

/// All text in a note is already printable. The serde form is the stored one, so a variant that a
/// release has stored keeps its name and its fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    Fault(Fault),

    // Hints about a failing case.
    TextAroundAnswer(String),
    TextAmongNumbers(String),
    /// The flags that would accept the output.
    OnlyFormDiffers {
        letter_case: bool,
        /// As a power of ten.
        tolerance: Option<i32>,
    },
    AtLine(QuotedLine),
    RightOutputBadExit,
    BothSidesWaiting,
    StackFilledMemory,
    RanOutOf(Resource),
    JvmFilledMemory,
    /// `setting` would give the program the files that it opens.
    OpensNamedFiles {
        opened: FileIo,
        setting: FileIo,
    },
    /// With the files that the rules demand.
    StreamsEarnNothing(FileIo),
    CouldNotRead(String),
    NamesUnreadableFile(String),
    NeedsModule {
        file: String,
        folder: String,
    },
    NeedsLibrary(String),
    NeedsClassPath,
    /// What the program used, and would have had with namespaces.
    ClosedInLandlock(String),
    OpensRelativePath {
        written: String,
        absolute: String,
    },

    // About the run as a whole.
    CloseToTimeLimit {
        case: String,
        cpu: Duration,
        limit: Duration,
    },
    CloseToMemoryLimit {
        case: String,
        memory: ByteSize,
        limit: ByteSize,
    },
    /// With what the case took when it was given more.
    JustPastLimit {
        case: String,
        cpu: Duration,
        memory: ByteSize,
    },
    TimeoutConfirmed {
        case: String,
    },
    TimeoutsRunAgain {
        count: usize,
    },
    SlipConfirmed {
        case: String,
        input: String,
        slip: String,
    },
    Tried {
        seed: Option<u64>,
        listed: u64,
        coverage: Coverage,
        random: u64,
    },
    Saved(String),
    SavedUnanswered(String),
    /// Why the failing input could not be kept with the program's cases.
    NotSaved(String),
    /// With the least size that took too long, where it was the size and not the values.
    BruteTooSlow {
        size: Option<u64>,
    },
    NothingAnswers {
        has_checker: bool,
    },
    GuessedSpec {
        from: GuessedFrom,
        has_failed: bool,
        spec: String,
    },
    NoSpecLearnt,
    Growth(Trend),
    /// Why the user's own input is not compared with the reference's answer.
    InvalidOwnInput(String),

    // About shrinking.
    SmallerFailure {
        input: String,
        failure: String,
        cut_short: bool,
    },
    ShrinkingFailed(Fault),
    ShrinkingPassedOver(Fault),
    ShrinkingCutShort,
    NoFailureWithin(ByteSize),
    RerunFailed(String),
    /// With equal verdicts, it was the outputs that differed.
    NotDeterministic {
        input: String,
        verdicts: [Verdict; 2],
    },

    /// The problem's own words, or a note from a grading folder of format 1, which stored only text.
    #[serde(untagged)]
    Text(String),
}

/// What a language's runtime can say that it has run out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    Stack,
    Heap,
    JavaHeap,
    PythonRecursion,
}

/// What the inputs that `stress` listed amount to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coverage {
    Smallest,
    UpToSize(u64),
    Every,
}

impl Note {
    /// Whether a slightly different limit would change a verdict.
    pub fn is_close_call(&self) -> bool {
        matches!(
            self,
            Self::CloseToTimeLimit { .. }
                | Self::CloseToMemoryLimit { .. }
                | Self::JustPastLimit { .. }
        )
    }

    /// Such a note may quote the problem's own programs.
    pub fn tells_of_a_fault(&self) -> bool {
        matches!(
            self,
            Self::Fault(_)
                | Self::ShrinkingFailed(_)
                | Self::ShrinkingPassedOver(_)
                | Self::RerunFailed(_)
        )
    }

    pub fn quoted_line(&self) -> Option<&QuotedLine> {
        if let Self::AtLine(line) = self { Some(line) } else { None }
    }
}
