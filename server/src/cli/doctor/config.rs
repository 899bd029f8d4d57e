//! The effective configuration, where each value comes from, and what is wrong with it.

use std::io::ErrorKind;
use std::path::Path;

use engine::config::{Cause, Config, Edits, Field, Judge, Layer, Problem, Resolved, Source, WatchMode};
use engine::tr;
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalog::Catalog;
use super::report::{Diagnoses, Origin, Setting, Settings};
use super::rows::{GUARD_ID, Rows, Written};
use super::yaml::{holds_expression, is_expression, is_truthy};
use crate::cli::profile::Profile;
use crate::cli::words::lang;
use crate::settings::{self, FileError};

const JUDGE_FIELDS: [Field; 2] = [Field::JudgeProvider, Field::JudgeModel];
const WATCH_FIELDS: [Field; 3] = [Field::WatchMode, Field::WatchRoutes, Field::WatchRegex];

pub fn check(profile: &Profile, found: &mut Diagnoses) -> Settings {
    let Some(rows) = Rows::compose(profile, found) else { return Settings::new() };
    let row = rows.get(GUARD_ID);
    check_disabled(&row.disabled, found);
    let (layer, computed) = read_row(&row.config, found);
    let resolved = Resolved::new(&layer, &read_edits(profile, &layer, found));

    // Defaults stand in for expressions, and say nothing about what DSH will watch or ask.
    let are_routes_known = !JUDGE_FIELDS.iter().chain(&WATCH_FIELDS).any(|field| computed.contains(field));
    match &resolved.config {
        Ok(config) => {
            found.ok(tr!("所有取值都有效", "every value is valid"));
            if are_routes_known {
                check_routes(profile, config, &resolved, &Catalog::read(profile, &rows), found);
            }
        }
        Err(problems) => {
            let is_certain = |cause: &Cause| are_routes_known || !matches!(cause, Cause::JudgeIsWatched { .. });
            for problem in problems.iter().filter(|problem| is_certain(&problem.cause)) {
                found.error(problem.words(lang()), where_to_fix(problem, &resolved, &row.config));
            }
        }
    }
    with_sources(resolved, row.config.origin, &computed)
}

fn check_disabled(disabled: &Written, found: &mut Diagnoses) {
    let place = disabled.file.display();
    if is_expression(&disabled.value) {
        found.warning(
            tr!(
                "DSH 是否加载守卫，取决于 {place} 里的一个 !!js 表达式",
                "a !!js expression in {place} decides whether DSH loads the guard"
            ),
            tr!("请启动 DSH，看看侧边栏里有没有守卫。", "Start DSH and look for the guard in its sidebar."),
        );
    } else if is_truthy(&disabled.value) {
        let message = tr!(
            "DSH 不会加载守卫：{place} 里写着 `disabled: {}`",
            "DSH does not load the guard: its row has `disabled: {}` in {place}",
            disabled.value
        );
        found.warning(message, tr!("删掉 `disabled` 即可启用。", "Delete `disabled` to switch it on."));
    }
}

/// The row's layer, less the fields that are `!!js` expressions, and those fields.
pub fn read_row(config: &Written, found: &mut Diagnoses) -> (Layer, Vec<Field>) {
    let mut written = if is_expression(&config.value) { Value::Null } else { config.value.clone() };
    let mut computed = if is_expression(&config.value) { Field::ALL.to_vec() } else { Vec::new() };
    if let Some(judge) = written.get_mut("judge").filter(|judge| is_expression(judge)) {
        *judge = Value::Null;
        computed.extend(JUDGE_FIELDS.into_iter().chain([Field::JudgeReasoningEffort]));
    }
    let mut layer = Layer::read(&written);
    computed.extend(layer.values.extract_if(.., |_, value| holds_expression(value)).map(|(field, _)| field));

    warn_of_names(&layer.warnings, &config.file, found);
    if !computed.is_empty() {
        let names: Vec<_> = computed.iter().map(|field| field.name()).collect();
        found.warning(
            tr!(
                "只有 DSH 能对 !!js 求值，所以没有检查：{}",
                "not checked, since only DSH can evaluate !!js: {}",
                names.join(", ")
            ),
            tr!("请启动 DSH，查看守卫的设置页。", "Start DSH and look at the guard's settings page."),
        );
    }
    (layer, computed)
}

