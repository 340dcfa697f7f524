//! The fixed cases: the sample, and every board size.

use std::ops::RangeInclusive;

use crate::model::{Case, Group, SAMPLE_GROUP};

/// Goes up whenever a case is added, changed or removed.
pub const VERSION: u32 = 1;

const SMALL: &str = "small";
const OFFICIAL: &str = "official";

pub fn groups() -> Vec<Group> {
    let group = |name: &str| Group { name: name.into(), ..Group::default() };
    let hint = "Only the group `small` (N = 1 to 5) fails. Luogu and USACO ask only for N = 6 to 13; \
                to be judged as they would, add --group official";
    vec![
        group(SAMPLE_GROUP),
        Group { hint_when_alone: Some(hint.into()), ..group(SMALL) },
        group(OFFICIAL),
    ]
}

/// Outside the sample, the number in an id is N.
pub fn cases() -> Vec<Case> {
    let sized = |group: &'static str, sizes: RangeInclusive<u32>| {
        sizes.map(move |n| Case::new(format!("{group}-{n:02}"), group, format!("{n}\n")))
    };
    std::iter::once(Case::new("sample-01", SAMPLE_GROUP, "6\n"))
        .chain(sized(SMALL, 1..=5))
        .chain(sized(OFFICIAL, 6..=13))
        .collect()
}
