use std::fs;

use engine::config::Field;
use serde_json::{Value, json};

use super::report::Origin;
use super::*;

const PROVIDERS: &str = "- {id: llm-pi-ai, config: {providers: {relay: {models: [{id: org/fast}, {id: judge}]}}}}\n";
const CLEAN: &str = "\
- id: stall-guard
  config:
    watchRoutes:
      - relay/org/fast
    judge:
      provider: relay
      model: judge
    mode: auto-continue
    autoRounds: 3
";

/// Checks the configuration of a home that holds these files.
fn examine_files(files: &[(&str, &(impl AsRef<[u8]> + ?Sized))]) -> Report {
    let home = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = home.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let profile = Profile::new("web", home.path().into()).unwrap();
    let mut report = Report::new(&profile);
    report.config = config::check(&profile, &mut report.area(Area::Config));
    report
}

fn examine_patch(patch: &str) -> Report {
    examine_files(&[("profiles/web/cordis.patch.yml", patch), ("cordis.patch.yml", PROVIDERS)])
}

fn complaints(report: &Report) -> Vec<(Level, &str)> {
    report.complaints().map(|diagnosis| (diagnosis.level, diagnosis.message.as_str())).collect()
}

fn setting(report: &Report, field: Field) -> (Value, Origin) {
    (report.config[&field].value.clone(), report.config[&field].source)
}

#[test]
fn a_patch_file_reads_the_same_however_it_was_saved() {
    let clean = examine_patch(CLEAN);
    assert_eq!(complaints(&clean), []);
    assert_eq!(setting(&clean, Field::AutoRounds), (json!(3), Origin::Profile));

    let others = "- id: other\n  disabled: !!js ctx.get('x')?.name !== 'y'\n  config: {1: !!js '[1]', big: 1e400}\n\
                  - insert:\n  - {id: mine, name: mine, config: {root: !!js \"home('a')\"}}\n";
    let flow = "[{id: stall-guard, config: {watchRoutes: [relay/org/fast], judge: {provider: relay, model: judge},\n  \
                mode: auto-continue, autoRounds: 3,}}]";
    for variant in [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{FEFF}{CLEAN}"),
        format!("\u{FEFF}# 断流守卫\r\n---\r\n{CLEAN}"),
        CLEAN.replace('\n', "  # why\n"),
        CLEAN.replace('\n', "\t\n \t\n\t# why\n"),
        CLEAN.replace('\n', "  \n\n").replace(": ", " :   "),
        CLEAN.replace("auto-continue", "Auto-Continue").replace('3', "' 3'"),
        CLEAN.replace("- id: stall-guard", "- name: '@local/dsh-stall-guard'\n  id: \"stall-guard\""),
        format!("{others}{CLEAN}- {{id: stall-guard, disabled: false}}"),
        flow.to_owned(),
    ] {
        let report = examine_patch(&variant);
        assert_eq!((&report.config, complaints(&report)), (&clean.config, vec![]), "{variant}");
    }
}

#[test]
fn the_home_replaces_the_profile_whole_and_the_panel_overrides_both() {
    let report = examine_files(&[
        ("profiles/web/cordis.patch.yml", CLEAN),
        ("cordis.patch.yml", "- {id: stall-guard, config: {graceMs: 5, minTurnSteps: 2}}"),
        ("stall-guard/web/settings.yaml", "edits: {graceMs: 9, minTurnSteps: 4}\nrow: {graceMs: 5, minTurnSteps: 1}"),
    ]);
    assert_eq!(setting(&report, Field::AutoRounds), (json!(2), Origin::Default));
    assert_eq!(setting(&report, Field::GraceMs), (json!(9), Origin::Panel));
    assert_eq!(setting(&report, Field::MinTurnSteps), (json!(2), Origin::Home));
    assert!(complaints(&report)[0].1.ends_with("cordis.patch.yml whole"), "{report}");
    assert!(report.is_healthy());
}