pub fn read_edits(profile: &Profile, row: &Layer, found: &mut Diagnoses) -> Edits {
    let dir = profile.data_dir();
    let file = dir.join(settings::FILE_NAME);
    let (edits, warnings) = settings::read_edits(&dir, row).unwrap_or_else(|error| {
        let fix = tr!(
            "请修正这个文件，或删掉它以放弃面板里的修改。在此之前守卫不做任何检查。",
            "Mend the file, or delete it to drop the panel's edits. Until then the guard checks nothing."
        );
        let error = words(&error);
        found.error(tr!("无法读取 {}：{error}", "{} cannot be read: {error}", file.display()), fix);
        Default::default()
    });
    warn_of_names(&warnings, &file, found);
    edits
}

/// What the system or the parser said stays in its own words.
fn words(error: &FileError) -> String {
    let chinese = match error {
        FileError::Io(error) if error.kind() == ErrorKind::InvalidData => {
            return tr!("请把它保存为 UTF-8", "save it as UTF-8");
        }
        FileError::Io(error) => error.to_string(),
        FileError::Yaml(error) => format!("YAML 写法有误：{error}"),
        FileError::TooLarge => "文件太大".into(),
        FileError::NotAMap => "它只能包含 version、edits 和 row，每个冒号后要有一个半角空格".into(),
        FileError::BadVersion => "version 必须是整数".into(),
        FileError::TooNew(format) => format!("它由更新的版本写入（格式 {format}）"),
        FileError::UnknownKey(key) => format!("{key:?} 不是 version、edits 或 row；字段要写在 edits 下面"),
        FileError::Structure(problem) => problem.words(lang()),
    };
    lang().pick(chinese, error.to_string())
}

fn warn_of_names(warnings: &[Problem], file: &Path, found: &mut Diagnoses) {
    let fix = tr!("请在 {} 里改正这个名字。", "Correct the name in {}.", file.display());
    warnings.iter().for_each(|warning| found.warning(warning.words(lang()), &fix));
}

fn where_to_fix(problem: &Problem, resolved: &Resolved, row: &Written) -> String {
    let is_involved = |field: &Field| match problem.cause {
        Cause::JudgeIsWatched { .. } => JUDGE_FIELDS.contains(field) || WATCH_FIELDS.contains(field),
        _ => field.name() == problem.field,
    };
    let is_panel_edit = resolved.sources.iter().any(|(field, &source)| source == Source::Panel && is_involved(field));
    let place = if is_panel_edit {
        tr!("守卫的设置页（settings.yaml）", "the guard's settings page").into()
    } else {
        row.file.to_string_lossy()
    };
    tr!("请在 {place} 里修改。在此之前守卫不做任何检查。", "Change it in {place}. Until then the guard checks nothing.")
}

