//! Defaults, then the row, then panel edits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Cause, Config, Field, Mode, Problem, Values};

/// The fields that one `config` map sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    pub values: Values,
    /// Faults in the map's structure. Faults in values show once the layers are combined.
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Layer {
    /// Reads a map in which `judge` is nested or, as the docs list it, dotted.
    pub fn read(config: &Value) -> Self {
        let mut layer = Self::default();
        layer.read_map("config", "", config);
        layer
    }

    fn read_map(&mut self, name: &str, prefix: &str, map: &Value) {
        let Some(entries) = map.as_object() else {
            if !map.is_null() {
                self.problems.push(Problem { field: name.to_owned(), cause: Cause::NotAMap });
            }
            return;
        };
        for (key, value) in entries {
            let written = format!("{prefix}{}", key.trim());
            if written.eq_ignore_ascii_case("judge") {
                self.read_map("judge", "judge.", value);
            } else {
                self.read_field(written, value);
            }
        }
    }

    fn read_field(&mut self, written: String, value: &Value) {
        let Some(&field) = Field::ALL.iter().find(|field| field.name().eq_ignore_ascii_case(&written)) else {
            // Without a space after the colon, YAML takes the value into the key, and the value may be a secret.
            let written = written.split_once(':').map_or(written.clone(), |(name, _)| format!("{name}:…"));
            let cause = Cause::UnknownField { nearest: nearest_field(&written).name().to_owned() };
            return self.warnings.push(Problem { field: written, cause });
        };
        if written != field.name() {
            self.warnings.push(Problem { field: written, cause: Cause::Misspelt { name: field.name().to_owned() } });
        }
        // `null` stays, since which default it stands for depends on the mode.
        let value = if value.is_null() { Value::Null } else { field.clean_or_keep(value) };
        if self.values.insert(field, value).is_some() {
            self.problems.push(Problem::new(field, Cause::Repeated));
        }
    }

    /// This layer's value for a field, or the default.
    pub fn get(&self, field: Field) -> Value {
        self.get_in(field, Mode::Suggest)
    }

    /// This layer's value for a field, or its default in `mode`.
    pub fn get_in(&self, field: Field, mode: Mode) -> Value {
        self.values.get(&field).filter(|value| !value.is_null()).cloned().unwrap_or_else(|| field.default_in(mode))
    }

    /// `values` as a row's `config` map: the inverse of [`Layer::read`], in the order of the fields.
    pub fn nest(values: &Values) -> Vec<(&'static str, Value)> {
        let mut entries: Vec<(&str, Value)> = Vec::new();
        for (field, value) in values {
            let Some((group, name)) = field.name().split_once('.') else {
                entries.push((field.name(), value.clone()));
                continue;
            };
            match entries.last_mut() {
                Some((last, map)) if *last == group => map[name] = value.clone(),
                _ => entries.push((group, Map::from_iter([(name.to_owned(), value.clone())]).into())),
            }
        }
        entries
    }
}

fn nearest_field(written: &str) -> Field {
    let written = written.to_lowercase();
    let likeness = |field: &Field| {
        let name = field.name().to_lowercase();
        let unprefixed = name.trim_start_matches("judge.");
        strsim::jaro_winkler(&written, &name).max(strsim::jaro_winkler(&written, unprefixed))
    };
    Field::ALL.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(Field::Enabled)
}

/// One field changed in the panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub value: Value,
    /// What the row said when the edit was made. The edit lapses once the row says something else.
    pub row: Value,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits(pub BTreeMap<Field, Edit>);

impl Edits {
    /// These edits with a draft, which holds only the fields that it changes, laid over them.
    pub fn with_draft(&self, row: &Layer, draft: &Values) -> Self {
        let present = Resolved::new(row, self).values;
        let mode = Mode::of(if draft.contains_key(&Field::Mode) { draft } else { &present });
        let mut edits = self.still_valid(row);
        for (&field, written) in draft {
            let value = if written.is_null() { field.default_in(mode) } else { field.clean_or_keep(written) };
            if value == row.get_in(field, mode) {
                edits.0.remove(&field);
            } else {
                edits.0.insert(field, Edit { value, row: row.get(field) });
            }
        }
        edits
    }

    /// The edits that `row` has not overtaken: whoever changed a field last has the say.
    pub fn still_valid(&self, row: &Layer) -> Self {
        let mut edits = self.clone();
        edits.0.retain(|field, edit| field.clean_or_keep(&edit.row) == row.get(*field));
        edits
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Default,
    Row,
    Panel,
}

/// The layers combined.
#[derive(Clone, Debug)]
pub struct Resolved {
    /// Every field's effective value, valid or not.
    pub values: Values,
    pub sources: BTreeMap<Field, Source>,
    pub config: Result<Config, Vec<Problem>>,
}

impl Resolved {
    pub fn new(row: &Layer, edits: &Edits) -> Self {
        let edits = edits.still_valid(row);
        let mut chosen = row.values.clone();
        chosen.extend(edits.0.iter().map(|(&field, edit)| (field, edit.value.clone())));
        chosen.retain(|_, value| !value.is_null());
        let mode = Mode::of(&chosen);
        let value =
            |field: Field| chosen.get(&field).map_or_else(|| field.default_in(mode), |set| field.clean_or_keep(set));
        let source = |field: Field| match field {
            _ if edits.0.contains_key(&field) => Source::Panel,
            _ if row.values.contains_key(&field) => Source::Row,
            _ => Source::Default,
        };
        let (values, sources) = Field::ALL.iter().map(|&field| ((field, value(field)), (field, source(field)))).unzip();
        let config = match Config::read(&chosen) {
            config if row.problems.is_empty() => config,
            config => Err([row.problems.clone(), config.err().unwrap_or_default()].concat()),
        };
        Self { values, sources, config }
    }
}
