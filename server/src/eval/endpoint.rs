//! A judge behind an OpenAI-compatible `chat/completions` endpoint.

use std::time::Duration;

use anyhow::ensure;
use engine::judge::prompt::Prompt;
use engine::provider_error::{Class, ProviderError};
use engine::text::head;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use reqwest::{Client, Response, Url};
use serde_json::{Value, json};

use crate::clock;
use crate::judge::{CallError, Completer, Completion};

const MAX_REPLY_BYTES: usize = 4 << 20;

pub struct Endpoint {
    client: Client,
    url: Url,
    pub model: String,
    key: Option<String>,
    effort: Option<String>,
}

/// Where a model is, and what a call to it carries.
pub struct Address {
    /// With or without `/chat/completions`.
    pub base: Url,
    pub model: String,
    pub key: Option<String>,
    pub effort: Option<String>,
    pub headers: HeaderMap,
}

impl Endpoint {
    pub fn new(Address { base, model, key, effort, headers }: Address) -> anyhow::Result<Self> {
        ensure!(matches!(base.scheme(), "http" | "https"), "the judge's URL must begin with http:// or https://");
        let mut url = base.clone();
        let path = base.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        url.set_path(&format!("{path}/chat/completions"));
        let builder = crate::http::client_for(&url)?.default_headers(headers);
        let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        Ok(Self { client: builder.build()?, url, model, key, effort })
    }

    /// The URL without its password and query, which may be secret.
    pub fn name(&self) -> String {
        format!("{}{}", self.url.origin().ascii_serialization(), self.url.path())
    }

    /// Some providers repeat the key in their errors.
    fn quote(&self, body: &[u8]) -> String {
        let body = String::from_utf8_lossy(body);
        let body = self.key.as_ref().map_or_else(|| body.to_string(), |key| body.replace(key, "[key]"));
        head(body.trim(), 300).to_owned()
    }
}

#[async_trait::async_trait]
impl Completer for Endpoint {
    async fn complete(&self, prompt: &Prompt) -> Result<Completion, CallError> {
        let messages = json!([{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]);
        let mut body = json!({"model": self.model, "messages": messages, "stream": false});
        if let Some(effort) = &self.effort {
            body["reasoning_effort"] = effort.as_str().into();
        }
        let mut request = self.client.post(self.url.clone()).json(&body);
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        let response = request.send().await.map_err(transport_error)?;
        let status = response.status();
        let retry_after = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        let body = read_body(response).await?;
        if !status.is_success() {
            let is_transient = matches!(status.as_u16(), 408 | 429 | 500..);
            let error = CallError::other(format!("HTTP {status}: {}", self.quote(&body)), is_transient);
            return Err(CallError { retry_after: retry_after.map(Duration::from_secs), ..error });
        }
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        if let Some(error) = error_in(&reply) {
            let class = ProviderError::read("", &error.to_string(), clock::now()).cause.class();
            let message = format!("HTTP {status}, with an error: {}", self.quote(error.to_string().as_bytes()));
            return Err(CallError::other(message, matches!(class, Class::Transient | Class::Unknown)));
        }
        completion(&reply).ok_or_else(|| lasting_error(format!("not a chat completion: {}", self.quote(&body))))
    }
}

async fn read_body(mut response: Response) -> Result<Vec<u8>, CallError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(transport_error)? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_REPLY_BYTES {
            return Err(lasting_error("the reply is longer than 4 MiB".into()));
        }
    }
    Ok(body)
}

/// Relays send their upstream's error with status 200.
fn error_in(body: &Value) -> Option<&Value> {
    let choice = &body["choices"][0];
    let is_told = |error: &&Value| {
        error.as_object().is_some_and(|error| !error.is_empty())
            || error.as_str().is_some_and(|error| !error.is_empty())
    };
    [&body["error"], &choice["error"]]
        .into_iter()
        .find(is_told)
        .or((choice["finish_reason"] == "error").then_some(choice))
}

/// Content is a string, or a list of parts of which some may be reasoning.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(text_of).collect(),
        part if matches!(part["type"].as_str(), None | Some("text" | "output_text")) => {
            part["text"].as_str().unwrap_or_default().to_owned()
        }
        _ => String::new(),
    }
}

fn completion(body: &Value) -> Option<Completion> {
    let choice = body["choices"].get(0)?;
    let tokens = |name: &str| body["usage"][name].as_u64().and_then(|count| count.try_into().ok()).unwrap_or(0);
    Some(Completion {
        text: text_of(&choice.get("message")?["content"]),
        cut_short: matches!(choice["finish_reason"].as_str(), Some("length" | "content_filter")),
        input_tokens: tokens("prompt_tokens"),
        output_tokens: tokens("completion_tokens"),
    })
}

fn transport_error(error: reqwest::Error) -> CallError {
    let message = anyhow::Error::new(error.without_url()).root_cause().to_string();
    CallError::other(message, true)
}

fn lasting_error(message: String) -> CallError {
    CallError::other(message, false)
}
