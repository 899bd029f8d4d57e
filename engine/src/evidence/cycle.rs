//! Finds steps that go in circles: the same calls, with the same results.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{ToolCall, ToolStep};
use crate::incident::Trouble;

const LONGEST_CYCLE: usize = 4;
/// A loop is reported once it has this many steps and this many rounds, and again after each [`ROUNDS_TO_MEND`].
const LOOP_STEPS: usize = 6;
const LOOP_ROUNDS: usize = 4;
const ROUNDS_TO_MEND: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cycle {
    /// Each step's fingerprint and first tool, latest first.
    recent: VecDeque<(u32, String)>,
    /// For each length of cycle, how many steps in a row have repeated the one that far back.
    runs: [usize; LONGEST_CYCLE],
}

impl Cycle {
    pub fn add(&mut self, ToolStep { calls, .. }: &ToolStep) -> Option<Trouble> {
        let fingerprint = calls.iter().map(ToolCall::fingerprint).fold(0, u32::wrapping_add);
        for (back, run) in self.runs.iter_mut().enumerate() {
            let repeats = self.recent.get(back).is_some_and(|(earlier, _)| *earlier == fingerprint);
            // A command that keeps failing has a count of its own.
            *run = if repeats && !calls.iter().any(|call| call.waits() || call.is_failed_command()) {
                *run + 1
            } else {
                0
            };
        }
        self.recent.push_front((fingerprint, calls.first()?.tool.clone()));
        self.recent.truncate(LONGEST_CYCLE);

        let steps_past_limit =
            |length: usize| (self.runs[length - 1] + length).checked_sub(LOOP_STEPS.max(LOOP_ROUNDS * length));
        let (length, past) = (1..=LONGEST_CYCLE).find_map(|length| Some((length, steps_past_limit(length)?)))?;
        let mut tools: Vec<_> = self.recent.iter().take(length).rev().map(|(_, tool)| tool.clone()).collect();
        tools.dedup();
        (past % (ROUNDS_TO_MEND * length) == 0).then_some(Trouble::CallLoop { tools })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps, counted from 1, after which a loop is reported.
    fn reported(steps: usize, call: impl Fn(usize) -> ToolCall) -> Vec<usize> {
        let mut cycle = Cycle::default();
        (1..=steps).filter(|&step| cycle.add(&ToolStep { seq: 0, calls: vec![call(step)] }).is_some()).collect()
    }

    fn call(result: usize) -> ToolCall {
        ToolCall { tool: "read".into(), result: result.to_string(), ok: true, ..ToolCall::default() }
    }

    fn with(name: &str, value: &str) -> ToolCall {
        ToolCall { arguments: [(name.into(), value.into())].into(), ..call(0) }
    }

    #[test]
    fn cycles_of_up_to_four_are_reported_and_again_after_time_to_mend() {
        let found = [1, 2, 3, 4, 5]
            .map(|length| reported(30, |step| call(step % length)).into_iter().take(2).collect::<Vec<_>>());
        assert_eq!(found, [vec![6, 9], vec![8, 14], vec![12, 21], vec![16, 28], vec![]]);
    }

    #[test]
    fn polling_that_changes_or_waits_is_no_loop() {
        assert_eq!(reported(50, call), [0; 0]);
        assert_eq!(reported(50, |_| ToolCall { millis: 5_000, ..call(0) }), [0; 0]);
        assert_eq!(reported(50, |step| if step % 2 == 0 { with("command", "sleep 1; ls") } else { call(1) }), [0; 0]);
        assert_eq!(reported(50, |_| ToolCall { tool: "job_wait".into(), ..call(0) }), [0; 0]);
        assert_eq!(reported(6, |_| with("path", "sleep notes.md")), [6]);
    }
}
