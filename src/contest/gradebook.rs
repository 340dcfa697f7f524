//! A contest's results, in the form in which `grade` keeps a class's.

use std::collections::BTreeMap;

use super::entry::{Outcome, Submission};
use super::standings::Cell;
use super::state::Member;
use super::view::View;
use crate::model::{
    Contestant, Feedback, Gradebook, Mark, MarkedFile, Points, Row, Share, Status, counted,
};

/// Of all that the view shows, so it should be an administrator's.
pub fn gradebook(view: View) -> Gradebook {
    let mut rows = Vec::from_iter(view.teams().map(|team| row(view, team)));
    rows.sort_by_cached_key(|row| row.contestant.sort_key());
    // Its pages have one rule for all problems, so that is the strictest.
    let is_verdict_only = view.problems().iter().any(|it| it.feedback == Feedback::Verdict);
    let feedback = view.contest.setup.rules.feedback;
    Gradebook {
        share: Share::WHOLE,
        settings: BTreeMap::new(),
        feedback: if is_verdict_only { Feedback::Verdict } else { feedback },
        columns: view.problems().iter().map(|problem| problem.column.clone()).collect(),
        rows,
        ignored: Vec::new(),
        course: Default::default(),
        starter: Vec::new(),
        unmatched: Vec::new(),
        upload: None,
        contest_scoring: Some(view.contest.setup.rules.scoring),
    }
}

fn row(view: View, team: &Member) -> Row {
    let account = team.account.clone();
    let marks = view.cells_of(team).iter().map(|cell| mark(view, cell)).collect();
    let mut row = Row::new(Contestant { name: account.name, id: Some(account.username) }, marks);
    if let Some(reason) = &team.disqualified {
        row.adjustment.score = Some(0.0);
        row.adjustment.comment = Some(format!("Disqualified. {reason}").trim_end().into());
    }
    row
}

fn mark(view: View, cell: &Cell) -> Mark {
    let counting = cell.counted.and_then(|id| view.open(id));
    let mut mark = match counting.and_then(|it| Some((&it.submission, view.outcome(it)?))) {
        Some((submission, outcome)) => {
            let (id, arrived) = (submission.id, submission.arrived.shown());
            let remarks = vec![format!("Submission {id}, of {arrived}, counts.")];
            Mark { remarks, ..mark_of(submission, outcome) }
        }
        None => Mark::new(Status::nothing_handed_in(), None),
    };
    if cell.pending > 0 && cell.score < Points::FULL {
        let pending = counted(cell.pending, "submission");
        mark.status = Status::Ungraded(format!("there is no verdict yet for {pending}"));
        mark.remarks.clear();
    }
    mark
}

pub fn mark_of(submission: &Submission, outcome: &Outcome) -> Mark {
    let status = match outcome.score {
        Some(score) => Status::Graded { verdict: outcome.verdict, score },
        None => Status::Ungraded("judging it failed".into()),
    };
    let file = submission.files.first().map(|main| MarkedFile {
        path: main.path.clone(),
        name: main.path.clone(),
        late: false,
        likeness: submission.likeness,
        time: None,
    });
    Mark {
        result: Some(outcome.report),
        files: submission.files.clone(),
        ..Mark::new(status, file)
    }
}
