//! Secrets that are known by the name that they are given: in a setting, a flag, a header, a query or a sentence.

use super::{
    Span, is_word, run, strip_prefix_in_any_case,
    value::{Value, is_code, is_hash_or_uuid, is_stand_in, looks_random},
    word_around,
};
use crate::text::{head, tail};

pub const CUES: &[&str] =
    &["pass", "pwd", "secret", "token", "key", "auth", "credential", "bearer", "cookie", "sig", "identified by"];
pub const CHINESE_CUES: &[&str] = &["密码", "密碼", "口令", "密钥", "秘钥", "私钥", "令牌", "授权码"];

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq)]
enum Promise {
    /// Chosen by a person, so it may be any word.
    Password,
    /// Issued, so it is no word. It may look like a hash or a UUID.
    Token,
    Cookies,
    /// The name is common in code, as `key` is. Only a value that is no hash, UUID or word is taken for a secret.
    Little,
}

/// What stands between a name and its value.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `name=value`, `--name value` or `<name>value`.
    Tight,
    /// `name: value`.
    Colon,
    /// `name = value`, where a bare word is a variable.
    Spaced,
    /// "The name is value."
    Sentence,
    /// A space or a comma, which mostly means nothing.
    Loose,
}

pub fn read(text: &str, cue: Span) -> Option<Span> {
    let name = word_around(text, &cue);
    let (before, word) = (&text[..name.start], &text[name.clone()]);
    let (link, rest) = link(&text[name.end..], word, before)?;
    let in_query = before.ends_with(['?', '&']) && link == Link::Tight;
    let promise = promise(word, before, in_query)?;
    secret(text, rest, promise, link, if in_query { b"&#)<>" } else { b"" })
}

pub fn read_chinese(text: &str, cue: Span) -> Option<Span> {
    let is_password = ["密码", "密碼", "口令", "授权码"].contains(&&text[cue.clone()]);
    let after = &text[cue.end..];
    let (link, rest) = link(after, "", "").unwrap_or((Link::Loose, after));
    let link = if link == Link::Loose { Link::Sentence } else { link };
    secret(text, rest, if is_password { Promise::Password } else { Promise::Token }, link, b"")
}

fn promise(name: &str, before: &str, in_query: bool) -> Option<Promise> {
    const KINDS_OF_KEY: [&str; 14] = [
        "api",
        "access",
        "secret",
        "private",
        "app",
        "master",
        "signing",
        "encryption",
        "license",
        "account",
        "auth",
        "subscription",
        "admin",
        "client",
    ];
    let lower = name.to_ascii_lowercase().replace('-', "_");
    let noun = lower.trim_matches(|c: char| !c.is_ascii_alphabetic());
    let ends_in = |nouns: &[&str]| nouns.iter().any(|last| noun.ends_with(last));
    let is_kind_of_key = |kind: &str| {
        let kind = if kind.is_empty() { &tail(before, 16).to_ascii_lowercase() } else { kind };
        KINDS_OF_KEY.iter().any(|known| kind.strip_suffix(['_', ' ', '.']).unwrap_or(kind).ends_with(known))
    };
    let is_variable =
        name.ends_with("_KEY") && !ends_in(&["cache_key", "public_key", "idempotency_key", "storage_key"]);
    let holds_noun = || ["pass", "secret", "token", "key", "credential"].iter().any(|part| noun.contains(part));
    if ends_in(&["password", "passwd", "passphrase", "passcode", "pwd", "secret", "_pass"])
        || ["sshpass", "requirepass", "storepass", "keypass", "identified by"].contains(&noun)
    {
        Some(Promise::Password)
    } else if ends_in(&[
        "token",
        "auth",
        "authorization",
        "bearer",
        "credential",
        "credentials",
        "key_base",
        "key_data",
    ]) || noun.strip_suffix("key").is_some_and(is_kind_of_key)
        || is_variable
        || (in_query && ends_in(&["key", "sig", "sign", "signature"]))
    {
        Some(Promise::Token)
    } else if ends_in(&["cookie"]) {
        Some(Promise::Cookies)
    } else {
        (holds_noun() && !ends_in(&["id", "hash", "name", "file", "path", "publickey", "public_key", "pubkey"]))
            .then_some(Promise::Little)
    }
}

