//! The `[contest]` table, and the practice that stands in for it.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use super::schema::{ContestTable, FeedbackName};
use super::{Config, suggest};
use crate::builtin;
use crate::model::{
    ByteSize, ContestRules, ContestScoring, ContestSettings, Feedback, IDENTIFIER_RULE,
    LARGEST_SUBMISSION, Refusal, is_identifier, one_line,
};

const USUAL_PENALTY: Duration = Duration::from_secs(20 * 60);
const USUAL_SOURCE_LIMIT: ByteSize = ByteSize::kib(256);
const USUAL_SUBMISSIONS_PER_MINUTE: usize = 20;

impl Config {
    pub fn contest(&self) -> Result<ContestSettings, Refusal> {
        let Some(table) = &self.settings.contest else {
            return Ok(practice(self.project_folder()));
        };
        let contest = table.get_ref();
        if contest.problems.is_empty() {
            let help = "list them, as in `problems = [\"queens\", \"knight\"]`";
            return Err(self.refuse(table, "[contest] names no problems", help));
        }
        self.check_contest(contest)?;
        Ok(ContestSettings {
            rules: rules(contest),
            problems: self.locate_problems(&contest.problems),
            languages: contest.languages.iter().map(|key| key.get_ref().clone()).collect(),
            is_practice: false,
            folder: self.project_folder(),
        })
    }

    fn check_contest(&self, contest: &ContestTable) -> Result<(), Refusal> {
        let ContestTable { id, duration, freeze, languages, source_limit, .. } = contest;
        if let Some(id) = id.as_ref().filter(|id| !is_identifier(id.get_ref())) {
            return Err(self.refuse(
                id,
                format!("`{id}` cannot be a contest's id"),
                IDENTIFIER_RULE,
            ));
        }
        if let Some(duration) = duration.as_ref().filter(|it| it.get_ref().0.is_zero()) {
            let help = "write one such as \"2h\", or leave it out for a contest with no end";
            return Err(self.refuse(duration, "the `duration` is zero", help));
        }
        let length = duration.as_ref().map(|it| it.get_ref().0).unwrap_or_default();
        if let Some(freeze) = freeze.as_ref().filter(|it| it.get_ref().0 > length) {
            let help = "it counts back from the end, so give a `duration` at least as long";
            return Err(self.refuse(freeze, "the `freeze` does not fit in the contest", help));
        }
        if let Some(key) = languages.iter().find(|it| !self.languages().contains_key(it.get_ref()))
        {
            let help =
                suggest(key.get_ref(), self.languages().keys().map(String::as_str).collect());
            return Err(self.refuse(key, format!("unknown language `{key}`"), help));
        }
        if let Some(limit) = source_limit.as_ref().filter(|it| it.get_ref().0 > LARGEST_SUBMISSION)
        {
            let what = format!("the `source_limit` is past the limit of {LARGEST_SUBMISSION}");
            return Err(self.refuse(limit, what, "write its unit, as in \"256KiB\""));
        }
        Ok(())
    }
}

fn rules(contest: &ContestTable) -> ContestRules {
    let id = contest.id.as_ref().map_or("contest", |id| id.get_ref());
    ContestRules {
        id: id.into(),
        title: one_line(contest.title.as_deref().unwrap_or_default(), id),
        scoring: contest.scoring,
        start: contest.start.map(|it| it.0),
        duration: contest.duration.as_ref().map(|it| it.get_ref().0),
        freeze: contest.freeze.as_ref().map(|it| it.get_ref().0).filter(|it| !it.is_zero()),
        penalty: contest.penalty.map_or(USUAL_PENALTY, |it| it.0),
        feedback: match contest.feedback {
            Some(FeedbackName::Verdict) => Feedback::Verdict,
            Some(FeedbackName::Samples) | None => Feedback::Samples,
            Some(FeedbackName::All) => Feedback::All,
        },
        scoreboard: contest.scoreboard,
        source_limit: contest.source_limit.as_ref().map_or(USUAL_SOURCE_LIMIT, |it| it.get_ref().0),
        submissions_per_minute: (contest.submissions_per_minute)
            .map_or(USUAL_SUBMISSIONS_PER_MINUTE, NonZero::get),
    }
}

/// It shows every case, so it offers none of the user's own problems.
fn practice(folder: PathBuf) -> ContestSettings {
    let rules = ContestRules {
        id: "practice".into(),
        title: "Practice".into(),
        scoring: ContestScoring::Points,
        feedback: Feedback::All,
        ..rules(&ContestTable::default())
    };
    let problems = builtin::definitions().into_iter().map(|problem| problem.name.into()).collect();
    ContestSettings { rules, problems, languages: Vec::new(), is_practice: true, folder }
}
