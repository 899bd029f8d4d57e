//! The settings that `install` can make, for a profile that has no panel. They are saved as the panel saves its own.

use anyhow::{Context, bail, ensure};
use engine::config::{BUILTIN_PROVIDER, Config, Edits, Field, Judge, Layer, Resolved, Source, Values};
use engine::text::for_terminal;
use engine::tr;
use serde_json::{Value, json};

use super::doctor::Layers;
use super::profile::Profile;
use super::words::lang;
use crate::{data_dir, settings};

#[derive(clap::Args)]
pub struct Setup {
    /// Watch these models, each as provider/model, in place of any that are watched now
    #[arg(long, value_name = "ROUTE", num_args = 1.., value_delimiter = ',')]
    watch: Vec<String>,
    /// The judge: `builtin`, or a model as provider/model
    #[arg(long, value_name = "ROUTE")]
    judge: Option<String>,
    /// suggest, auto-continue or overnight
    #[arg(long)]
    mode: Option<String>,
    /// Copy the guard's settings from another profile; the other options then override them
    #[arg(long, value_name = "PROFILE")]
    like: Option<String>,
}

/// Settings that have been checked, and are not saved yet.
pub struct Plan {
    edits: Edits,
    resolved: Resolved,
}

impl Setup {
    /// `None` where no option was given.
    pub fn plan(&self, profile: &Profile) -> anyhow::Result<Option<Plan>> {
        if self.watch.is_empty() && self.judge.is_none() && self.mode.is_none() && self.like.is_none() {
            return Ok(None);
        }
        let own = Layers::read(profile)?;
        let mut draft = match &self.like {
            Some(name) => copied(&Profile::new(name.trim(), profile.home.clone())?)?,
            None => Values::new(),
        };
        draft.extend(self.chosen()?);
        let mut plan = Plan::new(&own.row, &own.edits, draft);

        // The default judge is a model that few hosts have.
        let is_chosen = |field| plan.resolved.sources[&field] != Source::Default || own.computed.contains(&field);
        if let Ok(Config { judge: Judge::Model(judge), .. }) = &plan.resolved.config
            && ![Field::JudgeProvider, Field::JudgeModel].into_iter().any(is_chosen)
            && !own.catalog.serves(&judge.provider, &judge.model)
        {
            plan = Plan::new(&own.row, &plan.edits, [(Field::JudgeProvider, json!(BUILTIN_PROVIDER))].into());
        }
        if let Err(problems) = &plan.resolved.config {
            let problems =
                for_terminal(&problems.iter().map(|problem| problem.words(lang())).collect::<Vec<_>>().join("; "));
            bail!(tr!("没有做任何改动：{problems}", "nothing was changed: {problems}"));
        }
        Ok(Some(plan))
    }

    fn chosen(&self) -> anyhow::Result<Values> {
        let mut values = Values::new();
        if !self.watch.is_empty() {
            let routes = self.watch.iter().flat_map(|routes| routes.split('，')).map(str::trim);
            let routes: Vec<_> = routes.filter(|route| !route.is_empty()).collect();
            values.extend([(Field::WatchMode, json!("exact")), (Field::WatchRoutes, json!(routes))]);
        }
        match self.judge.as_deref().map(str::trim) {
            Some(judge) if judge.eq_ignore_ascii_case(BUILTIN_PROVIDER) => {
                values.insert(Field::JudgeProvider, json!(BUILTIN_PROVIDER));
            }
            Some(judge) => {
                let (provider, model) = judge.split_once('/').with_context(|| {
                    tr!(
                        "--judge 应为 builtin 或 provider/model，而不是 {judge:?}",
                        "--judge takes builtin or provider/model, not {judge:?}"
                    )
                })?;
                values.extend([(Field::JudgeProvider, json!(provider)), (Field::JudgeModel, json!(model))]);
            }
            None => {}
        }
        values.extend(self.mode.as_ref().map(|mode| (Field::Mode, json!(mode))));
        Ok(values)
    }
}

/// Every field of another profile. `null` stands for a default, which may follow the mode.
fn copied(source: &Profile) -> anyhow::Result<Values> {
    let (name, hint) = (&source.name, source.did_you_mean());
    ensure!(
        source.dir().is_dir(),
        tr!("--like：没有 profile {name}。{hint}", "--like: there is no profile {name}. {hint}")
    );
    let layers = Layers::read(source)?;
    let Resolved { values, sources, .. } = Resolved::new(&layers.row, &layers.edits);
    if let Some(field) = layers.computed.iter().find(|field| sources[field] != Source::Panel).map(|field| field.name())
    {
        bail!(tr!(
            "--like：{name} 的 {field} 是 !!js 表达式，只有 DSH 能求值；请直接复制那一行配置",
            "--like: {field} of {name} is a !!js expression, which only DSH can evaluate; copy that row instead"
        ));
    }
    let chosen = |(field, value)| (field, if sources[&field] == Source::Default { Value::Null } else { value });
    Ok(values.into_iter().map(chosen).collect())
}

