//! A command line, flattened into the programs that it would run.

use std::rc::Rc;

use crate::words;

/// Stands in a word before each part whose value is not known until the command runs.
pub const UNKNOWN: char = '\u{E000}';
/// The word that stands for each path that `find` hands to a command.
pub const FOUND: &str = "\u{E000}{}";

pub fn is_known(word: &str) -> bool {
    !word.contains(UNKNOWN)
}

/// The text is not valid shell, or is past one of the limits.
#[derive(Debug)]
pub struct Unparsed;

/// One program with its arguments, without quotes, variables or wrappers.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Empty for a bare redirection.
    pub words: Vec<String>,
    pub place: Place,
    pub input: Input,
    pub outputs: Vec<Output>,
    /// Whether the whole command fails when this step does, and succeeds only if this step ran.
    pub shows_status: bool,
    /// The arguments of the `find` that fills in [`FOUND`].
    pub found_by: Option<Rc<[String]>>,
    /// The simple commands that lead to this step, outermost first.
    pub spellings: Vec<Rc<Spelling>>,
}

#[derive(Debug)]
pub struct Spelling {
    pub source: String,
    pub words: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub folder: Rc<str>,
    /// Where the step runs if the `cd` before it failed.
    pub fallback: Option<Rc<str>>,
    /// On another host or in a container, where the local disk says nothing.
    pub is_elsewhere: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Input {
    #[default]
    Nothing,
    Text(Rc<str>),
    File(Rc<str>),
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub path: String,
    pub appends: bool,
}

impl Place {
    pub fn at(folder: &str) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }
}

impl Step {
    pub fn program(&self) -> String {
        self.words.first().map(|word| words::program(word)).unwrap_or_default()
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }
}
