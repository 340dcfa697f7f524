//! A problem as one printable page that needs no other file.

use askama::Template;

use super::checking::{checking, submitting};
use super::terminal::files;
use crate::model::{Example, Fault, Group, ProblemDefinition, Step, show_decimal, show_time};
use crate::statement::{Images, ParsedStatement};

pub const MATH_STYLE_SHEET: &str = include_str!("templates/math.css");

pub struct StatementPage {
    pub title: String,
    pub html: String,
    /// Images and formulas that it cannot show. Printable.
    pub warnings: Vec<String>,
}

#[derive(Template)]
#[template(path = "statement.html", config = "src/report/problems/askama.toml")]
struct PageTemplate<'a> {
    title: &'a str,
    /// Already HTML.
    problem: &'a str,
}

#[derive(Template)]
#[template(path = "problem.html", config = "src/report/problems/askama.toml")]
struct ProblemTemplate<'a> {
    title: &'a str,
    facts: Vec<(&'static str, String)>,
    /// Already HTML.
    body: String,
    subtasks: Vec<Subtask<'a>>,
    samples: &'a [Example],
}

struct Subtask<'a> {
    name: &'a str,
    points: String,
    condition: &'a str,
    rules: String,
}

pub fn page(problem: &ProblemDefinition, samples: &[Example]) -> Result<StatementPage, Fault> {
    let part = part_of_page(problem, samples)?;
    let filling = PageTemplate { title: &part.title, problem: &part.html };
    Ok(StatementPage { html: filling.render().step("write the statement")? + "\n", ..part })
}

/// For the body of a page that has a style sheet of its own.
pub fn part_of_page(
    problem: &ProblemDefinition,
    samples: &[Example],
) -> Result<StatementPage, Fault> {
    let statement = ParsedStatement::of(&problem.statement);
    let images = Images::of(&statement, problem.statement.folder.as_deref());
    let (body, unread) = statement.html(&images);
    let subtasks = problem.groups.iter().filter_map(subtask).collect();
    let title = statement.title_of(problem);
    let filling = ProblemTemplate { title, facts: facts(problem), body, subtasks, samples };
    let html = filling.render().step("write the statement")?;
    Ok(StatementPage { title: title.into(), html, warnings: [images.missing, unread].concat() })
}

fn facts(problem: &ProblemDefinition) -> Vec<(&'static str, String)> {
    let limits = problem.limits;
    let varies = problem.cases.iter().any(|case| case.time.is_some() || case.memory.is_some());
    let usually = if varies { ", unless a case has its own" } else { "" };
    let time = limits.time.fixed().map_or("derived from its solutions".into(), show_time);
    let facts = [
        ("Time limit", Some(time + usually)),
        ("Memory limit", Some(format!("{}{usually}", limits.memory))),
        ("Output limit", limits.output.map(|size| size.to_string())),
        ("Files", problem.file_io.as_ref().map(files)),
        ("Submit", submitting(problem)),
        ("Output", Some(checking(problem).1.into())),
    ];
    facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
}

fn subtask(group: &Group) -> Option<Subtask<'_>> {
    let rules = Some(group.scoring_in_words().join(", ")).filter(|rules| !rules.is_empty());
    Some(Subtask {
        name: &group.name,
        points: show_decimal(group.points.filter(|&points| points > 0.0)?, 2),
        condition: group.condition.as_deref().unwrap_or_default(),
        rules: rules.unwrap_or_else(|| "case by case".into()),
    })
}
