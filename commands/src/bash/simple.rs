//! Simple commands: their redirections, the builtins that change the shell, and what wrappers run.

use std::rc::Rc;

use tree_sitter::Node;

use super::expand::unescape_c;
use super::syntax::{Item, children, fields};
use super::{Context, NODE_WORK, Parsed, Walker};
use crate::paths;
use crate::step::{Input, Output, Place, Spelling, Step, UNKNOWN, is_known};
use crate::words::{after_flags, among, has_flag, operands};
use crate::wrappers::{Inner, unwrap};

/// Stands for whatever `mktemp` makes.
const NEW_TEMPORARY: &str = "/tmp/tmp.XXXXXXXXXX";
/// Words that mark what `eval` is given as a tool's settings for the shell.
const SHELL_SETUP: &str = "init env shellenv hook activate completion* ssh-agent dircolors docker-env shell.*";

impl Walker {
    pub(super) fn simple(&mut self, item: &Item, source: &str, mut context: Context) -> Parsed<Input> {
        let (mut redirects, mut assignments, mut nodes) = (Vec::new(), Vec::new(), fields(item.node, "argument"));
        for child in children(item.node) {
            match child.kind() {
                "variable_assignment" => assignments.push(child),
                "command_name" => nodes.push(child),
                "file_redirect" | "herestring_redirect" => redirects.push(child),
                // The grammar reads `time (…)` as a command with a subshell.
                "subshell" => return self.subshell(|walker| walker.block(child, source, &context)),
                _ => {}
            }
        }
        redirects.extend(&item.redirects);
        nodes.extend(self.redirect(&redirects, source, &mut context)?);
        nodes.sort_by_key(Node::start_byte);

        // The grammar sometimes runs a command on into the next line.
        let is_same_line = |left: &Node, right: &Node| {
            let gap = &source[left.end_byte().min(right.start_byte())..right.start_byte()];
            !gap.replace("\\\n", "").replace("\\\r\n", "").contains('\n')
                && !source[right.byte_range()].starts_with('\n')
        };
        let mut lines: Vec<&[Node]> = nodes.chunk_by(is_same_line).collect();
        let last = lines.pop().unwrap_or_default();
        for line in lines {
            self.line(line, &assignments, source, Context { outputs: Vec::new(), ..context.hidden() })?;
        }
        self.line(last, &assignments, source, context)
    }

    fn line(&mut self, nodes: &[Node], assignments: &[Node], source: &str, mut context: Context) -> Parsed<Input> {
        let words = self.words(nodes, source, &context.hidden())?;
        let span = nodes.first().zip(nodes.last()).map_or(0..0, |(first, last)| first.start_byte()..last.end_byte());
        context.spellings.push(Rc::new(Spelling { source: source[span].to_owned(), words: words.clone() }));
        if assignments.is_empty() {
            return self.run(words, &context);
        }
        self.subshell(|walker| {
            assignments.iter().try_for_each(|&assignment| walker.assign(assignment, source, &context.hidden()))?;
            walker.run(words, &context)
        })
    }

