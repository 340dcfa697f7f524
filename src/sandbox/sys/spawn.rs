//! Starts a program as `vfork` does: the child borrows our memory, and we stand still until it execs.

use std::ffi::CString;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::ptr::null;

use libc::{c_char, c_int, c_void};
use linux_raw_sys::landlock::{landlock_path_beneath_attr, landlock_rule_type};
use rustix::fs::{Mode, OFlags};
use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Signal, WaitOptions, set_parent_process_death_signal, setrlimit, setsid, waitpid,
};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::footprint::{Excess, shed_and_exec};
use super::linux::{BypassKey, checked};
use super::{Launch, SpawnError};

const CHILD_STACK: usize = 32 << 10;

/// What a program gets on top of the supervisor's own confinement.
pub struct ProgramConfinement<'a> {
    pub own_session: bool,
    /// A Landlock ruleset, and the rights to add to it for the program's own folder in `/proc`.
    pub ruleset: Option<(BorrowedFd<'a>, u64)>,
    pub key: BypassKey,
    /// Our memory that is not to count as the program's.
    pub excess: Option<Excess<'a>>,
}

struct ChildContext<'a> {
    launch: &'a Launch<'a>,
    confinement: &'a ProgramConfinement<'a>,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    failure: Option<SpawnError>,
}

#[repr(align(16))]
struct Stack(MaybeUninit<[u8; CHILD_STACK]>);

pub fn spawn(launch: &Launch, confinement: &ProgramConfinement) -> Result<i32, SpawnError> {
    let pointers =
        |words: &[CString]| words.iter().map(|word| word.as_ptr()).chain([null()]).collect();
    let mut context = ChildContext {
        launch,
        confinement,
        argv: pointers(launch.argv),
        env: pointers(launch.env),
        failure: None,
    };
    let mut stack = Stack(MaybeUninit::uninit());
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has a stack of its own, and CLONE_VFORK keeps us from touching `context` or
    // `stack` until it has left our memory by exec or exit. It takes no lock and does not allocate,
    // so other threads do not matter.
    let id = unsafe {
        libc::clone(child, stack.0.as_mut_ptr().add(1).cast(), flags, (&raw mut context).cast())
    };
    checked(id.into()).map_err(|error| ("make a process for", error))?;
    match context.failure {
        None => Ok(id),
        Some(failure) => {
            let _ = retry_on_intr(|| waitpid(Pid::from_raw(id), WaitOptions::empty()));
            Err(failure)
        }
    }
}

/// It runs in the parent's memory, so it must neither allocate nor unwind.
extern "C" fn child(context: *mut c_void) -> c_int {
    // SAFETY: this is the `ChildContext` in `spawn`, whose thread is suspended.
    let context = unsafe { &mut *context.cast::<ChildContext>() };
    context.failure = Some(match prepare(context.launch, context.confinement) {
        Err(error) => ("confine", error),
        Ok(()) => {
            let (argv, env) = (context.argv.as_ptr(), context.env.as_ptr());
            // SAFETY: both lists end in null, and point at strings that outlive the call.
            unsafe { shed_and_exec(context.confinement.excess, argv, env) };
            ("start", io::Error::last_os_error())
        }
    });
    127
}

fn prepare(launch: &Launch, confinement: &ProgramConfinement) -> io::Result<()> {
    let [stdin, stdout, stderr] = launch.streams;
    dup2_stdin(stdin)?;
    dup2_stdout(stdout)?;
    dup2_stderr(stderr)?;
    if confinement.own_session {
        setsid()?;
        set_parent_process_death_signal(Some(Signal::KILL))?;
    }
    for &(resource, limit) in launch.limits {
        setrlimit(resource, limit)?;
    }
    if let Some((ruleset, own_rights)) = confinement.ruleset {
        restrict(ruleset, own_rights)?;
    }
    if launch.traced {
        confinement.key.trace_me();
    }
    super::unblock_signals();
    Ok(())
}

fn restrict(ruleset: BorrowedFd, own_rights: u64) -> io::Result<()> {
    let own = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let rule =
        landlock_path_beneath_attr { allowed_access: own_rights, parent_fd: own.as_raw_fd() };
    // SAFETY: the kernel only reads `rule`, which is the structure for this type of rule.
    checked(unsafe {
        libc::syscall(
            libc::SYS_landlock_add_rule,
            ruleset.as_raw_fd(),
            landlock_rule_type::LANDLOCK_RULE_PATH_BENEATH as c_int,
            &raw const rule,
            0,
        )
    })?;
    // SAFETY: no memory is involved.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
        .map(drop)
}
