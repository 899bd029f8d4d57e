//! Follows a bash command as a shell would, and lists its steps in place of running them.

mod expand;
mod simple;
mod syntax;

use std::collections::HashMap;
use std::rc::Rc;

use tree_sitter::Node;

use self::syntax::{Item, Link, children, field, fields};
use crate::step::{Input, Output, Place, Spelling, Step, UNKNOWN, Unparsed};

/// Linux passes no longer argument to `bash -c`.
pub const MAX_COMMAND_BYTES: usize = 128 * 1024;
/// How deep blocks, substitutions, wrappers and function calls may nest.
pub const MAX_DEPTH: usize = 48;
/// Bytes that may be parsed or expanded in all, since loops, functions and variables multiply a short text.
const MAX_WORK: usize = 2 * 1024 * 1024;
/// What visiting a node of the tree counts for.
const NODE_WORK: usize = 32;

type Parsed<T = ()> = Result<T, Unparsed>;

pub fn steps(command: &str, place: Place) -> Parsed<Vec<Step>> {
    let mut walker = Walker { shell: Shell { place, ..Shell::default() }, ..Walker::default() };
    walker.script(command, &Context { shows_status: true, ..Context::default() })?;
    Ok(walker.steps)
}

#[derive(Default)]
struct Walker {
    shell: Shell,
    steps: Vec<Step>,
    depth: usize,
    work: usize,
}

/// What a subshell inherits, and cannot change for its parent.
#[derive(Clone, Default)]
struct Shell {
    place: Place,
    earlier_places: Vec<Place>,
    /// A variable that is not here has an unknown value. The positional parameters are `@`.
    variables: HashMap<String, Rc<[String]>>,
    functions: HashMap<String, Rc<str>>,
    exits_on_error: bool,
    pipefail: bool,
}

/// What a statement takes from those around it.
#[derive(Clone, Default)]
struct Context {
    shows_status: bool,
    /// Whether what follows runs even if this fails.
    is_unchecked: bool,
    input: Input,
    outputs: Vec<Output>,
    found_by: Option<Rc<[String]>>,
    spellings: Vec<Rc<Spelling>>,
}

impl Context {
    fn hidden(&self) -> Self {
        Self { shows_status: false, ..self.clone() }
    }
}

impl Walker {
    fn spend(&mut self, work: usize) -> Parsed {
        self.work += work;
        if self.work > MAX_WORK { Err(Unparsed) } else { Ok(()) }
    }

    fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.spend(NODE_WORK)?;
        if self.depth == MAX_DEPTH {
            return Err(Unparsed);
        }
        self.depth += 1;
        let result = walk(self);
        self.depth -= 1;
        result
    }

    fn subshell<T>(&mut self, walk: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.spend(self.shell.variables.len() + self.shell.functions.len() + self.shell.earlier_places.len())?;
        let parent = self.shell.clone();
        let result = walk(self);
        self.shell = parent;
        result
    }

    /// Walks what may or may not run, and forgets the values that depend on which.
    fn perhaps<T>(&mut self, walk: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.spend(self.shell.variables.len())?;
        let (place, variables) = (self.shell.place.clone(), self.shell.variables.clone());
        let result = walk(self);
        self.shell.variables.retain(|name, value| variables.get(name).is_none_or(|before| before == value));
        if self.shell.place.folder != place.folder {
            self.shell.place.fallback = Some(place.folder);
        }
        result
    }

    fn script(&mut self, source: &str, context: &Context) -> Parsed<Input> {
        let (tree, bytes_read) = syntax::parse(source)?;
        self.spend(bytes_read + NODE_WORK * 8)?;
        self.block(tree.root_node(), source, context)
    }

    /// Walks the statements of a node, and gives what they print.
    fn block(&mut self, node: Node, source: &str, context: &Context) -> Parsed<Input> {
        let items = syntax::items(node);
        let chains: Vec<&[Item]> =
            items.split_inclusive(|item| matches!(item.link, Link::Then | Link::Background)).collect();
        let mut printed = Input::Nothing;
        for (index, chain) in chains.iter().enumerate() {
            let next = chains.get(index + 1).map(|next| &source[next[0].node.byte_range()]);
            let is_last = next.is_none_or(|next| matches!(next, "exit" | "exit $?"));
            printed = match (printed, self.chain(chain, is_last, source, context)?) {
                (Input::Nothing, only) | (only, Input::Nothing) => only,
                (Input::Text(first), Input::Text(second)) => {
                    self.spend(first.len())?;
                    Input::Text(format!("{first}\n{second}").into())
                }
                _ => Input::Unknown,
            };
        }
        Ok(printed)
    }

    fn chain(&mut self, chain: &[Item], is_last: bool, source: &str, context: &Context) -> Parsed<Input> {
        let pipelines: Vec<&[Item]> = chain.split_inclusive(|item| item.link != Link::Pipe).collect();
        let link = |index: usize| pipelines[index].last().map_or(Link::Then, |item| item.link);
        let fails = |index: usize| syntax::is_failure(pipelines[index][0].node, source);
        let last = pipelines.len() - 1;
        let last_rescue = (0..last).rfind(|&index| link(index) == Link::Or && !fails(index + 1));
        let exits = last > 0 && link(last - 1) == Link::Or && fails(last);
        let mut printed = Input::Nothing;
        for (index, pipeline) in pipelines.iter().enumerate() {
            let is_alternative = index > 0 && link(index - 1) == Link::Or;
            let ends_shell = is_last || exits || (self.shell.exits_on_error && index == last);
            let is_rescued = last_rescue.is_some_and(|rescue| index <= rescue);
            let context = Context {
                shows_status: context.shows_status
                    && ends_shell
                    && !is_rescued
                    && !is_alternative
                    && link(last) != Link::Background,
                is_unchecked: (index == last && !self.shell.exits_on_error) || (link(index) == Link::Or && is_rescued),
                ..context.clone()
            };
            let walk = |walker: &mut Self| walker.pipeline(pipeline, source, &context);
            let output = match link(last) {
                Link::Background => self.subshell(walk)?,
                _ if is_alternative => self.perhaps(walk)?,
                _ => walk(self)?,
            };
            printed = if matches!(printed, Input::Nothing) { output } else { Input::Unknown };
        }
        Ok(printed)
    }

    fn pipeline(&mut self, pipeline: &[Item], source: &str, context: &Context) -> Parsed<Input> {
        if let [only] = pipeline {
            return self.nested(|walker| walker.item(only, source, context.clone()));
        }
        let mut input = context.input.clone();
        for item in pipeline {
            let shows_status = context.shows_status && (item.link != Link::Pipe || self.shell.pipefail);
            let context = Context { input, shows_status, ..context.clone() };
            input = self.subshell(|walker| walker.nested(|walker| walker.item(item, source, context)))?;
        }
        Ok(input)
    }

    fn item(&mut self, item: &Item, source: &str, mut context: Context) -> Parsed<Input> {
        let node = item.node;
        if matches!(node.kind(), "command" | "redirected_statement") {
            return self.simple(item, source, context);
        }
        self.redirect(&item.redirects, source, &mut context)?;
        match node.kind() {
            "subshell" => return self.subshell(|walker| walker.block(node, source, &context)),
            "compound_statement" | "do_group" | "variable_assignments" | "declaration_command" => {
                return self.block(node, source, &context);
            }
            "variable_assignment" => return self.assign(node, source, &context).map(|()| Input::Nothing),
            "unset_command" => {
                children(node).for_each(|name| drop(self.shell.variables.remove(&source[name.byte_range()])))
            }
            "function_definition" => {
                let (name, body) = (field(node, "name")?.byte_range(), field(node, "body")?.byte_range());
                self.shell.functions.insert(source[name].to_owned(), source[body].into());
            }
            "for_statement" => self.for_each(node, source, &context)?,
            "if_statement"
            | "elif_clause"
            | "else_clause"
            | "while_statement"
            | "c_style_for_statement"
            | "case_statement"
            | "case_item"
            | "negated_command" => drop(self.perhaps(|walker| walker.block(node, source, &context.hidden()))?),
            _ => self.substitutions(node, source, &context)?,
        }
        Ok(Input::Unknown)
    }

    fn for_each(&mut self, node: Node, source: &str, context: &Context) -> Parsed {
        let name = &source[field(node, "variable")?.byte_range()];
        let mut values = self.words(&fields(node, "value"), source, context)?;
        if values.is_empty() {
            values.push(format!("{UNKNOWN}${name}"));
        }
        let context = Context { shows_status: context.shows_status && self.shell.exits_on_error, ..context.clone() };
        for value in values {
            self.shell.variables.insert(name.to_owned(), Rc::new([value]));
            self.block(field(node, "body")?, source, &context)?;
        }
        Ok(())
    }

    fn assign(&mut self, node: Node, source: &str, context: &Context) -> Parsed {
        let name = &source[field(node, "name")?.byte_range()];
        let mut value = match node.child_by_field_name("value") {
            Some(array) if array.kind() == "array" => {
                self.words(&children(array).collect::<Vec<_>>(), source, context)?
            }
            Some(value) => vec![self.unsplit(value, source, context)?],
            None => vec![String::new()],
        };
        if name.contains('[') || source[node.start_byte() + name.len()..].starts_with('+') {
            value = vec![format!("{UNKNOWN}${name}")];
        }
        self.shell.variables.insert(name.split('[').next().unwrap_or(name).to_owned(), value.into());
        Ok(())
    }
}
