//! The panel.

pub mod handle;
