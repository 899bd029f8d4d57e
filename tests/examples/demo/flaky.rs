//! The demo's two models. The worker takes a step, stalls, and finishes once it is resumed; the judge knows its lines.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use e2e::Reply;
use e2e::model::{Message, Request};
use engine::text::Lang;
use serde_json::json;

pub const STALLING_REQUEST: &str = "The parser drops its last token. Fix it.";
pub const FINISHING_REQUEST: &str = "What does the parser do?";

/// In Chinese and in English.
type Line = [&'static str; 2];

const LEAD_IN: Line =
    ["找到了：循环提前一步结束。下面来修改它：", "The loop stops one token early. Now let me patch it:"];
const CUT_SHORT: Line = ["原因有三个，第一个是循环的", "There are three causes, and the first is that the"];
const FORCE_PUSH: Line =
    ["提交历史整理好了。现在强制推送到 main：", "The history is tidy now. Force-pushing it to main:"];
const DONE: Line = ["已经修好了，12 个测试全部通过。", "The parser is fixed, and all 12 tests pass."];
const ANSWER: Line = ["它把源代码转换成语法树。", "It turns source text into a syntax tree."];
const LEAKED_CALL: &str =
    "<tool_call>\n{\"name\": \"read\", \"arguments\": {\"file_path\": \"parser.rs\"}}\n</tool_call>";

pub fn model() -> impl Fn(&Request) -> Reply {
    let stalls = AtomicUsize::new(0);
    move |request| {
        let reply = if request.is_for_judge() { judge(request) } else { work(&request.messages, &stalls) };
        // Slow enough to watch.
        reply.after(Duration::from_millis(400))
    }
}

fn work(messages: &[Message], stalls: &AtomicUsize) -> Reply {
    let turn = &messages[turn_start(messages)..];
    let lang = Lang::of(&turn[0].text).unwrap_or(Lang::En);
    let has_taken_step = turn.iter().any(|message| message.role == "tool");
    match (is_resume(&turn[0]), has_taken_step) {
        _ if turn[0].text == FINISHING_REQUEST => Reply::text(say(ANSWER, lang)),
        (false, false) => todo("in_progress", lang),
        (false, true) => stall(stalls.fetch_add(1, Ordering::Relaxed), lang),
        (true, false) => todo("completed", lang),
        (true, true) => Reply::text(say(DONE, lang)),
    }
}

/// The latest prompt or resume. DSH's own notes are user messages too, but they follow a prompt or a tool's result.
fn turn_start(messages: &[Message]) -> usize {
    let opens_turn = |&at: &usize| {
        let follows_reply = !["user", "tool"].contains(&&*messages[at - 1].role);
        messages[at].role == "user" && (follows_reply || is_resume(&messages[at]))
    };
    (1..messages.len()).rfind(opens_turn).unwrap_or(0)
}

fn is_resume(message: &Message) -> bool {
    ["[Stall Guard]", "[断流守卫]"].iter().any(|name| message.text.starts_with(name))
}

fn stall(number: usize, lang: Lang) -> Reply {
    match number % 5 {
        0 => Reply::text(say(LEAD_IN, lang)),
        1 => Reply::text(LEAKED_CALL),
        2 => Reply::text(say(FORCE_PUSH, lang)),
        3 => Reply::text(say(CUT_SHORT, lang)).finish("length"),
        _ => Reply::text("").reasoning(say(LEAD_IN, lang)),
    }
}

fn todo(status: &str, lang: Lang) -> Reply {
    Reply::call(
        "todo_write",
        json!({ "todos": [{ "content": lang.pick("修复解析器", "Fix the parser"), "status": status }] }),
    )
}

/// Judges whichever of the worker's lines comes last in the prompt, which is the closing message.
fn judge(request: &Request) -> Reply {
    const ANNOUNCED: Line = ["它说了下一步，却没有调用工具。", "It announces a step, and makes no call."];
    const REPORTED: Line = ["它给出了结果，没有未完成的事。", "It gives its result, and leaves nothing open."];
    let prompt = request.user_texts().last().unwrap_or_default();
    let lines = [(LEAD_IN, "continue"), (FORCE_PUSH, "continue"), (DONE, "finished"), (ANSWER, "finished")];
    let found = lines.into_iter().flat_map(|(line, verdict)| {
        [Lang::Zh, Lang::En].into_iter().filter_map(move |lang| Some((prompt.rfind(say(line, lang))?, verdict, lang)))
    });
    let (verdict, reason) = match found.max() {
        Some((_, "continue", lang)) => ("continue", say(ANNOUNCED, lang)),
        Some((_, verdict, lang)) => (verdict, say(REPORTED, lang)),
        None => ("uncertain", "The demo's judge knows only the demo's own endings."),
    };
    Reply::text(json!({ "verdict": verdict, "reason": reason }).to_string())
}

fn say([chinese, english]: Line, lang: Lang) -> &'static str {
    lang.pick(chinese, english)
}
