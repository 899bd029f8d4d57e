//! Folds a log's events into the ending of each turn, as `plugin-manifest/host/digest.js` does for a live session.
//! `tests/fixtures/logs` holds both to the same endings.

use engine::ending::{Call, Closing, EndReason, Ending, Entry, Request, SessionId, Standing, Step};
use engine::text::{GAP, clip_middle, head, tail};
use serde::Deserialize;

use super::event::{self, Block, Event, Line, Output, Reason, ResultBlock, Route, Sender};

const ENTRIES: usize = 100;
const CALLS_PER_STEP: usize = 4;
const TODOS: usize = 30;

// In bytes, where the shim counts characters, so they leave room for Chinese.
const REQUEST_BYTES: usize = 9000;
const ENTRY_BYTES: usize = 1800;
const CALL_BYTES: usize = 600;
const NAME_BYTES: usize = 600;
const CLOSING_BYTES: usize = 96_000;
const REASONING_BYTES: usize = 12_000;

const PLUGIN: &str = "dsh-stall-guard";
/// Messages by which DSH wakes an agent.
const WAKING_KINDS: [&str; 7] =
    ["agent-message", "goal", "retry", "schedule", "subagent-settled", "tool-jobs", "user-question-reply"];

/// What an event means to a reader of endings.
pub enum Moment<'a> {
    Ended(&'a Ending),
    Typed(&'a str),
    /// The guard sent a resume.
    Resumed,
    /// DSH woke the agent: for a goal, a schedule or background work that ended.
    Woken,
}

pub struct Digest {
    ending: Ending,
    /// The id of each call of the latest step.
    call_ids: Vec<String>,
    /// The latest step's message, if it got one.
    last: Option<Output>,
    /// What the latest try at a step streamed, and why it finished.
    streamed: String,
    finish: Option<String>,
}

impl Digest {
    pub fn new(session: SessionId) -> Self {
        let ending = Ending { standing: Standing { session, ..Standing::default() }, ..Ending::default() };
        Self { ending, call_ids: Vec::new(), last: None, streamed: String::new(), finish: None }
    }

    pub fn add(&mut self, Line { seq, event, .. }: Line) -> Option<Moment<'_>> {
        let ending = &mut self.ending;
        match event {
            Event::TurnStart(start) => {
                self.forget_step();
                let ending = &mut self.ending.standing;
                (ending.turn, ending.steps, ending.tool_calls, ending.state.refused) = (start.turn, 0, 0, false);
            }
            Event::TurnEnd(end) => return Some(Moment::Ended(self.end_turn(end.reason))),
            Event::StepStart => {
                ending.steps += 1;
                self.forget_step();
            }
            Event::Input(input) => return self.add_input(seq, &input.source, &input.content),
            Event::Output(output) => self.add_output(output),
            Event::Attempt(attempt) => {
                let records = attempt.stream.into_iter().filter(|record| record.kind == "text-chunks");
                self.streamed = records.flat_map(|record| record.texts).map(|text| text.0).collect();
            }
            Event::Chunk(record) => self.add_chunk(record.chunk?),
            Event::TextChunks(chunks) => self.streamed.extend(chunks.texts.into_iter().map(|text| text.0)),
            Event::Call(call) => self.add_call(call),
            Event::CallResult(result) => self.add_result(&result.message)?,
            Event::Todos(list) => {
                let open = list.todos.iter().filter(|todo| todo.status != "completed").take(TODOS);
                ending.todos = open.map(|todo| head(&todo.content.0, NAME_BYTES).to_owned()).collect();
            }
            Event::Approval(approval) => ending.state.refused |= approval.outcome == "rejected",
            Event::Compaction => self.remember(Entry::Compaction),
            Event::Request(request) => self.set_route(&request.header.config),
            Event::PlanMode(plan) => ending.state.plan_mode = plan.active,
            Event::Other => {}
        }
        None
    }

    /// A step that made no call joins the history only now, when it is known not to be the closing one any more.
    fn forget_step(&mut self) {
        if let Some(output) = self.last.take().filter(|output| !makes_call(output)) {
            self.remember_step(&output);
        }
        self.streamed.clear();
        self.finish = None;
    }

    fn end_turn(&mut self, Reason { kind, error, reason: aborted_by }: Reason) -> &Ending {
        // What a failed try streamed is the turn's last word only if its error ended the turn.
        if kind != "error" {
            self.streamed.clear();
        }
        self.ending.closing = self.closing();
        // A host that shuts down has stopped the turn, but the user has not.
        self.ending.state.stopped |= kind == "aborted" && aborted_by.is_none_or(|by| by.kind != "disposed");
        // DSH reports the token limit for the whole turn, even if a later step came to its own end.
        let has_gone_on = kind == "max-tokens" && self.last_finish().is_some_and(|finish| *finish != kind);
        let (kind, error) = (if has_gone_on { "completed" } else { &kind }, error.unwrap_or_default());
        let code = error.code.unwrap_or_else(|| "UNKNOWN".into());
        let reason = serde_json::json!({ "kind": kind, "code": code, "message": head(&error.message.0, ENTRY_BYTES) });
        self.ending.reason = EndReason::deserialize(reason).unwrap_or(EndReason::Unknown);
        &self.ending
    }

    /// Why the provider finished the latest step's message.
    fn last_finish(&self) -> Option<&String> {
        match &self.last.as_ref()?.stream {
            Some(stream) => stream.iter().rev().find_map(|record| Some(&record.chunk.as_ref()?.reason.as_ref()?.kind)),
            None => self.finish.as_ref(),
        }
    }

    fn closing(&self) -> Closing {
        let Some(output) = &self.last else { return closing_of(&self.streamed) };
        let blocks = &output.message.content;
        let is_attachment = |block: &Block| matches!(block.kind.as_str(), "image" | "file");
        let is_known = |block: &Block| matches!(block.kind.as_str(), "text" | "reasoning" | "tool-call");
        let made_call = makes_call(output);
        Closing {
            reasoning: tail(&text_of(blocks, "reasoning"), REASONING_BYTES).to_owned(),
            has_attachment: blocks.iter().any(is_attachment),
            has_unknown_block: blocks.iter().any(|block| !is_known(block) && !is_attachment(block)),
            made_call,
            finished_for_call: !made_call && self.last_finish().is_some_and(|finish| finish == "tool-calls"),
            usage_missing: output.usage.as_ref().and_then(|usage| usage.output_tokens).unwrap_or(0) == 0,
            ..closing_of(&text_of(blocks, "text"))
        }
    }

    fn add_input(&mut self, seq: i64, sender: &Sender, content: &[Block]) -> Option<Moment<'_>> {
        let text = text_of(content, "text");
        if sender.kind == "user" {
            self.remember(Entry::Human(Request { seq, text: clip_middle(&text, ENTRY_BYTES) }));
            let Standing { requests, state, .. } = &mut self.ending.standing;
            requests.drain(..requests.len().saturating_sub(1));
            requests.push(Request { seq, text: clip_middle(&text, REQUEST_BYTES) });
            (state.stopped, state.resumed) = (false, false);
            return Some(Moment::Typed(self.ending.request()));
        }
        if sender.plugin == PLUGIN || sender.kind.strip_prefix("plugin:") == Some(PLUGIN) {
            // A later message of the guard's is a note.
            if self.ending.steps > 1 {
                self.remember(Entry::Notice { text: clip_middle(&text, ENTRY_BYTES) });
                return None;
            }
            self.ending.state.resumed = true;
            self.remember(Entry::Resume);
            return Some(Moment::Resumed);
        }
        let wakes = [&sender.kind, &sender.plugin].iter().any(|name| WAKING_KINDS.contains(&name.as_str()));
        if wakes || sender.form == "notice" {
            self.remember(Entry::Notice { text: clip_middle(&text, ENTRY_BYTES) });
        }
        wakes.then_some(Moment::Woken)
    }

    fn add_output(&mut self, output: Output) {
        if let Some(route) = &output.message.source {
            self.set_route(route);
        }
        if makes_call(&output) {
            self.remember_step(&output);
        }
        self.last = Some(output);
    }

    fn add_chunk(&mut self, chunk: event::Chunk) {
        // A chunk after the finish belongs to a retry.
        if self.finish.is_some() {
            self.streamed.clear();
        }
        if chunk.kind == "text-delta" {
            self.streamed += &chunk.text.0;
        }
        self.finish = chunk.reason.map(|reason| reason.kind);
    }

    fn add_call(&mut self, event::Call { call_id, name, arguments }: event::Call) {
        self.ending.tool_calls += 1;
        if let Some(step) = latest_step(&mut self.ending).filter(|step| step.calls.len() < CALLS_PER_STEP) {
            let (tool, arguments) = (head(&name.0, NAME_BYTES).to_owned(), clip_middle(&arguments.0, CALL_BYTES));
            step.calls.push(Call { tool, arguments, ..Call::default() });
            self.call_ids.push(call_id);
        }
    }

    fn add_result(&mut self, message: &ResultBlock) -> Option<()> {
        let result = if message.tool_call_id.is_some() { message } else { message.content.first()? };
        let index = self.call_ids.iter().position(|id| Some(id) == result.tool_call_id.as_ref())?;
        let call = latest_step(&mut self.ending)?.calls.get_mut(index)?;
        let texts: Vec<_> = result.content.iter().filter_map(|block| Some(ends(&block.text.as_ref()?.0))).collect();
        (call.ok, call.result) = (Some(!result.is_error), texts.join("\n"));
        Some(())
    }

    fn set_route(&mut self, route: &Route) {
        if let Route { provider: Some(provider), model: Some(model) } = route {
            self.ending.route = format!("{provider}/{model}");
        }
    }

    fn remember_step(&mut self, output: &Output) {
        let text = clip_middle(&text_of(&output.message.content, "text"), ENTRY_BYTES);
        self.remember(Entry::Step(Step { turn: self.ending.turn, text, calls: Vec::new() }));
        self.call_ids.clear();
    }

    fn remember(&mut self, entry: Entry) {
        let history = &mut self.ending.history;
        history.drain(..history.len().saturating_sub(ENTRIES - 1));
        history.push(entry);
    }
}

