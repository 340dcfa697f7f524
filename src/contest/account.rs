//! What a username, a name and a password may be.

use super::entry::{Account, Role};
use crate::model::{IDENTIFIER_RULE, Refusal, clip, is_identifier, one_line, printable};

/// In characters.
pub const LONGEST_NAME: usize = 100;
pub const SHORTEST_PASSWORD: usize = 8;
const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = SHORTEST_PASSWORD..=200;

impl Account {
    /// With no name, the username stands in.
    pub fn new(username: &str, name: &str, role: Role) -> Result<Self, Refusal> {
        let username = username.trim();

        if !is_identifier(username) {
            let typed = clip(&printable(username.as_bytes()), 60);
            return Err(Refusal::new(format!("`{typed}` cannot be a username"), IDENTIFIER_RULE));
        } else if name.trim().chars().count() > LONGEST_NAME {
            let what =
                format!("the name of {username} is past the limit of {LONGEST_NAME} characters");
            return Err(Refusal::new(what, "shorten it"));
        }
        let name = one_line(name, username);
        Ok(Self { username: username.into(), name, role })
    }
}

/// For one that a contestant chooses.
pub fn check_password(password: &str) -> Result<(), Refusal> {
    let (least, most) = (PASSWORD_LENGTHS.start(), PASSWORD_LENGTHS.end());
    let what = format!("a password must have from {least} to {most} characters");
    let fits = PASSWORD_LENGTHS.contains(&password.chars().count());
    fits.then_some(()).ok_or_else(|| Refusal::new(what, "choose another"))
}
