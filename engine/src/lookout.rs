//! Watches one stream for silence and for repetition. Its memory does not grow with the stream.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::incident::Trouble;
use crate::repetition::Detector;

/// What has come of a stream since it was last reported.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Batch {
    pub text: String,
    pub reasoning: String,
    /// Since the last chunk of any kind.
    pub silent_seconds: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sighting {
    Trouble(Trouble),
    /// A stream that was reported as silent speaks again.
    Flowing,
}

#[derive(Default)]
pub struct Lookout {
    text: Detector,
    reasoning: Detector,
    is_silent: bool,
    is_looping: bool,
}

impl Lookout {
    /// Reports each trouble of a stream once. At a `silence_limit` of 0 seconds, no silence is a hang.
    pub fn streamed(&mut self, batch: &Batch, silence_limit: u32) -> Option<Sighting> {
        if self.is_looping {
            return None;
        }
        if self.text.push(&batch.text) || self.reasoning.push(&batch.reasoning) {
            self.is_looping = true;
            return Some(Sighting::Trouble(Trouble::Repetition));
        }
        let is_silent = silence_limit > 0 && batch.silent_seconds >= silence_limit;
        match (std::mem::replace(&mut self.is_silent, is_silent), is_silent) {
            (false, true) => Some(Sighting::Trouble(Trouble::Silence { seconds: batch.silent_seconds })),
            (true, false) => Some(Sighting::Flowing),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silence_is_reported_once_and_taken_back_when_the_stream_goes_on() {
        let mut lookout = Lookout::default();
        let seen =
            [2, 3, 4, 0, 0].map(|silent_seconds| lookout.streamed(&Batch { silent_seconds, ..Batch::default() }, 3));
        assert_eq!(
            seen,
            [None, Some(Sighting::Trouble(Trouble::Silence { seconds: 3 })), None, Some(Sighting::Flowing), None]
        );
        assert_eq!(Lookout::default().streamed(&Batch { silent_seconds: 9999, ..Batch::default() }, 0), None);
    }
}
