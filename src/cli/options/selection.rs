//! Which of a problem's cases to use.

use crate::model::{Case, Error, Problem, Refusal, closest};

/// `--group` and `--case`.
#[derive(clap::Args, Default)]
pub struct Selection {
    /// Only this group of cases; repeatable
    #[arg(long = "group", value_name = "NAME", help_heading = "Cases")]
    groups: Vec<String>,
    /// Only this case; repeatable
    #[arg(long = "case", value_name = "ID", help_heading = "Cases")]
    ids: Vec<String>,
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        self.groups.is_empty() && self.ids.is_empty()
    }

    /// Those that either flag names, in the problem's order.
    pub fn cases<'a>(&self, problem: &'a Problem) -> Result<Vec<&'a Case>, Error> {
        let cases = || problem.cases.iter();
        if let Some(name) = self.groups.iter().find(|name| !cases().any(|case| within(case, name)))
        {
            let known = problem.groups.iter().map(|group| group.name.as_str());
            return Err(unknown(problem, "group", name, known.collect()).into());
        }
        if let Some(id) = self.ids.iter().find(|id| !cases().any(|case| case.id == **id)) {
            let known = cases().map(|case| case.id.as_str());
            return Err(unknown(problem, "case", id, known.collect()).into());
        }
        let chosen = cases().filter(|case| {
            self.is_everything()
                || self.ids.contains(&case.id)
                || self.groups.iter().any(|name| within(case, name))
        });
        Ok(chosen.collect())
    }
}

/// A package's groups nest: `secret/large` lies in `secret`, and answers to `large` too.
fn within(case: &Case, group: &str) -> bool {
    let lies_in = |path: &str| {
        path.strip_prefix(group).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    lies_in(&case.group) || case.group.split_once('/').is_some_and(|(_, below)| lies_in(below))
}

fn unknown(problem: &Problem, kind: &str, typed: &str, known: Vec<&str>) -> Refusal {
    const LISTED: usize = 12;
    let guess = closest(typed, known.iter().copied());
    let guess = guess.map(|name| format!("did you mean `{name}`?\n")).unwrap_or_default();
    let list = if known.len() <= LISTED {
        format!("the {kind}s are {}", known.join(", "))
    } else {
        let (first, last) = (known[0], known[known.len() - 1]);
        format!("the {kind}s run from {first} to {last};\n`judge show PROBLEM --cases` lists them")
    };
    Refusal::new(format!("{} has no {kind} `{typed}`", problem.name), guess + &list)
}
