//! Keeping what is shown current. The feed says only that something changed; each resource then fetches its own data.

use std::time::Duration;

use leptos::prelude::*;
use leptos::reactive::computed::AsyncDerivedReadyFuture;
use leptos::server::codee::{Decoder, Encoder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::api::{DEADLINE, within};
use crate::handle::{Answer, PanelError};
use crate::panel::Panel;
use crate::ui::Failure;
use crate::words::tr;

const RETRY: Duration = Duration::from_secs(3);

#[wasm_bindgen(raw_module = "./feed.js")]
extern "C" {
    fn follow(listener: JsValue);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Connecting,
    Live,
    Lost,
}

#[derive(Clone, Copy)]
pub struct Feed {
    pub link: RwSignal<Link>,
    /// Goes up after each change, and on connecting.
    pub changes: RwSignal<u32>,
}

impl Feed {
    pub fn provide() {
        let feed = Self { link: RwSignal::new(Link::Connecting), changes: RwSignal::new(0) };
        Effect::new(move || {
            follow(Closure::<dyn Fn(bool)>::new(move |connected| feed.hear(connected)).into_js_value())
        });
        provide_context(feed);
    }

    pub fn get() -> Self {
        expect_context()
    }

    fn hear(self, connected: bool) {
        let link = if connected { Link::Live } else { Link::Lost };
        if self.link.get_untracked() != link {
            self.link.set(link);
        }
        if connected {
            *self.changes.write() += 1;
        }
    }
}

/// JSON that is read as bytes, like a server function's answer. Read as text, each type's reader would be in the wasm twice.
struct AsBytes;

impl<T: Serialize> Encoder<T> for AsBytes {
    type Error = serde_json::Error;
    type Encoded = String;

    fn encode(value: &T) -> Result<String, Self::Error> {
        serde_json::to_string(value)
    }
}

impl<T: DeserializeOwned> Decoder<T> for AsBytes {
    type Error = serde_json::Error;
    type Encoded = str;

    fn decode(text: &str) -> Result<T, Self::Error> {
        serde_json::from_slice(text.as_bytes())
    }
}

/// A resource that outlasts a failed fetch: it keeps its last value, and tries again by itself.
///
/// Make one in a page's own body, never within [`Loaded`], whose children the server builds more than once.
pub struct Live<T: Send + Sync + 'static> {
    resource: Resource<Answer<T>, AsBytes>,
    /// The default until the first answer.
    pub value: Memo<T>,
    pub state: LoadState,
}

impl<T: Send + Sync> Clone for Live<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Live<T> {}

#[derive(Clone, Copy)]
pub struct LoadState {
    settled: Callback<(), AsyncDerivedReadyFuture>,
    has_value: Memo<bool>,
    /// Nothing while the link is lost, which the heading already says.
    pub error: Signal<Option<PanelError>>,
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync> Live<T> {
    /// Fetches again after each change in the guard, or in `source`.
    pub fn new<S, F>(source: impl Fn() -> S + Send + Sync + 'static, fetch: fn(S) -> F) -> Self
    where
        S: Clone + PartialEq + Send + Sync + 'static,
        F: Future<Output = Answer<T>> + Send + 'static,
    {
        let changes = Feed::get().changes;
        Self::apart(move || (changes.get(), source()), move |(_, source)| fetch(source))
    }

    /// Fetches again only after a change in `source`.
    pub fn apart<S, F>(
        source: impl Fn() -> S + Send + Sync + 'static,
        fetch: impl Fn(S) -> F + Send + Sync + 'static,
    ) -> Self
    where
        S: Clone + PartialEq + Send + Sync + 'static,
        F: Future<Output = Answer<T>> + Send + 'static,
    {
        let resource = Resource::new_with_options(source, move |source| within(DEADLINE, fetch(source)), false);
        // `Loaded` does the waiting, so these read past the resource's check for a `Suspense`.
        let answer: AsyncDerived<Answer<T>> = *resource;
        let value = Memo::new(move |last: Option<&T>| {
            answer.read().iter().flatten().next().or(last).cloned().unwrap_or_default()
        });
        let failure = Signal::derive(move || answer.read().as_ref().map(|answer| answer.as_ref().err().cloned()));
        let state =
            LoadState::new(failure, Callback::new(move |()| answer.ready()), (move || resource.refetch()).into());
        Self { resource, value, state }
    }

    /// Shows what the guard answered to a change, without waiting for the feed.
    pub fn set(self, value: T) {
        self.resource.try_set(Some(Ok(value)));
    }
}

impl LoadState {
    /// `failure` is `None` before the first answer.
    fn new(
        failure: Signal<Option<Option<PanelError>>>,
        settled: Callback<(), AsyncDerivedReadyFuture>,
        refetch: Callback<()>,
    ) -> Self {
        let link = Feed::get().link;
        let error = Signal::derive(move || failure.get().flatten().filter(|_| link.get() != Link::Lost));
        Effect::new(move || {
            if error.read().is_some() {
                let retry = set_timeout_with_handle(move || _ = refetch.try_run(()), RETRY);
                let retry = retry.ok();
                on_cleanup(move || retry.iter().for_each(TimeoutHandle::clear));
            }
        });
        let has_value = Memo::new(move |had| had == Some(&true) || failure.get() == Some(None));
        Self { settled, has_value, error }
    }
}

/// The one treatment of loading and of a failed fetch. The children are built once, when `from` has a value and the
/// overview has answered, and follow both from then on.
#[component]
pub fn Loaded(
    from: LoadState,
    /// Leaves a failure for the page to show.
    #[prop(optional)]
    quietly: bool,
    children: ChildrenFn,
) -> AnyView {
    let answers = [from, Panel::get().overview.state].map(|state| state.settled.run(()));
    let content = Suspend::new(async move {
        for answer in answers {
            answer.await;
        }
        let failure = (!quietly).then(|| view! { <Failure error=from.error /> });
        (failure, move || from.has_value.get().then(|| untrack(&*children))).into_any()
    });
    let loading = || view! { <p class="empty loading">{tr!(app.loading)}</p> };
    view! { <Transition fallback=loading>{content}</Transition> }.into_any()
}
