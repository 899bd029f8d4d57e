//! When a receiver may next be called.

use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

use super::Target;
use crate::locked;

/// A moment for each receiver, which is forgotten once it has passed.
#[derive(Default)]
pub struct Pace(Mutex<Vec<(Target, Instant)>>);

impl Pace {
    pub fn wait(&self, target: &Target) -> Duration {
        let booked = locked(&self.0).iter().find(|(known, _)| known == target).map(|(_, at)| *at);
        booked.map_or(Duration::ZERO, |at| at.saturating_duration_since(Instant::now()))
    }

    /// Books the receiver's next free `length` of time, and gives the wait until that begins.
    pub fn book(&self, target: &Target, length: Duration) -> Duration {
        let (mut free_at, now) = (locked(&self.0), Instant::now());
        free_at.retain(|(_, at)| *at > now);
        let moment = free_at.extract_if(.., |(known, _)| known == target).next().map_or(now, |(_, at)| at);
        free_at.push((target.clone(), moment + length));
        moment - now
    }

    pub fn forget(&self, target: &Target) {
        locked(&self.0).retain(|(known, _)| known != target);
    }
}
