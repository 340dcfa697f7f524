//! Why a request is turned down.

use crate::model::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DenialKind {
    Invalid,
    NotSignedIn,
    Forbidden,
    NotFound,
    NoSuchMethod,
    /// It would be right at another time.
    Conflict,
    TooLarge,
    TooSlow,
    TooOften,
}

#[derive(Clone, Debug)]
pub struct Denial {
    pub kind: DenialKind,
    pub refusal: Refusal,
}

impl DenialKind {
    pub fn because(self, what: impl Into<String>, help: impl Into<String>) -> Denial {
        Denial { kind: self, refusal: Refusal::new(what, help) }
    }
}

impl Denial {
    pub fn no_button() -> Self {
        DenialKind::Invalid.because("no button was pressed", "press one")
    }

    /// Also for what exists and is hidden, so that the two cannot be told apart.
    pub fn no_such(noun: &str) -> Self {
        DenialKind::NotFound.because(format!("there is no such {noun}"), "check the address")
    }
}

impl From<Refusal> for Denial {
    fn from(refusal: Refusal) -> Self {
        Self { kind: DenialKind::Invalid, refusal }
    }
}
