//! The packaged guard in real DSH. Only the models are scripted.
//!
//! One binary, so that it links once and its tests can share booted DSH processes.

mod access;
mod bad_rows;
mod common;
mod control;
mod crashes;
mod defaults;
mod delivering;
mod demo;
mod eval;
mod gate;
mod harness;
mod headless;
mod hosts;
mod install;
mod invariants;
mod judge_call;
mod judge_prompt;
mod neighbours;
mod next_host;
mod notifying;
mod overnight;
mod panel;
mod project;
mod proof;
mod resuming;
mod scan;
mod stalls;
mod survive;
mod vetoes;
mod waits;
mod watching;
