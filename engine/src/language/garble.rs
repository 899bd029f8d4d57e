//! Text that no reader can make out: wrongly decoded, or sampled at random.

use crate::text::is_han;

/// Whether prose is garbled as a whole. A few damaged characters among words are not enough.
pub fn is_garbled(text: &str) -> bool {
    let characters: Vec<_> = text.chars().filter(|c| !c.is_whitespace()).collect();
    is_undecodable(&characters) || is_misdecoded(text, &characters) || is_soup(&characters) || mixes_scripts(text)
}

/// One split character leaves up to four marks in a row, so it is the runs that count.
fn is_undecodable(characters: &[char]) -> bool {
    let is_lost = |c: &char| *c == char::REPLACEMENT_CHARACTER;
    let runs = characters.chunk_by(|a, b| is_lost(a) == is_lost(b)).filter(|run| is_lost(&run[0])).count();
    let lost = characters.iter().filter(|c| is_lost(c)).count();
    let kept: usize = characters.iter().filter(|c| !is_lost(c)).map(|c| c.len_utf8()).sum();
    (lost > 1 && kept <= 1) || (runs >= 3 && runs * 3 >= kept)
}

/// UTF-8 that was read as Latin-1, and what GBK makes of lost or unset bytes.
fn is_misdecoded(text: &str, characters: &[char]) -> bool {
    let is_trail = |c: char| matches!(c, '\u{80}'..='\u{BF}') || "€‚ƒ„†‡ˆ‰Š‹ŒŽ•˜™š›œžŸ".contains(c);
    let pairs = characters.windows(2).filter(|pair| matches!(pair[0], 'Â'..='ï') && is_trail(pair[1])).count();
    let fillers: usize = ["锟斤拷", "烫烫烫", "屯屯屯"].iter().map(|filler| text.matches(filler).count()).sum();
    (pairs >= 3 && pairs * 6 >= characters.len()) || fillers * 6 > characters.len()
}

/// Mostly symbols, with brackets that close what nothing opened.
fn is_soup(characters: &[char]) -> bool {
    let mut depth = 0_u32;
    let closes_nothing = |c: &&char| {
        let was_outside = depth == 0;
        depth = depth.saturating_add_signed(i32::from("[{".contains(**c)) - i32::from("]}".contains(**c)));
        was_outside && "]}".contains(**c)
    };
    let symbols = characters.iter().filter(|c| c.is_ascii_punctuation()).count();
    characters.iter().filter(closes_nothing).count() >= 2 && symbols * 3 >= characters.len()
}

/// Chinese runs into Latin names, but no writer runs several other scripts into either.
fn mixes_scripts(text: &str) -> bool {
    let script = |c: char| match c {
        'а'..='я' | 'А'..='Я' => Some(1),
        '\u{620}'..='\u{64A}' => Some(2),
        '\u{900}'..='\u{97F}' => Some(3),
        '\u{E01}'..='\u{E4E}' => Some(4),
        '\u{AC00}'..='\u{D7A3}' => Some(5),
        _ => (c.is_ascii_alphabetic() || is_han(c)).then_some(0),
    };
    let pairs = text.chars().map(script).zip(text.chars().skip(1).map(script));
    let joins = pairs.filter_map(|(a, b)| a.zip(b)).filter(|(a, b)| a != b);
    joins.fold(0_u8, |scripts, (a, b)| scripts | 1 << a | 1 << b).count_ones() >= 4
}
