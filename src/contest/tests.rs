use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::Verdict::{
    Accepted as AC, CompileError as CE, JudgeError as JE, WrongAnswer as WA,
};
use crate::model::{
    Audience, ByteSize, Column, ContestProblem, ContestRules, ContestScoring, ContestSetup, Digest,
    Feedback, Moment, Points, Status, Verdict,
};

const START: Moment = Moment(1_000_000_000);
const TEAMS: [&str; 4] = ["ann", "bob", "cy", "dee"];
const PROBLEMS: [&str; 2] = ["a", "b"];

fn minutes(count: u64) -> Duration {
    Duration::from_secs(60 * count)
}

/// It lasts 300 minutes, and freezes at 240.
fn contest(scoring: ContestScoring, scoreboard: Audience) -> Contest {
    let problem = |name: &str| ContestProblem {
        column: Column {
            name: name.into(),
            title: name.into(),
            rules: String::new(),
            weight: 1.0,
            run_flags: String::new(),
        },
        time_limit: Duration::from_secs(1),
        memory_limit: ByteSize::mib(64),
        case_count: 1,
        submission_rules: Default::default(),
        pdf: None,
        feedback: Feedback::Samples,
        revision: Digest::default(),
        statement: Digest::default(),
    };
    let rules = ContestRules {
        scoring,
        scoreboard,
        start: Some(START),
        duration: Some(minutes(300)),
        freeze: Some(minutes(60)),
        penalty: minutes(20),
        submissions_per_minute: 2,
        ..ContestRules::default()
    };
    let setup =
        ContestSetup { rules, problems: PROBLEMS.map(problem).into(), ..Default::default() };
    let mut contest = Contest::default();
    record(&mut contest, 0, Entry::Configured(setup.into()));
    for (username, role) in
        TEAMS.map(|team| (team, Role::Team)).into_iter().chain([("boss", Role::Admin)])
    {
        record(&mut contest, 0, Entry::AccountSet(Account::new(username, "", role).unwrap()));
    }
    contest
}

fn record(contest: &mut Contest, minute: u64, entry: Entry) {
    let (position, at) = (contest.position + 1, START + minutes(minute));
    contest.apply(Record { position, at, by: String::new(), entry });
}

fn outcome(verdict: Verdict, score: f64) -> Outcome {
    let (report, began, ended, worker) = Default::default();
    let score = (verdict != JE).then_some(score);
    Outcome { verdict, score, report, revision: None, began, ended, slowest: None, worker }
}

/// `second` is from the start. With no outcome, it waits.
fn submit(
    contest: &mut Contest,
    team: &str,
    problem: &str,
    second: u64,
    outcome: Option<Outcome>,
) -> u64 {
    let id = contest.submissions.len() as u64 + 1;
    let (author, problem, arrived) =
        (team.into(), problem.into(), START + Duration::from_secs(second));
    let (language, files, likeness) = Default::default();
    let submission = Submission { id, author, problem, language, arrived, files, likeness };
    record(contest, second / 60, Entry::Submitted(submission));
    if let Some(outcome) = outcome {
        record(contest, second / 60, Entry::Judged { submission: id, rejudge: None, outcome });
    }
    id
}

fn judged(contest: &mut Contest, team: &str, problem: &str, minute: u64, verdict: Verdict) -> u64 {
    let score = if verdict == AC { 100.0 } else { 0.0 };
    submit(contest, team, problem, minute * 60 + 59, Some(outcome(verdict, score)))
}

fn standings(contest: &Contest, reader: &str, minute: u64) -> Standings {
    let view = contest.view(Some(reader), START + minutes(minute));
    Standings::of(contest, view.standings_key().unwrap())
}

/// Each row's rank, team, problems solved and minutes.
fn table(standings: &Standings) -> Vec<(usize, &str, usize, u64)> {
    let rows = standings.rows.iter();
    rows.map(|it| (it.rank, &*it.team.username, it.solved, it.total_time.as_secs() / 60)).collect()
}

#[test]
fn only_rejected_tries_before_a_solution_cost_time() {
    let mut contest = contest(ContestScoring::Icpc, Audience::Public);
    for (minute, verdict) in [(1, CE), (2, WA), (3, JE), (10, AC), (11, WA), (12, AC)] {
        judged(&mut contest, "bob", "a", minute, verdict);
    }
    judged(&mut contest, "bob", "b", 20, WA);
    // As much time, and a later last solution.
    judged(&mut contest, "ann", "a", 30, AC);
    let expected = [(1, "bob", 1, 30), (2, "ann", 1, 30), (3, "cy", 0, 0), (3, "dee", 0, 0)];
    assert_eq!(table(&standings(&contest, "ann", 100)), expected);
}

