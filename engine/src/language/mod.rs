//! How text is read: Markdown, sentences and patterns. The built-in judge, the irreversible check and the error classes
//! all build on this, and never on each other.

pub mod cue;
pub mod garble;
pub mod markdown;
pub mod prose;
pub mod sentence;
pub mod verbs;
