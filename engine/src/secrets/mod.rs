//! Masks keys, tokens, passwords, private keys and credentials in URLs.
//!
//! Every string of every ending passes through here, so no regex is compiled. One pass finds the keys that show what
//! they are, and one finds the cues near which any other secret stands.

mod commands;
mod json;
mod keys;
mod named;
mod private_key;
#[cfg(test)]
mod tests;
mod urls;
mod value;

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use aho_corasick::AhoCorasick;

/// What stands in for a secret.
pub const MASK: &str = "[masked]";

type Span = Range<usize>;

/// Finds the secret that goes with the cue at this place.
type Reader = fn(&str, Span) -> Option<Span>;

const READERS: [(&[&str], Reader); 6] = [
    (named::CUES, named::read),
    (named::CHINESE_CUES, named::read_chinese),
    (commands::CUES, commands::read),
    (private_key::CUES, private_key::read),
    (urls::USERINFO_CUES, urls::read_userinfo),
    (urls::WEBHOOK_CUES, urls::read_webhook),
];

static CUES: LazyLock<(AhoCorasick, Vec<Reader>)> = LazyLock::new(|| {
    let (cues, readers): (Vec<&str>, _) =
        READERS.iter().flat_map(|&(cues, reader)| cues.iter().map(move |&cue| (cue, reader))).unzip();
    (AhoCorasick::builder().ascii_case_insensitive(true).build(cues).expect("the cues are few"), readers)
});

/// The text with [`MASK`] in place of each secret, borrowed when it holds none. JSON stays valid.
pub fn mask(text: &str) -> Cow<'_, str> {
    // A mask can bring another secret within a cue's reach, and masking a second time must change nothing.
    const PASSES: usize = 4;
    let mut text = Cow::Borrowed(text);
    for _ in 0..PASSES {
        match mask_once(&text) {
            Some(masked) if masked != text => text = Cow::Owned(masked),
            _ => break,
        }
    }
    text
}

fn mask_once(text: &str) -> Option<String> {
    let spans = find(text);
    if spans.is_empty() {
        return None;
    }
    let spans = if json::is_valid(text) { json::confine(text, &spans) } else { spans };
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for span in spans {
        let quote = json::quote_for_number(text, &span);
        masked.extend([&text[copied..span.start], quote, MASK, quote]);
        copied = span.end;
    }
    Some(masked + &text[copied..])
}

/// In order, and apart from each other.
fn find(text: &str) -> Vec<Span> {
    let (cues, readers) = &*CUES;
    let cued = cues.find_overlapping_iter(text).filter_map(|cue| readers[cue.pattern().as_usize()](text, cue.range()));
    let mut spans: Vec<_> = keys::find(text).chain(cued).filter(|span| &text[span.clone()] != MASK).collect();
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}

/// How many bytes at the start of the text pass the test.
fn run(text: &str, passes: impl Fn(u8) -> bool) -> usize {
    text.bytes().take_while(|&byte| passes(byte)).count()
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// Where a word that seems to start here does start: in JSON-escaped text, the `n` of `\n` is no part of it.
fn past_escape(text: &str, at: usize) -> usize {
    at + usize::from(text[..at].ends_with('\\') && text[at..].starts_with(['n', 'r', 't']))
}

/// The whole word that holds a cue.
fn word_around(text: &str, cue: &Span) -> Span {
    const REACH: usize = 64;
    let before = text[..cue.start].bytes().rev().take(REACH).take_while(|&byte| is_word(byte)).count();
    let after = text[cue.end..].bytes().take(REACH).take_while(|&byte| is_word(byte)).count();
    past_escape(text, cue.start - before).min(cue.start)..cue.end + after
}

fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}
