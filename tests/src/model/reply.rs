//! One scripted reply, and how it goes over the wire.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, future, stream};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::request::Connection;
use crate::dsh::ATTEMPTS;

/// Holds replies back until a test opens it.
#[derive(Clone, Debug, Default)]
pub struct Gate(watch::Sender<bool>);

impl Gate {
    pub fn open(&self) {
        self.0.send_replace(true);
    }

    /// How many replies are waiting at it.
    pub fn held(&self) -> usize {
        self.0.receiver_count()
    }

    pub(crate) async fn opened(&self) {
        self.0.subscribe().wait_for(|open| *open).await.expect("this gate is a sender");
    }
}

#[derive(Clone, Debug)]
pub struct Reply {
    text: String,
    reasoning: String,
    call: Option<Value>,
    end: End,
    usage: Option<Value>,
    delay: Duration,
    /// The characters in each chunk of the text, and the pause after each.
    pace: (usize, Duration),
    gate: Option<Gate>,
    /// Each holds back an equal share of the stream.
    slices: Vec<Gate>,
    pub(super) times: usize,
    pub(super) is_stall: bool,
}

#[derive(Clone, Copy, Debug)]
enum End {
    Finish(&'static str),
    Cut,
    Hang,
    HttpError(u16),
}

impl Reply {
    pub const STALL: &str = "The parser drops the last token. Now let me patch it:";
    pub const DONE: &str = "I fixed the parser, and all 12 tests pass.";

    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            reasoning: String::new(),
            call: None,
            end: End::Finish("stop"),
            usage: Some(json!({ "prompt_tokens": 900, "completion_tokens": 30, "total_tokens": 930 })),
            delay: Duration::ZERO,
            pace: (usize::MAX, Duration::ZERO),
            gate: None,
            slices: Vec::new(),
            times: 1,
            is_stall: false,
        }
    }

    /// An ending that the unscripted judge calls a stall.
    pub fn stall_with(text: impl Into<String>) -> Self {
        Self { is_stall: true, ..Self::text(text) }
    }

    pub fn stall() -> Self {
        Self::stall_with(Self::STALL)
    }

    pub fn done() -> Self {
        Self::text(Self::DONE)
    }

    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::text("").then_call(tool, arguments)
    }

    /// Makes a call after the text.
    pub fn then_call(self, tool: &str, arguments: Value) -> Self {
        let call = json!({ "name": tool, "arguments": arguments.to_string() });
        Self { call: Some(call), ..self.finish("tool_calls") }
    }

    /// A harmless tool step, which `label` tells from the others.
    pub fn step(label: impl ToString) -> Self {
        Self::call("note", json!({ "text": label.to_string() }))
    }

    /// The judge's answer: `continue`, `finished` or `uncertain`.
    pub fn verdict(verdict: &str) -> Self {
        Self::text(json!({ "verdict": verdict, "reason": format!("scripted to say {verdict}") }).to_string())
    }

    pub fn http_error(status: u16) -> Self {
        Self { end: End::HttpError(status), ..Self::text("") }
    }

    /// Sets the text, which is also an HTTP error's message.
    pub fn saying(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    pub fn words(&self) -> &str {
        &self.text
    }

    pub fn reasoning(self, reasoning: impl Into<String>) -> Self {
        Self { reasoning: reasoning.into(), ..self }
    }

    /// Sets the finish reason, such as `length`.
    pub fn finish(self, reason: &'static str) -> Self {
        Self { end: End::Finish(reason), ..self }
    }

    pub fn usage(self, input: u64, output: u64) -> Self {
        let usage = json!({ "prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output });
        Self { usage: Some(usage), ..self }
    }

    pub fn without_usage(self) -> Self {
        Self { usage: None, ..self }
    }

    /// Destroys the socket after the text.
    pub fn then_cut(self) -> Self {
        Self { end: End::Cut, ..self }
    }

    /// Keeps the stream open and silent after the text.
    pub fn then_hang(self) -> Self {
        Self { end: End::Hang, ..self }
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Streams the text in chunks of that many characters.
    pub fn in_pieces(self, characters: usize, pause: Duration) -> Self {
        Self { pace: (characters, pause), ..self }
    }

    pub fn held_by(self, gate: &Gate) -> Self {
        Self { gate: Some(gate.clone()), ..self }
    }

    pub fn in_slices(self, gates: &[Gate]) -> Self {
        Self { slices: gates.into(), ..self }
    }

    /// Answers that many requests in a row.
    pub fn times(self, times: usize) -> Self {
        Self { times, ..self }
    }

    /// Answers DSH's own retries too, so that the failure ends the turn.
    pub fn on_every_attempt(self) -> Self {
        self.times(ATTEMPTS)
    }

    pub(super) async fn send(self, connection: Connection) -> Response {
        if !self.delay.is_zero() {
            tokio::time::sleep(self.delay).await;
        }
        if let Some(gate) = &self.gate {
            gate.opened().await;
        }
        let mut events = self.content();
        match self.end {
            End::HttpError(status) => {
                let message = if self.text.is_empty() { "scripted failure" } else { &self.text };
                let status = StatusCode::from_u16(status).expect("an HTTP status");
                return (status, Json(json!({ "error": { "message": message } }))).into_response();
            }
            End::Finish(reason) => {
                let last = json!({ "index": 0, "delta": {}, "finish_reason": reason });
                events.extend([json!({ "choices": [last], "usage": self.usage }).to_string(), "[DONE]".to_owned()]);
            }
            End::Cut | End::Hang => {}
        }
        let pause = self.pace.1;
        let mut gates = vec![None; events.len()];
        for (slice, gate) in self.slices.iter().enumerate() {
            gates[slice * events.len() / self.slices.len()] = Some(gate.clone());
        }
        let events = stream::iter(events.into_iter().zip(gates)).then(move |(data, gate)| async move {
            if let Some(gate) = gate {
                gate.opened().await;
            }
            if !pause.is_zero() {
                tokio::time::sleep(pause).await;
            }
            Ok(Event::default().data(data))
        });
        let failure = stream::once(self.end.failure(connection)).filter_map(future::ready).map(Err);
        Sse::new(events.chain(failure)).into_response()
    }

    fn content(&self) -> Vec<String> {
        static CALL_IDS: AtomicUsize = AtomicUsize::new(0);
        let mut deltas = vec![json!({ "role": "assistant" })];
        if !self.reasoning.is_empty() {
            deltas.push(json!({ "reasoning_content": self.reasoning }));
        }
        let characters: Vec<_> = self.text.chars().collect();
        deltas.extend(characters.chunks(self.pace.0).map(|piece| json!({ "content": String::from_iter(piece) })));
        if let Some(call) = &self.call {
            let id = format!("call_{}", CALL_IDS.fetch_add(1, Ordering::Relaxed));
            deltas.push(json!({ "tool_calls": [{ "index": 0, "id": id, "type": "function", "function": call }] }));
        }
        deltas.into_iter().map(|delta| json!({ "choices": [{ "index": 0, "delta": delta }] }).to_string()).collect()
    }
}

impl End {
    /// What follows the last event. The connection counts as open until then.
    async fn failure(self, _open: Connection) -> Option<io::Error> {
        match self {
            Self::Hang => future::pending().await,
            Self::Cut => {
                // Lets the text go out first.
                tokio::time::sleep(Duration::from_millis(30)).await;
                Some(io::ErrorKind::ConnectionReset.into())
            }
            Self::Finish(_) | Self::HttpError(_) => None,
        }
    }
}
