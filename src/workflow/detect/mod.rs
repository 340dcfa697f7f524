//! Works out which problem a program solves.
//!
//! Fed another problem's sample, a program may exit 0, crash, hang or flood, so only what it prints
//! counts. The first trial is hurried. One that runs out of time is repeated in full only if nothing
//! else has settled the matter.

mod names;
mod trials;

use std::path::Path;

pub use names::{named_in, named_in_any};
use trials::{Fit, Pace, fit_of_samples, resembles_beyond_samples};

use crate::evaluate::Attempt;
use crate::model::{Fault, Problem};
use crate::sandbox::Sandbox;
use crate::toolchain::Runnable;

const SOLVES: &str = "its output on the sample is right";

pub struct Detected<'a> {
    pub problem: &'a Problem,
    pub because: String,
}

/// From the output on the samples, then from `paths`, then from the output's shape. `None` if unclear.
pub fn detect<'a>(
    sandbox: &Sandbox,
    problems: &'a [Problem],
    runnable: &Runnable,
    paths: &[&Path],
) -> Result<Option<Detected<'a>>, Fault> {
    let named = named_in_any(problems, paths);
    let is_named = |problem: &Problem| {
        named.as_ref().is_some_and(|named| std::ptr::eq(named.problem, problem))
    };
    let fit = |problem, pace| fit_of_samples(Attempt { sandbox, problem, runnable }, pace);
    let by_output =
        |problem, because: &str| Ok(Some(Detected { problem, because: because.into() }));

    let mut order: Vec<&Problem> = problems.iter().collect();
    order.sort_by_key(|problem| !is_named(problem));
    let mut fits = Vec::new();
    for problem in order {
        let fit = fit(problem, Pace::Hurried)?;
        if fit == Fit::Right && is_named(problem) {
            return by_output(problem, SOLVES);
        }
        fits.push((problem, fit));
    }
    let settled = fits.iter().any(|&(_, fit)| fit >= Fit::Resembles);
    for (problem, outcome) in &mut fits {
        if *outcome == Fit::OutOfTime && (!settled || is_named(problem)) {
            *outcome = fit(problem, Pace::Full)?;
        }
    }

    let best = fits.iter().map(|&(_, fit)| fit).max().unwrap_or(Fit::Unlike);
    fits.retain(|&(_, fit)| fit == best);
    match (best, fits.as_slice()) {
        (Fit::Right, &[(problem, _)]) => by_output(problem, SOLVES),
        (Fit::Surrounded, &[(problem, _)]) => {
            by_output(problem, "its output holds the sample's answer")
        }
        (Fit::Right | Fit::Surrounded, several) => {
            let among = several.iter().any(|&(problem, _)| is_named(problem));
            Ok(named.filter(|_| among))
        }
        (Fit::Resembles, &[(problem, _)]) if named.is_none() => {
            by_output(problem, "its output on the sample has that problem's shape")
        }
        (Fit::Unlike, _) if named.is_none() => {
            let mut alike = Vec::new();
            for problem in problems {
                if resembles_beyond_samples(Attempt { sandbox, problem, runnable })? {
                    alike.push(problem);
                }
            }
            let [problem] = alike[..] else { return Ok(None) };
            by_output(problem, "its output on small cases has that problem's shape")
        }
        _ => Ok(named),
    }
}
