//! Makes passwords and tokens, and checks them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::Instant;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

use super::journal::Journal;
use super::reply::Failure;
use super::runtime::blocking;
use super::throttle::Throttle;
use crate::contest::{Denial, DenialKind};
use crate::executor::lock;
use crate::model::{Digest, Fault, Step, hex, is_identifier};

/// Each takes a core and 19 MiB.
pub const HASHES_AT_ONCE: usize = 2;
/// With no two that look alike on paper.
const LETTERS: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";

pub struct Credentials {
    throttle: Mutex<Throttle>,
    hashing: Semaphore,
    /// By username: a stored hash, and a digest of the password that fits it. The API gets that with
    /// every request, and Argon2 is too slow for so many.
    known: Mutex<HashMap<String, (String, Digest)>>,
    /// Keeps those digests from being tried against a list of passwords.
    pepper: String,
}

/// Such as `k7mq-2xfa-t9hd`.
pub fn new_password() -> Result<String, Fault> {
    let letter = |_| {
        let number = getrandom::u32().step("make a password")?;
        Ok(char::from(LETTERS[number as usize % LETTERS.len()]))
    };
    let groups = (0..3).map(|_| (0..4).map(letter).collect::<Result<String, Fault>>());
    Ok(groups.collect::<Result<Vec<_>, _>>()?.join("-"))
}

pub fn new_token() -> Result<String, Fault> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).step("make a token")?;
    Ok(hex(&bytes))
}

fn hash_now(password: &str) -> Result<String, Fault> {
    Ok(Argon2::default().hash_password(password.as_bytes()).step("hash a password")?.to_string())
}

/// It takes as long with no hash, so its time does not tell whether an account exists.
fn verify_now(password: &str, hash: &str) -> bool {
    match PasswordHash::new(hash) {
        Ok(hash) => Argon2::default().verify_password(password.as_bytes(), &hash).is_ok(),
        Err(_) => hash_now(password).is_ok_and(|_| false),
    }
}

impl Credentials {
    pub fn new() -> Result<Self, Fault> {
        let (throttle, known) = Default::default();
        Ok(Self { throttle, hashing: Semaphore::new(HASHES_AT_ONCE), known, pepper: new_token()? })
    }

    /// `None` if `stored` is a hash of it already.
    pub async fn hash(
        &self,
        password: String,
        stored: Option<String>,
    ) -> Result<Option<String>, Fault> {
        let _turn = self.hashing.acquire().await;
        let is_stored = move |password: &str| stored.is_some_and(|it| verify_now(password, &it));
        blocking(move || (!is_stored(&password)).then(|| hash_now(&password)).transpose()).await?
    }

    /// Gives the username as the account spells it.
    pub async fn check(
        &self,
        journal: &Journal,
        (typed, password): (&str, &str),
        from: IpAddr,
    ) -> Result<String, Failure> {
        let typed = Some(typed.trim()).filter(|it| is_identifier(it)).ok_or_else(wrong)?;
        self.check_may_guess(typed, from)?;
        let username = journal.contest().member(typed).map(|it| it.account.username.clone());
        let username = username.unwrap_or_default();
        let hash = journal.database.password_hash(&username).await?.unwrap_or_default();
        let digest = Digest::of(&(&self.pepper, &hash, password));
        // Guesses that were sent together have all passed the check above, so each is checked again.
        self.check_may_guess(typed, from)?;
        let known = || lock(&self.known).get(&username).filter(|it| it.0 == hash).map(|it| it.1);
        if known() == Some(digest) {
            return Ok(username);
        }
        // One that the known password rules out is counted at once, since it was answered at once.
        let is_counted = known().is_some();
        if is_counted {
            self.count_wrong(typed, from);
        }
        let _turn = self.hashing.acquire().await;
        if !is_counted {
            self.check_may_guess(typed, from)?;
        }
        let (password, stored) = (password.to_owned(), hash.clone());
        if known() == Some(digest) || blocking(move || verify_now(&password, &stored)).await? {
            lock(&self.known).insert(username.clone(), (hash, digest));
            return Ok(username);
        } else if !is_counted {
            self.count_wrong(typed, from);
        }
        Err(wrong().into())
    }

    pub fn check_may_guess(&self, target: &str, from: IpAddr) -> Result<(), Denial> {
        lock(&self.throttle).check(target, from, Instant::now())
    }

    pub fn count_wrong(&self, target: &str, from: IpAddr) {
        lock(&self.throttle).count_wrong(target, from, Instant::now());
    }

    pub fn forgive(&self, username: &str) {
        lock(&self.throttle).forgive(username);
    }
}

fn wrong() -> Denial {
    let help = "check your slip, or ask an administrator for a new password";
    DenialKind::NotSignedIn.because("the username or the password is wrong", help)
}
