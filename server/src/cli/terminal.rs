//! What the commands that print have in common.

use std::io::{self, Write};
use std::str::FromStr;

use engine::Millis;
use engine::text::{Lang, disturbs_line, duration, for_terminal};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::words::lang;

/// The value of `--since`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Last(Millis),
    All,
}

impl FromStr for Period {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let written = written.trim().to_lowercase();
        if written == "all" {
            return Ok(Self::All);
        }
        let length = humantime::parse_duration(&written).ok().and_then(|length| length.as_millis().try_into().ok());
        let advice = lang()
            .pick("请写时长，如 90m、12h、30d，或者 all", "write a length of time such as 90m, 12h or 30d, or `all`");
        length.map(Self::Last).ok_or(advice)
    }
}

impl Period {
    pub fn start(self, now: Millis) -> Millis {
        match self {
            Self::Last(length) => (now - length).max(0),
            Self::All => 0,
        }
    }

    pub fn words(self, lang: Lang) -> String {
        match self {
            Self::Last(length) => format!("{} {}", lang.pick("最近", "The last"), duration(length, lang)),
            Self::All => lang.pick("全部时间", "All time").to_owned(),
        }
    }
}

/// Aligned columns, in which a Chinese character takes two cells. No cell can control the terminal.
pub fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows = rows.into_iter().map(|row| row.map(|cell| for_terminal(&cell)));
    let rows: Vec<_> = [head.map(str::to_owned)].into_iter().chain(rows).collect();
    let widths: [_; N] = std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

/// At most `cells` wide.
pub fn shortened(text: &str, cells: usize) -> String {
    if text.width() <= cells {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used < cells
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// JSON escapes only ASCII's control characters, and a terminal obeys others too.
pub fn json(value: &impl serde::Serialize) -> serde_json::Result<String> {
    let mut safe = String::new();
    for c in serde_json::to_string_pretty(value)?.chars() {
        if c != '\n' && disturbs_line(c) { safe += &format!("\\u{:04x}", c as u32) } else { safe.push(c) }
    }
    Ok(safe)
}

pub fn print(text: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        // The reader, such as `head`, has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::{DAY, HOUR, MINUTE};

    #[test]
    fn a_period_is_read_as_people_type_it() {
        for (written, length) in [("12h", 12 * HOUR), (" 30D ", 30 * DAY), ("90m", 90 * MINUTE), ("2 weeks", 14 * DAY)]
        {
            assert_eq!(written.parse(), Ok(Period::Last(length)), "{written}");
        }
        assert_eq!("All".parse(), Ok(Period::All));
        for written in ["", "12", "-3d", "yesterday", "99999999999999y"] {
            assert!(written.parse::<Period>().is_err(), "{written}");
        }
    }

    #[test]
    fn json_keeps_its_text_and_none_of_it_reaches_the_terminal() {
        let title = "a\u{202E}b\u{9B}2J\u{1b}\u{200F}\u{7F}";
        let printed = json(&title).unwrap();
        assert!(printed.chars().all(|c| c.is_ascii_graphic()), "{printed:?}");
        assert_eq!(serde_json::from_str::<String>(&printed).unwrap(), title);
    }

    #[test]
    fn columns_line_up_under_chinese_and_escape_sequences_are_dropped() {
        let rows = [["修复".into(), "1".into()], ["a\u{1b}[2J".into(), "2".into()]];
        assert_eq!(table(["Job", "N"], rows), "Job    N\n修复   1\na [2J  2\n");
        assert_eq!(shortened("修复解析器", 7), "修复解…");
    }
}
