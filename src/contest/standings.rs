//! The scoreboard, under ICPC rules or by points.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::denial::{Denial, DenialKind};
use super::entry::{Account, Outcome, Role, Submission};
use super::state::{Contest, Member, Submitted, numbered};
use super::view::View;
use crate::model::{Column, ContestScoring, Contestant, Digest, Moment, Points, Verdict};

/// Without the disqualified.
#[derive(Debug, PartialEq)]
pub struct Standings {
    /// By rank, and then by name.
    pub rows: Vec<Standing>,
    /// How many cells each row has. Before the start, teams are shown none.
    pub problems: usize,
    /// Changes only with what the rows show.
    pub digest: Digest,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// Equal results share one, as in 1, 2, 2, 4.
    pub rank: usize,
    pub team: Account,
    pub solved: usize,
    /// The times of the solved problems, and the penalties for their rejected tries.
    pub total_time: Duration,
    pub points: Points,
    /// When its result last got better.
    pub improved: Option<Duration>,
    pub cells: Vec<Cell>,
}

/// One team on one problem.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// Those that were judged, up to the one that solved it. A CE is none.
    pub tries: usize,
    /// Those that wait, are hidden by the freeze, or got a JE.
    pub pending: usize,
    pub is_solved: bool,
    pub is_first_solved: bool,
    /// Out of 100.
    pub score: Points,
    /// When it got that score, in whole minutes from the start. `None` for 0.
    pub time: Option<Duration>,
    /// The submission that gave the score. For 0 it is the last that compiled, or else the last.
    pub counted: Option<u64>,
}

/// Readers with equal keys see equal standings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StandingsKey {
    rescored_at: u64,
    hidden_since: Option<Moment>,
    shows_problems: bool,
}

impl<'a> View<'a> {
    pub fn standings_key(self) -> Result<StandingsKey, Denial> {
        if !self.sees_scoreboard() {
            let help = "your own results are on the first page";
            return Err(DenialKind::Forbidden.because("the scoreboard is hidden", help));
        }
        Ok(StandingsKey {
            rescored_at: self.contest.rescored_at,
            hidden_since: self.hidden_since(),
            shows_problems: !self.problems().is_empty(),
        })
    }

    /// The same as a team's, so that an administrator can put it on a wall.
    pub fn teams_standings_key(self) -> Result<StandingsKey, Denial> {
        let hidden_since = self.milestones.hidden_since();
        let shows_problems = self.milestones.started.is_some();
        Ok(StandingsKey { hidden_since, shows_problems, ..self.standings_key()? })
    }

    /// What they would be if the open rejudge were applied now.
    pub fn standings_after_rejudge(self) -> Option<Standings> {
        let (contest, rejudge) = (self.contest, self.rejudge()?);
        let outcome =
            |it: &Submitted| rejudge.replacement(it.submission.id).or(contest.outcome(it));
        Some(Standings::by(contest, contest.setup.problems.len(), &outcome, &mut HashMap::new()))
    }

    /// The reader's result on each problem, which no freeze hides from them.
    pub fn own_cells(self) -> Vec<Cell> {
        self.reader.map(|reader| self.cells_of(reader)).unwrap_or_default()
    }

    pub(super) fn cells_of(self, team: &Member) -> Vec<Cell> {
        let mut firsts = vec![None; self.problems().len()];
        cells(self.contest, team, &|submitted| self.outcome(submitted), &mut firsts)
    }
}

type OutcomeOf<'a, 'f> = &'f dyn Fn(&Submitted) -> Option<&'a Outcome>;

/// The earliest submission to a problem that solves it, or still may.
type Earliest = Option<(Moment, u64)>;

/// One team's result, which no other team bears on.
struct TeamResult {
    /// With no rank, and first to solve nothing.
    standing: Standing,
    earliest: Vec<Earliest>,
    /// Of what its row shows, as text.
    digest: String,
    place_by_name: (String, Contestant),
    /// The position of the last entry that it depends on.
    as_of: u64,
}

