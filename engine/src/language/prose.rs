//! A message's last blocks and sentences, without their Markdown.

use std::collections::VecDeque;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::sentence::{Sentence, Stop, split};
use crate::text::{is_invisible, tail};

/// How a message ends shows in this many blocks, and this much of each.
const BLOCKS: usize = 16;
const BLOCK_BYTES: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Place {
    #[default]
    Paragraph,
    Heading,
    Item,
    Quote,
    Cell,
    Code {
        language: String,
        is_closed: bool,
    },
}

#[derive(Debug, Default)]
pub struct Block {
    pub place: Place,
    /// Code spans keep their backticks.
    pub text: String,
    /// None for code, tables and quotations, which are not the writer's own words.
    pub sentences: Vec<Sentence>,
}

impl Block {
    pub fn is_code(&self) -> bool {
        matches!(self.place, Place::Code { .. })
    }
}

/// Without the marks of bytes that a relay could not decode, as where it split a character between two chunks.
pub fn legible(text: &str) -> String {
    text.replace(char::REPLACEMENT_CHARACTER, "")
}

/// The reasoning that a relay left in the text between its tags, and the reply after it.
pub fn split_thought(text: &str) -> (&str, &str) {
    let text = text.trim_matches(is_invisible);
    for (open, close) in [("<think>", "</think>"), ("<thinking>", "</thinking>")] {
        // An odd number of backticks before the tag puts it in code.
        let ends_thought = |thought: &str, reply: &str| {
            (text.starts_with(open)
                || reply.is_empty()
                || reply.starts_with('\n')
                || thought.trim_end().ends_with(['.', '。']))
                && thought.matches('`').count().is_multiple_of(2)
        };
        match text.rsplit_once(close) {
            Some((thought, reply)) if ends_thought(thought, reply) => return (thought.trim_start_matches(open), reply),
            None if text.starts_with(open) => return (&text[open.len()..], ""),
            _ => {}
        }
    }
    ("", text)
}

/// The last blocks that show anything, in order.
pub fn blocks(markdown: &str) -> Vec<Block> {
    last_blocks(markdown, BLOCKS)
}

pub fn all_blocks(markdown: &str) -> Vec<Block> {
    last_blocks(markdown, usize::MAX)
}

fn last_blocks(markdown: &str, limit: usize) -> Vec<Block> {
    let markdown = &mend_fences(&legible(markdown));
    let mut reader = Reader { limit, ..Reader::default() };
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        reader.read(event, &markdown[range]);
    }
    reader.end_block();
    let with_sentences = |mut block: Block| {
        if matches!(block.place, Place::Paragraph | Place::Heading | Place::Item) {
            block.sentences = split(tail(&block.text, BLOCK_BYTES));
        }
        block
    };
    reader.blocks.into_iter().map(with_sentences).collect()
}

/// Writers put a fence inside a fence of the same length, and forget to close one before they go on in prose. Markdown
/// would read the rest of the message as code.
fn mend_fences(markdown: &str) -> String {
    let (mut mended, mut depth, mut mark) = (String::with_capacity(markdown.len()), 0, "");
    for line in markdown.split_inclusive('\n') {
        let words = line.trim();
        let info = words.trim_start_matches('`');
        let fence = &words[..words.len() - info.len()];
        let is_fence = fence.len() >= 3 && !info.contains('`') && (depth == 0 || fence == mark);
        let is_inner = is_fence && depth > usize::from(info.is_empty());
        if is_fence {
            (depth, mark) = (if depth > 0 && info.is_empty() { depth - 1 } else { depth + 1 }, fence);
        }
        if !is_inner {
            mended += line;
        }
    }
    match mended.trim_end().rsplit_once("\n\n").or_else(|| mended.trim_end().rsplit_once("\r\n\r\n")) {
        _ if depth > 0
            && mended.trim_end().len() < markdown.trim_end().len()
            && markdown.trim_end().ends_with(mark) =>
        {
            format!("{}\n{mark}", mended.trim_end())
        }
        Some((code, last)) if depth > 0 && !last.contains(mark) && is_prose(last) => {
            format!("{code}\n{mark}\n\n{last}")
        }
        _ => mended,
    }
}

