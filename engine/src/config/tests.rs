use serde_json::{Value, json};

use super::*;

fn resolve(row: Value) -> Resolved {
    Resolved::new(&Layer::read(&row), &Edits::default())
}

fn config(row: Value) -> Config {
    resolve(row).config.unwrap()
}

fn problems(row: Value) -> Vec<Problem> {
    resolve(row).config.err().unwrap_or_default()
}

fn only(field: Field, cause: Cause) -> Vec<Problem> {
    vec![Problem::new(field, cause)]
}

fn edits(row: Value, draft: Value) -> Edits {
    Edits::default().with_draft(&Layer::read(&row), &Layer::read(&draft).values)
}

#[test]
fn by_default_nothing_is_watched_and_nothing_is_sent() {
    for row in [Value::Null, json!({}), json!({"mode": null, "judge": null, "watchRoutes": null})] {
        let config = config(row);
        assert!(config.enabled && !config.watches("relay/fast"));
        assert_eq!((config.mode, config.auto_rounds), (Mode::Suggest, 2));
        assert_eq!(config.resume_on, [Kind::Prose, Kind::Blank, Kind::LeakedCall, Kind::MaxTokens, Kind::Error]);
        assert_eq!(format!("{config:?}"), format!("{:?}", Config::default()));
    }
}

#[test]
fn both_manuals_list_every_field_with_its_default_and_limits() {
    let accepts = |shape| match shape {
        Shape::Switch => "true, false".to_owned(),
        Shape::Number { min, max } => format!("{min} to {max}"),
        Shape::OneOf(words) => words.join(", "),
        Shape::SomeOf(words) => format!("any of {}", words.join(", ")),
        Shape::Line { max_chars } | Shape::Text { max_chars } => format!("up to {max_chars} characters"),
        Shape::Routes { max } => format!("up to {max} routes"),
        Shape::Url => "an HTTP or HTTPS URL".to_owned(),
    };
    let as_yaml = |value: Value| match value.as_str() {
        Some("") => value.to_string(),
        _ => value.to_string().replace('"', "").replace(',', ", "),
    };
    let real: Vec<_> = Field::ALL
        .iter()
        .map(|field| vec![field.name().to_owned(), as_yaml(field.default_value()), accepts(field.shape())])
        .collect();
    let table = |page: &str| -> Vec<Vec<_>> {
        let rows = page.lines().filter(|line| line.starts_with("| `"));
        rows.map(|row| row.split('|').skip(1).take(3).map(|cell| cell.trim().replace('`', "")).collect()).collect()
    };
    assert_eq!(table(include_str!("../../../docs/configuration.md")), real);

    // What is left of a row without the words of either language.
    let values = |row: &Vec<String>| -> Vec<String> {
        let words = row.iter().flat_map(|cell| cell.split(|c: char| !c.is_ascii() || c == ',' || c == ' '));
        let english = ["", "to", "up", "any", "of", "characters", "routes", "an", "or", "URL"];
        words.filter(|word| !english.contains(word)).map(str::to_owned).collect()
    };
    let chinese = table(include_str!("../../../docs/zh/configuration.md"));
    assert_eq!(Vec::from_iter(chinese.iter().map(values)), Vec::from_iter(real.iter().map(values)));
}

