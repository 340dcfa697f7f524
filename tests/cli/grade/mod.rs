//! `judge grade` and `judge merge`.

mod browser;
mod choosing;
mod hand_ins;
mod layouts;
mod outputs;
mod privacy;
mod resuming;
mod scores;
mod shares;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};

use assert_cmd::assert::Assert;
use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::Desk;

/// Shell scripts for the problem `sum`, so that most tests compile nothing.
const RIGHT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";
/// Right on the sample and on three of the four secret cases.
const MOSTLY_RIGHT: &str = "#!/bin/sh\nread a b; echo $((a + b % 1000))\n";
const WRONG: &str = "#!/bin/sh\necho 0\n";

/// A desk with `sum`, a package of one sample and four secret cases.
fn desk_with_sum() -> Desk {
    with_sum(Desk::new())
}

fn with_sum(desk: Desk) -> Desk {
    desk.write("sum/problem.yaml", "name: Sum\n");
    desk.write("sum/.timelimit", "5\n");
    let cases = [("sample/1", 1, 2), ("secret/1", 3, 4), ("secret/2", 5, 6), ("secret/3", 7, 8)];
    for (name, a, b) in cases.into_iter().chain([("secret/hard", 424_000, 313_000)]) {
        desk.write(format!("sum/data/{name}.in"), format!("{a} {b}\n"));
        desk.write(format!("sum/data/{name}.ans"), format!("{}\n", a + b));
    }
    desk
}

/// Writes files into `class/`.
fn hand_in(desk: &Desk, files: &[(&str, &str)]) {
    for (path, contents) in files {
        desk.write(format!("class/{path}"), contents);
    }
}

/// Grades `class/` on `sum`.
fn grade(desk: &Desk, out: &str, more: &[&str]) -> Assert {
    desk.judge(&["grade", "class", "-p", "./sum", "--out", out]).args(more).assert()
}

fn read(desk: &Desk, path: &str) -> String {
    fs::read_to_string(desk.path(path)).unwrap()
}

fn results(desk: &Desk, out: &str) -> Value {
    serde_json::from_str(&read(desk, &format!("{out}/results.json"))).unwrap()
}

/// One contestant's object for one problem.
fn result(desk: &Desk, name: &str, problem: &str) -> Value {
    let results = results(desk, "marks");
    let mut class = results["contestants"].as_array().unwrap().iter();
    class.find(|contestant| contestant["name"] == name).unwrap()["results"][problem].clone()
}

/// Each ignored path's reason.
fn ignored(desk: &Desk, out: &str) -> BTreeMap<String, String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let results = results(desk, out);
    let files = results["ignored"].as_array().unwrap().iter();
    files.map(|file| (text(&file["path"]), text(&file["reason"]))).collect()
}

/// The named columns of each row of the gradebook, joined by spaces.
fn rows(desk: &Desk, out: &str, columns: &[&str]) -> Vec<String> {
    let mut reader = csv::Reader::from_path(desk.path(out).join("gradebook.csv")).unwrap();
    let row = |row: BTreeMap<String, String>| {
        columns.iter().map(|&column| row[column].as_str()).collect::<Vec<_>>().join(" ")
    };
    reader.deserialize().map(|cells| row(cells.unwrap())).collect()
}

fn totals(desk: &Desk, out: &str) -> Vec<String> {
    rows(desk, out, &["contestant", "total"])
}

fn zipped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        writer.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        writer.write_all(contents.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
