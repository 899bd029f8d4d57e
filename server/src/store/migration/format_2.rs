//! Format 2 told a turn's state as a stage with a course, and kept its plan only in the timeline.

use engine::incident::{Attempt, Effect, Incident, Remedy, Trouble};
use engine::record::{Record, State, Verdict};
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::store::Result;
use crate::store::columns::readable;
use crate::store::writer::save_record;

pub fn upgrade(connection: &Connection) -> Result<()> {
    let mut rows = connection.prepare("SELECT record FROM verdicts")?;
    for old in rows.query_map([], |row| Ok(readable::<Value>(row, 0)))?.collect::<rusqlite::Result<Vec<_>>>()? {
        if let Some(record) = old.and_then(record) {
            save_record(connection, &record, false, "")?;
        }
    }
    Ok(())
}

pub fn record(mut old: Value) -> Option<Record> {
    let stage = old.get_mut("stage")?.take();
    let incident = old["incidents"].as_array().and_then(|incidents| incidents.last()).cloned().unwrap_or_default();
    let open = incident["attempts"].as_array().into_iter().flatten().filter(|attempt| attempt["effect"] == "open");
    let remedies: Vec<_> = open.map(|attempt| &attempt["remedy"]).collect();
    let plan = |by: &Value, due: &Value| json!({ "remedies": remedies, "due": due, "by": by, "needsMending": false });
    let inner = stage.get("open").or(stage["ended"].get("course")).unwrap_or(&stage);
    let one_key = inner.as_object().and_then(|map| map.iter().next()).map(|(name, data)| (name.as_str(), data));
    old["state"] = match one_key {
        Some(("stuck", it)) => {
            json!({ "stuck": { "call": it["call"], "hold": it["hold"], "trouble": incident["trouble"] } })
        }
        Some(("retrying", it)) => {
            json!({ "retrying": { "call": it["call"], "plan": plan(&json!("outage"), &it["due"]) } })
        }
        Some(("scheduled", it)) => json!({ "scheduled": plan(&it["by"], &it["due"]) }),
        Some(("sending", it)) => json!({ "sending": { "plan": plan(&it["by"], &old["at"]) } }),
        _ => inner.clone(),
    };
    (old["ruling"], old["grounds"]) = (stage["ended"]["finding"].clone(), old["facts"].take());
    serde_json::from_value(old).ok().map(with_incident)
}

/// The stalls of format 1 have no incidents, also where format 2 has taken them over.
fn with_incident(mut record: Record) -> Record {
    if record.incidents.is_empty() && record.verdict() == Some(Verdict::Continue) {
        let effect = record.recovered.map_or(Effect::Open, |did| if did { Effect::Recovered } else { Effect::NoHelp });
        let resume = Attempt { at: record.at, remedy: Remedy::Resume, effect };
        let attempts = matches!(record.state, State::Resumed { .. }).then_some(resume).into_iter().collect();
        let error = record.error.clone().map(|error| Trouble::Error { error });
        let trouble = error.unwrap_or(Trouble::Stall { symptom: record.symptom });
        record.incidents.push(Incident {
            at: record.at,
            route: record.route.clone(),
            trouble,
            answered_at: None,
            attempts,
        });
        record.grounds.is_incomplete = true;
    }
    record
}