#[test]
fn every_field_reaches_its_place() {
    let c = config(json!({
        "watchRoutes": ["relay/org/fast"], "judge": {"provider": "p", "model": "m/1", "reasoningEffort": "high"},
        "mode": "auto-continue", "autoRounds": 3, "minTurnSteps": 4, "maxHistoryMessages": 5,
        "allowPrematureStop": true, "resumeStyle": "plain", "resumeText": " go\r\non ", "judgeTimeoutMs": 6000,
        "resumeOn": ["crash"], "holdIrreversible": false, "graceMs": 7, "outageMinutes": 8,
        "judgeScope": "suspicious", "webhookUrl": "https://example.com/hook", "retentionDays": 9,
    }));
    let judge = JudgeModel { provider: "p".into(), model: "m/1".into(), reasoning_effort: "high".into() };
    assert!(c.watches("relay/org/fast"));
    assert_eq!(c.judge, Judge::Model(judge));
    assert_eq!(
        (c.mode, c.resume_style, c.judge_scope),
        (Mode::AutoContinue, ResumeStyle::Plain, JudgeScope::Suspicious)
    );
    assert_eq!((c.auto_rounds, c.min_turn_steps, c.max_history_messages), (3, 4, 5));
    assert_eq!((c.judge_timeout_ms, c.grace_ms, c.outage_minutes, c.retention_days), (6000, 7, 8, 9));
    assert_eq!((c.allow_premature_stop, c.confirm_rewrite, c.hold_irreversible), (true, false, false));
    assert_eq!((&*c.resume_text, &*c.webhook_url), (" go\non ", "https://example.com/hook"));
    assert_eq!(c.resume_on, [Kind::Crash]);
    assert!(config(json!({"confirmRewrite": true})).confirm_rewrite);
}

#[test]
fn only_the_chosen_watch_mode_counts_and_only_while_enabled() {
    let watched = |mode: &str, enabled: bool| {
        let row = json!({"enabled": enabled, "watchMode": mode, "watchRoutes": ["a/x"], "watchRegex": "^b/"});
        ["a/x", "b/x"].map(|route| config(row.clone()).watches(route))
    };
    assert_eq!(watched("exact", true), [true, false]);
    assert_eq!(watched("regex", true), [false, true]);
    assert_eq!(watched("regex", false), [false, false]);
}

#[test]
fn every_limit_is_accepted_and_one_step_past_it_is_not() {
    for &field in Field::ALL {
        let with = |value: Value| problems(json!({field.name(): value}));
        match field.shape() {
            Shape::Number { min, max } => {
                assert_eq!([with(min.into()), with(max.into())], [[], []]);
                for past in [json!(i64::from(min) - 1), json!(max + 1), json!(1e30), json!("99999999999999999999")] {
                    assert_eq!(with(past), only(field, Cause::OutOfRange { min, max }));
                }
            }
            Shape::Line { max_chars: max } | Shape::Text { max_chars: max } => {
                assert_eq!(with("字".repeat(max).into()), []);
                assert_eq!(with("字".repeat(max + 1).into()), only(field, Cause::TooLong { max }));
            }
            Shape::Routes { max } => {
                let routes = |count| (0..count).map(|n| format!("p/{n}")).collect();
                assert_eq!([with(routes(max)), with(routes(max + 1))], [vec![], only(field, Cause::TooMany { max })]);
            }
            Shape::OneOf(words) => words.iter().for_each(|word| assert_eq!(with(json!(word)), [])),
            Shape::SomeOf(words) => assert_eq!([with(json!(words)), with(json!([]))], [[], []]),
            Shape::Switch | Shape::Url => {}
        }
    }
}

#[test]
fn a_wrong_type_names_the_field_and_the_cause() {
    for &field in Field::ALL {
        let (cause, wrong) = match field.shape() {
            Shape::Switch => (Cause::NotASwitch, [json!(1), json!("maybe")]),
            Shape::Number { .. } => (Cause::NotANumber, [json!(1.5), json!("NaN")]),
            Shape::OneOf(words) => (Cause::NotOneOf { choices: words.join(", ") }, [json!(true), json!("other")]),
            Shape::SomeOf(_) | Shape::Routes { .. } => (Cause::NotAList, [json!(1), json!("a/b")]),
            Shape::Line { .. } | Shape::Text { .. } | Shape::Url => (Cause::NotText, [json!(1), json!(["a"])]),
        };
        for value in wrong.into_iter().chain([json!({"a": 1})]) {
            assert_eq!(problems(json!({field.name(): value})), only(field, cause.clone()), "{value}");
        }
    }
}

