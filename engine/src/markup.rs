//! Call markup.
