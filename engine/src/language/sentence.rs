//! Sentences, in the one spelling that the patterns are written for.

use crate::text::{is_han, is_invisible, tail};

/// Longer than any sentence that a writer means as one.
const SENTENCE_BYTES: usize = 700;

/// The mark that ends a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Full,
    Question,
    Colon,
    Ellipsis,
    /// A comma or an opening bracket.
    Open,
    /// A word.
    Missing,
}

#[derive(Debug)]
pub struct Sentence {
    /// As written.
    pub text: String,
    /// In lower case, with `, ` for every break between clauses, `` ` `` for a code span and `"` for a quotation.
    pub plain: String,
    pub stop: Stop,
}

impl Sentence {
    pub fn new(text: &str) -> Self {
        let text = tail(text.trim_matches(is_invisible), SENTENCE_BYTES);
        Self { text: text.to_owned(), plain: plain(text), stop: stop(text) }
    }

    pub fn clauses(&self) -> impl Iterator<Item = &str> {
        self.plain.split(", ")
    }

    /// A code span, emphasis or a bracket.
    pub fn leaves_a_mark_open(&self) -> bool {
        let count = |mark| self.text.matches(mark).count();
        self.leaves_code_open() || count("**") == 1 || count("(") > count(")") || count("（") > count("）")
    }

    pub fn leaves_code_open(&self) -> bool {
        self.text.matches('`').count() % 2 == 1
    }

    /// In words, where two Chinese characters make one.
    pub fn length(&self) -> usize {
        let words = self.plain.split(|c: char| !c.is_ascii_graphic()).filter(|word| word.len() > 1).count();
        words + self.plain.chars().filter(|&c| is_han(c)).count().div_ceil(2)
    }
}

/// Of plain words that may end on a break.
pub fn last_clause(words: &str) -> &str {
    words.trim_end_matches([',', ' ']).rsplit(", ").next().unwrap_or_default()
}

/// The sentences that have words. A stop inside a code span or a quotation ends none.
pub fn split(text: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for line in text.lines() {
        let (mut start, mut at) = (0, 0);
        while let Some(c) = line[at..].chars().next() {
            at += enclosed(&line[at..]).map_or(c.len_utf8(), str::len);
            let next = line[at..].chars().next();
            let ends = match c {
                '。' | '！' | '？' => true,
                '.' if runs_into_a_sentence(&line[..at], &line[at..]) => true,
                '.' => next.is_some_and(|next| next == ' ' || is_han(next)) && !is_abbreviation(&line[..at]),
                '!' | '?' | '…' => next.is_some_and(|next| next == ' ' || is_han(next)),
                _ => false,
            };
            if ends {
                sentences.push(Sentence::new(&line[start..at]));
                start = at;
            }
        }
        sentences.push(Sentence::new(&line[start..]));
    }
    sentences.retain(|sentence| !sentence.plain.is_empty());
    sentences
}

/// Relays join two messages with no space: "Let me look.Found it". A name such as `os.Exit(1)` is no such place.
fn runs_into_a_sentence(before: &str, after: &str) -> bool {
    let is_word = |word: &str| word.chars().all(|c| c.is_ascii_alphabetic() || c == '_' || c == '\'');
    let last = before.trim_end_matches('.').rsplit(' ').next().unwrap_or_default();
    after.starts_with(|c: char| c.is_ascii_uppercase())
        && last.len() > 3
        && is_word(last)
        && after.split(' ').next().is_some_and(is_word)
}

fn is_abbreviation(text: &str) -> bool {
    ["e.g.", "i.e.", " vs."].iter().any(|short| text.ends_with(short))
}

/// The code span or quotation that the text opens with.
fn enclosed(text: &str) -> Option<&str> {
    let open = text.chars().next()?;
    let close = match open {
        '`' | '"' => open,
        '“' => '”',
        '「' => '」',
        '『' => '』',
        '《' => '》',
        _ => return None,
    };
    let (at, _) = text.char_indices().skip(1).take(300).find(|&(_, c)| c == close)?;
    Some(&text[..at + close.len_utf8()])
}

fn is_picture(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

/// A picture that says how something went, as in "Lint: ✅".
fn is_a_value(c: char) -> bool {
    "✅✓✔☑❌✗✘❎⚠⛔🚫🟢🟡🟠🔴⚪⭐★🆗👍👌💯⏳".contains(c)
}

/// Progress bars are drawn with these.
fn is_bar(c: char) -> bool {
    matches!(c, '\u{2580}'..='\u{25A1}')
}

pub fn plain(text: &str) -> String {
    let (mut plain, mut gap, mut at) = (String::new(), "", 0);
    while let Some(c) = text[at..].chars().next() {
        let span = enclosed(&text[at..]);
        at += span.map_or(c.len_utf8(), str::len);
        let stands_apart = text[at..].chars().next().is_none_or(|next| !next.is_ascii_alphanumeric());
        let is_break = "，；：。！？（）【】—–…～;()[]".contains(c)
            || is_picture(c)
            || (stands_apart && (",.:!?~".contains(c) || (c == '-' && !gap.is_empty())));
        if is_break {
            gap = ", ";
        } else if is_invisible(c) {
            gap = if gap.is_empty() { " " } else { gap };
        } else if c != '*' {
            if !plain.is_empty() {
                plain += gap;
            }
            gap = "";
            match c {
                '’' => plain.push('\''),
                _ if span.is_some() && c != '`' => plain.push('"'),
                _ => plain.push(simplified(c).to_ascii_lowercase()),
            }
        }
    }
    plain
}

/// The simplified form of the traditional characters that the patterns use most.
fn simplified(c: char) -> char {
    const TRADITIONAL: &str =
        "讓來現繼續會將這們請嗎為幫給訴說後著檢執運測試寫讀刪確認經過開馬處裝啟動議話還個結腳補沒無";
    const SIMPLIFIED: &str =
        "让来现继续会将这们请吗为帮给诉说后着检执运测试写读删确认经过开马处装启动议话还个结脚补没无";
    TRADITIONAL.find(c).and_then(|at| SIMPLIFIED[at..].chars().next()).unwrap_or(c)
}

/// `(:` or `:tada:`.
fn ends_on_a_typed_emoji(text: &str) -> bool {
    let word = text.rsplit(' ').next().unwrap_or_default();
    matches!(word, "(:" | "):") || (word.len() > 2 && word.starts_with(':'))
}

fn stop(text: &str) -> Stop {
    let bare = text.trim_end_matches(|c| (is_picture(c) && !is_bar(c)) || is_invisible(c) || c == '*');
    match bare.chars().next_back() {
        Some('?' | '？') => Stop::Question,
        Some(':') if ends_on_a_typed_emoji(bare) => Stop::Full,
        Some(':' | '：') if text[bare.len()..].contains(is_a_value) => Stop::Full,
        Some(':' | '：') => Stop::Colon,
        Some('…') => Stop::Ellipsis,
        Some('.' | '。') if bare.ends_with("..") || bare.ends_with("。。") => Stop::Ellipsis,
        Some(',' | '，' | '、' | '(' | '（' | '“' | '「') => Stop::Open,
        Some('/' | '+' | '=') => Stop::Missing,
        Some(c) if c.is_alphanumeric() && !text[bare.len()..].contains(is_picture) => Stop::Missing,
        _ => Stop::Full,
    }
}
