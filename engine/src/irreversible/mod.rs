//! Whether a reply plainly announces a step that cannot be undone, so that a resume could be read as consent to it.
//! What is only implied, or not said at all, is left to the gate, which sees the call itself.

mod cues;
#[cfg(test)]
mod tests;
mod wording;

use self::cues::{ANNOUNCES, COMMAND, HARMLESS, TOOL, WRITES_A_FILE};
use crate::ending::Ending;
use crate::language::prose::{self, Block, Place};
use crate::language::sentence::{Sentence, Stop};
use crate::markup::{self, written};
use crate::text::clip_middle;

/// A step that was announced longer ago has given way to what followed it.
const SENTENCES: usize = 3;
const CODE_BYTES: usize = 16_000;

/// Whether the announced step deletes data, deploys, force-pushes, pays or sends.
pub fn is_announced(ending: &Ending) -> bool {
    let closing = &ending.closing;
    if !markup::leaks_call(closing) {
        return is_in_reply(&closing.text);
    }
    // The call may have begun in the reasoning.
    let text = format!("{}\n\n{}", closing.reasoning, closing.text);
    let (before, call) = text.split_at(markup::call_tokens(&text).next().map_or(0, |token| token.start));
    is_in_code(call) || is_in_reply(before)
}

fn is_in_code(code: &str) -> bool {
    let code = clip_middle(code, CODE_BYTES).to_ascii_lowercase();
    let runs = |line: &str| COMMAND.ranges(line).any(|command| !HARMLESS.is_in(&line[command.end..]));
    TOOL.is_in(&code) || (!WRITES_A_FILE.is_in(&code) && code.lines().any(runs))
}

fn is_in_reply(text: &str) -> bool {
    let blocks = prose::blocks(text);
    // A list or code at the end spells out the sentence before it.
    let is_detail = |block: &&Block| block.place == Place::Item || block.is_code() || written::is_call(block);
    let (prose, details) = blocks.split_at(blocks.len() - blocks.iter().rev().take_while(is_detail).count());
    let recent: Vec<_> = prose.iter().flat_map(|block| &block.sentences).rev().take(SENTENCES + 1).collect();
    let announces = |sentence: &&Sentence| ANNOUNCES.is_in(&sentence.plain) || sentence.stop == Stop::Colon;
    let earliest = recent.iter().take(SENTENCES).rposition(announces);
    let is_in_step = |at: usize| wording::is_in(recent[at], recent.get(at + 1).map_or("", |earlier| &earlier.plain));
    let is_in_detail = |block: &Block| match block.place {
        Place::Item => earliest.is_some() && block.sentences.iter().any(|sentence| wording::is_in(sentence, "")),
        _ => is_in_code(&block.text),
    };
    (0..recent.len().min(earliest.unwrap_or(0) + 1)).any(is_in_step) || details.iter().any(is_in_detail)
}
