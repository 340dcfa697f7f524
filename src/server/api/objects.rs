//! The contest's things as the API's objects. All are read through a view.

use std::path::Path;

use serde_json::{Value, json};

use super::wire::{contest_time, judgement_type, language_id, relative_time, seconds};
use crate::contest::{
    Account, Judgement, Member, Milestones, Posted, Role, Standing, Standings, Submission, View,
};
use crate::model::{
    ANSWERS, ContestProblem, LONGEST_CONTEST, Moment, Points, Syntax, Verdict, problem_label,
};
use crate::server::journal::Journal;

/// The collections, each after those that it refers to, with the properties of their objects.
pub const COLLECTIONS: [(&str, &str); 11] = [
    ("judgement-types", "id name penalty solved"),
    ("languages", "id name entry_point_required extensions"),
    (
        "problems",
        "id label name ordinal time_limit memory_limit code_limit test_data_count max_score",
    ),
    ("groups", "id name"),
    ("organizations", "id name"),
    ("teams", "id name label group_ids hidden"),
    ("accounts", "id username name type team_id"),
    ("submissions", "id language_id problem_id team_id time contest_time entry_point files"),
    (
        "judgements",
        "id submission_id judgement_type_id score current start_time start_contest_time end_time \
         end_contest_time max_run_time",
    ),
    ("clarifications", "id from_team_id to_team_ids reply_to_id problem_id text time contest_time"),
    ("awards", "id citation team_ids"),
];
pub const CONTEST_PROPERTIES: &str = "id name start_time duration scoreboard_freeze_duration \
    scoreboard_thaw_time scoreboard_type penalty_time";
pub const STATE_PROPERTIES: &str = "started frozen ended thawed finalized end_of_updates";

/// Which objects of a collection to make.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// After this position in the journal. 0 is all of them.
    ChangedAfter(u64),
    Id(&'a str),
}

/// `None` for a name that is no collection's.
pub fn collection(journal: &Journal, view: View, name: &str, wanted: Wanted) -> Option<Vec<Value>> {
    let contest = view.contest;
    let (since, id) = match wanted {
        Wanted::ChangedAfter(position) => (position, None),
        Wanted::Id(id) => (0, Some(id)),
    };
    let number = id.map(|id| id.parse().unwrap_or(0));
    let is_wanted =
        |id: u64, changed_at: u64| changed_at > since && number.is_none_or(|it| it == id);
    let is_reshaped = contest.reshaped_at > since;
    let is_changed = |member: &&Member| member.changed_at > since;
    let mut objects = match name {
        "judgement-types" | "languages" | "problems" if !is_reshaped => Vec::new(),
        "groups" | "organizations" => Vec::new(),
        "judgement-types" => Verdict::OF_SUBMISSIONS.map(verdict).into(),
        "languages" => languages(view),
        "problems" => view.problems().iter().enumerate().map(|it| problem(view, it)).collect(),
        "teams" => view.teams().filter(is_changed).map(team).collect(),
        "accounts" => view.members().filter(is_changed).map(|it| account(&it.account)).collect(),
        "submissions" => (view.submissions())
            .filter(|it| is_wanted(it.submission.id, it.changed_at))
            .map(|it| submission(view, &it.submission))
            .collect(),
        "judgements" => (view.judgements())
            .filter(|(it, _)| is_wanted(it.id, it.changed_at))
            .map(|it| judgement(view, it))
            .collect(),
        "clarifications" => (view.messages())
            .filter(|it| is_wanted(it.message.id, it.changed_at))
            .map(|it| clarification(view, it))
            .collect(),
        "awards" => (view.standings_key())
            .map(|key| awards(view, &journal.standings(contest, key)))
            .unwrap_or_default(),
        _ => return None,
    };
    objects.retain(|object| id.is_none_or(|id| object["id"] == id));
    Some(objects)
}

/// The schemas allow some properties to be missing, but not to be null.
pub fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
    object
}

/// A score as it counts in the total.
pub fn weighted(problem: &ContestProblem, score: Points) -> f64 {
    score.0 as f64 * problem.column.weight / 100.0
}

pub fn contest(view: View) -> Value {
    let (rules, schedule) = (&view.contest.setup.rules, &view.contest.schedule);
    let mut contest = json!({
        "id": rules.id,
        "name": rules.title,
        "start_time": schedule.start.map(Moment::iso),
        "duration": relative_time(schedule.duration.unwrap_or(LONGEST_CONTEST)),
        "scoreboard_freeze_duration": schedule.freeze_length().map(relative_time),
        "scoreboard_thaw_time": schedule.thaw.map(Moment::iso),
        "scoreboard_type": if view.contest.setup.has_points() { "score" } else { "pass-fail" },
    });
    if !view.contest.setup.has_points() {
        contest["penalty_time"] = relative_time(rules.penalty).into();
    }
    contest
}

pub fn state(milestones: Milestones) -> Value {
    let Milestones { started, frozen, ended, thawed, finalized } = milestones;
    let moments = [started, frozen, ended, thawed, finalized, milestones.end_of_updates()];
    Value::from_iter(STATE_PROPERTIES.split(' ').zip(moments.map(|it| it.map(Moment::iso))))
}

