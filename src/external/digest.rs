//! Names things by their content.

use sha2::{Digest as _, Sha256};

use crate::files::data;
use crate::model::{Data, Fault, Step, hex};

/// A hash of a list of parts, each of which keeps its bounds.
#[derive(Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn text(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update(Sha256::digest(part));
        self
    }

    pub fn data(self, part: &Data) -> Result<Self, Fault> {
        Ok(self.text(data::sha256(part).step("read a file")?))
    }

    pub fn hex(self) -> String {
        hex(&self.0.finalize())
    }

    /// Small enough for a signed 32-bit integer, so that any generator can read it.
    pub fn number(self) -> u32 {
        let hash = self.0.finalize();
        u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) >> 1
    }
}
