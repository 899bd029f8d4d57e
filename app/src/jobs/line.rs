//! One job, and the timeline that it opens into.

use futures::TryFutureExt;
use leptos::prelude::*;

use super::board::{Controls, Entry, JobLine, Place, Story};
use crate::frame::Frame;
use crate::panel::Panel;
use crate::task::Task;
use crate::ui::{Button, Failure, Look};
use crate::verdicts::{Command, PendingList};
use crate::words::tr;
use crate::{browser, wording};

#[component]
pub fn Line(line: Memo<JobLine>, place: Memo<Place>) -> AnyView {
    let (panel, replace) = (Panel::get(), browser::use_replace_address());
    let story = Memo::new(move |_| line.read().story.clone());
    let toggle = move |_| {
        let (place, key) = (place.get_untracked(), line.get_untracked().key);
        replace.run(Place { job: if place.job == key { String::new() } else { key }, ..place }.href(panel));
    };
    let part = move |class: &'static str, text: fn(&JobLine) -> &String| {
        view! { <span class=class>{move || text(&line.read()).clone()}</span> }.into_any()
    };
    let time = move || wording::facts(&[&panel.clock.ago(line.read().at), &line.read().duration]);
    let parts = [
        part("badge", |line| &line.outcome.1),
        view! { <span class="title"><b>{move || line.read().title.clone()}</b>" "{part("request", |line| &line.request)}</span> }.into_any(),
        part("pill", |line| &line.profile),
        view! { <span class="time">{time}</span> }.into_any(),
        part("facts", |line| &line.facts),
        part("reason", |line| &line.why),
        part("facts evidence", |line| &line.evidence),
    ];

    let pending = Memo::new(move |_| (line.read().row, line.read().pending.clone()));
    let task =
        Task::new(|(command, id, session): (Command, _, _)| command.run(id, session).map_ok(move |()| (command, id)));
    let controls = Memo::new(move |_| (line.read().row, line.read().controls.clone()));
    let buttons = move || {
        let (row, controls) = controls.get();
        let Controls { session, commands, asks } = controls?;
        let button = |(command, id): (Command, _)| {
            let (look, session) =
                (if command == Command::Resume { Look::Primary } else { Look::Plain }, session.clone());
            let disabled = Signal::derive(move || task.pending().get() || task.value() == Some((command, id)));
            view! { <Button look label=command.label() disabled on_click=move || task.run((command, id, session.clone())) /> }
        };
        let commands = commands.into_iter().filter_map(|command| Some((command, row?))).map(button).collect_view();
        let (look, class) = if asks { (Look::Primary, "button primary") } else { (Look::Plain, "button") };
        let label = tr!(jobs.open_session);
        let open = match panel.host.frame {
            Frame::None => {
                view! { <a class=class rel="external" href=panel.href_in_dsh(&session)>{label}</a> }.into_any()
            }
            _ if panel.host.is_archived(&session) => ().into_any(),
            _ => view! { <Button look label on_click=move || panel.host.open_session(session.clone()) /> }.into_any(),
        };
        Some(view! { <div class="actions">{open} {commands} <Failure error=task.error() /></div> }.into_any())
    };
    view! {
        <article class="job" data-outcome=move || line.read().outcome.0.clone()>
            <button type="button" aria-expanded=move || story.read().is_some().to_string() on:click=toggle>
                {parts.collect_view()}
            </button>
            {move || {
                let (id, items) = pending.get();
                view! { <PendingList id items /> }
            }}
            {move || story.get().map(|story| view! { <Timeline story /> })}
            {buttons}
        </article>
    }
    .into_any()
}

#[component]
fn Timeline(story: Story) -> AnyView {
    let clock = Panel::get().clock;
    let shape = |(Entry { kind, text, .. }, place)| view! { <i class=kind style=place title=text></i> }.into_any();
    let key = |Entry { kind, text, .. }| view! { <span><i class=kind></i>{text}</span> }.into_any();
    let event = |Entry { kind, at, text }| {
        let time = move || format!("{} {}", clock.day(at), clock.time(at));
        view! { <li><span class="time">{time}</span><i class=kind></i><span>{text}</span></li> }.into_any()
    };
    let list = |(name, lines): (String, Vec<String>)| {
        view! { <div class="listed"><b>{name}</b><pre>{lines.join("\n")}</pre></div> }.into_any()
    };
    view! {
        <div class="timeline">
            <div class="track" aria-hidden="true">{story.drawing.into_iter().map(shape).collect_view()}</div>
            <div class="key" aria-hidden="true">{story.legend.into_iter().map(key).collect_view()}</div>
            <ol>{story.events.into_iter().map(event).collect_view()}</ol>
            {story.lists.into_iter().map(list).collect_view()}
            <p class="hint">{story.about}</p>
        </div>
    }
    .into_any()
}
