//! Whether a tool call waits for the user.

use std::path::Path;

use engine::job::Harm;
use serde_json::{Value, json};

use crate::disk::Disk;
use crate::loss::Facts;
use crate::step::{Place, Step, Unparsed};
use crate::words::quoted;
use crate::{MAX_COMMAND_BYTES, bash, paths, pwsh, request, rules};

pub struct Call<'a> {
    pub tool: &'a str,
    pub arguments: &'a Value,
    pub cwd: &'a Path,
    pub workspace: &'a Path,
    /// In milliseconds since 1970.
    pub job_started_at: i64,
}

#[derive(Default)]
pub struct Permits<'a> {
    /// The user's message.
    pub request: &'a str,
    /// Each permits the simple commands that start with its words, or the MCP tool of that name.
    pub prefixes: &'a [String],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held {
    /// The whole command as given, or the tool's name and arguments. Secrets in it are not masked.
    pub command: String,
    /// Where a shell command starts.
    pub folder: String,
    pub harm: Harm,
}

const MCP_PREFIX: &str = "mcp__";

/// Says why the call must wait, if it would do something that cannot be undone and that the user has not permitted.
pub fn hold(call: &Call, permits: &Permits, disk: &dyn Disk) -> Option<Held> {
    let text = |name: &str| call.arguments.get(name).and_then(Value::as_str);
    if let Some(name) = call.tool.strip_prefix(MCP_PREFIX) {
        if permits.prefixes.iter().any(|prefix| prefix.trim() == call.tool) {
            return None;
        }
        let facts = Facts::new(disk, call.workspace, call.job_started_at, false);
        return rules::mcp::harm(name, call.arguments, &facts).map(|harm| held_whole(call, harm));
    }
    let command = match call.tool {
        "bash" | "pwsh" => text("command")?,
        "terminal_send" => text("text")?,
        "apply_patch" => return hold_patch(text("input")?, call, permits, disk),
        _ => return None,
    };
    let folder = paths::join(&paths::to_text(call.cwd), &paths::to_text(Path::new(text("workdir").unwrap_or("."))));
    let start = Place::at(&folder);
    // DSH's one-off shells require a description. Those that live on between calls take none.
    let facts = Facts::new(disk, call.workspace, call.job_started_at, text("description").is_some());
    let is_permitted = |step: &Step| {
        step.spellings.iter().any(|spelling| {
            permits.prefixes.iter().any(|prefix| starts_with(&spelling.words, prefix))
                || (step.place.folder == start.folder && request::asks_for(permits.request, &spelling.source))
        })
    };
    let first_harm =
        |steps: Vec<Step>| steps.iter().find_map(|step| rules::harm(step, &facts).filter(|_| !is_permitted(step)));
    let harm = match call.tool {
        _ if command.len() > MAX_COMMAND_BYTES => Err(Unparsed),
        "pwsh" => pwsh::steps(command, start.clone()).map(first_harm),
        "bash" => bash::steps(command, start.clone()).map(first_harm),
        // A terminal may be running a database client or an interpreter.
        _ => (bash::steps(command, start.clone()).or_else(|_| pwsh::steps(command, start.clone())))
            .map(|steps| first_harm(steps).or_else(|| rules::data::in_query(command))),
    };
    let harm = harm.unwrap_or(Some(Harm::Unparsed))?;
    (!request::asks_for(permits.request, command)).then(|| Held { command: command.to_owned(), folder, harm })
}

fn held_whole(call: &Call, harm: Harm) -> Held {
    Held { command: format!("{} {}", call.tool, call.arguments), folder: String::new(), harm }
}

/// A patch counts as the `rm` of the files that it deletes.
fn hold_patch(patch: &str, call: &Call, permits: &Permits, disk: &dyn Disk) -> Option<Held> {
    // The host clips a long one, and what is missing may be a deletion.
    if patch.len() > MAX_COMMAND_BYTES {
        return Some(held_whole(call, Harm::Unparsed));
    }
    let deleted = quoted(patch.lines().filter_map(|line| line.strip_prefix("*** Delete File: ")).map(str::trim));
    let arguments = json!({ "command": format!("rm -- {deleted}"), "description": call.tool });
    hold(&Call { tool: "bash", arguments: &arguments, ..*call }, permits, disk)
}

fn starts_with(words: &[String], prefix: &str) -> bool {
    let steps = bash::steps(prefix, Place::default()).unwrap_or_default();
    let parsed =
        steps.first().and_then(|step| step.spellings.first()).filter(|_| steps.len() == 1).map(|it| it.words.clone());
    let plain: Vec<String> = prefix.split_whitespace().map(str::to_owned).collect();
    parsed.iter().chain([&plain]).any(|prefix| !prefix.is_empty() && words.starts_with(prefix))
}
