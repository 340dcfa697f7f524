//! Adds accounts and sets passwords, for a file, for an administrator or for someone who joins.

use futures_util::{StreamExt, TryStreamExt, stream};

use super::credentials::{HASHES_AT_ONCE, new_password};
use super::database::Change;
use super::reply::Failure;
use super::shared::Server;
use crate::contest::{Account, Contest, Denial, Entry, ListedAccount};
use crate::model::{Fault, Moment};

/// A password at the one time that it is known.
pub struct Slip {
    pub account: Account,
    pub password: String,
    pub is_generated: bool,
}

/// Accounts whose passwords are hashed, which is too slow to do under the journal's lock.
pub struct Enrolment {
    /// Each with its new hash, if it gets one.
    accounts: Vec<(Account, Option<String>)>,
    pub slips: Vec<Slip>,
}

impl Enrolment {
    pub async fn prepare(server: &Server, listed: Vec<ListedAccount>) -> Result<Self, Failure> {
        check_room(server, listed.iter().map(|it| &it.account))?;
        let one = |listed: ListedAccount| async move {
            let account = {
                let contest = server.journal.contest();
                listed.over(contest.member(&listed.account.username).map(|old| &old.account))
            };
            let password = listed.password;
            let stored = server.database().password_hash(&account.username).await?;
            let is_generated = password.is_none();
            let Some(password) = password.or(stored.is_none().then(new_password).transpose()?)
            else {
                return Ok::<_, Fault>(((account, None), None));
            };
            let hash = server.credentials.hash(password.clone(), stored).await?;
            Ok(((account.clone(), hash), Some(Slip { account, password, is_generated })))
        };
        let all: Vec<_> =
            stream::iter(listed).map(one).buffered(HASHES_AT_ONCE).try_collect().await?;
        let (accounts, slips): (_, Vec<_>) = all.into_iter().unzip();
        Ok(Self { accounts, slips: slips.into_iter().flatten().collect() })
    }

    /// `by` is a username, or empty.
    pub async fn record(
        &self,
        server: &Server,
        change: &mut Change,
        by: &str,
    ) -> Result<(), Failure> {
        check_room(server, self.accounts.iter().map(|(account, _)| account))?;
        for (account, hash) in &self.accounts {
            let old =
                server.journal.contest().member(&account.username).map(|it| it.account.clone());
            // Another request may have added it meanwhile, in another letter case.
            let username = old.as_ref().map_or(&account.username, |old| &old.username).clone();
            if let Some(hash) = hash {
                change.set_password(&username, hash).await?;
                server.credentials.forgive(&username);
            }
            let account = Account { username, ..account.clone() };
            if old.as_ref() != Some(&account) {
                server.journal.contest().view(None, Moment::now()).check_not_final()?;
                change.record(by, &Entry::AccountSet(account)).await?;
            }
        }
        Ok(())
    }

    pub async fn commit(&self, server: &Server, by: &str) -> Result<(), Failure> {
        self.commit_if(server, by, |_| Ok(())).await
    }

    /// `check` is called under the journal's lock.
    pub async fn commit_if(
        &self,
        server: &Server,
        by: &str,
        check: impl FnOnce(&Contest) -> Result<(), Denial>,
    ) -> Result<(), Failure> {
        let mut change = server.journal.begin().await?;
        check(&server.journal.contest())?;
        self.record(server, &mut change, by).await?;
        Ok(server.journal.commit(change).await?)
    }

    /// For one account, which need not exist yet.
    pub async fn with_new_password(server: &Server, account: Account) -> Result<Self, Failure> {
        Self::prepare(server, vec![ListedAccount::new(account, Some(new_password()?))]).await
    }
}

fn check_room<'a>(
    server: &Server,
    accounts: impl Iterator<Item = &'a Account>,
) -> Result<(), Failure> {
    let contest = server.journal.contest();
    Ok(contest
        .check_room_for(accounts.filter(|it| contest.member(&it.username).is_none()).count())?)
}
