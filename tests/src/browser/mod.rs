//! Headless Chromium, driven as a user would drive it. Everything waits for its element, and panics if none comes.

mod act;
mod check;

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use fantoccini::wd::WindowHandle;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::loopback;
use crate::process::Process;
use crate::wait::until;

/// Dropping it kills the driver and the browser.
pub struct Browser {
    client: Client,
    /// The driver's URL for this session, for the commands that only Chromium has.
    session_url: String,
    _driver: Process,
    folder: TempDir,
}

impl Browser {
    /// A browser in English, which can reach nothing but this machine.
    pub async fn start() -> Self {
        let folder = TempDir::with_prefix("stall-guard-browser-").expect("a temporary folder");
        let program = which::which("chromedriver").expect("chromedriver is missing: run `scripts/setup browser`");
        // Left to itself, the driver takes a port that is free for IPv6, and exits if it is in use for IPv4.
        let address = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a free port");
        let driver = Process::spawn(program, |command| {
            command
                .arg(format!("--port={}", address.port()))
                .envs(["HOME", "TMPDIR"].map(|name| (name, folder.path())));
        });
        let has_started = async || {
            assert!(driver.exit_status().is_none(), "chromedriver has exited: {}", driver.stdout());
            driver.stdout().contains("started successfully").then_some(())
        };
        until("chromedriver to start", has_started).await;
        let url = format!("http://{address}");
        let Value::Object(capabilities) = capabilities(folder.path()) else { unreachable!() };
        let client = ClientBuilder::new(HttpConnector::new()).capabilities(capabilities).connect(&url).await;
        let client = client.expect("Chromium starts");
        let session = client.session_id().await.ok().flatten().expect("the session's id");
        Self { client, session_url: format!("{url}/session/{session}"), _driver: driver, folder }
    }

    pub async fn goto(&self, url: &str) {
        self.client.goto(url).await.expect("the page loads");
    }

    pub async fn reload(&self) {
        self.client.refresh().await.expect("the page reloads");
    }

    pub async fn back(&self) {
        self.client.back().await.expect("there is a page to go back to");
    }

    pub async fn tab(&self) -> WindowHandle {
        self.client.window().await.expect("the current tab")
    }

    /// Opens a blank tab, and switches to it.
    pub async fn new_tab(&self) -> WindowHandle {
        let tab = self.client.new_window(true).await.expect("a new tab").handle;
        self.switch_to(&tab).await;
        tab
    }

    pub async fn switch_to(&self, tab: &WindowHandle) {
        self.client.switch_to_window(tab.clone()).await.expect("the tab is open");
    }

    pub async fn enter_frame(&self, css: &str) {
        self.find(css).await.enter_frame().await.expect("the element is a frame");
    }

    pub async fn leave_frame(&self) {
        self.client.enter_parent_frame().await.expect("the frame has a parent");
    }

    /// Runs the body of a function in the current frame, and awaits what it returns.
    pub async fn run(&self, script: &str, arguments: impl IntoIterator<Item = Value>) -> Value {
        let outcome = self.client.execute(script, arguments.into_iter().collect()).await;
        outcome.unwrap_or_else(|error| panic!("`{script:.200}` failed: {error}"))
    }

    /// Runs a script at the start of every page that this tab loads from now on.
    pub async fn before_each_page(&self, script: &str) {
        self.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script })).await;
    }

    pub async fn resize(&self, width: u32, height: u32) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics).await;
    }

    /// Sets the system's theme: `light` or `dark`. Nothing fades, so colours can be read at once.
    pub async fn prefer_theme(&self, theme: &str) {
        let features = [("prefers-color-scheme", theme), ("prefers-reduced-motion", "reduce")];
        let features = features.map(|(name, value)| json!({ "name": name, "value": value }));
        self.devtools("Emulation.setEmulatedMedia", json!({ "features": features })).await;
    }

    /// Answers the browser's own question about a permission, such as `notifications`, with yes.
    pub async fn allow(&self, permission: &str) {
        self.post("permissions", json!({ "descriptor": { "name": permission }, "state": "granted" })).await;
    }

    /// Waits for a download to finish, and gives its text.
    pub async fn downloaded(&self, name: &str) -> String {
        let file = downloads(self.folder.path()).join(name);
        until(name, async || fs::read_to_string(&file).ok().filter(|text| !text.is_empty())).await
    }

    pub async fn screenshot(&self, file: &Path) {
        fs::write(file, self.client.screenshot().await.expect("a screenshot")).expect("the screenshot is written");
    }

    pub async fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("goog/cdp/execute", json!({ "cmd": command, "params": parameters })).await
    }

    async fn post(&self, command: &str, body: Value) -> Value {
        let response = loopback::client().post(format!("{}/{command}", self.session_url)).json(&body).send().await;
        let response = response.expect("the driver answers");
        let is_success = response.status().is_success();
        let mut answer: Value = response.json().await.expect("the driver answers in JSON");
        assert!(is_success, "the driver refused {body}: {answer}");
        answer["value"].take()
    }
}

fn downloads(folder: &Path) -> PathBuf {
    folder.join("downloads")
}

fn capabilities(folder: &Path) -> Value {
    json!({
        "goog:loggingPrefs": { "browser": "WARNING" },
        "timeouts": { "script": 120_000 },
        "goog:chromeOptions": {
            "args": [
                "--headless",
                // CI runs as root in a container, where the sandbox cannot start and /dev/shm is tiny.
                "--no-sandbox",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--accept-lang=en-US",
                "--window-size=1280,1000",
            ],
            "prefs": { "download.default_directory": downloads(folder) },
        },
    })
}
