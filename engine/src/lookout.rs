//! Watches one stream for silence and for repetition. Its memory does not grow with the stream.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::incident::Trouble;
use crate::repetition::Detector;
use crate::text::{stable_hash, tail};

/// Enough to hold a few rounds of what a stream repeats.
const RECENT_BYTES: usize = 1000;

/// What has come of a stream since it was last reported.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Batch {
    pub text: String,
    pub reasoning: String,
    /// Of tool calls, as JSON.
    pub arguments: String,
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
    arguments: Detector,
    recent: String,
    is_silent: bool,
    is_looping: bool,
}

impl Lookout {
    /// Reports each trouble of a stream once. At a `silence_limit` of 0 seconds, no silence is a hang.
    pub fn streamed(&mut self, batch: &Batch, silence_limit: u32) -> Option<Sighting> {
        if self.is_looping {
            return None;
        }
        let arguments = batch.arguments.replace("\\n", "\n");
        let channels =
            [(&mut self.text, &batch.text), (&mut self.reasoning, &batch.reasoning), (&mut self.arguments, &arguments)];
        for (detector, piece) in channels.into_iter().filter(|(_, piece)| !piece.is_empty()) {
            // In small pieces, so that what follows a loop in the same batch is no part of its shape.
            let mut rest = piece.as_str();
            while !rest.is_empty() {
                let (start, end) = rest.split_at(rest.ceil_char_boundary(RECENT_BYTES / 4));
                (rest, self.recent) = (end, format!("{}{start}", tail(&self.recent, RECENT_BYTES)));
                if detector.push(start) {
                    self.is_looping = true;
                    return Some(Sighting::Trouble(Trouble::Repetition { shape: shape(&self.recent) }));
                }
            }
        }
        let is_silent = silence_limit > 0 && batch.silent_seconds >= silence_limit;
        match (std::mem::replace(&mut self.is_silent, is_silent), is_silent) {
            (false, true) => Some(Sighting::Trouble(Trouble::Silence { seconds: batch.silent_seconds })),
            (true, false) => Some(Sighting::Flowing),
            _ => None,
        }
    }
}

/// The characters that fill the end of a loop, wherever in it the stream was cut.
fn shape(recent: &str) -> u32 {
    let middle = crate::text::head(recent, recent.len().saturating_sub(RECENT_BYTES / 4));
    let characters: std::collections::BTreeSet<char> = tail(middle, RECENT_BYTES / 2).chars().collect();
    stable_hash(characters.into_iter().flat_map(|c| u32::from(c).to_le_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_found_in_arguments_too_and_has_one_shape_however_it_arrives() {
        let found = |lead: &str, line: &str, length: usize| {
            let (json, mut lookout) = (format!("{lead}{}\"}} The end.", line.repeat(600)), Lookout::default());
            let batch = |piece: &[u8]| Batch { arguments: String::from_utf8_lossy(piece).into(), ..Batch::default() };
            json.as_bytes().chunks(length).find_map(|piece| lookout.streamed(&batch(piece), 0)).unwrap()
        };
        let line = r"// TODO: handle the remaining cases in the same way\n";
        assert_eq!(found("{\"content\":\"", line, 53 * 20), found("{\"path\":\"x\",\"content\":\"", line, 1 << 20));
        assert_ne!(found("", line, 1 << 20), found("", r"Maybe I should count the callers again.\n", 1 << 20));
    }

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
