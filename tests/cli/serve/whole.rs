//! Twenty teams, from an empty folder to the gradebook, through a restart.

use super::*;

const TEAMS: usize = 20;

/// What each team sends in the first half and in the second. Its best is the same file for `grade`.
fn plan(team: usize) -> ([&'static str; 2], &'static str) {
    match team % 5 {
        0 => ([WRONG, RIGHT], RIGHT),
        1 => ([RIGHT, WRONG], RIGHT),
        2 => ([HALF_RIGHT, BROKEN], HALF_RIGHT),
        3 => ([WRONG, HALF_RIGHT], HALF_RIGHT),
        _ => ([BROKEN, WRONG], WRONG),
    }
}

/// Long enough to be compared, and written by the first two teams only.
fn copied(source: &str, team: usize) -> String {
    let function = "long twist(long *items, int count) { long best = 0; for (int at = 0; at < count; at++) {
        if (items[at] % 3 == 1 && at > 2) { best += items[at] * items[at - 2]; } else { while (best > 99) best /= 7; }
        switch (best & 3) { case 0: best ^= at; break; case 1: best -= items[0]; break; default: best <<= 1; } }
        do { best = best > count ? best - count : best + 1; } while (best % 5); return best; }\n";
    if team < 2 { format!("{source}{function}") } else { source.into() }
}

#[test]
fn a_contest_gives_the_gradebook_that_grade_gives() {
    let env = contest("scoring = \"points\"\nduration = \"1h\"");
    let accounts = (0..TEAMS).map(|team| format!("t{team},t{team}-pass\n"));
    env.write("accounts.csv", format!("username,password\n{}", String::from_iter(accounts)));
    let mut served = Served::start(&env);
    let password = served.started["password"].as_str().unwrap().to_owned();
    let admin = |served: &Served| served.anonymous().with_password("admin", &password).signed_in();
    admin(&served).form("/admin/clock", &[("action", "start")]).is(303);
    for half in 0..2 {
        std::thread::scope(|scope| {
            for team in 0..TEAMS {
                let client = served.api_user(&format!("t{team}"));
                scope.spawn(move || client.submit("sum", &copied(plan(team).0[half], team)));
            }
        });
        if half == 0 {
            drop(served);
            served = Served::start(&env);
        }
    }
    let admin = admin(&served);
    (1..=2 * TEAMS).for_each(|id| drop(admin.report(&id.to_string())));
    assert_eq!(admin.api("judgements").as_array().unwrap().len(), 2 * TEAMS);
    let downloaded = admin.unzip("/admin/marks.zip");
    assert_eq!(downloaded["gradebook.csv"], admin.get("/admin/gradebook.csv").text);

    (0..TEAMS).for_each(|team| {
        drop(env.write(format!("class/t{team}/sum.c"), copied(plan(team).1, team)))
    });
    env.judge(&["grade", "class", "-p", "sum", "--out", "marks", "--no-diagnose"])
        .assert()
        .success();
    let graded = |name: &str| std::fs::read_to_string(env.path("marks").join(name)).unwrap();
    let marks = |table: &str| {
        let rows = csv::Reader::from_reader(table.as_bytes()).into_deserialize();
        let rows = rows.map(|row: Result<std::collections::HashMap<String, String>, _>| {
            let row = row.unwrap();
            ["contestant", "sum", "total", "sum verdict", "rank"]
                .map(|heading| row[heading].clone())
        });
        Vec::from_iter(rows)
    };
    let marks_served = marks(&downloaded["gradebook.csv"]);
    assert_eq!(marks_served, marks(&graded("gradebook.csv")));
    assert_eq!(marks_served[2], ["t2", "50", "50", "WA", "9"]);
    for row in admin.api("scoreboard")["rows"].as_array().unwrap() {
        let marks = marks_served.iter().find(|marks| row["team_id"] == marks[0]).unwrap();
        assert_eq!(row["rank"].to_string(), marks[4]);
    }
    assert!(downloaded["scoreboard.csv"].contains("\n9,t2,t2,50\n"));
    let similar = |results: &str| {
        column(&serde_json::from_str::<Value>(results).unwrap()["similar"], "contestants")
    };
    assert_eq!(similar(&downloaded["results.json"]), json!([["t0", "t1"]]));
    assert_eq!(similar(&graded("results.json")), json!([["t0", "t1"]]));
    for name in ["index.html", "similar.html", "feedback/t7-t7.html", "sources/sum/t7-t7/main.c"] {
        assert!(downloaded.contains_key(name), "{name} is not among {:?}", downloaded.keys());
    }
}
