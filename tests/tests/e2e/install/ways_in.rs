//! The ways in that do not start from a downloaded binary. Each runs from a folder outside the checkout.

use std::fs;
use std::process::Command;

use e2e::{Host, paths};

use super::*;

#[tokio::test]
async fn a_link_written_into_the_profiles_package_json_ends_with_a_stall_resumed() {
    let home = Home::bare(Host::default(), "web").await;
    let folder = home.workspace().join("dsh-stall-guard");
    succeeded(home.spawn(paths::binary(), &["package", folder.to_str().unwrap()]).finished().await);
    succeeded(home.dsh(&["--profile", "web", "--dump-config"]).finished().await);
    let bundles = ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app", NAME];
    let link = format!("link:{}", folder.display());
    write_manifest(&home, &json!({ "dependencies": { NAME: link }, "dsh": { "profile": { "bundles": bundles } } }));
    succeeded(home.dsh(&["plugin", "--profile", "web", "install"]).finished().await);
    boot_and_resume(home).await;
}

#[tokio::test]
async fn the_tarball_ends_with_a_stall_resumed() {
    let home = Home::bare(Host::default(), "web").await;
    fs::copy(paths::tarball(), home.workspace().join("dsh-stall-guard.tgz")).unwrap();
    home.add_plugin("./dsh-stall-guard.tgz").await;
    boot_and_resume(home).await;
}

#[tokio::test]
#[ignore = "makes a release build of the last commit from nothing; `make test-cargo-install` runs it"]
async fn cargo_install_from_git_and_then_install_end_with_a_stall_resumed() {
    let home = Home::bare(Host::default(), "web").await;
    let root = tempfile::tempdir().unwrap();
    let url = reqwest::Url::from_directory_path(paths::root()).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["install", "--locked", "--git", url.as_str(), "--root"]).arg(root.path()).current_dir(root.path());
    assert!(cargo.env_remove("CARGO_TARGET_DIR").status().unwrap().success());
    succeeded(run_with(&home, &root.path().join("bin/dsh-stall-guard"), &["install"]).await);
    drop(root);
    let (dsh, _) = boot_and_resume(home).await;

    let wasm = dsh.api().request(reqwest::Method::GET, "/stall-guard/pkg/app_bg.wasm").send().await.unwrap();
    assert!(wasm.bytes().await.unwrap().starts_with(b"\0asm"));
}

#[tokio::test]
async fn a_binary_for_another_platform_leaves_dsh_running_and_the_message_names_the_fix() {
    let home = Home::guarded(Host::default(), "web", json!({})).await;
    let platform = home.installed_binary().with_file_name("platform.json");
    fs::remove_file(&platform).unwrap();
    fs::write(platform, r#"{"platform":"aix","arch":"ppc64"}"#).unwrap();
    let (code, report) = doctor(&home).await;
    assert!(code == 1 && complaints(&report)[0].contains("built for aix-ppc64"), "{report:#}");

    let dsh = Dsh::boot(home).await;
    let line = dsh.said("aix").await;
    assert!(line.contains("install"), "{line}");
    assert_eq!(dsh.play([Reply::done()]).await.turns_ended(1).await.endings(), ["completed"]);
    assert_eq!(dsh.child_pid(), None);
}