#[test]
fn nobody_is_first_while_an_earlier_submission_may_still_be() {
    let mut contest = contest(ContestScoring::Icpc, Audience::Public);
    let firsts = |contest: &Contest| {
        let rows = standings(contest, "boss", 100).rows.into_iter();
        Vec::from_iter(rows.filter(|row| row.cells[0].is_first_solved).map(|row| row.team.username))
    };
    let submission = submit(&mut contest, "ann", "a", 60, None);
    judged(&mut contest, "bob", "a", 2, AC);
    assert!(firsts(&contest).is_empty());
    record(
        &mut contest,
        3,
        Entry::Judged { submission, rejudge: None, outcome: outcome(AC, 100.0) },
    );
    assert_eq!(firsts(&contest), ["ann"]);
    record(&mut contest, 4, Entry::Disqualified { team: "ann".into(), reason: String::new() });
    assert_eq!(firsts(&contest), ["bob"]);
}

#[test]
fn by_points_the_best_submission_counts_and_a_waiting_one_leaves_the_mark_open() {
    let mut contest = contest(ContestScoring::Points, Audience::Public);
    for (second, score) in [(1, 30.0), (2, 70.0), (3, 70.0), (4, 0.0)] {
        submit(&mut contest, "cy", "a", second, Some(outcome(WA, score)));
        submit(&mut contest, "bob", "b", 1000 + second, Some(outcome(WA, score)));
    }
    judged(&mut contest, "bob", "b", 50, JE);
    let rows = standings(&contest, "ann", 100).rows;
    let seventy = Points::new(70.0);
    assert_eq!([0, 1].map(|at| (rows[at].rank, rows[at].points)), [(1, seventy); 2]);
    assert_eq!(rows[1].cells[0].counted, Some(3));
    let book = gradebook(contest.view(Some("boss"), START));
    assert!(matches!(book.rows[1].marks[1].status, Status::Ungraded(_)));
    assert_eq!(book.total(&book.rows[2]), Some(70.0));
}

#[test]
fn more_time_does_not_lift_a_freeze() {
    let mut contest = contest(ContestScoring::Icpc, Audience::Public);
    judged(&mut contest, "bob", "a", 250, AC);
    record(&mut contest, 255, Entry::Extended(minutes(60)));
    assert_eq!(standings(&contest, "ann", 256).rows[0].solved, 0);
    let view = |minute| contest.view(Some("boss"), START + minutes(minute));
    assert!(view(359).thaw(START).is_err());
    let thaw = view(360).thaw(START).unwrap();
    record(&mut contest, 360, thaw);
    assert_eq!(standings(&contest, "ann", 360).rows[0].solved, 1);
}

#[test]
fn only_taking_its_key_out_lifts_a_freeze() {
    let edited = |edit: fn(&mut ContestRules)| {
        let mut contest = contest(ContestScoring::Icpc, Audience::Public);
        judged(&mut contest, "bob", "a", 250, AC);
        let mut setup = contest.setup.clone();
        edit(&mut setup.rules);
        record(&mut contest, 255, Entry::Configured(setup.into()));
        standings(&contest, "ann", 256).rows[0].solved
    };
    assert_eq!(edited(|it| it.freeze = Some(minutes(10))), 0);
    assert_eq!(edited(|it| (it.duration, it.freeze) = (Some(minutes(600)), Some(minutes(90)))), 0);
    assert_eq!(edited(|it| it.start = Some(START + minutes(30))), 0);
    assert_eq!(edited(|it| it.freeze = None), 1);
}

#[test]
fn a_submission_is_in_time_up_to_the_last_millisecond() {
    let contest = contest(ContestScoring::Icpc, Audience::Public);
    let end = START + minutes(300);
    let moments = [Moment(START.0 - 1), START, Moment(end.0 - 1), end];
    let admitted = moments.map(|moment| contest.view(Some("ann"), moment).admit("a").is_ok());
    assert_eq!(admitted, [false, true, true, false]);
}

#[test]
fn a_rejudge_changes_nothing_until_it_is_applied_and_its_judge_errors_never_do() {
    let mut contest = contest(ContestScoring::Icpc, Audience::Public);
    let submissions = ["ann", "bob"].map(|team| judged(&mut contest, team, "a", 5, AC));
    let before = standings(&contest, "ann", 100);
    record(&mut contest, 10, Entry::RejudgeBegan { id: 1, submissions: submissions.into() });
    for (submission, verdict) in submissions.into_iter().zip([WA, JE]) {
        assert!(contest.view(Some("boss"), START).apply_rejudge(1).is_err());
        let outcome = outcome(verdict, 0.0);
        record(&mut contest, 11, Entry::Judged { submission, rejudge: Some(1), outcome });
    }
    assert_eq!(standings(&contest, "ann", 100), before);
    let foreseen = contest.view(Some("boss"), START).standings_after_rejudge().unwrap();
    record(&mut contest, 12, Entry::RejudgeApplied);
    assert_eq!(standings(&contest, "ann", 100), foreseen);
    assert_eq!(table(&foreseen)[..2], [(1, "bob", 1, 5), (2, "ann", 0, 0)]);
}

/// A team, a problem, a second from the start, and a verdict.
type Try = (usize, usize, u64, Verdict);

fn tries() -> impl Strategy<Value = Vec<Try>> {
    let verdict = prop::sample::select(vec![AC, WA, WA, CE, JE, Verdict::TimeLimit]);
    prop::collection::vec((0..TEAMS.len(), 0..PROBLEMS.len(), 0..300 * 60u64, verdict), 0..40)
}

