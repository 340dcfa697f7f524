//! `judge serve`, `submit`, `worker` and `copy`. Every server listens on loopback, and is stopped by its test.

mod access;
mod accounts;
mod api;
mod browser;
mod chaos;
mod chromium;
mod client;
mod copying;
mod database;
mod durability;
mod harness;
mod judging;
mod limits;
mod memory;
mod postgres;
mod released;
mod secrecy;
mod submitting;
mod whole;
mod workers;

use serde_json::{Value, json};

use self::client::{Client, Got};
use self::harness::{Served, Service, wait_for};
use crate::support::{TestEnv, User, assert_says};

/// It stands in the input of a secret case, and nowhere else.
const SECRET: &str = "734829";

const RIGHT: &str = "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";
/// It fails only the last case, and echoes its input as it does.
const HALF_RIGHT: &str = "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b);
    if (a > 999) fprintf(stderr, \"%ld\\n\", a); printf(\"%ld\\n\", a > 999 ? a : a + b); }\n";
const WRONG: &str = "#include <stdio.h>\nint main() { puts(\"-987\"); }\n";
/// It is right, and sleeps for long enough that a test can act while it is judged.
const DROWSY: &str =
    "#include <stdio.h>\n#include <unistd.h>\nint main() { long a, b; usleep(400000);
    scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";
const BROKEN: &str = "int main() { return oops }\n";

/// The problem `sum` in the contest `cup`, for `boss`, `ann` and `bob`. `keys` go under `[contest]`.
fn contest_of(user: User, keys: &str) -> TestEnv {
    let env = TestEnv::of(user);
    let cases =
        [("sample/1", "1 2", "3"), ("secret/1", "5 6", "11"), ("secret/2", "734829 1", "734830")];
    for (name, input, answer) in cases {
        env.write(format!("cases/sum/{name}.in"), format!("{input}\n"));
        env.write(format!("cases/sum/{name}.out"), format!("{answer}\n"));
    }
    env.write("cases/sum/statement.md", "# Adding up\n\nPrint $a + b$, where $a \\le 10^9$.\n");
    env.write("accounts.csv", "username,name,role,password\nboss,Boss,admin,boss-pass\nann,Ann,team,ann-pass\nbob,Bob,,bob-pass\n");
    configure(&env, keys);
    env
}

fn contest(keys: &str) -> TestEnv {
    contest_of(User::Current, keys)
}

fn configure(env: &TestEnv, keys: &str) {
    let contest = "id = \"cup\"\nproblems = [\"sum\"]\nlanguages = [\"c\"]";
    env.write("judge.toml", format!("version = 1\n[contest]\n{contest}\n{keys}\n[problems.sum]\n"));
}

fn add_to_problem(env: &TestEnv, keys: &str) {
    env.write("judge.toml", std::fs::read_to_string(env.path("judge.toml")).unwrap() + keys);
}

/// A contest that began an hour ago, and has an hour to go.
fn running(keys: &str) -> String {
    format!("start = \"{}\"\nduration = \"2h\"\n{keys}", from_now(-3600))
}

fn from_now(seconds: i64) -> String {
    let moment = jiff::Timestamp::from_second(jiff::Timestamp::now().as_second() + seconds);
    moment.unwrap().to_string()
}

/// One property of each object.
fn column(objects: &Value, property: &str) -> Value {
    objects.as_array().unwrap().iter().map(|object| object[property].clone()).collect()
}

/// On the contest's database. Gives the first column.
fn sql(env: &TestEnv, sql: &str) -> Vec<String> {
    database::run_sql(&database::address(env), sql)
}
