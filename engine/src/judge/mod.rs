//! The model judge: what it is asked, and how its answer is read.

pub mod failure;
pub mod prompt;
pub mod reply;
