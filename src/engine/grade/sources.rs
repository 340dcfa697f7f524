//! Keeps the graded files, and compares them with each other.

use crate::executor::Executor;
use crate::files::text;
use crate::model::{Digest, Fault, Gradebook, Row, SimilarPair, Stage, StoredFile, Syntax};
use crate::roster::{Entrant, Snapshot, Starter};
use crate::similarity::{ClosePair, close_pairs};
use crate::source::is_header;
use crate::store::Store;

pub fn keep_starter(starter: &Starter, store: &Store) -> Result<Vec<StoredFile>, Fault> {
    let keep = |(path, syntax, bytes): &(String, Syntax, Vec<u8>)| {
        let digest = Digest::of_bytes(bytes);
        store.put_file(digest, || Ok(bytes.clone()))?;
        Ok(StoredFile { path: path.clone(), digest, syntax: Some(*syntax) })
    };
    starter.sources.iter().map(keep).collect()
}

/// Lists in each mark the files that gave it.
pub fn keep_graded(row: &mut Row, entrant: &Entrant, store: &Store) -> Result<(), Fault> {
    for mark in row.marks.iter_mut().filter(|mark| mark.result.is_some()) {
        let path = mark.file.as_ref().map(|file| &file.path);
        let Some(hand_in) = entrant.hand_ins.iter().find(|it| Some(&it.file.path) == path) else {
            continue;
        };
        let extension = |file: &Snapshot| file.built_as.extension().map(ToOwned::to_owned);
        for file in [&hand_in.file].into_iter().chain(&hand_in.helpers) {
            // One that has changed since it was judged is judged again by the next run.
            let Ok(bytes) = file.bytes() else { continue };
            let is_source =
                extension(file) == extension(&hand_in.file) || is_header(&file.built_as);
            let script = Syntax::of_script(&bytes);
            let (digest, syntax) =
                (Digest::of_bytes(&bytes), hand_in.syntax.filter(|_| is_source).or(script));
            store.put_file(digest, || Ok(bytes))?;
            mark.files.push(StoredFile {
                path: file.built_as.to_string_lossy().into(),
                digest,
                syntax,
            });
        }
    }
    Ok(())
}

/// The highest first.
pub fn similar_pairs(
    book: &Gradebook,
    stored_file: &(dyn Fn(Digest) -> Result<Vec<u8>, Fault> + Sync),
    executor: &Executor,
) -> Result<Vec<SimilarPair>, Fault> {
    let texts = |files: &[StoredFile]| text::of_sources(files, stored_file);
    let starter = texts(&book.starter)?;
    let by_column =
        executor.map(Stage::ComparingPrograms, 0..book.columns.len(), |column, _| {
            let programs = book.rows.iter().map(|row| texts(&row.marks[column].files));
            let pairs =
                close_pairs(&programs.collect::<Result<Vec<_>, _>>()?, &starter).into_iter();
            let pair = |ClosePair { programs, similarity, passages }| SimilarPair {
                column,
                rows: programs,
                similarity,
                passages,
            };
            Ok(Vec::from_iter(pairs.map(pair)))
        })?;
    let mut pairs = Vec::from_iter(by_column.into_iter().flatten());
    pairs.sort_by(|one, other| other.similarity.total_cmp(&one.similarity));
    Ok(pairs)
}
