//! A request as the model server received it.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Clone, Debug, Deserialize)]
pub struct Request {
    pub model: String,
    pub reasoning_effort: Option<String>,
    pub messages: Vec<Message>,
    #[serde(default)]
    tools: Vec<IgnoredAny>,
    #[serde(skip, default = "Instant::now")]
    pub received_at: Instant,
    #[serde(skip)]
    closed_at: Arc<OnceLock<Instant>>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Message {
    pub role: String,
    #[serde(default, rename = "content", deserialize_with = "content_text")]
    pub text: String,
}

impl Request {
    pub fn is_for_judge(&self) -> bool {
        self.model.ends_with("judge")
    }

    pub fn offers_tools(&self) -> bool {
        !self.tools.is_empty()
    }

    /// The whole prompt, the system message included.
    pub fn text(&self) -> String {
        self.messages.iter().map(|message| message.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    pub fn user_texts(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.messages.iter().filter(|message| message.role == "user").map(|message| message.text.as_str())
    }

    /// When the reply ended or the caller hung up. `None` while the call is in flight.
    pub fn closed_at(&self) -> Option<Instant> {
        self.closed_at.get().copied()
    }

    pub(super) fn connection(&self) -> Connection {
        Connection(Arc::clone(&self.closed_at))
    }
}

/// Marks its request as closed when dropped.
pub(super) struct Connection(Arc<OnceLock<Instant>>);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.get_or_init(Instant::now);
    }
}

fn content_text<'de, D: Deserializer<'de>>(content: D) -> Result<String, D::Error> {
    Value::deserialize(content).map(|content| crate::text_of(&content))
}
