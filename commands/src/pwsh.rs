//! PowerShell and cmd, as far as words go: statements are split, and nothing is evaluated.

use std::collections::HashMap;
use std::rc::Rc;

use crate::bash::{self, MAX_DEPTH};
use crate::paths;
use crate::step::{Input, Output, Place, Spelling, Step, UNKNOWN, Unparsed, is_known};
use crate::words::{among, owned, program, quoted};
use crate::wrappers::unwrap;

const REMOVERS: &str = "remove-item ri rm del erase rd rmdir clear-content clc";
const VALUED: &str = "-erroraction -ea -exclude -include -filter -warningaction -errorvariable -value -encoding";

pub fn steps(source: &str, place: Place) -> Result<Vec<Step>, Unparsed> {
    let mut reader =
        Reader { place, variables: HashMap::new(), steps: Vec::new(), bytes_left: bash::MAX_COMMAND_BYTES * 4 };
    reader.script(source, 0)?;
    Ok(reader.steps)
}

/// The text that `pwsh -Command` or `cmd /c` is given. An encoded command is not known.
pub fn inner_script(words: &[String]) -> Option<String> {
    let name = program(words.first()?);
    let at = |flags: &str| words.iter().position(|word| among(&word.to_ascii_lowercase(), flags));
    match name.as_str() {
        "cmd" => Some(words[at("/c /k //c")? + 1..].join(" ")),
        "pwsh" | "powershell" if at("-e -ec -enc*").is_some() => Some(UNKNOWN.to_string()),
        "pwsh" | "powershell" => {
            Some(words[at("-c -command").unwrap_or(0) + 1..].join(" ")).filter(|_| at("-f -file").is_none())
        }
        "invoke-expression" | "iex" if words.len() == 1 => Some(UNKNOWN.to_string()),
        "invoke-expression" | "iex" => Some(words[at("-command").unwrap_or(0) + 1..].join(" ")),
        "start-process" => {
            let own = |word: &&String| among(&word.to_ascii_lowercase(), "-filepath -argumentlist -wait -nonewwindow");
            Some(words[1..].iter().filter(|word| !own(word)).cloned().collect::<Vec<_>>().join(" "))
        }
        _ => None,
    }
}

struct Reader {
    place: Place,
    variables: HashMap<String, String>,
    steps: Vec<Step>,
    bytes_left: usize,
}

