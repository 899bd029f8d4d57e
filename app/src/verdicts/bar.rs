//! The bar above DSH's composer, worded here so that it says what the list says. `client.js` draws it.

use engine::Millis;
use engine::ending::SessionId;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use super::notification::Toast;
use super::row::Command::{self, *};
use super::status::{Countdown, headline, standing};
use crate::handle::{PanelError, Row, RowId};
use crate::wording;
use crate::words::{Language, locale_of};

#[derive(Serialize, Deserialize)]
struct Bars {
    /// The guard's clock, which countdowns are measured against.
    now: Millis,
    items: Vec<Bar>,
    notifications: Vec<Toast>,
}

#[derive(Serialize, Deserialize)]
struct Bar {
    id: RowId,
    session: SessionId,
    title: String,
    /// Whether it waits for the user. Otherwise the guard is at work on it.
    waits: bool,
    headline: String,
    countdown: Option<Countdown>,
    detail: String,
    /// Their names are keys of the locales' `row` group.
    commands: Vec<Command>,
}

#[server(endpoint = "bars", input = Json)]
async fn get_bars(lang: String) -> Result<Bars, PanelError> {
    let guard = crate::api::guard()?;
    let (rows, now) = (guard.attention().await?, guard.now());
    Language::provide(locale_of(&lang));
    let notifications = guard.notifications().into_iter().map(|told| Toast::of(told, &guard.profile())).collect();
    Ok(Bars { now, items: rows.iter().filter_map(bar).collect(), notifications })
}

/// Gives the words for why it failed, if it did.
#[server(endpoint = "bar_command", input = Json)]
async fn run_command(
    lang: String,
    command: Command,
    id: RowId,
    session: SessionId,
) -> Result<Option<String>, PanelError> {
    let outcome = command.run(id, session).await;
    Language::provide(locale_of(&lang));
    Ok(outcome.err().as_ref().map(wording::error))
}

fn bar(row: &Row) -> Option<Bar> {
    let (record, standing) = (&row.record, standing(&row.record)?);
    let waits = record.is_waiting();
    // A bar has room for one way to say no.
    let is_shown = |command: &Command| command.is_offered(row, false) && (waits || *command != Dismiss);
    let state = if record.state.is_open() && !waits { standing.label } else { "" };
    let message = record.error.as_ref().filter(|_| waits).map_or("", |error| &error.message);
    Some(Bar {
        id: row.id,
        session: record.session.clone(),
        title: wording::title(&record.title),
        waits,
        headline: wording::facts(&[state, &headline(record), message]),
        countdown: standing.countdown,
        detail: standing.detail,
        commands: [Pause, Unpause, Cancel, Dismiss, Resume].into_iter().filter(is_shown).collect(),
    })
}
