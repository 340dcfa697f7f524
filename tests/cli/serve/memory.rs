//! What a server holds on to, as it runs for long.

use super::*;

fn private_kib(served: &Served) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", served.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

/// With glibc's own aligned blocks this fails each time on PostgreSQL, and now and then on SQLite.
#[test]
fn a_submission_leaves_little_memory_behind() {
    const SUBMISSIONS: u64 = 400;
    let env = contest(&running("submissions_per_minute = 1000"));
    let served = Served::without_worker(&env);
    let ann = served.user("ann");
    let submit = |number| drop(ann.submit("sum", &format!("{RIGHT}// {number}\n")));
    // By then each thread has its buffers.
    (0..50).for_each(submit);
    let before = private_kib(&served);
    (50..50 + SUBMISSIONS).for_each(submit);
    let each = private_kib(&served).saturating_sub(before) / SUBMISSIONS;
    assert!(each < 16, "each left {each} KiB");
}
