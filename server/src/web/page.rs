//! Every other `GET`: a page of the panel, rendered with its data.

use app::Visit;
use app::handle::GuardHandle;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};

/// The public prefix that the proxy took off the path.
const BASE_HEADER: &str = "x-stall-guard-base";
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; \
    base-uri 'none'; form-action 'self'; frame-ancestors 'self'";

pub async fn render(State(guard): State<GuardHandle>, uri: Uri, headers: HeaderMap) -> Response {
    let text = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let visit = Visit {
        base: text(BASE_HEADER).trim_end_matches('/'),
        path: uri.path(),
        query: uri.query().unwrap_or_default(),
        accept_language: text(header::ACCEPT_LANGUAGE.as_str()),
    };
    let status = if visit.is_known() { StatusCode::OK } else { StatusCode::NOT_FOUND };
    (status, [(header::CONTENT_SECURITY_POLICY, POLICY)], Html(app::render(&guard, visit).await)).into_response()
}
