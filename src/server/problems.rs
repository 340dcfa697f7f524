//! Loads `judge.toml` and its problems into the database, and gives their statements back.

use std::collections::BTreeSet;
use std::sync::Arc;

use regex::Regex;

use super::reply::Failure;
use super::runtime::blocking;
use super::shared::Server;
use crate::engine::contest::{PackRequest, PackedContest, PackedProblem, pack};
use crate::executor::lock;
use crate::model::{
    CancelToken, Column, ContestProblem, ContestSetup, Data, Digest, Error, Fault, Refusal, Step,
    printable,
};
use crate::report::problems::part_of_page;

/// Gives whether anything has changed. `by` is a username, or empty.
pub async fn load(server: &Arc<Server>, by: &str) -> Result<bool, Failure> {
    if !server.has_problem_files {
        let what = "this server has no judge.toml for the contest";
        return Err(Refusal::new(what, "use one that was started beside the problems").into());
    }
    let _one_at_a_time = server.long_task.lock().await;
    let packer = server.clone();
    let (setup, files) = blocking(move || packed(&packer)).await??;
    if server.journal.contest().reconfigure(setup.clone())?.is_none() {
        return Ok(false);
    }
    for file in files {
        server.database().upload(&server.folder, file).await?;
    }
    let mut change = server.journal.begin().await?;
    let Some(entry) = server.journal.contest().reconfigure(setup)? else { return Ok(false) };
    change.record(by, &entry).await?;
    server.journal.commit(change).await?;
    Ok(true)
}

/// With all the files in the server's folder that it needs.
fn packed(server: &Server) -> Result<(ContestSetup, BTreeSet<Digest>), Error> {
    let Server { setup, folder, is_only_judge, .. } = server;
    let earlier_languages = server.journal.contest().languages.clone();
    let request = PackRequest { setup, folder, earlier_languages, is_only_judge: *is_only_judge };
    let PackedContest { rules, problems, languages, offered_languages, edition, mut files } =
        server.cores.run(CancelToken::default(), |executor| pack(&request, executor))?;
    let problems = problems.into_iter().map(|problem| with_statement(server, problem));
    let problems = problems.collect::<Result<Vec<_>, _>>()?;
    files.extend(problems.iter().filter_map(|problem| problem.pdf));
    files.extend(problems.iter().map(|problem| problem.statement).chain([edition]));
    Ok((ContestSetup { rules, problems, languages, offered_languages, edition }, files))
}

fn with_statement(server: &Server, packed: PackedProblem) -> Result<ContestProblem, Fault> {
    let PackedProblem { definition, samples, column, feedback, revision } = packed;
    let page = part_of_page(&definition, &samples)?;
    page.warnings.iter().for_each(|it| (server.log)(&format!("{}: {it}", definition.name)));
    Ok(ContestProblem {
        column: Column { title: printable(page.title.as_bytes()), ..column },
        time_limit: definition.limits.time.fixed().unwrap_or_default(),
        memory_limit: definition.limits.memory,
        case_count: definition.cases.len(),
        submission_rules: definition.submission_rules.without_sources(),
        feedback,
        revision,
        pdf: definition
            .statement
            .pdf
            .map(|path| server.folder.put(&Data::File(path)))
            .transpose()?,
        statement: server.folder.put(&without_inline_styles(&page.html)?.into())?,
    })
}

/// Tables and formulas have some. The pages' policy allows none, so their script applies them.
fn without_inline_styles(html: &str) -> Result<String, Fault> {
    let style = Regex::new(r#"(<[^<>]*) style=""#).step("write the statement")?;
    Ok(style.replace_all(html, r#"$1 data-style=""#).into())
}

pub async fn statement(server: &Server, digest: Digest) -> Result<Arc<str>, Fault> {
    if let Some(html) = lock(&server.statements).get(&digest) {
        return Ok(html.clone());
    }
    let html = Arc::<str>::from(String::from_utf8_lossy(&server.database().blob(digest).await?));
    lock(&server.statements).insert(digest, html.clone());
    Ok(html)
}
