//! The protocol reader on any bytes, and what the engine does with every message that it lets through.

#![no_main]

// Included by path, since depending on the server would build the whole panel with coverage counters.
#[allow(dead_code)]
#[path = "../../../server/src/protocol.rs"]
mod protocol;

use std::sync::LazyLock;

use engine::config::{Config, Edits, Layer, Resolved};
use engine::incident::Trouble;
use engine::job::{Harm, HeldStep};
use engine::provider_error::ProviderError;
use engine::session::{Context, Event, HostEvent, Session, UserEvent};
use protocol::ToChild;

static CONFIG: LazyLock<Config> = LazyLock::new(|| {
    let row = serde_json::json!({"watchMode": "regex", "watchRegex": "^(?!magpie/)", "mode": "overnight"});
    Config::read(&Layer::read(&row).values).expect("a valid row")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = [bytes, b"\n{\"type\":\"ping\"}\n"].concat();
    let mut rest = &input[..];
    let lines: Vec<_> = std::iter::from_fn(|| protocol::read(&mut rest).expect("a slice cannot fail")).collect();

    let written = input.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    assert_eq!(lines.len(), written.count(), "a line was lost or split");
    assert_eq!(lines.last(), Some(&Ok(ToChild::Ping)), "a line spoilt the next");

    let mut session = Session::default();
    for event in lines.into_iter().flatten().filter_map(event) {
        let context = Context { config: Some(&CONFIG), all_paused: false, now: 0 };
        session.handle(&event, context).expect("only a click is ever refused");
    }
});

fn event(message: ToChild) -> Option<Event> {
    let event = match message {
        ToChild::Init(init) => {
            Resolved::new(&Layer::read(&init.config), &Edits::default());
            return None;
        }
        ToChild::Command { standing, typed, .. } => return Some(UserEvent::Command(standing, typed).into()),
        ToChild::TurnStart { turn, .. } => HostEvent::TurnStarted(turn),
        ToChild::TurnEnd { ending } => HostEvent::TurnEnded(ending),
        ToChild::WorkEnd { ending } => HostEvent::WorkEnded(ending),
        ToChild::Title { title, .. } => HostEvent::Titled(title),
        ToChild::Inspected { inquiry, ending, .. } => HostEvent::Found(inquiry, ending),
        ToChild::Stepping { standing } | ToChild::Calling { standing, .. } => HostEvent::Stepped(standing),
        ToChild::CallFailed { call, standing, failure } => {
            HostEvent::Troubled(standing, call, Trouble::Error { error: ProviderError::of(&failure, 0) })
        }
        ToChild::ToolIdle { standing, call, label, seconds } => {
            HostEvent::Troubled(standing, call, Trouble::IdleTool { label, seconds })
        }
        ToChild::Prompting { standing, call, prompt } => HostEvent::Prompting(standing, call, prompt),
        ToChild::AtGate(call) => {
            HostEvent::AboutToHarm(call.standing, call.id, HeldStep::new(&call.arguments.to_string(), Harm::Unparsed))
        }
        ToChild::Missed { turn, .. } => HostEvent::Missed(turn),
        ToChild::Resumed { turn, result, .. } => HostEvent::Answered(turn, result),
        ToChild::Checked { turn, result, .. } => HostEvent::Checked(turn, result),
        _ => return None,
    };
    Some(event.into())
}
