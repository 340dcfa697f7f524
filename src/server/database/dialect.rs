//! All that the SQL for SQLite and for PostgreSQL differ in.

pub struct Dialect {
    /// For each new connection. With it, a commit is on the disk before it returns.
    pub session: &'static str,
    /// The database's own time, in milliseconds since 1970.
    pub now: &'static str,
    /// The type that migrations call `BLOB`.
    pub bytes: &'static str,
    /// Ends a `SELECT` whose row no other transaction may take too.
    pub skip_locked: &'static str,
    /// Has the rest of the transaction wait for any other that adds to the journal.
    pub lock_journal: &'static str,
    /// Has the rest of the transaction wait for any other that migrates.
    pub lock_schema: &'static str,
    /// Gives 1 if the table `migrations` exists, and else 0.
    pub has_schema: &'static str,
    /// Gives 1 if no other connection holds the right to start, which it then holds until it closes.
    pub try_lock_start: &'static str,
    /// Gives 1 if any text can be stored.
    pub holds_unicode: &'static str,
    /// Has the rest of the transaction see one moment, however long it takes.
    pub snapshot: &'static str,
    /// Moves what is committed from a log beside the database into its own file.
    pub flush: &'static str,
    /// Whether it has `LISTEN` and `NOTIFY`.
    pub can_notify: bool,
    pub has_one_writer: bool,
}

const NOTHING_TO_DO: &str = "SELECT 1";

pub static SQLITE: Dialect = Dialect {
    session: "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
    now: "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
    bytes: "BLOB",
    skip_locked: "",
    lock_journal: "UPDATE head SET edition = edition",
    lock_schema: NOTHING_TO_DO,
    has_schema: "SELECT COUNT(*) FROM sqlite_schema WHERE name = 'migrations'",
    try_lock_start: NOTHING_TO_DO,
    holds_unicode: NOTHING_TO_DO,
    snapshot: NOTHING_TO_DO,
    flush: "PRAGMA wal_checkpoint(TRUNCATE)",
    can_notify: false,
    has_one_writer: true,
};

/// The locks' first number is `judg` in ASCII.
pub static POSTGRES: Dialect = Dialect {
    // A process that stalls within a change is cut off, since it holds the journal's lock. A plan
    // that was made for an empty queue must still use the indexes when a rejudge has filled it.
    session: "SET idle_in_transaction_session_timeout = '5s';
        SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off; SET jit = off;
        SET default_transaction_isolation = 'read committed';
        SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off'",
    now: "CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000 AS BIGINT)",
    bytes: "BYTEA",
    skip_locked: "FOR UPDATE SKIP LOCKED",
    // Its waiters stand in line. Those for a row would all wake at each commit.
    lock_journal: "SELECT 1 FROM pg_advisory_xact_lock(1786078311, 3)",
    lock_schema: "SELECT 1 FROM pg_advisory_xact_lock(1786078311, 1)",
    has_schema: "SELECT COUNT(to_regclass('migrations'))",
    try_lock_start: "SELECT COUNT(*) WHERE pg_try_advisory_lock(1786078311, 2)",
    holds_unicode: "SELECT COUNT(*) WHERE current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')",
    snapshot: "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
        SET LOCAL idle_in_transaction_session_timeout = '1min'",
    flush: NOTHING_TO_DO,
    can_notify: true,
    has_one_writer: false,
};