#[test]
fn every_problem_is_reported_at_once() {
    let row = json!({
        "watchRoutes": ["fast"], "watchRegex": "(", "judge": {"model": " "}, "mode": "auto", "Mode": "suggest",
        "resumeOn": ["prose", "typo"], "webhookUrl": "example.com/secret",
    });
    let found = problems(row);
    let fields: Vec<_> = found.iter().map(|problem| &*problem.field).filter(|field| *field != "mode").collect();
    assert_eq!(fields, ["watchRoutes", "watchRegex", "judge.model", "resumeOn", "webhookUrl"]);
    assert_eq!(found[0], Problem::new(Field::Mode, Cause::Repeated));
    assert!(!format!("{found:?}").contains("secret"));
}

#[test]
fn what_should_be_a_map_is_not_taken_for_an_empty_one() {
    for (row, field) in [(json!([1]), "config"), (json!({"judge": "builtin"}), "judge")] {
        assert_eq!(problems(row), [Problem { field: field.into(), cause: Cause::NotAMap }]);
    }
}

#[test]
fn quotes_letter_case_and_stray_spaces_make_no_difference() {
    let lines = "a\n".repeat(2000);
    let messy = json!({
        " Enabled": " FALSE ", "mode": "Auto-Continue ", "autoRounds": " 3", "graceMs": 500.0, "judgeTimeoutMs": "2000.0",
        "watchRoutes": [" a / x/y ", null, "", "A/x/Y"], "resumeOn": ["ERROR", " Prose", "error"],
        "Judge": {"provider": " p "}, "judge.model": "m\r\n", "resumeText": lines.replace('\n', "\r\n"),
    });
    let clean = json!({
        "enabled": false, "mode": "auto-continue", "autoRounds": 3, "graceMs": 500, "judgeTimeoutMs": 2000,
        "watchRoutes": ["a/x/y"], "resumeOn": ["prose", "error"],
        "judge": {"provider": "p", "model": "m"}, "resumeText": lines,
    });
    assert_eq!(problems(messy.clone()), []);
    assert_eq!(resolve(messy).values, resolve(clean).values);
}

#[test]
fn an_unknown_field_is_a_warning_that_names_the_nearest() {
    for (row, field, nearest) in [
        (json!({"autoRound": 1}), "autoRound", "autoRounds"),
        (json!({"watch_routes": []}), "watch_routes", "watchRoutes"),
        (json!({"provider": "p"}), "provider", "judge.provider"),
        (json!({"judge": {"modle": "m"}}), "judge.modle", "judge.model"),
        (json!({"judge": {"timeoutMs": 1}}), "judge.timeoutMs", "judgeTimeoutMs"),
    ] {
        let warning = Problem { field: field.into(), cause: Cause::UnknownField { nearest: nearest.into() } };
        assert_eq!(Layer::read(&row).warnings, [warning]);
        assert_eq!(problems(row), []);
    }
}

#[test]
fn a_watched_judge_is_refused() {
    for mut row in [
        json!({"watchRoutes": ["Relay/Org/Fast"]}),
        json!({"watchMode": "regex", "watchRegex": "^relay/"}),
        json!({"watchMode": "regex", "watchRegex": "fast", "enabled": false}),
    ] {
        row["judge"] = json!({"provider": "relay", "model": "org/fast"});
        assert_eq!(problems(row), only(Field::JudgeModel, Cause::JudgeIsWatched { route: "relay/org/fast".into() }));
    }
}

#[test]
fn the_builtin_judge_is_no_route() {
    let row = json!({"watchMode": "regex", "watchRegex": ".", "judge": {"provider": "BuiltIn", "model": ""}});
    assert_eq!(config(row).judge, Judge::Builtin);
}

#[test]
fn the_panel_outranks_the_row_and_the_row_the_default() {
    let row = json!({"autoRounds": 5, "graceMs": 100});
    let edits = edits(row.clone(), json!({"autoRounds": "2", "graceMs": "100", "retentionDays": 90}));
    let resolved = Resolved::new(&Layer::read(&row), &edits);
    let found = [Field::AutoRounds, Field::GraceMs, Field::RetentionDays]
        .map(|field| (resolved.values[&field].clone(), resolved.sources[&field]));
    assert_eq!(found, [(json!(2), Source::Panel), (json!(100), Source::Row), (json!(90), Source::Default)]);
}

