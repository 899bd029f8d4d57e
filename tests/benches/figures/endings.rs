//! Endings of the size that a coding session gives.

use e2e::Reply;
use engine::ending::{Call, Closing, Ending, Entry, Request, Standing, Step, Turn};

pub const REPORT_EN: &str = "I traced the failure to `Lexer::next`, which stops one token early when the input has no \
    final newline.\n\n- **Cause**: the loop compares `pos < len - 1`.\n- **Effect**: the last token of every such file is \
    lost, and 3 of the 12 tests fail.\n\n```rust\nwhile self.pos < self.input.len() {\n    self.bump();\n}\n```\n\n\
    | Test | Before | After |\n|---|---|---|\n| `eof` | fails | passes |\n| `comment` | fails | passes |\n\n\
    Nothing else calls the lexer directly, so the change is contained.\n\n";
pub const REPORT_ZH: &str = "问题出在 `Lexer::next`：输入末尾没有换行时，它会提前一个 token 停下。\n\n\
    - **原因**：循环条件写成了 `pos < len - 1`。\n- **影响**：这类文件的最后一个 token 会丢失，12 个测试里有 3 个失败。\n\n\
    ```rust\nwhile self.pos < self.input.len() {\n    self.bump();\n}\n```\n\n其他模块没有直接调用词法分析器，改动范围可控。\n\n";

/// A turn of twelve tool steps and a report, which closes on a lead-in if it `stalls`.
pub fn ending(session: &str, turn: Turn, stalls: bool) -> Ending {
    let step = |number| {
        let (arguments, result) = (format!(r#"{{"path":"src/module_{number}.rs"}}"#), REPORT_EN[..200].to_owned());
        let call = Call { tool: "read".into(), arguments, ok: Some(true), exit: None, result };
        Entry::Step(Step { turn, text: format!("Reading module {number}."), calls: vec![call] })
    };
    let last_words = if stalls { Reply::STALL } else { Reply::DONE };
    let standing = Standing {
        session: session.into(),
        turn,
        title: format!("Fix the parser ({session})"),
        route: "mock/worker".into(),
        steps: 13,
        tool_calls: 12,
        requests: vec![Request { seq: turn.into(), text: "Fix the parser and get its tests passing.".into() }],
        ..Standing::default()
    };
    Ending {
        standing,
        history: (1..=12).map(step).collect(),
        closing: Closing { text: format!("{REPORT_EN}{last_words}"), ..Closing::default() },
        work: Some(Vec::new()),
        ..Ending::default()
    }
}

/// The `number`th ending of a long history: sessions of twenty turns, every other one of which ends on a stall.
pub fn in_history(number: usize) -> Ending {
    ending(&format!("session-{}", number / 20), number as Turn % 20 + 1, number % 40 == 39)
}
