//! A labelled ending: one line of the files that `eval` reads and the panel exports.

use serde::{Deserialize, Serialize};

use crate::ending::{Call, Closing, EndReason, Ending, Entry, Request, Standing, Step, Work};
use crate::markup;
use crate::text::{clip_middle, tail};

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

/// Something that the host saw beside the text, and that bears on the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    /// The history was compacted, and no call has followed.
    Compacted,
    Attachment,
    /// The provider said that it stopped for a tool call.
    FinishedForCall,
    UsageMissing,
}

/// The part of an ending that is enough to judge it again. What is absent reads as an ordinary completed turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    pub request: String,
    pub steps: Vec<SampleStep>,
    pub closing: String,
    #[serde(skip_serializing_if = "is_default")]
    pub ended: EndReason,
    /// `None` where nobody could tell what was running.
    #[serde(skip_serializing_if = "is_default")]
    pub work: Option<Vec<Work>>,
    #[serde(skip_serializing_if = "is_default")]
    pub todos: Vec<String>,
    /// What the step before the closing one said. It is kept only for a closing that shows nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub before: String,
    /// The end of the reasoning. It is kept only where it holds a call, or is all that there is.
    #[serde(skip_serializing_if = "is_default")]
    pub reasoning: String,
    #[serde(skip_serializing_if = "is_default")]
    pub signs: Vec<Sign>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Sample {
    /// A bounded sample of a live ending.
    pub fn of(ending: &Ending) -> Self {
        let step = |call: &Call| SampleStep { tool: call.tool.clone(), ok: call.ok.unwrap_or(false) };
        let latest_calls = ending.turn_steps().flat_map(|step| &step.calls).rev().take(30);
        let mut steps: Vec<_> = latest_calls.map(step).collect();
        steps.reverse();
        let closing = &ending.closing;
        let is_blank = markup::is_blank(&closing.visible());
        let before = ending.turn_steps().next_back().filter(|_| is_blank).map_or("", |step| &step.text);
        let reasoning = if is_blank || markup::leaks_call(closing) { &closing.reasoning } else { "" };
        let signs = [
            (ending.was_just_compacted(), Sign::Compacted),
            (closing.has_attachment, Sign::Attachment),
            (closing.finished_for_call, Sign::FinishedForCall),
            (closing.usage_missing, Sign::UsageMissing),
        ];
        Self {
            request: clip_middle(ending.request(), 1500),
            steps,
            closing: clip_middle(&closing.visible(), 6000),
            ended: ending.reason.clone(),
            work: ending.work.clone(),
            todos: ending.todos.iter().take(10).map(|todo| clip_middle(todo, 150)).collect(),
            before: tail(before, 1000).to_owned(),
            reasoning: tail(reasoning, 1000).to_owned(),
            signs: signs.into_iter().filter_map(|(applies, sign)| applies.then_some(sign)).collect(),
        }
    }

    /// The sample as a turn that nothing in the host's state sets aside.
    pub fn to_ending(&self) -> Ending {
        let step = |step: &SampleStep| {
            let call = Call { tool: step.tool.clone(), ok: Some(step.ok), ..Call::default() };
            Step { turn: 1, text: String::new(), calls: vec![call] }
        };
        let mut steps: Vec<_> = self.steps.iter().map(step).collect();
        match steps.last_mut() {
            Some(last) => last.text.clone_from(&self.before),
            None if self.before.is_empty() => {}
            None => steps.push(Step { turn: 1, text: self.before.clone(), calls: Vec::new() }),
        }
        let has = |sign| self.signs.contains(&sign);
        let tool_calls = u32::try_from(self.steps.len()).unwrap_or(u32::MAX);
        let requests = vec![Request { seq: 0, text: self.request.clone() }];
        Ending {
            standing: Standing {
                turn: 1,
                steps: tool_calls.saturating_add(1),
                tool_calls,
                requests,
                ..Standing::default()
            },
            reason: self.ended.clone(),
            history: steps
                .into_iter()
                .map(Entry::Step)
                .chain(has(Sign::Compacted).then_some(Entry::Compaction))
                .collect(),
            closing: Closing {
                text: self.closing.clone(),
                reasoning: self.reasoning.clone(),
                has_attachment: has(Sign::Attachment),
                finished_for_call: has(Sign::FinishedForCall),
                usage_missing: has(Sign::UsageMissing),
                ..Closing::default()
            },
            todos: self.todos.clone(),
            work: self.work.clone(),
            ..Ending::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assess::{Ask, assess};

    #[test]
    fn an_exported_ending_is_assessed_as_the_live_one_was() {
        let steps = vec![SampleStep { tool: "bash".into(), ok: true }];
        let saying = |closing: &str| {
            Sample { request: "import it".into(), steps: steps.clone(), closing: closing.into(), ..Sample::default() }
                .to_ending()
        };
        let running = saying("The import is running, results shortly.");
        let error = EndReason::Error { code: "SERVER".into(), message: "502 Bad Gateway".into() };
        let asked = Entry::Step(Step { turn: 1, text: "Which file is it?".into(), calls: vec![Call::default()] });
        let with = |closing: Closing| Ending { closing, ..saying("") };
        let lives = [
            Ending { reason: EndReason::MaxTokens, ..saying("Done.") },
            Ending { reason: error, ..saying("Done.") },
            Ending { work: Some(vec![]), ..running.clone() },
            Ending {
                work: Some(vec![Work { label: "import".into(), for_request: true, ..Default::default() }]),
                ..running
            },
            Ending { todos: vec!["the rest".into()], ..saying("Imported 3 of 8 files.") },
            Ending { history: vec![Entry::Compaction], ..saying("Hello! How can I help?") },
            Ending { history: vec![asked], ..saying("") },
            with(Closing { reasoning: "I should look.".into(), ..Closing::default() }),
            with(Closing { has_attachment: true, ..Closing::default() }),
            with(Closing { text: "Done.".into(), finished_for_call: true, ..Closing::default() }),
            with(Closing {
                text: "Each row gets its own id from the seq".into(),
                usage_missing: true,
                ..Closing::default()
            }),
        ];
        for live in lives {
            let read: Sample = serde_json::from_str(&serde_json::to_string(&Sample::of(&live)).unwrap()).unwrap();
            let [exported, bare] =
                [read.to_ending(), saying(&live.closing.text)].map(|ending| assess(&ending, Ask::Never, 0));
            assert_eq!(exported, assess(&live, Ask::Never, 0), "{live:?}");
            assert_ne!(exported, bare, "{live:?}");
        }
    }
}
