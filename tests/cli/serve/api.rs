//! The Contest API's rules.

use std::collections::BTreeMap;

use super::client::submission;
use super::*;

/// What a client knows after these events, by type and then by id.
fn replayed(events: impl IntoIterator<Item = Value>) -> BTreeMap<String, BTreeMap<String, Value>> {
    let mut known = BTreeMap::<String, BTreeMap<_, _>>::new();
    for event in events {
        for (property, value) in event["data"].as_object().unwrap() {
            let owner = match property.as_str() {
                "team_id" | "from_team_id" => "teams",
                "problem_id" => "problems",
                "language_id" => "languages",
                "submission_id" => "submissions",
                "judgement_type_id" => "judgement-types",
                "reply_to_id" => "clarifications",
                _ => continue,
            };
            assert!(
                value.is_null() || known[owner].contains_key(&value.to_string()),
                "too early: {event}"
            );
        }
        let objects = known.entry(event["type"].as_str().unwrap().into()).or_default();
        objects.insert(event["id"].to_string(), event["data"].clone());
    }
    known
}

/// The events add up to what the endpoints give, which have only the properties that `access` lists.
#[track_caller]
fn assert_agrees(client: &Client, events: Vec<Value>) {
    let mut known = replayed(events);
    for endpoint in client.api("access")["endpoints"].as_array().unwrap() {
        let name = endpoint["type"].as_str().unwrap();
        let objects = match name {
            "scoreboard" | "event-feed" => continue,
            "contest" => vec![client.api("")],
            "state" => vec![client.api(name)],
            _ => client.api(name).as_array().unwrap().clone(),
        };
        let told = known.remove(name).unwrap_or_default();
        assert_eq!(told.len(), objects.len(), "{name}");
        for object in objects {
            assert!(told.values().any(|it| *it == object), "the feed lacks {object}");
            let listed = endpoint["properties"].as_array().unwrap();
            assert!(
                object.as_object().unwrap().keys().all(|key| listed.contains(&json!(key))),
                "{object}"
            );
            if let Some(id) = object["id"].as_str().filter(|_| name != "contest") {
                assert_eq!(client.api(&format!("{name}/{id}")), object);
            }
        }
    }
    assert!(known.is_empty(), "{known:?}");
}

#[test]
fn the_feed_tells_every_reader_what_their_endpoints_give_and_ends_with_the_contest() {
    for scoring in ["icpc", "points"] {
        let keys = |duration: &str| {
            format!("scoring = \"{scoring}\"\nduration = \"{duration}\"\nfreeze = \"{duration}\"")
        };
        let env = contest(&keys("1h"));
        let served = Served::start(&env);
        let readers =
            [served.anonymous(), served.user("ann"), served.user("bob"), served.user("boss")];
        let [_, ann, bob, boss] = &readers;
        let feeds = readers.each_ref().map(|reader| reader.feed(""));
        boss.form("/admin/clock", &[("action", "start")]).is(303);
        assert_eq!(
            [ann.verdict(HALF_RIGHT), ann.verdict(RIGHT), bob.verdict(BROKEN)],
            ["WA", "AC", "CE"]
        );
        let early = readers.each_ref().map(|reader| Vec::from_iter(reader.feed("?stream=false")));
        readers
            .iter()
            .zip(early.clone())
            .for_each(|(reader, events)| assert_agrees(reader, events));

        ann.api_send("POST", "clarifications", &json!({ "text": "Why?", "problem_id": "sum" }))
            .is(201);
        boss.api_send("POST", "clarifications", &json!({ "text": "So.", "reply_to_id": "1" }))
            .is(201);
        boss.rejudge("all");
        boss.form("/admin/rejudge/1", &[("action", "apply")]).is(303);
        boss.form("/admin/clock", &[("action", "finalize")]).is(409);
        let start: jiff::Timestamp = boss.api("")["start_time"].as_str().unwrap().parse().unwrap();
        configure(
            &env,
            &keys(&format!(
                "{}ms",
                jiff::Timestamp::now().as_millisecond() - start.as_millisecond()
            )),
        );
        boss.form("/admin/reload", &[]).is(303);
        boss.form("/admin/clock", &[("action", "finalize")]).is(303);
        let thaw = json!({ "id": "cup", "scoreboard_thaw_time": from_now(-5) });
        assert!(
            boss.api_send("PATCH", "", &thaw).is(200).json()["scoreboard_thaw_time"].is_string()
        );
        boss.form("/admin/rejudge", &[("scope", "all")]).is(409).says("final");

        for ((reader, feed), mut early) in readers.iter().zip(feeds).zip(early) {
            let events = Vec::from_iter(feed);
            assert!(events.last().unwrap()["data"]["end_of_updates"].is_string());
            assert_agrees(reader, events);
            // From the middle of a batch too.
            for kept in [early.len(), early.len() / 2] {
                early.truncate(kept);
                let resumed = reader
                    .feed(&format!("?since_token={}", early[kept - 1]["token"].as_str().unwrap()));
                assert_agrees(reader, early.iter().cloned().chain(resumed).collect());
            }
        }
    }
}

