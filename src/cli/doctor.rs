//! `judge doctor`.

use super::options::{Running, Shared, TextOrJson};
use super::session::Session;
use super::{Exit, output};
use crate::model::{Error, TierReport};
use crate::report::doctor::{self, Checkup, LanguageStatus};
use crate::sandbox::probe;

/// Show what this machine can confine, measure and compile
///
/// Each claim is proved by running a probe, beside an unconfined control. Exits with 1 if a probe
/// fails in the tier that `--isolation auto` gives.
#[derive(clap::Args)]
pub struct Args {
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub(super) fn execute(args: Args, shared: &Shared) -> Result<Exit, Error> {
    let session = Session::open(shared, &Running::default())?;
    let tiers = probe::examine()?;
    let best = tiers.iter().find_map(|report| match report {
        TierReport::Available { tier, claims, .. } => {
            Some((*tier, claims.iter().all(|claim| claim.holds != Some(false))))
        }
        TierReport::Unavailable { .. } => None,
    });
    let languages = session.toolchain.inventory().into_iter().map(|installed| LanguageStatus {
        name: installed.language,
        extensions: installed.extensions,
        cure: installed.tool.as_ref().err().map(|missing| missing.help.clone()),
        version: installed.tool.ok(),
    });
    let languages = languages.collect();
    let checkup = Checkup { schema: 1, isolation: best.map(|(tier, _)| tier), tiers, languages };
    match args.format {
        TextOrJson::Human => output::print(&doctor::human(&checkup))?,
        TextOrJson::Json => output::print_json(&checkup)?,
    }
    Ok(if best.is_some_and(|(_, sound)| sound) { Exit::Success } else { Exit::Rejected })
}
