//! A spec in the roles of a problem: validator, generator, shrinker and scaler.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::generate::GeneratedInput;
use super::largest::{Counts, Priority};
use super::plan::{InputPlan, Shape};
use super::shrink::{LARGEST_SHRUNK, Shrinking};
use super::syntax::Spec;
use crate::files::data;
use crate::model::{
    CancelToken, Case, Data, Error, Fault, Generator, InputShape, Refusal, Roles, Scale, Scaler,
    Shrinker, SpecInput, Step, Trials, Validator, Validity,
};

/// How many inputs the validator program may reject before it is given up on.
const MOST_REJECTED: u64 = 200;
/// A bound past this is one on values, and does not grow with the input.
const LARGEST_GROWING_BOUND: i128 = 10_000_000;
/// Where a count scales down with a larger one, it keeps at least this much, or its own largest.
const STEADY_COUNT: i128 = 64;

pub struct SpecRoles {
    spec: Arc<Spec>,
    /// Says what the spec cannot. It filters what is generated and shrunk.
    filter: Option<Arc<dyn Validator>>,
    /// The filter takes what is generated for a case of this group.
    pub group: String,
    max_size: Option<u64>,
    /// It was learnt from a generator, whose inputs may keep rules that it missed.
    pub is_learnt: bool,
    largest: OnceLock<u64>,
    shapes: OnceLock<Vec<(InputShape, Shape, Counts)>>,
    /// By the seed of a group.
    chosen: Mutex<BTreeMap<u32, Vec<InputPlan>>>,
}

impl SpecRoles {
    pub fn new(spec: Arc<Spec>, filter: Option<Arc<dyn Validator>>) -> Self {
        let (group, largest, shapes, chosen) = Default::default();
        Self { spec, filter, group, max_size: None, is_learnt: false, largest, shapes, chosen }
    }

    /// Refuses a spec that gives no input at all within `max_size`.
    pub fn within(self, max_size: Option<u64>, cancel: &CancelToken) -> Result<Self, Error> {
        self.spec.generate(&InputPlan { max_size, ..InputPlan::least() }, cancel)?;
        Ok(Self { max_size, group: self.group, ..Self::new(self.spec, self.filter) })
    }

    /// One of any size, as `judge spec gen` prints.
    pub fn one_input(
        spec: Spec,
        seed: u64,
        max_size: Option<u64>,
        cancel: &CancelToken,
    ) -> Result<Data, Error> {
        let roles = Self { max_size, ..Self::new(spec.into(), None) };
        roles.generate(InputPlan::of_any_size(seed, roles.largest_size()), cancel)
    }

    /// Takes the place of whatever had these roles.
    pub fn fill(self: &Arc<Self>, roles: &mut Roles) {
        roles.validator = Some(self.clone());
        roles.generator = Some(self.clone());
        roles.shrinker = Some(self.clone());
        roles.scaler = Some(self.clone());
    }

    pub fn text(&self) -> &str {
        self.spec.text()
    }

    /// The input of one of a problem's cases.
    pub fn case_input(
        &self,
        input: SpecInput,
        cancel: &CancelToken,
    ) -> Result<GeneratedInput, Fault> {
        let plan = match input {
            SpecInput::Sized { seed, size } => InputPlan::new(seed.into(), 0, Scale::full(size)),
            SpecInput::Chosen { seed, number } => self.chosen(seed, number)?,
        };
        self.generate_or_smaller(plan, cancel).map_err(as_fault)
    }

    fn chosen(&self, seed: u32, number: usize) -> Result<InputPlan, Fault> {
        let mut groups = self.chosen.lock().unwrap_or_else(PoisonError::into_inner);
        let plans = match groups.entry(seed) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.spec.chosen_cases(seed).map_err(as_fault)?),
        };
        plans
            .get(number)
            .cloned()
            .ok_or_else(|| Fault::new("choose a case", "the spec has changed"))
    }

    fn largest_size(&self) -> u64 {
        *self
            .largest
            .get_or_init(|| self.spec.largest_size().min(self.max_size.unwrap_or(u64::MAX)))
    }

    fn generate(&self, plan: InputPlan, cancel: &CancelToken) -> Result<Data, Error> {
        self.generate_or_smaller(plan, cancel).map(|generated| generated.input)
    }

    fn generate_or_smaller(
        &self,
        plan: InputPlan,
        cancel: &CancelToken,
    ) -> Result<GeneratedInput, Error> {
        let (plan, mut reason) = (InputPlan { max_size: self.max_size, ..plan }, String::new());
        let Some(filter) = &self.filter else {
            return self.spec.generate_or_smaller(&plan, cancel);
        };
        for rejected in 0..MOST_REJECTED {
            let tried = plan.after_rejections(rejected);
            let GeneratedInput { input, is_smaller } =
                self.spec.generate_or_smaller(&tried, cancel)?;
            let case = Case::new("", &self.group, input);
            match filter.validate(&case, cancel)? {
                Validity::Valid => {
                    let is_smaller = is_smaller || tried.scale.size <= plan.scale.size / 2;
                    return Ok(GeneratedInput { input: case.input, is_smaller });
                }
                Validity::Invalid(why) => reason = why,
            }
        }
        let what = format!(
            "the validator rejected {MOST_REJECTED} inputs from the spec in a row; of the last: {reason}"
        );
        Err(Refusal::new(what, "put more of its rules in the spec, or use a generator").into())
    }

    fn shapes_with_counts(&self) -> &[(InputShape, Shape, Counts)] {
        self.shapes.get_or_init(|| {
            let (spec, slots) = (&self.spec, self.spec.growing_slots());
            let described = |name: String, shape, counts: Counts, by: &[usize]| {
                let largest = by
                    .iter()
                    .rev()
                    .filter_map(|&slot| Some((counts[slot]?, slot)))
                    .filter(|&(most, slot)| {
                        !spec.variables[slot].bounds_series || most <= LARGEST_GROWING_BOUND
                    })
                    .max_by_key(|it| it.0);
                let (largest, slot) = largest?;
                let (count, largest) =
                    (spec.count_name(slot), largest.clamp(1, u64::MAX.into()) as u64);
                Some((InputShape { name, count, largest }, shape, counts))
            };
            let inner = Vec::from_iter(
                slots.iter().copied().filter(|&it| !spec.variables[it].counts_tests),
            );
            let balanced = spec.largest(&slots, Priority::Balanced);
            let usual = spec
                .shapes()
                .into_iter()
                .map(|it| described(it.name().into(), it, balanced.clone(), &inner));
            let lopsided = slots.iter().map(|&slot| {
                let counts = Some(spec.largest(&slots, Priority::First(slot)))
                    .filter(|it| *it != balanced)?;
                described(
                    format!("largest {}", spec.count_name(slot)),
                    Shape::Uniform,
                    counts,
                    &[slot],
                )
            });
            usual.chain(lopsided).flatten().collect()
        })
    }
}