#[test]
fn each_fault_is_one_diagnosis_that_says_what_to_do() {
    use Level::{Error, Warning};
    let with = |line: &str| format!("{CLEAN}{line}\n");
    for (patch, level, words) in [
        (with("    watchRegex: '('"), Error, "watchRegex: is not a valid regular expression"),
        (with("    watchMode: regex\n    watchRegex: ^RELAY/"), Error, "the judge relay/judge is a watched route"),
        (CLEAN.replace('3', "300"), Error, "autoRounds: must be from 0 to 100"),
        (with("    mode: suggest"), Error, "duplicate entry with key \"mode\""),
        (with("   graceMs: 1"), Error, "line 10"),
        (with("-"), Error, "row 2 of"),
        (format!("# Stock.\n[]\n{CLEAN}"), Error, "the empty list `[]` on line 2"),
        (format!("\u{FEFF}[ ] # none\n{CLEAN}").replace('\n', "\r\n"), Error, "the empty list `[]` on line 1"),
        (format!("[]{CLEAN}"), Error, "the empty list `[]` on line 1"),
        (with("[]"), Error, "the empty list `[]` on line 10"),
        (CLEAN.replace("id: ", "id："), Error, "line 1 of"),
        (CLEAN.replace("config:", "config："), Error, "line 2 of"),
        (CLEAN.replace("mode: ", "mode： "), Error, "has a full-width colon or space"),
        (CLEAN.replace("mode: ", "mode:\u{3000}"), Error, "has a full-width colon or space"),
        (CLEAN.replace("    mode", "\u{3000}\u{3000}mode"), Error, "has a full-width colon or space"),
        (with("- {id：stall-guard}"), Warning, "has a full-width colon or space"),
        ("# nothing yet\n".into(), Error, "must be a list of rows"),
        (CLEAN.replace("model: judge", "model: gone"), Warning, "DSH has no model relay/gone"),
        (CLEAN.replace("org/fast", "slow"), Warning, "relay/slow matches no model"),
        (CLEAN.replace("relay/org/fast", "deepseek-official/deepseek-flsah"), Warning, "matches no model"),
        (CLEAN.replace("relay/org/fast", "deepseek-official/*"), Warning, "matches no model"),
        (
            CLEAN.replace("relay/org/fast", "deepseek-official/deepseek-flash，relay/org/fast"),
            Warning,
            "matches no model",
        ),
        (with("    watchMode: regex\n    watchRegex: ^other/"), Warning, "matches none"),
        (CLEAN.replace("watchRoutes:\n      -", "watchRegex:"), Warning, "watchRegex: is ignored"),
        (with("    autoRound: 1"), Warning, "did you mean autoRounds?"),
        (with("  graceMs: 1"), Warning, "is beside `config`"),
        (with("    enabled: false"), Warning, "switched off"),
        (with("- {id: stall-guard, disabled: true}"), Warning, "does not load the guard"),
        (with("  disabled: 'false'"), Warning, "does not load the guard"),
        (with("- {id: stall-guard, name: other, config: {autoRounds: x}}"), Warning, "DSH skips"),
        (with("- {id: dsh-stall-guard, config: {autoRounds: x}}"), Warning, "DSH skips"),
        (with(CLEAN), Warning, "replaces the one in an earlier row"),
        (format!("- insert: [{{id: stall-guard, name: x}}]\n{CLEAN}"), Warning, "inserts a stall-guard row"),
        (with("- {id: other, config: {key: !env KEY}}"), Warning, "has the tag !env"),
        (CLEAN.replace('3', "!!js 1 + 2"), Warning, "only DSH can evaluate !!js: autoRounds"),
        (CLEAN.replace("relay/org/fast", "!!js process.env.ROUTE"), Warning, "!!js: watchRoutes"),
    ] {
        let report = examine_patch(&patch);
        let [(found_level, message)] = complaints(&report)[..] else { panic!("{patch}\n{report}") };
        assert!(found_level == level && message.contains(words), "{patch}\n{report}");
        assert_eq!(report.is_healthy(), level == Warning);
    }
}

