//! The one temporary folder of this process, so that one call removes all that we made.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use tempfile::TempDir;

use crate::model::{Fault, Step};

enum State {
    Unmade,
    Made(TempDir),
    Removed,
}

static STATE: Mutex<State> = Mutex::new(State::Unmade);

/// The workspace itself, made on first use. Programs never see into it, but for what they are given.
pub fn root() -> Result<PathBuf, Fault> {
    let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
    if let State::Unmade = *state {
        let parent = Some(std::env::temp_dir())
            .filter(|it| !it.as_os_str().is_empty())
            .unwrap_or("/tmp".into());
        let step = format!("create a temporary folder in {}", parent.display());
        let folder = tempfile::Builder::new()
            .prefix("judge-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent.canonicalize().step(&step)?)
            .step(&step)?;
        // Whatever the umask, others may pass through but not list: root's programs run under
        // another id, and every name below is random.
        std::fs::set_permissions(&folder, Permissions::from_mode(0o711)).step(&step)?;
        *state = State::Made(folder);
    }
    match &*state {
        State::Made(folder) => Ok(folder.path().to_owned()),
        _ => Err(Fault::new("create a temporary folder", "the judge is shutting down")),
    }
}

/// A new empty folder, removed when dropped or with the workspace.
pub fn folder(purpose: &str) -> Result<TempDir, Fault> {
    let root = root()?;
    tempfile::Builder::new()
        .prefix(&format!("{purpose}-"))
        .rand_bytes(12)
        .tempdir_in(&root)
        .step(format_args!("create a temporary folder in {}", root.display()))
}

pub fn remove() {
    let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
    if let State::Made(folder) = std::mem::replace(&mut *state, State::Removed) {
        // After an interrupt, another thread may still be adding files.
        let _ =
            (0..100).any(|_| std::fs::remove_dir_all(&folder).is_ok() || !folder.path().exists());
    }
}