/// Keeps standings up to date, and works out again only the teams that have news.
#[derive(Default)]
pub struct StandingsCache {
    /// For those who see everything, and for those who do not.
    kept: [Option<Kept>; 2],
}

struct Kept {
    key: StandingsKey,
    standings: Arc<Standings>,
    /// By username.
    teams: HashMap<String, TeamResult>,
}

impl StandingsCache {
    pub fn get(&mut self, contest: &Contest, key: StandingsKey) -> Arc<Standings> {
        let kept = &mut self.kept[usize::from(key.hidden_since.is_some() || !key.shows_problems)];
        if let Some(kept) = kept.as_ref().filter(|kept| kept.key == key) {
            return kept.standings.clone();
        }
        let is_seen_alike =
            |old: &Kept| StandingsKey { rescored_at: key.rescored_at, ..old.key } == key;
        let mut teams = kept.take().filter(is_seen_alike).map(|old| old.teams).unwrap_or_default();
        let standings = Arc::new(Standings::reusing(contest, key, &mut teams));
        kept.insert(Kept { key, standings, teams }).standings.clone()
    }
}

impl Standings {
    /// Afresh, to hold the cache against.
    #[cfg(test)]
    pub fn of(contest: &Contest, key: StandingsKey) -> Self {
        Self::reusing(contest, key, &mut HashMap::new())
    }

    fn reusing(
        contest: &Contest,
        key: StandingsKey,
        known: &mut HashMap<String, TeamResult>,
    ) -> Self {
        let is_shown = |it: &Submission| !it.is_frozen(key.hidden_since);
        let outcome = |it: &Submitted| contest.outcome(it).filter(|_| is_shown(&it.submission));
        let problems = if key.shows_problems { contest.setup.problems.len() } else { 0 };
        Self::by(contest, problems, &outcome, known)
    }

    fn by(
        contest: &Contest,
        problems: usize,
        outcome: OutcomeOf,
        known: &mut HashMap<String, TeamResult>,
    ) -> Self {
        let teams = contest.members.values();
        let teams = teams.filter(|it| it.account.role == Role::Team && it.disqualified.is_none());
        for team in teams.clone() {
            let as_of = team.news_at.max(team.changed_at).max(contest.reshaped_at);
            if known.get(&team.account.username).is_none_or(|result| result.as_of != as_of) {
                known.insert(
                    team.account.username.clone(),
                    TeamResult::of(contest, team, problems, outcome, as_of),
                );
            }
        }
        let scoring = contest.setup.rules.scoring;
        let mut results = Vec::from_iter(teams.map(|team| &known[&team.account.username]));
        results.sort_by_key(|result| (result.standing.merit(scoring), &result.place_by_name));
        let earliest = |place: usize| results.iter().filter_map(|it| it.earliest[place]).min();
        let firsts = Vec::from_iter((0..problems).map(|place| earliest(place).map(|(_, id)| id)));

        let (mut rows, mut shown) = (Vec::<Standing>::with_capacity(results.len()), Vec::new());
        for result in results {
            let mut row = result.standing.clone();
            let tied = rows.last().filter(|above| above.merit(scoring) == row.merit(scoring));
            row.rank = tied.map_or(rows.len() + 1, |above| above.rank);
            for (cell, first) in row.cells.iter_mut().zip(&firsts) {
                cell.is_first_solved = cell.is_solved && cell.counted == *first;
                shown.push(u8::from(cell.is_first_solved));
            }
            shown.extend(result.digest.bytes());
            rows.push(row);
        }
        Self { rows, problems, digest: Digest::of_bytes(&shown) }
    }
}

impl TeamResult {
    fn of(
        contest: &Contest,
        team: &Member,
        problems: usize,
        outcome: OutcomeOf,
        as_of: u64,
    ) -> Self {
        let mut earliest = vec![None; problems];
        let standing = Standing::of(contest, team, cells(contest, team, outcome, &mut earliest));
        let Account { name, username, .. } = team.account.clone();
        let place_by_name = Contestant { name, id: Some(username) }.sort_key();
        Self { digest: standing.digest().into(), standing, earliest, place_by_name, as_of }
    }
}

