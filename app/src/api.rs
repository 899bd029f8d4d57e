//! What all server functions share.

use leptos::server_fn::codec::JsonEncoding;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};

use crate::handle::PanelError;

#[cfg(feature = "ssr")]
pub fn guard() -> crate::handle::Answer<crate::handle::GuardHandle> {
    leptos::prelude::use_context().ok_or_else(|| PanelError::Unreachable("no guard is running".to_owned()))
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
