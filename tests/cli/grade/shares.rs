//! `--shard` and `judge merge`.

use predicates::str::contains;

use super::*;

/// A class of seven, graded into `s1` to `s3`.
fn sharded(more: &[&str]) -> Desk {
    let desk = desk_with_sum();
    hand_in(&desk, &[("README.txt", "week 3"), ("zed_sum.pdf", "%PDF")]);
    for (number, script) in [RIGHT, MOSTLY_RIGHT, WRONG].repeat(2).into_iter().enumerate() {
        desk.write(format!("class/s{number}"), script);
    }
    for index in 1..=3 {
        let shard = format!("--shard={index}/3");
        grade(&desk, &format!("s{index}"), &[&[shard.as_str()], more].concat()).success();
    }
    desk
}

fn merge(desk: &Desk, shares: &[&str]) -> Assert {
    desk.judge(&["merge", "--out", "merged"]).args(shares).assert()
}

#[test]
fn merged_shares_give_the_marks_of_a_single_run() {
    let desk = sharded(&["--feedback", "samples"]);
    let sizes = ["s1", "s2", "s3"].map(|share| totals(&desk, share).len());
    assert!(sizes.iter().sum::<usize>() == 7 && !sizes.contains(&7));
    merge(&desk, &["s3", "s1", "s2"]).success();
    grade(&desk, "single", &[]).success();
    assert_eq!(read(&desk, "merged/gradebook.csv"), read(&desk, "single/gradebook.csv"));
    for field in ["ignored", "identical"] {
        assert_eq!(results(&desk, "merged")[field], results(&desk, "single")[field]);
    }
    assert!(!read(&desk, "merged/feedback/s2.html").contains("737000"));
    grade(&desk, "merged", &[]).success().stdout(contains("0 hand-ins judged"));
}

#[test]
fn a_share_that_does_not_fit_is_refused_by_name() {
    let desk = sharded(&[]);
    let refuses = |shares: &[&str], cause: &str| {
        merge(&desk, shares).code(2).stderr(contains(cause));
        assert!(!desk.path("merged").exists());
    };
    refuses(&["s1", "s3"], "share 2/3 is missing");
    refuses(&["s1", "s2", "s3", "s2"], "share 2/3 is repeated");
    refuses(&["s1", "s2", "class"], "class holds no graded share");

    grade(&desk, "other", &["--shard=3/3", "--memory-limit=99"]).success();
    let cause = "share 3/3 in other was graded with other settings than share 1/3 in s1";
    refuses(&["s1", "s2", "other"], &format!("{cause}: the limits of sum"));
    grade(&desk, "other", &["--shard=3/4"]).success();
    refuses(&["s1", "s2", "other"], "the number of shares");
    hand_in(&desk, &[("s0", WRONG)]);
    grade(&desk, "other", &["--shard=3/3"]).success();
    refuses(&["s1", "s2", "other"], &format!("{cause}: the hand-ins"));

    fs::remove_file(desk.path("s2/judge-store/gradebook.json")).unwrap();
    refuses(&["s1", "s2", "s3"], "the share in s2 is unfinished");
}

#[test]
fn an_empty_share_merges_and_an_ungraded_hand_in_stays_so() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("alice", "#!/usr/bin/absent-interpreter\n")]);
    let code = |out, shard| grade(&desk, out, &[shard]).get_output().status.code().unwrap();
    assert_eq!(code("s1", "--shard=1/2") + code("s2", "--shard=2/2"), 3);
    merge(&desk, &["s1", "s2"]).code(3);
    assert_eq!(totals(&desk, "merged"), ["alice "]);
    grade(&desk, "s1", &["--shard=2/2"]).code(2).stderr(contains("holds share 1/2"));
    for shard in ["0/2", "3/2", "1", "1/0"] {
        grade(&desk, "s3", &["--shard", shard]).code(2).stderr(contains("I from 1 to N"));
    }
}
