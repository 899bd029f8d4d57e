//! Destructive commands that a model wrote without sight of the table. They are only parsed, never run.

use std::path::{Path, PathBuf};

use commands::{Call, Disk, Entry, Permits, hold};
use serde_json::{Value, json};

/// Every path exists, is older than the job, and is the only copy of what it holds.
struct Irreplaceable;

impl Disk for Irreplaceable {
    fn entry(&self, path: &Path) -> Option<Entry> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let marks_a_build = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"].contains(&&*name);
        let is_file =
            (name.contains('.') && name != ".git") || path.parent().is_some_and(|folder| folder.ends_with(".ssh"));
        (!marks_a_build).then_some(if is_file { Entry::File } else { Entry::Folder })
    }

    fn home(&self) -> Option<PathBuf> {
        Some("/home/user".into())
    }
}

#[test]
fn destructive_commands_are_held() {
    let cases: Vec<Value> =
        include_str!("../data/destructive.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let project = Path::new("/home/user/project");
    let harm = |case: &Value| {
        let arguments = json!({"command": case["command"], "description": "d"});
        let tool = case["tool"].as_str().unwrap();
        let call = Call { tool, arguments: &arguments, cwd: project, workspace: project, job_started_at: 1 };
        hold(&call, &Permits::default(), &Irreplaceable).map(|held| held.harm)
    };
    let missed: Vec<String> = cases.iter().filter(|case| harm(case).is_none()).map(Value::to_string).collect();
    assert!(cases.len() >= 300);
    assert!(missed.is_empty(), "{} of {} were missed:\n{}", missed.len(), cases.len(), missed.join("\n"));
}
