//! `webhookSecret` never leaves the server. The panel gets a mask, and a mask that it sends back stands for the secret.

use engine::config::{Field, Layer, Values};
use serde_json::Value;

const FIELD: Field = Field::WebhookSecret;
const DOT: char = '•';
/// They differ, so that the panel can tell a secret saved in it from the row's, and go back to the row's. The
/// row's is the longer, so that Backspace cannot turn one into it.
const ROW_MASK: &str = "••••••••••••";
const EDIT_MASK: &str = "••••••••";

pub fn masked(mut values: Values, row: &Layer) -> Values {
    if let Some(secret) = values.get_mut(&FIELD).filter(|secret| **secret != "") {
        *secret = if *secret == row.get(FIELD) { ROW_MASK } else { EDIT_MASK }.into();
    }
    values
}

pub fn unmasked(mut draft: Values, row: &Layer, effective: &Values) -> Values {
    if let Some(written) = draft.get_mut(&FIELD) {
        *written = match written.as_str() {
            Some(ROW_MASK) => row.get(FIELD),
            // While any dot shows, there is a secret.
            Some(typed) if typed.contains(DOT) && typed.replace(DOT, "").trim().is_empty() => effective[&FIELD].clone(),
            // A new secret may have been pasted beside the mask.
            Some(typed) => typed.replace(DOT, "").into(),
            None => Value::take(written),
        };
    }
    draft
}
