//! The JSON lines between the shim and this process. A test writes the shim's types, `messages.d.ts`, from these.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use engine::ending::{CallId, Ending, SessionId, Standing, Turn};
use engine::hook::Hook;
use engine::job::{Detour, Pending};
use engine::lookout::Batch;
use engine::privacy::mask_json;
use engine::provider_error::Failure;
use engine::session::{CheckResult, HostAction, Inquiry, SendResult};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

pub const VERSION: u32 = 3;
/// Above the largest ending that the shim can build.
pub const MAX_LINE_BYTES: usize = 4 << 20;

pub type RequestId = u64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ToChild {
    /// The first line.
    Init(Init),
    TurnStart {
        session: SessionId,
        turn: Turn,
    },
    /// Repeated to every new child until it is settled.
    TurnEnd {
        ending: Box<Ending>,
    },
    /// Background work has ended without waking the agent.
    WorkEnd {
        ending: Box<Ending>,
    },
    Title {
        session: SessionId,
        title: String,
    },
    /// An open turn is about to take another step. Answered with `watch`.
    Stepping {
        standing: Box<Standing>,
    },
    /// An open turn calls the model. The first call of a turn is answered with `watch`.
    Calling {
        call: CallId,
        standing: Box<Standing>,
    },
    /// A few times a second while text comes, and once a second while nothing does.
    Streamed {
        session: SessionId,
        call: CallId,
        #[serde(flatten)]
        batch: Batch,
    },
    /// The host has given up on a call, and the turn waits for an `order`.
    CallFailed {
        call: CallId,
        standing: Box<Standing>,
        failure: Failure,
    },
    /// A call of an open turn waits for the user's answer or approval. When it has got it, `stepping` follows.
    Prompting {
        standing: Box<Standing>,
        call: CallId,
        prompt: Pending,
    },
    /// A tool call has shown no sign of life for the limit. Should it show one after all, `stepping` follows.
    ToolIdle {
        standing: Box<Standing>,
        call: CallId,
        label: String,
        seconds: u32,
    },
    /// A stream has ended, and its tool calls wait until any order for it has come. Answered with `read`.
    StreamEnd {
        session: SessionId,
        call: CallId,
    },
    /// An `order` came after its call or turn had ended.
    Missed {
        session: SessionId,
        turn: Turn,
    },
    /// All archived sessions for a new child, and after that those that join them.
    Archived {
        sessions: Vec<SessionId>,
    },
    Unarchived {
        session: SessionId,
    },
    Branched {
        session: SessionId,
        from: SessionId,
    },
    /// `/guard` was typed. Answered with `commanded`.
    Command {
        id: RequestId,
        standing: Box<Standing>,
        typed: String,
    },
    /// Whether the host has each hook, of those that are known so far.
    Hooks {
        present: BTreeMap<Hook, bool>,
    },
    /// The host has started all its plugins. `panel` is where a browser finds the guard's, if there is one.
    Booted {
        panel: Option<String>,
    },
    ModelsChanged,
    /// Answers `models` and `complete`.
    Reply {
        id: RequestId,
        #[ts(as = "Replied")]
        result: Value,
    },
    /// Answers `resume`.
    Resumed {
        session: SessionId,
        turn: Turn,
        result: SendResult,
    },
    /// Answers `check`.
    Checked {
        session: SessionId,
        turn: Turn,
        command: String,
        result: CheckResult,
    },
    /// Answered with `admit`.
    AtGate(GatedCall),
    /// Answers `inspect` with the last turn's ending, or none for a session that is gone or has no turn.
    Inspected {
        session: SessionId,
        inquiry: Inquiry,
        ending: Option<Box<Ending>>,
    },
    Ping,
    /// The last line of a host that shuts down or reloads the plugin. One that crashes does not send it.
    Stopping,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Init {
    pub protocol: u32,
    /// The row's `config`, as written.
    #[serde(default)]
    #[ts(type = "unknown")]
    pub config: Value,
    pub data_dir: PathBuf,
    pub secret: String,
    pub host_pid: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum FromChild {
    /// The panel listens on this loopback port.
    Ready {
        protocol: u32,
        port: u16,
    },
    /// The result is a list of [`HostModel`].
    Models {
        id: RequestId,
    },
    /// The result is whether DSH would ask the user for an approval, in that session or else in a new one.
    Approvals {
        id: RequestId,
        session: Option<SessionId>,
    },
    /// The result is a [`Completed`]. The shim leaves out an effort that the model does not offer.
    Complete {
        id: RequestId,
        provider: String,
        model: String,
        reasoning_effort: String,
        system: String,
        prompt: String,
    },
    Abort {
        id: RequestId,
    },
    /// What the engine has decided for a session.
    Act {
        session: SessionId,
        action: HostAction,
    },
    /// The sessions that a fallback may have stuck to. Every child sends this once, at its start.
    Detours {
        detours: Vec<(SessionId, Detour)>,
    },
    /// The ending cannot be stored for now, and a headless run is not to wait for that.
    Release {
        session: SessionId,
    },
    Read {
        session: SessionId,
        call: CallId,
    },
    Commanded {
        id: RequestId,
        ok: bool,
        text: String,
    },
    Pong,
}

/// A call of a gated job, before it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct GatedCall {
    pub id: RequestId,
    /// Of the job's own session, also for a subagent's call.
    pub standing: Box<Standing>,
    pub tool: String,
    #[ts(type = "unknown")]
    pub arguments: Value,
    pub cwd: String,
    pub allowed: Vec<String>,
}

#[derive(TS)]
#[ts(untagged)]
pub enum Replied {
    Models(Vec<HostModel>),
    Completed(Completed),
    Approvals(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct HostModel {
    pub provider: String,
    pub id: String,
    pub name: String,
    pub efforts: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Completed {
    pub text: String,
    /// The model did not come to its own end.
    pub cut_short: bool,
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub failure: Option<Failure>,
}

impl ToChild {
    pub fn standing_mut(&mut self) -> Option<&mut Standing> {
        use ToChild::*;
        match self {
            TurnEnd { ending } | WorkEnd { ending } | Inspected { ending: Some(ending), .. } => Some(ending),
            Stepping { standing } | Calling { standing, .. } | CallFailed { standing, .. } => Some(standing),
            Prompting { standing, .. } | ToolIdle { standing, .. } => Some(standing),
            _ => None,
        }
    }
}

/// A line that is skipped. The lines after it are read as usual.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLine {
    #[error("a line from the host is longer than {MAX_LINE_BYTES} bytes")]
    TooLong,
    /// Only the place is kept: serde's own message may quote the line, and `init` holds secrets.
    #[error("a line from the host is malformed or not of this protocol, at column {0}")]
    Malformed(usize),
}

/// The next message, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Result<ToChild, BadLine>>> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        if input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            return Ok(Some(Err(BadLine::TooLong)));
        }
    }
    Ok(Some(parse(&line).map_err(|error| BadLine::Malformed(error.column()))))
}

