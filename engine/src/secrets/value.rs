//! Where a value ends, and what it looks like.

use super::{MASK, Span, run};
use crate::text::{GAP, head, is_han};

/// Bounds the work that one cue can cause.
const LONGEST: usize = 4096;

pub struct Value<'a> {
    pub span: Span,
    pub text: &'a str,
    pub is_quoted: bool,
}

impl<'a> Value<'a> {
    /// The value that starts here, without its quotes. A bare one also ends at any of `stops`.
    pub fn at(text: &'a str, at: usize, stops: &[u8]) -> Option<Self> {
        let rest = head(&text[at..], LONGEST);
        let escapes = run(rest, |byte| byte == b'\\');
        let opening = rest[escapes..].chars().next()?;
        let (start, length) = match closing_of(opening) {
            Some(closing) => {
                let start = escapes + opening.len_utf8();
                (start, quoted_length(&rest[start..], closing, escapes)?)
            }
            // The drive of a Windows path.
            None if rest.get(1..3) == Some(":\\") => return None,
            None => (0, bare_length(rest, stops)),
        };
        let span = at + start..at + start + length;
        (length > 0).then(|| Self { text: &text[span.clone()], span, is_quoted: start > 0 })
    }
}

fn closing_of(opening: char) -> Option<char> {
    match opening {
        '"' | '\'' | '`' => Some(opening),
        '“' => Some('”'),
        '‘' => Some('’'),
        '「' => Some('」'),
        _ => None,
    }
}

/// `escapes` is the number of backslashes before the opening quote, which grows each time that a text is put in JSON.
fn quoted_length(inside: &str, closing: char, escapes: usize) -> Option<usize> {
    // Then the quote closed a string, as in `input("Password: ")`.
    if inside.starts_with([',', ')', '}', ']', ';', ':', ' ']) || inside.starts_with("\\n") {
        return None;
    }
    let mut backslashes = 0;
    for (at, c) in inside.char_indices() {
        if c == closing && backslashes % (2 * escapes + 2) == escapes {
            return Some(at - escapes);
        } else if c == '\n' || (c == closing && backslashes < escapes) {
            break;
        } else if c == ' ' && inside[at..].starts_with(GAP) {
            return Some(at);
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    Some(bare_length(inside, b""))
}

fn bare_length(rest: &str, stops: &[u8]) -> usize {
    let length = run(rest, |byte| byte.is_ascii_graphic() && !b"\"'`\\".contains(&byte) && !stops.contains(&byte));
    let value = &rest[..length];
    let ends = ["</", "&&", "||"].iter().filter_map(|end| value.find(end));
    // A comma or a semicolon may be in a password, unless another setting follows it.
    let settings = value.match_indices([',', ';', '&']).map(|(at, _)| at).find(|&at| {
        let next = &value[at + 1..];
        let name = run(next, |byte| byte.is_ascii_alphabetic() || byte == b'_');
        name > 2 && next[name..].starts_with(['=', ':'])
    });
    let value = &value[..ends.chain(settings).min().unwrap_or(length)];
    let value =
        if value.ends_with("...") { value } else { value.trim_end_matches(['.', ',', ';', ':', ')', '}', ']']) };
    value.strip_suffix("**").filter(|bold| !bold.ends_with('*')).unwrap_or(value).len()
}

/// Whether it was drawn by lot, and not made of words: it keeps changing between digits and the two cases,
/// or has a stretch that is too long for a word.
pub fn looks_random(value: &str) -> bool {
    changes_within(value, 4)
}

/// A lower bar, for a value that there is another reason to suspect.
pub fn may_be_random(value: &str) -> bool {
    changes_within(value, 8)
}

fn changes_within(value: &str, bytes: usize) -> bool {
    let changes = |piece: &str| {
        let is_change = |pair: &&[u8]| {
            pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
        };
        piece.as_bytes().windows(2).filter(is_change).count()
    };
    let pieces = || value.split(|c: char| !c.is_ascii_alphanumeric());
    let is_unwordly = |piece: &str| {
        let vowels = piece.bytes().filter(|byte| b"aeiouAEIOU".contains(byte)).count();
        piece.len() >= 30 || (piece.len() >= 12 && vowels * 4 < piece.len())
    };
    let is_varied = value.bytes().fold(0u128, |seen, byte| seen | 1 << (byte & 127)).count_ones() >= 6;
    is_varied
        && (pieces().map(changes).sum::<usize>() * bytes >= value.len() || pieces().any(is_unwordly) || is_uuid(value))
}

fn is_uuid(value: &str) -> bool {
    value.len() == 36 && is_hash_or_uuid(value)
}

pub fn is_hash_or_uuid(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Whether it only says where the secret is, or what would go in its place.
pub fn is_stand_in(value: &str) -> bool {
    is_reference(value) || is_path(value) || is_placeholder(value)
}

fn is_reference(value: &str) -> bool {
    let is_name = |name: &str| {
        let name = &name[..run(name, |byte| byte.is_ascii_alphanumeric() || byte == b'_')];
        let is_one_case = !name.contains(char::is_lowercase) || !name.contains(char::is_uppercase);
        !name.is_empty() && (is_one_case || !name.contains(char::is_numeric))
    };
    ["${", "$(", "{{", "#{", "%(", "%s"].iter().any(|opening| value.contains(opening))
        || value.strip_prefix(['$', '{']).is_some_and(is_name)
        || (value.starts_with('%') && value.ends_with('%'))
}

fn is_path(value: &str) -> bool {
    let is_base64 = || !value.contains(['.', '-', '_']) && value.contains(char::is_uppercase) && looks_random(value);
    ["./", "../", "~/"].iter().any(|root| value.starts_with(root))
        || value.contains("://")
        || value.contains(":\\")
        || (value.starts_with('/') && !is_base64())
        || (value.contains('/') && value.rsplit_once('.').is_some_and(|(_, extension)| extension.len() <= 4))
}

fn is_placeholder(value: &str) -> bool {
    const WORDS: [&str; 8] = ["xxxx", "***", "...", "…", "your-", "your_", "redacted", "placeholder"];
    let lower = value.to_ascii_lowercase();
    value.starts_with(MASK.trim_end_matches(']'))
        || value.starts_with(['<', '['])
        || value.contains(is_han)
        || lower.bytes().all(|byte| byte == b'x' || !byte.is_ascii_alphanumeric())
        || WORDS.iter().any(|word| lower.contains(word))
}

/// Whether it reads as an expression: a call, an index, a generic type or a chain of fields.
pub fn is_code(value: &str) -> bool {
    let value = value.trim_start_matches(['&', '*', '!', '(', '@']);
    let (name, rest) = value.split_at(run(value, |byte| byte.is_ascii_alphanumeric() || b"_.:?!".contains(&byte)));
    let goes_on = rest.starts_with(['(', '[', '<', '{']) || rest.starts_with("->");
    let is_chain = rest.is_empty() && (name.contains('.') || name.contains("::"));
    let is_numbered = || name.ends_with(char::is_numeric) && !goes_on;
    (goes_on || is_chain) && !name.starts_with(char::is_numeric) && !is_numbered() && !looks_random(name)
}