fn played(tries: impl IntoIterator<Item = Try>, scoreboard: Audience) -> Contest {
    let mut contest = contest(ContestScoring::Icpc, scoreboard);
    for (team, problem, second, verdict) in tries {
        let outcome = outcome(verdict, if verdict == AC { 100.0 } else { 0.0 });
        submit(&mut contest, TEAMS[team], PROBLEMS[problem], second, Some(outcome));
    }
    contest
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_standings_follow_the_icpc_rules_in_whatever_order_they_were_recorded(tries in tries()) {
        let result = |team: usize| {
            let solutions = (0..PROBLEMS.len()).filter_map(|problem| {
                let mut own = Vec::from_iter(tries.iter().filter(|it| (it.0, it.1) == (team, problem)));
                own.sort_by_key(|it| it.2);
                let solution = own.iter().position(|it| it.3 == AC)?;
                let rejected = own[..solution].iter().filter(|it| ![CE, JE].contains(&it.3)).count();
                Some((own[solution].2 / 60, 20 * rejected as u64))
            });
            let solutions = Vec::from_iter(solutions);
            let total: u64 = solutions.iter().map(|(minute, penalty)| minute + penalty).sum();
            (-(solutions.len() as i64), total, solutions.iter().map(|it| it.0).max())
        };
        let mut expected = Vec::from_iter((0..TEAMS.len()).map(|team| {
            let rank = 1 + (0..TEAMS.len()).filter(|&other| result(other) < result(team)).count();
            (rank, TEAMS[team], -result(team).0 as usize, result(team).1)
        }));
        expected.sort();
        let standings = standings(&played(tries.clone(), Audience::Public), "boss", 300);
        prop_assert_eq!(table(&standings), expected);
    }

    #[test]
    fn nothing_that_a_team_sees_depends_on_a_hidden_result(tries in tries(), is_public: bool) {
        let (scoreboard, hidden_from) = if is_public { (Audience::Public, 240 * 60) } else { (Audience::Hidden, 0) };
        let flip = |it: &Try| match it.0 > 0 && it.2 >= hidden_from {
            true => (it.0, it.1, it.2, if it.3 == AC { WA } else { AC }),
            false => *it,
        };
        let [one, other] = [tries.clone(), tries.iter().map(flip).collect()].map(|tries| {
            let contest = played(tries, scoreboard);
            let view = contest.view(Some("ann"), START + minutes(400));
            let outcomes = contest.submissions.iter().map(|it| view.outcome(it).map(|it| it.verdict));
            (
                view.standings_key().ok().map(|key| Standings::of(&contest, key).digest),
                Vec::from_iter(view.judgements().map(|(it, _)| (it.id, it.outcome.verdict))),
                Vec::from_iter(outcomes),
                view.pulse(),
            )
        });
        prop_assert_eq!(one, other);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn kept_standings_equal_those_worked_out_afresh(deeds in prop::collection::vec((0..16_u8, 0..4_usize), 0..60)) {
        let (mut contest, mut cache) = (contest(ContestScoring::Icpc, Audience::Public), StandingsCache::default());
        for (minute, (deed, number)) in (0..).step_by(6).zip(deeds) {
            let (team, count) = (TEAMS[number], contest.submissions.len() as u64);
            let (submission, outcome) = (count.saturating_sub(number as u64), outcome([AC, WA][number % 2], 0.0));
            let entry = match deed {
                0 => Entry::Judged { submission, rejudge: None, outcome },
                1 => Entry::Disqualified { team: team.into(), reason: String::new() },
                2 => Entry::Reinstated { team: team.into() },
                3 => Entry::StartSet(Some(START + minutes(7 * number as u64))),
                4 => Entry::AccountSet(Account::new(team, &minute.to_string(), Role::Team).unwrap()),
                5 => Entry::Extended(minutes(9 * number as u64)),
                6 => Entry::ThawSet(START + minutes(minute + 5 * number as u64)),
                7 => {
                    let mut setup = ContestSetup::clone(&contest.setup);
                    setup.rules.penalty = minutes(number as u64);
                    setup.problems.rotate_left(number % 2);
                    Entry::Configured(setup.into())
                }
                8 if submission > 0 => {
                    record(&mut contest, minute, Entry::RejudgeBegan { id: minute, submissions: vec![submission] });
                    record(&mut contest, minute, Entry::Judged { submission, rejudge: Some(minute), outcome });
                    Entry::RejudgeApplied
                }
                _ => {
                    submit(&mut contest, team, PROBLEMS[deed as usize % 2], 60 * minute, (deed > 11).then_some(outcome));
                    Entry::JoinCodeSet(None)
                }
            };
            record(&mut contest, minute, entry);
            for reader in ["ann", "boss"] {
                let key = contest.view(Some(reader), START + minutes(minute)).standings_key().unwrap();
                prop_assert_eq!(&*cache.get(&contest, key), &Standings::of(&contest, key));
            }
        }
    }
}
