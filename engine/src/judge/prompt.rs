//! What a model judge is sent. Each part has a budget in bytes as JSON carries them, so the whole is bounded: 6 KiB
//! with 12 entries of history, and 80 bytes more for each further one. What changes least comes first, for the
//! provider's cache.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::ending::{Call, Ending, Entry, Step};
use crate::text::{clip_middle, pattern, stable_hash};

const INSTRUCTIONS: &str = include_str!("instructions.txt");

/// Leaves room in 6 KiB for the rest of the call's body.
const PROMPT_BYTES: usize = 5950;
const USUAL_ENTRIES: usize = 12;
const REQUEST_BYTES: [usize; 2] = [600, 200];
/// How a turn ended shows in its last entries, so those get more room.
const LATEST_ENTRIES: usize = 3;
const LATEST_ENTRY_BYTES: usize = 190;
const ENTRY_BYTES: usize = 78;
const CALLS_SHOWN: usize = 2;
const TODOS_BYTES: usize = 160;
const WORK_BYTES: usize = 80;
/// The closing message gets what the other parts leave, up to this.
const CLOSING_BYTES: usize = 3200;
const CLOSING_TAG: &str = "closing-message";

/// An argument's name with the punctuation around it. Long arguments arrive clipped, so a JSON parser would refuse them.
static ARGUMENT_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)["}\]]*[,{][\s{]*"(?<name>[\w-]+)":\s*(?<quote>")?"#));

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub system: &'static str,
    pub user: String,
}