/// The link that follows a name, and the text from the value on.
fn link<'a>(after: &'a str, name: &str, before: &str) -> Option<(Link, &'a str)> {
    let closed = after.trim_start_matches(['\\', '"', '\'', '`', ']', '*']);
    if name != "value"
        && let Some(found) = apart(after)
    {
        return Some(found);
    }
    let rest = closed.trim_start_matches([' ', '\t']);
    let is_spaced = rest.len() < closed.len();
    let strip = |signs: &[&str]| signs.iter().find_map(|sign| strip_prefix_in_any_case(rest, sign));
    let (link, rest) = if strip(&["==", "::", "!="]).is_some() {
        return None;
    } else if let Some(rest) = strip(&[":=", "=>", "?="]) {
        (Link::Spaced, rest)
    } else if let Some(rest) = strip(&["="]) {
        // After `NAME=`, a space ends an empty value.
        (if is_spaced { Link::Spaced } else { Link::Tight }, Some(rest).filter(|r| is_spaced || !r.starts_with(' '))?)
    } else if let Some(rest) = strip(&[":", "："]) {
        past_type(rest).map_or((Link::Colon, rest), |rest| (Link::Spaced, rest))
    } else if let Some(rest) = strip(&[">"]).filter(|_| before.ends_with('<')) {
        (Link::Tight, rest)
    } else if let Some(rest) = past_verb(rest) {
        (Link::Sentence, rest.trim_start_matches([':', '：']))
    } else if is_spaced && name.starts_with('-') && closed.len() == after.len() && !rest.starts_with('-') {
        (Link::Tight, rest)
    } else {
        // Two arguments, two cells of a table, or two words. In `"$TOKEN" host` and `/etc/passwd x`, they are unrelated.
        let is_closed = after.starts_with(['\\', '"', '\'']);
        let is_next = is_spaced && !is_closed && !before.ends_with(['$', '/']);
        (Link::Loose, strip(if is_closed { &[","] } else { &["|"] }).or(is_next.then_some(rest))?)
    };
    let rest = rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches([' ', '\t']);
    Some((link, rest.strip_prefix("**").filter(|bold| !bold.starts_with('*')).unwrap_or(rest)))
}

/// A value that stands apart from its name: in the `value` field after `name: DB_PASSWORD`, in the next element of a
/// property list, or in a block of code under a heading.
fn apart(after: &str) -> Option<(Link, &str)> {
    let rest = past_layout(after.strip_prefix("</key>").unwrap_or(after));
    if let Some(field) = rest.strip_prefix("value").filter(|field| field.starts_with([':', '=', '"', '\\'])) {
        link(field, "value", "")
    } else if let Some(element) = rest.strip_prefix("<string>") {
        Some((Link::Tight, element))
    } else {
        rest.strip_prefix("```").map(|block| (Link::Loose, past_layout(block)))
    }
}

fn past_layout(mut rest: &str) -> &str {
    const SIGNS: [char; 11] = ['\\', '"', '\'', ',', '*', ':', '：', ' ', '\t', '\r', '\n'];
    while let Some(next) = rest.strip_prefix("\\n").or_else(|| rest.strip_prefix(SIGNS)) {
        rest = next;
    }
    rest
}

/// Skips the type in `password: &str = value`.
fn past_type(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix(' ')?;
    rest[run(rest, |byte| is_word(byte) || byte == b'&')..].strip_prefix(" = ")
}

/// Skips "is", "has been set to" or "for the admin is".
fn past_verb(rest: &str) -> Option<&str> {
    #[rustfmt::skip]
    const VERBS: [&str; 19] = [
        "is now ", "is set to ", "is ", "is:", "was ", "to ", "set to ", "has been set to ", "就是", "是", "为", "為",
        "改为", "改成", "已改为", "设为", "设置为", "设置成", "重置为",
    ];
    if rest.starts_with("for ") || rest.starts_with("of ") {
        return head(rest, 48).find(" is ").map(|at| &rest[at + 4..]);
    }
    VERBS.iter().find_map(|verb| strip_prefix_in_any_case(rest, verb))
}

