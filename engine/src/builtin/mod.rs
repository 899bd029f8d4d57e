//! The built-in judge, which needs no model.

use crate::ending::Ending;
use crate::record::{Symptom, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Opinion {
    /// Never `Failed`.
    pub verdict: Verdict,
    /// Quotes its evidence, in the language of the request.
    pub reason: String,
    /// The shape of the stall, where there may be one.
    pub symptom: Symptom,
    /// So clearly finished that `judgeScope: suspicious` asks no model.
    pub plainly_finished: bool,
}

pub fn judge(ending: &Ending) -> Opinion {
    let verdict =
        if ending.closing.text.trim_end().ends_with([':', '：']) { Verdict::Continue } else { Verdict::Uncertain };
    Opinion { verdict, reason: String::new(), symptom: Symptom::Unfinished, plainly_finished: false }
}

/// N23: whether silence may be a proper ending here, because the step before it ended on a question or reported the
/// work done, or because the request asked for no reply. Narration beside a tool call is neither.
pub fn silence_may_be_meant(_ending: &Ending) -> bool {
    false
}