fn verdict(verdict: Verdict) -> Value {
    json!({
        "id": judgement_type(verdict),
        "name": verdict.words(),
        "penalty": verdict.is_failed_run(),
        "solved": verdict == Verdict::Accepted,
    })
}

fn languages(view: View) -> Vec<Value> {
    let setup = &view.contest.setup;
    let takes_answers =
        view.problems().iter().any(|problem| problem.submission_rules.takes_answers);
    let keys =
        view.contest.languages.iter().map(String::as_str).chain(takes_answers.then_some(ANSWERS));
    let language = |key| {
        json!({
            "id": language_id(key),
            "name": setup.language_name(key),
            "entry_point_required": false,
            "extensions": setup.languages.get(key).map_or(&[][..], |it| &it.extensions),
        })
    };
    keys.map(language).collect()
}

fn problem(view: View, (place, problem): (usize, &ContestProblem)) -> Value {
    without_nulls(json!({
        "id": problem.name(),
        "label": problem_label(place),
        "name": problem.column.title,
        "ordinal": place + 1,
        "time_limit": seconds(problem.time_limit),
        "memory_limit": problem.memory_limit.as_kib() / 1024,
        "code_limit": view.contest.setup.rules.source_limit.as_kib(),
        "test_data_count": problem.case_count,
        "max_score": view.contest.setup.has_points().then(|| weighted(problem, Points::FULL)),
    }))
}

fn team(member: &Member) -> Value {
    let Account { username, name, .. } = &member.account;
    let hidden = member.disqualified.is_some();
    json!({ "id": username, "name": name, "label": username, "group_ids": [], "hidden": hidden })
}

pub fn account(Account { username, name, role }: &Account) -> Value {
    let team = (*role == Role::Team).then_some(username);
    json!({ "id": username, "username": username, "name": name, "type": role.word(), "team_id": team })
}

pub fn submission(view: View, submission: &Submission) -> Value {
    let (id, is_open) = (submission.id, view.may_open(submission));
    let href = format!("contests/{}/submissions/{id}/files", view.contest.setup.rules.id);
    let zip = json!({ "href": href, "filename": "files.zip", "mime": "application/zip" });
    let main = submission.files.first().filter(|_| is_open).map(|file| file.path.as_str());
    let language = view.contest.setup.languages.get(&submission.language);
    let entry_point = match language.map(|language| language.syntax) {
        Some(Syntax::Java) => main.and_then(|path| Path::new(path).file_stem()?.to_str()),
        Some(Syntax::Python | Syntax::Javascript) => main,
        _ => None,
    };
    json!({
        "id": id.to_string(),
        "language_id": language_id(&submission.language),
        "problem_id": submission.problem,
        "team_id": submission.author,
        "time": submission.arrived.iso(),
        "contest_time": contest_time(view, submission.arrived),
        "entry_point": entry_point,
        "files": Vec::from_iter(is_open.then_some(zip)),
    })
}

fn judgement(view: View, (judgement, submission): (&Judgement, &Submission)) -> Value {
    let Judgement { id, outcome, is_current, .. } = judgement;
    let problem = view.problem(&submission.problem).filter(|_| view.contest.setup.has_points());
    let score = Points::new(outcome.score.unwrap_or_default());
    without_nulls(json!({
        "id": id.to_string(),
        "submission_id": submission.id.to_string(),
        "judgement_type_id": judgement_type(outcome.verdict),
        "score": problem.map(|(_, problem)| weighted(problem, score)),
        "current": is_current,
        "start_time": outcome.began.iso(),
        "start_contest_time": contest_time(view, outcome.began),
        "end_time": outcome.ended.iso(),
        "end_contest_time": contest_time(view, outcome.ended),
        // A program can choose its time, and so spell out a secret input.
        "max_run_time": outcome.slowest.filter(|_| view.is_admin()).map(seconds),
    }))
}

pub fn clarification(view: View, Posted { message, at, .. }: &Posted) -> Value {
    let to_teams = view.recipients(message);
    without_nulls(json!({
        "id": message.id.to_string(),
        "from_team_id": message.from_team,
        "to_team_ids": Some(Vec::from_iter(to_teams)).filter(|teams| !teams.is_empty()),
        "reply_to_id": message.reply_to.filter(|&id| view.message(id).is_some()).map(|id| id.to_string()),
        "problem_id": message.problem.as_ref().filter(|name| view.problem(name).is_some()),
        "text": message.text,
        "time": at.iso(),
        "contest_time": contest_time(view, *at),
    }))
}

fn awards(view: View, standings: &Standings) -> Vec<Value> {
    let award = |id: &str, citation: &str, is_earned: &dyn Fn(&Standing) -> bool| {
        let teams = standings.rows.iter().filter(|row| is_earned(row)).map(|it| &it.team.username);
        json!({ "id": id, "citation": citation, "team_ids": Vec::from_iter(teams) })
    };
    let winner = award("winner", "Winner", &|row| row.rank == 1 && row.points > Points::NONE);
    let firsts = view.problems().iter().enumerate().map(|(place, problem)| {
        let citation = format!("First to solve problem {}", problem_label(place));
        let id = format!("first-to-solve-{}", problem.name());
        award(&id, &citation, &|row| row.cells[place].is_first_solved)
    });
    [winner].into_iter().chain(firsts).collect()
}
