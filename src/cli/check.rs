//! `judge check`.

use super::Exit;
use super::options::Shared;
use crate::model::Error;

#[derive(clap::Args)]
pub struct Args {}

pub(super) fn execute(args: Args, shared: &Shared) -> Result<Exit, Error> {
    todo!()
}
