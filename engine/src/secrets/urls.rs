//! Credentials before a URL's host, and chat webhooks whose path is the secret. A query's are `named`.

use super::{
    Span, is_word, run,
    value::{is_stand_in, looks_random},
};
use crate::text::{head, tail};

/// The last is Go's way to name a database.
pub const USERINFO_CUES: &[&str] = &["://", ":\\/\\/", "@tcp("];

/// Slack, Discord, Feishu and Lark, Teams, and Bark.
pub const WEBHOOK_CUES: &[&str] = &["hooks.slack.com/", "/api/webhooks/", "/bot/v2/hook/", "/webhookb2/", "day.app/"];

const LONGEST: usize = 512;

fn is_in_url(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`\\<>".contains(&byte)
}

pub fn read_userinfo(text: &str, cue: Span) -> Option<Span> {
    let userinfo = if text[cue.clone()].starts_with('@') {
        let length = tail(&text[..cue.start], LONGEST).bytes().rev().take_while(|&byte| is_in_url(byte)).count();
        let start = cue.start - length;
        start + text[start..cue.start].find("://").map_or(0, |at| at + 3)..cue.start
    } else {
        cue.end..cue.end + userinfo_length(head(&text[cue.end..], LONGEST))?
    };
    match text[userinfo.clone()].split_once(':') {
        // A token may stand for the user, with a password that is empty or fixed.
        Some((user, "" | "x-oauth-basic")) => is_token(user).then(|| userinfo.start..userinfo.start + user.len()),
        Some((user, password)) => (!is_stand_in(password) && !["password", "pass"].contains(&password))
            .then(|| userinfo.start + user.len() + 1..userinfo.end),
        None => is_token(&text[userinfo.clone()]).then_some(userinfo),
    }
}

/// People leave `@`, `/` and `#` in a password unescaped, so a URL parser would not find its end.
fn userinfo_length(rest: &str) -> Option<usize> {
    let url = &rest[..run(rest, is_in_url)];
    let first = url.find('@')?;
    let (user, password) = url[..first].split_once(':').unwrap_or((&url[..first], ""));
    let is_port = password.split_once(['/', '?', ',']).is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    if is_port || user.contains(['/', '?', '[']) {
        return None;
    }
    url[..first + run(&url[first..], |byte| !b"/?,".contains(&byte))].rfind('@')
}

fn is_token(user: &str) -> bool {
    user.len() >= 16 && looks_random(user) && !is_stand_in(user)
}

pub fn read_webhook(text: &str, cue: Span) -> Option<Span> {
    let rest = head(&text[cue.end..], LONGEST);
    let path = &rest[..run(rest, |byte| is_word(byte) || matches!(byte, b'/' | b'@'))];
    path.split('/').any(is_token).then(|| cue.end..cue.end + path.len())
}
