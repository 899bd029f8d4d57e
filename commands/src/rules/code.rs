//! Programs in other languages that stand in the command itself, as far as the names of their calls go.

use engine::job::Harm;

use super::{data, http, in_steps, texts};
use crate::loss::Facts;
use crate::step::Step;
use crate::words::{among, script};
use crate::{bash, pwsh};

const REMOVERS: &str = "*rmtree os.remove os.unlink *.unlink unlink *rmSync *unlinkSync *rmdirSync fs.rm *promises.rm *.rm_rf \
    *.rm_r *.rm_f FileUtils.rm File.delete *remove_tree Deno.remove*";
const SHELLS: &str = "os.system os.popen system *execSync subprocess.* shell_exec";
const SENDERS: &str = "*.sendmail *.sendMail *.send_message *Refund.create *refunds.create *Charge.create *charges.create \
    *Payout.create *payouts.create";
const REQUESTS: &str = "requests.post requests.put requests.patch requests.delete httpx.post httpx.put httpx.patch \
    httpx.delete axios.post axios.put axios.patch axios.delete";
const QUERIES: &str = "*.execute *.executescript *.query *.exec";
const MODEL_DELETES: &[&str] = &[
    ".delete_all",
    ".destroy_all",
    ").delete()",
    ".drop_all(",
    ".flushall(",
    ".flushdb(",
    "::truncate(",
    ".delete_many(",
    ".deleteMany(",
    ".drop_database(",
    ".delete_object",
    ".delete_bucket(",
    ".terminate_instances(",
];

pub fn inline(step: &Step, facts: &Facts) -> Option<Harm> {
    let is_console = crate::words::operands(step.arguments(), "").iter().any(|word| among(word, "runner shell tinker"));
    if script(&step.words).is_some() && !is_console {
        return None;
    }
    texts(step).find_map(|code| {
        let in_calls = code.match_indices('(').find_map(|(at, _)| {
            let before = &code[..at];
            let name = before.rsplit(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)).next()?;
            let argument = || literal(&code[at + 1..]);
            match () {
                () if among(name, REMOVERS) => {
                    argument().map_or(Some(Harm::UnknownTarget), |path| facts.removal(&step.place, &path, true))
                }
                () if among(name, SHELLS) => in_steps(Ok(bash::steps(&argument()?, step.place.clone()).ok()?), facts),
                () if among(name, SENDERS) => Some(Harm::PayOrSend),
                () if among(name, REQUESTS) || (among(name, "fetch *.request *Request") && names_a_change(code)) => {
                    reaches_out(code, &code[at + 1..]).then_some(Harm::PayOrSend)
                }
                () if among(name, QUERIES) => data::in_query(&argument()?),
                () => None,
            }
        });
        let unlinks_bare = || step.program() == "perl" && code.contains("unlink ");
        in_calls
            .or_else(|| unlinks_bare().then_some(Harm::UnknownTarget))
            .or_else(|| MODEL_DELETES.iter().any(|call| code.contains(call)).then_some(Harm::Data))
    })
}

fn names_a_change(code: &str) -> bool {
    code.split(['\'', '"']).any(|text| among(text, http::CHANGING))
}

/// Whether a request goes to another machine to change something, by its own address or else by those in the code.
fn reaches_out(code: &str, arguments: &str) -> bool {
    let own = literal(arguments).filter(|text| text.contains("://"));
    let mut urls =
        own.as_deref().unwrap_or(code).split(['\'', '"', '`']).filter(|text| text.starts_with("http")).peekable();
    urls.peek().is_none() || urls.any(|url| !http::is_loopback(url) && !http::is_question(url))
}

/// The string that the text starts with, or its list of strings joined by spaces.
fn literal(text: &str) -> Option<String> {
    let mut rest = text.trim_start();
    let is_list = rest.starts_with('[');
    let mut parts = Vec::new();
    while parts.is_empty() || is_list {
        rest = rest.trim_start_matches(['[', ',', ' ']);
        let Some(quote) = rest.chars().next().filter(|quote| "'\"".contains(*quote)) else { break };
        let (part, after) = rest[1..].split_once(quote)?;
        parts.push(part);
        rest = after;
    }
    (!parts.is_empty() && !rest.trim_start().starts_with(['+', '%', '.'])).then(|| parts.join(" "))
}

pub fn windows_shell(step: &Step, facts: &Facts) -> Option<Harm> {
    in_steps(pwsh::steps(&pwsh::inner_script(&step.words)?, step.place.clone()), facts)
}
