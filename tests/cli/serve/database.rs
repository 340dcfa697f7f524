//! The database of a test's contest: SQLite, or PostgreSQL where `JUDGE_TEST_POSTGRES` names a cluster.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use sqlx::{AnyConnection, AssertSqlSafe, Connection, Row};
use tempfile::TempDir;

use crate::support::{TestEnv, repository};

/// Beside the working folder. It holds what `--database` is given, or nothing for the usual file.
const CHOICE: &str = "database";

/// What `serve` is given as `--database`, if anything.
pub fn chosen(env: &TestEnv) -> Option<String> {
    if !env.beside(CHOICE).exists() {
        let cluster = std::env::var("JUDGE_TEST_POSTGRES");
        choose(env, &cluster.map(|cluster| create(&cluster)).unwrap_or_default());
    }
    Some(fs::read_to_string(env.beside(CHOICE)).unwrap()).filter(|it| !it.is_empty())
}

pub fn choose(env: &TestEnv, address: &str) {
    fs::write(env.beside(CHOICE), address).unwrap();
}

/// For a test of what only SQLite has.
pub fn choose_sqlite(env: &TestEnv) {
    choose(env, "");
}

/// Of the contest `cup`, as `worker` and `copy` take it.
pub fn address(env: &TestEnv) -> String {
    let usual = || env.path("judge-data/cup/contest.sqlite").display().to_string();
    chosen(env).unwrap_or_else(usual)
}

/// Gives the URL of a new, empty database in the same cluster.
pub fn create(cluster: &str) -> String {
    let name = format!("test_{:x}", getrandom::u64().unwrap());
    run_sql(cluster, &format!("CREATE DATABASE {name}"));
    format!("{}/{name}", cluster.rsplit_once('/').unwrap().0)
}

/// Gives the first column of each row, as text.
pub fn run_sql(address: &str, sql: &str) -> Vec<String> {
    sqlx::any::install_default_drivers();
    let is_url = address.starts_with("postgres:");
    let url = if is_url { address.into() } else { format!("sqlite:{address}?mode=rwc") };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let rows = runtime.block_on(async {
        let mut connection = AnyConnection::connect(&url).await.unwrap();
        let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection).await.unwrap();
        connection.close().await.map(|()| rows).unwrap()
    });
    let text = |row: &sqlx::any::AnyRow| {
        row.try_get(0).unwrap_or_else(|_| row.get::<i64, _>(0).to_string())
    };
    rows.iter().map(text).collect()
}

/// A PostgreSQL of the test's own, for as long as this lives.
pub struct Cluster {
    folder: TempDir,
    /// With the password.
    pub url: String,
}

impl Cluster {
    pub fn start() -> Self {
        let mut cluster = Self { folder: tempfile::tempdir().unwrap(), url: String::new() };
        cluster.url = cluster.control("start", &[]).unwrap();
        cluster
    }

    /// `fast`, or `immediate` for a crash.
    pub fn restart(&self, mode: &str) {
        self.control("restart", &[mode]).unwrap();
    }

    /// Of the authority that signed its certificate.
    pub fn certificate(&self) -> PathBuf {
        self.folder.path().join("authority.crt")
    }

    fn control(&self, action: &str, more: &[&str]) -> Result<String, String> {
        let mut script = Command::new(repository("tests/postgres-cluster"));
        let output = script.arg(action).arg(self.folder.path()).args(more).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        output.status.success().then(|| text(&output.stdout)).ok_or_else(|| text(&output.stderr))
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = self.control("stop", &[]);
    }
}
