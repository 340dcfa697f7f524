//! Names things by their content.

use std::io::BufRead;

use sha2::{Digest as _, Sha256};

use crate::files::data;
use crate::model::{Data, Fault, Step};

/// A hash of a list of parts, each of which keeps its bounds.
#[derive(Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn text(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update(Sha256::digest(part));
        self
    }

    pub fn data(self, part: &Data) -> Result<Self, Fault> {
        let mut inner = Sha256::new();
        let mut reader = data::open(part).step("read a file")?;
        while let chunk @ [_, ..] = reader.fill_buf().step("read a file")? {
            inner.update(chunk);
            let count = chunk.len();
            reader.consume(count);
        }
        Ok(self.text(inner.finalize()))
    }

    pub fn hex(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// Small enough for a signed 32-bit integer, so that any generator can read it.
    pub fn number(self) -> u32 {
        let hash = self.0.finalize();
        u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) >> 1
    }
}
