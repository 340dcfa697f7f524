//! What one reader may see of a contest at one moment.

use super::entry::{Message, Outcome, Role, Submission};
use super::history::Deed;
use super::schedule::{Milestones, Phase};
use super::state::{Contest, Judgement, Member, Posted, Rejudge, Submitted, numbered};
use crate::model::{Audience, ContestProblem, Digest, Moment, Verdict};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub contest: &'a Contest,
    /// `None` for someone who has not signed in.
    pub reader: Option<&'a Member>,
    pub now: Moment,
    pub milestones: Milestones,
}

impl Contest {
    pub fn view(&self, username: Option<&str>, now: Moment) -> View<'_> {
        let reader = username.and_then(|username| self.member(username));
        View { contest: self, reader, now, milestones: self.schedule.at(now) }
    }
}

impl<'a> View<'a> {
    pub fn is_admin(self) -> bool {
        self.reader.is_some_and(|reader| reader.account.role == Role::Admin)
    }

    pub fn is(self, username: &str) -> bool {
        self.reader.is_some_and(|reader| reader.account.username == username)
    }

    pub fn phase(self) -> Phase {
        self.milestones.phase()
    }

    /// Whoever does not sees no other team at all.
    pub fn sees_scoreboard(self) -> bool {
        match self.contest.setup.rules.scoreboard {
            Audience::Public => true,
            Audience::Teams => self.reader.is_some(),
            Audience::Hidden => self.is_admin(),
        }
    }

    /// Other teams' results are hidden for submissions from then on.
    pub fn hidden_since(self) -> Option<Moment> {
        self.milestones.hidden_since().filter(|_| !self.is_admin())
    }

