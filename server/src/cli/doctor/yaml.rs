//! DSH's YAML: JSON's types, and `!!js` expressions that only a running DSH can evaluate.

use serde_json::{Value, json};
use serde_yaml::Value as Yaml;

/// The parser drops `!!` tags but keeps local ones. This one is as long as `!!js`, so errors keep their columns.
const JS_STAND_IN: &str = "!~js";
const JS_TAG: &str = "!!js";
/// DSH's own mark for an expression.
const EXPRESSION_KEY: &str = "__jsExpr";

#[derive(Default)]
pub struct Document {
    pub value: Value,
    /// Tags that DSH refuses.
    pub unknown_tags: Vec<String>,
}

pub fn parse(text: &str) -> Result<Document, serde_yaml::Error> {
    let yaml = crate::yaml::parse(&text.replace(JS_TAG, JS_STAND_IN))?;
    let mut unknown_tags = Vec::new();
    Ok(Document { value: to_json(yaml, &mut unknown_tags), unknown_tags })
}

/// The number of the first line on which an input method has put its own colon or space where YAML needs a plain one.
pub fn full_width_line(text: &str) -> Option<usize> {
    const SPACES: [char; 2] = ['\u{3000}', '\u{A0}'];
    let has_one = |entry: &str| {
        let key = entry.trim_start_matches([' ', '-', '\u{FEFF}']);
        let after = key.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || " ._-".contains(c));
        after.strip_prefix(':').unwrap_or(after).starts_with(SPACES) || after.starts_with('：')
    };
    let mut block = None;
    let index = text.lines().map(|line| line.split('#').next().unwrap_or_default()).position(|line| {
        // The lines of a text that begins with `|` or `>` are the user's own words.
        let indent = line.find(|c| c != ' ');
        if block.is_some() && (indent.is_none() || indent > block) {
            return false;
        }
        block = indent.filter(|_| line.trim_end_matches([' ', '-', '+']).ends_with(['|', '>']));
        if line.contains('{') { line.split(['{', ',']).any(has_one) } else { has_one(line) }
    });
    Some(index? + 1)
}

pub fn is_expression(value: &Value) -> bool {
    value.get(EXPRESSION_KEY).is_some()
}

pub fn holds_expression(value: &Value) -> bool {
    is_expression(value) || value.as_array().is_some_and(|items| items.iter().any(is_expression))
}

/// As JavaScript sees it, in which the text "false" is true.
pub fn is_truthy(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == "" || value.as_f64() == Some(0.0))
}

fn to_json(yaml: Yaml, unknown_tags: &mut Vec<String>) -> Value {
    match yaml {
        Yaml::Null => Value::Null,
        Yaml::Bool(switch) => switch.into(),
        Yaml::Number(number) => json!(number),
        Yaml::String(text) => text.replace(JS_STAND_IN, JS_TAG).into(),
        Yaml::Sequence(items) => items.into_iter().map(|item| to_json(item, unknown_tags)).collect(),
        Yaml::Mapping(entries) => {
            let entry = |(key, value)| match to_json(key, unknown_tags) {
                Value::String(key) => (key, to_json(value, unknown_tags)),
                key => (key.to_string(), to_json(value, unknown_tags)),
            };
            Value::Object(entries.into_iter().map(entry).collect())
        }
        // The source is left out: it may hold a secret.
        Yaml::Tagged(tagged) if tagged.tag == JS_STAND_IN => json!({ EXPRESSION_KEY: "" }),
        Yaml::Tagged(tagged) => {
            unknown_tags.push(tagged.tag.to_string());
            to_json(tagged.value, unknown_tags)
        }
    }
}