fn secret(text: &str, rest: &str, promise: Promise, link: Link, stops: &[u8]) -> Option<Span> {
    let mut value = Value::at(text, text.len() - rest.len(), stops)?;
    let from_value = &text[value.span.start..];
    if promise == Promise::Cookies && link == Link::Colon {
        let line = &from_value[..run(from_value, |byte| matches!(byte, b' '..=b'~') && !b"\"'`\\[".contains(&byte))];
        let is_secret = |pair: &str| pair.split_once('=').is_some_and(|(_, value)| is_token(value));
        return line
            .split([';', ' '])
            .any(is_secret)
            .then(|| value.span.start..value.span.start + line.trim_end().len());
    }
    let schemes = ["bearer ", "basic ", "token ", "bot ", "apikey "];
    if let Some(rest) = schemes.iter().find_map(|scheme| strip_prefix_in_any_case(from_value, scheme)) {
        value = Value::at(text, text.len() - rest.len(), stops)?;
        return (is_token(value.text) || is_base64_pair(value.text)).then_some(value.span);
    }
    let is_secret = match promise {
        Promise::Password => is_password(&value, link, &text[value.span.end..]),
        Promise::Token if link != Link::Loose => is_token(value.text),
        Promise::Token => value.text.len() >= 20 && is_token(value.text) && looks_random(value.text),
        Promise::Cookies | Promise::Little => link != Link::Loose && is_nothing_but_a_key(value.text),
    };
    is_secret.then_some(value.span)
}

fn is_token(value: &str) -> bool {
    let has_number = value.bytes().filter(u8::is_ascii_digit).count() >= 3 && value.contains(char::is_alphabetic);
    value.len() >= 8
        && value.bytes().all(|byte| is_word(byte) || b"+/=.:~%|!@#$^&*".contains(&byte))
        && (has_number || (value.len() >= 12 && looks_random(value)))
        && !is_stand_in(value)
        && !is_code(value)
}

/// Basic authentication is short, and may hold no digit.
fn is_base64_pair(value: &str) -> bool {
    value.len().is_multiple_of(4)
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
        && value.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
        && value.contains(char::is_lowercase)
}

fn is_nothing_but_a_key(value: &str) -> bool {
    value.len() >= 20
        && value.bytes().all(|byte| is_word(byte) || b"+/=".contains(&byte))
        && [char::is_uppercase, char::is_lowercase, char::is_numeric].iter().all(|class| value.contains(class))
        && !value.split(['/', '_', '-']).any(|piece| piece.len() >= 12 && is_hash_or_uuid(piece))
        && looks_random(value)
        && !is_stand_in(value)
}

fn is_password(value: &Value, link: Link, after: &str) -> bool {
    #[rustfmt::skip]
    const NO_PASSWORDS: [&str; 23] = [
        "str", "true", "false", "null", "none", "undefined", "string", "text", "bool", "boolean", "bytes", "number", "required",
        "optional", "empty", "await", "async", "function", "inherit", "hidden", "value", "unknown", "varchar",
    ];
    let (text, lower) = (value.text, value.text.to_ascii_lowercase());
    if text.len() < 4 || is_stand_in(text) || NO_PASSWORDS.contains(&lower.trim_start_matches(['&', '*'])) {
        return false;
    }
    let has_digit = text.contains(char::is_numeric);
    let is_words = !text.contains(|c: char| !c.is_alphabetic() && !"_-. /:,?'".contains(c));
    let is_drawn = text.len() >= 10 && looks_random(text);
    let is_label = is_words && ["pass", "pwd", "secret"].iter().any(|noun| lower.contains(noun));
    if value.is_quoted {
        let is_setting = matches!(link, Link::Tight | Link::Colon | Link::Spaced);
        return match text.contains(' ') {
            true => is_setting && !is_label,
            false if is_setting => !is_label || !["password", "secret"].contains(&lower.as_str()),
            false => !is_code(text) && (!is_words || is_drawn || (link == Link::Sentence && !is_label)),
        };
    }
    let ends_line = after.is_empty() || after.starts_with(['\n', '\r', '\\']) || after.starts_with(" #");
    let is_hyphenated_words =
        text.contains('-') && text.bytes().all(|byte| is_word(byte) && !byte.is_ascii_uppercase());
    match link {
        _ if is_code(text) => false,
        Link::Sentence | Link::Loose => {
            let has_sign = text.trim_end_matches(['!', '*']).contains(['@', '#', '!', '$', '%', '^', '&', '*']);
            let least = if link == Link::Loose { 8 } else { 6 };
            text.len() >= least
                && !text.contains(['(', '<'])
                && (is_drawn || has_sign || (has_digit && !is_hyphenated_words))
        }
        _ if !is_words || is_drawn => true,
        Link::Tight => !is_label && !after.starts_with([',', ')']),
        Link::Colon => !is_label && ends_line,
        Link::Spaced => false,
    }
}
