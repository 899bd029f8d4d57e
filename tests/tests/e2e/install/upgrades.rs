//! A newer tarball over an older one. pnpm remembers where a tarball was, and what version it had.

use e2e::Host;

use super::*;

/// Packs a plugin of a few bytes under the guard's name, as `make package` packs the real one.
async fn pack(home: &Home, build: &str, tarball: &str) {
    let folder = home.workspace().join("small");
    fs::create_dir_all(&folder).unwrap();
    for file in ["package.json", "cordis.patch.yml"] {
        fs::copy(paths::package().join(file), folder.join(file)).unwrap();
    }
    fs::write(folder.join("build"), build).unwrap();
    succeeded(home.spawn(paths::root().join("scripts/pack"), &["small", tarball]).finished().await);
}

#[tokio::test]
async fn another_build_of_the_same_version_at_the_same_path_is_installed() {
    let home = Home::bare(Host::default(), "web").await;
    for build in ["older", "newer"] {
        pack(&home, build, "guard.tgz").await;
        home.add_plugin("./guard.tgz").await;
        let installed = home.profile_dir().join("node_modules").join(NAME).join("build");
        assert_eq!(fs::read_to_string(installed).unwrap(), build);
    }
}

#[tokio::test]
async fn doctor_names_a_deleted_tarball_and_install_frees_the_profile_of_it() {
    let home = Home::bare(Host::default(), "web").await;
    pack(&home, "older", "guard.tgz").await;
    home.add_plugin("./guard.tgz").await;
    fs::remove_file(home.workspace().join("guard.tgz")).unwrap();
    let (_, report) = doctor(&home).await;
    assert!(complaints(&report)[0].contains("guard.tgz is gone"), "{report:#}");

    succeeded(run(&home, &["install"]).await);
    home.write_row(&row(json!({})));
    assert_eq!(complaints(&doctor(&home).await.1), [""; 0]);
    pack(&home, "newer", "other.tgz").await;
    home.add_plugin("./other.tgz").await;
}

#[tokio::test]
#[ignore = "needs a build of the last release; `make test-upgrade` runs it"]
async fn the_last_releases_package_is_upgraded_with_its_jobs_and_settings() {
    for is_deleted in [false, true] {
        let home = Home::bare(Host::default(), "headless").await;
        let guard = async |arguments: &str| {
            succeeded(home.spawn(home.installed_binary(), &arguments.split(' ').collect::<Vec<_>>()).finished().await)
        };
        let jobs_after_a_stall = async || {
            let script = home.model.script();
            script.worker([Reply::stall(), Reply::done()]);
            let answer = succeeded(home.run_task(&script.tagged("Fix the parser.")).finished().await);
            assert_eq!(answer.trim(), Reply::DONE);
            serde_json::from_str::<Value>(&guard("report --json").await).unwrap()["jobs"].as_array().unwrap().clone()
        };
        let tarball = home.workspace().join("guard.tgz");
        fs::copy(paths::root().join("dist/last-release.tgz"), &tarball).unwrap();
        home.add_plugin("./guard.tgz").await;
        guard("install --profile headless --watch mock/worker --judge builtin --mode auto-continue").await;
        let before = jobs_after_a_stall().await;

        if is_deleted {
            fs::remove_file(tarball).unwrap();
            succeeded(home.dsh(&["plugin", "--profile", "headless", "remove", NAME]).finished().await);
            home.add_plugin(paths::tarball().to_str().unwrap()).await;
        } else {
            fs::copy(paths::tarball(), tarball).unwrap();
            home.add_plugin("./guard.tgz").await;
        }
        assert!(fs::read(home.installed_binary()).unwrap() == fs::read(paths::binary()).unwrap());
        let after = jobs_after_a_stall().await;
        let facts = |job: &Value| ["session", "title", "outcome", "remedies"].map(|field| job[field].clone());
        assert_eq!((before.len(), after.len()), (1, 2));
        assert_eq!(facts(&after[1]), facts(&before[0]));
    }
}
