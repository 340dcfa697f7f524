//! `judge copy`: a contest goes from one database to another, whole or not at all.

use std::fs::{self, File};
use std::path::Path;

use super::database::{Database, DatabaseAddress};
use super::journal::Journal;
use super::runtime::block_on;
use crate::contest::Contest;
use crate::files::atomic;
use crate::files::path::{create_private_folder, shown};
use crate::model::{Error, Moment, Refusal, Step};
use crate::report::serving::Copied;

pub fn copy(from: &DatabaseAddress, to: &DatabaseAddress) -> Result<Copied, Error> {
    block_on(async {
        let source = Database::open_existing(from).await?.ok_or_else(|| {
            Refusal::new(
                format!("{from} holds no contest"),
                "give what `judge serve` has as its data or its database",
            )
        })?;
        let copied = match to {
            DatabaseAddress::Sqlite(file) => into_new_file(&source, to, file).await,
            DatabaseAddress::Postgres(_) => fill(&source, to).await,
        };
        source.close().await;
        Ok(summary(&copied?.contest(), to))
    })?
}

async fn into_new_file(
    source: &Database,
    to: &DatabaseAddress,
    file: &Path,
) -> Result<Journal, Error> {
    // SQLite would apply an old log to the new file.
    if let Some(taken) = to.files().iter().find(|file| file.symlink_metadata().is_ok()) {
        let what = format!("{} exists already", shown(taken));
        return Err(Refusal::new(what, "copy to a new name; nothing is ever written over").into());
    }
    let (step, folder) = (format!("write {to}"), atomic::parent_of(file));
    let draft =
        create_private_folder(folder).and_then(|()| atomic::private_draft(file)).step(&step)?;
    let address = DatabaseAddress::Sqlite(draft.path().into());
    // After a failure, SQLite leaves its log beside the draft.
    let remove_all = |_: &Error| address.files().iter().for_each(|it| drop(fs::remove_file(it)));
    let copied = fill(source, &address).await.inspect_err(remove_all)?;
    draft.as_file().sync_all().step(&step)?;
    draft.persist_noclobber(file).step(&step)?;
    File::open(folder).and_then(|folder| folder.sync_all()).step(&step)?;
    Ok(copied)
}

/// Gives the contest as the copy has it.
async fn fill(source: &Database, to: &DatabaseAddress) -> Result<Journal, Error> {
    let target = Database::open(to).await?;
    let read_back = async {
        source.copy_into(&target).await?;
        target.flush().await?;
        Ok::<_, Error>(Journal::read(target.clone()).await?)
    };
    let journal = read_back.await;
    target.close().await;
    journal
}

fn summary(contest: &Contest, to: &DatabaseAddress) -> Copied {
    let view = contest.view(contest.administrators().next().map(|it| &*it.username), Moment::now());
    Copied {
        contest: contest.setup.rules.id.clone(),
        accounts: view.members().count(),
        submissions: view.openable_submissions().count(),
        to: to.to_string(),
    }
}
