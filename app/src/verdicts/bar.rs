//! The bar above DSH's composer, worded here so that it says what the list says. `client.js` draws it.

use engine::Millis;
use engine::ending::SessionId;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use super::notification::Toast;
use super::pending::PendingItem;
use super::row::Command::{self, *};
use super::status::{Countdown, Standing, headline, standing};
use crate::handle::{PanelError, Row, RowId};
use crate::ui::Tone;
use crate::wording;
use crate::words::{Language, locale_of, tr};

#[derive(Serialize, Deserialize)]
struct Bars {
    /// The guard's clock, which countdowns are measured against.
    now: Millis,
    items: Vec<Bar>,
    notifications: Vec<Toast>,
}

#[derive(Default, Serialize, Deserialize)]
struct Bar {
    /// `None` where the bar only shows the session's own mode and finish line.
    id: Option<RowId>,
    session: SessionId,
    title: String,
    /// Whether it waits for the user. Otherwise the guard is at work on it.
    waits: bool,
    /// It only counts: the chat itself shows a closing question.
    quiet: bool,
    headline: String,
    countdown: Option<Countdown>,
    detail: String,
    pending: Vec<PendingItem>,
    /// The session's finish line, and what it allows.
    terms: Vec<String>,
    /// Their names are keys of the locales' `row` group.
    commands: Vec<Command>,
}

#[server(endpoint = "bars", input = Json)]
async fn get_bars(lang: String) -> Result<Bars, PanelError> {
    let guard = crate::api::guard()?;
    let (rows, ledgers, now) = (guard.attention().await?, guard.own_terms().await?, guard.now());
    Language::provide(locale_of(&lang));
    let notifications = guard.notifications().into_iter().map(|told| Toast::of(told, &guard.profile())).collect();
    let mut items: Vec<_> = rows.iter().filter_map(bar).collect();
    for (session, ledger) in ledgers {
        let terms = ledger.terms(crate::words::lang(), now);
        let headline = ledger.choice.map(|choice| choice.words(crate::words::lang())).unwrap_or_default().into();
        match items.iter_mut().find(|bar| bar.session == session) {
            Some(bar) if bar.quiet => *bar = Bar { session, headline, terms, waits: true, ..Bar::default() },
            Some(bar) => bar.terms = terms,
            None => items.push(Bar { session, headline, terms, ..Bar::default() }),
        }
    }
    for (session, answer) in guard.unseen_answers() {
        items.retain(|bar| bar.session != session);
        let mut lines = answer.lines().map(str::to_owned);
        let headline = lines.next().unwrap_or_default();
        items.push(Bar { session, headline, terms: lines.collect(), ..Bar::default() });
    }
    Ok(Bars { now, items, notifications })
}

/// With a `step`, it allows that one. Gives the words for why it failed, if it did.
#[server(endpoint = "bar_command", input = Json)]
async fn run_command(
    lang: String,
    command: Command,
    step: Option<u32>,
    id: RowId,
    session: SessionId,
) -> Result<Option<String>, PanelError> {
    let outcome = match step {
        Some(step) => super::row::allow(id, step).await,
        None => command.run(id, session).await,
    };
    Language::provide(locale_of(&lang));
    Ok(outcome.err().as_ref().map(wording::error))
}

fn bar(row: &Row) -> Option<Bar> {
    let pending = || Standing { tone: Tone::Warn, label: tr!(status.pending), countdown: None, detail: String::new() };
    let (record, has_pending) = (&row.record, !row.pending.is_empty());
    let standing = standing(record).or_else(|| has_pending.then(pending))?;
    let waits = record.needs_user() || has_pending;
    // A bar has room for one way to say no.
    let is_shown = |command: &Command| command.is_offered(row, false) && (waits || *command != Dismiss);
    let state = if record.state.is_open() && !waits { standing.label } else { "" };
    let message = record.error.as_ref().filter(|_| waits).map_or("", |error| &error.message);
    Some(Bar {
        id: Some(row.id),
        pending: row.pending.iter().map(PendingItem::of).collect(),
        terms: Vec::new(),
        session: record.session.clone(),
        title: wording::title(&record.title),
        waits,
        quiet: record.state == engine::record::State::Closed && !has_pending,
        headline: if has_pending {
            tr!(status.pending).into()
        } else {
            wording::facts(&[state, &headline(record), message])
        },
        countdown: standing.countdown,
        detail: standing.detail,
        commands: [Pause, Unpause, Cancel, Dismiss, Resume].into_iter().filter(is_shown).collect(),
    })
}
