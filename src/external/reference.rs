//! A user's program as the reference.

use super::helper::{Call, Helper};
use super::{Cache, Digest};
use crate::model::{Data, Fault, Reference};

pub struct ReferenceProgram {
    pub program: Helper,
    pub cache: Cache,
}

impl Reference for ReferenceProgram {
    fn solve(&self, input: &Data) -> Result<Data, Fault> {
        let compute = || self.program.output(Call { stdin: input.clone(), ..Call::default() });
        match input {
            Data::File(_) | Data::Saved(_) => {
                let program = self.program.runnable()?.fingerprint();
                let key = Digest::default().text("answer").text(program).data(input)?;
                self.cache.get_or_make(&key, compute)
            }
            // The inputs of `stress` and shrinking are many, and seen once.
            Data::Bytes(_) | Data::Open(_) => compute(),
        }
    }
}