impl Plan {
    fn new(row: &Layer, edits: &Edits, mut draft: Values) -> Self {
        // The mode decides some defaults, and a draft of every field would count only where it differs.
        let mode = draft.remove_entry(&Field::Mode).into_iter().collect();
        let edits = edits.with_draft(row, &mode).with_draft(row, &draft);
        Self { resolved: Resolved::new(row, &edits), edits }
    }

    pub fn save(&self, profile: &Profile) -> anyhow::Result<()> {
        let dir = profile.data_dir();
        let context = || tr!("无法把设置保存到 {}", "cannot save the settings in {}", dir.display());
        let _lock = data_dir::lock(&dir).with_context(context)?;
        settings::write_edits(&dir, &self.edits).with_context(context)
    }

    pub fn summary(&self) -> String {
        let text = |field| self.resolved.values[&field].as_str().unwrap_or_default();
        let watched = if text(Field::WatchMode) == "regex" { Field::WatchRegex } else { Field::WatchRoutes };
        let (watched, mode) = (&self.resolved.values[&watched], text(Field::Mode));
        let judge = match &self.resolved.config {
            Ok(Config { judge: Judge::Model(judge), .. }) => judge.route(),
            _ => BUILTIN_PROVIDER.to_owned(),
        };
        for_terminal(&tr!(
            "守卫监视 {watched}，判定模型是 {judge}，模式是 {mode}。",
            "It watches {watched}, with the judge {judge}, in the mode {mode}."
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use clap::{Args, FromArgMatches};

    use super::*;

    /// What `arguments` make of the profile `headless`, beside a profile `web` with this row.
    fn set_up(web_row: Value, arguments: &str) -> anyhow::Result<Values> {
        let home = tempfile::tempdir().unwrap();
        let [web, headless] = ["web", "headless"].map(|name| Profile::new(name, home.path().into()).unwrap());
        fs::create_dir_all(web.dir()).unwrap();
        fs::write(web.patch_file(), json!([{ "id": "stall-guard", "config": web_row }]).to_string()).unwrap();
        let command = Setup::augment_args(clap::Command::new("install").no_binary_name(true));
        let setup = Setup::from_arg_matches(&command.get_matches_from(arguments.split(' '))).unwrap();
        setup.plan(&headless)?.unwrap().save(&headless)?;
        let layers = Layers::read(&headless)?;
        Ok(Resolved::new(&layers.row, &layers.edits).values)
    }

    #[test]
    fn the_options_are_read_as_people_type_them_and_a_judge_that_dsh_lacks_is_not_the_default() {
        for arguments in ["--watch a/b c/d/e", "--watch a/b, c/d/e", "--watch a/b，c/d/e", "--watch a/b --watch c/d/e"]
        {
            let values = set_up(json!({}), &format!("{arguments} --mode Overnight")).unwrap();
            let fields = [Field::WatchRoutes, Field::JudgeProvider, Field::Mode, Field::OutageMinutes];
            assert_eq!(
                json!(fields.map(|field| &values[&field])),
                json!([["a/b", "c/d/e"], "builtin", "overnight", 120])
            );
        }
        assert_eq!(set_up(json!({}), "--judge relay/org/fast").unwrap()[&Field::JudgeModel], "org/fast");
    }

    #[test]
    fn like_copies_what_was_chosen_and_leaves_defaults_to_the_mode() {
        let row = json!({ "watchRoutes": ["a/b"], "judge": { "provider": "a", "model": "j" }, "webhookSecret": "s" });
        let own = Resolved::new(&Layer::read(&row), &Edits::default()).values;
        assert_eq!(set_up(row.clone(), "--like web").unwrap(), own);
        assert_eq!(set_up(row, "--like web --mode overnight").unwrap()[&Field::OutageMinutes], 120);
        let chosen = json!({ "mode": "overnight", "outageMinutes": 0 });
        assert_eq!(set_up(chosen, "--like web").unwrap()[&Field::OutageMinutes], 0);
    }

    #[test]
    fn a_bad_option_is_named() {
        for (arguments, words) in [
            ("--watch worker", "is not of the form provider/model"),
            ("--judge small", "builtin or provider/model"),
            ("--watch a/b --judge a/b", "is a watched route"),
            ("--mode fast", "must be one of"),
            ("--like wbe", "Did you mean web?"),
        ] {
            let error = set_up(json!({}), arguments).unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
        }
    }
}
