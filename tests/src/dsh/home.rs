//! A throwaway DSH home, whose providers all point at its own scripted model.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use engine::record::Record;
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::host::{Host, KEY_VARIABLE};
use super::template;
use crate::model::Model;
use crate::paths;
use crate::process::Process;

const PATCH_FILE: &str = "cordis.patch.yml";

/// The guard's row for a test: it watches `mock/worker`, asks `mock/judge` and resumes, but for `changes`.
pub fn row(changes: Value) -> Value {
    let mut row = json!({
        "watchRoutes": ["mock/worker"],
        "judge": { "provider": "mock", "model": "judge" },
        "mode": "auto-continue",
    });
    for (field, value) in changes.as_object().expect("the changes are an object") {
        row[field] = value.clone();
    }
    row
}

/// The row that loads `tests/plugin/<name>.js`, for [`Home::write_host_rows`].
pub fn test_plugin(name: &str) -> Value {
    let file = paths::root().join(format!("tests/plugin/{name}.js"));
    let url = reqwest::Url::from_file_path(file).expect("an absolute path");
    json!({ "insert": [{ "id": name, "name": url.as_str() }] })
}

pub struct Home {
    pub model: Model,
    pub host: Host,
    profile: &'static str,
    folder: TempDir,
}

impl Home {
    /// A home without the guard. DSH makes the profile, `web` or `headless`, when it first needs it.
    pub async fn bare(host: Host, profile: &'static str) -> Self {
        let folder = TempDir::with_prefix("stall-guard-").expect("a temporary folder");
        let home = Self { model: Model::start().await, host, profile, folder };
        fs::create_dir(home.workspace()).expect("the workspace is made");
        home.write_host_rows([]);
        home
    }

    /// A home with its own copy of the package linked in, and the row that [`row`] makes of `changes`.
    pub async fn guarded(host: Host, profile: &'static str, changes: Value) -> Self {
        let home = Self::bare(host, profile).await;
        template::clone_into(home.path(), host, profile).await;
        home.write_row(&row(changes));
        home
    }

    /// Gives the home a second profile, with the guard and the row that [`row`] makes of `changes`.
    pub async fn add_profile(&self, profile: &str, changes: Value) {
        template::clone_into(self.path(), self.host, profile).await;
        let patch = json!([{ "id": "stall-guard", "config": row(changes) }]);
        replace_file(&self.path().join("profiles").join(profile).join(PATCH_FILE), &patch.to_string());
    }

    /// Runs `dsh plugin add` with a spec such as `link:<folder>` or a tarball's path. [`Self::guarded`] is quicker.
    pub async fn add_plugin(&self, spec: &str) {
        let run = self.dsh(&["plugin", "--profile", self.profile, "add", spec]).finished().await;
        assert!(run.status.success(), "`dsh plugin add` failed: {run:#?}");
    }

    /// Hands the sessions and the guard's data to another DSH version, with the guard and its row or without them.
    pub async fn move_to(&mut self, host: Host, guard_changes: Option<Value>) {
        fs::remove_dir_all(self.path().join("profiles")).expect("the old profiles are removed");
        self.host = host;
        self.write_host_rows([]);
        if let Some(changes) = guard_changes {
            template::clone_into(self.path(), host, self.profile).await;
            self.write_row(&row(changes));
        }
    }

    /// `DSH_HOME`.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The folder that sessions work in.
    pub fn workspace(&self) -> PathBuf {
        self.path().join("workspace")
    }

    pub fn profile_dir(&self) -> PathBuf {
        self.path().join("profiles").join(self.profile)
    }

    /// Where the guard keeps `guard.db` and `settings.yaml`.
    pub fn data_dir(&self) -> PathBuf {
        self.path().join("stall-guard").join(self.profile)
    }

    /// The rows in the guard's store, oldest first, for a profile that serves no panel. Empty until there is a store.
    pub fn stored_records(&self) -> Vec<Record> {
        let read = || -> rusqlite::Result<Vec<String>> {
            let store =
                Connection::open_with_flags(self.data_dir().join("guard.db"), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            store.prepare("SELECT record FROM verdicts ORDER BY id")?.query_map([], |row| row.get(0))?.collect()
        };
        read()
            .unwrap_or_default()
            .iter()
            .map(|json| serde_json::from_str::<Record>(json).expect("a stored record"))
            .collect()
    }

    /// The installed binary. It is hard-linked into other homes, so remove it before writing another in its place.
    pub fn installed_binary(&self) -> PathBuf {
        self.profile_dir().join("node_modules/@local/dsh-stall-guard/bin/dsh-stall-guard")
    }

    /// Sets the guard's whole row. A running DSH reloads the plugin.
    pub fn write_row(&self, config: &Value) {
        self.write_patch(&json!([{ "id": "stall-guard", "config": config }]).to_string());
    }

    /// Sets the text of the profile's patch file, which holds nothing but the guard's row.
    pub fn write_patch(&self, text: &str) {
        replace_file(&self.profile_dir().join(PATCH_FILE), text);
    }

    /// Writes the home's own patch file: the mock provider, the test plugin, and then `extra`.
    pub fn write_host_rows(&self, extra: impl IntoIterator<Item = Value>) {
        self.write_offline_rows([test_plugin("host-states")].into_iter().chain(extra));
    }

    /// Like [`Self::write_host_rows`], without the test plugin.
    pub fn write_offline_rows(&self, extra: impl IntoIterator<Item = Value>) {
        let mut rows = self.host.offline_rows(&self.model.base_url());
        rows.extend(extra);
        let root = if self.host == Host::V0_2_1UnderWine { "file:///Z:/" } else { "file:///" };
        replace_file(&self.path().join(PATCH_FILE), &Value::from(rows).to_string().replace("file:///", root));
    }

    /// Starts `dsh` in this home.
    pub fn dsh(&self, arguments: &[&str]) -> Process {
        self.spawn(self.host.command(), arguments)
    }

    /// Starts `dsh --profile <profile> <task>`, for a headless profile.
    pub fn run_task(&self, task: &str) -> Process {
        self.dsh(&["--profile", self.profile, task])
    }

    /// Starts any program with this home, and with none of the user's keys, proxies or dotfiles.
    pub fn spawn(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Process {
        Process::spawn(program, |command| {
            isolate(command, self.path());
            command.args(arguments).current_dir(self.workspace());
            command.envs([KEY_VARIABLE, "DEEPSEEK_API_KEY"].map(|name| (name, "none")));
            let endpoints = ["DEEPSEEK_BASE_URL", "DEEPSEEK_SEARCH_BASE_URL", "DEEPSEEK_WEB_API_BASE_URL"];
            command.envs(endpoints.map(|name| (name, self.model.base_url())));
        })
    }
}

/// Gives a program `home` for all that it keeps, and nothing of the user's environment but `PATH`.
pub(super) fn isolate(command: &mut Command, home: &Path) {
    command.current_dir(home).env_clear().env("PATH", env::var_os("PATH").unwrap_or_default());
    command.envs(["HOME", "DSH_HOME", "TMPDIR"].map(|name| (name, home)));
    command.env("DSH_TELEMETRY_DISABLED", "1").env("npm_config_update_notifier", "false");
}

/// DSH watches these files, and must never see half of one.
fn replace_file(path: &Path, text: &str) {
    let draft = path.with_added_extension("draft");
    fs::write(&draft, text).and_then(|()| fs::rename(&draft, path)).expect("the patch file is written");
}
