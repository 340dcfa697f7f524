//! Sees to it that no keeper and no temporary folder outlives the judge.

use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use super::sys;
use crate::files::workspace;

struct Keeper {
    socket: Arc<UnixStream>,
    process: Child,
}

static KEEPERS: Mutex<Vec<Keeper>> = Mutex::new(Vec::new());
static FAREWELL: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Runs `work`, and leaves nothing behind when it ends or is interrupted.
pub fn clear_up_after(work: impl FnOnce() -> ExitCode) -> ExitCode {
    catch_interrupts();
    let _even_on_panic = ClearUp;
    work()
}

struct ClearUp;

impl Drop for ClearUp {
    fn drop(&mut self) {
        halt_if_interrupted();
        drop(clear_up());
    }
}

/// Starts a keeper whose socket's other end is `socket`.
pub fn start(command: &mut Command, socket: Arc<UnixStream>) -> io::Result<()> {
    let mut keepers = KEEPERS.lock().unwrap_or_else(PoisonError::into_inner);
    keepers.retain_mut(|keeper| {
        Arc::strong_count(&keeper.socket) > 1 || matches!(keeper.process.try_wait(), Ok(None))
    });
    keepers.push(Keeper { socket, process: command.spawn()? });
    Ok(())
}

/// Has an interrupt call `farewell` before it ends the process. By then no run returns any more.
pub fn on_interrupt(farewell: impl FnOnce() + Send + 'static) {
    *FAREWELL.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(farewell));
}

/// Never returns after an interrupt, so that the work it broke is not reported or stored.
pub fn halt_if_interrupted() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}

fn catch_interrupts() {
    // Past `ulimit -f`, our own writes must fail with an error that we can report.
    sys::ignore_signal(SIGXFSZ);
    // Under `nohup` SIGHUP is ignored, and must stay so.
    let hangup = (!sys::is_ignored(SIGHUP)).then_some(SIGHUP);
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup)) else { return };
    let _ = thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            INTERRUPTED.store(true, Ordering::SeqCst);
            let farewell = FAREWELL.lock().unwrap_or_else(PoisonError::into_inner).take();
            farewell.into_iter().for_each(|farewell| farewell());
            let _no_more_keepers = clear_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

fn clear_up() -> MutexGuard<'static, Vec<Keeper>> {
    let mut keepers = KEEPERS.lock().unwrap_or_else(PoisonError::into_inner);
    for keeper in keepers.iter() {
        let _ = keeper.socket.shutdown(Shutdown::Both);
    }
    for mut keeper in keepers.drain(..) {
        let _ = keeper.process.wait();
    }
    workspace::remove();
    keepers
}
