//! Masking the text in a whole value.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::secrets::mask;

/// Fields that name something, and must come back as they were.
const NAMES: [&str; 9] = ["session", "sessions", "cwd", "route", "token", "stateToken", "provider", "id", "type"];

pub fn mask_json(json: &mut Value) {
    match json {
        Value::String(text) => {
            if let Cow::Owned(masked) = mask(text) {
                *text = masked;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(mask_json),
        Value::Object(fields) => {
            fields.iter_mut().filter(|(name, _)| !NAMES.contains(&name.as_str())).for_each(|(_, it)| mask_json(it))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

pub fn masked<T: Serialize + DeserializeOwned>(value: T) -> T {
    let mut json = serde_json::json!(value);
    mask_json(&mut json);
    serde_json::from_value(json).expect("masking changes nothing but text")
}
