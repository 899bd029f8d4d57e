//! The body that each kind of receiver reads, and the way each says no.

use std::time::Duration;

use engine::config::Topic;
use reqwest::{StatusCode, Url};
use serde_json::{Value, json};

use super::message::{self, Sender};
use crate::store::{Letter, Progress};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    Generic,
    /// Lark too.
    Feishu,
    DingTalk,
    WeCom,
    Slack,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Refusal {
    pub detail: String,
    /// How long the service will go on refusing, where that will pass.
    pub lasts: Option<Duration>,
}

/// A request's body, the letters in it, and what becomes of them once it has arrived.
pub struct Post {
    pub body: Value,
    pub letters: Vec<i64>,
    pub progress: Progress,
}

impl Service {
    /// The Chinese bots go by their paths, which regional and private deployments share.
    pub fn of(url: &Url) -> Self {
        let path = url.path().trim_end_matches('/');
        if path.contains("/open-apis/bot/v2/hook/") {
            Self::Feishu
        } else if path.ends_with("/robot/send") {
            Self::DingTalk
        } else if path.ends_with("/cgi-bin/webhook/send") {
            Self::WeCom
        } else if matches!(url.host_str(), Some("hooks.slack.com" | "hooks.slack-gov.com")) {
            Self::Slack
        } else {
            Self::Generic
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Generic => "The webhook",
            Self::Feishu => "Feishu",
            Self::DingTalk => "DingTalk",
            Self::WeCom => "WeCom",
            Self::Slack => "Slack",
        }
    }

    /// The least time between two requests. It is a quarter or more above the documented limit's, which leaves room
    /// for another profile that posts to the same bot.
    pub fn interval(self) -> Duration {
        Duration::from_millis(match self {
            Self::Generic => 0,
            Self::Feishu => 750,
            Self::Slack => 1250,
            Self::DingTalk | Self::WeCom => 4000,
        })
    }

    /// A program wants every event whole and by itself. Only a bot's are merged or split.
    pub fn next_post(self, letters: &[Letter], sender: &Sender) -> Option<Post> {
        let (body, count, progress) = if self == Self::Generic {
            let letter = letters.first()?;
            let mut body = self.body(message::in_full(&letter.notification, sender));
            add_fields(&mut body, letter, sender);
            (body, 1, Progress::Delivered)
        } else {
            let (text, count, progress) = message::next(letters, sender)?;
            (self.body(text), count, progress)
        };
        Some(Post { body, letters: letters[..count].iter().map(|letter| letter.id).collect(), progress })
    }

    pub fn test(self) -> Value {
        self.body(message::test())
    }

    /// Always a plain-text message, so that nothing from a transcript is rendered.
    fn body(self, text: String) -> Value {
        match self {
            Self::Generic => json!({ "source": "dsh-stall-guard", "event": "test", "text": text }),
            Self::Feishu => json!({ "msg_type": "text", "content": { "text": text } }),
            Self::DingTalk | Self::WeCom => json!({ "msgtype": "text", "text": { "content": text } }),
            // Slack also wants `<` and `>` escaped, and the text holds neither.
            Self::Slack => json!({
                "text": text.replace('&', "&amp;"),
                "mrkdwn": false,
                "unfurl_links": false,
                "unfurl_media": false,
            }),
        }
    }

    /// What the reply's body says, or `None` if it is not in the service's form. The Chinese bots refuse with HTTP 200.
    pub fn read_answer(self, status: StatusCode, reply: &[u8]) -> Option<Result<(), Refusal>> {
        let (code_keys, message_key) = match self {
            Self::Generic => return Some(Ok(())),
            Self::Slack if status.is_client_error() => {
                let detail = format!("{} (HTTP {})", String::from_utf8_lossy(reply).trim(), status.as_u16());
                return Some(Err(Refusal { detail, lasts: None }));
            }
            Self::Slack => return (reply.trim_ascii() == b"ok").then_some(Ok(())),
            // Older deployments give only the second.
            Self::Feishu => (&["code", "StatusCode"][..], "msg"),
            Self::DingTalk | Self::WeCom => (&["errcode"][..], "errmsg"),
        };
        let reply: Value = serde_json::from_slice(reply).ok()?;
        let code = code_keys.iter().find_map(|key| reply.get(key))?;
        let code = code.as_i64().or_else(|| code.as_str()?.parse().ok())?;
        let message = reply[message_key].as_str().unwrap_or_default();
        let refusal =
            || Refusal { detail: format!("{message} (code {code})"), lasts: self.refusal_lasts(code, message) };
        Some(if code == 0 { Ok(()) } else { Err(refusal()) })
    }

    fn refusal_lasts(self, code: i64, message: &str) -> Option<Duration> {
        match (self, code) {
            // Feishu gives 9499 both for "too many request" and for a malformed one.
            (Self::Feishu, 9499) if message.eq_ignore_ascii_case("bad request") => None,
            (Self::Feishu, 9499 | 11232) | (Self::DingTalk | Self::WeCom, -1) => Some(Duration::ZERO),
            (Self::DingTalk, 130_101 | 410_100) => Some(Duration::from_mins(10)),
            (Self::DingTalk, 660_026) => Some(Duration::from_secs(30)),
            (Self::WeCom, 45009) => Some(Duration::from_mins(1)),
            _ => None,
        }
    }
}

/// The format that docs/webhook.md describes.
fn add_fields(body: &mut Value, Letter { id, posted_at, notification, .. }: &Letter, sender: &Sender) {
    let fields = if notification.topic == Topic::JudgeFailing {
        json!({ "event": notification.topic, "detail": notification.detail })
    } else {
        body["why"] = notification.hold.map(|hold| hold.why(notification.lang)).into();
        body["link"] = sender.link(notification).into();
        json!(notification)
    };
    fields.as_object().into_iter().flatten().for_each(|(name, value)| body[name] = value.clone());
    body["id"] = format!("{posted_at}-{id}").into();
    body["profile"] = sender.profile.as_str().into();
}