    pub fn problems(self) -> &'a [ContestProblem] {
        let is_inside = self.reader.is_some() || self.sees_scoreboard();
        let is_open = self.is_admin() || (is_inside && self.phase() != Phase::Before);
        if is_open { &self.contest.setup.problems } else { &[] }
    }

    /// With its place among the problems.
    pub fn problem(self, name: &str) -> Option<(usize, &'a ContestProblem)> {
        self.contest.setup.problem(name).filter(|_| !self.problems().is_empty())
    }

    /// In the order of their usernames.
    pub fn members(self) -> impl Iterator<Item = &'a Member> {
        let members = self.contest.members.values();
        members.filter(move |member| self.is_admin() || self.is(&member.account.username))
    }

    pub fn teams(self) -> impl Iterator<Item = &'a Member> {
        let teams = self.contest.members.values().filter(|it| it.account.role == Role::Team);
        teams.filter(move |team| self.sees_scoreboard() || self.is(&team.account.username))
    }

    /// Whether the reader may see its source and its report.
    pub fn may_open(self, submission: &Submission) -> bool {
        // An administrator's try at a problem may outlast that problem.
        (self.is_admin() || self.is(&submission.author))
            && self.problem(&submission.problem).is_some()
    }

    /// The teams' submissions that the reader may know of, whether or not they may open them.
    pub fn submissions(self) -> impl Iterator<Item = &'a Submitted> {
        self.contest.submissions.iter().filter(move |it| self.knows_of(&it.submission))
    }

    fn knows_of(self, submission: &Submission) -> bool {
        let is_shown = self.sees_scoreboard() && !self.problems().is_empty();
        (is_shown || self.may_open(submission)) && self.contest.is_team(&submission.author)
    }

    /// Those that the reader may open, the newest first.
    pub fn openable_submissions(self) -> Box<dyn Iterator<Item = &'a Submitted> + 'a> {
        if self.is_admin() {
            return Box::new(
                self.contest
                    .submissions
                    .iter()
                    .rev()
                    .filter(move |it| self.may_open(&it.submission)),
            );
        }
        let own = self.reader.into_iter().flat_map(|reader| reader.submissions.iter().rev());
        Box::new(own.filter_map(move |&id| self.open(id)))
    }

    pub fn open(self, id: u64) -> Option<&'a Submitted> {
        numbered(&self.contest.submissions, id).filter(|it| self.may_open(&it.submission))
    }

    fn sees_result_of(self, submission: &Submission) -> bool {
        let is_frozen = submission.is_frozen(self.hidden_since());
        self.may_open(submission) || (self.knows_of(submission) && !is_frozen)
    }

    /// The one that counts. `None` while it waits, or is hidden.
    pub fn outcome(self, submitted: &Submitted) -> Option<&'a Outcome> {
        self.contest.outcome(submitted).filter(|_| self.sees_result_of(&submitted.submission))
    }

    /// Of [`Self::submissions`], each with its submission.
    pub fn judgements(self) -> impl Iterator<Item = (&'a Judgement, &'a Submission)> {
        self.contest.judgements.iter().filter_map(move |judgement| {
            let submission = &numbered(&self.contest.submissions, judgement.submission)?.submission;
            let is_seen = self.knows_of(submission) && self.sees_result_of(submission);
            is_seen.then_some((judgement, submission))
        })
    }

    /// Every judgement that has counted for it, the oldest first.
    pub fn judgements_of(self, submitted: &Submitted) -> impl Iterator<Item = &'a Judgement> {
        let ids = submitted.judgements.iter().filter(move |_| self.may_open(&submitted.submission));
        ids.filter_map(move |&id| numbered(&self.contest.judgements, id))
    }

    pub fn is_judge_error(self, submitted: &Submitted) -> bool {
        self.outcome(submitted).is_some_and(|outcome| outcome.verdict == Verdict::JudgeError)
    }

    /// Among those that the reader may open.
    pub fn judge_errors(self) -> impl Iterator<Item = &'a Submitted> {
        self.openable_submissions().filter(move |it| self.is_judge_error(it))
    }

    /// Whether an edit of the contest's times has left a team's submission outside them.
    pub fn is_out_of_time(self, Submitted { submission, .. }: &Submitted) -> bool {
        !self.contest.schedule.includes(submission.arrived)
            && self.contest.is_team(&submission.author)
    }

    /// Whether its problem has changed since it was judged.
    pub fn is_outdated(self, submitted: &Submitted) -> bool {
        let judged_on = self.outcome(submitted).and_then(|outcome| outcome.revision);
        let problem = self.problem(&submitted.submission.problem);
        judged_on.zip(problem).is_some_and(|(revision, (_, problem))| revision != problem.revision)
    }

    /// The oldest first.
    pub fn messages(self) -> impl DoubleEndedIterator<Item = &'a Posted> {
        self.contest.messages.iter().filter(move |posted| self.may_read(posted))
    }

    pub fn message(self, id: u64) -> Option<&'a Posted> {
        numbered(&self.contest.messages, id).filter(|posted| self.may_read(posted))
    }

    /// A team does not learn who else was written to.
    pub fn recipients(self, message: &'a Message) -> impl Iterator<Item = &'a String> {
        message.to_teams.iter().filter(move |team| self.is_admin() || self.is(team))
    }

    pub fn open_questions(self) -> usize {
        self.messages().filter(|posted| posted.is_open_question()).count()
    }

    fn may_read(self, Posted { message, .. }: &Posted) -> bool {
        let mut parties = message.from_team.iter().chain(&message.to_teams);
        let is_addressed = message.is_for_everyone() || parties.any(|team| self.is(team));
        // What is said of a problem gives it away.
        let is_early = message.problem.is_some() && self.problems().is_empty();
        self.is_admin() || (self.reader.is_some() && is_addressed && !is_early)
    }

    pub fn rejudge(self) -> Option<&'a Rejudge> {
        self.contest.rejudge.as_ref().filter(|_| self.is_admin())
    }

    pub fn history(self) -> &'a [Deed] {
        if self.is_admin() { &self.contest.history } else { &[] }
    }

    /// Changes when the reader's pages do, the scoreboard aside. It tells nothing that they hide.
    pub fn pulse(self) -> Digest {
        let contest = self.contest;
        let news = match self.reader {
            _ if self.is_admin() => contest.position,
            Some(reader) => reader.news_at.max(reader.changed_at).max(contest.announced_at),
            None => 0,
        };
        Digest::of(&(news, contest.reshaped_at, self.milestones.passed()))
    }
}
