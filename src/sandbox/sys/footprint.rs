//! Keeps the supervisor's resident memory small, because a program inherits the peak of whoever
//! vforks it. Nearly all of that is pages of the judge's own file.
//!
//! How this works: those pages are let go just before the exec, and come back as they are needed.
//! One fault may bring back 2 MiB, though never past the edge of a mapping. So a supervisor that
//! serves many programs cuts its mappings into strips, and then stays small by itself.

use std::cell::Cell;
use std::fs::{self, File};
use std::ops::Range;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::FileExt;
use std::{io, slice};

use libc::{c_char, c_int, c_void};
use rustix::param::page_size;

/// In strips, an optimised build needs about 2.5 MiB. Without room above that, every spawn would
/// let pages go only to bring them back, which nearly doubles the time of a trivial case.
const MOST_RESIDENT: usize = 3584 << 10;
const STRIP: usize = 16 << 10;
/// After this many spawns, letting the pages go has cost about as much as cutting the strips does.
const SPAWNS_WITHOUT_STRIPS: u64 = 8;
const RESET_PEAK: u8 = b'5';

pub struct Footprint {
    read_only: Vec<Range<usize>>,
    sizes: File,
    peak: File,
    spawns: Cell<u64>,
}

/// The pages to let go, and the file that forgets the peak.
#[derive(Clone, Copy)]
pub struct Excess<'a> {
    pages: &'a [Range<usize>],
    peak: RawFd,
}

impl Footprint {
    /// Call it while `/proc` can still be written.
    pub fn new() -> io::Result<Self> {
        let (mut read_only, of_files) = (read_only_segments(), mappings_of_files()?);
        // An executable that unpacks itself has no file to bring its pages back from.
        read_only
            .retain(|it| of_files.iter().any(|all| all.start <= it.start && it.end <= all.end));
        // These two run between the letting go and the exec.
        for code in [shed_and_exec as *const (), libc::syscall as *const ()] {
            let page = code.addr() / page_size() * page_size();
            cut_out(page..page + 2 * page_size());
        }
        Ok(Self {
            read_only,
            sizes: File::open("/proc/self/statm")?,
            peak: File::options().write(true).open("/proc/self/clear_refs")?,
            spawns: Cell::new(0),
        })
    }

    /// Call it once before each spawn.
    pub fn excess(&self) -> Option<Excess<'_>> {
        let spawns = self.spawns.replace(self.spawns.get() + 1);
        if spawns == SPAWNS_WITHOUT_STRIPS {
            self.read_only.iter().for_each(cut_into_strips);
        }
        let may_be_large = spawns <= SPAWNS_WITHOUT_STRIPS || self.resident() > Some(MOST_RESIDENT);
        may_be_large.then(|| Excess { pages: &self.read_only, peak: self.peak.as_raw_fd() })
    }

    fn resident(&self) -> Option<usize> {
        let mut sizes = [0; 128];
        let length = self.sizes.read_at(&mut sizes, 0).ok()?;
        let pages = str::from_utf8(&sizes[..length]).ok()?.split(' ').nth(1)?;
        Some(pages.parse::<usize>().ok()? * page_size())
    }
}

/// Returns only if the exec fails. It calls nothing but `syscall`, even when it is not optimised,
/// since any other code would bring pages back.
///
/// # Safety
/// Both lists end in null, and point at C strings.
#[inline(never)]
pub unsafe fn shed_and_exec(
    excess: Option<Excess>,
    argv: *const *const c_char,
    env: *const *const c_char,
) {
    if let Some(Excess { mut pages, peak }) = excess {
        // On the stack, since a constant would lie in one of those pages.
        let command = RESET_PEAK;
        while let [Range { start, end }, rest @ ..] = pages {
            // SAFETY: these pages are never written or unloaded, so their files hold the same bytes.
            unsafe { libc::syscall(libc::SYS_madvise, *start, *end - *start, libc::MADV_DONTNEED) };
            pages = rest;
        }
        // SAFETY: the kernel reads that one byte.
        unsafe { libc::syscall(libc::SYS_write, peak, &raw const command, 1_usize) };
    }
    // SAFETY: the caller vouches for the lists.
    unsafe { libc::syscall(libc::SYS_execve, *argv, argv, env) };
}

/// The whole pages of code and constants, in the judge and in its libraries.
fn read_only_segments() -> Vec<Range<usize>> {
    extern "C" fn add(object: *mut libc::dl_phdr_info, _: usize, found: *mut c_void) -> c_int {
        // SAFETY: the loader describes one object with its headers, and passes on our list.
        let (base, headers, found) = unsafe {
            let headers = slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
            ((*object).dlpi_addr, headers, &mut *found.cast::<Vec<Range<usize>>>())
        };
        for header in headers {
            if header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0 {
                let start = base.wrapping_add(header.p_vaddr) as usize;
                let end = (start + header.p_filesz as usize) / page_size() * page_size();
                found.push(start.next_multiple_of(page_size())..end);
            }
        }
        0
    }
    let mut found = Vec::<Range<usize>>::new();
    // SAFETY: `add` takes the pointer for what it is, and keeps nothing of the loader's.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut found).cast()) };
    found.retain(|pages| !pages.is_empty());
    found
}

fn mappings_of_files() -> io::Result<Vec<Range<usize>>> {
    let range = |line: &str| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        Some(usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?)
    };
    let maps = fs::read("/proc/self/maps")?;
    let maps = String::from_utf8_lossy(&maps);
    Ok(maps.lines().filter(|line| line.contains(" /")).filter_map(range).collect())
}

fn cut_into_strips(pages: &Range<usize>) {
    let strip = STRIP.max(page_size());
    for start in pages.clone().step_by(2 * strip) {
        cut_out(start..pages.end.min(start + strip));
    }
}

/// A flag that its neighbours lack makes a range a mapping of its own.
fn cut_out(pages: Range<usize>) {
    // SAFETY: this changes only what a core file would hold.
    unsafe { libc::madvise(pages.start as *mut c_void, pages.len(), libc::MADV_DONTDUMP) };
}
