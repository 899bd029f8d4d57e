//! `settings.yaml`: the fields that were changed in the panel, and what the row said of each at the time.

use std::io::{self, Write};
use std::path::Path;

use engine::config::{Edit, Edits, Field, Layer, Problem, Resolved, Source, Values};
use serde::Deserialize;
use serde_json::Value;
use serde_yaml::Mapping;

pub const FILE_NAME: &str = "settings.yaml";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

const HEADING: &str = "\
# The panel writes this file. `edits` override the stall-guard row. `row` is what the row said of each field when it
# was edited: once the row says something else, that edit is dropped.
";

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than {MAX_BYTES} bytes")]
    TooLarge,
    #[error(transparent)]
    Yaml(#[from] serde_yaml::Error),
    #[error("it must be a map of version, edits and row, with a plain space after each colon")]
    NotAMap,
    #[error("version must be a whole number")]
    BadVersion,
    #[error("a newer release wrote it (format {0}; this one reads up to {VERSION})")]
    TooNew(u32),
    #[error("{0:?} is not one of version, edits and row; fields belong under edits")]
    UnknownKey(String),
    #[error("{0}")]
    Structure(Problem),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Contents {
    version: Option<Value>,
    edits: Value,
    row: Value,
    #[serde(flatten)]
    unknown: serde_json::Map<String, Value>,
}

/// The panel's edits, lapsed ones too, and warnings about the file. No file means no edits.
pub fn read_edits(dir: &Path, row: &Layer) -> Result<(Edits, Vec<Problem>), FileError> {
    let path = dir.join(FILE_NAME);
    if !path.try_exists()? {
        return Ok(Default::default());
    }
    if path.metadata()?.len() > MAX_BYTES {
        return Err(FileError::TooLarge);
    }
    parse(&std::fs::read_to_string(path)?, row)
}

fn parse(text: &str, row: &Layer) -> Result<(Edits, Vec<Problem>), FileError> {
    let document = crate::yaml::parse(text)?;
    // Serde's own message would quote the whole file, a webhook's URL included.
    if !document.is_mapping() && !document.is_null() {
        return Err(FileError::NotAMap);
    }
    let contents = serde_yaml::from_value::<Option<Contents>>(document)?.unwrap_or_default();
    if let Some(written) = &contents.version {
        let number = written.as_str().map_or_else(|| written.to_string(), str::to_owned);
        let version = number.trim().parse().map_err(|_| FileError::BadVersion)?;
        if version > VERSION {
            return Err(FileError::TooNew(version));
        }
    }
    if let Some(name) = contents.unknown.keys().find_map(|key| key.split(':').next()) {
        return Err(FileError::UnknownKey(name.to_owned()));
    }
    let (edits, row_then) = (Layer::read(&contents.edits), Layer::read(&contents.row));
    if let Some(problem) = edits.problems.iter().chain(&row_then.problems).next() {
        return Err(FileError::Structure(problem.clone()));
    }
    // An edit that was added by hand has no earlier row to lapse against.
    let edit = |(field, value)| {
        (field, Edit { value, row: row_then.values.get(&field).cloned().unwrap_or_else(|| row.get(field)) })
    };
    Ok((Edits(edits.values.into_iter().map(edit).collect()), edits.warnings))
}

/// Replaces the file in one step, so that a reader sees the old one or the new one.
pub fn write_edits(dir: &Path, edits: &Edits) -> Result<(), FileError> {
    let part =
        |pick: fn(&Edit) -> &Value| nested(&edits.0.iter().map(|(&field, edit)| (field, pick(edit).clone())).collect());
    let contents = Mapping::from_iter([
        ("version".into(), VERSION.into()),
        ("edits".into(), part(|edit| &edit.value)?),
        ("row".into(), part(|edit| &edit.row)?),
    ]);
    let mut file = tempfile::NamedTempFile::new_in(dir)?;
    write!(file, "{HEADING}{}", serde_yaml::to_string(&contents)?)?;
    file.as_file().sync_all()?;
    file.persist(dir.join(FILE_NAME)).map_err(io::Error::from)?;
    Ok(())
}

/// The `stall-guard` row of a `cordis.patch.yml`, without the secret. A default is left out, since the row would pin it
/// when the mode changes.
pub fn row_yaml(Resolved { values, sources, .. }: &Resolved) -> Result<String, FileError> {
    let mut values = values.clone();
    values.retain(|field, _| sources[field] != Source::Default);
    let has_secret = values.remove(&Field::WebhookSecret).is_some_and(|secret| secret != "");
    let note = if has_secret { "# webhookSecret is set, and is left out here.\n" } else { "" };
    let row = Mapping::from_iter([("id".into(), "stall-guard".into()), ("config".into(), nested(&values)?)]);
    Ok(serde_yaml::to_string(&[row])? + note)
}

fn nested(values: &Values) -> Result<serde_yaml::Value, serde_yaml::Error> {
    let entry = |(name, value): (&str, Value)| Ok((name.into(), serde_yaml::to_value(value)?));
    Layer::nest(values).into_iter().map(entry).collect::<Result<Mapping, _>>().map(Into::into)
}
