//! The programs that come with a problem, and the protocols that they speak.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Bundle, ByCase, ByteSize, Case, Data, DmojRule, SubmissionRules, TokenRule, printable,
};

/// Displays as messages call it, such as "the checker check.cpp".
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HelperProgram {
    pub role: HelperRole,
    pub files: Bundle,
    pub allowance: Allowance,
    /// A solution is built as a submission is.
    pub built_with: SubmissionRules,
}

impl HelperProgram {
    pub fn new(role: HelperRole, files: Bundle, allowance: Allowance) -> Self {
        Self { role, files, allowance, built_with: SubmissionRules::default() }
    }

    /// One that is built as a submission is, under these rules.
    pub fn solution(role: HelperRole, files: Bundle, built_with: SubmissionRules) -> Self {
        Self { role, files, allowance: Allowance::default(), built_with }
    }
}

/// Our formats and the ICPC's have different names for the same roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HelperRole {
    Generator,
    Validator,
    InputValidator,
    Reference,
    BruteForce,
    AcceptedSubmission,
    Checker,
    OutputValidator,
    Interactor,
}

impl fmt::Display for HelperProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.role {
            HelperRole::Generator => "generator",
            HelperRole::Validator => "validator",
            HelperRole::InputValidator => "input validator",
            HelperRole::Reference => "reference",
            HelperRole::BruteForce => "brute force",
            HelperRole::AcceptedSubmission => "accepted submission",
            HelperRole::Checker => "checker",
            HelperRole::OutputValidator => "output validator",
            HelperRole::Interactor => "interactor",
        };
        let name = self.files.path.file_name().map_or(&*self.files.path, Path::new);
        write!(f, "the {role} {}", printable(name.as_os_str().as_encoded_bytes()))
    }
}

/// What a helper may use in one run. Its role decides what is left unsaid.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Allowance {
    pub time: Option<Duration>,
    pub memory: Option<ByteSize>,
    pub output: Option<ByteSize>,
}

/// What decides whether an output is right.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Checking {
    /// The problem's `comparison`.
    #[default]
    Comparison,
    /// The ICPC default output validator, which serves for a `tolerance` too.
    Tokens(ByCase<TokenRule>),
    Preset(Preset),
    TestlibChecker(TestlibProgram),
    /// The checker then reads what the interactor wrote.
    TestlibInteractor {
        interactor: TestlibProgram,
        checker: Option<TestlibProgram>,
    },
    Icpc(OutputValidation),
    Cms(CmsChecker),
    Dmoj(ByCase<DmojRule>),
}

impl Checking {
    pub fn programs(&self) -> Vec<&HelperProgram> {
        match self {
            Self::Comparison | Self::Tokens(_) | Self::Preset(_) | Self::Dmoj(_) => Vec::new(),
            Self::Cms(checker) => vec![&checker.program],
            Self::TestlibChecker(checker) => vec![&checker.program],
            Self::TestlibInteractor { interactor, checker } => {
                checker.iter().chain([interactor]).map(|it| &it.program).collect()
            }
            Self::Icpc(validation) => validation.programs.iter().collect(),
        }
    }

