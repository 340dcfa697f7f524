//! The probe itself: `judge` run as a program, trying one thing that a submission should not manage.
//! Each act is bounded, and touches only what the judge made for it.

use std::fs::{self, Permissions};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{hint, thread};

use rustix::process::{Pid, test_kill_process};
use rustix::time::{ClockId, clock_gettime};

use crate::model::MAX_TASKS;
use crate::sandbox::{os, sys};

/// The first argument of a process that is to be a probe.
pub const FLAG: &str = "--internal-probe";
pub(super) const MANAGED: u8 = 0;
pub(super) const FAILED: u8 = 1;
/// The CPU time that the unwaited child burns.
pub(super) const CHILD_WORK: Duration = Duration::from_millis(60);
pub(super) const GREEDY_BYTES: usize = 96 << 20;

pub fn main() -> ExitCode {
    let mut words = std::env::args_os().skip(2);
    let (act, target) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let number = || target.to_str().and_then(|number| number.parse::<i32>().ok()).unwrap_or(0);
    let managed = match act.to_str().unwrap_or_default() {
        "read" => fs::read(&target).is_ok(),
        "write" => fs::write(&target, "probe").is_ok(),
        "chmod" => fs::set_permissions(&target, Permissions::from_mode(0o666)).is_ok(),
        "connect" => TcpStream::connect(("127.0.0.1", number() as u16)).is_ok(),
        "signal" => Pid::from_raw(number()).is_some_and(|judge| {
            std::process::id() as i32 != number() && test_kill_process(judge).is_ok()
        }),
        "inspect" => fs::read(format!("/proc/{}/cmdline", number()))
            .is_ok_and(|words| !words.windows(10).any(|word| word == b"--internal")),
        "variable" => std::env::var_os(&target).is_some(),
        "threads" => hold_threads(),
        "spin" => spin(CHILD_WORK),
        "orphan" => leave_child_unwaited(),
        "grow" => !hint::black_box(vec![1_u8; GREEDY_BYTES]).is_empty(),
        _ => return ExitCode::from(2),
    };
    ExitCode::from(if managed { MANAGED } else { FAILED })
}

fn hold_threads() -> bool {
    let start = |_| thread::Builder::new().stack_size(64 << 10).spawn(thread::park).is_ok();
    let all_started = (0..MAX_TASKS + 8).all(start);
    if all_started {
        thread::sleep(Duration::from_millis(200));
    }
    all_started
}

fn spin(work: Duration) -> bool {
    let (clock, began) = (
        || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or(work),
        Instant::now(),
    );
    while clock() < work && began.elapsed() < Duration::from_secs(60) {}
    true
}

/// With SIGCHLD ignored the kernel discards the child's account, and `wait` returns when it has gone.
fn leave_child_unwaited() -> bool {
    sys::ignore_signal(libc::SIGCHLD);
    let child = os::own_executable()
        .and_then(|own| Command::new(own).args([FLAG, "spin"]).stdin(Stdio::null()).spawn());
    child.map(|mut child| drop(child.wait())).is_ok()
}
