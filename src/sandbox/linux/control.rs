//! What a confined supervisor does to its programs: start, limit, count and end them.

use std::cell::Cell;
use std::ffi::{CStr, CString};
use std::fs;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::fs::{Mode, OFlags, open, openat};

use super::clock::TreeClock;
use super::ids::Ids;
use super::processes;
use super::rules::ProgramRules;
use super::tracer::Tracer;
use crate::model::{ChildAccounting, Isolation};
use crate::sandbox::handles::path_of;
use crate::sandbox::signals::Tracing;
use crate::sandbox::sys::footprint::Footprint;
use crate::sandbox::sys::linux::BypassKey;
use crate::sandbox::sys::spawn::{ProgramConfinement, spawn};
use crate::sandbox::sys::{Child, Launch, SpawnError};
use crate::sandbox::task_room::tasks_on_machine;

/// The kernel's limit on tasks may also count the user's other processes and every other worker,
/// so it is raised by this much. Sampling stops a program at its own limit long before.
const SHARED_ROOM: u64 = 8192;

pub struct ProcessControl {
    tier: Isolation,
    clock: TreeClock,
    footprint: Option<Footprint>,
    key: BypassKey,
    /// The tasks that count against the kernel's limit beside the program's own.
    other_tasks: u64,
    memory_kills: Cell<u64>,
    pub(super) keeper: UnixStream,
    pub(super) per_program: Option<ProgramRules>,
}

impl ProcessControl {
    pub(super) fn new(
        tier: Isolation,
        ids: &Ids,
        clock: TreeClock,
        footprint: Option<Footprint>,
        key: BypassKey,
        keeper: UnixStream,
    ) -> Self {
        let counted_apart = ids.are_private()
            || (tier == Isolation::Namespaces && !ids.stay_root() && counts_tasks_by_namespace());
        let other_tasks =
            if counted_apart { 1 } else { tasks_on_machine().unwrap_or(SHARED_ROOM) + SHARED_ROOM };
        Self {
            tier,
            clock,
            footprint,
            key,
            other_tasks,
            memory_kills: memory_kills().into(),
            keeper,
            per_program: None,
        }
    }

    /// The socket that closes when the keeper dies.
    pub fn keeper(&self) -> Option<&UnixStream> {
        Some(&self.keeper)
    }

    pub fn spawn(&self, launch: &Launch) -> Result<Child, SpawnError> {
        let ruleset = self
            .per_program
            .as_ref()
            .map(ProgramRules::ruleset)
            .transpose()
            .map_err(|error| ("confine", error))?;
        let confinement = ProgramConfinement {
            own_session: self.tier != Isolation::Namespaces,
            ruleset: ruleset.as_ref().map(|ruleset| (ruleset.as_fd(), ProgramRules::own_rights())),
            key: self.key,
            excess: self.footprint.as_ref().and_then(Footprint::excess),
        };
        let id = spawn(launch, &confinement)?;
        // The rule for its folder in `/proc` lapses if the kernel drops that folder from its cache.
        let pinned = ruleset.and_then(|_| {
            open(format!("/proc/{id}"), OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()
        });
        Ok(Child { id, _pinned: pinned })
    }

    /// Call it only while a child is unreaped, so that `leader` cannot be someone else's id by now.
    pub fn kill_all(&self, leader: i32) {
        if self.tier == Isolation::Namespaces && std::process::id() == 1 {
            // As the first process of our own namespace, "everyone" is exactly the program.
            return self.key.kill(-1);
        }
        self.key.kill(-leader);
        processes::for_each_descendant(|id| self.key.kill(id));
    }

    pub fn kernel_task_limit(&self, tasks: u32) -> u64 {
        self.other_tasks + u64::from(tasks)
    }

    pub fn accounting(&self) -> ChildAccounting {
        self.clock.kind()
    }

    pub fn cgroup(&self) -> Option<&Path> {
        if let TreeClock::Cgroup(path, _) = &self.clock { Some(path) } else { None }
    }

    pub fn tree_clock(&self) -> Option<Duration> {
        self.clock.read()
    }

    /// Whether the kernel has killed a process for lack of memory since this was last asked.
    pub fn machine_ran_out_of_memory(&self) -> bool {
        let kills = memory_kills();
        self.memory_kills.replace(kills) < kills
    }

    pub fn unlock_folder(&self, parent: &OwnedFd, name: &CStr) {
        let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        if let Ok(folder) = openat(parent, name, flags, Mode::empty())
            && let Ok(path) = CString::new(path_of(&folder))
        {
            self.key.chmod(&path, 0o700);
        }
    }

    pub fn trace(&self, program: &Child, tracing: Tracing) -> Tracer {
        Tracer::attach(self.key, program, tracing)
    }
}

fn counts_tasks_by_namespace() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    release.split(['.', '-']).take(2).map_while(|number| number.parse::<u32>().ok()).ge([5, 14])
}

fn memory_kills() -> u64 {
    let events = fs::read_to_string("/proc/vmstat").unwrap_or_default();
    events.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}