    pub fn programs_mut(&mut self) -> Vec<&mut HelperProgram> {
        match self {
            Self::Comparison | Self::Tokens(_) | Self::Preset(_) | Self::Dmoj(_) => Vec::new(),
            Self::Cms(checker) => vec![&mut checker.program],
            Self::TestlibChecker(checker) => vec![&mut checker.program],
            Self::TestlibInteractor { interactor, checker } => {
                checker.iter_mut().chain([interactor]).map(|it| &mut it.program).collect()
            }
            Self::Icpc(validation) => validation.programs.iter_mut().collect(),
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.programs().iter().any(|program| program.role == HelperRole::Interactor)
    }

    /// The most times that a submission is run on one case.
    pub fn passes(&self) -> u32 {
        if let Self::Icpc(validation) = self { validation.passes } else { 1 }
    }

    pub fn is_interactive_or_multi_pass(&self) -> bool {
        self.is_interactive() || self.passes() > 1
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestlibProgram<Program = HelperProgram> {
    pub program: Program,
    pub dialect: TestlibDialect,
    /// Those of its own files that it finds in its working folder.
    pub working_files: Vec<PathBuf>,
}

/// testlib leaves it to each judge to say what a checker's points are worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestlibDialect {
    /// Points are a share from 0 to 1.
    #[default]
    Plain,
    /// Points above 1 are a percentage, and the message alone can reject.
    Hydro,
    /// Points above 1 are more than full marks.
    Luogu,
    /// Points are out of the case's own, and a case that earns any is accepted.
    CasePoints,
    /// The same, but points are a percentage.
    Percent,
    /// Points are out of the case's own, and a case that is given none is accepted too.
    Dmoj,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CmsChecker<Program = HelperProgram> {
    pub program: Program,
    /// By case id. There the outcome is no share, and passes if it is above 0 and at most this.
    pub thresholds: BTreeMap<String, f64>,
}

/// A checker that problems name and do not bring. Our own code stands in for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Preset {
    /// The answer's first token is all that the output may hold.
    One(TokenKind),
    Sequence(TokenKind),
    /// 64-bit integers, in any order.
    Unordered,
    Lines(LineRule),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TokenKind {
    Word,
    /// In its shortest form. With no `bits`, it may be of any size.
    Integer {
        bits: Option<u32>,
    },
    /// In any letter case.
    YesOrNo,
    /// `error` is absolute, unless the `relative` error is allowed and is more.
    Real {
        error: f64,
        relative: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineRule {
    /// Each line has the same tokens. Blank lines count, but for those at the end.
    SameTokens,
    /// Each line has the same bytes. Blank lines at the end are free.
    SameBytes,
    /// Each line has the same bytes, and there are as many.
    Strict,
}

impl Preset {
    /// The standard checkers of testlib, by their names.
    pub const TESTLIB: [(&str, Self); 19] = {
        use TokenKind::{Integer, Real, Word, YesOrNo};
        [
            ("acmp", Self::One(Real { error: 1.5e-6, relative: false })),
            // An integer has one spelling, so those that read `Case 1: ...` need only equal tokens.
            ("caseicmp", Self::Sequence(Word)),
            ("casencmp", Self::Sequence(Word)),
            ("casewcmp", Self::Sequence(Word)),
            ("dcmp", Self::One(Real { error: 1e-6, relative: true })),
            ("fcmp", Self::Lines(LineRule::SameBytes)),
            ("hcmp", Self::One(Integer { bits: None })),
            ("icmp", Self::One(Integer { bits: Some(32) })),
            ("lcmp", Self::Lines(LineRule::SameTokens)),
            ("ncmp", Self::Sequence(Integer { bits: Some(64) })),
            ("nyesno", Self::Sequence(YesOrNo)),
            ("rcmp", Self::One(Real { error: 1.5e-6, relative: false })),
            ("rcmp4", Self::Sequence(Real { error: 1e-4, relative: true })),
            ("rcmp6", Self::Sequence(Real { error: 1e-6, relative: true })),
            ("rcmp9", Self::Sequence(Real { error: 1e-9, relative: true })),
            ("rncmp", Self::Sequence(Real { error: 1.5e-5, relative: false })),
            ("uncmp", Self::Unordered),
            ("wcmp", Self::Sequence(Word)),
            ("yesno", Self::One(YesOrNo)),
        ]
    };

    /// The first of testlib's names for it.
    pub fn name(self) -> Option<&'static str> {
        let is_usual = |name: &str| !name.starts_with("case");
        Self::TESTLIB.into_iter().find(|&(name, it)| it == self && is_usual(name)).map(|it| it.0)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::TESTLIB.into_iter().find_map(|(known, preset)| (known == name).then_some(preset))
    }
}

/// All must accept. An interactive problem has one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OutputValidation<Program = HelperProgram> {
    pub programs: Vec<Program>,
    pub scores: ByCase<CaseScore>,
    /// For a case that `scores` does not list; the others bring their own.
    pub usual_args: Vec<String>,
    /// The most times that it may have a submission run on one case.
    pub passes: u32,
}

/// What a validator's `score.txt` and `score_multiplier.txt` mean for one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CaseScore {
    Ignored,
    /// Its group passes or fails as a whole, so a score is an error.
    Forbidden,
    /// `score.txt` is out of this many points.
    OutOf(f64),
    /// `score.txt` is required, and may be any size.
    Unbounded,
    /// As the legacy format has it: `score.txt` of a rejected case is passed over, and an accepted
    /// one without it earns `default`.
    Legacy {
        most: Option<f64>,
        default: f64,
    },
}

/// All must accept.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct InputValidation {
    pub validators: Vec<InputValidator>,
    pub args: ByCase<Arc<ValidatorArgs>>,
    /// By a group's name, for its cases that have no arguments of their own.
    pub group_args: BTreeMap<String, Arc<ValidatorArgs>>,
    /// The problem has further validators, which cannot run here.
    pub is_partial: bool,
}

impl InputValidation {
    pub fn args_of<Input>(&self, case: &Case<Input>) -> &ValidatorArgs {
        let of_group = || self.group_args.get(&case.group);
        self.args.own.get(&case.id).or_else(of_group).unwrap_or(&self.args.usual)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InputValidator {
    pub program: HelperProgram,
    /// Those of its own folder, which it may open from the working folder.
    pub files: Vec<(PathBuf, Data)>,
    pub protocol: ValidatorProtocol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValidatorProtocol {
    /// The input is on stdin. Exit code 0 or 42 accepts.
    Testlib,
    /// Only 42 accepts.
    Icpc,
    /// As testlib's, but it is given no arguments.
    Checktestdata,
    /// As testlib's, but the input's file is the first argument too.
    Cms,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ValidatorArgs {
    pub for_all: Vec<String>,
    /// By the name of the validator's file or folder, with or without its extension.
    pub by_name: BTreeMap<String, Vec<String>>,
}

impl ValidatorArgs {
    /// Those of the validator at `path`.
    pub fn for_program(&self, path: &Path) -> &[String] {
        let mut names = [path.file_name(), path.file_stem()].into_iter().flatten();
        names.find_map(|name| self.by_name.get(name.to_str()?)).unwrap_or(&self.for_all)
    }
}
