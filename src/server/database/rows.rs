//! Many rows in one statement, since each statement is a round trip.

use sqlx::{AssertSqlSafe, query};

pub const ROWS_AT_ONCE: usize = 200;

pub type Query = sqlx::query::Query<'static, sqlx::Any, sqlx::any::AnyArguments>;

/// No column has another type, and none is ever null.
pub enum Cell {
    Number(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// `into` is a table, and perhaps its columns. There must be a row.
pub fn insert(into: &str, rows: Vec<Vec<Cell>>) -> Query {
    let values = rows.iter().enumerate();
    let values = values.map(|(at, row)| format!("({})", parameters(at * row.len() + 1, row.len())));
    let sql = format!("INSERT INTO {into} VALUES {}", Vec::from_iter(values).join(", "));
    rows.into_iter().flatten().fold(query(AssertSqlSafe(sql)), |insert, cell| match cell {
        Cell::Number(number) => insert.bind(number),
        Cell::Text(text) => insert.bind(text),
        Cell::Bytes(bytes) => insert.bind(bytes),
    })
}

/// Such as `$4, $5, $6`.
pub fn parameters(first: usize, count: usize) -> String {
    Vec::from_iter((first..first + count).map(|number| format!("${number}"))).join(", ")
}