fn as_fault(error: Error) -> Fault {
    match error {
        Error::Fault(fault) => fault,
        Error::Refusal(refusal) => Fault::new("generate an input", refusal.in_full()),
    }
}

impl Validator for SpecRoles {
    fn validate(&self, case: &Case, cancel: &CancelToken) -> Result<Validity, Fault> {
        let checked = data::open(&case.input).and_then(|mut input| self.spec.check(&mut input));
        match (checked.step("read an input")?, &self.filter) {
            (Err(invalid), _) => Ok(Validity::Invalid(invalid.to_string())),
            (Ok(()), Some(filter)) => filter.validate(case, cancel),
            (Ok(()), None) => Ok(Validity::Valid),
        }
    }
}

impl Generator for SpecRoles {
    fn random(&self, seed: u64, index: u64, cancel: &CancelToken) -> Result<Data, Fault> {
        let scale = Scale::of_draw(seed, index, self.largest_size());
        self.generate(InputPlan::new(seed, index, scale), cancel).map_err(as_fault)
    }

    fn scale(&self, seed: u64, index: u64) -> Option<Scale> {
        Some(Scale::of_draw(seed, index, self.largest_size()))
    }

    fn up_to(&self, max_size: u64, cancel: &CancelToken) -> Result<Arc<dyn Generator>, Error> {
        let group = self.group.clone();
        let like_it = Self { group, ..Self::new(self.spec.clone(), self.filter.clone()) };
        Ok(Arc::new(like_it.within(Some(max_size), cancel)?))
    }

    fn is_validated(&self) -> bool {
        true
    }
}

impl Shrinker for SpecRoles {
    fn shrink(
        &self,
        failing: &Data,
        cancel: &CancelToken,
        trials: &mut dyn Trials,
    ) -> Result<(), Fault> {
        let most = LARGEST_SHRUNK.bytes() as usize;
        let text = data::head(failing, most + 1).step("read the failing input")?;
        let text = Some(text).filter(|it| it.len() <= most).map(|it| self.spec.tidied(&it));
        let mut shrinking =
            Shrinking::new(&self.spec, text.as_ref().and_then(Option::as_deref), cancel, trials);
        match (shrinking.run(!self.is_learnt), text) {
            (Ok(()), _) if shrinking.has_an_input() => Ok(()),
            (Err(_), _) => Ok(()),
            (_, None) => Err(Fault::new(
                "take the input apart",
                format!("it is larger than the limit of {LARGEST_SHRUNK}"),
            )),
            (_, Some(_)) => Err(Fault::new(
                "take the input apart",
                "it breaks the spec; `judge verify` says where",
            )),
        }
    }

    fn may_break_rules(&self) -> bool {
        true
    }
}

impl Scaler for SpecRoles {
    fn shapes(&self) -> Vec<InputShape> {
        self.shapes_with_counts().iter().map(|it| it.0.clone()).collect()
    }

    fn input(&self, shape: usize, size: u64, cancel: &CancelToken) -> Result<Data, Fault> {
        let (InputShape { largest, .. }, shape, counts) = &self.shapes_with_counts()[shape];
        let (size, largest) = (i128::from(size), i128::from(*largest));
        let scaled = counts.iter().zip(&self.spec.variables).map(|(count, variable)| {
            count.map(|most| {
                match (variable.counts_tests && most != largest)
                    || (variable.bounds_series && most > largest)
                {
                    true => most,
                    false => {
                        (most.saturating_mul(size) / largest).max(most.min(size).min(STEADY_COUNT))
                    }
                }
            })
        });
        self.generate(InputPlan::with_counts(0, 0, *shape, scaled.collect()), cancel)
            .map_err(as_fault)
    }
}
