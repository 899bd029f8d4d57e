//! One attempt to get one message to the receiver.

use std::time::Duration;

use engine::text::{for_terminal, head};
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, Response, StatusCode, Url};
use serde_json::Value;

use super::service::Service;
use super::signature::sign;
use crate::clock;

/// A bot answers in a few dozen bytes; the rest of a longer reply is not read.
const MAX_REPLY_BYTES: usize = 4096;
const MAX_DETAIL_BYTES: usize = 200;
const PATIENCE: Duration = Duration::from_secs(8);

#[derive(Clone, PartialEq, Eq)]
pub struct Target {
    url: Url,
    /// Empty for a bot that wants no signature.
    secret: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WebhookError {
    #[error("the webhook's address is not an http:// or https:// URL")]
    BadUrl,
    #[error("the webhook cannot be reached: {0}")]
    Unreachable(String),
    #[error("the webhook did not answer in time")]
    TimedOut,
    #[error("the webhook answered with a redirect (HTTP {0}), which is not followed; use the final URL")]
    Redirected(u16),
    #[error("the webhook answered HTTP {0}")]
    Status(u16),
    #[error("the answer lacks {0}'s success code, so a login page or a proxy may have given it")]
    Unconfirmed(&'static str),
    #[error("{service} refused the message: {detail}")]
    Refused { service: &'static str, detail: String },
}

pub(super) struct Failure {
    pub error: WebhookError,
    /// The least to wait before another attempt, or `None` where the receiver has not said that this will pass.
    pub retry_after: Option<Duration>,
}

impl Failure {
    /// Another message might then get through.
    pub fn may_be_about_the_message(&self) -> bool {
        self.retry_after.is_none() || self.error == WebhookError::Status(500)
    }
}

impl Target {
    pub fn new(url: &str, secret: &str) -> Result<Self, WebhookError> {
        let url = Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(Self { url: url.ok_or(WebhookError::BadUrl)?, secret: secret.trim().to_owned() })
    }

    pub(super) fn service(&self) -> Service {
        Service::of(&self.url)
    }

    /// Built for one delivery and then dropped, so that an idle guard holds no certificates and no connection.
    async fn client(&self) -> Result<Client, Failure> {
        let agent = concat!("dsh-stall-guard/", env!("CARGO_PKG_VERSION"));
        let url = self.url.clone();
        let build = move || anyhow::Ok(crate::http::client_for(&url)?.user_agent(agent).timeout(PATIENCE).build()?);
        match tokio::task::spawn_blocking(build).await {
            Ok(built) => built.map_err(|error| lasting(WebhookError::Unreachable(format!("{error:#}")))),
            Err(interrupted) => Err(lasting(WebhookError::Unreachable(interrupted.to_string()))),
        }
    }

    pub(super) async fn deliver(&self, body: &Value) -> Result<(), Failure> {
        let client = self.client().await?;
        let (service, mut url, mut body) = (self.service(), self.url.clone(), body.clone());
        if !self.secret.is_empty() {
            sign(service, &self.secret, clock::now(), &mut url, &mut body);
        }
        let response = client.post(url).json(&body).send().await.map_err(|error| self.transport_failure(error))?;
        let status = response.status();
        if status.is_redirection() {
            return Err(lasting(WebhookError::Redirected(status.as_u16())));
        }
        let may_pass =
            status.is_server_error() || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT);
        let asked_seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        let retry_after = may_pass.then(|| Duration::from_secs(asked_seconds.unwrap_or(0)));

        // Only the bots say anything in the body.
        let reply = if service == Service::Generic { Vec::new() } else { start_of_body(response).await };
        match service.read_answer(status, &reply) {
            Some(Err(refusal)) => Err(Failure {
                error: WebhookError::Refused { service: service.name(), detail: self.without_secrets(&refusal.detail) },
                retry_after: retry_after.max(refusal.lasts),
            }),
            _ if !status.is_success() => Err(Failure { error: WebhookError::Status(status.as_u16()), retry_after }),
            Some(Ok(())) => Ok(()),
            None => Err(lasting(WebhookError::Unconfirmed(service.name()))),
        }
    }

    fn transport_failure(&self, error: reqwest::Error) -> Failure {
        let error = if error.is_timeout() {
            WebhookError::TimedOut
        } else {
            let cause = anyhow::Error::from(error.without_url()).root_cause().to_string();
            WebhookError::Unreachable(self.without_secrets(&cause))
        };
        Failure { error, retry_after: Some(Duration::ZERO) }
    }

    /// Servers and TLS errors echo parts of the URL, and any part long enough to be a token may be one.
    fn without_secrets(&self, text: &str) -> String {
        let parts = self.url.as_str().split(['/', '?', '&', '=', ':', '@', '#']).chain([self.secret.as_str()]);
        let text = parts.filter(|part| part.len() >= 8).fold(text.to_owned(), |text, part| text.replace(part, "…"));
        for_terminal(head(&text, MAX_DETAIL_BYTES))
    }
}

fn lasting(error: WebhookError) -> Failure {
    Failure { error, retry_after: None }
}

async fn start_of_body(mut response: Response) -> Vec<u8> {
    let mut body = Vec::new();
    while body.len() < MAX_REPLY_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    body
}
