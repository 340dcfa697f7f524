//! Times a fixed program, so that machines can be compared. It is ours, and so needs no compiler.

use std::hint::black_box;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

/// It fits a core's own cache. Beyond that, the time would tell of the machine's other work.
const TABLE_LENGTH: usize = 1 << 13;
const STEPS: u64 = 1 << 18;
const TIME_SPENT: Duration = Duration::from_millis(150);

/// The least CPU time of several runs, since whatever disturbs a run only adds to it.
pub fn time_fixed_program() -> Duration {
    let (mut table, began, mut least) = (vec![1_u32; TABLE_LENGTH], cpu_time(), Duration::MAX);
    while cpu_time() - began < TIME_SPENT {
        let before = cpu_time();
        black_box(fixed_program(&mut table));
        least = least.min(cpu_time() - before);
    }
    least.max(Duration::from_micros(1))
}

/// Arithmetic, branches that cannot be foreseen, and scattered reads and writes.
fn fixed_program(table: &mut [u32]) -> u64 {
    let (modulus, mut number, mut sum) = (black_box(1_000_000_007), 1_u64, 0_u64);
    for _ in 0..STEPS {
        number = number * 48_271 % modulus;
        let cell = &mut table[number as usize % TABLE_LENGTH];
        match number & 64 {
            0 => *cell ^= number as u32,
            _ => sum += u64::from(*cell),
        }
    }
    sum
}

/// Of this thread, so that other work on the machine does not count.
fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
