use std::fs;
use std::path::Path;

use engine::config::{Cause, Mode};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::*;

fn open(dir: &TempDir, row: Value) -> Settings {
    Settings::new(dir.path().into(), &row)
}

fn save(settings: &Settings, draft: Value) -> Result<config::Settings, SaveError> {
    settings.save(Layer::read(&draft).values, &settings.view().revision)
}

fn with_file(text: impl AsRef<[u8]>) -> (TempDir, Settings) {
    let dir = tempdir().unwrap();
    fs::write(dir.path().join(FILE_NAME), text).unwrap();
    let settings = open(&dir, json!({ "autoRounds": 3 }));
    (dir, settings)
}

fn rounds(settings: &Settings) -> Option<u32> {
    settings.current().config.as_ref().map(|config| config.auto_rounds)
}

#[test]
fn a_save_reaches_another_process_and_keeps_text_as_text() {
    let dir = tempdir().unwrap();
    let (one, other) = (open(&dir, Value::Null), open(&dir, Value::Null));
    assert_eq!(rounds(&other), Some(2));
    for text in ["true", "007", " a: [b]\n# c\n", "!!js x", "继续 \u{1b}"] {
        save(&one, json!({ "resumeText": text, "judge": { "model": "1.0" } })).unwrap();
        assert_eq!(open(&dir, Value::Null).current().config.as_ref().unwrap().resume_text, text);
    }
    assert_eq!(other.view(), one.view());
}

#[test]
fn an_edit_is_dropped_for_good_once_the_row_changes_that_field() {
    let dir = tempdir().unwrap();
    save(&open(&dir, json!({ "autoRounds": 3 })), json!({ "autoRounds": 5, "mode": "auto-continue" })).unwrap();
    assert_eq!(rounds(&open(&dir, json!("a row broken for a moment"))), None);
    assert_eq!(rounds(&open(&dir, json!({ "autoRounds": "3" }))), Some(5));
    assert_eq!(rounds(&open(&dir, json!({ "autoRounds": 4 }))), Some(4));

    let back = open(&dir, json!({ "autoRounds": 3 }));
    assert_eq!((rounds(&back), back.current().config.as_ref().unwrap().mode), (Some(3), Mode::AutoContinue));
}

#[test]
fn a_refused_save_changes_nothing() {
    let dir = tempdir().unwrap();
    let settings = open(&dir, Value::Null);
    let stale = settings.view().revision;
    let saved = save(&settings, json!({ "autoRounds": 5 })).unwrap();

    assert_eq!(settings.save(Values::new(), &stale), Err(SaveError::Stale));
    let refused = save(&settings, json!({ "autoRounds": 6, "watchMode": "regex", "watchRegex": "magpie" }));
    let Err(SaveError::Invalid(problems)) = refused else { panic!("{refused:?}") };
    assert!(matches!(problems[0].cause, Cause::JudgeIsWatched { .. }));
    assert_eq!(settings.view(), saved);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "version: 1\nedits:\n  autoRounds: 5\n  mode: auto-continue\n";
    let expected = with_file(clean).1.view();
    assert_eq!(expected.values[&Field::AutoRounds], 5);
    for typed in [
        format!("\u{FEFF}{clean}"),
        clean.replace('\n', "  \r\n\r\n"),
        clean.replace('\n', "\n\t\n\t# note\n").replace("version: 1", "version: '1'"),
        "# mine\nedits: {autoRounds: '5', mode: Auto-Continue}".into(),
    ] {
        assert_eq!(with_file(&typed).1.view(), expected, "{typed:?}");
    }
    assert_eq!(["", "\n# nothing\n", "edits:\n"].map(|text| rounds(&with_file(text).1)), [Some(3); 3]);
}

#[test]
fn an_unreadable_file_is_reported_with_its_cause_and_never_overwritten() {
    for (text, cause) in [
        (&b"edits: [unclosed"[..], "line"),
        (b"mode: suggest", "belong under edits"),
        (b"edits:5", "space after each colon"),
        (b"version: one", "whole number"),
        (b"edits: 5", "map of fields"),
        (b"version: 2\nnew: 1", "newer release"),
        (b"\xff\xfev\0", "UTF-8"),
    ] {
        let (dir, settings) = with_file(text);
        assert_eq!(rounds(&settings), None);
        assert!(
            matches!(&settings.current().notices[0], Notice::SettingsUnreadable { detail, .. } if detail.contains(cause))
        );
        assert!(matches!(save(&settings, json!({ "autoRounds": 1 })), Err(SaveError::File(_))));
        assert_eq!(fs::read(dir.path().join(FILE_NAME)).unwrap(), text);

        fs::remove_file(dir.path().join(FILE_NAME)).unwrap();
        assert_eq!(rounds(&settings), Some(3));
    }
}

#[test]
fn the_copied_row_reads_back_as_the_same_values_and_pins_no_default() {
    let (_dir, settings) = with_file("edits: {resumeText: \"yes\\nno: 1\", watchRoutes: [a/b]}");
    let saved = settings.with_draft(&Values::new());
    let rows: Value = serde_yaml::from_str(&row_yaml(&saved).unwrap()).unwrap();
    let mut row = Layer::read(&rows[0]["config"]);
    assert_eq!((&rows[0]["id"], Resolved::new(&row, &Edits::default()).values), (&json!("stall-guard"), saved.values));
    row.values.insert(Field::Mode, "overnight".into());
    assert_eq!(Resolved::new(&row, &Edits::default()).values[&Field::OutageMinutes], 120);
}

#[test]
fn the_secret_is_never_shown_and_its_mask_changes_nothing() {
    let dir = tempdir().unwrap();
    let settings = open(&dir, json!({ "webhookSecret": "SEC-row" }));
    let secret = || settings.current().config.as_ref().unwrap().webhook_secret.clone();
    let pasted = format!("{}SEC-panel", settings.view().values[&Field::WebhookSecret].as_str().unwrap());
    let view = save(&settings, json!({ "webhookSecret": pasted })).unwrap();
    let yaml = row_yaml(&settings.with_draft(&view.values)).unwrap();
    assert!(!format!("{view:?}{yaml}").contains("SEC"), "{view:?}{yaml}");

    settings.save(view.values.clone(), &view.revision).unwrap();
    for dots in 1..=8 {
        save(&settings, json!({ "webhookSecret": "•".repeat(dots) })).unwrap();
        assert_eq!(secret(), "SEC-panel", "after Backspace, {dots} dots still show");
    }
    save(&settings, json!({ "webhookSecret": view.row[&Field::WebhookSecret] })).unwrap();
    assert_eq!(secret(), "SEC-row");
    save(&settings, json!({ "webhookSecret": "" })).unwrap();
    assert_eq!(secret(), "");
}

/// What users stored with a release must open, whole, in every later one.
#[test]
fn the_settings_of_release_0_1_0_open_whole() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/release-0.1.0").join(FILE_NAME);
    let (_dir, settings) = with_file(fs::read(fixture).unwrap());
    let edited = json!({
        "watchRoutes": ["relay/org/fast"], "judge": { "provider": "relay", "model": "judge" }, "mode": "auto-continue",
        "autoRounds": 1, "resumeText": "继续，\n不要停。", "resumeOn": ["prose", "crash"],
    });
    let mut expected = settings.view().row;
    expected.extend(Layer::read(&edited).values);
    assert_eq!((settings.view().values, &settings.current().notices[..]), (expected, &[][..]));
}
