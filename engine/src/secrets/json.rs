//! Keeps JSON valid when parts of it are masked.

use serde::de::IgnoredAny;

use super::Span;

pub fn is_valid(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[', '"']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// The parts of the spans that are a field's whole number or lie within a string, widened to whole escapes.
pub fn confine(json: &str, spans: &[Span]) -> Vec<Span> {
    let mut confined: Vec<Span> = Vec::new();
    let (mut at, mut in_string, mut spans) = (0, false, spans);
    while let (Some(span), Some(c)) = (spans.first(), json[at..].chars().next()) {
        if span.end <= at {
            spans = &spans[1..];
            continue;
        }
        let is_number = !in_string && at == span.start && quote_for_number(json, span) == "\"";
        let length = match c {
            _ if is_number => span.len(),
            '\\' => escape_length(&json[at..]),
            _ => c.len_utf8(),
        };
        in_string ^= c == '"';
        if is_number || (in_string && c != '"' && span.start < at + length) {
            match confined.last_mut() {
                Some(last) if last.end == at => last.end += length,
                _ => confined.push(at..at + length),
            }
        }
        at += length;
    }
    confined
}

/// The two halves of a surrogate pair count as one escape.
fn escape_length(escape: &str) -> usize {
    match escape.as_bytes() {
        [_, b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, b'\\', b'u', ..] => 12,
        [_, b'u', ..] => 6,
        _ => 2,
    }
}

/// A mask in place of a field's number needs the quotes that the field's name has. Any other needs none.
pub fn quote_for_number<'a>(text: &'a str, span: &Span) -> &'a str {
    let is_number = text[span.clone()].bytes().all(|byte| byte.is_ascii_digit())
        && text[span.end..].trim_start().starts_with([',', '}', '\\']);
    let name = text[..span.start].trim_end().strip_suffix(':').map(str::trim_end).unwrap_or_default();
    match name.strip_suffix('"') {
        Some(open) if is_number => &name[open.trim_end_matches('\\').len()..],
        _ => "",
    }
}
