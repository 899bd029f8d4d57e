//! The settings as the user has edited them so far.

use engine::config::{Cause, Config, Field, Problem, Values};
use engine::watch::Watch;
use leptos::prelude::*;
use serde_json::Value;

use crate::handle::Settings;
use crate::live::Live;

#[derive(Clone, Copy)]
pub struct Draft {
    /// The settings that the draft was made from. They follow the guard's only while nothing is edited.
    pub base: RwSignal<Option<Settings>>,
    pub values: RwSignal<Values>,
    /// By the same code that the server checks a save with.
    pub problems: Memo<Vec<Problem>>,
    pub is_edited: Memo<bool>,
    /// What the draft would watch.
    pub watch: Memo<Result<Watch, Cause>>,
}

impl Draft {
    pub fn new(settings: Live<Settings>) -> Self {
        let base = RwSignal::new(settings.value.get_untracked());
        let values = RwSignal::new(base.get_untracked().map(|base| base.values).unwrap_or_default());
        let problems = Memo::new(move |_| Config::read(&values.read()).err().unwrap_or_default());
        let is_edited = Memo::new(move |_| {
            let differs = |base: &Settings| Field::ALL.iter().any(|&field| differ(field, &base.values, &values.read()));
            base.read().as_ref().is_some_and(differs)
        });
        let scope = Memo::new(move |_| {
            [Field::WatchMode, Field::WatchRegex, Field::WatchRoutes].map(|field| clean(field, &values.read()))
        });
        let watch = Memo::new_with_compare(move |_| watch(&scope.read()), |_, _| true);
        let draft = Self { base, values, problems, is_edited, watch };
        Effect::new(move || {
            if let Some(latest) = settings.value.get()
                && !is_edited.get_untracked()
            {
                draft.restart(latest);
            }
        });
        draft
    }

    pub fn restart(self, from: Settings) {
        self.values.set(from.values.clone());
        self.base.set(Some(from));
    }

    /// A field's value as typed. It changes only when that field does.
    pub fn value(self, field: Field) -> Memo<Value> {
        Memo::new(move |_| self.values.read().get(&field).cloned().unwrap_or_else(|| field.default_value()))
    }

    /// A field's value as the guard would read it.
    pub fn clean(self, field: Field) -> Value {
        clean(field, &self.values.read())
    }

    pub fn text(self, field: Field) -> String {
        text(&self.clean(field))
    }

    pub fn set(self, field: Field, value: impl Into<Value>) {
        self.values.write().insert(field, value.into());
    }

    /// Adds an item to a list, or takes it out.
    pub fn toggle(self, field: Field, item: &str, is_in: bool) {
        let mut items = items(&clean(field, &self.values.read_untracked()));
        items.retain(|known| !known.eq_ignore_ascii_case(item));
        items.extend(is_in.then(|| item.to_owned()));
        self.set(field, items);
    }

    pub fn differs_from_row(self, field: Field) -> bool {
        self.base.read().as_ref().is_some_and(|base| differ(field, &base.row, &self.values.read()))
    }

    pub fn reset(self, field: Field) {
        let row = self.base.read_untracked().as_ref().map(|base| clean(field, &base.row));
        self.set(field, row.unwrap_or_default());
    }

    pub fn cause(self, field: Field) -> Option<Cause> {
        self.problems.read().iter().find(|problem| problem.field == field.name()).map(|problem| problem.cause.clone())
    }
}

fn clean(field: Field, values: &Values) -> Value {
    field.clean_or_keep(values.get(&field).unwrap_or(&Value::Null))
}

fn differ(field: Field, a: &Values, b: &Values) -> bool {
    clean(field, a) != clean(field, b)
}

fn watch([mode, regex, routes]: &[Value; 3]) -> Result<Watch, Cause> {
    if mode == "regex" { Watch::regex(&text(regex)) } else { Ok(Watch::exact(items(routes))) }
}

/// A value as it would be typed. A bad row can hold anything in any field.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn items(value: &Value) -> Vec<String> {
    value.as_array().map(|items| items.iter().map(text).collect()).unwrap_or_default()
}
