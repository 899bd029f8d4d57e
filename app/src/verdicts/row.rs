//! One turn: what was found, what the guard did, and what the user can do.

use engine::ending::SessionId;
use engine::record::{Click, Record, State, Verdict};
use futures::TryFutureExt;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use super::incidents::Incidents;
use super::listing::List;
use super::pending::{PendingItem, PendingList};
use super::review::Review;
use super::status::{Countdown, Standing, headline, standing};
use crate::frame::Frame;
use crate::handle::{Answer, PanelError, Row, RowId};
use crate::overview::pause;
use crate::panel::Panel;
use crate::task::{Task, after_change};
use crate::ui::{Badge, Button, Failure, Look, Tone};
use crate::words::tr;
use crate::{browser, wording};

#[server(endpoint = "click", input = Json)]
async fn press(id: RowId, button: Click, #[server(default)] step: Option<u32>) -> Result<(), PanelError> {
    crate::api::guard()?.click(id, button, step).await
}

pub async fn allow(id: RowId, step: u32) -> Answer<()> {
    press(id, Click::Continue, Some(step)).await
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    Pause,
    Unpause,
    Dismiss,
    Cancel,
    Resume,
}

impl Command {
    pub fn label(self) -> &'static str {
        match self {
            Self::Pause => tr!(row.pause),
            Self::Unpause => tr!(row.unpause),
            Self::Dismiss => tr!(row.dismiss),
            Self::Cancel => tr!(row.cancel),
            Self::Resume => tr!(row.resume),
        }
    }

    pub async fn run(self, id: RowId, session: SessionId) -> Answer<()> {
        let button = match self {
            Self::Pause | Self::Unpause => return pause(Some(session), self == Self::Pause).await,
            Self::Dismiss => Click::Dismiss,
            Self::Cancel => Click::Cancel,
            Self::Resume => Click::Continue,
        };
        press(id, button, None).await
    }

    /// `sends` is whether the settings let the guard act by itself, which is all that a pause stops. A session can have a
    /// mode of its own, which shows in what the guard is doing.
    pub fn is_offered(self, row: &Row, sends: bool) -> bool {
        let sends = sends || row.record.allows(Click::Cancel) || row.record.fallback.is_some();
        match self {
            Self::Pause => !row.session_paused && sends && !row.record.moved_on,
            Self::Unpause => row.session_paused,
            Self::Dismiss => row.record.allows(Click::Dismiss),
            Self::Cancel => row.record.allows(Click::Cancel),
            Self::Resume => row.record.allows(Click::Continue),
        }
    }
}

#[component]
pub fn VerdictRow(row: Memo<Row>, list: List) -> AnyView {
    let (id, session) = row.with_untracked(|row| (row.id, row.record.session.clone()));
    let task = Task::new(move |command: Command| command.run(id, session.clone()).map_ok(move |()| command));
    // A row that has changed says for itself where it stands.
    after_change(row, (move || task.forget()).into());
    let run = move |command| {
        list.note_action(id);
        if !matches!(command, Command::Pause | Command::Unpause) {
            // The button is about to go, and the keyboard's focus would go with it.
            browser::focus(&element_id(id));
        }
        task.run(command);
    };

    let sends = Panel::get().overview_part(|overview| overview.auto_continue);
    let buttons = move || {
        let button = |command: Command| {
            let look = match command {
                Command::Pause | Command::Unpause => Look::Quiet,
                Command::Resume if row.read().record.is_waiting() => Look::Primary,
                _ => Look::Plain,
            };
            // The answer can come before the row has changed, and a double click must not ask twice.
            let disabled = Signal::derive(move || task.pending().get() || task.value() == Some(command));
            view! { <Button look label=command.label() disabled on_click=move || run(command) /> }
        };
        let places: [&[Command]; 4] =
            [&[Command::Pause, Command::Unpause], &[Command::Dismiss], &[Command::Cancel], &[Command::Resume]];
        let offered =
            |place: &[Command]| place.iter().copied().find(|command| command.is_offered(&row.read(), sends.get()));
        places.map(|place| offered(place).map(button)).collect_view()
    };
    let account = move || {
        let record = row.get().record;
        view! {
            <Heading record=record.clone() />
            <Ruling record=record.clone() />
            <Incidents incidents=record.incidents.clone() />
            <Status record />
            <PendingList id=Some(id) items=row.read().pending.iter().map(PendingItem::of).collect() />
        }
    };
    view! {
        <article id=element_id(id) class="row" class:waiting=move || row.read().record.is_waiting() tabindex="-1">
            {account}
            <Review row><div class="actions">{buttons}</div></Review>
            <Failure error=task.error() />
        </article>
    }
    .into_any()
}

