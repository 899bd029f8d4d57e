//! From words as written to the words that a program gets. Globs and `~` stay as they are.

use std::ops::Range;
use std::rc::Rc;

use tree_sitter::Node;

use super::syntax::children;
use super::{Context, NODE_WORK, Parsed, Walker};
use crate::step::{Input, UNKNOWN, is_known};

// Unquoted `{`, `,` and `}`, until braces are expanded.
const OPEN: char = '\u{E001}';
const COMMA: char = '\u{E002}';
const CLOSE: char = '\u{E003}';

#[derive(Default)]
struct Fields {
    done: Vec<String>,
    open: Option<String>,
}

impl Fields {
    fn push(&mut self, text: &str) {
        self.open.get_or_insert_default().push_str(text);
    }

    fn end(&mut self) {
        self.done.extend(self.open.take());
    }

    fn push_values(&mut self, values: &[String], is_quoted: bool) {
        let is_whole = |value: &str| is_quoted || !is_known(value);
        let parts = values
            .iter()
            .flat_map(|value| if is_whole(value) { vec![&**value] } else { value.split_whitespace().collect() });
        for (index, part) in parts.enumerate() {
            if index > 0 {
                self.end();
            }
            self.push(part);
        }
    }

    fn joined(mut self) -> String {
        self.end();
        restore_braces(&self.done.join(" "))
    }
}

impl Walker {
    pub(super) fn words(&mut self, nodes: &[Node], source: &str, context: &Context) -> Parsed<Vec<String>> {
        let mut fields = Fields::default();
        let mut previous_end = 0;
        for &node in nodes {
            // The grammar splits a word at a line continuation, and before some quotes.
            if !matches!(source.get(previous_end..node.start_byte()), Some("" | "\\\n")) {
                fields.end();
            }
            previous_end = node.end_byte();
            self.expand(node, false, &mut fields, source, context)?;
        }
        fields.end();
        let mut words = Vec::new();
        let mut pending: Vec<String> = fields.done.into_iter().rev().collect();
        while let Some(word) = pending.pop() {
            self.spend(word.len() + NODE_WORK / 4)?;
            let Some((start, end)) = word.find(CLOSE).and_then(|end| Some((word[..end].rfind(OPEN)?, end))) else {
                words.push(restore_braces(&word));
                continue;
            };
            let (before, inside, after) =
                (&word[..start], &word[start + OPEN.len_utf8()..end], &word[end + CLOSE.len_utf8()..]);
            self.spend(word.len() * inside.matches(COMMA).count())?;
            if inside.contains(COMMA) {
                pending.extend(inside.rsplit(COMMA).map(|choice| format!("{before}{choice}{after}")));
            } else {
                pending.push(format!("{before}{{{inside}}}{after}"));
            }
        }
        Ok(words)
    }

    pub(super) fn unsplit(&mut self, node: Node, source: &str, context: &Context) -> Parsed<String> {
        let mut fields = Fields::default();
        self.expand(node, true, &mut fields, source, context)?;
        Ok(fields.joined())
    }

    pub(super) fn here_document(&mut self, node: Node, source: &str, context: &Context) -> Parsed<String> {
        let part = |kind: &str| children(node).find(|child| child.kind() == kind);
        let Some(body) = part("heredoc_body") else { return Ok(String::new()) };
        self.spend(body.byte_range().len())?;
        if part("heredoc_start").is_some_and(|start| source[start.byte_range()].contains(['\'', '"', '\\'])) {
            return Ok(source[body.byte_range()].to_owned());
        }
        let mut fields = Fields::default();
        self.interpolate(body, body.byte_range(), &mut fields, source, context)?;
        Ok(fields.joined())
    }

    /// Walks the commands inside a node whose own value does not matter.
    pub(super) fn substitutions(&mut self, node: Node, source: &str, context: &Context) -> Parsed {
        if matches!(node.kind(), "command_substitution" | "process_substitution") {
            return self.printed_by(node, source, &context.hidden()).map(drop);
        }
        self.nested(|walker| children(node).try_for_each(|child| walker.substitutions(child, source, context)))
    }

    fn printed_by(&mut self, node: Node, source: &str, context: &Context) -> Parsed<Input> {
        let context = Context { shows_status: context.shows_status, ..Context::default() };
        self.subshell(|walker| walker.nested(|walker| walker.block(node, source, &context)))
    }

