//! What `make dist` writes. `make test-dist` runs these, since they need it, Wine and qemu.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Instant;

use e2e::Host;
use engine::config::Field;
use reqwest::Method;

use super::*;
use crate::common::{AUTO_RESUMED, bash, write};
use crate::project::Project;

fn tarball(platform: &str) -> String {
    let file = paths::root().join(format!("dist/dsh-stall-guard-{platform}.tgz"));
    assert!(file.exists(), "{} is missing: run `make dist` first", file.display());
    file.to_str().unwrap().to_owned()
}

#[tokio::test]
#[ignore = "needs `make dist`"]
async fn the_universal_package_goes_from_plugin_add_to_a_resume() {
    let (home, start) = (Home::bare(Host::default(), "web").await, Instant::now());
    home.add_plugin(&tarball("universal")).await;
    let settings = ["install", "--watch", "mock/worker", "--judge", "builtin", "--mode", "auto-continue"];
    succeeded(run_with(&home, &home.installed_binary(), &settings).await);
    let dsh = Dsh::boot(home).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;
    println!("From `dsh plugin add` to a finished resume: {:.1?}", start.elapsed());

    assert!(manifest(&dsh.home).to_string().contains("universal.tgz"));
    let (code, report) = doctor(&dsh.home).await;
    assert_eq!((code, complaints(&report)), (0, vec![]));
}

#[tokio::test]
#[ignore = "needs `make dist`"]
async fn the_universal_package_keeps_what_the_first_release_stored() {
    let home = Home::bare(Host::default(), "web").await;
    fs::create_dir_all(home.data_dir()).unwrap();
    for file in ["guard.db", "settings.yaml"] {
        fs::copy(paths::root().join("tests/fixtures/release-0.1.0").join(file), home.data_dir().join(file)).unwrap();
    }
    let stored = || {
        let store = rusqlite::Connection::open(home.data_dir().join("guard.db")).unwrap();
        store.query_row("SELECT count(*) FROM verdicts", [], |row| row.get::<_, u32>(0)).unwrap() as usize
    };
    let verdicts = stored();
    home.add_plugin(&tarball("universal")).await;
    // The fixture's verdicts only grow older.
    home.write_row(&json!({ "retentionDays": 3650 }));
    let dsh = Dsh::boot(home).await;
    dsh.guard().ready().await;
    assert!(verdicts > 0);
    assert_eq!(dsh.guard().search(Default::default()).await.len(), verdicts);
    let settings = dsh.guard().settings().await;
    assert_ne!(settings.values, settings.row, "the panel's edits still apply");
}

#[tokio::test]
#[ignore = "needs `make dist`"]
async fn the_binary_for_linux_on_x64_works() {
    let (home, bin) = with_bin_of("linux-x64", "web").await;
    works(home, &[bin.join("dsh-stall-guard")]).await;
}

#[tokio::test]
#[ignore = "needs `make dist`"]
async fn the_binary_for_linux_tells_a_jobs_own_files_from_older_ones() {
    let dsh = Dsh::boot(with_bin_of("linux-x64", "web").await.0).await;
    let (project, session) = Project::open(&dsh).await;
    session
        .play([Reply::stall(), write("probe.js", "1"), bash("rm probe.js"), bash("rm -r data"), Reply::done()])
        .await;
    dsh.job_when(&session, "needs-you").await;
    session.turns_ended(2).await;
    assert_eq!((project.has("probe.js"), project.has("data/orders.csv")), (false, true));
}

#[tokio::test]
#[ignore = "needs `make dist` and qemu"]
async fn the_binary_for_linux_on_arm_works_under_qemu() {
    let (home, bin) = with_bin_of("linux-arm64", "web").await;
    let (binary, stand_in) = (bin.join("arm64"), home.installed_binary());
    fs::rename(&stand_in, &binary).unwrap();
    fs::write(&stand_in, format!("#!/bin/sh\nexec qemu-aarch64 '{}' \"$@\"\n", binary.display())).unwrap();
    fs::set_permissions(&stand_in, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(bin.join("platform.json"), json!({ "platform": "linux", "arch": "x64" }).to_string()).unwrap();
    works(home, &[stand_in]).await;
}

#[tokio::test]
#[ignore = "needs `make dist` and Wine"]
async fn the_universal_package_works_in_dsh_for_windows_under_wine() {
    let (home, bin) = on_windows("universal", "web").await;
    works(home, &[paths::root().join("scripts/wine"), bin.join("win32-x64/dsh-stall-guard.exe")]).await;
}

#[tokio::test]
#[ignore = "needs `make dist` and Wine"]
async fn the_package_for_windows_holds_a_headless_task_under_wine() {
    let (home, _) = on_windows("win32-x64", "headless").await;
    let script = home.model.script();
    script.worker([Reply::stall(), Reply::done()]);
    assert_eq!(succeeded(home.run_task(&script.tagged("Fix the parser.")).finished().await).trim(), Reply::DONE);
}

/// A home whose plugin has the `bin` folder of a platform's package, and that folder.
async fn with_bin_of(platform: &str, profile: &'static str) -> (Home, PathBuf) {
    let home = Home::guarded(Host::default(), profile, json!({})).await;
    succeeded(home.spawn("tar", &["-xzf", &tarball(platform)]).finished().await);
    let bin = home.installed_binary().parent().unwrap().to_owned();
    fs::remove_dir_all(&bin).unwrap();
    fs::rename(home.workspace().join("package/bin"), &bin).unwrap();
    (home, bin)
}

/// DSH for Linux makes the profile, since there is no pnpm under Wine.
async fn on_windows(platform: &str, profile: &'static str) -> (Home, PathBuf) {
    let (mut home, bin) = with_bin_of(platform, profile).await;
    home.host = Host::V0_2_1UnderWine;
    home.write_host_rows([]);
    (home, bin)
}

/// Tries the guard in the home's DSH, and the `command` that runs the same binary by itself.
async fn works(home: Home, command: &[PathBuf]) {
    let confusion = async |command: &[PathBuf]| {
        let words = command[1..].iter().map(|word| word.to_str().unwrap()).chain(["eval", "--held-out", "--json"]);
        let report = succeeded(home.spawn(&command[0], &words.collect::<Vec<_>>()).finished().await);
        serde_json::from_str::<Value>(&report).unwrap()["confusion"].take()
    };
    assert_eq!(confusion(command).await, confusion(&[paths::binary()]).await);

    let mut dsh = Dsh::boot(home).await;
    dsh.guard().save(json!({ "autoRounds": 7 })).await.unwrap();
    let session = dsh.play([Reply::stall()]).await;
    resumed_once(&dsh, &session).await;
    dsh.restart().await;
    dsh.guard().expect(&session, 1, AUTO_RESUMED).await;
    assert_eq!(dsh.guard().settings().await.values[&Field::AutoRounds], 7);

    let get = async |path: &str| dsh.api().request(Method::GET, path).send().await.unwrap().bytes().await.unwrap();
    assert!(String::from_utf8_lossy(&get("/stall-guard/").await).contains("mock/worker"));
    assert!(get("/stall-guard/pkg/app_bg.wasm").await.starts_with(b"\0asm"));
}
