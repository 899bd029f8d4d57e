//! The parser, and its tree put back into the order of the text.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::{MAX_COMMAND_BYTES, Parsed};
use crate::step::Unparsed;

/// The parser reports after every hundred operations.
const MAX_PROGRESS_REPORTS: usize = 600;
/// The lexer reads a line of a here-document again for each `$` in it, so what it is handed is counted too.
const MAX_READ_BYTES: usize = 1024 * 1024;
const CHUNK_BYTES: usize = 128;

/// The tree, and how many bytes were read for it.
pub fn parse(source: &str) -> Parsed<(Tree, usize)> {
    if source.len() > MAX_COMMAND_BYTES {
        return Err(Unparsed);
    }
    // The grammar rejects `<<EOF 2>&1 | tail`. Where errors go does not matter here, and blanks keep every offset.
    let blank = |text: String, redirection: &str| text.replace(redirection, &" ".repeat(redirection.len()));
    parse_once(source).or_else(|_| parse_once(&[" 2>&1", " 2>/dev/null"].into_iter().fold(source.to_owned(), blank)))
}

fn parse_once(source: &str) -> Parsed<(Tree, usize)> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).map_err(|_| Unparsed)?;
    let (mut reports, mut read) = (0, 0);
    let mut progress = |state: &ParseState| {
        reports += 1;
        if state.has_error() || reports > MAX_PROGRESS_REPORTS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let mut chunk_at = |at: usize, _| {
        let rest = source.as_bytes().get(at..).filter(|_| read <= MAX_READ_BYTES).unwrap_or_default();
        let chunk = &rest[..rest.len().min(CHUNK_BYTES)];
        read += chunk.len();
        chunk
    };
    let tree =
        parser.parse_with_options(&mut chunk_at, None, Some(ParseOptions::new().progress_callback(&mut progress)));
    tree.filter(|tree| read <= MAX_READ_BYTES && !tree.root_node().has_error()).map(|tree| (tree, read)).ok_or(Unparsed)
}

/// What joins a statement to the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Then,
    Background,
    And,
    Or,
    Pipe,
}

pub struct Item<'tree> {
    pub node: Node<'tree>,
    pub redirects: Vec<Node<'tree>>,
    pub link: Link,
}

/// The statements of a block, in a row. The grammar hangs a redirection on a whole list, and the rest of a line on its
/// here-document, so its own grouping is not the shell's.
pub fn items(block: Node) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    let mut pending: Vec<Node> = all_children(block).into_iter().rev().collect();
    while let Some(node) = pending.pop() {
        match (node.kind(), items.last_mut()) {
            ("comment", _) => {}
            ("redirected_statement", _) if node.child_by_field_name("body").is_none() => {
                items.push(Item { node, redirects: Vec::new(), link: Link::Then });
            }
            ("list" | "pipeline" | "redirected_statement", _) => pending.extend(all_children(node).into_iter().rev()),
            ("file_redirect" | "herestring_redirect", Some(last)) => last.redirects.push(node),
            ("heredoc_redirect", Some(last)) => {
                last.redirects.push(node);
                let arguments = fields(node, "argument");
                let is_rest_of_line =
                    |child: &Node| !child.kind().starts_with("heredoc_") && !arguments.contains(child);
                pending.extend(all_children(node).into_iter().filter(is_rest_of_line).rev());
            }
            ("&", Some(last)) => last.link = Link::Background,
            ("&&", Some(last)) => last.link = Link::And,
            ("||", Some(last)) => last.link = Link::Or,
            ("|" | "|&", Some(last)) => last.link = Link::Pipe,
            _ if node.is_named() => items.push(Item { node, redirects: Vec::new(), link: Link::Then }),
            _ => {}
        }
    }
    items
}

/// Whether the statement ends in an `exit` or `return` that is not a success.
pub fn is_failure(mut node: Node, source: &str) -> bool {
    if node.kind() == "compound_statement" {
        node = children(node).last().unwrap_or(node);
    }
    let mut words = source[node.byte_range()].split_whitespace();
    matches!(words.next(), Some("exit" | "return")) && words.next() != Some("0")
}

fn all_children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

pub fn children(node: Node) -> impl Iterator<Item = Node> {
    all_children(node).into_iter().filter(|child| child.is_named() && child.kind() != "comment")
}

pub fn field<'tree>(node: Node<'tree>, name: &str) -> Parsed<Node<'tree>> {
    node.child_by_field_name(name).ok_or(Unparsed)
}

pub fn fields<'tree>(node: Node<'tree>, name: &str) -> Vec<Node<'tree>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}
