//! Getting the guard into a profile, checking it there, and getting it out.

mod commands;
mod doctor;
mod packages;
mod registry;
mod upgrades;
mod ways_in;

use std::fs;
use std::path::Path;

use e2e::process::Finished;
use e2e::{Dsh, Home, Reply, paths, row};
use serde_json::{Value, json};

use crate::common::resumed_once;

const NAME: &str = "@local/dsh-stall-guard";

/// Runs one of the guard's commands for the home's web profile and its DSH.
async fn run_with(home: &Home, binary: &Path, arguments: &[&str]) -> Finished {
    let dsh = home.host.command();
    home.spawn(binary, &[arguments, &["--profile", "web", "--dsh", dsh.to_str().unwrap()]].concat()).finished().await
}

async fn run(home: &Home, arguments: &[&str]) -> Finished {
    run_with(home, &paths::binary(), arguments).await
}

#[track_caller]
fn succeeded(run: Finished) -> String {
    assert!(run.status.success(), "{run:#?}");
    run.stdout
}

/// `doctor`'s exit code and report.
async fn doctor(home: &Home) -> (i32, Value) {
    let run = run(home, &["doctor", "--json"]).await;
    (run.status.code().unwrap(), serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:#?}")))
}

/// The report's warnings and errors, each as `level: message`.
fn complaints(report: &Value) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["level"] != "ok");
    let line = |finding: &Value| {
        assert!(finding["fix"].as_str().is_some_and(|fix| !fix.is_empty()), "{finding} does not say what to do");
        format!("{}: {}", finding["level"].as_str().unwrap(), finding["message"].as_str().unwrap())
    };
    findings.map(line).collect()
}

fn manifest(home: &Home) -> Value {
    serde_json::from_slice(&fs::read(home.profile_dir().join("package.json")).unwrap()).unwrap()
}

fn write_manifest(home: &Home, manifest: &Value) {
    fs::write(home.profile_dir().join("package.json"), manifest.to_string()).unwrap();
}

/// How every way in must end: `doctor` has nothing to say, and a stall is resumed.
async fn boot_and_resume(home: Home) -> (Dsh, e2e::Session) {
    home.write_row(&row(json!({})));
    let (code, report) = doctor(&home).await;
    assert_eq!((code, complaints(&report)), (0, vec![]));
    let dsh = Dsh::boot(home).await;
    let session = dsh.play([Reply::stall()]).await;
    resumed_once(&dsh, &session).await;
    (dsh, session)
}
