//! What only PostgreSQL has: a password, TLS, signals, and a network in between.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use sqlx::postgres::PgListener;
use url::Url;

use super::database::{Cluster, run_sql};
use super::*;
use crate::support::said;

#[test]
#[ignore = "needs PostgreSQL"]
fn the_password_may_come_from_the_environment_and_is_never_shown() {
    let (env, cluster) = (contest(&running("")), Cluster::start());
    let mut url = Url::parse(&cluster.url).unwrap();
    let password = url.password().unwrap().to_owned();
    let wrong = cluster.url.replace(&password, &format!("{password}-not"));
    for (address, code, words) in [
        (wrong, 2, "put the right password in PGPASSWORD"),
        (format!("{}x", cluster.url), 2, "make it with `createdb`"),
        (cluster.url.replace(&password, &format!("{password}/#")), 2, "URL cannot be read"),
    ] {
        let serve = ["serve", "--listen", "127.0.0.1:0", "--database", &address];
        for command in [&serve[..], &["worker", "--database", &address], &["copy", &address, "to"]]
        {
            let said = said(&env, command, code);
            assert!(said.contains(words) && !said.contains(&password), "{said}");
        }
    }

    for slip in [&["worker", &cluster.url][..], &["serve", "--data", &cluster.url]] {
        assert!(!said(&env, slip, 2).contains(&password));
    }
    let stopped = format!("postgres:///cup?host={}", env.path("").display());
    assert!(!said(&env, &["worker", "--database", &stopped], 3).contains("sslmode"));

    database::choose(&env, &cluster.url);
    let served = Served::without_worker(&env);
    url.set_password(None).unwrap();
    let (home, file) = (env.beside("home"), env.beside("home").join(".pgpass"));
    std::fs::write(&file, "elsewhere:*:*:*:word\n").unwrap();
    let flags = ["--database", url.as_str(), "--allow-read", home.to_str().unwrap()];
    let mut command = Service::worker_command(&env, &flags);
    command.env("PGPASSWORD", &password).env("HOME", &home);
    let worker = Service::start(&env, command);
    let spy = format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ FILE *it = fopen(\"/proc/{}/environ\", \"r\");
        FILE *kept = fopen({file:?}, \"r\");
        printf(\"seen%d%d%d\\n\", it && getc(it) >= 0, kept && getc(kept) >= 0, getenv(\"PGPASSWORD\") != 0); }}",
        worker.id()
    );
    let control = env.command(env.c_program("spy", &spy, &[])).env("PGPASSWORD", "x").output();
    assert_eq!(control.unwrap().stdout, b"seen111\n");
    let ann = served.api_user("ann");
    assert!(ann.report(&ann.submit("sum", &spy)).to_string().contains("seen000"));

    cluster.restart("immediate");
    wait_for("the server", || ann.try_submit("sum", RIGHT).filter(|got| got.status == 201));
    let shown = [
        served.started.to_string(),
        worker.started.to_string(),
        Served::log(&env),
        served.user("boss").get("/admin").text,
    ];
    assert!(!shown.concat().contains(&password));
}

#[test]
fn a_usage_error_quotes_no_password() {
    let env = TestEnv::new();
    let urls = ["ann:hush@db/cup", "postgres://ann:hush@db/cup", "postgres://db/cup?pwd=hush"];
    let settings = ["host=db password=hush", "host=db password = hush", "PGPASSWORD=hush"];
    for slip in urls.into_iter().chain(settings) {
        let said = said(&env, &["worker", slip], 2);
        assert!(said.contains("unexpected argument") && !said.contains("hush"), "{said}");
    }
    assert!(said(&env, &["serve", "--new-password=ann", "--bogus"], 2).contains("'--bogus'"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn tls_is_used_and_a_certificate_is_checked() {
    let (env, cluster) = (contest(&running("")), Cluster::start());
    let checked = format!("{}?sslmode=verify-full", cluster.url);
    assert_says(&env, &["worker", "--database", &checked], 2, &["certificate", "sslrootcert"]);
    let trusted = format!("{checked}&sslrootcert={}", cluster.certificate().display());
    let misnamed = trusted.replace("127.0.0.1", "localhost");
    assert_says(&env, &["worker", "--database", &misnamed], 2, &["not valid for name"]);

    database::choose(&env, &trusted);
    let (served, _worker) = (Served::without_worker(&env), Service::worker(&env, &[]));
    assert_eq!(served.api_user("ann").verdict(RIGHT), "AC");
    assert_eq!(sql(&env, "SELECT DISTINCT ssl::text FROM pg_stat_ssl"), ["true"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn servers_and_workers_may_start_at_once_on_an_empty_database() {
    let (env, cluster) = (contest(&running("")), Cluster::start());
    database::choose(&env, &cluster.url);
    env.write("accounts.csv", "username,password\nann,ann-pass\n");
    let (_worker, servers) = thread::scope(|scope| {
        let worker = scope.spawn(|| Service::worker(&env, &[]));
        let servers = [(); 3].map(|()| scope.spawn(|| Served::without_worker(&env)));
        let servers = servers.map(|server| server.join().unwrap());
        (worker.join().unwrap(), servers)
    });
    let passwords = Vec::from_iter(servers.iter().filter_map(|it| it.started["password"].as_str()));
    assert_eq!(passwords.len(), 1);
    servers[2].anonymous().with_password("admin", passwords[0]).signed_in();
    assert_eq!(servers[1].api_user("ann").verdict(RIGHT), "AC");
    database::choose_sqlite(&env);
    drop(Served::without_worker(&env));
    assert!(Served::log(&env).contains("was last served from postgres://judge@127.0.0.1"));

    run_sql(&cluster.url, "CREATE DATABASE narrow ENCODING 'LATIN1' TEMPLATE template0");
    let narrow = format!("{}/narrow", cluster.url.rsplit_once('/').unwrap().0);
    assert_says(&env, &["copy", &cluster.url, &narrow], 2, &["-E UTF8"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn workers_and_servers_listen_and_a_submission_notifies_them() {
    let (env, cluster) = (contest(&running("")), Cluster::start());
    database::choose(&env, &cluster.url);
    let (served, _worker) = (Served::without_worker(&env), Service::worker(&env, &[]));
    let listening = "SELECT query FROM pg_stat_activity WHERE query LIKE 'LISTEN%' ORDER BY 1";
    let expected = [r#"LISTEN "judge_journal""#, r#"LISTEN "judge_work""#];
    wait_for("both to listen", || (sql(&env, listening) == expected).then_some(()));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let mut listener = PgListener::connect(&cluster.url).await.unwrap();
        listener.listen_all(["judge_journal", "judge_work"]).await.unwrap();
        served.api_user("ann").submit("sum", RIGHT);
        for channel in ["judge_journal", "judge_work", "judge_journal"] {
            let heard = tokio::time::timeout(Duration::from_secs(240), listener.recv()).await;
            assert_eq!(heard.unwrap().unwrap().channel(), channel);
        }
    });
}

/// Passes on up to 50 connections. Those that are open when `trigger` first goes by fall silent.
fn lossy_link(to: String, trigger: &'static str) -> (u16, Arc<AtomicBool>) {
    let (listener, has_failed) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<AtomicBool>::default());
    let link = (listener.local_addr().unwrap().port(), has_failed.clone());
    thread::spawn(move || {
        for near in listener.incoming().take(50).flatten() {
            let Ok(far) = TcpStream::connect(&to) else { return };
            let is_doomed = !has_failed.load(Ordering::SeqCst);
            for (mut from, mut to) in
                [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)]
            {
                let has_failed = has_failed.clone();
                thread::spawn(move || {
                    let mut bytes = [0; 1 << 16];
                    while let Ok(count @ 1..) = from.read(&mut bytes) {
                        let is_hit = String::from_utf8_lossy(&bytes[..count]).contains(trigger);
                        let is_silent =
                            (has_failed.fetch_or(is_hit, Ordering::SeqCst) || is_hit) && is_doomed;
                        if !is_silent && to.write_all(&bytes[..count]).is_err() {
                            return;
                        }
                    }
                });
            }
        }
    });
    link
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_worker_whose_network_falls_silent_within_a_change_holds_nobody_up_and_comes_back() {
    let (env, cluster) = (contest(&running("")), Cluster::start());
    database::choose(&env, &cluster.url);
    let served = Served::without_worker(&env);
    let mut url = Url::parse(&format!("{}?sslmode=disable", cluster.url)).unwrap();
    let (port, has_failed) =
        lossy_link(format!("127.0.0.1:{}", url.port().unwrap()), "DELETE FROM jobs");
    url.set_port(Some(port)).unwrap();
    let _worker = Service::worker(&env, &["--database", url.as_str()]);

    let ann = served.api_user("ann");
    let first = ann.submit("sum", WRONG);
    wait_for("the silence", || has_failed.load(Ordering::SeqCst).then_some(()));
    assert_eq!((ann.verdict(RIGHT), &ann.report(&first)["verdict"]), (json!("AC"), &json!("WA")));
    assert_eq!(ann.api("judgements").as_array().unwrap().len(), 2);
}
