//! Taking a store from any earlier format to the present one, in the caller's transaction. Nothing outside this module
//! knows an earlier format.

mod format_1;
mod format_2;

use rusqlite::Connection;

use super::Result;

/// A released schema file never changes.
const SCHEMAS: [&str; 3] = [include_str!("schema-1.sql"), include_str!("schema-2.sql"), include_str!("schema-3.sql")];

/// A row that cannot be read stays as it is.
pub fn migrate(connection: &Connection, from: u32) -> Result<()> {
    SCHEMAS.iter().skip(from as usize).try_for_each(|schema| connection.execute_batch(schema))?;
    match from {
        1 => format_1::upgrade(connection),
        2 => format_2::upgrade(connection),
        _ => Ok(()),
    }
}