    /// Notes the redirections, and gives the arguments that the grammar took for part of them.
    pub(super) fn redirect<'t>(
        &mut self,
        redirects: &[Node<'t>],
        source: &str,
        context: &mut Context,
    ) -> Parsed<Vec<Node<'t>>> {
        let mut arguments = Vec::new();
        for &node in redirects {
            let hidden = context.hidden();
            if node.kind() == "heredoc_redirect" {
                context.input = Input::Text(self.here_document(node, source, &hidden)?.into());
                arguments.extend(fields(node, "argument"));
                continue;
            }
            let mut targets = children(node).filter(|child| child.kind() != "file_descriptor");
            let Some(target) = targets.next() else { continue };
            arguments.extend(targets);
            let text = self.unsplit(target, source, &hidden)?;
            match source[node.start_byte()..target.start_byte()].trim().trim_start_matches(|c: char| c.is_ascii_digit())
            {
                "<<<" => context.input = Input::Text(text.into()),
                "<" if is_known(&text) => context.input = Input::File(text.into()),
                "<" | "<&" => context.input = Input::Unknown,
                ">&" if text.parse::<u32>().is_ok() => {}
                _ if paths::is_stream(&text) || target.kind() == "process_substitution" => {}
                operator => context.outputs.push(Output { path: text, appends: operator.ends_with(">>") }),
            }
        }
        Ok(arguments)
    }

    fn run(&mut self, words: Vec<String>, context: &Context) -> Parsed<Input> {
        let outputs: usize = context.outputs.iter().map(|output| output.path.len() + NODE_WORK).sum();
        self.spend(words.iter().map(String::len).sum::<usize>() + outputs + self.shell.place.folder.len())?;
        let name = words.first().map_or("", String::as_str);
        let arguments = words.get(1..).unwrap_or_default();
        if let Some(body) = self.shell.functions.remove(name) {
            let outer = self.shell.variables.insert("@".to_owned(), arguments.into());
            let printed = self.nested(|walker| walker.script(&body, context));
            self.shell.variables.remove("@");
            self.shell.variables.extend(outer.map(|outer| ("@".to_owned(), outer)));
            self.shell.functions.insert(name.to_owned(), body);
            return printed;
        }
        if name == "eval" || (among(name, "source .") && arguments.first().is_some_and(|file| file.contains("<("))) {
            let text = arguments.join(" ");
            let is_setup =
                text.starts_with(UNKNOWN) && text.split([' ', '(', ')', '`']).any(|word| among(word, SHELL_SETUP));
            return if is_setup { Ok(Input::Nothing) } else { self.nested(|walker| walker.script(&text, context)) };
        }
        if let Some(wrapped) = unwrap(&words) {
            let mut context = if wrapped.hides_status { context.hidden() } else { context.clone() };
            if among(&crate::words::program(name), "find gfind") {
                context.found_by = Some(arguments.into());
            }
            return self.subshell(|walker| {
                if wrapped.is_elsewhere {
                    walker.shell.place = Place { is_elsewhere: true, ..Place::at(".") };
                } else if let Some(folder) = &wrapped.folder {
                    walker.enter(folder, false);
                }
                let mut commands = wrapped.commands.into_iter();
                commands.try_fold(Input::Nothing, |_, inner| walker.nested(|walker| walker.run_inner(inner, &context)))
            });
        }
        let printed = self.builtin(name, arguments, context);
        self.steps.push(Step {
            words,
            place: self.shell.place.clone(),
            input: context.input.clone(),
            outputs: context.outputs.clone(),
            shows_status: context.shows_status,
            found_by: context.found_by.clone(),
            spellings: context.spellings.clone(),
        });
        Ok(printed)
    }

    fn run_inner(&mut self, inner: Inner, context: &Context) -> Parsed<Input> {
        let fed = Context { input: Input::Nothing, ..context.clone() };
        match (inner, &context.input) {
            (Inner::Words(words), _) => self.run(words, context),
            (Inner::Script(text, parameters), _) => {
                (self.shell.exits_on_error, self.shell.pipefail) = (false, false);
                self.shell.variables.insert("@".to_owned(), parameters.into());
                self.script(&text, context)
            }
            (Inner::Shell, Input::Text(text)) => self.run_inner(Inner::Script(text.to_string(), Vec::new()), &fed),
            (Inner::Shell, Input::File(file)) => self.run(vec!["source".to_owned(), file.to_string()], &fed),
            (Inner::Shell, Input::Unknown) => self.run(vec![UNKNOWN.to_string()], &fed),
            (Inner::Shell, Input::Nothing) => Ok(Input::Unknown),
        }
    }

    fn enter(&mut self, folder: &str, may_fail: bool) {
        let place = &mut self.shell.place;
        place.fallback = may_fail.then(|| place.folder.clone());
        place.folder = paths::join(&place.folder, folder).into();
    }

    /// Applies what the command does to the shell, and gives what it prints.
    fn builtin(&mut self, name: &str, arguments: &[String], context: &Context) -> Input {
        let text = |text: &str| Input::Text(text.into());
        match (name, after_flags(arguments, "")) {
            ("cd" | "popd", []) if name == "popd" || arguments == ["-"] => {
                self.shell.place = self.shell.earlier_places.pop().unwrap_or_else(|| Place::at(&UNKNOWN.to_string()));
            }
            ("cd" | "pushd", folder) => {
                self.shell.earlier_places.push(self.shell.place.clone());
                self.enter(folder.first().map_or("~", String::as_str), context.is_unchecked);
            }
            ("set", parameters) if arguments.first().is_some_and(|first| first == "--") => {
                self.shell.variables.insert("@".to_owned(), parameters.into());
            }
            ("set", _) => {
                let turns_off = arguments.first().is_some_and(|flag| flag.starts_with('+'));
                if has_flag(arguments, "-e") || arguments.iter().any(|word| among(word, "+e errexit")) {
                    self.shell.exits_on_error = !turns_off;
                }
                if arguments.iter().any(|word| word == "pipefail") {
                    self.shell.pipefail = !turns_off;
                }
            }
            ("shift", _) => drop(self.shell.variables.remove("@")),
            ("read" | "mapfile" | "readarray", names) => {
                names.iter().for_each(|name| drop(self.shell.variables.remove(name)))
            }
            ("alias", aliases) => {
                for (name, value) in aliases.iter().filter_map(|alias| alias.split_once('=')) {
                    self.shell.functions.insert(name.to_owned(), format!("{value} \"$@\"").into());
                }
            }
            ("echo", words) if has_flag(arguments, "-e") => return text(&unescape_c(&words.join(" "))),
            ("echo", words) => return text(&words.join(" ")),
            ("printf", [format]) => return text(&unescape_c(format)),
            ("printf", [format, values @ ..]) if among(format, r"%s %s\n") => return text(&values.join("\n")),
            ("cat", []) | ("tee", _) => return context.input.clone(),
            ("cat", [file]) => return Input::File(file.as_str().into()),
            ("pwd", _) => return text(&self.shell.place.folder),
            ("mktemp", _) => return text(NEW_TEMPORARY),
            ("which" | "command", _) => return text(&operands(arguments, "").join("\n")),
            _ => return Input::Unknown,
        }
        Input::Nothing
    }
}