#[test]
fn a_token_gives_what_is_new_and_a_bad_one_is_refused() {
    let env = contest(&running(""));
    let served = Served::start(&env);
    let ann = served.api_user("ann");
    assert_eq!(ann.verdict(WRONG), "WA");
    let token = ann.feed("?stream=false").last().unwrap()["token"].as_str().unwrap().to_owned();
    assert_eq!(ann.verdict(RIGHT), "AC");
    drop(served);

    let served = Served::start(&env);
    let ann = served.api_user("ann");
    let news = ann
        .feed(&format!("?stream=false&since_token={token}"))
        .filter(|it| it["type"] == "submissions");
    assert_eq!(column(&news.collect(), "id"), json!(["2"]));
    for token in ["", "x", "99999_0_0", "-1_0_0"] {
        ann.get(&format!("{}/event-feed?since_token={token}", ann.contest)).is(400);
    }
}

#[test]
fn submitting_follows_the_specification() {
    let env = contest(&running(""));
    let served = Served::start(&env);
    let ann = served.api_user("ann");
    assert_eq!(ann.get("/api/").json()["version"], "2026-01");
    let post = |property: &str, value: Value| {
        let mut body = submission("sum", &[("a.c", "int main() { return 1; }")]);
        body[property] = value;
        ann.api_send("POST", "submissions", &body)
    };
    let created = post("team_id", json!("ann")).is(201);
    assert_eq!(ann.get(created.header("location")).json(), created.json());
    let href = created.json()["files"][0]["href"].as_str().unwrap().to_owned();
    assert!(ann.unzip(&format!("/api/{href}")).contains_key("a.c"));
    ann.report("1");
    assert_eq!(ann.api("judgements/1")["judgement_type_id"], "RTE");

    assert_eq!(post("team_id", json!("bob")).is(403).json()["code"], 403);
    post("time", json!(from_now(-3000))).is(400);
    post("id", json!("7")).is(400);
    post("problem_id", json!("gcd")).is(404);
    post("language_id", json!("cobol")).is(400);
    post("files", json!([])).is(400);
    post("files", json!([{ "data": "aGVsbG8=" }])).is(400);
    assert_eq!(ann.api("submissions?team_id=ann&problem_id=sum").as_array().unwrap().len(), 1);
    assert_eq!(ann.api("submissions?team_id=bob"), json!([]));
    ann.api_send("POST", "clarifications", &json!({ "text": "Psst", "to_team_ids": ["bob"] }))
        .is(403);
    ann.get("/api/contests/other/teams").is(404);
    assert!(ann.get("/api/nothing").is(404).json()["message"].is_string());
}

#[test]
fn the_start_can_be_set_only_well_ahead() {
    let env = contest("duration = \"1h\"");
    let served = Served::start(&env);
    let boss = served.user("boss");
    let set =
        |start: Value| boss.api_send("PATCH", "", &json!({ "id": "cup", "start_time": start }));
    set(json!(from_now(10))).is(403);
    let start = from_now(3600);
    assert_eq!(set(json!(start)).is(200).json()["start_time"], start.replace('Z', ".000Z"));
    assert_eq!(set(Value::Null).is(200).json()["start_time"], Value::Null);
    boss.api_send("PATCH", "", &json!({ "id": "other", "start_time": null })).is(409);
    boss.form("/admin/clock", &[("action", "start")]).is(303);
    set(Value::Null).is(403);
}
