//! Every route against every role.

use std::collections::BTreeSet;

use super::client::submission;
use super::*;
use crate::support::repository;

/// A route, and its status for nobody, for `bob`, for `ann`, who owns submission 1, and for `boss`.
/// Nobody's 303 leads to signing in. A form that is let in and left empty gets 400.
const EXPECTED: &str = "
    GET   /assets/{name}                                  200 200 200 200
    GET   /sign-in                                        200 200 200 200
    POST  /sign-in                                        403 403 403 403
    GET   /join                                           200 200 200 200
    POST  /join                                           403 403 403 403
    GET   /pulse                                          200 200 200 200
    GET   /scoreboard                                     200 200 200 200
    GET   /                                               303 200 200 200
    GET   /problems/{name}                                303 200 200 200
    GET   /problems/{name}/pdf                            303 404 404 404
    POST  /problems/{name}                                403 400 400 400
    GET   /submissions                                    303 200 200 200
    GET   /submissions/{id}                               303 404 200 200
    GET   /submissions/{id}/files                         303 404 200 200
    GET   /questions                                      303 200 200 200
    POST  /questions                                      403 400 400 400
    GET   /admin                                          303 403 403 200
    POST  /admin/clock                                    403 403 403 400
    POST  /admin/reload                                   403 403 403 303
    GET   /admin/marks.zip                                303 403 403 200
    GET   /admin/gradebook.csv                            303 403 403 200
    GET   /admin/accounts                                 303 403 403 200
    POST  /admin/accounts                                 403 403 403 400
    POST  /admin/accounts/{username}                      403 403 403 400
    POST  /admin/join-code                                403 403 403 400
    GET   /admin/rejudge                                  303 403 403 200
    POST  /admin/rejudge                                  403 403 403 400
    POST  /admin/rejudge/{id}                             403 403 403 400
    GET   /api                                            200 200 200 200
    GET   /api/health                                     401 403 403 200
    GET   /api/metrics                                    401 403 403 200
    GET   /api/contests                                   200 200 200 200
    GET   /api/contests/{contest}                         200 200 200 200
    PATCH /api/contests/{contest}                         401 403 403 400
    GET   /api/contests/{contest}/access                  200 200 200 200
    GET   /api/contests/{contest}/account                 404 200 200 200
    GET   /api/contests/{contest}/state                   200 200 200 200
    GET   /api/contests/{contest}/scoreboard              200 200 200 200
    GET   /api/contests/{contest}/event-feed              200 200 200 200
    POST  /api/contests/{contest}/submissions             401 201 201 403
    GET   /api/contests/{contest}/submissions/{id}/files  401 404 200 200
    GET   /api/contests/{contest}/submissions/{id}/report 401 404 200 200
    POST  /api/contests/{contest}/clarifications          401 400 400 400
    GET   /api/contests/{contest}/{collection}            200 200 200 200
    GET   /api/contests/{contest}/{collection}/{id}       200 200 200 200
    POST  /sign-out                                       403 303 303 303";

fn expected() -> impl Iterator<Item = (&'static str, &'static str, Vec<u16>)> {
    EXPECTED.trim().lines().map(|line| {
        let words = Vec::from_iter(line.split_whitespace());
        (words[0], words[1], words[2..].iter().map(|status| status.parse().unwrap()).collect())
    })
}

fn request(client: &Client, method: &str, pattern: &str) -> Got {
    let name = if pattern.starts_with("/assets") { "site.css" } else { "sum" };
    let values = [
        ("{name}", name),
        ("{id}", "1"),
        ("{username}", "bob"),
        ("{contest}", "cup"),
        ("{collection}", "submissions"),
    ];
    let path =
        values.iter().fold(pattern.to_owned(), |path, (name, value)| path.replace(name, value));
    match method {
        "GET" => client.get(&format!("{path}?stream=false")),
        _ if path.starts_with("/api") => client.send(
            method,
            &path,
            "application/json",
            submission("sum", &[("a.c", BROKEN)]).to_string().as_bytes(),
        ),
        _ => client.form(&path, &[]),
    }
}

