//! Keeping what is shown current. The feed says only that something changed; each view then fetches its own data.

use std::pin::Pin;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use crate::handle::{Answer, PanelError};

#[wasm_bindgen(raw_module = "./feed.js")]
extern "C" {
    fn follow(listener: JsValue);
}

type Request<T> = Pin<Box<dyn Future<Output = Answer<T>>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Connecting,
    Live,
    Lost,
}

#[derive(Clone, Copy)]
pub struct Feed {
    pub link: RwSignal<Link>,
    /// Fires after each change, and on connecting.
    pub changed: Trigger,
    /// Fires when the user asks for another try.
    pub retried: Trigger,
}

impl Feed {
    pub fn new() -> Self {
        let feed = Self { link: RwSignal::new(Link::Connecting), changed: Trigger::new(), retried: Trigger::new() };
        Effect::new(move || {
            follow(Closure::<dyn Fn(bool)>::new(move |connected| feed.hear(connected)).into_js_value())
        });
        feed
    }

    fn hear(self, connected: bool) {
        let link = if connected { Link::Live } else { Link::Lost };
        if self.link.get_untracked() != link {
            self.link.set(link);
        }
        if connected {
            self.changed.notify();
        }
    }
}

/// Something fetched from the guard. A failed fetch leaves the last value on screen, with the error beside it.
pub struct Live<T> {
    pub value: RwSignal<Option<T>>,
    pub error: RwSignal<Option<PanelError>>,
}

impl<T> Clone for Live<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Live<T> {}

impl<T: PartialEq + Send + Sync + 'static> Live<T> {
    /// `first` is what the server rendered the page with, if the page needed it.
    pub fn new(first: Option<Answer<T>>) -> Self {
        let error = first.as_ref().and_then(|answer| answer.as_ref().err().cloned());
        Self { value: RwSignal::new(first.and_then(Result::ok)), error: RwSignal::new(error) }
    }

    /// Fetches now, and again after each change in the guard or in a signal that `request` reads.
    pub fn follow(self, feed: Feed, request: impl Fn() -> Request<T> + 'static) {
        self.fetch(feed, move || {
            feed.changed.track();
            request()
        });
    }

    /// Fetches now, after reconnecting, and after each change in a signal that `request` reads.
    pub fn fetch(self, feed: Feed, request: impl Fn() -> Request<T> + 'static) {
        // One request at a time: a burst of changes costs two, and an old answer never replaces a newer one.
        let (busy, missed, again) = (StoredValue::new(false), StoredValue::new(false), Trigger::new());
        Effect::new(move || {
            again.track();
            feed.retried.track();
            let answer = request();
            if feed.link.get() == Link::Lost {
                return;
            }
            if busy.get_value() {
                return missed.set_value(true);
            }
            busy.set_value(true);
            spawn_local(async move {
                let answer = answer.await;
                let Some(was_missed) = missed.try_update_value(std::mem::take) else { return };
                busy.set_value(false);
                self.accept(answer);
                if was_missed {
                    again.notify();
                }
            });
        });
    }

    fn accept(self, answer: Answer<T>) {
        self.error.set(answer.as_ref().err().cloned());
        if let Ok(value) = answer
            && self.value.with_untracked(|old| old.as_ref() != Some(&value))
        {
            self.value.set(Some(value));
        }
    }
}

/// Something that the user set off with a button.
#[derive(Clone, Copy)]
pub struct Task {
    pub busy: RwSignal<bool>,
    pub error: RwSignal<Option<PanelError>>,
}

impl Task {
    pub fn new() -> Self {
        Self { busy: RwSignal::new(false), error: RwSignal::new(None) }
    }

    /// Does nothing while an earlier run is under way. The run finishes even if its view goes.
    pub fn run(self, work: impl Future<Output = Answer<()>> + 'static) {
        self.run_boxed(Box::pin(work));
    }

    fn run_boxed(self, work: Request<()>) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.error.set(None);
        spawn_local(async move {
            let outcome = work.await;
            self.error.try_set(outcome.err());
            self.busy.try_set(false);
        });
    }
}
