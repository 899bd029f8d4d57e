//! The state of the guard as a whole: the pause, what is wrong, and the first run.

mod first_run;
mod past_stalls;

use engine::ending::SessionId;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

pub use first_run::FirstRun;

use crate::handle::{Notice, Overview, PanelError};
use crate::panel::Panel;
use crate::task::Task;
use crate::ui::{Button, Failure};
use crate::wording;
use crate::words::tr;

#[server(endpoint = "overview", input = Json)]
pub async fn get_overview() -> Result<Overview, PanelError> {
    crate::api::guard()?.overview().await
}

#[server(endpoint = "pause", input = Json)]
pub async fn pause(session: Option<SessionId>, paused: bool) -> Result<(), PanelError> {
    crate::api::guard()?.pause(session, paused).await
}

/// Only automatic resumes pause, so this is offered when there are any.
#[component]
pub fn PauseAll() -> AnyView {
    let state = Panel::get().overview_part(|overview| (overview.paused, overview.resumes_any));
    let task = Task::new(move |()| pause(None, !state.get_untracked().0));
    let button = move || {
        let label = match state.get() {
            (true, _) => tr!(app.unpause_all),
            (false, true) => tr!(app.pause_all),
            (false, false) => return None,
        };
        Some(view! { <Button label disabled=task.pending() on_click=move || task.run(()) /> })
    };
    view! { <Failure error=task.error() /> {button} }.into_any()
}

#[component]
pub fn Notices() -> AnyView {
    let overview = Panel::get().overview.value;
    let all = Memo::new(move |_| notices(&overview.read()));
    let notice = |(is_severe, text)| view! { <p class="notice" class:severe=is_severe>{text}</p> };
    view! { <div id="notices" role="status">{move || all.get().into_iter().map(notice).collect_view()}</div> }
        .into_any()
}

/// Each notice's text, and whether it is severe.
fn notices(overview: &Overview) -> Vec<(bool, String)> {
    let is_broken = |notice: &Notice| matches!(notice, Notice::BadConfig(_) | Notice::SettingsUnreadable { .. });
    let is_switched_off = !overview.enabled && !overview.notices.iter().any(is_broken);
    let states = [(is_switched_off, tr!(notice.off)), (overview.paused, tr!(notice.paused))];
    let states = states.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| (false, text.to_owned()));
    overview.notices.iter().filter_map(word).chain(states).collect()
}

/// What the set-up lacks is shown with the means to mend it, by [`FirstRun`].
fn word(notice: &Notice) -> Option<(bool, String)> {
    Some(match notice {
        Notice::WatchesNothing | Notice::JudgeMissing { .. } | Notice::BuiltinStandsIn { .. } => return None,
        Notice::BadConfig(problem) => (true, tr!(notice.bad_config, problem = wording::problem(problem))),
        Notice::ConfigWarning(problem) => (false, wording::problem(problem)),
        Notice::SettingsUnreadable { path, detail } => {
            (true, tr!(notice.settings_unreadable, path, detail = wording::fault(detail)))
        }
        Notice::JudgeFailing(failure) => {
            (true, tr!(notice.judge_failing, detail = failure.words(crate::words::lang())))
        }
        Notice::WebhookFailing { detail } => (false, tr!(notice.webhook_failing, detail = wording::fault(detail))),
        Notice::Undelivered { count, first } => {
            let more = if *count as usize > first.len() { " · …" } else { "" };
            (false, tr!(notice.undelivered, total = count, names = first.join(" · ") + more))
        }
        Notice::HostLacks(hook) => {
            let (name, loss) = hook.name_and_loss(crate::words::lang());
            (false, tr!(notice.host_lacks, name, loss))
        }
        Notice::StoreFailing { detail } => (true, tr!(notice.store_failing, detail = wording::fault(detail))),
        Notice::StoreSetAside { path } => (false, tr!(notice.store_set_aside, path)),
        Notice::EventsDropped { count } => (false, tr!(notice.events_dropped, total = count)),
        Notice::StoreTooNew { path } => (true, tr!(notice.store_too_new, path)),
    })
}
