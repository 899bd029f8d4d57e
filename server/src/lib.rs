//! The guard's process, and the commands for users.

pub mod cli;
pub mod dataset;
pub mod judge;
pub mod protocol;
pub mod web;
pub mod webhook;
