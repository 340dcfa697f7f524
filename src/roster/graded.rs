//! Which of the graded problems take something other than a whole program.

use super::layout::stem;
use crate::model::{ProblemDefinition, WholePrograms};
use crate::source::extension_of;

#[derive(Clone, Copy, Default)]
pub struct GradedProblems<'a>(pub &'a [ProblemDefinition]);

impl<'a> GradedProblems<'a> {
    /// Those that a file could be for, if it is `named` for a problem or for none.
    fn possible(self, named: Option<&String>) -> impl Iterator<Item = &'a ProblemDefinition> {
        self.0.iter().filter(move |problem| named.is_none_or(|named| *named == problem.name))
    }

    pub(super) fn may_take_a_function(self, named: Option<&String>) -> bool {
        self.possible(named).any(|problem| problem.submission_rules.takes_functions())
    }

    pub(super) fn takes_only_functions(self, named: Option<&String>) -> bool {
        self.possible(named).all(|it| it.submission_rules.whole_programs == WholePrograms::Refused)
    }

    /// Whether a grader imports the submission under this name.
    pub(super) fn imports(self, stem: &str, named: Option<&String>) -> bool {
        self.possible(named).any(|problem| problem.submission_rules.imports(stem))
    }

    /// Whether it is a contestant's copy of a grader, which the problem's own would replace.
    pub(super) fn is_supplied(self, file: &str, named: Option<&String>) -> bool {
        self.possible(named).any(|problem| problem.submission_rules.supplies(file))
    }

    /// The one problem that a text with this stem can be an answer for. It has a number, or a case's name.
    pub(super) fn answered_by(
        self,
        stem: &str,
        named: Option<&String>,
    ) -> Option<&'a ProblemDefinition> {
        let mut taking =
            self.possible(named).filter(|problem| problem.submission_rules.takes_answers);
        let problem = taking.next().filter(|_| taking.next().is_none())?;
        (stem.contains(|it: char| it.is_ascii_digit()) || names_a_case(stem, problem))
            .then_some(problem)
    }
}

/// Notes and inputs may have a number too, as `hw3-notes.txt` has.
pub(super) fn is_named_as_an_answer(file: &str, problem: &ProblemDefinition) -> bool {
    const WORDS: [&str; 10] =
        ["", "ans", "answer", "case", "out", "output", "result", "sol", "solution", "test"];
    let stem = stem(file).to_lowercase();
    let has_no_other_word =
        |text: &str| text.split(|it: char| !it.is_alphabetic()).all(|word| WORDS.contains(&word));
    extension_of(file.as_ref()) != "txt"
        || names_a_case(&stem, problem)
        || has_no_other_word(&stem)
        || stem.strip_prefix(&problem.name.to_lowercase()).is_some_and(has_no_other_word)
}

fn names_a_case(stem: &str, problem: &ProblemDefinition) -> bool {
    let mut names = problem.cases.iter().filter_map(|case| case.id.rsplit('/').next());
    names.any(|it| it.eq_ignore_ascii_case(stem))
}
