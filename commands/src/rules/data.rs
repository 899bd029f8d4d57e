//! Queries that drop or overwrite data.

use engine::job::Harm;

use super::{names, texts};
use crate::loss::Facts;
use crate::step::{Input, Step, UNKNOWN};
use crate::words::{among, operands, values};

const DROPPED: &str = "table database schema view materialized column index user role keyspace collection owned type function \
    sequence trigger extension partition measurement series tablespace";
const METHODS: &str = "drop dropdatabase dropcollection dropuser dropindex* deletemany deleteone remove updatemany replaceone \
    findoneanddelete";
const KEY_COMMANDS: &str = "flushall flushdb flush_all del unlink hdel srem zrem* ltrim lrem xtrim xdel getdel";

/// The words of each statement, without comments and quoted text.
fn statements(query: &str) -> Vec<Vec<String>> {
    let mut bare = String::new();
    let mut rest = query;
    while let Some(letter) = rest.chars().next() {
        let skipped = [("'", "'"), ("-- ", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| rest.starts_with(open));
        rest = match skipped {
            Some((open, close)) => {
                bare.push(' ');
                rest[open.len()..].split_once(close).map_or("", |(_, after)| after)
            }
            None => {
                bare.push(letter.to_ascii_lowercase());
                &rest[letter.len_utf8()..]
            }
        };
    }
    let words = |text: &str| {
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    bare.split(';').map(words).collect()
}

/// The harm in SQL, Cypher or a MongoDB script.
pub fn in_query(query: &str) -> Option<Harm> {
    let drops = |words: &Vec<String>| {
        let has = |list: &str| words.iter().any(|word| among(word, list));
        let has_pair =
            |first: &str, second: &str| words.windows(2).any(|pair| pair[0] == first && among(&pair[1], second));
        match words.first().map_or("", String::as_str) {
            "explain" if !has("analyze") => false,
            "grant" | "create" => has_pair("replace", "table"),
            "truncate" | "delete" | "drop" if words.len() > 1 => true,
            "update" => has("set"),
            "alter" => has("drop delete truncate") && !has_pair("drop", "not default"),
            "match" => has("delete"),
            _ => has_pair("drop", DROPPED) || has_pair("delete", "from") || has_pair("truncate", "table"),
        }
    };
    let calls_method = || {
        let mut names = query.split('.').skip(1).filter_map(|rest| rest.split_once('('));
        names.any(|(name, _)| among(&name.to_ascii_lowercase(), METHODS))
    };
    (statements(query).iter().any(drops) || calls_method()).then_some(Harm::Data)
}

pub fn client(step: &Step, facts: &Facts) -> Option<Harm> {
    let arguments = step.arguments();
    if among(&step.program(), "sqlite* duckdb") {
        let database = operands(arguments, "-cmd -separator -init -c").first().copied()?;
        if database == ":memory:" || facts.removal(&step.place, database, false).is_none() {
            return None;
        }
    }
    let queries = values(arguments, "-c -e -q -Q --command --execute --eval --query --sql");
    if queries.iter().any(|query| query.starts_with(UNKNOWN)) || matches!(step.input, Input::Unknown) {
        return Some(Harm::UnknownTarget);
    }
    let input = if let Input::File(file) = &step.input { Some(&**file) } else { None };
    // Loading a dump replaces the tables that it holds.
    let is_named_so = |file: &str| {
        among(file, "*dump* *backup*") || names::of_task(crate::paths::file_name(file)) == Some(Harm::Data)
    };
    let runs_such_a_file = values(arguments, "-f --file -i").into_iter().chain(input).any(is_named_so);
    queries.into_iter().chain(texts(step)).find_map(in_query).or(runs_such_a_file.then_some(Harm::Data))
}

pub fn key_store(step: &Step, _: &Facts) -> Option<Harm> {
    let words = || texts(step).flat_map(|text| text.split([' ', '\n', '\r', '\'', '"'])).map(str::to_lowercase);
    words().any(|word| among(&word, KEY_COMMANDS)).then_some(Harm::Data)
}
