//! `judge merge`.

use std::path::PathBuf;

use super::Exit;
use super::grade::Publishing;
use super::options::Shared;
use crate::model::{Error, Refusal, Share};
use crate::store::Shares;

const EXAMPLES: &str = "\
Examples:
  judge grade class/ --shard 1/2 --out share-1
  judge grade class/ --shard 2/2 --out share-2
  judge merge share-1 share-2 --out marks";

/// Join the shares of `judge grade --shard` into the marks of the whole class
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The --out folder of every share
    #[arg(required = true, value_name = "DIR")]
    shares: Vec<PathBuf>,
    #[command(flatten)]
    publishing: Publishing,
}

pub(super) fn execute(Args { shares, publishing }: Args, _: &Shared) -> Result<Exit, Error> {
    let out = publishing.out.canonicalize().ok();
    if let Some(share) =
        shares.iter().find(|share| out.is_some() && share.canonicalize().ok() == out)
    {
        let what = format!("{} is both a share and --out", share.display());
        return Err(Refusal::new(what, "give --out a folder of its own").into());
    }
    let shares = Shares::open(&shares)?;
    let store = publishing.claim()?;
    store.begin(Share::WHOLE)?;
    publishing.finish(&store, shares.join(&store)?, None)
}
