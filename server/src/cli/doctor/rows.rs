//! A profile's rows once its patch files are applied, in DSH's order and by DSH's rules.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use engine::config::Layer;
use serde_json::{Value, json};

use super::report::{Findings, Origin};
use super::yaml::{self, is_truthy};
use crate::cli::package::NAME;
use crate::cli::profile::{Profile, read_json, read_text};

pub const GUARD_ID: &str = "stall-guard";

/// A value, and the patch file that set it.
#[derive(Clone, Default)]
pub struct Written {
    pub value: Value,
    pub origin: Origin,
    pub file: PathBuf,
}

#[derive(Clone, Default)]
pub struct Row {
    pub config: Written,
    pub disabled: Written,
}

/// By id. DSH's own bundles are not read, so a row of theirs is here only if it is patched.
#[derive(Default)]
pub struct Rows(pub BTreeMap<String, Row>);

impl Rows {
    /// `None`, with the error reported, if DSH could not read the files either.
    pub fn compose(profile: &Profile, found: &mut Findings) -> Option<Self> {
        let bundles = bundle_patch_files(profile).into_iter().map(|file| (Origin::Bundle, file));
        let own = [(Origin::Profile, profile.patch_file()), (Origin::Home, profile.home_patch_file())];
        let (mut rows, mut is_whole) = (Self::default(), true);
        for (origin, file) in bundles.chain(own) {
            match read_patches(&file, found) {
                Ok(patches) => patches.iter().for_each(|patch| rows.apply(patch, origin, &file, found)),
                Err(error) => {
                    found.error(
                        format!("{error:#}"),
                        "Mend the file. Indent with spaces, and put a space after each colon.",
                    );
                    is_whole = false;
                }
            }
        }
        is_whole.then_some(rows)
    }

    pub fn get(&self, id: &str) -> Row {
        self.0.get(id).cloned().unwrap_or_default()
    }

    fn apply(&mut self, patch: &Value, origin: Origin, file: &Path, found: &mut Findings) {
        if let Some(entries) = patch["insert"].as_array() {
            return self.insert(entries, origin, file, found);
        }
        let Some(id) = patch["id"].as_str() else { return };
        let place = file.display();
        if id == GUARD_ID && is_truthy(&patch["name"]) && patch["name"] != NAME {
            let message = format!("DSH skips the {GUARD_ID} row in {place}, whose `name` is not {NAME}");
            return found.warning(message, "Delete the row's `name`.");
        }
        if id == GUARD_ID {
            self.warn_of_lost_fields(patch, file, found);
        } else if id.to_lowercase().replace(['-', '_', ' '], "").ends_with("stallguard") {
            found.warning(format!("DSH skips the row {id:?} in {place}"), format!("Write its id as {GUARD_ID}."));
        }
        self.set(id, patch, origin, file);
    }

    fn insert(&mut self, entries: &[Value], origin: Origin, file: &Path, found: &mut Findings) {
        for entry in entries {
            if entry["id"] == GUARD_ID {
                found.warning(
                    format!("{} inserts a {GUARD_ID} row, and the plugin inserts its own", file.display()),
                    format!("Take it out of `insert`, and write it as `- id: {GUARD_ID}` with its `config`."),
                );
            }
            if let Some(id) = entry["id"].as_str() {
                self.0.remove(id);
                self.set(id, entry, origin, file);
            }
            if let Some(members) = entry["config"].as_array().filter(|_| is_truthy(&entry["group"])) {
                self.insert(members, origin, file, found);
            }
        }
    }

    /// Each key of a patch replaces the row's whole: nothing is merged.
    fn set(&mut self, id: &str, patch: &Value, origin: Origin, file: &Path) {
        let row = self.0.entry(id.to_owned()).or_default();
        for (key, slot) in [("config", &mut row.config), ("disabled", &mut row.disabled)] {
            if let Some(value) = patch.get(key) {
                *slot = Written { value: value.clone(), origin, file: file.to_owned() };
            }
        }
    }

    fn warn_of_lost_fields(&self, patch: &Value, file: &Path, found: &mut Findings) {
        let place = file.display();
        for field in Layer::read(patch).values.keys() {
            let message = format!("{} in {place} is beside `config`, so it is ignored", field.name());
            found.warning(message, "Indent it under `config:`.");
        }
        let earlier = self.get(GUARD_ID).config;
        if patch.get("config").is_some() && earlier.value.as_object().is_some_and(|config| !config.is_empty()) {
            let replaced = if earlier.file == file { "an earlier row".into() } else { earlier.file.to_string_lossy() };
            found.warning(
                format!("the `config` in {place} replaces the one in {replaced} whole"),
                format!("Keep one {GUARD_ID} row, with every field that you want."),
            );
        }
    }
}

fn read_patches(file: &Path, found: &mut Findings) -> anyhow::Result<Vec<Value>> {
    let Some(text) = read_text(file)? else { return Ok(Vec::new()) };
    let place = file.display();
    let document = yaml::parse(&text).with_context(|| format!("{place} is not valid YAML"))?;
    for tag in document.unknown_tags {
        found.warning(format!("{place} has the tag {tag}, and DSH knows only !!js"), "Remove the tag, or write !!js.");
    }
    let Value::Array(patches) = document.value else {
        bail!("{place} must be a list of rows that each start with `- `, or `[]` when there are none");
    };
    for (patch, number) in patches.iter().zip(1..) {
        ensure!(patch.is_object(), "row {number} of {place} must be a map, such as `- id: {GUARD_ID}`");
    }
    Ok(patches)
}

/// The patch files of the other plugins that the profile has installed.
fn bundle_patch_files(profile: &Profile) -> Vec<PathBuf> {
    let Ok(Some(manifest)) = profile.manifest() else { return Vec::new() };
    let mut files = Vec::new();
    for dir in manifest.bundles().filter(|&bundle| bundle != NAME).map(|bundle| profile.package_dir(bundle)) {
        let package = read_json(&dir.join("package.json")).ok().flatten().unwrap_or(json!({}));
        let patch = &package["dsh"]["bundle"]["patch"];
        let names = patch.as_array().map_or(std::slice::from_ref(patch), Vec::as_slice);
        files.extend(names.iter().filter_map(Value::as_str).map(|name| dir.join(name)));
    }
    files
}
