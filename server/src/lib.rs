//! The guard's process, and the commands for users.

pub mod dataset;
