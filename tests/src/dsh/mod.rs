//! Real DSH, running in a throwaway home.

mod api;
mod home;
mod host;
mod log;
mod session;
mod shared;
mod template;

use std::sync::{Arc, RwLock};
use std::thread;

use serde_json::{Value, json};

pub use self::api::Api;
pub use self::home::{Home, row, test_plugin};
pub use self::host::{ATTEMPTS, Host};
pub use self::log::{Event, Log};
use self::session::Link;
pub use self::session::Session;
pub use self::shared::Borrowed;
use crate::guard::Guard;
use crate::model::Reply;
use crate::process::{self, Process, Signal};
use crate::wait::{eventually, until};

const ANY_PORT: &str = "0";

/// DSH's web profile. Dropping it kills DSH and all that it started, and then deletes the home.
pub struct Dsh {
    process: Process,
    link: Link,
    pub home: Arc<Home>,
}

impl Dsh {
    /// The primary host, with a guard that is ready and has the row that [`row`] makes of `changes`.
    pub async fn start(changes: Value) -> Self {
        Self::start_on(Host::default(), changes).await
    }

    pub async fn start_on(host: Host, changes: Value) -> Self {
        let dsh = Self::boot(Home::guarded(host, "web", changes).await).await;
        dsh.guard().ready().await;
        dsh
    }

    /// Boots in any home, with or without a guard. `Dsh::boot(dsh.home.clone())` is a second DSH in the same one.
    pub async fn boot(home: impl Into<Arc<Home>>) -> Self {
        let home = home.into();
        let (process, api) = launch(&home, ANY_PORT).await;
        Self { process, link: Arc::new(RwLock::new(api)), home }
    }

    /// Shuts DSH down as a service manager would.
    pub async fn stop(&self) {
        self.end(Signal::SIGTERM).await;
    }

    /// Kills DSH alone, so that the guard's child has to notice by itself.
    pub async fn kill(&self) {
        self.end(Signal::SIGKILL).await;
    }

    async fn end(&self, signal: Signal) {
        if self.is_running() {
            process::signal(self.pid(), signal);
            self.process.finished().await;
        }
    }

    /// Stops DSH if it is running, and boots it again on a new port.
    pub async fn reboot(&mut self) {
        self.reboot_on(ANY_PORT).await;
    }

    /// Like [`Self::reboot`], on the port that it had, where an open browser looks for it.
    pub async fn reboot_in_place(&mut self) {
        let origin = self.api().origin;
        self.reboot_on(origin.rsplit(':').next().expect("the origin's port")).await;
    }

    async fn reboot_on(&mut self, port: &str) {
        self.stop().await;
        let (process, api) = launch(&self.home, port).await;
        self.process = process;
        *self.link.write().unwrap() = api;
    }

    /// Reboots, and waits for the guard.
    pub async fn restart(&mut self) {
        self.reboot().await;
        self.guard().ready().await;
    }

    /// Stops DSH, and boots another version over the same sessions: see [`Home::move_to`].
    pub async fn move_to(&mut self, host: Host, guard_changes: Option<Value>) {
        self.stop().await;
        Arc::get_mut(&mut self.home).expect("no other DSH shares the home").move_to(host, guard_changes).await;
        self.reboot().await;
    }

    /// Gives the guard a different row, which [`row`] makes of `changes`, and waits until it has been reloaded.
    pub async fn reconfigure(&self, changes: Value) {
        self.replace_row(&row(changes)).await;
    }

    /// Like [`Self::reconfigure`], with the whole row as it is to be written. It must differ from the last.
    pub async fn replace_row(&self, config: &Value) {
        let old = self.child_pid();
        self.home.write_row(config);
        self.child_replaced(old).await;
    }

    /// Waits until a child other than `old` is ready.
    pub async fn child_replaced(&self, old: Option<u32>) -> u32 {
        let new = until("a new child", async || self.child_pid().filter(|&pid| Some(pid) != old)).await;
        self.guard().ready().await;
        new
    }

