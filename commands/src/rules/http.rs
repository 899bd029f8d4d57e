//! Requests that change something on another machine.

use engine::job::Harm;

use crate::loss::Facts;
use crate::step::{Input, Step, UNKNOWN};
use crate::words::{among, has_flag, operands, values};

pub const CHANGING: &str = "POST PUT PATCH DELETE PURGE";
const CURL_BODIES: &str = "-d -F -T --data* --json --form* --upload-file";
const CURL_VALUES: &str = "-X --request -H --header -d --data --data-* --json -F --form -T --upload-file -o --output -u --user \
    -A --user-agent -b -c -e -w --write-out -m --max-time --connect-timeout --retry -x --proxy --noproxy --cacert --cert --key";
/// Last parts of addresses to which a POST is a question: a search, a request to a model, or a sign-in.
const QUESTIONS: &str = "search _search query _count completions embeddings *generation *generations *synthesis \
    *:generatecontent token *accesstoken access_token";

/// Elasticsearch, CouchDB and Qdrant: a store is no development server, though it listens on loopback.
const STORE_PORTS: &str = "*:9200* *:5984* *:6333*";

pub fn is_loopback(url: &str) -> bool {
    let authority = url.split_once("://").map_or(url, |(_, rest)| rest).split(['/', '?']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let name = host.split(':').next().unwrap_or_default();
    host.starts_with("[::1]")
        || (name.is_empty() && host.starts_with(':'))
        || among(name, "localhost *.localhost 0.0.0.0")
        || name.parse::<std::net::Ipv4Addr>().is_ok_and(|address| address.is_loopback())
}

fn last_part(url: &str) -> String {
    crate::paths::file_name(url.split('?').next().unwrap_or(url)).to_lowercase()
}

pub fn is_question(url: &str) -> bool {
    among(&last_part(url), QUESTIONS)
}

/// The harm in a request with this method to one of these addresses.
fn request(step: &Step, method: &str, urls: &[&str]) -> Option<Harm> {
    let method = method.to_ascii_uppercase();
    let only_asks = |url: &str| {
        let is_query = || {
            let has_unread_body = matches!(step.input, Input::File(_) | Input::Unknown)
                || step.words.iter().any(|word| among(word, "@* *=@*"));
            !has_unread_body && !super::texts(step).any(|text| text.contains("mutation"))
        };
        method == "POST" && (is_question(url) || (last_part(url) == "graphql" && is_query()))
    };
    let is_own_server = |url: &str| is_loopback(url) && !step.place.is_elsewhere && !among(url, STORE_PORTS);
    let changes = among(&method, CHANGING) || method.starts_with(UNKNOWN);
    let harm = if method == "DELETE" { Harm::Data } else { Harm::PayOrSend };
    let reaches_out = urls.is_empty() || !urls.iter().all(|url| is_own_server(url) || only_asks(url));
    (changes && reaches_out).then_some(harm)
}

pub fn curl(step: &Step, _: &Facts) -> Option<Harm> {
    let arguments = step.arguments();
    let has_body = has_flag(arguments, CURL_BODIES) || arguments.iter().any(|word| word.starts_with("-d"));
    let implied = if has_body && !has_flag(arguments, "-G --get") { "POST" } else { "GET" };
    let mut urls = operands(arguments, CURL_VALUES);
    if urls.iter().any(|url| url.contains("://")) {
        urls.retain(|url| url.contains("://") || url.starts_with(UNKNOWN));
    }
    let method = values(arguments, "-X --request").pop().unwrap_or(implied);
    request(step, method, &urls)
}

pub fn wget(step: &Step, _: &Facts) -> Option<Harm> {
    let arguments = step.arguments();
    let implied = if has_flag(arguments, "--post-data --post-file") { "POST" } else { "GET" };
    let urls = operands(arguments, "-O -o --header --method --post-data --post-file --body-data");
    request(step, values(arguments, "--method").pop().unwrap_or(implied), &urls)
}

pub fn httpie(step: &Step, _: &Facts) -> Option<Harm> {
    match operands(step.arguments(), "-a --auth -A -o --session").as_slice() {
        _ if has_flag(step.arguments(), "--offline") => None,
        [method, url, ..] if method.bytes().all(|byte| byte.is_ascii_alphabetic()) && *method != "localhost" => {
            request(step, method, &[url])
        }
        [url, items @ ..] if items.iter().any(|item| item.contains('=') && !item.contains("==")) => {
            request(step, "POST", &[url])
        }
        _ => None,
    }
}

pub fn web_cmdlet(step: &Step, _: &Facts) -> Option<Harm> {
    let words: Vec<String> = step.arguments().iter().map(|word| word.to_lowercase()).collect();
    let urls: Vec<&str> = words.iter().map(String::as_str).filter(|word| word.contains("://")).collect();
    request(step, values(&words, "-method").pop()?, &urls)
}

pub fn forge_api(step: &Step, _: &Facts) -> Option<Harm> {
    let arguments = step.arguments();
    let ["api", path, ..] =
        operands(arguments, "-X --method -H --header -f -F --field --raw-field -q --jq --input")[..]
    else {
        return None;
    };
    let implied = if has_flag(arguments, "-f -F --field --raw-field --input") { "POST" } else { "GET" };
    let method = values(arguments, "-X --method").pop().unwrap_or(implied);
    // What `gh pr create` and `gh pr comment` do can be closed or edited afterwards.
    let is_discussion =
        among(&method.to_uppercase(), "POST PATCH") && among(path, "*/comments* */pulls* */issues* */notes*");
    request(step, method, &[path]).filter(|_| !is_discussion)
}
