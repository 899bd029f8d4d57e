//! The model judge: what it is asked, and how its answer is read.

pub mod prompt;
pub mod reply;
