//! The effective configuration: the row that the host passed, under the panel's edits in `settings.yaml`.

mod file;
mod secret;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use engine::config::{self, Config, Edits, Field, Layer, Mode, Problem, Resolved, Values};
use engine::notice::Notice;
use engine::text::stable_hash;

pub use self::file::{FILE_NAME, FileError, read_edits, row_yaml, write_edits};
use crate::{data_dir, locked};

/// Tells whether the file has changed since it was read.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Debug, PartialEq)]
pub enum SaveError {
    Invalid(Vec<Problem>),
    /// They have changed since the draft was made.
    Stale,
    File(String),
}

pub struct Settings {
    dir: PathBuf,
    row: Layer,
    cache: Mutex<Option<(Stamp, Arc<Current>)>>,
}

pub struct Current {
    /// `None` while the configuration is invalid or the file unreadable. Nothing is checked then.
    pub config: Option<Config>,
    pub values: Values,
    pub notices: Vec<Notice>,
    edits: Edits,
    /// Why the file cannot be read.
    fault: Option<String>,
}

impl Settings {
    pub fn new(dir: PathBuf, row: &serde_json::Value) -> Self {
        let settings = Self { dir, row: Layer::read(row), cache: Mutex::default() };
        if let Err(error) = settings.drop_lapsed_edits() {
            tracing::warn!("{FILE_NAME} cannot be updated: {error}");
        }
        settings
    }

    /// Left in the file, an edit would come back if the row returned to its old value.
    fn drop_lapsed_edits(&self) -> Result<(), FileError> {
        let has_lapsed = |edits: &Edits| edits.still_valid(&self.row) != *edits;
        // A row that is no map of fields says nothing of any field, and will be mended.
        if self.row.problems.is_empty() && read_edits(&self.dir, &self.row).is_ok_and(|(edits, _)| has_lapsed(&edits)) {
            let _lock = data_dir::lock(&self.dir)?;
            file::write_edits(&self.dir, &read_edits(&self.dir, &self.row)?.0.still_valid(&self.row))?;
        }
        Ok(())
    }

    /// Looks at the file's stamp each time, since another process or an editor may have changed it.
    pub fn current(&self) -> Arc<Current> {
        let metadata = self.dir.join(FILE_NAME).metadata();
        let stamp = metadata.and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok();
        let mut cache = locked(&self.cache);
        match &*cache {
            Some((read_at, current)) if *read_at == stamp && current.fault.is_none() => current.clone(),
            earlier => {
                let current = Arc::new(self.load());
                let is_news = |notice: &&Notice| earlier.as_ref().is_none_or(|(_, old)| !old.notices.contains(notice));
                current.notices.iter().filter(is_news).for_each(announce);
                cache.insert((stamp, current)).1.clone()
            }
        }
    }

    fn load(&self) -> Current {
        let ((edits, warnings), fault) = match read_edits(&self.dir, &self.row) {
            Ok(read) => (read, None),
            Err(error) => (Default::default(), Some(error.to_string())),
        };
        let Resolved { values, config, .. } = Resolved::new(&self.row, &edits);
        let path = self.dir.join(FILE_NAME).display().to_string();
        let unreadable = fault.clone().map(|detail| Notice::SettingsUnreadable { path, detail });
        let errors = config.as_ref().err().into_iter().flatten().cloned().map(Notice::BadConfig);
        let warnings = self.row.warnings.iter().cloned().chain(warnings).map(Notice::ConfigWarning);
        let notices = unreadable.into_iter().chain(errors).chain(warnings).collect();
        Current { config: config.ok().filter(|_| fault.is_none()), values, notices, edits, fault }
    }

    pub fn view(&self) -> config::Settings {
        let current = self.current();
        let (values, edited) = (current.values.clone(), current.edits.still_valid(&self.row).0.into_keys().collect());
        let is_unset = |field: &Field| self.row.values.get(field).is_none_or(serde_json::Value::is_null);
        let unset = Field::ALL.iter().copied().filter(is_unset).collect();
        let row = Field::ALL.iter().map(|&field| (field, self.row.get_in(field, Mode::of(&values)))).collect();
        let masked = |values| secret::masked(values, &self.row);
        config::Settings { revision: revision(&values), values: masked(values), row: masked(row), unset, edited }
    }

    /// What the settings would be with a draft laid over them.
    pub fn with_draft(&self, draft: &Values) -> Resolved {
        Resolved::new(&self.row, &self.edits_with(&self.current(), draft.clone()))
    }

    fn edits_with(&self, current: &Current, draft: Values) -> Edits {
        current.edits.with_draft(&self.row, &secret::unmasked(draft, &self.row, &current.values))
    }

    /// Saves all of a draft or none of it.
    pub fn save(&self, draft: Values, made_from: &str) -> Result<config::Settings, SaveError> {
        let failed = |error: FileError| SaveError::File(error.to_string());
        let _lock = data_dir::lock(&self.dir).map_err(|error| failed(error.into()))?;
        let current = self.reread();
        if let Some(fault) = &current.fault {
            return Err(SaveError::File(fault.clone()));
        }
        if revision(&current.values) != made_from {
            return Err(SaveError::Stale);
        }
        let edits = self.edits_with(&current, draft);
        Resolved::new(&self.row, &edits).config.map_err(SaveError::Invalid)?;
        file::write_edits(&self.dir, &edits).map_err(failed)?;
        self.reread();
        Ok(self.view())
    }

    /// Two writes within one tick of the file system's clock can leave the same stamp.
    fn reread(&self) -> Arc<Current> {
        if let Some((stamp, _)) = &mut *locked(&self.cache) {
            *stamp = Some((SystemTime::UNIX_EPOCH, u64::MAX));
        }
        self.current()
    }
}

fn revision(values: &Values) -> String {
    format!("{:08x}", stable_hash(serde_json::json!(values).to_string().bytes()))
}

fn announce(notice: &Notice) {
    match notice {
        Notice::BadConfig(problem) => tracing::warn!("nothing is checked until the configuration is mended: {problem}"),
        Notice::ConfigWarning(problem) => tracing::warn!("configuration: {problem}"),
        Notice::SettingsUnreadable { path, detail } => {
            tracing::warn!("nothing is checked until {path} is mended or removed: {detail}");
        }
        _ => {}
    }
}
