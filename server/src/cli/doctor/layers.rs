//! A profile's settings as its files give them, for a command that changes them.

use anyhow::bail;
use engine::config::{Edits, Field, Layer};
use engine::text::for_terminal;

use super::catalog::Catalog;
use super::config::{read_edits, read_row};
use super::report::{Area, Level, Report};
use super::rows::{GUARD_ID, Rows};
use crate::cli::profile::Profile;

pub struct Layers {
    pub row: Layer,
    /// The row's fields that only DSH can evaluate.
    pub computed: Vec<Field>,
    pub edits: Edits,
    pub catalog: Catalog,
}

impl Layers {
    /// Fails where a file cannot be read, with what to do about it.
    pub fn read(profile: &Profile) -> anyhow::Result<Self> {
        let mut report = Report::new(profile);
        let found = &mut report.area(Area::Config);
        let rows = Rows::compose(profile, found).unwrap_or_default();
        let (row, computed) = read_row(&rows.get(GUARD_ID).config, found);
        let edits = read_edits(profile, &row, found);
        if let Some(error) = report.diagnoses.iter().find(|diagnosis| diagnosis.level == Level::Error) {
            bail!("{}\n{}", for_terminal(&error.message), for_terminal(error.fix.as_deref().unwrap_or_default()));
        }
        Ok(Self { row, computed, edits, catalog: Catalog::read(profile, &rows) })
    }
}
