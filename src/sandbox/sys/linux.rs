//! Forking into namespaces, clocks, and the calls that only a supervisor may make.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::mem::zeroed;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr::null;
use std::time::Duration;

use libc::{c_int, c_long};

pub(super) fn checked(result: c_long) -> io::Result<c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// For a call that returns a new handle.
pub(super) fn owned(result: c_long) -> io::Result<OwnedFd> {
    // SAFETY: the kernel has just made this handle, so nothing else owns it.
    checked(result).map(|number| unsafe { OwnedFd::from_raw_fd(number as c_int) })
}

/// `fork` with clone flags, perhaps straight into a cgroup. The child gets `None`. The caller must
/// have no other thread.
pub fn fork(flags: c_int, cgroup: Option<BorrowedFd>) -> io::Result<Option<i32>> {
    const CLONE_INTO_CGROUP: u64 = 1 << 33;
    let result = match cgroup {
        Some(cgroup) => {
            // `struct clone_args`: flags come first, the exit signal fifth and the cgroup last.
            let mut arguments = [0_u64; 11];
            arguments[0] = flags as u64 | CLONE_INTO_CGROUP;
            arguments[4] = libc::SIGCHLD as u64;
            arguments[10] = cgroup.as_raw_fd() as u64;
            // SAFETY: memory is copied, not shared, and the only thread holds no lock.
            unsafe { libc::syscall(libc::SYS_clone3, arguments.as_ptr(), size_of_val(&arguments)) }
        }
        // SAFETY: as above.
        None => unsafe {
            libc::syscall(libc::SYS_clone, (flags | libc::SIGCHLD) as c_long, 0, 0, 0, 0)
        },
    };
    checked(result).map(|id| (id != 0).then_some(id as i32))
}

/// Of all its threads, without its children.
pub fn cpu_time(id: i32) -> Option<Duration> {
    // What `clock_getcpuclockid` computes, without its extra system call.
    let clock = (!id << 3) | 2;
    // SAFETY: `timespec` is plain integers, and the pointer is to a live local.
    let (result, time) = unsafe {
        let mut time: libc::timespec = zeroed();
        (libc::clock_gettime(clock, &mut time), time)
    };
    (result == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Counts nanoseconds on a core for every program that we start, and all their children.
pub fn open_task_clock() -> io::Result<File> {
    const SOFTWARE: u64 = 1;
    const TASK_CLOCK: u64 = 1;
    const CLOSE_ON_EXEC: c_long = 8;
    let [disabled, inherit, exclude_kernel, exclude_hypervisor, enable_on_exec] =
        [0, 1, 5, 6, 12].map(|bit| 1_u64 << bit);
    // The first `struct perf_event_attr`, as a little-endian machine lays it out.
    let mut attributes = [0_u64; 8];
    attributes[0] = SOFTWARE | (size_of_val(&attributes) as u64) << 32;
    attributes[1] = TASK_CLOCK;
    attributes[5] = disabled | inherit | exclude_kernel | exclude_hypervisor | enable_on_exec;
    // SAFETY: the kernel only reads `attributes`, whose size is given in it.
    owned(unsafe {
        libc::syscall(libc::SYS_perf_event_open, attributes.as_ptr(), 0, -1, -1, CLOSE_ON_EXEC)
    })
    .map(File::from)
}

/// 0 where there is no Landlock.
pub fn landlock_abi() -> i32 {
    const ASK_VERSION: c_long = 1;
    // SAFETY: with this flag the call reads nothing.
    checked(unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, null::<u8>(), 0, ASK_VERSION)
    })
    .map_or(0, |abi| abi as i32)
}

/// Leaves the user's session keyring for an empty one. It fails only where keyrings are closed anyway.
pub fn leave_keyring() {
    // SAFETY: a null name asks for a nameless keyring.
    unsafe { libc::syscall(libc::SYS_keyctl, libc::KEYCTL_JOIN_SESSION_KEYRING, null::<u8>()) };
}

/// A secret that takes a call past the seccomp filter when it is the sixth argument. The supervisor
/// is under the same filter as its programs, which can read neither the filter nor its memory.
#[derive(Clone, Copy)]
pub struct Pass(pub u64);

impl Pass {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; 8];
        io::Read::read_exact(&mut File::open("/dev/urandom")?, &mut bytes)?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    /// A negative id is a process group.
    pub fn kill(self, id: i32) {
        // SAFETY: no memory is involved.
        unsafe { libc::syscall(libc::SYS_kill, id, libc::SIGKILL, 0, 0, 0, self.0) };
    }

    pub fn chmod(self, path: &CStr, mode: u32) {
        // SAFETY: `path` is a live C string.
        unsafe {
            libc::syscall(libc::SYS_fchmodat, libc::AT_FDCWD, path.as_ptr(), mode, 0, 0, self.0)
        };
    }

    pub(super) fn trace_me(self) {
        self.ptrace(libc::PTRACE_TRACEME as c_long, 0, 0);
    }

    pub fn resume(self, id: i32, signal: c_int) {
        self.ptrace(libc::PTRACE_CONT as c_long, id, signal);
    }

    fn ptrace(self, request: c_long, id: i32, signal: c_int) {
        // SAFETY: neither of our requests touches memory.
        unsafe {
            libc::syscall(
                libc::SYS_ptrace,
                request,
                id as c_long,
                0 as c_long,
                signal as c_long,
                0,
                self.0,
            )
        };
    }
}
