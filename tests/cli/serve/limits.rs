//! What is refused for its size, or for coming too often.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::client::submission;
use super::*;

fn exchange(mut connection: TcpStream, request: &str) -> String {
    connection.write_all(request.as_bytes()).unwrap();
    let mut status = [0; 12];
    connection.read_exact(&mut status).unwrap();
    String::from_utf8_lossy(&status[9..]).into()
}

#[test]
fn a_source_a_body_or_a_head_past_its_limit_is_refused() {
    let env = contest(&running("source_limit = \"2KiB\""));
    let served = Served::start(&env);
    let ann = served.user("ann");
    let padded = |size: usize| format!("{RIGHT}{}", " ".repeat(size - RIGHT.len()));
    assert_eq!(ann.verdict(&padded(2048)), "AC");
    ann.try_submit("sum", &padded(2049)).unwrap().is(413).says("limit of 2 KiB");
    ann.try_submit("sum", &padded(20 << 20)).unwrap().is(413);
    ann.upload("/problems/sum", "a.c", padded(2049).as_bytes()).is(413).says("limit of 2 KiB");
    ann.upload("/problems/sum", "a.c", padded(8 << 20).as_bytes()).is(413).says("limit of 2 KiB");
    let names = Vec::from_iter((0..201).map(|number| format!("{number}.h")));
    let many = Vec::from_iter(names.iter().map(|name| (name.as_str(), "")));
    ann.api_send("POST", "submissions", &submission("sum", &many)).is(413).says("200 files");
    ann.form("/questions", &[("text", &"é".repeat(4001))]).is(413);

    let connect = || TcpStream::connect(served.address()).unwrap();
    // No byte of the body is sent, so it cannot have been waited for.
    assert_eq!(
        exchange(connect(), "POST /sign-in HTTP/1.1\r\nContent-Length: 70000\r\n\r\n"),
        "413"
    );
    let chunked = format!(
        "POST /sign-in HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n20000\r\n{}",
        "a".repeat(70_000)
    );
    assert_eq!(exchange(connect(), &chunked), "413");
    assert_eq!(
        exchange(connect(), &format!("GET / HTTP/1.1\r\nLong: {}\r\n\r\n", "a".repeat(70_000))),
        "431"
    );
    assert_eq!(column(&ann.api("submissions"), "id"), json!(["1"]));
}

#[test]
fn each_team_has_its_own_allowance_of_submissions_and_questions() {
    let env = contest(&running("submissions_per_minute = 3"));
    let served = Served::start(&env);
    let (ann, bob) = (served.user("ann"), served.user("bob"));
    let mut statuses = std::thread::scope(|scope| {
        let senders =
            [(); 8].map(|()| scope.spawn(|| ann.try_submit("sum", BROKEN).unwrap().status));
        senders.map(|sender| sender.join().unwrap())
    });
    statuses.sort();
    assert_eq!(statuses, [201, 201, 201, 429, 429, 429, 429, 429]);
    bob.submit("sum", BROKEN);
    let ask = |team: &Client| team.form("/questions", &[("text", "Why?")]).status;
    assert_eq!(
        [&ann, &ann, &ann, &ann, &ann, &ann, &bob].map(ask),
        [303, 303, 303, 303, 303, 429, 303]
    );
}

#[test]
fn guessing_is_stopped_on_the_page_and_in_the_api_even_when_a_guess_is_right() {
    let env = contest("");
    let served =
        Served::with(&env, &["--accounts", "accounts.csv", "--url", "http://judge.example"]);
    let signed_in = served.user("ann");
    let from = |address, password| {
        served.anonymous().with_header("x-forwarded-for", address).with_password("ann", password)
    };
    for _ in 0..5 {
        from("192.0.2.1", "guess").sign_in().is(403).says("is wrong");
        from("198.51.100.9, 192.0.2.1", "guess").get("/api").is(401);
    }
    from("192.0.2.1", "ann-pass").sign_in().is(429).says("try again in");
    from("192.0.2.1", "ann-pass").get("/api").is(429);
    from("192.0.2.2", "ann-pass").sign_in().is(303);
    signed_in.get("/").is(200);

    let guess_code = |_| served.anonymous().form("/join", &[("code", "guess")]).status;
    assert_eq!(Vec::from_iter((0..11).map(guess_code))[9..], [403, 429]);
}

#[test]
fn connections_past_the_limit_are_turned_away_until_some_close() {
    let env = contest("");
    // It keeps 512 files for itself.
    let mut limited = env.command("sh");
    limited.args(["-c", "ulimit -n 540 && exec \"$@\"", "sh", crate::support::JUDGE]);
    let served = Served::of(&env, limited, &[]);
    let connect = || TcpStream::connect(served.address()).unwrap();
    let request = "GET /api HTTP/1.1\r\n\r\n";
    let held = Vec::from_iter((0..28).map(|_| connect()));
    assert!(held.iter().all(|it| exchange(it.try_clone().unwrap(), request) == "200"));
    assert_eq!(exchange(connect(), ""), "503");
    drop(held);
    wait_for("a free place", || {
        served.anonymous().try_send("GET", "/api", "", b"").filter(|it| it.status == 200)
    });

    let feeds = Vec::from_iter((0..8).map(|_| served.anonymous().feed("")));
    served.anonymous().get("/api/contests/cup/event-feed").is(429);
    drop(feeds);
}

#[test]
fn a_submission_arrives_with_its_last_byte() {
    let env = contest(&running(""));
    let served = Served::start(&env);
    let ann = served.api_user("ann");
    let body = submission("sum", &[("a.c", RIGHT)]).to_string();
    let mut connection = TcpStream::connect(served.address()).unwrap();
    let head = format!("Authorization: {}\r\nContent-Type: application/json", ann.headers[0].1);
    write!(
        connection,
        "POST {}/submissions HTTP/1.1\r\n{head}\r\nContent-Length: {}\r\n\r\n{{",
        ann.contest,
        body.len()
    )
    .unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    let finished = jiff::Timestamp::now().as_millisecond();
    assert_eq!(exchange(connection, &body[1..]), "201");
    let arrived: jiff::Timestamp =
        ann.api("submissions/1")["time"].as_str().unwrap().parse().unwrap();
    assert!(arrived.as_millisecond() >= finished);
}