/// All text enters here, so here alone its secrets are masked.
fn parse(line: &[u8]) -> serde_json::Result<ToChild> {
    let mut json: Value = serde_json::from_slice(line)?;
    // The settings must stay as they are. A stream and a call at the gate are looked at as they are, and not kept.
    if !matches!(json["type"].as_str(), Some("init" | "streamed" | "at_gate")) {
        mask_json(&mut json);
    }
    serde_json::from_value(json)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(mut input: &[u8]) -> Vec<Result<ToChild, BadLine>> {
        std::iter::from_fn(|| read(&mut input).unwrap()).collect()
    }

    #[derive(Default)]
    struct Declarations(BTreeMap<String, String>);

    impl ts_rs::TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            let config = ts_rs::Config::new().with_large_int("number");
            if T::output_path().is_some() && self.0.insert(T::ident(&config), T::decl(&config)).is_none() {
                T::visit_dependencies(self);
            }
        }
    }

    #[test]
    fn the_shim_has_the_present_types() {
        let mut types = Declarations::default();
        ts_rs::TypeVisitor::visit::<ToChild>(&mut types);
        ts_rs::TypeVisitor::visit::<FromChild>(&mut types);
        let comment = regex::Regex::new(r"(?s)\s*/\*\*.*?\*/\s*").unwrap();
        let lines: String =
            types.0.values().map(|text| format!("export {}\n", comment.replace_all(text, " "))).collect();
        let expected = format!("// Written from server/src/protocol.rs, which explains each message.\n{lines}");
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../plugin-manifest/host/messages.d.ts");
        if std::env::var_os("UPDATE_TYPES").is_some() {
            std::fs::write(path, &expected).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == expected, "run this test again with UPDATE_TYPES=1");
    }

    #[test]
    fn a_secret_is_masked_as_it_enters_but_not_in_the_settings() {
        let url = format!("postgres://app:{}@db.invalid/shop", "hunter2".repeat(2));
        let title = serde_json::json!({ "type": "title", "session": "s", "title": url }).to_string();
        assert!(!format!("{:?}", parse(title.as_bytes()).unwrap()).contains("hunter2"));
        let init = serde_json::json!({ "type": "init", "protocol": 3, "config": url, "dataDir": "", "secret": "", "hostPid": 1 });
        assert!(format!("{:?}", parse(init.to_string().as_bytes()).unwrap()).contains(&url));
    }

    #[test]
    fn a_bad_line_costs_that_line_alone() {
        let ping = br#"{"type":"ping"}"#;
        let long = vec![b' '; MAX_LINE_BYTES + 1];
        let input = [&long, &b"x\n"[..], ping, b"\r\n\n\xff{\n", br#"{"type":"new"}"#, b"\n", ping].concat();
        let read: Vec<_> =
            read_all(&input).into_iter().map(|line| line.map_err(|bad| bad == BadLine::TooLong)).collect();
        assert_eq!(read, [Err(true), Ok(ToChild::Ping), Err(false), Err(false), Ok(ToChild::Ping)]);
    }
}
