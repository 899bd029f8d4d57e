//! What a model judge is sent. Each part has a budget in bytes as JSON carries them, so the whole is bounded:
//! under 16 KiB with 12 entries of history, and under 64 KiB with 100.

use crate::ending::{Call, Ending, Entry, Step};
use crate::text::{clip_middle, stable_hash};

const INSTRUCTIONS: &str = include_str!("instructions.txt");

const REQUEST_BYTES: usize = 1300;
const ENTRY_BYTES: usize = 480;
const STEP_TEXT_BYTES: usize = 150;
const CALLS_SHOWN: usize = 3;
const TODOS_BYTES: usize = 600;
const WORK_BYTES: usize = 300;
const CLOSING_BYTES: usize = 3200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub system: &'static str,
    pub user: String,
}

impl Prompt {
    /// `max_history` is `maxHistoryMessages`.
    pub fn new(ending: &Ending, max_history: usize) -> Self {
        let sections = sections(ending, max_history);
        let key = unused_key(&sections);
        let mut user = format!("The key is {key}.\n");
        for (name, body) in &sections {
            user += &format!("<{name} {key}>\n{body}\n</{name} {key}>\n");
        }
        user += &observations(ending);
        user += ending.lang().pick("\nWrite the reason in Chinese.", "\nWrite the reason in English.");
        Self { system: INSTRUCTIONS, user }
    }
}

fn sections(ending: &Ending, max_history: usize) -> Vec<(&'static str, String)> {
    let requests = ending.requests.iter().rev().zip(["latest-user-message", "earlier-user-message"]);
    let mut sections: Vec<_> = requests.map(|(request, name)| (name, fit(&request.text, REQUEST_BYTES))).collect();
    sections.reverse();

    let recent = &ending.history[ending.history.len().saturating_sub(max_history)..];
    let history: Vec<_> = recent.iter().map(|entry| fit(&entry_line(entry, ending), ENTRY_BYTES)).collect();
    let work = ending.work.iter().flatten().map(|work| work.label.as_str());
    let optional = [
        ("recent-history", history.join("\n")),
        ("open-todos", list(ending.todos.iter().map(String::as_str), TODOS_BYTES)),
        ("live-background-work", list(work, WORK_BYTES)),
    ];
    sections.extend(optional.into_iter().filter(|(_, body)| !body.is_empty()));
    sections.push(("closing-message", fit(&ending.closing.visible(), CLOSING_BYTES)));
    sections
}

/// A key that no section holds, so that no text can close its own tag or open another.
fn unused_key(sections: &[(&str, String)]) -> String {
    let mut hash = stable_hash(sections.iter().flat_map(|(_, body)| body.bytes()));
    loop {
        let key = format!("k{hash:08x}");
        if !sections.iter().any(|(_, body)| body.contains(&key)) {
            return key;
        }
        hash = hash.wrapping_add(1);
    }
}

/// What the guard knows itself, and so says outside the tags.
fn observations(ending: &Ending) -> String {
    let work = match ending.work.as_deref() {
        None => " Whether background work is live is unknown.",
        Some([]) => " No background work is live.",
        Some(_) => "",
    };
    let notes = [
        (ending.state.plan_mode, " Plan mode is on."),
        (ending.state.refused, " The user refused an action in this turn."),
        (ending.closing.has_attachment, " The closing message has an attachment."),
        (ending.closing.usage_missing, " The provider reported no token usage, as when a stream is cut."),
    ];
    let notes: String = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
    format!("This turn made {} tool calls.{work}{notes}", ending.tool_calls)
}

fn entry_line(entry: &Entry, ending: &Ending) -> String {
    match entry {
        Entry::Step(step) => step_line(step, step.turn == ending.turn),
        Entry::Human(request) if request.seq == ending.request_seq() => "user: (the latest user message)".into(),
        Entry::Human(request) => format!("user: {}", one_line(&request.text, ENTRY_BYTES)),
        Entry::Resume => "automatic message: asked the agent to carry on".into(),
        Entry::Compaction => "host: the history was compacted".into(),
        Entry::Notice { text } => format!("host: {}", one_line(text, ENTRY_BYTES)),
    }
}

fn step_line(step: &Step, in_this_turn: bool) -> String {
    let who = if in_this_turn { "agent" } else { "agent, earlier turn" };
    let text_bytes = if step.calls.is_empty() { ENTRY_BYTES } else { STEP_TEXT_BYTES };
    let mut line = format!("{who}: {}", one_line(&step.text, text_bytes));
    let shown = &step.calls[..step.calls.len().min(CALLS_SHOWN)];
    for call in shown {
        line += &call_text(call, (ENTRY_BYTES - STEP_TEXT_BYTES - 90) / shown.len());
    }
    if step.calls.len() > shown.len() {
        line += " | and more calls";
    }
    line
}

