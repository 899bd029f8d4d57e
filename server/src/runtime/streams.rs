//! The lookouts of the open turns. They see every batch of every watched stream, away from the worker and the store,
//! and only what they find goes on to those.

use std::collections::HashMap;
use std::sync::Mutex;

use engine::ending::{CallId, SessionId, Standing};
use engine::lookout::{Batch, Lookout, Sighting};
use engine::session::{HostEvent, TurnWatch};

use crate::locked;

#[derive(Default)]
pub struct Streams(Mutex<HashMap<SessionId, Stream>>);

/// A session's latest call to the model.
struct Stream {
    lookout: Lookout,
    call: CallId,
    standing: Box<Standing>,
    silence_limit: u32,
}

impl Streams {
    /// The engine has just heard of a step's first call, as of the step. A turn's first, a retry and a new route are news.
    pub fn calling(&self, call: CallId, standing: Box<Standing>) -> Option<HostEvent> {
        let mut streams = locked(&self.0);
        let is_before = |stream: &Stream| {
            let Standing { turn, steps, route, .. } = &*stream.standing;
            (*turn, steps + 1, route) == (standing.turn, standing.steps, &standing.route)
                && stream.standing.request_seq() == standing.request_seq()
        };
        let earlier = streams.remove(&standing.session);
        let news =
            (!earlier.as_ref().is_some_and(is_before) || !standing.job.steps.is_empty()).then(|| standing.clone());
        let silence_limit = earlier.map_or(0, |stream| stream.silence_limit);
        streams.insert(standing.session.clone(), Stream { lookout: Lookout::default(), call, standing, silence_limit });
        news.map(HostEvent::Stepped)
    }

    pub fn streamed(&self, session: &SessionId, call: CallId, batch: &Batch) -> Option<HostEvent> {
        let mut streams = locked(&self.0);
        let stream = streams.get_mut(session).filter(|stream| stream.call == call)?;
        Some(match stream.lookout.streamed(batch, stream.silence_limit)? {
            Sighting::Trouble(trouble) => HostEvent::Troubled(stream.standing.clone(), call, trouble),
            Sighting::Flowing => HostEvent::Stepped(stream.standing.clone()),
        })
    }

    pub fn watch(&self, session: &SessionId, watch: &TurnWatch) {
        if let Some(stream) = locked(&self.0).get_mut(session).filter(|stream| stream.standing.turn == watch.turn) {
            stream.silence_limit = watch.silence_limit;
        }
    }

    pub fn turn_ended(&self, ended: &Standing) {
        locked(&self.0).retain(|session, stream| *session != ended.session || stream.standing.turn > ended.turn);
    }

    /// How each open turn last stood, for when the settings have changed.
    pub fn standings(&self) -> Vec<Standing> {
        locked(&self.0).values().map(|stream| (*stream.standing).clone()).collect()
    }
}