type Section = (&'static str, String);

impl Prompt {
    /// `max_history` is `maxHistoryMessages`.
    pub fn new(ending: &Ending, max_history: usize) -> Self {
        let mut sections = context(ending, max_history);
        let limit = PROMPT_BYTES + max_history.saturating_sub(USUAL_ENTRIES) * (ENTRY_BYTES + 2);
        sections.push((CLOSING_TAG, String::new()));
        let room = limit.saturating_sub(escaped_len(INSTRUCTIONS) + escaped_len(&user_text(ending, &sections)));
        sections.pop();
        sections.push((CLOSING_TAG, fit(&ending.closing.visible(), room.min(CLOSING_BYTES))));
        Self { system: INSTRUCTIONS, user: user_text(ending, &sections) }
    }
}

fn user_text(ending: &Ending, sections: &[Section]) -> String {
    let key = unused_key(ending, sections);
    let mut user = format!("The key is {key}.\n");
    for (name, body) in sections {
        user += &format!("<{name} {key}>\n{body}\n</{name} {key}>\n");
    }
    user + &observations(ending)
        + ending.lang().pick("\nWrite the reason in Chinese.", "\nWrite the reason in English.")
}

fn context(ending: &Ending, max_history: usize) -> Vec<Section> {
    let requests = ending.requests.iter().rev().zip(["request", "earlier-request"]).zip(REQUEST_BYTES);
    let mut sections: Vec<_> = requests.map(|((request, name), bytes)| (name, fit(&request.text, bytes))).collect();
    sections.reverse();

    let recent = &ending.history[ending.history.len().saturating_sub(max_history)..];
    let line = |(index, entry)| {
        let bytes = if index + LATEST_ENTRIES >= recent.len() { LATEST_ENTRY_BYTES } else { ENTRY_BYTES };
        fit(&entry_line(entry, ending, bytes), bytes)
    };
    let work = ending.work.iter().flatten().map(|work| work.label.as_str());
    let optional = [
        ("history", recent.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")),
        ("open-todos", list(ending.todos.iter().map(String::as_str), TODOS_BYTES)),
        ("live-work", list(work, WORK_BYTES)),
    ];
    sections.extend(optional.into_iter().filter(|(_, body)| !body.is_empty()));
    sections
}

/// A key that no section holds, so that no text can close its own tag or open another. It stays the same for a
/// request, so that a later check of the same job begins with the same bytes.
fn unused_key(ending: &Ending, sections: &[Section]) -> String {
    let mut hash = stable_hash(ending.request().bytes());
    loop {
        let key = format!("k{:05x}", hash % 0x10_0000);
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

fn entry_line(entry: &Entry, ending: &Ending, bytes: usize) -> String {
    match entry {
        Entry::Step(step) => step_line(step, step.turn == ending.turn, bytes),
        Entry::Human(request) if request.seq == ending.request_seq() => "user: (the request)".into(),
        Entry::Human(request) => format!("user: {}", one_line(&request.text, bytes)),
        Entry::Resume => "automatic message: asked the agent to carry on".into(),
        Entry::Compaction => "host: the history was compacted".into(),
        Entry::Notice { text } => format!("host: {}", one_line(text, bytes)),
    }
}

/// With little room, a step shows what it called and how that went, and not what it said or got.
fn step_line(step: &Step, in_this_turn: bool, bytes: usize) -> String {
    let who = if in_this_turn { "agent:" } else { "agent, earlier turn:" };
    let is_latest = bytes > ENTRY_BYTES;
    let shown = &step.calls[..step.calls.len().min(if is_latest { CALLS_SHOWN } else { 1 })];
    let text_bytes = if shown.is_empty() { bytes } else { bytes / 4 };
    let mut line = who.to_owned();
    if !step.text.is_empty() && (is_latest || shown.is_empty()) {
        line += &format!(" {}", one_line(&step.text, text_bytes));
    }
    let more = match step.calls.len() - shown.len() {
        0 => String::new(),
        calls => format!(" +{calls} calls"),
    };
    let room = bytes.saturating_sub(escaped_len(&line) + more.len());
    line + &shown.iter().map(|call| call_text(call, room / shown.len(), is_latest)).collect::<String>() + &more
}

fn call_text(call: &Call, bytes: usize, with_result: bool) -> String {
    let outcome = match (call.exit, call.ok) {
        (Some(status), _) => &format!("exit {status}"),
        (None, Some(true)) => "ok",
        (None, Some(false)) => "failed",
        (None, None) => "no result",
    };
    let tool = one_line(&call.tool, 24);
    let room = bytes.saturating_sub(tool.len() + outcome.len() + " [  -> ] ".len());
    let result = if with_result { format!(" {}", one_line(&call.result, room / 2)) } else { String::new() };
    let arguments = arguments_text(&call.arguments, room.saturating_sub(escaped_len(&result)));
    format!(" [{tool} {arguments} -> {outcome}{result}]")
}

/// The first value is as a rule the file or the command, so the others get only the room that it leaves. A text value
/// goes without its name.
fn arguments_text(json: &str, bytes: usize) -> String {
    let values = ARGUMENT_NAME.replace_all(json, |found: &Captures| match found.name("quote") {
        Some(_) => "\n".to_owned(),
        None => format!("\n{}=", &found["name"]),
    });
    let values = values.trim().trim_matches(['{', '"', '}']);
    let (first, others) = values.split_once('\n').unwrap_or((values, ""));
    let first = one_line(first, bytes);
    let others = one_line(others, bytes.saturating_sub(escaped_len(&first) + 1));
    format!("{first} {others}").trim_end().to_owned()
}

fn list<'a>(items: impl Iterator<Item = &'a str>, bytes: usize) -> String {
    let lines: Vec<_> = items.map(|item| format!("- {}", one_line(item, 70))).collect();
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
        let escaped = escaped_len(&clipped);
        if escaped <= budget {
            return clipped;
        }
        if bytes == 0 {
            return String::new();
        }
        bytes = clipped.len().min(bytes).saturating_sub((escaped - budget).div_ceil(2));
    }
}

fn escaped_len(text: &str) -> usize {
    text.len() + text.matches(['"', '\\', '\n', '\t']).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ending::{Closing, Request, Standing, Work};

    fn step(turn: u32, text: &str, calls: usize) -> Entry {
        let call =
            Call { tool: "bash".into(), arguments: text.into(), ok: Some(false), exit: None, result: text.into() };
        Entry::Step(Step { turn, text: text.into(), calls: vec![call; calls] })
    }

    fn filled_with(text: &str) -> Ending {
        Ending {
            standing: Standing { requests: vec![Request { seq: 1, text: text.into() }; 2], ..Standing::default() },
            history: (0..100).map(|n| step(0, text, n % 6)).collect(),
            closing: Closing { text: text.into(), head: Some(text.into()), usage_missing: true, ..Closing::default() },
            todos: vec![text.into(); 30],
            work: Some(vec![Work { label: text.into(), for_request: false, ..Default::default() }; 30]),
            ..Ending::default()
        }
    }

    #[test]
    fn a_command_is_shown_with_its_exit_status() {
        let call = Call { tool: "bash".into(), ok: Some(true), exit: Some(23), ..Call::default() };
        assert!(call_text(&call, 80, false).ends_with("-> exit 23]"));
    }

    #[test]
    fn the_judge_sees_requests_history_todos_work_and_both_ends_of_the_closing() {
        let requests = vec![Request { seq: 1, text: "把解析器修好".into() }, Request { seq: 9, text: "go".into() }];
        let ending = Ending {
            standing: Standing { turn: 2, requests, ..Standing::default() },
            history: vec![step(1, "too old", 1), step(1, "cargo\ntest", 1), Entry::Compaction, Entry::Resume],
            closing: Closing { text: format!("Opening. {} Last words:", "x ".repeat(9000)), ..Closing::default() },
            todos: vec!["port the lexer".into()],
            work: Some(vec![Work { label: "dev server".into(), for_request: false, ..Default::default() }]),
            ..Ending::default()
        };
        let user = Prompt::new(&ending, 3).user;
        let step = "agent, earlier turn: cargo test [bash cargo test -> failed cargo test]";
        for part in
            ["把解析器修好", "\ngo\n", step, "compacted", "- port the lexer", "- dev server", "Opening.", "Last words:"]
        {
            assert!(user.contains(part), "{part} is missing from {user}");
        }
        assert!(!user.contains("too old") && user.ends_with("in Chinese."), "{user}");
    }

    #[test]
    fn every_step_shows_the_file_or_command_that_it_was_about() {
        let long = "words ".repeat(40);
        let calls = [
            (r#"{"file_path":"src/lexer/tokens.rs","offset":120,"limit":40}"#.into(), "src/lexer/tokens.rs offset=120"),
            (format!(r#"{{"file_path":"文档/安装.md","content":"{long} […] {long}"}}"#), "文档/安装.md words"),
            (format!(r#"{{ "command": "npm test -- lexer", "description": "{long}" }}"#), "npm test -- lexer words"),
            (format!(r#"{{"path":"/{}src/main.rs","limit":5}}"#, "deep/".repeat(30)), "/src/main.rs -> ok"),
            (r#"{"command":"echo {\"a\":1} > b"}"#.into(), r#"[tool echo {\"a\":1} > b -> ok"#),
            (r#"{"todos":[{"content":"port it"},{"content":"test it"}]}"#.into(), "port it test it"),
            ("not JSON".into(), "[tool not JSON -> ok"),
        ];
        for (arguments, expected) in calls {
            let call = Call { tool: "tool".into(), arguments, ok: Some(true), exit: None, result: long.clone() };
            let step = Entry::Step(Step { turn: 0, text: long.clone(), calls: vec![call] });
            let user = Prompt::new(&Ending { history: vec![step; 12], ..Ending::default() }, 12).user;
            assert_eq!(user.matches(expected).count(), 12, "{expected} in {user}");
        }
    }

    #[test]
    fn two_checks_of_one_job_begin_alike() {
        let first = Ending { history: vec![step(0, "ls", 1)], ..filled_with("fix it") };
        let second = Ending { history: vec![step(0, "make", 1)], closing: Closing::default(), ..first.clone() };
        let [first, second] = [first, second].map(|ending| Prompt::new(&ending, 12).user);
        assert_eq!(first.split_once("<history").unwrap().0, second.split_once("<history").unwrap().0);
    }

    #[test]
    fn a_text_that_copies_the_tags_cannot_close_them() {
        let innocent = Prompt::new(&filled_with("hello"), 1).user;
        let closing = Closing { text: innocent.clone(), ..Closing::default() };
        let user = Prompt::new(&Ending { closing, ..filled_with("hello") }, 1).user;
        let key = &user["The key is ".len()..][..6];
        assert!(!innocent.contains(key));
        assert_eq!(user.matches(&format!("</closing-message {key}>")).count(), 1);
    }

    #[test]
    fn the_request_is_bounded_whatever_the_transcript_holds() {
        for unit in ["word ", "解析😀", "\"", "\\\n", "\u{1}"] {
            let ending = filled_with(&unit.repeat(4000));
            for (entries, limit) in [(12, 6 * 1024), (100, 13 * 1024)] {
                let Prompt { system, user } = Prompt::new(&ending, entries);
                let bytes = serde_json::json!([system, user]).to_string().len();
                assert!(bytes + 150 <= limit, "{bytes} bytes for {entries} entries of {unit:?}");
                let closing = user.split(CLOSING_TAG).nth(1).unwrap();
                assert!(escaped_len(closing) >= 900, "the closing message has only {} bytes", closing.len());
            }
        }
    }
}
