//! Writes what `grade` writes, from the contest's stored results.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek};
use std::path::Path;

use futures_util::stream;
use tokio::runtime::Handle;
use walkdir::WalkDir;

use super::call::Call;
use super::reply::{Answer, Failure, Reply, ZIP};
use super::runtime::blocking;
use crate::contest::{Standing, Standings, View, gradebook};
use crate::engine::grade::similar_pairs;
use crate::files::{archive, atomic, workspace};
use crate::model::{CancelToken, Data, Fault, Step};
use crate::report::grading::{self, Stored, escape_formulas, spreadsheet_of};

const STEP: &str = "write the marks";

pub async fn spreadsheet(call: Call) -> Answer {
    let (book, id) = call.view(|view| (gradebook(view), view.contest.setup.rules.id.clone()));
    let table =
        with_stored(&call, move |stored| grading::spreadsheet(&book, stored).step(STEP)).await?;
    Ok(Reply::of("text/csv; charset=utf-8", table).saved_as(&format!("{id}-gradebook.csv")))
}

pub async fn everything(call: Call) -> Answer {
    let _one_at_a_time = call.server.long_task.lock().await;
    let (book, id, scoreboard) = call.view(|view| {
        let standings = call.server.journal.standings(view.contest, view.standings_key()?);
        let id = view.contest.setup.rules.id.clone();
        Ok::<_, Failure>((gradebook(view), id, scoreboard(view, &standings)?))
    })?;
    let (cores, unzipped) = (call.server.cores.clone(), format!("{id}-marks"));
    let write = move |stored: Stored| {
        let folder = workspace::folder("marks")?;
        let similar =
            cores.run(CancelToken::default(), |it| similar_pairs(&book, stored.file, it))?;
        grading::publish(&book, &similar, stored, folder.path(), unzipped.as_ref())?;
        atomic::write(&folder.path().join("scoreboard.csv"), &scoreboard)?;
        zip_of(folder.path())
    };
    let mut file = with_stored(&call, write).await?;
    let chunks = stream::iter(std::iter::from_fn(move || next_chunk(&mut file).transpose()));
    Ok(Reply::stream(ZIP, chunks).saved_as(&format!("{id}-marks.zip")))
}

/// Runs `work` on a thread that may wait for the database.
async fn with_stored<T: Send + 'static>(
    call: &Call,
    work: impl FnOnce(Stored) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    let (database, runtime) = (call.server.database().clone(), Handle::current());
    blocking(move || {
        let file = |digest| runtime.block_on(database.blob(digest));
        let report = |digest| runtime.block_on(database.report(digest));
        work(Stored { report: &report, file: &file })
    })
    .await?
}

/// The gradebook ranks by marks alone, and knows nothing of time.
fn scoreboard(view: View, standings: &Standings) -> Result<Vec<u8>, Fault> {
    let has_points = view.contest.setup.has_points();
    let result = if has_points { &["points"][..] } else { &["solved", "minutes"] };
    let row = |row: &Standing| {
        let team =
            [row.rank.to_string(), row.team.username.clone(), escape_formulas(&row.team.name)];
        let result = match has_points {
            true => vec![row.points.to_string()],
            false => vec![row.solved.to_string(), (row.total_time.as_secs() / 60).to_string()],
        };
        [&team[..], &result].concat()
    };
    spreadsheet_of(&[&["rank", "id", "name"], result].concat(), standings.rows.iter().map(row))
        .step(STEP)
}

fn zip_of(folder: &Path) -> Result<File, Fault> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry.step(STEP)?.into_path();
        let name = path.strip_prefix(folder).step(STEP)?.to_string_lossy().into_owned();
        files.extend(path.is_file().then(|| (name, Data::File(path))));
    }
    let zip = BufWriter::new(tempfile::tempfile_in(workspace::root()?).step(STEP)?);
    let mut zip = archive::write_zip(zip, files).step(STEP)?.into_inner().step(STEP)?;
    zip.rewind().map(|()| zip).step(STEP)
}

fn next_chunk(file: &mut File) -> io::Result<Option<Vec<u8>>> {
    let mut chunk = Vec::new();
    Ok((file.take(64 << 10).read_to_end(&mut chunk)? > 0).then_some(chunk))
}
