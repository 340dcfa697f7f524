//! Works out which problem a program solves.
//!
//! Fed another problem's sample, a program may exit 0, crash, hang or flood, so only what it prints
//! counts. The first trial is hurried. One that runs out of time is repeated in full only if nothing
//! else has settled the matter.

mod names;

use std::path::Path;
use std::time::Duration;

pub use names::{named_in, named_in_any};

use crate::compare::surrounding_text;
use crate::evaluate::{self, Attempt, Detail};
use crate::files::data;
use crate::model::{ByteSize, Case, Fault, Problem, RunLimits, Step, Verdict};
use crate::sandbox::Sandbox;
use crate::toolchain::Runnable;

const SAMPLES_TRIED: usize = 3;
const HURRIED_TIME: Duration = Duration::from_millis(50);
/// Output past this, and past twice the answer, tells nothing more.
const OUTPUT_READ: usize = 256 << 10;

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
        _ => Ok(named),
    }
}

const SOLVES: &str = "its output on the sample is right";

/// How well an output suits a problem, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Unlike,
    OutOfTime,
    Resembles,
    /// The answer with prompts or debug text around it.
    Surrounded,
    Right,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    Hurried,
    Full,
}

fn fit_of_samples(attempt: Attempt, pace: Pace) -> Result<Fit, Fault> {
    let samples = attempt.problem.cases.iter().filter(|case| case.is_sample());
    let mut fits = Vec::new();
    for sample in samples.take(SAMPLES_TRIED) {
        fits.push(fit_of(attempt, sample, pace)?);
        if fits.last() == Some(&Fit::OutOfTime) {
            break;
        }
    }
    let (worst, best) = (fits.iter().min(), fits.iter().max());
    // One right sample among wrong ones may be chance.
    Ok(worst.zip(best).map_or(Fit::Unlike, |(&worst, &best)| worst.max(best.min(Fit::Resembles))))
}

fn fit_of(attempt: Attempt, sample: &Case, pace: Pace) -> Result<Fit, Fault> {
    let Attempt { problem, runnable, .. } = attempt;
    let answer = evaluate::answer(problem, sample)?;
    let mut limits = attempt.limits(sample)?;
    let answer_size = data::size(&answer).step("read the sample's answer")?;
    limits.output = ByteSize::new(answer_size.bytes().saturating_mul(2).max(OUTPUT_READ as u64));
    if pace == Pace::Hurried {
        let hurried = RunLimits { cpu: HURRIED_TIME, ..limits };
        limits.cpu = limits.cpu.min(runnable.limits(hurried, true).cpu);
    }
    let file_io = problem.file_io.clone().or_else(|| runnable.named_files());
    let seen = attempt.observe(sample, limits, file_io.as_ref())?;
    let out_of_time = seen.execution.cpu >= limits.cpu || seen.execution.wall >= limits.wall();
    let no_fit = if out_of_time { Fit::OutOfTime } else { Fit::Unlike };
    if problem.roles.interactor.is_some() {
        let accepted =
            attempt.assess(sample, &seen, &|| Detail::Brief)?.verdict == Verdict::Accepted;
        return Ok(if accepted { Fit::Right } else { no_fit });
    }

    let start = |text| data::head(text, OUTPUT_READ).step("read an output on a sample");
    let output = start(&seen.output)?;
    if output.trim_ascii().is_empty() {
        return Ok(no_fit);
    }
    let verdict = evaluate::rule_on(problem, sample, &answer, &seen.output)?.verdict;
    let input = start(&sample.input)?;
    Ok(if matches!(verdict, Verdict::Accepted | Verdict::PresentationError) {
        Fit::Right
    } else if surrounding_text(&start(&answer)?, &output).is_some() {
        Fit::Surrounded
    } else if problem.roles.layout.as_ref().is_some_and(|layout| layout.resembles(&input, &output))
    {
        Fit::Resembles
    } else {
        no_fit
    })
}
