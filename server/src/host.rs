//! This process's end of the pipe to the shim: what it sends, and the calls that await a reply.

use std::collections::HashMap;
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use engine::config::JudgeModel;
use engine::judge::failure::JudgeFailure;
use engine::judge::prompt::Prompt;
use engine::provider_error::{Class, Failure, ProviderError};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::oneshot;

use crate::judge::{CallError, Completer, Completion};
use crate::locked;
use crate::protocol::{Completed, FromChild, HostModel, RequestId};

pub struct Host {
    outgoing: mpsc::Sender<FromChild>,
    next_id: AtomicU64,
    calls: Mutex<HashMap<RequestId, oneshot::Sender<Value>>>,
}

impl Host {
    /// Writes on a thread of its own, so that a host which is too busy to read blocks nothing here.
    pub fn new(mut output: impl Write + Send + 'static) -> Self {
        let (outgoing, messages) = mpsc::channel::<FromChild>();
        std::thread::spawn(move || -> anyhow::Result<()> {
            for message in messages {
                output.write_all((serde_json::to_string(&message)? + "\n").as_bytes())?;
            }
            Ok(())
        });
        Self { outgoing, next_id: AtomicU64::new(1), calls: Mutex::default() }
    }

    /// A closed pipe is no error: the input ends too, and the process with it.
    pub fn send(&self, message: FromChild) {
        _ = self.outgoing.send(message);
    }

    pub fn take_reply(&self, id: RequestId, result: Value) {
        if let Some(caller) = locked(&self.calls).remove(&id) {
            _ = caller.send(result);
        }
    }

    pub async fn models(&self) -> Result<Vec<HostModel>, String> {
        self.call(|id| FromChild::Models { id }).await
    }

    /// In that session, or else in a new one.
    pub async fn asks_for_approval(&self, session: Option<engine::ending::SessionId>) -> Result<bool, String> {
        self.call(|id| FromChild::Approvals { id, session }).await
    }

    pub fn judge<'a>(&'a self, model: &'a JudgeModel) -> impl Completer + 'a {
        HostJudge { host: self, model }
    }

    async fn call<T: DeserializeOwned>(&self, request: impl FnOnce(RequestId) -> FromChild) -> Result<T, String> {
        let call = OpenCall { host: self, id: self.next_id.fetch_add(1, Ordering::Relaxed) };
        let (sender, reply) = oneshot::channel();
        locked(&self.calls).insert(call.id, sender);
        self.send(request(call.id));
        let result = reply.await.map_err(|_| "the host did not answer")?;
        serde_json::from_value(result).map_err(|error| format!("the host's answer cannot be read: {error}"))
    }
}

/// Aborts the call when its caller goes away before the reply has come.
struct OpenCall<'a> {
    host: &'a Host,
    id: RequestId,
}

impl Drop for OpenCall<'_> {
    fn drop(&mut self) {
        if locked(&self.host.calls).remove(&self.id).is_some() {
            self.host.send(FromChild::Abort { id: self.id });
        }
    }
}

/// The host makes the call with the user's own providers, so this process holds no key.
struct HostJudge<'a> {
    host: &'a Host,
    model: &'a JudgeModel,
}

#[async_trait::async_trait]
impl Completer for HostJudge<'_> {
    async fn complete(&self, prompt: &Prompt) -> Result<Completion, CallError> {
        let JudgeModel { provider, model, reasoning_effort } = self.model.clone();
        let (system, prompt) = (prompt.system.to_owned(), prompt.user.clone());
        let reply = self.host.call(|id| FromChild::Complete { id, provider, model, reasoning_effort, system, prompt });
        let Completed { text, cut_short, input_tokens, output_tokens, failure } =
            reply.await.map_err(|message| CallError::other(message, false))?;
        failure.map_or(Ok(Completion { text, cut_short, input_tokens, output_tokens }), |failure| Err(failure.into()))
    }
}

impl From<Failure> for CallError {
    fn from(failure: Failure) -> Self {
        let mut error = ProviderError::of(&failure, crate::clock::now());
        let Failure { code, status, retry_after_ms, .. } = failure;
        let is_transient = match error.cause.class() {
            Class::Unknown => matches!(status, Some(408 | 429 | 500..=599)),
            class => class == Class::Transient,
        };
        error.code = status.map_or(code, |status| format!("HTTP {status}"));
        Self {
            failure: JudgeFailure::Call(error),
            is_transient,
            retry_after: retry_after_ms.map(Duration::from_millis),
        }
    }
}
