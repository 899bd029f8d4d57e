//! The packages for npm, installed by name from a registry on this machine.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

use axum::extract::Path as Route;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use e2e::Host;
use reqwest::Method;
use tokio::net::TcpListener;

use super::*;

const NPM_NAME: &str = "dsh-stall-guard";
const PLATFORMS: [&str; 5] = ["linux-x64", "linux-arm64", "win32-x64", "darwin-arm64", "darwin-x64"];

/// Serves a folder of tarballs to the home's pnpm. It gives the size of each one that is downloaded.
async fn serve(home: &Home, folder: PathBuf) -> Arc<Mutex<Vec<usize>>> {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    fs::write(home.path().join(".npmrc"), format!("registry={origin}/\n")).unwrap();
    let downloads = Arc::new(Mutex::new(Vec::new()));
    let (files, sizes) = (folder.clone(), Arc::clone(&downloads));
    let versions = async move |Route(name): Route<String>| {
        let tarball = folder.join(format!("{name}.tgz"));
        let manifest = Command::new("tar").arg("-xOzf").arg(tarball).arg("package/package.json").output().unwrap();
        let mut manifest: Value = serde_json::from_slice(&manifest.stdout).map_err(|_| StatusCode::NOT_FOUND)?;
        manifest["dist"] = json!({ "tarball": format!("{origin}/files/{name}.tgz") });
        let version = manifest["version"].as_str().unwrap();
        Ok::<_, StatusCode>(Json(
            json!({ "name": name, "dist-tags": { "latest": version }, "versions": { version: manifest } }),
        ))
    };
    let download = async move |Route(file): Route<String>| {
        let bytes = fs::read(files.join(file)).unwrap();
        sizes.lock().unwrap().push(bytes.len());
        bytes
    };
    let router = Router::new().route("/{name}", get(versions)).route("/files/{file}", get(download));
    tokio::spawn(async { axum::serve(listener, router).await });
    downloads
}

/// Goes from `dsh plugin add` to a resume, and gives the bytes that were downloaded.
async fn install_from(home: Home, folder: PathBuf) -> (Dsh, usize) {
    let downloads = serve(&home, folder).await;
    home.add_plugin(NPM_NAME).await;
    let downloads = downloads.lock().unwrap().clone();
    assert_eq!(downloads.len(), 2, "the plugin, and one platform's binary");

    let command = home.profile_dir().join("node_modules/.bin").join(NPM_NAME);
    succeeded(run_with(&home, &command, &["install", "--judge", "builtin"]).await);
    assert!(!manifest(&home).to_string().contains(NAME), "settings alone leave the package as it is");
    fs::remove_file(home.data_dir().join("settings.yaml")).unwrap();
    (boot_and_resume(home).await.0, downloads.iter().sum())
}

#[tokio::test]
async fn the_package_from_a_registry_brings_one_binary_and_ends_with_a_stall_resumed() {
    let home = Home::bare(Host::default(), "web").await;
    // It runs the built binary, which would take long to pack five times.
    let binary = home.workspace().join("dsh-stall-guard");
    fs::write(&binary, format!("#!/bin/sh\nexec '{}' \"$@\"\n", paths::binary().display())).unwrap();
    fs::set_permissions(&binary, fs::Permissions::from_mode(0o755)).unwrap();
    let script = paths::root().join("scripts/pack-npm.js");
    let binaries = PLATFORMS.map(|platform| format!("{platform}={}", binary.display()));
    let arguments = [[script.to_str().unwrap(), "npm"].as_slice(), &binaries.each_ref().map(String::as_str)].concat();
    succeeded(home.spawn("node", &arguments).finished().await);
    let folder = home.workspace().join("npm");
    let (dsh, _) = install_from(home, folder).await;

    let page = dsh.api().request(Method::GET, "/").send().await.unwrap().text().await.unwrap();
    assert!(page.contains(NPM_NAME) && !page.contains(NAME), "DSH's page loads the browser's half by its new name");
    let client = fs::read_to_string(dsh.home.profile_dir().join("node_modules").join(NPM_NAME).join("client.js"));
    assert!(client.unwrap().contains(&format!("id: '{NPM_NAME}'")));

    succeeded(run(&dsh.home, &["uninstall"]).await);
    assert!(!manifest(&dsh.home).to_string().contains(NPM_NAME));
}

#[tokio::test]
#[ignore = "needs `make dist`"]
async fn the_released_packages_for_npm_are_a_download_of_under_8_mb() {
    let (home, folder) = (Home::bare(Host::default(), "web").await, paths::root().join("dist/npm"));
    let size = |name: String| folder.join(name + ".tgz").metadata().unwrap().len();
    for platform in PLATFORMS {
        let bytes = size(NPM_NAME.into()) + size(format!("{NPM_NAME}-{platform}"));
        assert!(bytes < 8_000_000, "{platform} downloads {bytes} bytes");
    }
    println!("From a registry: {} bytes", install_from(home, folder).await.1);
}