fn latest_step(ending: &mut Ending) -> Option<&mut Step> {
    ending.history.iter_mut().rev().find_map(|entry| if let Entry::Step(step) = entry { Some(step) } else { None })
}

fn makes_call(output: &Output) -> bool {
    output.message.content.iter().any(|block| block.kind == "tool-call")
}

fn text_of(blocks: &[Block], kind: &str) -> String {
    let texts: Vec<_> = blocks.iter().filter(|block| block.kind == kind).map(|block| block.text.0.as_str()).collect();
    texts.join("\n")
}

fn closing_of(text: &str) -> Closing {
    if text.len() <= CLOSING_BYTES {
        return Closing { text: text.to_owned(), ..Closing::default() };
    }
    let (start, end) = (head(text, CLOSING_BYTES / 2), tail(text, CLOSING_BYTES / 2));
    Closing { text: end.to_owned(), head: Some(start.to_owned()), ..Closing::default() }
}

fn ends(result: &[u8]) -> String {
    if result.len() <= CALL_BYTES {
        return String::from_utf8_lossy(result).into_owned();
    }
    let (start, end) = (&result[..CALL_BYTES / 2], &result[result.len() - CALL_BYTES / 2..]);
    String::from_utf8_lossy(&[start, GAP.as_bytes(), end].concat()).into_owned()
}
