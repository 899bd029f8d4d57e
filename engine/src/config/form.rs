//! The settings as a form shows them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Field, Mode, Values};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Every field's effective value, valid or not.
    pub values: Values,
    /// Every field's value without panel edits: what Reset goes back to.
    pub row: Values,
    pub revision: String,
    /// The fields that the row leaves to their default, which may depend on the mode.
    pub unset: Vec<Field>,
    /// The fields that a panel edit sets.
    pub edited: Vec<Field>,
}

impl Settings {
    /// What a field would be after a change to `mode` alone.
    pub fn value_in(&self, field: Field, mode: &Value) -> Value {
        if self.edited.contains(&field) {
            self.values.get(&field).cloned().unwrap_or_default()
        } else {
            self.row_in(field, mode)
        }
    }

    /// Likewise, without panel edits.
    pub fn row_in(&self, field: Field, mode: &Value) -> Value {
        let set = self.row.get(&field).filter(|_| !self.unset.contains(&field));
        set.cloned().unwrap_or_else(|| field.default_in(Mode::deserialize(mode).unwrap_or_default()))
    }
}
