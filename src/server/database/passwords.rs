//! Hashes of passwords, and who is signed in. Neither is in the journal.

use std::time::Duration;

use sqlx::{query, query_as, query_scalar};

use super::change::{Change, SAVE};
use super::connection::Database;
use super::during::During;
use crate::model::{Digest, Fault, Moment};

pub const SESSION_LENGTH: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Of one account. A further one ends the oldest.
const MOST_SESSIONS: i64 = 20;

impl Change {
    /// Signs the account out everywhere.
    pub async fn set_password(&mut self, username: &str, hash: &str) -> Result<(), Fault> {
        let set = query(
            "INSERT INTO passwords VALUES ($1, $2) ON CONFLICT (username) DO UPDATE SET hash = $2",
        );
        set.bind(username).bind(hash).execute(&mut *self.transaction).during(SAVE).await?;
        let end = query("DELETE FROM sessions WHERE username = $1").bind(username);
        end.execute(&mut *self.transaction).during(SAVE).await.map(drop)
    }

    pub async fn set_accounts_file_hash(&mut self, hash: &str) -> Result<(), Fault> {
        let set = query("UPDATE head SET accounts_file = $1").bind(hash);
        set.execute(&mut *self.transaction).during(SAVE).await.map(drop)
    }
}

impl Database {
    pub async fn password_hash(&self, username: &str) -> Result<Option<String>, Fault> {
        let select = query_scalar("SELECT hash FROM passwords WHERE username = $1").bind(username);
        select.fetch_optional(&self.readers).during("look up the account").await
    }

    pub async fn accounts_file_hash(&self) -> Result<String, Fault> {
        let select = query_scalar("SELECT accounts_file FROM head");
        select.fetch_one(&self.readers).during("look up the accounts").await
    }

    pub async fn begin_session(&self, token: Digest, username: &str) -> Result<(), Fault> {
        let step = "sign you in";
        let insert = query("INSERT INTO sessions VALUES ($1, $2, $3)").bind(token.to_string());
        let insert = insert.bind(username).bind((Moment::now() + SESSION_LENGTH).0);
        insert.execute(&self.writers).during(step).await?;
        let trim = query(
            "DELETE FROM sessions WHERE username = $1 AND token_digest NOT IN
             (SELECT token_digest FROM sessions WHERE username = $1 ORDER BY expires_ms DESC LIMIT $2)",
        );
        trim.bind(username).bind(MOST_SESSIONS).execute(&self.writers).during(step).await.map(drop)
    }

    /// Gives the username, and the position of the journal's last entry, which every page needs too.
    pub async fn session(&self, token: Digest) -> Result<Option<(String, u64)>, Fault> {
        let select = query_as(
            "SELECT username, (SELECT last_position FROM head) FROM sessions
             WHERE token_digest = $1 AND expires_ms > $2",
        );
        let select = select.bind(token.to_string()).bind(Moment::now().0);
        let found: Option<(String, i64)> =
            select.fetch_optional(&self.readers).during("look up who you are").await?;
        Ok(found.map(|(username, position)| (username, position as u64)))
    }

    pub async fn end_session(&self, token: Digest) -> Result<(), Fault> {
        let delete = query("DELETE FROM sessions WHERE token_digest = $1").bind(token.to_string());
        delete.execute(&self.writers).during("sign you out").await.map(drop)
    }
}