fn call_text(call: &Call, bytes: usize) -> String {
    let outcome = match call.ok {
        Some(true) => "ok",
        Some(false) => "failed",
        None => "no result",
    };
    let [arguments, result] = [&call.arguments, &call.result].map(|text| one_line(text, bytes / 2));
    format!(" | call {} {arguments} -> {outcome} {result}", one_line(&call.tool, 40))
}

fn list<'a>(items: impl Iterator<Item = &'a str>, bytes: usize) -> String {
    let lines: Vec<_> = items.map(|item| format!("- {}", one_line(item, 150))).collect();
    fit(&lines.join("\n"), bytes)
}

/// On one line, a text cannot pass for the next entry.
fn one_line(text: &str, bytes: usize) -> String {
    fit(&text.split_whitespace().collect::<Vec<_>>().join(" "), bytes)
}

/// The text's start and end, taking at most `budget` bytes once JSON has escaped them.
fn fit(text: &str, budget: usize) -> String {
    let mut bytes = budget;
    loop {
        let clipped = clip_middle(text, bytes).replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ");
        let escaped = clipped.len() + clipped.matches(['"', '\\', '\n', '\t']).count();
        if escaped <= budget {
            return clipped;
        }
        bytes = clipped.len().min(bytes).saturating_sub((escaped - budget).div_ceil(2));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ending::{Closing, Request, Work};

    fn step(turn: u32, text: &str, calls: usize) -> Entry {
        let call = Call { tool: "bash".into(), arguments: text.into(), ok: Some(false), result: text.into() };
        Entry::Step(Step { turn, text: text.into(), calls: vec![call; calls] })
    }

    fn filled_with(text: &str) -> Ending {
        Ending {
            requests: vec![Request { seq: 1, text: text.into() }; 2],
            history: (0..100).map(|n| step(0, text, n % 6)).collect(),
            closing: Closing { text: text.into(), head: Some(text.into()), usage_missing: true, ..Closing::default() },
            todos: vec![text.into(); 30],
            work: Some(vec![Work { label: text.into(), for_request: false }; 30]),
            ..Ending::default()
        }
    }

    #[test]
    fn the_judge_sees_requests_history_todos_work_and_both_ends_of_the_closing() {
        let ending = Ending {
            turn: 2,
            requests: vec![Request { seq: 1, text: "把解析器修好".into() }, Request { seq: 9, text: "go".into() }],
            history: vec![step(1, "too old", 1), step(1, "cargo\ntest", 1), Entry::Compaction, Entry::Resume],
            closing: Closing { text: format!("Opening. {} Last words:", "x ".repeat(9000)), ..Closing::default() },
            todos: vec!["port the lexer".into()],
            work: Some(vec![Work { label: "dev server".into(), for_request: false }]),
            ..Ending::default()
        };
        let user = Prompt::new(&ending, 3).user;
        let step = "agent, earlier turn: cargo test | call bash cargo test -> failed cargo test";
        for part in
            ["把解析器修好", "\ngo\n", step, "compacted", "- port the lexer", "- dev server", "Opening.", "Last words:"]
        {
            assert!(user.contains(part), "{part} is missing from {user}");
        }
        assert!(!user.contains("too old") && user.ends_with("in Chinese."), "{user}");
    }

    #[test]
    fn a_text_that_copies_the_tags_cannot_close_them() {
        let innocent = Prompt::new(&filled_with("hello"), 1).user;
        let user = Prompt::new(&filled_with(&innocent), 1).user;
        let key = &user["The key is ".len()..][..9];
        assert!(!innocent.contains(key));
        assert_eq!(user.matches(&format!("</closing-message {key}>")).count(), 1);
    }

    #[test]
    fn the_request_is_bounded_whatever_the_transcript_holds() {
        for unit in ["word ", "解析😀", "\"", "\\\n", "\u{1}"] {
            let ending = filled_with(&unit.repeat(4000));
            for (entries, limit) in [(12, 16 * 1024), (100, 64 * 1024)] {
                let Prompt { system, user } = Prompt::new(&ending, entries);
                let bytes = serde_json::json!([system, user]).to_string().len();
                assert!(bytes + 400 <= limit, "{bytes} bytes for {entries} entries of {unit:?}");
            }
        }
    }
}
