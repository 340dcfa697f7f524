//! Gives every query a time limit, and its failure plain words.

use std::pin::pin;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tokio::time::timeout;

use crate::executor::lock;
use crate::model::Fault;

/// A network that drops packets gives no error, so a query that takes longer is given up.
pub const PATIENCE: Duration = Duration::from_secs(20);

static LAST_GIVEN_UP: Mutex<Option<Instant>> = Mutex::new(None);

/// As `Step`, for a query.
pub trait During<T>: Future<Output = Result<T, sqlx::Error>> + Send + Sized {
    fn during(self, step: &str) -> impl Future<Output = Result<T, Fault>> + Send {
        async move { in_time(self).await.map_err(|error| Fault::new(step, cause_of(&error))) }
    }
}

impl<T, Query: Future<Output = Result<T, sqlx::Error>> + Send> During<T> for Query {}

pub async fn in_time<T>(
    query: impl Future<Output = Result<T, sqlx::Error>>,
) -> Result<T, sqlx::Error> {
    // In this order, the note is made before the query lets its connection go.
    let query = pin!(query);
    let unanswered = Unanswered;
    let answer = timeout(PATIENCE, query).await.map_err(|_| sqlx::Error::PoolTimedOut)?;
    std::mem::forget(unanswered);
    answer
}

/// Notes a query that ran out of time, or whose caller went away.
struct Unanswered;

impl Drop for Unanswered {
    fn drop(&mut self) {
        *lock(&LAST_GIVEN_UP) = Some(Instant::now());
    }
}

/// Whether some connection may have fallen silent.
pub fn has_given_up_lately() -> bool {
    lock(&LAST_GIVEN_UP).is_some_and(|then| then.elapsed() < PATIENCE)
}

pub fn cause_of(error: &sqlx::Error) -> String {
    const SQLITE_FULL: &str = "13";
    const SQLITE_IOERR_WRITE: &str = "778";
    const POSTGRES_DISK_FULL: &str = "53100";
    const POSTGRES_NO_PRIVILEGE: &str = "42501";
    match error {
        sqlx::Error::Database(refusal) => match refusal.code().as_deref() {
            Some(SQLITE_FULL | POSTGRES_DISK_FULL) => "the database's disk is full",
            Some(SQLITE_IOERR_WRITE) => "the database's disk is full, over its quota, or failing",
            Some(POSTGRES_NO_PRIVILEGE) => {
                return format!("{}; make this role the database's owner", refusal.message());
            }
            _ => refusal.message(),
        }
        .into(),
        sqlx::Error::PoolTimedOut => {
            format!("the database gave no answer for {} s", PATIENCE.as_secs())
        }
        sqlx::Error::Io(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            "the connection to the database was cut".into()
        }
        sqlx::Error::Io(error) => error.to_string(),
        // The driver would quote the character.
        other if other.to_string().contains("saslprep") => {
            "the user or the password has a character that is not allowed, such as an emoji".into()
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_query_whose_caller_goes_away_counts_as_given_up() {
        in_time(async { Ok(()) }).await.unwrap();
        assert!(!has_given_up_lately());
        assert!(in_time::<()>(std::future::pending()).now_or_never().is_none());
        assert!(has_given_up_lately());
    }
}
