//! Reads a CSV file as any spreadsheet may have saved it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::path::shown;
use super::text;
use crate::model::{ByteSize, Record, Refusal, Table};

const MAX_SIZE: ByteSize = ByteSize::mib(16);
/// A zip, as `.xlsx` and `.ods` are, and the older `.xls`.
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

/// `is_header` helps to tell the separator. `help` says what the file should be.
pub fn read(
    path: &Path,
    help: &str,
    is_header: impl Fn(&Record) -> bool,
) -> Result<Table, Refusal> {
    let (name, mut bytes) = (shown(path), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_SIZE.bytes() + 1).read_to_end(&mut bytes))
        .map_err(|error| Refusal::new(format!("cannot read {name}: {error}"), help))?;
    of_bytes(name, &bytes, help, is_header)
}

/// As [`read`]. Messages call the file `name`.
pub fn of_bytes(
    name: String,
    bytes: &[u8],
    help: &str,
    is_header: impl Fn(&Record) -> bool,
) -> Result<Table, Refusal> {
    if bytes.len() as u64 > MAX_SIZE.bytes() {
        return Err(Refusal::new(format!("{name} is past the limit of {MAX_SIZE}"), help));
    } else if WORKBOOKS.iter().any(|start| bytes.starts_with(start)) {
        return Err(Refusal::new(format!("{name} is a workbook"), "save it as CSV"));
    }
    let text = text::decode(bytes);
    // Spreadsheets separate with whatever their locale says: the best fit has the most lines.
    let readings = [b',', b'|', b'\t', b';'].map(|separator| records(&text, separator));
    let fit = |records: &Vec<Record>| {
        let width = records.iter().find(|it| is_header(it)).map(|header| header.cells.len());
        let fits =
            |record: &&Record| width.map_or(record.cells.len() > 1, |it| record.cells.len() == it);
        (width, records.iter().filter(fits).count())
    };
    let best = readings.into_iter().max_by_key(fit).unwrap_or_default();
    Ok(Table { name, records: best })
}

fn records(text: &str, separator: u8) -> Vec<Record> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let numbered = |record: csv::StringRecord| {
        // A record's position is that of the blank lines before it.
        let position = record.position()?;
        let blank =
            text.as_bytes()[position.byte() as usize..].iter().take_while(|&&byte| byte == b'\n');
        let record = Record {
            line: position.line() + blank.count() as u64,
            cells: record.iter().map(Into::into).collect(),
        };
        let is_remark = ["sep=", "# "].iter().any(|start| record.cell(0).starts_with(start));
        (record.cells.iter().any(|cell| cell.contains(char::is_alphanumeric)) && !is_remark)
            .then_some(record)
    };
    builder.from_reader(text.as_bytes()).into_records().flatten().filter_map(numbered).collect()
}
