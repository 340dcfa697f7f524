//! Fills a stopped contest with copies of one real submission, since judging so many would take hours.

use serde_json::{Value, json};

use crate::serve::database::{address, run_sql};
use crate::serve::harness::Served;
use crate::support::TestEnv;

pub enum State {
    /// One in ten is accepted.
    Judged,
    /// An answer to no case, which waits in the queue.
    Queued,
}

/// The `total` submissions are spread over the `teams`, the `problems` and the time so far.
pub fn seed(env: &TestEnv, total: usize, teams: usize, problems: &[&str], state: State) {
    let served = Served::start(env);
    let team = served.api_user("t0");
    match state {
        State::Judged => team.verdict_of_zip(problems[0], "c", &[("a.c", "int main() {}")]),
        State::Queued => team.verdict_of_zip(problems[0], "answers", &[("none.txt", "0")]),
    };
    drop(served);

    let sql = |sql: &str| run_sql(&address(env), sql);
    let [judged, submitted] =
        <[String; 2]>::try_from(sql("SELECT entry FROM journal ORDER BY position DESC LIMIT 2"))
            .unwrap()
            .map(|entry| serde_json::from_str::<Value>(&entry).unwrap());
    let mut position: usize = sql("SELECT last_position FROM head")[0].parse().unwrap();
    let now = submitted["submitted"]["arrived"].as_u64().unwrap();
    let (mut entries, mut jobs) = (Vec::new(), Vec::new());
    let mut record = |entry: &Value| {
        position += 1;
        entries.push(format!("({position}, {now}, '', '{entry}')"));
    };
    for id in 2..=total {
        let (mut submitted, mut judged) = (submitted.clone(), judged.clone());
        let scatter = id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let (submission, author) = (&mut submitted["submitted"], format!("t{}", id % teams));
        (submission["id"], submission["author"]) = (json!(id), json!(author));
        submission["problem"] = json!(problems[scatter % problems.len()]);
        submission["arrived"] = json!(now - (total - id) as u64 * 10_000_000 / total as u64);
        record(&submitted);
        match state {
            State::Queued => {
                let details = &submitted["submitted"];
                jobs.push(format!(
                    "({id}, 0, '{author}', {}, 'answers', '{details}', '', 0, 0, 0, '', '')",
                    id / teams
                ));
            }
            State::Judged => {
                judged["judged"]["submission"] = json!(id);
                if (scatter / problems.len()).is_multiple_of(10) {
                    let outcome = &mut judged["judged"]["outcome"];
                    (outcome["verdict"], outcome["score"]) = (json!("AC"), json!(100.0));
                }
                record(&judged);
            }
        }
    }
    for (table, rows) in [("journal", entries), ("jobs", jobs)] {
        rows.chunks(2000)
            .for_each(|rows| drop(sql(&format!("INSERT INTO {table} VALUES {}", rows.join(",")))));
    }
    sql(&format!("UPDATE head SET last_position = {position}"));
}
