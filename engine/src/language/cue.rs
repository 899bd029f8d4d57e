//! A pattern in both languages, compiled on first use.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;

static PREFERS_SPEED: AtomicBool = AtomicBool::new(false);

/// For a command that reads thousands of endings and exits: patterns compiled from now on match faster, in more memory.
pub fn prefer_speed_to_memory() {
    PREFERS_SPEED.store(true, Ordering::Relaxed);
}

/// Declares a table of cues, and the test that compiles each one and tries it on its examples.
macro_rules! cues {
    ($($(#[$doc:meta])* $name:ident { $(en: $en:literal,)? $(zh: $zh:literal,)? yes: $yes:expr, no: $no:expr $(,)? })*) => {
        $($(#[$doc])* pub static $name: $crate::language::cue::Cue =
            $crate::language::cue::Cue::new(concat!($($en)?), concat!($($zh)?));)*

        #[test]
        fn every_cue_compiles_and_fits_its_examples() {
            let misfits = [$($name.misfits(stringify!($name), &$yes, &$no)),*].concat();
            assert!(misfits.is_empty(), "{misfits:#?}");
        }
    };
}
pub(crate) use cues;

/// Line breaks in a pattern, and the indent after them, are layout. `\b`, `\w` and `\d` are ASCII.
pub struct Cue {
    en: Pattern,
    zh: Pattern,
}

struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Cue {
    /// An empty pattern matches nothing. `en` is tried on every text, `zh` on those that are not ASCII.
    pub const fn new(en: &'static str, zh: &'static str) -> Self {
        Self {
            en: Pattern { source: en, compiled: OnceLock::new() },
            zh: Pattern { source: zh, compiled: OnceLock::new() },
        }
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regexes(text).any(|regex| regex.is_match(text))
    }

    /// Every match: the Chinese ones, then the English ones.
    pub fn ranges(&self, text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.regexes(text).flat_map(move |regex| regex.find_iter(text)).map(|found| found.range())
    }

    /// What comes before the first match.
    pub fn before<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.regexes(text).find_map(|regex| regex.find(text)).map(|found| &text[..found.start()])
    }

    /// What follows the first match.
    pub fn after<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.regexes(text).find_map(|regex| regex.find(text)).map(|found| &text[found.end()..])
    }

    /// The text without the match that a pattern beginning with `^` finds.
    pub fn skip<'t>(&self, text: &'t str) -> &'t str {
        self.after(text).unwrap_or(text).trim_start()
    }

    /// The examples that the cue gets wrong. A pattern that matches no example counts too.
    #[cfg(test)]
    pub fn misfits(&self, name: &str, yes: &[&str], no: &[&str]) -> Vec<String> {
        let is_untried = |pattern: &&Pattern| {
            !pattern.source.is_empty() && !yes.iter().any(|example| pattern.regex().is_match(example))
        };
        let untried = [&self.en, &self.zh].into_iter().filter(is_untried);
        let untried = untried.map(|pattern| format!("{name} has no example for {}", pattern.source));
        let missed = yes.iter().filter(|text| !self.is_in(text)).map(|text| format!("{name} must match {text:?}"));
        let taken = no.iter().filter(|text| self.is_in(text)).map(|text| format!("{name} must not match {text:?}"));
        untried.chain(missed).chain(taken).collect()
    }

    fn regexes(&self, text: &str) -> impl Iterator<Item = &Regex> {
        let patterns = [(!text.is_ascii()).then_some(&self.zh), Some(&self.en)];
        patterns.into_iter().flatten().filter(|pattern| !pattern.source.is_empty()).map(Pattern::regex)
    }
}

impl Pattern {
    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let source: String = self.source.lines().map(str::trim_start).collect();
            let source = source.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]");
            // Sentences are short and patterns many: the DFA engines would more than double their memory.
            let config = Regex::config()
                .which_captures(WhichCaptures::Implicit)
                .auto_prefilter(false)
                .onepass(false)
                .hybrid(PREFERS_SPEED.load(Ordering::Relaxed));
            Regex::builder().configure(config).build(&source).expect("the tests compile every pattern")
        })
    }
}
