//! Small text tools that never split a character.

use regex::Regex;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    #[default]
    Zh,
    En,
}

impl Lang {
    /// The language that a text is written in, or `None` when it has no words.
    /// Chinese requests are full of code and pasted logs, so a little Chinese outweighs much English.
    pub fn of(text: &str) -> Option<Self> {
        let han = text.chars().filter(|&c| is_han(c)).count();
        let english_words =
            text.split_whitespace().filter(|word| word.chars().all(|c| c.is_ascii_alphabetic())).count();
        let opens_in_chinese = text.chars().find(|c| c.is_alphabetic()).is_some_and(is_han);
        if opens_in_chinese || (han > 0 && han >= english_words.min(12)) {
            Some(Self::Zh)
        } else {
            text.contains(|c: char| c.is_alphabetic()).then_some(Self::En)
        }
    }

    pub fn pick<T>(self, zh: T, en: T) -> T {
        match self {
            Self::Zh => zh,
            Self::En => en,
        }
    }
}

/// [`Lang::pick`] between two `format!`s: `tr!(lang, "没有 {}", "there is no {}", name)`. With no language named, it
/// takes that of the `lang()` in scope.
#[macro_export]
macro_rules! tr {
    ($zh:literal, $($rest:tt)+) => {
        $crate::tr!(lang(), $zh, $($rest)+)
    };
    ($lang:expr, $zh:literal, $en:literal $(, $argument:expr)* $(,)?) => {
        $lang.pick(format!($zh $(, $argument)*), format!($en $(, $argument)*))
    };
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}')
}

/// Whether a reader sees nothing for this character.
pub fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{AD}' | '\u{115F}' | '\u{1160}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{2064}')
        || matches!(c, '\u{2800}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}')
}

/// At most the first `bytes` bytes.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` bytes.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// What stands in for the text that [`clip_middle`] drops.
pub const GAP: &str = " […] ";

/// At most `bytes` bytes of the start and the end. The end gets two thirds: that is where a stall shows.
pub fn clip_middle(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let room = bytes.saturating_sub(GAP.len());
    format!("{}{GAP}{}", head(text, room / 3), tail(text, room - room / 3))
}

/// For the engine's own patterns, never a user's.
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the tests compile every pattern")
}

/// FNV-1a. Unlike the standard library's hasher it is the same in every release, so its result can be stored.
pub fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Whether it can move a terminal's cursor, change its colours, or break or reorder the line that it is on.
pub fn disturbs_line(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// One line, with nothing that [`disturbs_line`].
pub fn for_terminal(text: &str) -> String {
    text.replace(disturbs_line, " ")
}

/// In its two largest units.
pub fn duration(millis: crate::Millis, lang: Lang) -> String {
    let seconds = millis.max(0) / 1000;
    let amounts = [seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60];
    let parts = amounts.into_iter().zip(lang.pick(["天", "小时", "分", "秒"], ["d", "h", "min", "s"]));
    let largest = parts.skip_while(|(amount, _)| *amount == 0).take(2).filter(|(amount, _)| *amount > 0);
    let words: Vec<_> = largest.map(|(amount, unit)| format!("{amount} {unit}")).collect();
    if words.is_empty() { lang.pick("0 秒", "0 s").to_owned() } else { words.join(" ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_language_is_that_of_the_sentence_not_of_what_it_quotes() {
        for (text, expected) in [
            ("继续", Some(Lang::Zh)),
            ("fix the parser", Some(Lang::En)),
            ("parser.rs 的 test 挂了", Some(Lang::Zh)),
            ("修一下: error the module could not be found in any of the search paths", Some(Lang::Zh)),
            ("Rename the button 保存 to something shorter", Some(Lang::En)),
            ("👍 1", None),
        ] {
            assert_eq!(Lang::of(text), expected, "{text}");
        }
    }

    #[test]
    fn clipping_keeps_both_ends_within_the_limit() {
        let text = format!("开头{}结尾😀", "解析😀".repeat(100));
        for bytes in 30..60 {
            let clipped = clip_middle(&text, bytes);
            assert!(clipped.len() <= bytes && clipped.starts_with("开头") && clipped.ends_with("结尾😀"), "{clipped}");
        }
    }

    #[test]
    fn a_duration_has_two_units_at_most() {
        let words = [-5000, 999, 61_000, 3_605_000, 2_592_000_000].map(|millis| duration(millis, Lang::En));
        assert_eq!(words, ["0 s", "0 s", "1 min 1 s", "1 h", "30 d"]);
    }

    #[test]
    fn escape_sequences_do_not_reach_a_terminal() {
        assert_eq!(for_terminal("a\u{1b}[2J\r\nb\u{202E}"), "a [2J  b ");
    }
}
