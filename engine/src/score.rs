//! How well a judge's verdicts match labels. A stall is the positive class.

use serde::{Deserialize, Serialize};

use crate::sample::Label;

/// A confusion matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    /// Stalls that were found.
    pub true_positives: u32,
    /// Finished endings that were taken for stalls.
    pub false_positives: u32,
    /// Stalls that were missed.
    pub false_negatives: u32,
    pub true_negatives: u32,
}

impl Score {
    /// `found` is whether a rule or the judge said `continue`. `uncertain` and failures find nothing.
    pub fn add(&mut self, label: Label, found: bool) {
        *match (label, found) {
            (Label::Continue, true) => &mut self.true_positives,
            (Label::Continue, false) => &mut self.false_negatives,
            (Label::Finished, true) => &mut self.false_positives,
            (Label::Finished, false) => &mut self.true_negatives,
        } += 1;
    }

    pub fn stalls(self) -> u32 {
        self.true_positives + self.false_negatives
    }

    pub fn finished(self) -> u32 {
        self.false_positives + self.true_negatives
    }

    pub fn total(self) -> u32 {
        self.stalls() + self.finished()
    }

    /// The share of what was found that really stalled. `None` when nothing was found.
    pub fn precision(self) -> Option<Rate> {
        Rate::of(self.true_positives, self.true_positives + self.false_positives)
    }

    /// The share of stalls that were found. `None` when there are no stalls.
    pub fn recall(self) -> Option<Rate> {
        Rate::of(self.true_positives, self.stalls())
    }
}

impl FromIterator<(Label, bool)> for Score {
    fn from_iter<I: IntoIterator<Item = (Label, bool)>>(outcomes: I) -> Self {
        let mut score = Self::default();
        outcomes.into_iter().for_each(|(label, found)| score.add(label, found));
        score
    }
}

/// A share from 0 to 1, with its 95% Wilson interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    /// `None` for a share of nothing.
    pub fn of(hits: u32, total: u32) -> Option<Self> {
        const Z: f64 = 1.959_964;
        (total > 0).then(|| {
            let n = f64::from(total);
            let value = f64::from(hits) / n;
            let centre = value + Z * Z / (2.0 * n);
            let margin = Z * (value * (1.0 - value) / n + Z * Z / (4.0 * n * n)).sqrt();
            let scale = 1.0 + Z * Z / n;
            // Rounding must not leave the value outside its own interval.
            let low = ((centre - margin) / scale).max(0.0).min(value);
            let high = ((centre + margin) / scale).min(1.0).max(value);
            Self { value, low, high }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn precision_counts_false_alarms_and_recall_counts_misses() {
        let outcomes = [
            ((Label::Continue, true), 6),
            ((Label::Finished, true), 2),
            ((Label::Continue, false), 4),
            ((Label::Finished, false), 9),
        ];
        let score: Score = outcomes.into_iter().flat_map(|(outcome, n)| std::iter::repeat_n(outcome, n)).collect();
        assert_eq!((score.precision().unwrap().value, score.recall().unwrap().value), (0.75, 0.6));
        assert_eq!((score.stalls(), score.finished(), score.total()), (10, 11, 21));
    }

    #[test]
    fn intervals_are_wilsons() {
        for (hits, total, expected) in [(8, 10, "0.490 0.943"), (0, 20, "0.000 0.161"), (50, 50, "0.929 1.000")] {
            let rate = Rate::of(hits, total).unwrap();
            assert_eq!(format!("{:.3} {:.3}", rate.low, rate.high), expected);
        }
    }

    #[test]
    fn a_share_of_nothing_is_not_zero() {
        assert_eq!((Score::default().precision(), Score::default().recall()), (None, None));
    }
}