#[component]
pub fn UnreadableRow(id: RowId) -> AnyView {
    view! {
        <article id=element_id(id) class="row unreadable">
            <Badge tone=Tone::Idle label=tr!(verdict.unreadable) />
            <p class="hint">{tr!(row.unreadable, id = id.0)}</p>
        </article>
    }
    .into_any()
}

fn element_id(id: RowId) -> String {
    format!("row-{}", id.0)
}

#[component]
fn Heading(record: Record) -> AnyView {
    let Panel { clock, host, .. } = Panel::get();
    let (tone, label) = match (record.verdict(), &record.state) {
        (Some(verdict), _) => wording::verdict(verdict),
        (None, _) if record.state.is_open() => (Tone::Info, tr!(verdict.open)),
        (None, State::Judging(_)) => (Tone::Info, tr!(verdict.judging)),
        (None, _) => (Tone::Idle, tr!(verdict.unchecked)),
    };
    let (title, session, at) = (wording::title(&record.title), record.session, record.at);
    let title = move || match (title.clone(), session.clone()) {
        (title, _) if host.frame == Frame::None => title.into_any(),
        (title, session) if host.is_archived(&session) => {
            view! { {title} " " <span class="pill">{tr!(row.archived)}</span> }.into_any()
        }
        (label, session) => {
            view! { <Button look=Look::Inline label on_click=move || host.open_session(session.clone()) /> }.into_any()
        }
    };
    let time = move || wording::facts(&[&clock.ago(at), format!("{} {}", clock.day(at), clock.time(at)).trim()]);
    view! { <div class="row-heading"><Badge tone label /><h3>{title}</h3><span class="time">{time}</span></div> }
        .into_any()
}

#[component]
fn Ruling(record: Record) -> AnyView {
    let has_rounds = record.verdict() == Some(Verdict::Continue) || record.rounds_used > 0;
    let rounds = has_rounds.then(|| tr!(row.rounds, used = record.rounds_used, allowed = record.rounds_allowed));
    let facts = wording::facts(&[
        &record.route,
        record.ruling.as_ref().map_or("", |ruling| wording::source(&ruling.source)),
        &record.cost().map(wording::cost).unwrap_or_default(),
        &rounds.unwrap_or_default(),
    ]);
    let reason = record
        .error
        .as_ref()
        .map_or_else(|| wording::reason(record.verdict(), &record.reason), |error| error.message.clone());
    let why = [("symptom", headline(&record)), ("reason", reason)].into_iter().filter(|(_, text)| !text.is_empty());
    let excerpt = Some(record.excerpt.trim().to_owned()).filter(|text| !text.is_empty());
    view! {
        <div class="finding">
            <p class="facts">{facts}</p>
            <div class="why">{why.map(|(class, text)| view! { <span class=class>{text}</span> }).collect_view()}</div>
            {excerpt.map(|text| view! { <p class="excerpt">{text}</p> })}
        </div>
    }
    .into_any()
}

#[component]
fn Status(record: Record) -> AnyView {
    let clock = Panel::get().clock;
    let counting = move |Countdown { due, is_retry }| {
        let seconds = clock.seconds_until(due);
        if is_retry { tr!(status.retry_at, time = clock.time(due), seconds) } else { tr!(status.countdown, seconds) }
    };
    let standing = standing(&record).map(|Standing { tone, label, countdown, detail }| {
        let text = move || wording::sentences(&[&countdown.map(counting).unwrap_or_default(), &detail]);
        view! { <Badge tone label /> <span>{text}</span> }
    });
    // After a resume, moving on is the point.
    let has_moved_on =
        (record.moved_on || record.state == State::Superseded) && !matches!(record.state, State::Resumed { .. });
    let moved_on = has_moved_on.then(|| view! { <span class="moved-on hint">{tr!(status.moved_on)}</span> });
    view! { <div class="status">{standing} {moved_on}</div> }.into_any()
}
