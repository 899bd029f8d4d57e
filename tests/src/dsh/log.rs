//! A session's log, as DSH's API gives it.

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Debug, Deserialize)]
pub struct Event {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub time: engine::Millis,
    #[serde(default)]
    pub data: Value,
}

#[derive(Clone, Debug)]
pub struct Log(pub Vec<Event>);

impl Log {
    pub(super) fn from_records(records: Value) -> Self {
        #[derive(Deserialize)]
        struct Record {
            event: Event,
        }
        let records: Vec<Record> = serde_json::from_value(records).expect("a list of log records");
        Self(records.into_iter().map(|record| record.event).collect())
    }

    pub fn events(&self, kind: &str) -> impl DoubleEndedIterator<Item = &Event> {
        self.0.iter().filter(move |event| event.kind == kind)
    }

    /// How each turn ended: `completed`, `aborted`, `error` and so on.
    pub fn endings(&self) -> Vec<&str> {
        self.events("turn/end").filter_map(|end| end.data["reason"]["kind"].as_str()).collect()
    }

    /// The text of each message that the guard sent, in either form that a host gives its sender. They are read where
    /// they enter the inbox, which is logged before the guard hears that it has sent one.
    pub fn resumes(&self) -> Vec<String> {
        let from_guard = |message: &&Value| {
            let source = &message["source"];
            source["kind"] == "plugin:dsh-stall-guard" || source["plugin"] == "dsh-stall-guard"
        };
        let queued = self.events("agent/inbox/spliced").filter_map(|splice| splice.data["inserted"].as_array());
        queued.flatten().filter(from_guard).map(|message| crate::text_of(&message["content"])).collect()
    }
}
