//! The models that DSH's files declare. A plugin can add others while DSH runs, so a miss is only a warning.

use std::collections::BTreeMap;

use serde_json::Value;

use super::rows::Rows;
use super::yaml::{self, holds_expression, is_expression, is_truthy};
use crate::cli::profile::{Profile, read_text};

/// DSH's own providers, by the id of their row.
const STOCK_PROVIDERS: [(&str, &str); 2] =
    [("llm-deepseek", "deepseek-official"), ("llm-deepseek-account", "deepseek-account")];
const STOCK_MODELS: [&str; 2] = ["deepseek-flash", "deepseek-v4-pro"];

pub struct Catalog(BTreeMap<String, Models>);

struct Models {
    known: Vec<String>,
    /// It may serve others: DeepSeek's adapter passes any id on, and a provider with no list has pi-ai's.
    is_open: bool,
    /// What the files say of the provider. DSH's own providers have none.
    declaration: Option<Value>,
}

impl Catalog {
    pub fn read(profile: &Profile, rows: &Rows) -> Self {
        let mut catalog = Self(BTreeMap::new());
        let is_on = |disabled: &Value| is_expression(disabled) || !is_truthy(disabled);
        for (id, provider) in STOCK_PROVIDERS {
            let row = rows.get(id);
            if is_on(&row.disabled.value) {
                let known = listed(&row.config.value).unwrap_or_else(|| STOCK_MODELS.map(String::from).into());
                catalog.0.insert(provider.to_owned(), Models { known, is_open: true, declaration: None });
            }
        }
        for row in rows.0.values().filter(|row| is_on(&row.disabled.value)) {
            catalog.add_providers(&row.config.value);
        }
        // Older hosts keep providers in a settings file of their own.
        let settings = read_text(&profile.home.join("settings.yaml")).ok().flatten().unwrap_or_default();
        catalog.add_providers(&yaml::parse(&settings).unwrap_or_default().value["llm-pi-ai"]);
        catalog
    }

    fn add_providers(&mut self, config: &Value) {
        for (name, provider) in config["providers"].as_object().into_iter().flatten() {
            let known = listed(provider);
            self.0.insert(
                name.clone(),
                Models {
                    is_open: known.is_none(),
                    known: known.unwrap_or_default(),
                    declaration: Some(provider.clone()),
                },
            );
        }
    }

    pub fn declaration(&self, provider: &str) -> Option<&Value> {
        self.0.get(provider)?.declaration.as_ref()
    }

    /// Letter case counts, as it does when DSH is asked for a model.
    pub fn serves(&self, provider: &str, model: &str) -> bool {
        self.0.get(provider).is_some_and(|models| models.is_open || models.known.iter().any(|known| known == model))
    }

    /// Letter case does not count, as in `watchRoutes`. A provider that lists no model is taken to have any.
    pub fn lists(&self, route: &str) -> bool {
        let provider = route.split('/').next().unwrap_or_default();
        self.0.iter().any(|(name, models)| models.known.is_empty() && name.eq_ignore_ascii_case(provider))
            || self.routes().any(|known| known.eq_ignore_ascii_case(route))
    }

    pub fn routes(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|(name, models)| models.known.iter().map(move |model| format!("{name}/{model}")))
    }
}

fn listed(provider: &Value) -> Option<Vec<String>> {
    let models = provider["models"].as_array().filter(|models| !models.is_empty())?;
    let ids = models.iter().map(|model| model["id"].as_str().map(str::to_owned));
    if holds_expression(&provider["models"]) { None } else { ids.collect() }
}
