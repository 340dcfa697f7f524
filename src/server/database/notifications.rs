//! Carries signals between processes, by PostgreSQL's `LISTEN` and `NOTIFY`.

use sqlx::postgres::PgListener;
use sqlx::{AnyConnection, AssertSqlSafe, Executor};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::connection::Database;
use super::during::{During, PATIENCE, in_time};
use super::signals::{POLL, Topic};
use crate::model::Fault;

impl Database {
    /// On PostgreSQL, this takes a connection for as long as the process lives.
    pub fn subscribe(&self, topic: Topic) -> watch::Receiver<()> {
        if self.dialect.can_notify {
            let database = self.clone();
            tokio::spawn(async move {
                loop {
                    // Queries report a database that is away, so this need not.
                    let _ = database.relay(topic).await;
                    sleep(POLL).await;
                }
            });
        }
        self.signals.receiver(topic)
    }

    /// Passes on other processes' signals, until the connection fails.
    async fn relay(&self, topic: Topic) -> Result<(), sqlx::Error> {
        let mut listener = in_time(PgListener::connect(&self.address.for_driver())).await?;
        listener.eager_reconnect(false);
        in_time(listener.listen(topic.channel())).await?;
        loop {
            self.signals.send(topic);
            match timeout(PATIENCE, listener.try_recv()).await {
                Ok(Ok(Some(_))) => {}
                Ok(lost) => return lost.map(drop),
                Err(_) => in_time(listener.execute("SELECT 1")).await.map(drop)?,
            }
        }
    }

    /// Tells other processes. Within a transaction, they learn of it at the commit.
    pub(super) async fn notify(&self, on: &mut AnyConnection, topic: Topic) -> Result<(), Fault> {
        if self.dialect.can_notify {
            let notify = AssertSqlSafe(format!("NOTIFY {}", topic.channel()));
            on.execute(notify).during("wake the other machines").await?;
        }
        Ok(())
    }
}
