//! The guard's process, and the commands for users.

mod awake;
mod calls;
pub mod cli;
mod clock;
mod data_dir;
pub mod dataset;
pub mod eval;
pub mod hooks;
mod host;
mod http;
mod jobs;
pub mod judge;
mod panel;
pub mod protocol;
mod runtime;
pub mod scan;
pub mod serve;
pub mod settings;
pub mod store;
pub mod tonight;
mod web;
pub mod webhook;
mod yaml;

/// Locks a mutex whose value stays usable even if a holder panicked.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
