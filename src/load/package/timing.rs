//! Derives a time limit from the package's own submissions, once.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::metadata::Metadata;
use super::stage;
use super::submissions::Submission;
use crate::evaluate::Attempt;
use crate::external::Digest;
use crate::files::data;
use crate::load::{Catalog, cores};
use crate::model::{
    Case, Data, Ending, Error, Exceeded, Fault, Problem, Refusal, Step, counted, show_time,
};
use crate::toolchain::{BuildOptions, Prepared, Target};
use crate::workflow::schedule::in_order;

/// What a submission gets while it is being timed, and what stands in for an underived limit.
pub const GENEROUS: Duration = Duration::from_secs(30);

#[derive(Default, Serialize, Deserialize)]
struct Measurement {
    /// With the name of the submission.
    slowest: Option<(Duration, String)>,
    left_out: Vec<String>,
}

/// Sets the problem's time limit, which must be [`GENEROUS`] until then, and says how.
pub fn derive(
    problem: &mut Problem,
    submissions: &[Submission],
    metadata: &Metadata,
    catalog: &Catalog,
) -> Result<(), Error> {
    let is_timed =
        |submission: &&Submission| submission.timed_on.as_ref().is_none_or(|ids| !ids.is_empty());
    let timed: Vec<_> = submissions.iter().filter(is_timed).collect();
    let key = key(problem, &timed, catalog)?;
    let stored = catalog.cache.get(&key).and_then(|stored| data::head(&stored, 1 << 20).ok());
    let stored = stored.and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let is_new = stored.is_none();
    let measurement: Measurement = stored.map_or_else(|| measure(problem, &timed, catalog), Ok)?;
    let left_out = measurement.left_out.join(", ");
    let Some((slowest, name)) = &measurement.slowest else {
        let why = match timed.is_empty() {
            true => "no accepted submission to derive one from".to_owned(),
            false => format!("none of its accepted submissions can be timed: {left_out}"),
        };
        let what = format!("{} has no time limit, and {why}", problem.name);
        return Err(Refusal::new(
            what,
            "pass --time-limit, or set `time_limit` under `limits` in problem.yaml",
        )
        .into());
    };
    if is_new {
        catalog
            .cache
            .put(&key, &serde_json::to_vec(&measurement).step("store the time limit")?.into())?;
    }
    problem.limits.time =
        round_up(slowest.mul_f64(metadata.time_multiplier), metadata.time_resolution);
    let mut remark = format!(
        "The time limit of {} is derived: {} times the {} that {name} took, rounded up.",
        show_time(problem.limits.time),
        metadata.time_multiplier,
        show_time(*slowest),
    );
    if !left_out.is_empty() {
        let count = counted(measurement.left_out.len(), "submission");
        remark += &format!(" {count} could not be timed here.");
        problem.suite.warnings.push(format!("left out of the time limit: {left_out}"));
    }
    problem.remarks.push(remark);
    Ok(())
}

fn round_up(time: Duration, step: Duration) -> Duration {
    let step = step.as_nanos().max(1);
    let nanos = time.as_nanos().div_ceil(step).max(1) * step;
    Duration::from_nanos(u64::try_from(nanos).unwrap_or(u64::MAX))
}

/// All that the measurement depends on, but for the machine.
fn key(problem: &Problem, timed: &[&Submission], catalog: &Catalog) -> Result<Digest, Error> {
    let mut key = Digest::default().text("time").text(&problem.revision);
    key = key.text(format!("{:?}", problem.limits));
    let mut languages = BTreeSet::new();
    for Submission { expected, timed_on } in timed {
        key = key.text(format!("{} {timed_on:?} {:?}", expected.name, expected.expectations));
        for (name, path) in stage::files(&expected.path) {
            languages.extend(catalog.toolchain.language_of(&path));
            key = key.text(name.as_os_str().as_encoded_bytes()).data(&Data::File(path))?;
        }
    }
    key = languages
        .iter()
        .fold(key, |key, language| key.text(catalog.toolchain.fingerprint(language)));
    for case in &problem.cases {
        key = key.text(format!("{} {:?}", case.id, case.args)).data(&case.input)?;
        key = case.files.iter().try_fold(key, |key, (_, file)| key.data(file))?;
    }
    Ok(key)
}

fn measure(
    problem: &Problem,
    timed: &[&Submission],
    catalog: &Catalog,
) -> Result<Measurement, Error> {
    let mut measurement = Measurement::default();
    for submission in timed {
        let name = &submission.expected.name;
        match time(problem, submission, catalog)? {
            Ok(time) => measurement.slowest = measurement.slowest.max(Some((time, name.clone()))),
            Err(why) => measurement.left_out.push(format!("{name} ({why})")),
        }
    }
    Ok(measurement)
}

/// Its slowest case, or why that says nothing about the limit.
fn time(
    problem: &Problem,
    submission: &Submission,
    catalog: &Catalog,
) -> Result<Result<Duration, String>, Error> {
    let Submission { expected, timed_on } = submission;
    let wanted: Option<HashSet<_>> = timed_on.as_ref().map(|ids| ids.iter().collect());
    let is_wanted = |case: &&Case| wanted.as_ref().is_none_or(|ids| ids.contains(&case.id));
    let cases: Vec<_> = problem.cases.iter().filter(is_wanted).collect();
    let stage = format!("deriving the time limit: {}", expected.name);
    catalog.progress.begin(&stage, Some(cases.len() as u64));
    let target = Target::Bundle { path: expected.path.clone(), include: Vec::new() };
    let runnable = match catalog.toolchain.prepare(&target, &BuildOptions::default()) {
        Ok(Prepared::Ready(runnable)) => runnable,
        Ok(Prepared::CompileError { .. }) => return Ok(Err("it does not compile".into())),
        Ok(Prepared::MissingCompiler(_)) | Err(Error::Refusal(_)) => {
            return Ok(Err("its language is not installed".into()));
        }
        Err(fault) => return Err(fault),
    };
    let attempt = Attempt { sandbox: &catalog.sandbox, problem, runnable: &runnable };
    let mut slowest = Ok(Ok(Duration::ZERO));
    // Only the run counts here: `verify` says whether the output is right.
    let run =
        |case: &Case| {
            let limits = attempt.limits(case)?;
            let seen = attempt.observe(case, limits, None)?;
            let timed_out = seen.execution.cpu > GENEROUS
                || matches!(seen.execution.ending, Ending::Stopped(Exceeded::Cpu | Exceeded::Wall));
            Ok::<_, Fault>((!timed_out).then_some(seen.execution.cpu).ok_or_else(|| {
                format!("it does not finish {} in {}", case.id, show_time(GENEROUS))
            }))
        };
    in_order(cores(), cases.into_iter(), run, |outcome| {
        catalog.progress.advance();
        match (outcome, &mut slowest) {
            (Ok(Ok(time)), Ok(Ok(slowest))) => {
                *slowest = time.max(*slowest);
                ControlFlow::Continue(())
            }
            (outcome, slowest) => {
                *slowest = outcome;
                ControlFlow::Break(())
            }
        }
    });
    Ok(slowest?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_the_least_whole_number_of_steps_that_is_enough() {
        let ms = Duration::from_millis;
        for (time, step, limit) in
            [(0, 1000, 1000), (1000, 1000, 1000), (1001, 1000, 2000), (250, 100, 300)]
        {
            assert_eq!(round_up(ms(time), ms(step)), ms(limit));
        }
    }
}