#[test]
fn an_edit_lapses_only_when_the_row_changes_that_field() {
    let edits = edits(json!({"autoRounds": 5}), json!({"autoRounds": 7, "graceMs": 9}));
    for (row, expected) in [
        (json!({"autoRounds": "5", "graceMs": 0, "mode": "auto-continue"}), (7, 9)),
        (json!({"autoRounds": 6}), (6, 9)),
        (json!({"graceMs": 1}), (2, 1)),
    ] {
        let config = Resolved::new(&Layer::read(&row), &edits).config.unwrap();
        assert_eq!((config.auto_rounds, config.grace_ms), expected, "{row}");
    }
}

#[test]
fn the_layers_are_validated_together() {
    let bad_row = json!({"autoRounds": 999});
    let mended = Resolved::new(&Layer::read(&bad_row), &edits(bad_row, json!({"autoRounds": 9})));
    assert_eq!(mended.config.unwrap().auto_rounds, 9);

    let edits = edits(json!({}), json!({"judge": {"provider": "a", "model": "x"}}));
    let clash = Resolved::new(&Layer::read(&json!({"watchRoutes": ["a/x"]})), &edits);
    assert_eq!(clash.config.unwrap_err(), only(Field::JudgeModel, Cause::JudgeIsWatched { route: "a/x".into() }));
}

#[test]
fn values_written_out_as_a_row_read_back_the_same() {
    let values = resolve(json!({"judge": {"provider": "p"}, "autoRounds": 9})).values;
    let row: Value = Layer::nest(&values).into_iter().collect();
    assert_eq!(row["judge"]["provider"], "p");
    assert_eq!(Layer::read(&row), Layer { values, ..Layer::default() });
}

#[test]
fn overnight_has_two_defaults_of_its_own_and_a_value_that_the_user_set_wins() {
    let of = |config: Config| (config.outage_minutes, config.resume_on.contains(&Kind::Crash));
    assert_eq!(of(config(json!({"mode": "overnight", "outageMinutes": null}))), (120, true));
    assert_eq!(of(config(json!({"mode": "overnight", "outageMinutes": 0, "resumeOn": ["prose"]}))), (0, false));
    assert_eq!(of(config(json!({})).in_mode(Mode::Overnight)), (120, true));
    assert_eq!(of(config(json!({"outageMinutes": 0})).in_mode(Mode::Overnight)), (0, true));
    assert_eq!(of(config(json!({"mode": "overnight"})).in_mode(Mode::AutoContinue)), (0, false));
}

#[test]
fn a_draft_that_only_switches_to_overnight_gets_its_defaults() {
    let row = Layer::default();
    let minutes = |edits: &Edits| Resolved::new(&row, edits).config.unwrap().outage_minutes;
    let draft = Values::from([(Field::Mode, json!("overnight"))]);
    assert_eq!(minutes(&Edits::default().with_draft(&row, &draft)), 120);

    let chosen = edits(json!({}), json!({"mode": "overnight", "outageMinutes": 0}));
    let in_mode = |edits: Edits, mode| edits.with_draft(&row, &Values::from([(Field::Mode, json!(mode))]));
    assert_eq!(minutes(&in_mode(in_mode(chosen, "suggest"), "overnight")), 0);
}

#[test]
fn no_fallback_may_be_the_judge() {
    let row = json!({"fallbackRoutes": ["b/y", "A/x"], "judge": {"provider": "a", "model": "x"}});
    assert_eq!(problems(row), only(Field::FallbackRoutes, Cause::JudgeIsWatched { route: "a/x".into() }));
}

#[test]
fn a_webhook_url_is_one_that_can_be_posted_to() {
    for url in ["http://host:99999/x", "https://[::1/x", "https://", "http:host", "ftp://host/x", "https://host/a b"] {
        assert_eq!(problems(json!({"webhookUrl": url})), only(Field::WebhookUrl, Cause::NotAUrl), "{url}");
    }
    assert_eq!(problems(json!({"webhookUrl": " HTTP://[::1]:65535/钩子?key=1 "})), []);
}
