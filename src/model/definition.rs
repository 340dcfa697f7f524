//! A problem as its files describe it, whatever their format. Nothing has been built or run.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    ByteSize, Case, Checking, Comparison, Data, Fault, FileIo, Group, HelperProgram,
    InputValidation, Limits, Refusal, Rubric, Statement, SubmissionRules, Suite, TimeLimit,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ProblemDefinition {
    pub name: String,
    pub aliases: Vec<String>,
    pub title: String,
    pub statement: Statement,
    pub limits: Limits<TimeLimit>,
    pub submission_rules: SubmissionRules,
    pub checking: Checking,
    pub comparison: Comparison,
    pub file_io: Option<FileIo>,
    /// The standard streams do not stand in for those files.
    pub is_file_io_strict: bool,
    /// In a class's total, where it is not 1.
    pub weight: Option<f64>,
    /// Every case's group is here, in the order of their first cases.
    pub groups: Vec<Group>,
    /// Replaces the groups' points and scoring.
    pub rubric: Option<Rubric>,
    /// Nobody wrote the rubric: it comes from the names of the files.
    pub rubric_is_inferred: bool,
    /// In the order that they are judged.
    pub cases: Vec<CaseDefinition>,
    /// Why some files in `extra/` are not among the cases. Only `verify` goes on despite them.
    pub rejected_inputs: Vec<Refusal>,
    /// Set where judge's own code fills the roles: the revision of that code.
    pub built_in: Option<u32>,
    pub reference: Option<HelperProgram>,
    /// With the recipes that its inputs may be drawn from.
    pub generator: Option<(HelperProgram, Vec<Recipe>)>,
    /// A package's generators, which each take arguments of their own kind.
    pub called_generators: Vec<HelperProgram>,
    /// Calls that give another input for each number in place of [`SEED_PLACEHOLDER`].
    pub seeded_calls: Vec<GeneratorCall>,
    /// The text of its input spec.
    pub spec: Option<String>,
    pub validation: InputValidation,
    pub suite: Suite,
    /// Files and folders that no program may read, even below a folder that it is given.
    pub secrets: Vec<PathBuf>,
    /// Shown with every report, such as which files are not judged.
    pub remarks: Vec<String>,
    /// Settings that have no effect, or not the one that was meant. These are not for contestants.
    pub warnings: Vec<String>,
}

pub type CaseDefinition = Case<Input>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    Given(Data),
    Generated { seed: u32, recipe: Recipe },
    FromSpec(SpecInput),
    Called(GeneratorCall),
}

pub const SEED_PLACEHOLDER: &str = "{seed}";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GeneratorCall {
    /// Its place among the problem's `called_generators`.
    pub generator: usize,
    pub args: Vec<String>,
    /// Holds the input in place of stdout, if the generator writes it.
    pub file: Option<String>,
    /// Spare white space is taken out, as Polygon does for well-formed tests.
    pub is_tidied: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum SpecInput {
    /// Among those that `generate = "auto"` chooses for a group.
    Chosen {
        seed: u32,
        number: usize,
    },
    Sized {
        seed: u32,
        size: u64,
    },
}

/// What a generator is told after the seed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub size: u64,
    pub args: Vec<String>,
}

impl Input {
    pub fn is_given(&self) -> bool {
        matches!(self, Self::Given(_))
    }
}

impl From<Case> for CaseDefinition {
    fn from(mut case: Case) -> Self {
        let input = std::mem::take(&mut case.input);
        case.with_input(Input::Given(input))
    }
}

impl ProblemDefinition {
    /// Whether it can answer any valid input.
    pub fn has_reference(&self) -> bool {
        self.built_in.is_some() || self.reference.is_some()
    }

    /// Whether a group's `where` or its validators' arguments may rule out some valid inputs.
    pub fn is_narrowed(&self, group: &Group) -> bool {
        let InputValidation { group_args, args, .. } = &self.validation;
        group.condition.is_some() || group_args.get(&group.name).is_some_and(|it| *it != args.usual)
    }

    /// Its own, or else that of its groups.
    pub fn rubric(&self) -> Rubric {
        self.rubric.clone().unwrap_or_else(|| Rubric::of_groups(&self.groups, &self.cases))
    }

    pub fn helpers(&self) -> impl Iterator<Item = &HelperProgram> {
        let validators = self.validation.validators.iter().map(|validator| &validator.program);
        let generator = self.generator.iter().map(|(program, _)| program);
        self.checking
            .programs()
            .into_iter()
            .chain(&self.reference)
            .chain(generator)
            .chain(&self.called_generators)
            .chain(validators)
    }

    pub fn helpers_mut(&mut self) -> impl Iterator<Item = &mut HelperProgram> {
        let validators = self.validation.validators.iter_mut().map(|it| &mut it.program);
        let generator = self.generator.iter_mut().map(|(program, _)| program);
        (self.checking.programs_mut().into_iter())
            .chain(&mut self.reference)
            .chain(generator)
            .chain(&mut self.called_generators)
            .chain(validators)
    }

    /// Every case's input, answer and files, and every file that its programs bring.
    pub fn data_mut(
        &mut self,
        mut visit: impl FnMut(&mut Data) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        for case in &mut self.cases {
            let input = if let Input::Given(input) = &mut case.input { Some(input) } else { None };
            let files = case.files.iter_mut().map(|(_, contents)| contents);
            input.into_iter().chain(case.answer.get_mut()).chain(files).try_for_each(&mut visit)?;
        }
        let of_validators = self.validation.validators.iter_mut().flat_map(|it| &mut it.files);
        of_validators.map(|(_, contents)| contents).try_for_each(&mut visit)?;
        let of_helpers = self.helpers_mut().flat_map(|helper| &mut helper.files.include);
        of_helpers.map(|(_, contents)| contents).try_for_each(visit)
    }

    /// Each limit that is given replaces the problem's, and those of its single cases.
    pub fn set_limits(
        &mut self,
        time: Option<Duration>,
        memory: Option<ByteSize>,
        output: Option<ByteSize>,
    ) {
        let limits = &mut self.limits;
        limits.time = time.map_or(limits.time, TimeLimit::Fixed);
        limits.memory = memory.unwrap_or(limits.memory);
        limits.output = output.or(limits.output);
        for case in &mut self.cases {
            case.time = case.time.filter(|_| time.is_none());
            case.memory = case.memory.filter(|_| memory.is_none());
        }
    }
}
