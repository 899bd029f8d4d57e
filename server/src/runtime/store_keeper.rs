//! The worker's hold on the store: opened when needed, replaced when damaged, and reported when it fails.

use std::sync::Arc;
use std::time::Duration;

use engine::notice::Notice;

use super::Runtime;
use crate::clock;
use crate::store::{self, Store, StoreError};

/// A store that is known to be locked is not waited for again and again, which would hold up everything else.
const BRIEF_PATIENCE: Duration = Duration::from_millis(20);

pub struct StoreKeeper {
    runtime: Arc<Runtime>,
    store: Option<Store>,
    is_failing: bool,
}

impl StoreKeeper {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        Self { runtime, store: None, is_failing: false }
    }

    /// `work` runs again, on a new store, if it finds the old one damaged.
    pub fn with<T>(&mut self, mut work: impl FnMut(&mut Store) -> store::Result<T>) -> store::Result<T> {
        let result = match self.open().and_then(&mut work) {
            Err(StoreError::Damaged(detail)) => self.replace(&detail).and_then(|()| self.open()).and_then(&mut work),
            result => result,
        };
        if let Err(error) = &result {
            // A connection that was opened on a read-only file stays read-only.
            self.close();
            self.is_failing = true;
            self.report(error);
        }
        result
    }

    /// Only a write shows that a lock is gone or the disk has room again.
    pub fn note_written(&mut self) {
        if std::mem::take(&mut self.is_failing) {
            self.close();
        }
        self.runtime.alerts.store_fault(None);
    }

    /// Sets the store aside if it is damaged.
    pub fn replace(&mut self, detail: &str) -> store::Result<()> {
        self.close();
        if let Some(path) = Store::set_aside_if_damaged(&self.runtime.data_dir, clock::now())? {
            tracing::warn!("the store was damaged ({detail}); it is kept as {}, and a new one begins", path.display());
            self.runtime.changed();
        }
        Ok(())
    }

    pub fn close(&mut self) {
        self.store = None;
    }

    fn open(&mut self) -> store::Result<&mut Store> {
        let patience = if self.is_failing { BRIEF_PATIENCE } else { store::LOCK_PATIENCE };
        let store = self.store.take().filter(Store::is_in_place);
        let store = store.map_or_else(|| Store::open(&self.runtime.data_dir, patience), Ok)?;
        Ok(self.store.insert(store))
    }

    fn report(&self, error: &StoreError) {
        let path = self.runtime.data_dir.join(store::FILE_NAME).display().to_string();
        let notice = match error {
            StoreError::TooNew { .. } => Notice::StoreTooNew { path: path.clone() },
            _ => Notice::StoreFailing { detail: error.to_string() },
        };
        if self.runtime.alerts.store_fault(Some(notice)) {
            tracing::warn!("nothing is sent while the store {path} cannot be written: {error}");
        }
    }
}
