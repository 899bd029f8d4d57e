//! `GET /events`: says "changed" on connecting and after each change, and nothing else.
//!
//! Clients fetch what they show, so no row can be lost or doubled. Nothing queues up for a client that stops reading.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures::stream;
use tokio::sync::watch;

/// Changes within this time become one event.
const GATHER: Duration = Duration::from_millis(50);
/// Below the minute after which common reverse proxies drop a silent connection.
const KEEP_ALIVE: Duration = Duration::from_secs(45);

pub async fn stream(State(mut changes): State<watch::Receiver<u64>>) -> impl IntoResponse {
    changes.mark_changed();
    let events = stream::unfold(changes, |mut changes| async move {
        changes.changed().await.ok()?;
        tokio::time::sleep(GATHER).await;
        changes.mark_unchanged();
        Some((Ok::<_, Infallible>(Event::default().data("changed")), changes))
    });
    // The header stops nginx from buffering the stream.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::new().interval(KEEP_ALIVE)))
}
