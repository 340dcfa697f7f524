//! Takes a submission in, from a page or from the API.

use std::fs;

use walkdir::WalkDir;

use super::call::Call;
use super::reply::Failure;
use super::runtime::blocking;
use crate::contest::{DenialKind, Entry, MOST_FILES, Submission, Upload, View};
use crate::files::archive::{self, Capacity};
use crate::files::clutter::is_clutter;
use crate::files::workspace;
use crate::model::{ByteSize, Error, Step};
use crate::source::FileKind;

/// Gives it once it is on the disk. A lone zip stands for the files in it.
pub async fn submit(call: &Call, problem: &str, mut upload: Upload) -> Result<Submission, Failure> {
    // Once before any work, so that a flood is refused quickly, and again under the journal's lock.
    let admitted = |view: View| {
        view.admit(problem).map(|problem| (view.contest.setup.clone(), problem.clone()))
    };
    let (setup, chosen) = call.view_at(call.arrived, admitted)?;
    let program = blocking(move || {
        if let [(_, bytes)] = &upload.files[..]
            && FileKind::of(bytes) == FileKind::Zip
        {
            upload.files = unzipped(bytes, setup.rules.source_limit)?;
        }
        Ok::<_, Failure>(upload.into_program(&setup, &chosen)?)
    });
    let program = program.await??;

    let mut change = call.server.journal.begin().await?;
    let submission = call.view_at(call.arrived, |view| view.submit(problem, &program))?;
    for (_, bytes) in &program.files {
        change.put_blob(bytes).await?;
    }
    change.enqueue(&submission).await?;

    change.record(call.username(), &Entry::Submitted(submission.clone())).await?;
    call.server.journal.commit(change).await?;
    Ok(submission)
}

fn unzipped(zip: &[u8], limit: ByteSize) -> Result<Vec<(String, Vec<u8>)>, Failure> {
    let (folder, step) = (workspace::folder("upload")?, "unpack the submission");
    let (path, into) = (folder.path().join("files.zip"), folder.path().join("files"));
    fs::write(&path, zip).and_then(|()| fs::create_dir(&into)).step(step)?;
    let mut room = Capacity { entries: MOST_FILES, size: limit };
    match archive::unpack_within(&path, &into, &mut room) {
        Ok(_) => {}
        Err(Error::Fault(fault)) => return Err(fault.into()),
        Err(Error::Refusal(_)) if room.entries == 0 => {
            let what = format!("the submission is past the limit of {limit} or {MOST_FILES} files");
            return Err(DenialKind::TooLarge.because(what, "send the sources alone").into());
        }
        Err(Error::Refusal(_)) => {
            let what = "the zip is damaged, or has paths that lead out of it";
            return Err(DenialKind::Invalid.because(what, "make it again").into());
        }
    }
    let walk = WalkDir::new(&into).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_clutter(entry.file_name())) {
        let entry = entry.step(step)?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&into).step(step)?.to_string_lossy().into();
            files.push((name, fs::read(entry.path()).step(step)?));
        }
    }
    Ok(files)
}