impl Standing {
    fn of(contest: &Contest, team: &Member, cells: Vec<Cell>) -> Self {
        let columns = || contest.setup.problems.iter().map(|problem| &problem.column);
        let solved = || cells.iter().filter(|cell| cell.is_solved);
        let penalty = |cell: &Cell| contest.setup.rules.penalty * (cell.tries as u32 - 1);
        let weighted =
            cells.iter().zip(columns()).map(|(it, column)| it.score.value() * column.weight);
        Self {
            rank: 0,
            team: team.account.clone(),
            solved: solved().count(),
            total_time: solved().map(|cell| cell.time.unwrap_or_default() + penalty(cell)).sum(),
            points: Points::out_of(Column::full_total(columns()), weighted.sum()),
            improved: cells.iter().filter_map(|cell| cell.time).max(),
            cells,
        }
    }

    /// The least is the best.
    fn merit(&self, scoring: ContestScoring) -> impl Ord + use<> {
        match scoring {
            ContestScoring::Icpc => (Reverse(self.solved as u64), self.total_time, self.improved),
            ContestScoring::Points => (Reverse(self.points.0), Duration::ZERO, None),
        }
    }

    fn digest(&self) -> Digest {
        let cells =
            self.cells.iter().map(|it| (it.tries, it.pending, it.is_solved, it.score.0, it.time));
        Digest::of(&(&self.team, self.total_time, self.points.0, Vec::from_iter(cells)))
    }
}

/// One for each of `earliest`, which it brings up to date.
fn cells(
    contest: &Contest,
    team: &Member,
    outcome: OutcomeOf,
    earliest: &mut [Earliest],
) -> Vec<Cell> {
    let mut cells = vec![Cell::default(); earliest.len()];
    let submissions = team.submissions.iter().filter_map(|&id| numbered(&contest.submissions, id));
    let mut submissions = Vec::from_iter(submissions);
    submissions.retain(|it| contest.schedule.includes(it.submission.arrived));
    submissions.sort_by_key(|it| it.submission.arrived);
    for submitted @ Submitted { submission, .. } in submissions {
        let place = contest.setup.problem(&submission.problem).map(|(place, _)| place);
        let Some(place) = place.filter(|&place| place < cells.len()) else { continue };
        let (cell, outcome) = (&mut cells[place], outcome(submitted));
        // A checker may accept with a part of the points, and then a later try can still earn more.
        if cell.score == Points::FULL {
            continue;
        }
        let judged = outcome.and_then(|it| Some((it.verdict, Points::new(it.score?))));
        match judged {
            None => cell.pending += 1,
            Some((verdict, score)) => cell.count(contest, submission, verdict, score),
        }
        if judged.is_none() || cell.is_solved {
            let arrival = (submission.arrived, submission.id);
            earliest[place] = Some(earliest[place].map_or(arrival, |other| other.min(arrival)));
        }
    }
    cells
}

impl Cell {
    fn count(
        &mut self,
        contest: &Contest,
        submission: &Submission,
        verdict: Verdict,
        score: Points,
    ) {
        let score = match contest.setup.rules.scoring {
            ContestScoring::Points => score,
            ContestScoring::Icpc if verdict == Verdict::Accepted => Points::FULL,
            ContestScoring::Icpc => Points::NONE,
        };
        let is_try = verdict != Verdict::CompileError;
        if score > self.score {
            let elapsed = submission.arrived.since(contest.schedule.start.unwrap_or_default());
            self.time = Some(Duration::from_secs(elapsed.as_secs() / 60 * 60));
            (self.score, self.counted) = (score, Some(submission.id));
        } else if self.score == Points::NONE && (is_try || self.tries == 0) {
            self.counted = Some(submission.id);
        }
        self.tries += usize::from(is_try);
        self.is_solved = self.score == Points::FULL;
    }
}
