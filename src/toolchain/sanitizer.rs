//! Runs under the address and undefined-behaviour sanitizers, and reads what they found.

use super::diagnosis::{Cause, Diagnosis};
use super::names::OwnNames;
use crate::model::{ByteSize, RunLimits, Verdict, printable};

/// A leak is no fault in a contest, and looking for one needs ptrace. An abort gets a stack trace,
/// so that a failed check in the standard library has a line in the user's file.
pub const ENV: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:handle_sigill=1:quarantine_size_mb=64:print_legend=0",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

const TIME_FACTOR: u32 = 10;
const MEMORY_FACTOR: u64 = 4;
/// The sanitizers' own tables, and the freed memory that they hold back.
const OWN_MEMORY: ByteSize = ByteSize::mib(256);

pub fn relaxed(limits: RunLimits) -> RunLimits {
    let memory = limits.memory.bytes().saturating_mul(MEMORY_FACTOR);
    RunLimits {
        cpu: limits.cpu.saturating_mul(TIME_FACTOR),
        memory: ByteSize::new(memory.saturating_add(OWN_MEMORY.bytes())),
        ..limits
    }
}

/// Reads the report of a program that the user built with sanitizers, too.
pub fn finding(stderr: &str, names: &OwnNames) -> Option<Diagnosis> {
    let (kind, place) =
        undefined_behaviour(stderr).or_else(|| Some((address_fault(stderr)?, None)))?;
    match kind.as_str() {
        "stack-overflow" => return Some(Cause::Stack.diagnosis()),
        "out-of-memory" | "allocation-size-too-big" => return Some(Cause::Heap.diagnosis()),
        _ => {}
    }
    let frames = stderr.lines().filter(|line| line.trim_start().starts_with('#'));
    let places = place.into_iter().chain(frames.filter_map(|frame| frame.rsplit(' ').next()));
    let message = match places.filter_map(users_line).next() {
        Some(place) => format!("{place}: {kind}"),
        None => kind,
    };
    let message = printable(&names.restore(message.as_bytes()));
    Some(Diagnosis { verdict: Verdict::RuntimeError, message, hint: None })
}

/// `a.cpp:25:15: runtime error: index 20 out of bounds for type 'int [20]'`
fn undefined_behaviour(stderr: &str) -> Option<(String, Option<&str>)> {
    stderr.lines().find_map(|line| {
        let (place, kind) = line.split_once(": runtime error: ")?;
        let kind: String = kind.chars().take(200).collect();
        // Go's panics say "runtime error" too, but after no line number.
        place
            .ends_with(|c: char| c.is_ascii_digit())
            .then(|| (format!("undefined behaviour: {kind}"), Some(place)))
    })
}

/// `SUMMARY: AddressSanitizer: heap-buffer-overflow ...`
fn address_fault(stderr: &str) -> Option<String> {
    let (_, summary) = stderr.split_once("SUMMARY: AddressSanitizer: ")?;
    let failed_check = stderr.lines().find_map(|line| Some(&line[line.find("Assertion ")?..]));
    Some(match (summary.split_whitespace().next()?.trim_end_matches(':'), failed_check) {
        ("ABRT", Some(check)) => check.trim_end_matches('.').chars().take(200).collect(),
        ("ABRT", None) if stderr.contains("std::bad_alloc") => "out-of-memory".into(),
        ("ABRT", None) => "aborted".into(),
        ("SEGV", _) => "invalid memory access (SEGV)".into(),
        ("FPE", _) => "arithmetic fault (FPE)".into(),
        (kind, _) => kind.into(),
    })
}

/// `a.cpp:25` from `/scratch/a.cpp:25:15`, unless the file is a library's.
fn users_line(place: &str) -> Option<String> {
    let is_library = [
        "/usr/",
        "/include/c++/",
        "libsanitizer/",
        "compiler-rt/",
        "sysdeps/",
        "../",
        "nptl/",
        "assert/",
        "stdlib/",
        "csu/",
    ]
    .iter()
    .any(|folder| place.contains(folder));
    let mut parts = place.rsplit('/').next()?.split(':');
    let (file, line) = (parts.next()?, parts.next()?.parse::<u32>().ok()?);
    (!is_library).then(|| format!("{file}:{line}"))
}
