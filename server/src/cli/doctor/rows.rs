//! A profile's rows once its patch files are applied, in DSH's order and by DSH's rules.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine::config::Layer;
use engine::tr;
use serde_json::{Value, json};

use super::report::{Diagnoses, Origin};
use super::yaml::{self, is_truthy};
use crate::cli::package::NAMES;
use crate::cli::profile::{Profile, read_json, read_text};
use crate::cli::words::lang;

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
    pub fn compose(profile: &Profile, found: &mut Diagnoses) -> Option<Self> {
        let bundles = bundle_patch_files(profile).into_iter().map(|file| (Origin::Bundle, file));
        let own = [(Origin::Profile, profile.patch_file()), (Origin::Home, profile.home_patch_file())];
        let (mut rows, mut is_whole) = (Self::default(), true);
        let name = profile.guard_name();
        for (origin, file) in bundles.chain(own) {
            match read_patches(&file, found) {
                Ok(patches) => patches.iter().for_each(|patch| rows.apply(patch, name, origin, &file, found)),
                Err((message, fix)) => {
                    found.error(message, fix);
                    is_whole = false;
                }
            }
        }
        is_whole.then_some(rows)
    }

    pub fn get(&self, id: &str) -> Row {
        self.0.get(id).cloned().unwrap_or_default()
    }

    fn apply(&mut self, patch: &Value, name: &str, origin: Origin, file: &Path, found: &mut Diagnoses) {
        if let Some(entries) = patch["insert"].as_array() {
            return self.insert(entries, origin, file, found);
        }
        let Some(id) = patch["id"].as_str() else { return };
        let place = file.display();
        if id == GUARD_ID && is_truthy(&patch["name"]) && patch["name"] != name {
            let message = tr!(
                "DSH 会跳过 {place} 里的 {GUARD_ID} 配置，因为它的 `name` 不是 {name}",
                "DSH skips the {GUARD_ID} row in {place}, whose `name` is not {name}"
            );
            return found.warning(message, tr!("删掉这条配置的 `name`。", "Delete the row's `name`."));
        }
        if id == GUARD_ID {
            self.warn_of_lost_fields(patch, file, found);
        } else if id.to_lowercase().replace(['-', '_', ' '], "").ends_with("stallguard") {
            found.warning(
                tr!("DSH 会跳过 {place} 里的 {id:?} 配置", "DSH skips the row {id:?} in {place}"),
                tr!("请把它的 id 写成 {GUARD_ID}。", "Write its id as {GUARD_ID}."),
            );
        }
        self.set(id, patch, origin, file);
    }

    fn insert(&mut self, entries: &[Value], origin: Origin, file: &Path, found: &mut Diagnoses) {
        for entry in entries {
            if entry["id"] == GUARD_ID {
                found.warning(
                    tr!(
                        "{} 插入了一条 {GUARD_ID} 配置，而插件自己也会插入一条",
                        "{} inserts a {GUARD_ID} row, and the plugin inserts its own",
                        file.display()
                    ),
                    tr!(
                        "请把它从 `insert` 里拿出来，写成 `- id: {GUARD_ID}` 加上它的 `config`。",
                        "Take it out of `insert`, and write it as `- id: {GUARD_ID}` with its `config`."
                    ),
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

    fn warn_of_lost_fields(&self, patch: &Value, file: &Path, found: &mut Diagnoses) {
        let place = file.display();
        for field in Layer::read(patch).values.keys() {
            let message = tr!(
                "{place} 里的 {} 与 `config` 平级，所以不会生效",
                "{} in {place} is beside `config`, so it is ignored",
                field.name()
            );
            found.warning(message, tr!("请把它缩进到 `config:` 下面。", "Indent it under `config:`."));
        }
        let earlier = self.get(GUARD_ID).config;
        if patch.get("config").is_some() && earlier.value.as_object().is_some_and(|config| !config.is_empty()) {
            let replaced = if earlier.file == file {
                tr!("前面一条", "an earlier row").into()
            } else {
                earlier.file.to_string_lossy()
            };
            found.warning(
                tr!(
                    "{place} 里的 `config` 会整个替换掉 {replaced} 里的",
                    "the `config` in {place} replaces the one in {replaced} whole"
                ),
                tr!(
                    "请只保留一条 {GUARD_ID} 配置，把需要的字段都写在里面。",
                    "Keep one {GUARD_ID} row, with every field that you want."
                ),
            );
        }
    }
}

/// The number of the line with DSH's stock `[]`, if the file is a list of rows without it.
fn leftover_empty_list(text: &str) -> Option<usize> {
    let lines = || text.trim_start_matches('\u{FEFF}').lines();
    let rest_of = |line| str::trim_start(line).strip_prefix('[')?.trim_start().strip_prefix(']');
    let index = lines().position(|line| rest_of(line).is_some())?;
    let without = lines().enumerate().map(|(at, line)| rest_of(line).filter(|_| at == index).unwrap_or(line));
    yaml::parse(&without.collect::<Vec<_>>().join("\n")).ok()?.value.is_array().then_some(index + 1)
}

/// Fails with what is wrong, and what to do.
fn read_patches(file: &Path, found: &mut Diagnoses) -> Result<Vec<Value>, (String, String)> {
    let place = file.display();
    let unreadable = |error| (format!("{error:#}"), tr!("请确认你能读取这个文件。", "See that you may read the file."));
    let Some(text) = read_text(file).map_err(unreadable)? else { return Ok(Vec::new()) };
    let patches = parse_patches(&text, file, found);
    let full_width = yaml::full_width_line(&text).map(|line| {
        let message = tr!(
            "{place} 第 {line} 行有全角的冒号或空格，或者不换行空格，YAML 不把它们当作分隔符",
            "line {line} of {place} has a full-width colon or space, or a no-break space, which YAML cannot use"
        );
        (message, tr!("请把它换成半角的。", "Type a plain one in its place."))
    });
    let Err(message) = patches else {
        full_width.into_iter().for_each(|(message, fix)| found.warning(message, fix));
        return Ok(patches.unwrap_or_default());
    };
    Err(if text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        // A comment in GBK does no harm, so the file may have another fault.
        let message = if text.contains('\0') { place.to_string() } else { message };
        let message = tr!("{message}：文件不是 UTF-8 编码", "{message}: the file is not in UTF-8");
        (message, tr!("请把它保存为 UTF-8。", "Save it as UTF-8."))
    } else if let Some(line) = leftover_empty_list(&text) {
        let message = tr!(
            "{place} 既有配置，第 {line} 行又留着表示空列表的 `[]`，DSH 因此无法启动",
            "{place} has rows, and still has the empty list `[]` on line {line}, so DSH cannot start"
        );
        (message, tr!("删掉这个 `[]`。", "Delete the `[]`."))
    } else if text.lines().any(|line| line.starts_with("```")) {
        (message, tr!("删掉从 Markdown 里带过来的 ``` 行。", "Delete the ``` lines, which came along from Markdown."))
    } else {
        let fix = tr!(
            "请修正这个文件：用空格缩进，每个冒号后面加一个空格。",
            "Mend the file. Indent with spaces, and put a space after each colon."
        );
        full_width.unwrap_or((message, fix))
    })
}

fn parse_patches(text: &str, file: &Path, found: &mut Diagnoses) -> Result<Vec<Value>, String> {
    let place = file.display();
    let document = yaml::parse(text)
        .map_err(|error| tr!("{place} 不是有效的 YAML：{error}", "{place} is not valid YAML: {error}"))?;
    for tag in document.unknown_tags {
        found.warning(
            tr!("{place} 里有标签 {tag}，而 DSH 只认识 !!js", "{place} has the tag {tag}, and DSH knows only !!js"),
            tr!("请删掉这个标签，或改成 !!js。", "Remove the tag, or write !!js."),
        );
    }
    let Value::Array(patches) = document.value else {
        return Err(tr!(
            "{place} 必须是一个列表，每条配置以 `- ` 开头；没有配置时写 `[]`",
            "{place} must be a list of rows that each start with `- `, or `[]` when there are none"
        ));
    };
    match patches.iter().zip(1..).find(|(patch, _)| !patch.is_object()) {
        Some((_, number)) => Err(tr!(
            "{place} 的第 {number} 条配置必须是映射，例如 `- id: {GUARD_ID}`",
            "row {number} of {place} must be a map, such as `- id: {GUARD_ID}`"
        )),
        None => Ok(patches),
    }
}

/// The patch files of the other plugins that the profile has installed.
fn bundle_patch_files(profile: &Profile) -> Vec<PathBuf> {
    let Ok(Some(manifest)) = profile.manifest() else { return Vec::new() };
    let mut files = Vec::new();
    for dir in manifest.bundles().filter(|&bundle| !NAMES.contains(&bundle)).map(|bundle| profile.package_dir(bundle)) {
        let package = read_json(&dir.join("package.json")).ok().flatten().unwrap_or(json!({}));
        let patch = &package["dsh"]["bundle"]["patch"];
        let names = patch.as_array().map_or(std::slice::from_ref(patch), Vec::as_slice);
        files.extend(names.iter().filter_map(Value::as_str).map(|name| dir.join(name)));
    }
    files
}
