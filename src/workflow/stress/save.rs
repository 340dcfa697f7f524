//! Keeps a failing input and its answer.

use std::fs;
use std::path::{Path, PathBuf};

use crate::evaluate;
use crate::files::{atomic, data};
use crate::model::{Case, Data, Fault, Problem, Step, hex};

/// Writes `NAME.in` and `NAME.ans` in `folder`, and returns the former. The name comes from the
/// input, so saving a failure twice adds nothing, and no other case is ever replaced.
pub fn save(problem: &Problem, case: &Case, folder: &Path) -> Result<PathBuf, Fault> {
    let answer = evaluate::answer(problem, case)?;
    let input_digest = data::sha256(&case.input).step("read the failing input")?;
    let answer_digest = data::sha256(&answer).step("read the answer")?;
    fs::create_dir_all(folder).step(format_args!("create {}", folder.display()))?;

    let stem = hex(&input_digest[..4]);
    let is_free_for = |path: &Path, wanted: [u8; 32]| {
        path.symlink_metadata().is_err()
            || data::sha256(&Data::Saved(path.into())).is_ok_and(|held| held == wanted)
            || data::sha256(&Data::File(path.into())).is_ok_and(|held| held == wanted)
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
            atomic::write_with(path, |file| data::copy(contents, file))?;
        }
    }
    Ok(input_path)
}