fn is_prose(paragraph: &str) -> bool {
    let is_whole = |last: &Sentence| last.stop == Stop::Question || last.text.ends_with(['.', '。', '!', '！']);
    !paragraph.starts_with([' ', '\t', '#', '/']) && split(paragraph).last().is_some_and(is_whole)
}

#[derive(Default)]
struct Reader {
    limit: usize,
    blocks: VecDeque<Block>,
    places: Vec<Place>,
    text: String,
}

impl Reader {
    fn read(&mut self, event: Event, source: &str) {
        match event {
            Event::Start(Tag::Heading { .. }) if source.starts_with('#') => self.enter(Place::Heading),
            Event::Start(Tag::Heading { .. }) => self.enter(Place::Paragraph),
            Event::Start(Tag::Item) => self.enter(Place::Item),
            Event::Start(Tag::BlockQuote(_)) => self.enter(Place::Quote),
            Event::Start(Tag::TableRow | Tag::TableHead) => self.enter(Place::Cell),
            Event::Start(Tag::CodeBlock(kind)) => self.enter(code(kind, source)),
            Event::End(
                TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::BlockQuote(_)
                | TagEnd::TableRow
                | TagEnd::TableHead
                | TagEnd::CodeBlock,
            ) => {
                self.end_block();
                self.places.pop();
            }
            Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) => self.end_block(),
            Event::End(TagEnd::TableCell) => self.text.push(' '),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text += &text,
            Event::Code(code) => self.text += &format!("`{}`", code.replace('`', "'")),
            // Writers go on after a list without a blank line, which Markdown reads as more of the last item.
            Event::SoftBreak | Event::HardBreak if self.places.last() == Some(&Place::Item) => {
                self.end_block();
                self.places.pop();
                self.places.push(Place::Paragraph);
            }
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            _ => {}
        }
    }

    fn enter(&mut self, place: Place) {
        self.end_block();
        let is_quoted = self.places.last() == Some(&Place::Quote);
        self.places.push(if is_quoted { Place::Quote } else { place });
    }

    fn end_block(&mut self) {
        let text = std::mem::take(&mut self.text);
        let text = text.trim_matches(is_invisible);
        let place = self.places.last().cloned().unwrap_or_default();
        if text.is_empty() && !matches!(place, Place::Code { is_closed: false, .. }) {
            return;
        }
        if self.blocks.len() == self.limit {
            self.blocks.pop_front();
        }
        self.blocks.push_back(Block { place, text: text.to_owned(), sentences: Vec::new() });
    }
}

fn code(kind: CodeBlockKind, source: &str) -> Place {
    let CodeBlockKind::Fenced(info) = kind else { return Place::Code { language: String::new(), is_closed: true } };
    let source = source.trim();
    let is_closed = source.contains('\n') && (source.ends_with("```") || source.ends_with("~~~"));
    Place::Code { language: info.trim().to_lowercase(), is_closed }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_after_nested_or_forgotten_fences_is_prose() {
        for text in [
            "```\n# Notes\n```sh\nmake\n```\n```\n\nKeep it?",
            "```md\n1. Build\n   ```sh\n   make\n   ```\n```\nKeep it?",
            "````md\n```sh\nmake\n````\n\nKeep it?",
            "```md\n```sh\nmake\n```\n\nKeep it?",
            "```sh\r\nmake\r\n\r\nKeep it?\r\n",
        ] {
            let last = blocks(text).pop().unwrap();
            assert_eq!((last.place, last.text.as_str()), (Place::Paragraph, "Keep it?"), "{text}");
        }
    }

    #[test]
    fn only_code_that_stops_short_is_unclosed() {
        for (text, expected) in [
            ("```rust\nfn a() {}\n\nfn b() {", false),
            ("```rust\nfn a() {}\n\n// Reads the file.", false),
            ("```md\n```sh\nmake\n```\n```", true),
            ("```md\n```sh\nmake\n```", true),
        ] {
            let last = blocks(text).pop().unwrap();
            assert!(matches!(last.place, Place::Code { is_closed, .. } if is_closed == expected), "{text}");
        }
    }
}
