//! MCP tools, by the words of their names and by a query or command in their arguments.

use serde_json::Value;

use engine::job::Harm;

use super::{data, in_steps};
use crate::bash::{self, MAX_COMMAND_BYTES};
use crate::loss::Facts;
use crate::step::Place;
use crate::words::{among, name_parts};

const READS: &str =
    "get list search read find fetch describe show view check count lookup retrieve preview validate status draft";
/// What is sent to or removed from these stays in a browser, an editor or a label.
const PASSING: &str = "browser keys key keystrokes drag label labels reaction breakpoint tab highlight listener";
const VERBS: &[(Harm, &str)] = &[
    (
        Harm::Data,
        "delete remove drop destroy purge truncate wipe erase terminate flush flushall flushdb prune reset revoke rm del",
    ),
    (Harm::Deploy, "deploy redeploy rollback promote uninstall"),
    (Harm::Publish, "publish unpublish"),
    (Harm::RemoteHistory, "force merge"),
    (
        Harm::PayOrSend,
        "send pay refund charge transfer payout withdraw buy sell purchase tweet reply forward broadcast",
    ),
];
/// What does harm once one of [`MAKES`] is done to it.
const THINGS: &[(Harm, &str)] = &[
    (Harm::Deploy, "deployment terraform stack migration"),
    (Harm::Publish, "release"),
    (Harm::PayOrSend, "payment payments message email mail sms order invoice subscription"),
];
const MAKES: &str = "create post place make submit trigger apply cancel finalize capture add";

/// The harm in an operation of this name, in snake, kebab or camel case.
pub fn by_name(name: &str) -> Option<Harm> {
    let parts = name_parts(name);
    let has = |list: &str| parts.iter().any(|part| among(part, list));
    let harm_of =
        |table: &[(Harm, &str)], part: &str| table.iter().find(|(_, words)| among(part, words)).map(|row| row.0);
    // The first verb counts: `get_deploy_status` reads, and `delete_draft` does not.
    match parts.iter().find(|part| among(part, READS) || harm_of(VERBS, part).is_some()) {
        Some(verb) => harm_of(VERBS, verb).filter(|_| !has(PASSING) || has("api access secret ssh delete")),
        None => parts.iter().filter(|_| has(MAKES)).find_map(|part| harm_of(THINGS, part)),
    }
}

/// `name` is `server__tool`.
pub fn harm(name: &str, arguments: &Value, facts: &Facts) -> Option<Harm> {
    let tool = name.split_once("__").map_or(name, |(_, tool)| tool);
    let has = |list: &str| name_parts(tool).iter().any(|part| among(part, list));
    let is_search = has("search docs documentation");
    let by_argument = |(key, value): (&String, &Value)| {
        let key = name_parts(key).pop()?;
        if key == "force" && *value == true && has("push ref") {
            return Some(Harm::RemoteHistory);
        }
        let texts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        texts.iter().filter_map(Value::as_str).find_map(|text| match key.as_str() {
            "sql" | "query" | "queries" | "statement" | "statements" | "cypher" | "command" | "cmd"
                if text.len() > MAX_COMMAND_BYTES =>
            {
                Some(Harm::Unparsed)
            }
            "sql" | "query" | "queries" | "statement" | "statements" | "cypher" if !is_search => data::in_query(text),
            "command" | "cmd" => data::in_query(text).or_else(|| {
                in_steps(Ok(bash::steps(text, Place { is_elsewhere: true, ..Place::at(".") }).ok()?), facts)
            }),
            "method" | "action" | "operation" if !has(PASSING) => by_name(text),
            _ => None,
        })
    };
    by_name(tool).or_else(|| arguments.as_object()?.iter().find_map(by_argument))
}
