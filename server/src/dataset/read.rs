//! Reads labelled endings from JSON Lines.

use std::io::{BufRead, Read};

use engine::sample::{Label, Sample, SampleStep};
use engine::text::head;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Labelled;

const BOM: &[u8] = "\u{FEFF}".as_bytes();
const MAX_LINE_BYTES: usize = 16 << 20;
/// A file of the wrong kind is bad on every line, and the first few say so.
const MAX_BAD_LINES: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The first twenty at most.
    #[error("it has bad lines")]
    BadLines(Vec<BadLine>),
}

#[derive(Debug, thiserror::Error)]
#[error("line {number}: {cause}")]
pub struct BadLine {
    number: usize,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("longer than 16 MiB")]
    TooLong,
    #[error("not UTF-8 text; save the file as UTF-8")]
    NotUtf8,
    #[error("not valid JSON ({0}); each line must hold one whole object")]
    NotJson(String),
    #[error("not a JSON object; each line must hold one whole object")]
    NotAnObject,
    #[error("a JSON array, not JSON Lines; put each object on a line of its own, as `jq -c '.[]' FILE` does")]
    Array,
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("`{field}` must be {expected}, not {found}")]
    Wrong { field: &'static str, expected: &'static str, found: String },
}

/// Every ending of a file, or its bad lines: a score over part of a file would mislead.
pub fn read(mut input: impl BufRead) -> Result<Vec<Labelled>, ReadError> {
    let (mut endings, mut bad_lines, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
    for number in 1.. {
        bytes.clear();
        // Room for a CRLF, so that a line of exactly the limit fits.
        input.by_ref().take(MAX_LINE_BYTES as u64 + 2).read_until(b'\n', &mut bytes)?;
        if bytes.is_empty() {
            break;
        }
        let was_cut = bytes.len() > MAX_LINE_BYTES + 1 && !bytes.ends_with(b"\n");
        let is_first = endings.is_empty() && bad_lines.is_empty();
        let is_array = is_first && bytes.strip_prefix(BOM).unwrap_or(&bytes).trim_ascii_start().starts_with(b"[");
        if was_cut || is_array {
            bad_lines.push(BadLine { number, cause: if is_array { Cause::Array } else { Cause::TooLong } });
            break;
        }
        match parse(&bytes, number) {
            Ok(ending) => endings.extend(ending),
            Err(cause) => bad_lines.push(BadLine { number, cause }),
        }
        if bad_lines.len() == MAX_BAD_LINES {
            break;
        }
    }
    if bad_lines.is_empty() { Ok(endings) } else { Err(ReadError::BadLines(bad_lines)) }
}

/// `None` for a blank line.
fn parse(bytes: &[u8], line: usize) -> Result<Option<Labelled>, Cause> {
    if bytes.trim_ascii_end().len() > MAX_LINE_BYTES {
        return Err(Cause::TooLong);
    }
    // Files that were joined have a BOM on later lines too.
    let text = str::from_utf8(bytes).map_err(|_| Cause::NotUtf8)?.trim_start_matches('\u{FEFF}').trim();
    if text.is_empty() {
        return Ok(None);
    }
    let not_json = |error: serde_json::Error| Cause::NotJson(error.to_string().replace("line 1 column", "column"));
    let Value::Object(object) = serde_json::from_str(text).map_err(not_json)? else {
        return Err(Cause::NotAnObject);
    };
    let fields = Fields::of(object);
    let sample = Sample {
        closing: fields.text("closing")?.ok_or(Cause::Missing("closing"))?.to_owned(),
        request: fields.text("request")?.unwrap_or_default().to_owned(),
        steps: fields.steps()?,
        ended: fields.value("ended", r#"an object such as {"kind": "max-tokens"}"#)?,
        work: fields.value("work", r#"a list of objects such as {"label": "import", "forRequest": true}"#)?,
        todos: fields.value("todos", "a list of strings")?,
        before: fields.value("before", "a string")?,
        reasoning: fields.value("reasoning", "a string")?,
        signs: fields.value("signs", "a list of compacted, attachment, finished-for-call and usage-missing")?,
    };
    let group = |field| fields.tag(field).map(|tag| tag.to_lowercase());
    Ok(Some(Labelled {
        sample,
        label: fields.label()?,
        line,
        id: fields.tag("id"),
        lang: group("lang"),
        kind: group("kind"),
    }))
}

/// A line's fields, by lower-case name, so that a `Request` is not ignored as unknown. A null is an absent field.
struct Fields(Map<String, Value>);

impl Fields {
    fn of(object: Map<String, Value>) -> Self {
        let present = object.into_iter().filter(|(_, value)| !value.is_null());
        Self(present.map(|(name, value)| (name.trim().to_lowercase(), value)).collect())
    }

    fn text(&self, field: &'static str) -> Result<Option<&str>, Cause> {
        self.0.get(field).map(|value| value.as_str().ok_or_else(|| wrong(field, "a string", value))).transpose()
    }

    fn value<T: DeserializeOwned + Default>(&self, field: &'static str, expected: &'static str) -> Result<T, Cause> {
        let read = |value| T::deserialize(value).map_err(|_| wrong(field, expected, value));
        self.0.get(field).map_or_else(|| Ok(T::default()), read)
    }

    /// A name that is only ever printed, so a number will do.
    fn tag(&self, field: &str) -> Option<String> {
        let value = self.0.get(field)?;
        let tag = value.as_str().map_or_else(|| value.to_string(), |tag| tag.trim().to_owned());
        (!tag.is_empty()).then_some(tag)
    }

    fn label(&self) -> Result<Label, Cause> {
        let value = self.0.get("label").ok_or(Cause::Missing("label"))?;
        match value.as_str().map(|label| label.trim().to_lowercase()).as_deref() {
            Some("continue") => Ok(Label::Continue),
            Some("finished") => Ok(Label::Finished),
            _ => Err(wrong("label", r#""continue" or "finished""#, value)),
        }
    }

    fn steps(&self) -> Result<Vec<SampleStep>, Cause> {
        let Some(steps) = self.0.get("steps") else { return Ok(Vec::new()) };
        let bad = |value| wrong("steps", r#"a list of objects such as {"tool": "bash", "ok": true}"#, value);
        let step = |value| {
            let fields = Self::of(Value::as_object(value).ok_or_else(|| bad(value))?.clone());
            let ok = fields.0.get("ok").map_or(Some(true), Value::as_bool).ok_or_else(|| bad(value))?;
            Ok(SampleStep { tool: fields.text("tool")?.unwrap_or_default().to_owned(), ok })
        };
        steps.as_array().ok_or_else(|| bad(steps))?.iter().map(step).collect()
    }
}

fn wrong(field: &'static str, expected: &'static str, found: &Value) -> Cause {
    Cause::Wrong { field, expected, found: head(&found.to_string(), 60).to_owned() }
}
