//! What each rule of the built-in judge is worth: its endings are judged again with it switched off.

use engine::builtin;
use engine::record::Verdict;
use engine::sample::Label;
use serde::Serialize;

use super::measure::Measurement;

#[derive(Serialize)]
pub struct Worth {
    pub rule: &'static str,
    pub decides: usize,
    /// Endings that are right with the rule, and wrong without it.
    pub wins: usize,
    /// Endings that are wrong with the rule, and right without it.
    pub loses: usize,
}

/// In the order in which the rules are tried.
pub fn worth(measured: &[Measurement]) -> Vec<Worth> {
    let of_rule = |rule| {
        let mut worth = Worth { rule, decides: 0, wins: 0, loses: 0 };
        for one in measured.iter().filter(|one| one.rule == Some(rule)) {
            let is_right = |verdict| (verdict == Verdict::Continue) == (one.ending.label == Label::Continue);
            let without = builtin::judge_without(&one.ending.sample.to_ending(), rule).verdict;
            worth.decides += 1;
            worth.wins += usize::from(is_right(one.verdict) && !is_right(without));
            worth.loses += usize::from(!is_right(one.verdict) && is_right(without));
        }
        worth
    };
    builtin::rule_names().map(of_rule).collect()
}