#[test]
fn a_file_in_another_encoding_is_to_be_saved_as_utf_8() {
    // 继续, in GBK.
    let gbk = |before: &str| [CLEAN.as_bytes(), before.as_bytes(), b"\xBC\xCC\xD0\xF8\n"].concat();
    let utf_16 = |order: fn(u16) -> [u8; 2]| format!("\u{FEFF}{CLEAN}").encode_utf16().flat_map(order).collect();
    let examine = |patch: &[u8]| {
        examine_files(&[("profiles/web/cordis.patch.yml", patch), ("cordis.patch.yml", PROVIDERS.as_bytes())])
    };
    for patch in [gbk("    resumeText: "), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)] {
        let report = examine(&patch);
        assert!(!report.is_healthy() && report.to_string().contains("ave it as UTF-8"), "{report}");
    }
    assert_eq!(complaints(&examine(&gbk("# "))), []);
}

#[test]
fn a_pasted_code_fence_is_named() {
    assert!(examine_patch(&format!("```yaml\n{CLEAN}```\n")).to_string().contains("Delete the ``` lines"));
}

#[test]
fn full_width_marks_in_a_text_or_a_comment_are_left_alone() {
    for rest in
        ["    resumeText: |\n      Note：继续\n\n      \u{3000}好\n", "    resumeText: Note：继续\n", "# mode：通宵\n"]
    {
        assert_eq!(complaints(&examine_patch(&format!("{CLEAN}{rest}"))), [], "{rest}");
    }
}

#[test]
fn text_that_only_mentions_the_js_tag_stays_text() {
    let report = examine_patch(&format!("{CLEAN}    resumeText: go on !!js\n"));
    assert_eq!(setting(&report, Field::ResumeText).0, "go on !!js");
}

#[test]
fn providers_are_also_found_in_other_plugins_and_in_an_older_hosts_settings() {
    let row = ("profiles/web/cordis.patch.yml", CLEAN);
    assert_eq!(complaints(&examine_files(&[row])).len(), 2);
    assert_eq!(complaints(&examine_files(&[row, ("settings.yaml", "llm-pi-ai: {providers: {relay: {}}}")])), []);
    let report = examine_files(&[
        row,
        ("profiles/web/package.json", r#"{"dsh": {"profile": {"bundles": ["relay"]}}}"#),
        ("profiles/web/node_modules/relay/package.json", r#"{"dsh": {"bundle": {"patch": "./rows.yml"}}}"#),
        ("profiles/web/node_modules/relay/rows.yml", PROVIDERS),
    ]);
    assert_eq!(complaints(&report), []);
}

#[test]
fn the_webhook_url_is_never_shown() {
    for line in [
        "webhookUrl: https://example.org/s3cr3t",
        "webhookUrl: example.org/s3cr3t",
        "webhookUrl: [https://example.org/s3cr3t]",
        "webhookUrl: !!js \"'https://example.org/s3cr3t'\"",
        "webhookUrl: 'https://example.org/s3cr3t",
        "webhook: https://example.org/s3cr3t",
        "webhookUrl:https://example.org/s3cr3t",
        "{webhookUrl:https://example.org/s3cr3t}",
    ] {
        let patched = examine_patch(&format!("{CLEAN}    {line}\n"));
        let edited = examine_files(&[("stall-guard/web/settings.yaml", &format!("edits:\n  {line}"))]);
        let misplaced = examine_files(&[("stall-guard/web/settings.yaml", line)]);
        for shown in [patched, edited, misplaced].map(|report| format!("{report} {}", report.to_json())) {
            assert!(!shown.contains("s3cr3t"), "{shown}");
        }
    }
}

#[test]
fn a_chinese_locale_gets_the_diagnoses_and_their_fixes_in_chinese() {
    let text = words::speaking(Lang::Zh, || examine_patch(&format!("[]\n{CLEAN}")).to_string());
    assert!(
        ["错误     配置", "第 1 行", "删掉这个 `[]`", "1 个错误，0 个警告"].iter().all(|words| text.contains(words)),
        "{text}"
    );
    let text = words::speaking(Lang::Zh, || examine_patch(&CLEAN.replace('3', "300")).to_string());
    assert!(text.contains("autoRounds：必须在 0 到 100 之间"), "{text}");
    let text =
        words::speaking(Lang::Zh, || examine_files(&[("stall-guard/web/settings.yaml", "version: 9")]).to_string());
    assert!(text.contains("更新的版本写入（格式 9）"), "{text}");
}
