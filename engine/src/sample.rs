//! A labelled ending: one line of the files that `eval` reads and the panel exports.

use serde::{Deserialize, Serialize};

use crate::ending::{Call, Closing, Ending, Entry, Request, Step};
use crate::text::clip_middle;

/// What an ending really was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Label {
    Continue,
    Finished,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SampleStep {
    pub tool: String,
    pub ok: bool,
}

/// The part of an ending that is enough to judge it again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub request: String,
    pub steps: Vec<SampleStep>,
    pub closing: String,
}

impl Sample {
    /// A bounded sample of a live ending.
    pub fn of(ending: &Ending) -> Self {
        let step = |call: &Call| SampleStep { tool: call.tool.clone(), ok: call.ok.unwrap_or(false) };
        let latest_calls = ending.turn_steps().flat_map(|step| &step.calls).rev().take(30);
        let mut steps: Vec<_> = latest_calls.map(step).collect();
        steps.reverse();
        Self {
            request: clip_middle(ending.request(), 1500),
            steps,
            closing: clip_middle(&ending.closing.visible(), 6000),
        }
    }

    /// The sample as a turn that completed, with no host state.
    pub fn to_ending(&self) -> Ending {
        let step = |step: &SampleStep| {
            let call = Call { tool: step.tool.clone(), ok: Some(step.ok), ..Call::default() };
            Entry::Step(Step { turn: 1, text: String::new(), calls: vec![call] })
        };
        let tool_calls = u32::try_from(self.steps.len()).unwrap_or(u32::MAX);
        Ending {
            turn: 1,
            steps: tool_calls.saturating_add(1),
            tool_calls,
            requests: vec![Request { seq: 0, text: self.request.clone() }],
            history: self.steps.iter().map(step).collect(),
            closing: Closing { text: self.closing.clone(), ..Closing::default() },
            ..Ending::default()
        }
    }
}
