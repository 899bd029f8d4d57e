//! Private keys in PEM, OpenSSH and PGP armour. Each marker is read alone, since clipping may have taken the other.

use super::{MASK, Span, past_escape};
use crate::text::{GAP, head, tail};

pub const CUES: &[&str] = &["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"];

/// Room between a marker and the first full line, for headers or for a short last line and a checksum.
const MARGIN: usize = 160;
/// Room between two lines, for indents, quotes and line numbers.
const LEADING: usize = 48;
/// The least that counts as a line of the key.
const LINE: usize = 28;
const LONGEST: usize = 32 * 1024;

pub fn read(text: &str, cue: Span) -> Option<Span> {
    let before = tail(&text[..cue.start], 32);
    let label = before.rfind("-----").map_or("", |at| &before[at..]);
    let span = if label.starts_with("-----END") {
        let body = Some(&text[..cue.start - label.len()]).filter(|body| !body.ends_with(MASK))?;
        let mut start = body.len() - reach(body.bytes().rev());
        let near = tail(&body[..start], MARGIN / 2);
        if let Some((_, fragment)) = near.rsplit_once(GAP).filter(|(_, fragment)| is_fragment(fragment)) {
            start -= fragment.len();
        }
        past_escape(text, start)..body.len()
    } else {
        let body = Some(&text[cue.end..]).filter(|body| !body.starts_with(MASK))?;
        let mut length = reach(body.bytes());
        let near = head(&body[length..], MARGIN / 2);
        let fragment = near.split_once(GAP).map_or(&body[length..], |(fragment, _)| fragment);
        let fragment = &fragment[..head(fragment, MARGIN).find('-').unwrap_or(fragment.len())];
        if fragment.len() <= near.len() && is_fragment(fragment) {
            length += fragment.len();
        }
        cue.end..cue.end + length
    };
    (!span.is_empty()).then_some(span)
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// Whether this is what clipping left of a line.
fn is_fragment(text: &str) -> bool {
    let text = text.trim();
    text.contains(char::is_uppercase)
        && text.bytes().all(|byte| is_base64(byte) || matches!(byte, b'\\' | b'\r' | b'\n'))
}

/// How far from a marker the key's lines go.
fn reach(bytes: impl Iterator<Item = u8>) -> usize {
    let (mut reach, mut length, mut capitals) = (0, 0, 0);
    for (at, byte) in bytes.take(LONGEST).enumerate() {
        (length, capitals) =
            if is_base64(byte) { (length + 1, capitals + usize::from(byte.is_ascii_uppercase())) } else { (0, 0) };
        if length >= LINE && capitals * 6 >= LINE {
            reach = at + 1;
        } else if length == 0 && at > if reach == 0 { MARGIN } else { reach + LEADING } {
            break;
        }
    }
    reach
}
