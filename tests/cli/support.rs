//! An empty folder in which to use `judge` as a new user would.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const REF_QUEENS: &str = env!("CARGO_BIN_EXE_ref-queens");
pub const REF_KNIGHT: &str = env!("CARGO_BIN_EXE_ref-knight");

const NOBODY: u32 = 65534;

/// Who runs the judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum User {
    /// Whoever runs the tests.
    Current,
    /// `nobody` if root runs the tests, else the same as `Current`.
    Ordinary,
    /// As `Ordinary`, but root takes an id that no other test has, for limits that count by user.
    Unshared,
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Debian hands out no id in this range.
fn unshared_id() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    65_000 + (process::id() % 32) * 16 + NEXT.fetch_add(1, Ordering::Relaxed) % 16
}

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A working folder, with a cache and a temporary folder of its own beside it.
pub struct TestEnv {
    root: TempDir,
    switch_to: Option<u32>,
}

impl TestEnv {
    pub fn new() -> Self {
        Self::of(User::Current)
    }

    pub fn of(user: User) -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::set_permissions(root.path(), Permissions::from_mode(0o755)).unwrap();
        let switch_to = match user {
            User::Current => None,
            User::Ordinary => Some(NOBODY),
            User::Unshared => Some(unshared_id()),
        };
        let env = Self { root, switch_to: switch_to.filter(|_| is_root()) };
        for name in ["work", "cache", "tmp", "home", "installed"] {
            fs::create_dir(env.beside(name)).unwrap();
            env.hand_over(&env.beside(name));
        }
        if env.switch_to.is_some() {
            // The build folder may be out of an ordinary user's reach.
            for binary in [JUDGE, REF_QUEENS, REF_KNIGHT] {
                let copy = env.binary(binary);
                if fs::hard_link(binary, &copy).is_err() {
                    assert!(
                        process::Command::new("cp")
                            .arg(binary)
                            .arg(copy)
                            .status()
                            .unwrap()
                            .success()
                    );
                }
            }
        }
        env
    }

    /// A path in the working folder.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.beside("work").join(name)
    }

    /// `work`, `cache`, `tmp` or `home`.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Where this environment's user finds one of our binaries.
    pub fn binary(&self, built: &str) -> PathBuf {
        match self.switch_to {
            Some(_) => self.beside("installed").join(Path::new(built).file_name().unwrap()),
            None => built.into(),
        }
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        for made in path
            .ancestors()
            .take_while(|made| *made != self.root.path() && made.starts_with(self.root.path()))
        {
            self.hand_over(made);
        }
        path
    }

    /// An executable file with these contents.
    pub fn script(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        // Another test's fork could hold our handle open and make the file busy, so a child writes it.
        let draft = self.write(format!("{name}.draft"), contents);
        let path = self.path(name);
        assert!(
            process::Command::new("install").arg(&draft).arg(&path).status().unwrap().success()
        );
        fs::remove_file(draft).unwrap();
        self.hand_over(&path);
        path
    }

    /// An executable built from C, with no source left beside it.
    pub fn c_program(&self, name: &str, source: &str, flags: &[&str]) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        Command::new("cc")
            .args(["-O1", "-w", "-pthread", "-x", "c", "-", "-o"])
            .arg(&path)
            .args(flags)
            .write_stdin(source)
            .assert()
            .success();
        self.hand_over(&path);
        path
    }

    /// `judge` with these arguments, for a test that must start and signal it itself.
    pub fn process(&self, args: &[&str]) -> process::Command {
        let mut command = self.command(self.binary(JUDGE));
        command.args(args);
        command
    }

    /// Any program, run by this environment's user in the working folder.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> process::Command {
        let mut command = process::Command::new(program);
        command
            .current_dir(self.beside("work"))
            .env("XDG_CACHE_HOME", self.beside("cache"))
            .env("TMPDIR", self.beside("tmp"))
            .env_remove("GITHUB_ACTIONS")
            .env_remove("JUDGE_DATABASE")
            .env_remove("CLICOLOR_FORCE");
        if let Some(id) = self.switch_to {
            command.uid(id).gid(id).env("HOME", self.beside("home"));
        }
        command
    }

    pub fn judge(&self, args: &[&str]) -> Command {
        let mut command = Command::from_std(self.process(args));
        command.timeout(Duration::from_secs(600));
        command
    }

    /// The report of `judge COMMAND --format json REST...`.
    pub fn json(&self, args: &[&str]) -> Value {
        let output =
            self.judge(&[&[args[0], "--format", "json"], &args[1..]].concat()).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap_or_else(|error| {
            panic!(
                "{args:?} gave no JSON ({error}, {}): {}",
                output.status,
                String::from_utf8_lossy(&output.stderr)
            )
        })
    }

    /// The id that runs the judge.
    pub fn user_id(&self) -> u32 {
        self.switch_to.unwrap_or(rustix::process::getuid().as_raw())
    }

    /// The id that root's tests switch to for this environment.
    pub fn switched_id(&self) -> Option<u32> {
        self.switch_to
    }

    fn hand_over(&self, path: &Path) {
        if let Some(id) = self.switch_to {
            std::os::unix::fs::lchown(path, Some(id), Some(id)).unwrap();
        }
    }
}

/// What `judge` prints on both streams, given that it exits with `code`.
#[track_caller]
pub fn said(env: &TestEnv, args: &[&str], code: i32) -> String {
    let output = env.judge(args).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(code), "{args:?}: {said}");
    said
}

#[track_caller]
pub fn assert_says(env: &TestEnv, args: &[&str], code: i32, words: &[&str]) {
    let said = Vec::from_iter(said(env, args, code).split_whitespace().map(String::from)).join(" ");
    assert!(words.iter().all(|word| said.contains(word)), "{args:?}: {said}");
}

/// For a headless Chromium that keeps to itself, with its profile in this folder.
pub fn chromium_flags(profile: &Path) -> Vec<String> {
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update";
    let flags = flags.split(' ').chain(is_root().then_some("--no-sandbox")).map(String::from);
    flags.chain([format!("--user-data-dir={}", profile.display())]).collect()
}

/// What this environment variable says, for a longer run or another.
pub fn number_in(variable: &str, usual: usize) -> usize {
    std::env::var(variable).map_or(usual, |it| it.parse().unwrap())
}
