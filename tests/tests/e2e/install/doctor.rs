//! `doctor` as a command, with DSH stopped. Its unit tests hold the table of faults.

use std::fs;

use e2e::{Host, paths};

use super::*;

#[tokio::test]
async fn an_error_exits_1_and_a_warning_0_and_nothing_is_written() {
    let home = Home::guarded(Host::default(), "web", json!({})).await;
    for (changes, expected, words) in [
        (json!({ "watchMode": "regex", "watchRegex": "(" }), 1, "error: watchRegex"),
        (json!({ "watchRoutes": ["mock/judge"] }), 1, "error: judge.model"),
        (json!({ "judge": null }), 0, "warning: judge: DSH has no model magpie/"),
        (json!({ "watchRoutes": ["mock/gone"] }), 0, "warning: watchRoutes: mock/gone matches no model"),
    ] {
        home.write_row(&row(changes));
        let (code, report) = doctor(&home).await;
        let [complaint] = &complaints(&report)[..] else { panic!("{report:#}") };
        assert!(code == expected && report["ok"] == (code == 0) && complaint.starts_with(words), "{report:#}");
        let text = run(&home, &["doctor"]).await;
        assert!(text.status.code() == Some(code) && text.stdout.contains(words.split_once(": ").unwrap().1));
    }
    assert!(!home.data_dir().exists());
}

#[tokio::test]
async fn a_missing_profile_or_plugin_is_an_error_and_a_missing_dsh_is_not() {
    let home = Home::bare(Host::default(), "web").await;
    let (code, report) = doctor(&home).await;
    assert!(code == 1 && complaints(&report)[0].contains("there is no profile"), "{report:#}");

    let home = Home::guarded(Host::default(), "web", json!({})).await;
    let binary = paths::binary();
    let arguments = ["PATH=/nowhere", binary.to_str().unwrap(), "doctor", "--profile", "web"];
    assert!(succeeded(home.spawn("env", &arguments).finished().await).contains("no `dsh` on PATH"));

    fs::remove_file(home.installed_binary()).unwrap();
    let (code, report) = doctor(&home).await;
    assert!(code == 1 && complaints(&report)[0].ends_with("bin/dsh-stall-guard is missing"), "{report:#}");
}

#[tokio::test]
async fn a_damaged_or_newer_store_and_unreadable_settings_are_errors_and_stay_as_they_are() {
    let home = Home::guarded(Host::default(), "web", json!({})).await;
    fs::create_dir_all(home.data_dir()).unwrap();
    let newer = home.workspace().join("newer.db");
    rusqlite::Connection::open(&newer).unwrap().pragma_update(None, "user_version", 999).unwrap();
    for (name, bytes, words) in [
        ("guard.db", b"not a database ".repeat(100), "damaged"),
        ("guard.db", fs::read(newer).unwrap(), "newer release"),
        ("settings.yaml", b"mode: [".to_vec(), "settings.yaml"),
    ] {
        let file = home.data_dir().join(name);
        fs::write(&file, &bytes).unwrap();
        let (code, report) = doctor(&home).await;
        assert!(code == 1 && complaints(&report)[0].contains(words), "{report:#}");
        assert_eq!(fs::read(&file).unwrap(), bytes);
        fs::remove_file(file).unwrap();
    }
}

#[tokio::test]
async fn report_and_doctor_give_their_errors_in_the_locales_language() {
    let home = Home::bare(Host::default(), "web").await;
    fs::create_dir_all(home.data_dir()).unwrap();
    rusqlite::Connection::open(home.data_dir().join("guard.db"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    let binary = paths::binary();
    for (arguments, words) in [
        ("report", "web: 它由更新的版本写入（格式 99）"),
        ("report --profile gone", "里没有 profile"),
        ("report --since soon", "请写时长"),
        ("doctor --profile web", "它由更新的版本写入（格式 99）"),
    ] {
        let command: Vec<_> =
            ["LANG=zh_CN.UTF-8", binary.to_str().unwrap()].into_iter().chain(arguments.split(' ')).collect();
        let run = home.spawn("env", &command).finished().await;
        assert!(!run.status.success() && format!("{}{}", run.stdout, run.stderr).contains(words), "{run:#?}");
    }
}