impl Reader {
    fn spend(&mut self, bytes: usize) -> Result<(), Unparsed> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Unparsed)?;
        Ok(())
    }

    fn script(&mut self, source: &str, depth: usize) -> Result<(), Unparsed> {
        self.spend(source.len())?;
        let (mut words, mut word): (Vec<String>, Option<String>) = (Vec::new(), None);
        let (mut quote, mut input) = (None, Input::Nothing);
        // The statements that brackets have interrupted.
        let mut outer: Vec<Vec<String>> = Vec::new();
        let mut letters = source.chars().chain(['\n']).peekable();
        while let Some(letter) = letters.next() {
            if depth + outer.len() > MAX_DEPTH {
                return Err(Unparsed);
            }
            match (letter, quote) {
                ('@', None) if letters.peek().is_some_and(|next| "'\"".contains(*next)) => {
                    let end: String = letters.next().into_iter().chain(['@']).collect();
                    let text = word.get_or_insert_default();
                    while !text.ends_with(&end) {
                        text.push(letters.next().ok_or(Unparsed)?);
                    }
                    text.truncate(text.len() - end.len());
                }
                ('\'' | '"', None) => (quote, _) = (Some(letter), word.get_or_insert_default()),
                (_, Some(open)) if letter == open => quote = None,
                ('`', None | Some('"')) => {
                    letters.next_if_eq(&'\r');
                    if let Some(escaped) = letters.next().filter(|next| *next != '\n') {
                        word.get_or_insert_default().push(escaped);
                    }
                }
                ('$', None | Some('"')) => {
                    let name =
                        std::iter::from_fn(|| letters.next_if(|next| next.is_alphanumeric() || "_:".contains(*next)));
                    let name = name.collect::<String>().to_lowercase();
                    let is_assigned =
                        words.is_empty() && word.is_none() && letters.clone().find(|next| *next != ' ') == Some('=');
                    let value = if is_assigned { format!("${name}") } else { self.variable(&name) };
                    self.spend(value.len())?;
                    word.get_or_insert_default().push_str(&value);
                    if is_assigned {
                        letters.find(|next| *next == '=');
                        words.extend(word.take());
                    }
                }
                ('#', None) if word.is_none() => while letters.next_if(|next| *next != '\n').is_some() {},
                ('(' | '{', None) => {
                    words.extend(word.take());
                    outer.push(std::mem::take(&mut words));
                }
                // Part of a redirection, or the call operator.
                ('&', None) if word.as_ref().map_or(words.is_empty(), |word| word.ends_with('>')) => {}
                (';' | '\n' | '|' | '&' | ')' | '}', None) => {
                    words.extend(word.take());
                    let is_piped = letter == '|' && letters.next_if_eq(&'|').is_none();
                    let printed = is_piped.then(|| Input::Text(words.join("\n").into()));
                    self.statement(
                        std::mem::take(&mut words),
                        std::mem::replace(&mut input, printed.unwrap_or_default()),
                        depth,
                    )?;
                    if matches!(letter, ')' | '}') {
                        words = outer.pop().unwrap_or_default();
                        word = Some(format!("{UNKNOWN}()"));
                    }
                }
                (' ' | '\t' | '\r' | ',', None) => words.extend(word.take()),
                _ => word.get_or_insert_default().push(letter),
            }
        }
        if quote.is_some() || !outer.is_empty() { Err(Unparsed) } else { Ok(()) }
    }

    fn variable(&self, name: &str) -> String {
        match name {
            "home" | "env:userprofile" | "env:home" => "~".to_owned(),
            "env:temp" | "env:tmp" => "/tmp".to_owned(),
            "pwd" => self.place.folder.to_string(),
            _ => self.variables.get(name).cloned().unwrap_or_else(|| format!("{UNKNOWN}${name}")),
        }
    }

    fn statement(&mut self, mut words: Vec<String>, input: Input, depth: usize) -> Result<(), Unparsed> {
        if let Some(name) = words.first().and_then(|word| word.strip_prefix('$')).map(str::to_owned) {
            words.remove(0);
            match words.as_slice() {
                [value] if !among(&value.to_lowercase(), "get-* new-*") => self.variables.insert(name, value.clone()),
                _ => self.variables.remove(&name),
            };
        }
        if words.is_empty() {
            return Ok(());
        }
        self.spend(self.place.folder.len().max(16))?;
        if words.iter().any(|word| word.to_ascii_lowercase().ends_with(".delete")) {
            words = vec!["rm".to_owned(), UNKNOWN.to_string()];
        }
        let first = &words[0];
        // A statement that starts with a variable or a bracket is an expression.
        if first.starts_with(UNKNOWN) && first.len() > UNKNOWN.len_utf8() {
            return Ok(());
        }
        if let Some(script) = inner_script(&words) {
            return self.script(&script, depth + 1);
        }
        let name = program(first);
        let spelling = Rc::new(Spelling { source: words.join(" "), words: words.clone() });
        if among(&name, "cd chdir sl set-location pushd push-location popd pop-location") {
            let folder = targets(&words).pop().unwrap_or_else(|| UNKNOWN.to_string());
            self.place.fallback = Some(self.place.folder.clone());
            self.place.folder = paths::join(&self.place.folder, &folder).into();
        } else if words.iter().any(|word| word.eq_ignore_ascii_case("-whatif")) {
            return Ok(());
        } else if among(&name, REMOVERS) {
            if words.iter().any(|word| among(&word.to_lowercase(), "env:* variable:* alias:* function:*")) {
                return Ok(());
            }
            let targets =
                Some(targets(&words)).filter(|found| !found.is_empty()).unwrap_or_else(|| vec![UNKNOWN.to_string()]);
            words = [owned(&["rm", "-r", "--"]), targets].concat();
        } else if among(&name, "set-content out-file copy-item move-item copy move") {
            let replaced = replaced(&words).unwrap_or_default();
            words = vec!["tee".to_owned(), replaced];
        } else if first.contains("::Delete") {
            words = vec!["rm".to_owned(), UNKNOWN.to_string()];
        } else if unwrap(&words).is_some() {
            self.spend(1024)?;
            let steps = bash::steps(&quoted(words.iter().map(String::as_str)), self.place.clone())?;
            self.spend(steps.iter().flat_map(|step| &step.words).map(|word| word.len() + 16).sum())?;
            self.steps.extend(steps);
            return Ok(());
        }
        let redirected = spelling.words.windows(2).filter(|pair| pair[0] == ">" && is_known(&pair[1]));
        let outputs = redirected.map(|pair| Output { path: pair[1].replace('\\', "/"), appends: false }).collect();
        self.steps.push(Step {
            words,
            place: self.place.clone(),
            input,
            outputs,
            spellings: vec![spelling],
            ..Step::default()
        });
        Ok(())
    }
}

/// The file that a cmdlet which writes, copies or moves would replace.
fn replaced(words: &[String]) -> Option<String> {
    let paths = targets(words);
    let adds = words.iter().any(|word| among(&word.to_lowercase(), "-append -noclobber"));
    if among(&program(&words[0]), "copy* move*") { paths.last() } else { paths.first() }.filter(|_| !adds).cloned()
}

/// The paths that a cmdlet or a cmd builtin is given.
fn targets(words: &[String]) -> Vec<String> {
    let mut found = Vec::new();
    let mut rest = words.iter().skip(1);
    while let Some(word) = rest.next() {
        let lower = word.to_lowercase();
        if among(&lower, VALUED) {
            rest.next();
        } else if let Some((_, path)) = word.split_once(':').filter(|_| among(&lower, "-path:* -literalpath:*")) {
            found.push(path.replace('\\', "/"));
        } else if !among(&lower, "-* /s /q /f /d /a *>*") && !lower.starts_with("2>") {
            found.push(word.replace('\\', "/").replace('%', &UNKNOWN.to_string()));
        }
    }
    found
}