#[test]
fn the_table_has_every_route() {
    let source = std::fs::read_to_string(repository("src/server/routes.rs")).unwrap();
    let table = source.split_once("= routes! {").unwrap().1.split_once("\n};").unwrap().0;
    let routes = table.split(';').filter_map(|route| route.split_once('"'));
    let routes = routes.map(|(method, rest)| (method.trim(), rest.split('"').next().unwrap()));
    let tested = expected().map(|(method, path, _)| (method, path));
    assert_eq!(BTreeSet::from_iter(routes), BTreeSet::from_iter(tested));
}

#[test]
fn each_role_gets_only_its_own_routes() {
    let env = contest(&running(""));
    let served = Served::start(&env);
    let roles = [served.anonymous(), served.user("bob"), served.user("ann"), served.user("boss")];
    assert_eq!(roles[2].verdict(RIGHT), "AC");
    for (method, path, statuses) in expected() {
        let answers = roles.each_ref().map(|role| request(role, method, path));
        assert_eq!(answers.each_ref().map(|got| got.status)[..], statuses, "{method} {path}");
        for got in answers {
            let policy = got.header("content-security-policy");
            assert!(
                policy.starts_with("default-src 'none'") && !policy.contains("unsafe"),
                "{path}"
            );
        }
    }
    roles[3].get("/admin").is(303);
}

#[test]
fn without_a_public_scoreboard_nobody_gets_only_the_ways_in() {
    let env = contest(&running("scoreboard = \"teams\""));
    let served = Served::start(&env);
    let open = expected()
        .filter(|(method, path, _)| request(&served.anonymous(), method, path).status == 200);
    assert_eq!(
        Vec::from_iter(open.map(|it| it.1)),
        ["/assets/{name}", "/sign-in", "/join", "/api"]
    );
    served.user("ann").get("/scoreboard").is(200).says("Bob");
}

#[test]
fn no_form_works_from_another_site() {
    let env = contest(&running(""));
    let served = Served::start(&env);
    let boss = served.user("boss");
    let mut borrowed = boss.clone();
    borrowed.token = served.user("boss").token;
    let strangers = [
        boss.clone().with_header("origin", "http://elsewhere.example"),
        boss.clone().with_header("origin", "null"),
        boss.clone().with_header("sec-fetch-site", "same-site"),
    ];
    for (method, path, statuses) in expected().filter(|it| it.0 != "GET") {
        for stranger in &strangers {
            request(stranger, method, path).is(403).says("another site");
        }
        if !path.starts_with("/api") && statuses[3] != 403 {
            request(&borrowed, method, path).is(403).says("out of date");
        }
    }
    boss.clone()
        .with_header("origin", &served.url)
        .form("/questions", &[("text", "Hello")])
        .is(303);

    let mut by_cookie = boss.clone();
    by_cookie.headers.retain(|(name, _)| *name == "cookie");
    by_cookie.api_send("POST", "clarifications", &json!({ "text": "Hello" })).is(401);
    by_cookie.get("//api/contests/cup/submissions/1/report").is(401);
    boss.send("POST", "/api/contests/cup/clarifications", "text/plain", br#"{"text":"Hello"}"#)
        .is(400);
}

#[test]
fn a_cookie_is_closed_to_scripts_and_signing_in_leads_to_no_other_site() {
    let env = contest("");
    let served =
        Served::with(&env, &["--accounts", "accounts.csv", "--url", "https://judge.example"]);
    let sign_in = |next| {
        served
            .anonymous()
            .form("/sign-in", &[("username", "ANN"), ("password", "ann-pass"), ("next", next)])
            .is(303)
    };
    assert!(sign_in("").header("set-cookie").ends_with("; HttpOnly; SameSite=Lax; Secure"));
    let nexts = [
        "/submissions?page=2",
        "//elsewhere.example",
        "/\\elsewhere.example",
        "https://elsewhere.example",
    ];
    assert_eq!(
        nexts.map(|next| sign_in(next).header("location").to_owned()),
        [nexts[0], "/", "/", "/"]
    );
}
