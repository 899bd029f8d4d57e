//! The packaged guard in real DSH. Only the models are scripted.
//!
//! One binary, so that it links once and its tests can share booted DSH processes.

mod harness;
