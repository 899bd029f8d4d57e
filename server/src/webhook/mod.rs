//! Tells the user's webhook what became of their jobs. Its URL is a secret, so no error here holds any of it.

mod delivery;
mod message;
mod outbox;
mod service;
mod signature;
#[cfg(test)]
mod tests;

use engine::notification::Notification;

pub use delivery::{Target, WebhookError};
pub use outbox::Outbox;

/// A notification with its sender. A message without any is the test.
#[derive(Clone, Debug)]
pub struct Letter {
    pub notification: Notification,
    pub profile: String,
}
