//! Tells the user's webhook what became of their jobs. Its URL is a secret, so no error here holds any of it.

mod courier;
mod delivery;
mod message;
mod pace;
mod service;
mod signature;
#[cfg(test)]
mod tests;

pub use courier::Courier;
pub use delivery::{Target, WebhookError};