    fn expand(&mut self, node: Node, is_quoted: bool, fields: &mut Fields, source: &str, context: &Context) -> Parsed {
        let written = source[node.byte_range()].trim_start();
        self.spend(NODE_WORK / 4 + written.len())?;
        let inside = |opener: usize| written.get(opener..written.len().saturating_sub(1)).unwrap_or_default();
        let values: Option<Rc<[String]>> = match node.kind() {
            "concatenation" | "command_name" | "translated_string" => {
                return children(node).try_for_each(|part| self.expand(part, is_quoted, fields, source, context));
            }
            "string" => {
                let end = node.end_byte().saturating_sub(1);
                return self.interpolate(node, end - inside(1).len()..end, fields, source, context);
            }
            "simple_expansion" | "expansion" => {
                self.substitutions(node, source, context)?;
                self.variable(written)
            }
            "command_substitution" => match self.printed_by(node, source, context)? {
                Input::Text(text) => Some(Rc::new([text.trim_end_matches('\n').to_owned()])),
                _ => None,
            },
            "process_substitution" | "arithmetic_expansion" => {
                self.substitutions(node, source, context).map(|()| None)?
            }
            kind => {
                fields.push(&match kind {
                    "raw_string" => inside(1).to_owned(),
                    "ansi_c_string" => unescape_c(inside(2)),
                    "brace_expression" => "[0-9]*".to_owned(),
                    "$" if source[node.end_byte()..].starts_with('"') => String::new(),
                    _ => unescape_bare(written),
                });
                return Ok(());
            }
        };
        let values = values.unwrap_or_else(|| Rc::new([format!("{UNKNOWN}{written}")]));
        self.spend(values.iter().map(|value| value.len() + 1).sum())?;
        fields.push_values(&values, is_quoted);
        Ok(())
    }

    /// Expands text in double quotes or in a here-document.
    fn interpolate(
        &mut self,
        node: Node,
        range: Range<usize>,
        fields: &mut Fields,
        source: &str,
        context: &Context,
    ) -> Parsed {
        let mut at = range.start;
        for part in children(node).filter(|part| !part.kind().ends_with("_content")) {
            let start = part.end_byte() - source[part.byte_range()].trim_start().len();
            fields.push(&unescape_quoted(source.get(at..start).unwrap_or_default()));
            self.expand(part, true, fields, source, context)?;
            at = part.end_byte();
        }
        fields.push(&unescape_quoted(source.get(at..range.end).unwrap_or_default()));
        Ok(())
    }

    fn variable(&self, written: &str) -> Option<Rc<[String]>> {
        let inside = written.trim_start_matches(['$', '{']).trim_end_matches('}');
        let name =
            [":-", ":?", ":=", "[@]", "[*]"].iter().fold(inside, |name, mark| name.split(mark).next().unwrap_or(name));
        let one = |value: &str| Some(Rc::from([value.to_owned()]));
        match (self.shell.variables.get(name), name) {
            (Some(values), _) => Some(values.clone()).filter(|values| name == inside || **values != [""]),
            (_, "*") => self.shell.variables.get("@").cloned(),
            (_, "HOME") => one("~"),
            (_, "PWD") => one(&self.shell.place.folder),
            (_, "TMPDIR") => one("/tmp"),
            _ => one(self.shell.variables.get("@")?.get(name.parse::<usize>().ok()?.checked_sub(1)?)?),
        }
    }
}

fn restore_braces(word: &str) -> String {
    word.replace(OPEN, "{").replace(COMMA, ",").replace(CLOSE, "}")
}

fn unescape_bare(written: &str) -> String {
    let mut text = String::new();
    let mut letters = written.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => text.extend(letters.next().filter(|&next| next != '\n')),
            '{' => text.push(OPEN),
            ',' => text.push(COMMA),
            '}' => text.push(CLOSE),
            _ => text.push(letter),
        }
    }
    text
}

fn unescape_quoted(written: &str) -> String {
    let mut text = String::new();
    let mut letters = written.chars().peekable();
    while let Some(letter) = letters.next() {
        match letters.next_if(|next| letter == '\\' && "$`\"\\\n".contains(*next)) {
            Some('\n') => {}
            escaped => text.push(escaped.unwrap_or(letter)),
        }
    }
    text
}

/// Reads the escapes of `$'…'`, `printf` and `echo -e`.
pub fn unescape_c(written: &str) -> String {
    let mut text = String::new();
    let mut letters = written.chars().peekable();
    while let Some(letter) = letters.next() {
        let Some(escaped) = letters.next_if(|_| letter == '\\') else {
            text.push(letter);
            continue;
        };
        let mut number = |first: u32, radix: u32, digits: usize| {
            let digits =
                std::iter::from_fn(|| letters.next_if(|next| next.is_digit(radix))?.to_digit(radix)).take(digits);
            char::from_u32(digits.fold(first, |code, digit| code * radix + digit))
        };
        text.extend(match escaped {
            'n' => Some('\n'),
            't' => Some('\t'),
            'r' => Some('\r'),
            'x' => number(0, 16, 2),
            'u' => number(0, 16, 4),
            '0'..='7' => number(escaped as u32 - '0' as u32, 8, 2),
            _ => Some(escaped),
        });
    }
    text
}
