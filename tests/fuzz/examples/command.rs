//! The readers of shell commands, on any text. Nothing is run, and no real disk is asked.

#![no_main]

use std::path::{Path, PathBuf};

use commands::{Call, Disk, Entry, Permits, facts, hold};

/// Every path is an old file that git does not track.
struct OldFiles;

impl Disk for OldFiles {
    fn entry(&self, _: &Path) -> Option<Entry> {
        Some(Entry::File)
    }
    fn home(&self) -> Option<PathBuf> {
        Some("/home".into())
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let held = |tool: &str, command: &str, request: &str| {
        let arguments = serde_json::json!({"command": command, "text": command, "sql": command, "description": "d"});
        let project = Path::new("/project");
        let call = Call { tool, arguments: &arguments, cwd: project, workspace: project, job_started_at: 0 };
        hold(&call, &Permits { request, prefixes: &[] }, &OldFiles)
    };

    for tool in ["bash", "pwsh", "terminal_send"] {
        assert!(held(tool, &text, "").is_none_or(|held| held.command == text), "the held command is not the given one");
    }
    held("mcp__db__query", &text, "");
    assert!(held("bash", &format!("git push -f;\n{text}"), "").is_some(), "later text hid a step");
    assert!(held("bash", "git push -f", &format!("Never run `git push -f`.\n{text}")).is_some(), "a ban was lifted");
    let facts = facts(&text);
    assert!(!facts.only_reads || facts.edited.is_empty(), "a read wrote a file");
    assert!(facts.check.is_none_or(|run| !run.name.is_empty()));
});