fn check_routes(profile: &Profile, config: &Config, resolved: &Resolved, catalog: &Catalog, found: &mut Diagnoses) {
    if !config.enabled {
        return found.warning(
            tr!("enabled：守卫已关闭", "enabled: the guard is switched off"),
            tr!("请把它设为 true。", "Set it to true."),
        );
    }
    let declared: Vec<_> = catalog.routes().collect();
    let choose = |what: String, option: &str| {
        let more = if declared.len() > 12 { ", …" } else { "" };
        let (known, name) = (declared[..declared.len().min(12)].join(", ") + more, &profile.name);
        match (profile.has_panel(), option.is_empty()) {
            (true, _) => tr!(
                "请在守卫的设置页选择{what}。DSH 现有：{known}",
                "Choose {what} on the guard's settings page. DSH has: {known}"
            ),
            (false, true) => tr!(
                "请在 cordis.patch.yml 里设置{what}。DSH 现有：{known}",
                "Set {what} in cordis.patch.yml. DSH has: {known}"
            ),
            (false, false) => tr!(
                "请用 `dsh-stall-guard install --profile {name}` 的 {option} 选项选择{what}。DSH 现有：{known}",
                "Choose {what} with the option {option} of `dsh-stall-guard install --profile {name}`. DSH has: {known}"
            ),
        }
    };
    let choose_watched = || choose(tr!("要监视的模型", "the models to watch"), "--watch");
    let unless = tr!("除非有插件添加它", "unless a plugin adds it");

    if let Judge::Model(judge) = &config.judge
        && !catalog.serves(&judge.provider, &judge.model)
    {
        let mut message =
            tr!("judge：DSH 没有模型 {}，{unless}", "judge: DSH has no model {}, {unless}", judge.route());
        if config.has_default_judge() {
            message += &tr!("，所以由内置判定代替", ", so the built-in judge stands in");
        }
        found.warning(message, choose(tr!("内置判定或另一个模型", "the built-in judge or another model"), "--judge"));
    }
    for route in &config.fallback_routes {
        if !route.split_once('/').is_some_and(|(provider, model)| catalog.serves(provider, model)) {
            found.warning(
                tr!(
                    "fallbackRoutes：DSH 没有模型 {route}，{unless}",
                    "fallbackRoutes: DSH has no model {route}, {unless}"
                ),
                choose(tr!("备用模型", "the fallbacks"), ""),
            );
        }
    }
    if let Some(Err(why)) = config.can().keep_awake.then(crate::awake::check) {
        found.ok(tr!(
            "守卫无法阻止这台电脑休眠（{why}）。如果它会休眠，请在通宵前关闭自动休眠",
            "the guard cannot keep this machine awake ({why}); if it sleeps by itself, switch that off before a night"
        ));
    }
    if config.can().reroute && config.fallback_routes.is_empty() {
        found.ok(tr!(
            "fallbackRoutes 为空，所以服务中断时任务只会等待，额度用尽时任务就会结束",
            "fallbackRoutes is empty, so a job waits out an outage, and ends at a spent quota"
        ));
    }
    let value = |field| &resolved.values[&field];
    let (routes, regex) =
        (Vec::<String>::deserialize(value(Field::WatchRoutes)).unwrap_or_default(), value(Field::WatchRegex));
    if WatchMode::deserialize(value(Field::WatchMode)).is_ok_and(|mode| mode == WatchMode::Regex) {
        if !declared.iter().any(|route| config.watches(route)) {
            found.warning(
                tr!("watchRegex：{regex} 不匹配 DSH 的任何模型", "watchRegex: {regex} matches none of DSH's models"),
                choose(tr!("正则表达式", "a pattern"), ""),
            );
        }
    } else if routes.is_empty() && regex != "" {
        found.warning(
            tr!("watchRegex：没有生效，所以没有监视任何模型", "watchRegex: is ignored, so nothing is watched"),
            tr!("请设置 `watchMode: regex`。", "Set `watchMode: regex`."),
        );
    } else if routes.is_empty() {
        found.warning(
            tr!("watchRoutes：为空，所以没有监视任何模型", "watchRoutes: is empty, so nothing is watched"),
            choose_watched(),
        );
    } else {
        for route in routes {
            let fix = if route.contains([',', '，', '、', ';', '；', ' ', '\u{3000}']) {
                tr!("请把每个模型写成列表里单独的一项。", "Write each model as an entry of its own.")
            } else if route.contains('*') {
                tr!("通配符不起作用；请改用 `watchMode: regex`。", "Wildcards do not work; use `watchMode: regex`.")
            } else if catalog.lists(&route) {
                continue;
            } else {
                choose_watched()
            };
            let message = tr!(
                "watchRoutes：{route} 不匹配 DSH 列出的任何模型",
                "watchRoutes: {route} matches no model that DSH lists"
            );
            found.warning(message, fix);
        }
    }
}

fn with_sources(resolved: Resolved, row: Origin, computed: &[Field]) -> Settings {
    let setting = |(field, value): (Field, Value)| {
        let (value, source) = match resolved.sources[&field] {
            Source::Panel => (value, Origin::Panel),
            Source::Row => (value, row),
            Source::Default if computed.contains(&field) => {
                return (field, Setting { value: json!("(!!js)"), source: row });
            }
            Source::Default => (value, Origin::Default),
        };
        let is_secret = matches!(field, Field::WebhookUrl | Field::WebhookSecret);
        let value = if is_secret && value != "" { json!("(hidden)") } else { value };
        (field, Setting { value, source })
    };
    resolved.values.into_iter().map(setting).collect()
}
