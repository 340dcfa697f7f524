//! The system calls that no safe crate offers. The only `unsafe` code in the project is below here.

// The `judge` binary includes this file itself.
#[cfg(test)]
mod allocator;
#[cfg(target_os = "linux")]
pub mod footprint;
#[cfg(target_os = "linux")]
pub mod linux;
#[cfg(not(target_os = "linux"))]
pub mod portable;
#[cfg(target_os = "linux")]
pub mod seccomp;
#[cfg(target_os = "linux")]
pub mod spawn;

use std::ffi::CString;
use std::mem::zeroed;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::ptr::{null, null_mut};
use std::time::Duration;
use std::{fs, io};

use libc::c_int;
use rustix::process::{Resource, Rlimit};

use crate::model::{ByteSize, Ending};

/// How to start one program.
pub struct Launch<'a> {
    pub argv: &'a [CString],
    pub env: &'a [CString],
    /// None of them is 0, 1 or 2 already.
    pub streams: [BorrowedFd<'a>; 3],
    pub limits: &'a [(Resource, Rlimit)],
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub traced: bool,
}

pub struct Child {
    pub id: i32,
    /// A handle that must stay open for as long as it runs.
    pub _pinned: Option<OwnedFd>,
}

/// What was being done, to be followed by the program's name, and why it failed.
pub type SpawnError = (&'static str, io::Error);

pub enum WaitStatus {
    Running,
    NoChildren,
    Paused(Pause),
    Ended(Reaped),
}

/// A traced thread that waits for us: it is about to get `signal`, unless there is an `event`.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub struct Pause {
    pub id: i32,
    pub signal: c_int,
    pub event: c_int,
}

/// A child of ours, or a traced process that its own parent has yet to wait for.
pub struct Reaped {
    pub id: i32,
    pub ending: Ending,
    pub peak_memory: ByteSize,
    /// This includes those of the children that it waited for.
    pub page_faults: u64,
}

/// One process of the program, at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Process {
    pub id: i32,
    pub threads: u32,
    pub cpu: Duration,
    /// The CPU time of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident: ByteSize,
    pub page_faults: u64,
    /// A thread of it is on a core, or waiting for one or for the disk.
    pub working: bool,
    /// Between `vfork` and `exec`, its memory is its parent's.
    pub borrows_memory: bool,
}

/// A stretch of anonymous memory that processes share, as one of them has it mapped.
pub struct SharedMapping {
    /// The same for every stretch of one `mmap`.
    pub object: u64,
    pub offset: u64,
    pub length: u64,
}

/// Collects any one child that has ended, without waiting.
pub fn reap() -> WaitStatus {
    #[cfg(target_os = "linux")]
    const HOW: (c_int, u64) = (libc::WNOHANG | libc::__WALL, 1024);
    #[cfg(not(target_os = "linux"))]
    const HOW: (c_int, u64) = (libc::WNOHANG, 1);
    let (flags, peak_unit) = HOW;
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
    let (id, usage) = unsafe {
        let mut usage: libc::rusage = zeroed();
        (libc::wait4(-1, &mut status, flags, &mut usage), usage)
    };

    let ending = match id {
        0 => return WaitStatus::Running,
        ..0 => return WaitStatus::NoChildren,
        _ if libc::WIFSTOPPED(status) => {
            return WaitStatus::Paused(Pause {
                id,
                signal: libc::WSTOPSIG(status),
                event: status >> 16,
            });
        }
        _ if libc::WIFSIGNALED(status) => Ending::Signalled(libc::WTERMSIG(status)),
        _ => Ending::Exited(libc::WEXITSTATUS(status)),
    };
    let peak_memory = ByteSize::new(usage.ru_maxrss as u64 * peak_unit);
    WaitStatus::Ended(Reaped { id, ending, peak_memory, page_faults: usage.ru_minflt as u64 })
}

/// The CPU time of all the children that we have collected, and of those that they waited for.
pub fn children_cpu() -> Duration {
    // SAFETY: `rusage` is plain integers, and the pointer is to a live local.
    let usage = unsafe {
        let mut usage: libc::rusage = zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    time(usage.ru_utime) + time(usage.ru_stime)
}

/// Closes the handles above 2 that came through `exec`. They are the ones that lack close-on-exec,
/// which the standard library and this crate set on every handle that they open.
pub fn close_inherited_files() {
    let folder = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let numbers: Vec<c_int> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: reading the flags changes nothing, and no value owns a handle that has none.
        unsafe {
            if libc::fcntl(number, libc::F_GETFD) == 0 {
                libc::close(number);
            }
        }
    }
}

/// Gives every signal its default action, which programs inherit, and blocks all but SIGCHLD, so
/// that only SIGKILL keeps a supervisor from clearing up.
pub fn reset_signals() {
    // SAFETY: no handler is installed, and the set is initialised by `sigfillset` before use.
    unsafe {
        let mut blocked = zeroed();
        libc::sigfillset(&mut blocked);
        libc::sigdelset(&mut blocked, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_SETMASK, &blocked, null_mut());
        for signal in 1..=64 {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
}

/// Safe to call between fork and exec.
fn unblock_signals() {
    // SAFETY: the set is initialised by `sigemptyset` before use.
    unsafe {
        let mut none = zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, null_mut());
    }
}

pub fn ignore_signal(signal: c_int) {
    // SAFETY: ignoring runs no code.
    unsafe { libc::signal(signal, libc::SIG_IGN) };
}

/// Has each large block go back to the system when it is freed. By default glibc comes to keep
/// some for each thread.
pub fn release_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only sets a number that the allocator reads under its own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 << 20);
    }
}

pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: this only reads the action into a live local, for which zeros are valid.
    unsafe {
        let mut action: libc::sigaction = zeroed();
        libc::sigaction(signal, null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
