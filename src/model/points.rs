//! A score as it is shown and ranked.

use std::fmt;

/// A score in hundredths. It is never rounded up to full marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(pub u64);

impl Points {
    pub const NONE: Self = Self(0);
    pub const FULL: Self = Self(10_000);

    pub fn new(score: f64) -> Self {
        Self::out_of(100.0, score)
    }

    pub fn out_of(full: f64, score: f64) -> Self {
        // A sum of weighted scores may miss its mark by a rounding error.
        const SLACK: f64 = 1e-9;
        let most = (full * 100.0 + SLACK) as u64;
        let most = if score < full - SLACK { most.saturating_sub(1) } else { most };
        Self(((score * 100.0).round() as u64).min(most))
    }

    pub fn value(self) -> f64 {
        self.0 as f64 / 100.0
    }

    /// Gives an empty text for `None`.
    pub fn text(points: Option<Self>) -> String {
        points.map(|points| points.to_string()).unwrap_or_default()
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_full_score_is_shown_as_100() {
        let shown =
            [0.0, 100.0 * 12.0 / 13.0, 99.999, 100.0].map(|score| Points::new(score).to_string());
        assert_eq!(shown, ["0", "92.31", "99.99", "100"]);
    }
}
