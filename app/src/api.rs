//! What all server functions share.

use std::pin::pin;
use std::time::Duration;

use futures::channel::oneshot;
use futures::future::{Either, select};
use leptos::prelude::set_timeout;
use leptos::server_fn::codec::JsonEncoding;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};

use crate::handle::{Answer, PanelError};

/// Longer than the guard itself waits for DSH or for a webhook, so that its own account of a failure comes first.
pub const DEADLINE: Duration = Duration::from_secs(35);

#[cfg(feature = "ssr")]
pub fn guard() -> Answer<crate::handle::GuardHandle> {
    leptos::prelude::use_context().ok_or_else(|| PanelError::Unreachable("no guard is running".to_owned()))
}

/// Gives up on a call from the browser, which aborts its request.
pub async fn within<T>(deadline: Duration, call: impl Future<Output = Answer<T>>) -> Answer<T> {
    if cfg!(feature = "ssr") {
        return call.await;
    }
    match select(pin!(call), alarm(deadline)).await {
        Either::Left((answer, _)) => answer,
        Either::Right(_) => Err(PanelError::Unreachable("it did not answer in time".to_owned())),
    }
}

pub fn alarm(after: Duration) -> oneshot::Receiver<()> {
    let (ring, alarm) = oneshot::channel();
    set_timeout(move || _ = ring.send(()), after);
    alarm
}

impl FromServerFnError for PanelError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        match error {
            ServerFnErrorErr::Args(detail) | ServerFnErrorErr::MissingArg(detail) => Self::BadRequest(detail),
            // On the server it is the request that is deserialised; in the browser, the answer.
            ServerFnErrorErr::Deserialization(detail) if cfg!(feature = "ssr") => Self::BadRequest(detail),
            other => Self::Unreachable(other.to_string()),
        }
    }
}
