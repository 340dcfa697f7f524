//! Reads a CSV of accounts.

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;

use super::entry::{Account, Role};
use crate::files::table;
use crate::model::{Digest, Record, Refusal, Table};

const HELP: &str = "it needs a first line such as `username,name,role,password`";
const HEADINGS: [&[&str]; 4] =
    [&["username", "user name", "login"], &["name", "full name"], &["role", "type"], &["password"]];

pub struct ListedAccount {
    pub account: Account,
    /// Without one, a new account's is generated, and an old one keeps its own.
    pub password: Option<String>,
    /// Where the file has no such column, an old account keeps its own.
    has_name: bool,
    has_role: bool,
}

impl ListedAccount {
    pub fn new(account: Account, password: Option<String>) -> Self {
        Self { account, password, has_name: true, has_role: true }
    }

    /// What the account becomes, given the one that has its username.
    pub fn over(&self, old: Option<&Account>) -> Account {
        let Some(old) = old else { return self.account.clone() };
        let newer = |is_given| if is_given { &self.account } else { old };
        let (name, role) = (newer(self.has_name).name.clone(), newer(self.has_role).role);
        Account { username: old.username.clone(), name, role }
    }

    /// Of all that a file says. Databases store it, so it must never change.
    pub fn digest_of(listed: &[Self]) -> Digest {
        #[derive(Serialize)]
        struct Given<'a> {
            username: &'a str,
            name: Option<&'a str>,
            role: Option<Role>,
        }
        Digest::of(&Vec::from_iter(listed.iter().map(|it| {
            let Account { username, name, role } = &it.account;
            let (name, role) = (it.has_name.then_some(&**name), it.has_role.then_some(*role));
            (Given { username, name, role }, &it.password)
        })))
    }
}

pub fn read_accounts(path: &Path) -> Result<Vec<ListedAccount>, Refusal> {
    of_table(&table::read(path, HELP, is_header)?)
}

/// Messages call the file `name`.
pub fn accounts_in(name: String, bytes: &[u8]) -> Result<Vec<ListedAccount>, Refusal> {
    of_table(&table::of_bytes(name, bytes, HELP, is_header)?)
}

fn is_header(record: &Record) -> bool {
    record.position(HEADINGS[0]).is_some()
}

fn of_table(table: &Table) -> Result<Vec<ListedAccount>, Refusal> {
    if !table.records.first().is_some_and(is_header) {
        return Err(Refusal::new(format!("{} has no column `username`", table.name), HELP));
    }
    let (columns, mut lines) = (table.columns(0, HEADINGS)?, HashMap::new());
    let listed = |record: &Record| {
        let [username, name, role, password] =
            columns.map(|at| at.map_or("", |at| record.cell(at)));
        let role = match &*role.to_lowercase() {
            "" | "team" => Role::Team,
            "admin" => Role::Admin,
            _ => Err(table.refuse(
                record,
                format!("`{role}` is no role"),
                "write `team` or `admin`",
            ))?,
        };
        let account = Account::new(username, name, role)
            .map_err(|Refusal { what, help }| table.refuse(record, what, help))?;
        if let Some(line) = lines.insert(username.to_ascii_lowercase(), record.line) {
            let what = format!("line {line} has the username `{username}` too");
            return Err(table.refuse(record, what, "letter case does not tell two apart"));
        }
        let [_, has_name, has_role, _] = columns.map(|at| at.is_some());
        let password = (!password.is_empty()).then(|| password.into());
        Ok(ListedAccount { account, password, has_name, has_role })
    };
    let accounts: Vec<_> = table.records[1..].iter().map(listed).collect::<Result<_, _>>()?;
    if accounts.is_empty() {
        return Err(Refusal::new(
            format!("{} lists nobody", table.name),
            "add a line for each account",
        ));
    }
    Ok(accounts)
}
