//! Sizes and times, as people write and read them.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ByteSize(u64);

impl ByteSize {
    pub const fn new(bytes: u64) -> Self {
        Self(bytes)
    }

    pub const fn kib(kib: u64) -> Self {
        Self(kib.saturating_mul(1 << 10))
    }

    pub const fn mib(mib: u64) -> Self {
        Self(mib.saturating_mul(1 << 20))
    }

    pub const fn bytes(self) -> u64 {
        self.0
    }

    pub const fn as_kib(self) -> u64 {
        self.0.div_ceil(1 << 10)
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, name) = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")]
            .into_iter()
            .find(|&(unit, _)| self.0 >= unit)
            .unwrap_or((1, "B"));
        let decimals = usize::from(!self.0.is_multiple_of(unit));
        f.pad(&format!("{:.decimals$} {name}", self.0 as f64 / unit as f64))
    }
}

/// `1s`, `500ms`, or a bare number of seconds. The error says what is wrong and what to write.
pub fn parse_time_limit(text: &str) -> Result<Duration, String> {
    todo!()
}

/// `128MiB`, or a bare number of MiB. The error says what is wrong and what to write.
pub fn parse_size_limit(text: &str) -> Result<ByteSize, String> {
    todo!()
}

/// `12.4 ms`, `1 s`, `1.25 s`.
pub fn show_time(time: Duration) -> String {
    format!("{time:?}")
}
