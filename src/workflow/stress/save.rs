//! Keeps a failing input and its answer.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::evaluate;
use crate::files::{atomic, data};
use crate::model::{Case, Data, Fault, Problem, Step};

/// Writes `NAME.in` and `NAME.ans` in `folder`, and returns the former. The name comes from the
/// input, so saving a failure twice adds nothing, and no other case is ever replaced.
pub fn save(problem: &Problem, case: &Case, folder: &Path) -> Result<PathBuf, Fault> {
    let answer = evaluate::answer(problem, case)?;
    let input_digest = digest(&case.input).step("read the failing input")?;
    let answer_digest = digest(&answer).step("read the answer")?;
    fs::create_dir_all(folder).step(format_args!("create {}", folder.display()))?;

    let stem: String = input_digest[..4].iter().map(|byte| format!("{byte:02x}")).collect();
    let is_free_for = |path: &Path, wanted: [u8; 32]| {
        path.symlink_metadata().is_err()
            || digest(&Data::Saved(path.into())).is_ok_and(|held| held == wanted)
            || digest(&Data::File(path.into())).is_ok_and(|held| held == wanted)
    };
    let mut input_path = folder.join(format!("stress-{stem}.in"));
    for copy in 2.. {
        if is_free_for(&input_path, input_digest)
            && is_free_for(&input_path.with_extension("ans"), answer_digest)
        {
            break;
        }
        input_path = folder.join(format!("stress-{stem}-{copy}.in"));
    }
    // The answer goes first: an input without one is a broken case.
    for (path, contents) in
        [(&input_path.with_extension("ans"), &answer), (&input_path, &case.input)]
    {
        if !path.exists() {
            atomic::write_with(path, |file| io::copy(&mut data::open(contents)?, file).map(drop))?;
        }
    }
    Ok(input_path)
}

fn digest(contents: &Data) -> io::Result<[u8; 32]> {
    let (mut reader, mut hasher) = (data::open(contents)?, Sha256::new());
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hasher.finalize().into());
        }
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}
