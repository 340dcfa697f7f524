use std::sync::Barrier;
use std::sync::atomic::AtomicUsize;

use super::queue::MOST_PENDING_PER_JOB;
use super::*;

fn executor(jobs: usize) -> Executor {
    Executor::new(jobs, |_| {})
}

fn wait_until_cancelled(cancel: &CancelToken) -> Cancelled {
    let (sender, cancelled) = mpsc::channel();
    let _hook = cancel.on_cancel(move |reason| sender.send(reason).unwrap());
    cancelled.recv().unwrap()
}

#[test]
fn results_come_in_order_until_the_break() {
    for jobs in [1, 2, 7] {
        let mut seen = Vec::new();
        let work = |item: u64, _: &Executor| {
            thread::sleep(Duration::from_micros(item * 7919 % 300));
            item
        };
        let take = |item| {
            seen.push(item);
            if item == 99 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        executor(jobs).in_order(0.., work, take).unwrap();
        assert_eq!(seen, (0..100).collect::<Vec<_>>());
    }
}

#[test]
fn workers_run_only_so_far_ahead_of_a_slow_item() {
    let started = AtomicUsize::new(0);
    let work = |item: u64, _: &Executor| {
        started.fetch_add(1, Ordering::Relaxed);
        if item == 0 {
            thread::sleep(Duration::from_millis(100));
        }
    };
    executor(2).in_order(0.., work, |()| ControlFlow::Break(())).unwrap();
    assert!(started.into_inner() <= 2 * MOST_PENDING_PER_JOB);
}

#[test]
#[should_panic]
fn a_panic_ends_the_work_instead_of_hanging_it() {
    let _ = executor(3).in_order(0.., |item: u64, _| assert_ne!(item, 5), ControlFlow::Continue);
}

#[test]
fn nested_work_keeps_to_the_jobs_and_work_done_alone_has_no_company() {
    for jobs in [1, 2, 5] {
        let running = AtomicUsize::new(0);
        let run_among = |most: usize| {
            assert!(running.fetch_add(1, Ordering::SeqCst) < most);
            thread::yield_now();
            assert!(running.fetch_sub(1, Ordering::SeqCst) <= most);
            Ok(())
        };
        let inner = executor(jobs).collect(0..1500, |item, executor| {
            let results = executor.collect(0..item % 9, |_, _| run_among(jobs))?;
            if item % 7 == 0 {
                executor.alone(|| run_among(1))?;
            }
            Ok(results.len())
        });
        assert_eq!(inner, Ok(Vec::from_iter((0..1500).map(|item| item % 9))));
    }
}

#[test]
fn slots_that_outer_work_leaves_free_go_to_nested_work() {
    let all_three_at_once = Barrier::new(3);
    let leaders = executor(3).collect([0, 3].into_iter(), |count, executor| {
        executor.collect(0..count, |_, _| Ok(usize::from(all_three_at_once.wait().is_leader())))
    });
    assert_eq!(leaders.unwrap().concat().iter().sum::<usize>(), 1);
}

#[test]
fn a_break_or_a_deadline_cancels_the_work_in_hand() {
    let (both_began, mut taken) = (Barrier::new(2), Vec::new());
    let work = |item, executor: &Executor| {
        both_began.wait();
        (item == 1).then(|| wait_until_cancelled(&executor.cancel))
    };
    let take = |result| {
        taken.push(result);
        ControlFlow::Break(())
    };
    assert_eq!(executor(2).in_order(0..2, work, take), Ok(()));
    assert_eq!(taken, [None]);
    assert_eq!(
        executor(1).within(Duration::ZERO, |it| wait_until_cancelled(&it.cancel)),
        Ok(Cancelled::Deadline)
    );
}

#[test]
fn a_cancelled_executor_passes_on_no_result() {
    let executor = executor(2);
    let cancel_all = |_, _: &Executor| executor.cancel.cancel(Cancelled::Deadline);
    let ended = executor.in_order(0.., cancel_all, |()| panic!("a result was taken"));
    assert_eq!(ended, Err(Cancelled::Deadline));
}

#[test]
fn a_single_job_finishes_each_item_during_the_next() {
    let log = std::sync::Mutex::new(String::new());
    let begin = |item, _: &Executor, meanwhile: &mut dyn FnMut()| {
        lock(&log).push('(');
        meanwhile();
        lock(&log).push(')');
        Begun { work: item, can_wait: item != 'b' }
    };
    let finish = |item, _: &Executor| lock(&log).push(item);
    executor(1).in_two_parts('a'..='c', begin, finish, ControlFlow::Continue).unwrap();
    assert_eq!(*lock(&log), "()(a)b()c");
}

#[test]
fn a_new_task_gets_a_slot_from_a_long_one_that_holds_them_all() {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
    const PIECES: usize = 10_000;
    for jobs in [1, 3] {
        let (cores, begun) = (Cores::new(jobs, |_| {}), AtomicUsize::new(0));
        let has_overtaken = AtomicBool::new(false);
        let long = |executor: &Executor| {
            executor.collect(0..PIECES, |_, _| {
                if !has_overtaken.load(SeqCst) {
                    begun.fetch_add(1, SeqCst);
                    std::thread::sleep(Duration::from_millis(2));
                }
                Ok(())
            })
        };
        std::thread::scope(|scope| {
            scope.spawn(|| cores.run(CancelToken::default(), long).unwrap());
            while begun.load(SeqCst) < 10 * jobs {
                std::thread::yield_now();
            }
            cores.run(CancelToken::default(), |_| has_overtaken.store(true, SeqCst));
        });
        assert!(begun.load(SeqCst) < PIECES, "it waited for all of the long task");
    }
}
