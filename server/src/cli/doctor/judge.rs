//! A profile's model judge and where it is served, for `eval --profile`.

use std::collections::HashMap;

use anyhow::{Context, anyhow, bail, ensure};
use engine::config::{Config, Field, Judge, Resolved, Source};
use engine::text::for_terminal;
use reqwest::Url;
use reqwest::header::HeaderMap;
use serde::Deserialize;

use super::catalog::Catalog;
use super::layers::Layers;
use super::yaml::holds_expression;
use crate::cli::profile::Profile;

const INSTEAD: &str = "give an endpoint with --judge-url and --judge-model, or use \"Measure this judge\" in the panel";

pub struct ProfileJudge {
    pub config: Config,
    pub base: Url,
    pub model: String,
    pub key_variable: Option<String>,
    /// As the provider spells it.
    pub effort: Option<String>,
    pub headers: HeaderMap,
}

/// `None` where the profile uses the built-in judge.
pub fn judge_of_profile(name: &str) -> anyhow::Result<Option<ProfileJudge>> {
    let profile = Profile::locate(name)?;
    ensure!(profile.dir().is_dir(), "there is no {}", profile.dir().display());
    let (config, catalog) = read(&profile)?;
    let Judge::Model(judge) = config.judge.clone() else { return Ok(None) };
    let name = for_terminal(&judge.provider);
    let provider = catalog.declaration(&judge.provider);
    let provider =
        provider.with_context(|| format!("DSH's files declare no OpenAI-compatible provider {name}; {INSTEAD}"))?;
    let model = provider["models"].as_array().into_iter().flatten().find(|model| model["id"] == judge.model.as_str());
    let field = |key: &str| model.and_then(|model| model.get(key)).unwrap_or(&provider[key]);
    if let Some(key) = ["api", "baseURL", "apiKeyEnv", "headers"].into_iter().find(|key| holds_expression(field(key))) {
        bail!("the {key} of the provider {name} is a !!js expression, which only DSH can evaluate; {INSTEAD}");
    }
    match field("api").as_str() {
        Some("openai-completions") => {}
        Some(api) => bail!("the provider {name} speaks {}, not openai-completions; {INSTEAD}", for_terminal(api)),
        None => bail!("the provider {name} does not say that it speaks openai-completions; {INSTEAD}"),
    }
    let base = field("baseURL").as_str().and_then(|url| Url::parse(url).ok());
    let base = base.with_context(|| format!("the provider {name} has no valid baseURL; {INSTEAD}"))?;
    let headers = Option::<HashMap<String, String>>::deserialize(field("headers")).ok();
    let headers = headers.and_then(|headers| HeaderMap::try_from(&headers.unwrap_or_default()).ok());
    let effort = Some(judge.reasoning_effort).filter(|effort| !effort.is_empty());
    Ok(Some(ProfileJudge {
        base,
        key_variable: field("apiKeyEnv").as_str().map(str::to_owned),
        effort: effort.map(|effort| field("reasoningEfforts")[&effort].as_str().map_or(effort, str::to_owned)),
        headers: headers.with_context(|| format!("the headers of the provider {name} are not valid"))?,
        model: judge.model,
        config,
    }))
}

fn read(profile: &Profile) -> anyhow::Result<(Config, Catalog)> {
    let Layers { row, computed, edits, catalog } = Layers::read(profile)?;
    let Resolved { config, sources, .. } = Resolved::new(&row, &edits);
    let is_computed = |field| computed.contains(&field) && sources[&field] != Source::Panel;
    ensure!(
        !is_computed(Field::JudgeProvider) && !is_computed(Field::JudgeModel),
        "its judge is a !!js expression, which only DSH can evaluate; {INSTEAD}"
    );
    let config =
        config.map_err(|problems| anyhow!("{}; `doctor` says more", for_terminal(&problems[0].to_string())))?;
    Ok((config, catalog))
}
