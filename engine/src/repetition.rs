//! A model that is stuck in a loop (S15).

use crate::text;

const WINDOW_BYTES: usize = 16 * 1024;
const MIN_REPEATS: usize = 6;
const MIN_BYTES: usize = 100;
/// Rules, padding and rows of zeros repeat for a while in ordinary text.
const MIN_BYTES_WITHOUT_WORDS: usize = 1000;

/// Whether the text ends inside the same words said over and over, even partway through them.
pub fn is_runaway(text: &str) -> bool {
    let backwards: Vec<char> = text::tail(text, WINDOW_BYTES).chars().rev().filter(|c| !c.is_whitespace()).collect();
    // The failure function of Knuth, Morris and Pratt gives the shortest period of every ending in one pass.
    let mut borders = Vec::with_capacity(backwards.len());
    let (mut border, mut bytes, mut has_words) = (0, 0, false);
    for (index, &c) in backwards.iter().enumerate() {
        while border > 0 && backwards[border] != c {
            border = borders[border - 1];
        }
        if index > 0 && backwards[border] == c {
            border += 1;
        }
        borders.push(border);
        bytes += c.len_utf8();
        has_words |= c.is_alphabetic();
        let length = index + 1;
        let min_bytes = if has_words { MIN_BYTES } else { MIN_BYTES_WITHOUT_WORDS };
        if bytes >= min_bytes && length >= (length - border) * MIN_REPEATS {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn s15_a_text_that_ends_inside_a_loop_is_a_runaway() {
        for text in [
            "Let me check the config again.\n".repeat(6),
            format!("The build failed.\n\n{}Wait, I sh", "Wait, I should look.\n\nLooking now.\r\n".repeat(20)),
            format!("先看日志。{}我再", "我再检查一下，".repeat(12)),
            format!("It is {}", "very ".repeat(40)),
            "Run:\n```sh\nmake test\n```\n".repeat(30),
            format!("{}\n", "!".repeat(2000)),
            "同一句话。".repeat(100_000),
        ] {
            assert!(is_runaway(&text), "{}", text::head(&text, 80));
        }
    }

    #[test]
    fn s15_repeated_output_with_an_ending_of_its_own_is_not() {
        let output = "warning: unused import\n".repeat(40);
        let rows = |row: fn(u32) -> String| (1..60).map(row).collect::<String>();
        for text in [
            format!("{output}All forty warnings come from one macro."),
            format!("{output}已修复。"),
            format!("```\n{output}```"),
            rows(|n| format!("| case {n} | passed | passed | passed |\n")),
            rows(|n| format!("{n}. Checked, and nothing to change.\n")),
            "Let me check the config again.\n".repeat(3),
            format!("Done.\n{}", "=".repeat(120)),
            "哈哈哈哈哈哈哈哈".to_owned(),
            String::new(),
        ] {
            assert!(!is_runaway(&text), "{}", text::tail(&text, 80));
        }
    }
}
