//! The user's unsaved edits, field by field, over settings that stay current.

use std::collections::BTreeMap;

use engine::config::{Cause, Field, Values};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::browser::Storage;
use crate::handle::{DraftCheck, PanelError, Settings};
use crate::live::Live;
use crate::panel::Panel;

/// The edits are kept with the tab, so they outlast a reload, and DSH taking the frame down. The secret is not.
const EDITS_KEY: &str = "stall-guard:draft";

#[server(endpoint = "check_settings", input = Json)]
async fn check_settings(draft: Values) -> Result<DraftCheck, PanelError> {
    crate::api::guard()?.check_settings(draft).await
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Edit {
    value: Value,
    /// What was saved when the user began. Once that is something else, the field has been changed twice.
    over: Value,
}

pub struct Edits(BTreeMap<Field, Edit>);

impl Edits {
    /// The edited fields that `latest` has changed too.
    pub fn conflicts(&self, latest: &Settings) -> Vec<Field> {
        let is_overtaken = |field: Field, edit: &Edit| {
            latest.values.get(&field).is_some_and(|now| !same(field, now, &edit.over) && !same(field, now, &edit.value))
        };
        self.0.iter().filter(|(field, edit)| is_overtaken(**field, edit)).map(|(field, _)| *field).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Draft {
    pub saved: Live<Settings>,
    edits: RwSignal<BTreeMap<Field, Edit>>,
    /// Only the fields that the user changed: sending another would fix a default that depends on the mode.
    pub changes: Memo<Values>,
    pub check: Memo<DraftCheck>,
    /// Why `check` is not of the present draft.
    pub check_error: Signal<Option<PanelError>>,
}

impl Draft {
    pub fn new(saved: Live<Settings>) -> Self {
        let (edits, is_live) = (RwSignal::new(BTreeMap::<Field, Edit>::new()), Panel::get().is_live);
        let changes =
            Memo::new(move |_| edits.read().iter().map(|(&field, edit)| (field, edit.value.clone())).collect());
        let check = Live::new(
            move || is_live.get().then(|| changes.get()),
            |draft: Option<Values>| async move {
                let Some(draft) = draft else { return Ok(DraftCheck::default()) };
                check_settings(draft).await
            },
        );
        let draft = Self { saved, edits, changes, check: check.value, check_error: check.state.error };
        Effect::new(move || {
            draft.recall();
            // The panel and the section in DSH's Settings can be open at once.
            let listener = window_event_listener(leptos::ev::storage, move |_| draft.recall());
            on_cleanup(move || listener.remove());
        });
        // An edit that has been saved, here or elsewhere, is an edit no more.
        let drop_saved = move |settings: &Settings, _: Option<&_>, _| {
            let mode = untrack(|| draft.value(Field::Mode));
            draft
                .edit(|edits| edits.retain(|&field, edit| !same(field, &edit.value, &settings.value_in(field, &mode))));
        };
        Effect::watch(move || saved.value.get(), drop_saved, false);
        draft
    }

    fn recall(self) {
        self.edits.set(stored().unwrap_or_default());
    }

    fn edit(self, change: impl FnOnce(&mut BTreeMap<Field, Edit>)) {
        // A save can end after its page has gone.
        let mut edits = self.edits.try_get_untracked().or_else(stored).unwrap_or_default();
        change(&mut edits);
        let mut stored = edits.clone();
        stored.remove(&Field::WebhookSecret);
        Storage::Tab.remember(EDITS_KEY, &serde_json::to_string(&stored).unwrap_or_default());
        self.edits.try_set(edits);
    }

    /// A field's value, as typed if it was.
    pub fn value(self, field: Field) -> Value {
        let typed = self.changes.read().get(&field).cloned();
        typed.unwrap_or_else(|| self.unedited(field))
    }

    /// What a field is without the user's edit to it, in the draft's mode.
    pub fn unedited(self, field: Field) -> Value {
        self.saved.value.read().value_in(field, &self.mode())
    }

    fn mode(self) -> Value {
        let typed = self.changes.read().get(&Field::Mode).cloned();
        typed.or_else(|| self.saved.value.read().values.get(&Field::Mode).cloned()).unwrap_or_default()
    }

    pub fn text(self, field: Field) -> String {
        text(&self.value(field))
    }

    pub fn items(self, field: Field) -> Vec<String> {
        items(&self.value(field))
    }

    pub fn set(self, field: Field, value: impl Into<Value>) {
        self.set_value(field, value.into());
    }

    fn set_value(self, field: Field, value: Value) {
        let is_undone = untrack(|| same(field, &value, &self.unedited(field)));
        let over = self.saved.value.read_untracked().values.get(&field).cloned().unwrap_or_default();
        self.edit(|edits| {
            let over = edits.remove(&field).map_or(over, |earlier| earlier.over);
            edits.extend((!is_undone).then_some((field, Edit { value, over })));
        });
    }

    /// Adds an item to a list, or takes it out.
    pub fn toggle(self, field: Field, item: &str, is_in: bool) {
        let mut items = untrack(|| self.items(field));
        items.retain(|known| !known.eq_ignore_ascii_case(item));
        items.extend(is_in.then(|| item.to_owned()));
        self.set(field, items);
    }

    fn row_value(self, field: Field) -> Value {
        self.saved.value.read().row_in(field, &self.mode())
    }

    pub fn differs_from_row(self, field: Field) -> bool {
        !same(field, &self.value(field), &self.row_value(field))
    }

    pub fn is_default(self, field: Field) -> bool {
        same(field, &self.value(field), &field.default_in(Deserialize::deserialize(self.mode()).unwrap_or_default()))
    }

    pub fn reset(self, field: Field) {
        self.set(field, untrack(|| self.row_value(field)));
    }

    pub fn cause(self, field: Field) -> Option<Cause> {
        let check = self.check.read();
        check.problems.iter().find(|problem| problem.field == field.name()).map(|problem| problem.cause.clone())
    }

    pub fn edits(self) -> Edits {
        Edits(self.edits.get())
    }

    /// Settles a conflict in favour of the edit.
    pub fn keep(self, field: Field) {
        let value = untrack(|| self.value(field));
        self.undo(field);
        self.set(field, value);
    }

    pub fn undo(self, field: Field) {
        self.edit(|edits| _ = edits.remove(&field));
    }

    pub fn discard(self) {
        self.edit(BTreeMap::clear);
    }

    /// Takes in a save. What was typed while it ran stays a draft.
    pub fn was_saved(self, sent: &Values, saved: Settings) {
        self.edit(|edits| {
            edits.retain(|field, edit| sent.get(field) != Some(&edit.value));
            for (field, edit) in edits.iter_mut().filter(|(field, _)| sent.contains_key(field)) {
                edit.over = saved.values.get(field).cloned().unwrap_or_default();
            }
        });
        self.saved.set(saved);
    }
}

fn stored() -> Option<BTreeMap<Field, Edit>> {
    serde_json::from_slice(Storage::Tab.recall(EDITS_KEY)?.as_bytes()).ok()
}

/// Whether two values would be typed, or ticked, alike.
fn same(field: Field, a: &Value, b: &Value) -> bool {
    if a.is_array() && b.is_array() && field != Field::FallbackRoutes {
        let (a, b) = (items(a), items(b));
        return a.len() == b.len() && a.iter().all(|item| b.contains(item));
    }
    text(a) == text(b)
}

/// A value as it would be typed. A bad row can hold anything in any field.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn items(value: &Value) -> Vec<String> {
    value.as_array().map(|items| items.iter().map(text).collect()).unwrap_or_default()
}
