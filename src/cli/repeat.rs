//! Writes the shell command that repeats a run under the same rules.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::ValueEnum;

use super::options::{CheckingFlags, Global, ProgramArgs, RuleFlags, Running};
use crate::model::{ByteSize, FileIo, RunReport, shell_word, show_decimal};
use crate::toolchain::Target;

/// The options that bear on a verdict.
pub struct Repeat<'a> {
    pub global: &'a Global,
    pub subject: &'a ProgramArgs,
    pub running: &'a Running,
    pub overrides: &'a RuleFlags,
}

impl Repeat<'_> {
    /// Such as `judge run ./a.out -p knight --case large-03`, where `flags` is the last pair.
    pub fn line(
        &self,
        command: &str,
        report: &RunReport,
        flags: &[(&str, impl AsRef<OsStr>)],
    ) -> String {
        let mut words = vec![own_name(), command.into()];
        let target = self.subject.target().ok();
        if let Some(Target::Path(program)) = &target {
            let like_a_flag = program.as_os_str().as_encoded_bytes().starts_with(b"-");
            words.push(Path::new(if like_a_flag { "." } else { "" }).join(program).into());
        }
        if let Some(problem) = report.problem.as_ref().filter(|_| !report.is_problem_unlisted) {
            push(&mut words, "-p", self.subject.problem.as_deref().unwrap_or(problem.as_ref()));
        }
        flags.iter().for_each(|(flag, value)| push(&mut words, flag, value));
        words.extend(rule_words(self.global, self.running, self.overrides, &self.subject.defines));
        if let Some(Target::Command(command)) = target {
            words.push("--".into());
            words.extend(command);
        }
        words.iter().map(shell_word).collect::<Vec<_>>().join(" ")
    }
}

/// The flags that bear on a verdict.
pub fn rule_words(
    global: &Global,
    running: &Running,
    overrides: &RuleFlags,
    defines: &[String],
) -> Vec<OsString> {
    let mut words = Vec::new();
    let RuleFlags {
        time_limit,
        memory_limit,
        output_limit,
        file_io,
        strict_file_io,
        checking,
        interactor,
    } = overrides;
    let CheckingFlags { compare, tolerance, ignore_case, checker } = checking;
    let rules = [
        ("--time-limit", time_limit.map(|time| show_decimal(time.as_secs_f64(), 6) + "s")),
        ("--memory-limit", memory_limit.map(exact_size)),
        ("--output-limit", output_limit.map(exact_size)),
        ("--compare", compare.and_then(|rule| Some(rule.to_possible_value()?.get_name().into()))),
        ("--tolerance", tolerance.map(|tolerance| format!("{tolerance:e}"))),
        ("--file-io", file_io.as_ref().map(FileIo::to_string)),
        ("--isolation", running.confining.isolation().map(|tier| tier.to_string())),
    ];
    for (flag, value) in rules {
        value.into_iter().for_each(|value| push(&mut words, flag, value));
    }
    words.extend(strict_file_io.then(|| "--strict-file-io".into()));
    words.extend(ignore_case.then(|| "--ignore-case".into()));
    checker.iter().for_each(|path| push(&mut words, "--checker", path));
    interactor.iter().for_each(|path| push(&mut words, "--interactor", path));
    defines.iter().for_each(|name| push(&mut words, "-D", name));
    words.extend(running.sanitize.then(|| "--sanitize".into()));
    running.confining.allow_read.iter().for_each(|path| push(&mut words, "--allow-read", path));
    global.config.iter().for_each(|path| push(&mut words, "--config", path));
    words
}

/// A relative path such as `target/release/judge` is kept, since that one is not on `PATH`.
fn own_name() -> OsString {
    let typed = std::env::args_os().next();
    typed.filter(|typed| Path::new(typed).is_relative()).unwrap_or_else(|| "judge".into())
}

fn push(words: &mut Vec<OsString>, flag: &str, value: impl AsRef<OsStr>) {
    let value = value.as_ref();
    if value.as_encoded_bytes().starts_with(b"-") {
        words.push([flag.as_ref(), value].join(OsStr::new("=")));
    } else {
        words.extend([flag.into(), value.into()]);
    }
}

fn exact_size(size: ByteSize) -> String {
    let units = [(1 << 20, "MiB"), (1 << 10, "KiB")];
    let whole = units.into_iter().find(|&(unit, _)| size.bytes().is_multiple_of(unit));
    let (unit, name) = whole.unwrap_or((1, "B"));
    format!("{}{name}", size.bytes() / unit)
}