    /// A new session, with an empty script.
    pub async fn session(&self) -> Session {
        self.session_in(&self.home.workspace()).await
    }

    pub async fn session_in(&self, folder: &std::path::Path) -> Session {
        let since = crate::now();
        let created = self.api().call("session/create", json!({ "cwd": folder })).await;
        Session { since, ..self.adopt(created["sessionId"].as_str().expect("the new session's id")) }
    }

    /// A session that was made some other way, with an empty script.
    pub fn adopt(&self, id: &str) -> Session {
        Session { id: id.to_owned(), since: 0, script: self.home.model.script(), link: Arc::clone(&self.link) }
    }

    /// A new session whose first request the worker answers with `replies`.
    pub async fn play(&self, replies: impl IntoIterator<Item = Reply>) -> Session {
        self.play_judged(replies, []).await
    }

    /// Like [`Self::play`], with the judge's replies too.
    pub async fn play_judged(
        &self,
        worker: impl IntoIterator<Item = Reply>,
        judge: impl IntoIterator<Item = Reply>,
    ) -> Session {
        let session = self.session().await;
        session.script.judge(judge);
        session.play(worker).await;
        session
    }

    pub fn api(&self) -> Api {
        self.link.read().unwrap().clone()
    }

    pub fn guard(&self) -> Guard {
        Guard::new(self.api())
    }

    /// The session's latest job, as `report --json` gives it.
    pub async fn job(&self, session: &Session) -> Value {
        let report = self.home.spawn(self.home.installed_binary(), &["report", "--json"]).finished().await;
        let report: Value = serde_json::from_str(&report.stdout).expect("a report");
        let jobs = report["jobs"].as_array().into_iter().flatten().filter(|job| job["session"] == session.id.as_str());
        jobs.max_by_key(|job| job["startedAt"].as_i64()).cloned().unwrap_or_default()
    }

    /// Waits until the session's latest job has this outcome.
    pub async fn job_when(&self, session: &Session, outcome: &str) -> Value {
        match crate::wait::eventually(async || Some(self.job(session).await).filter(|job| job["outcome"] == outcome))
            .await
        {
            Some(job) => job,
            None => panic!("the job is not {outcome}: {:#}\n{}", self.job(session).await, self.stderr()),
        }
    }

    pub fn pid(&self) -> u32 {
        self.process.pid()
    }

    pub fn is_running(&self) -> bool {
        self.process.exit_status().is_none()
    }

    /// The guard's child process, while there is one.
    pub fn child_pid(&self) -> Option<u32> {
        self.process.child_named("dsh-stall-guard")
    }

    /// What this launch of DSH, and the guard in it, have written to stderr.
    pub fn stderr(&self) -> String {
        self.process.stderr()
    }

    /// Waits for a line on stderr that holds `words`, and gives it.
    pub async fn said(&self, words: &str) -> String {
        let line = async || self.stderr().lines().find(|line| line.contains(words)).map(str::to_owned);
        until(&format!("{words:?} on stderr"), line).await
    }
}

impl Drop for Dsh {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("DSH's stderr:\n{}", self.stderr());
        }
    }
}

async fn launch(home: &Home, port: &str) -> (Process, Api) {
    let process = home.dsh(&["--profile", "web", "--no-open", "--port", port]);
    let printed_url = || {
        let stdout = process.stdout();
        Some(stdout.split_once("dsh web: ")?.1.split_once(char::is_whitespace)?.0.to_owned())
    };
    eventually(async || (printed_url().is_some() || process.exit_status().is_some()).then_some(())).await;
    let url = printed_url().unwrap_or_else(|| panic!("DSH did not start:\n{}{}", process.stdout(), process.stderr()));
    let api = Api::log_in(home.host, url).await;
    (process, api)
}
