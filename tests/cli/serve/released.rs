//! A contest that release 0.2.0 stored still opens whole. The README beside it says how it was made.

use std::fs;

use walkdir::WalkDir;

use super::*;
use crate::support::repository;

#[test]
fn a_database_of_version_1_opens_whole_and_its_contest_goes_on() {
    let (env, stored) = (TestEnv::new(), repository("tests/data/released/0.2.0"));
    for entry in
        WalkDir::new(&stored).into_iter().map(Result::unwrap).filter(|it| it.path().is_file())
    {
        env.write(entry.path().strip_prefix(&stored).unwrap(), fs::read(entry.path()).unwrap());
    }
    env.judge(&["copy", "contest.sqlite", &database::address(&env)]).assert().success();
    let rows = "boss,Boss,admin,boss-pass\nann,Ann,team,ann-pass\nbob,Bob,,bob-pass\n";
    env.write("accounts.csv", format!("username,name,role,password\n{rows}"));
    let last_file = || sql(&env, "SELECT accounts_file FROM head");
    let before = last_file();
    let served = Served::without_worker(&env);
    assert_eq!(last_file(), before, "the same accounts counted as a changed file");
    let boss = served.user("boss");
    let expected: Value =
        serde_json::from_slice(&fs::read(env.path("expected.json")).unwrap()).unwrap();
    for (path, then) in expected.as_object().unwrap() {
        crate::released::assert_keeps_values(&boss.api(path), then, path);
    }
    assert_eq!(
        boss.get("/admin/gradebook.csv").bytes,
        fs::read(env.path("gradebook.csv")).unwrap()
    );
    boss.get("/submissions/1").says("-987");

    let _worker = Service::worker(&env, &[]);
    assert_eq!(served.api_user("bob").report("4")["verdict"], "AC");
}
