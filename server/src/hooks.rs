//! The hooks that a host has turned out to lack. Only a running DSH can show that, and some only in a turn, so the guard
//! leaves word for `doctor` and for its own next start.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use engine::hook::Hook;

use crate::data_dir;

const FILE_NAME: &str = "missing-hooks.json";

/// What was known of the other hooks stands.
pub fn note(dir: &Path, is_present: &BTreeMap<Hook, bool>) -> io::Result<()> {
    let before = missing(dir);
    let known = before.iter().chain(is_present.keys());
    let now: BTreeSet<_> = known.filter(|hook| is_present.get(hook) != Some(&true)).copied().collect();
    if now == before {
        return Ok(());
    }
    data_dir::create(dir)?;
    fs::write(dir.join(FILE_NAME), serde_json::to_vec(&now)?)
}

pub fn missing(dir: &Path) -> BTreeSet<Hook> {
    fs::read(dir.join(FILE_NAME)).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hook_counts_as_missing_until_it_is_seen() {
        let dir = tempfile::tempdir().unwrap();
        note(dir.path(), &[(Hook::PreExecute, false), (Hook::Goals, false), (Hook::Shell, true)].into()).unwrap();
        note(dir.path(), &[(Hook::Goals, true), (Hook::Shell, false)].into()).unwrap();
        assert_eq!(missing(dir.path()), [Hook::PreExecute, Hook::Shell].into());
    }
}
