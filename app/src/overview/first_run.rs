//! The defaults watch nothing, and name a judge that stock DSH lacks. This leads from there to a working set-up.

use engine::config::{BUILTIN_PROVIDER, Field, Values};
use leptos::prelude::*;

use crate::address::Tab;
use crate::handle::{Answer, Notice};
use crate::live::Task;
use crate::panel::Panel;
use crate::settings::{get_settings, save_settings};
use crate::ui::{self, Button, dynamic};
use crate::words::tr;

pub fn first_run() -> AnyView {
    let panel = Panel::get();
    let notices = panel.overview_part(|overview| overview.notices.clone());
    let task = Task::new();
    dynamic(move || {
        let steps: Vec<_> = notices.read().iter().filter_map(|notice| step(panel, task, notice)).collect();
        if steps.is_empty() {
            return ui::nothing();
        }
        let body = vec![ui::text("hint", tr!(setup.intro)), ui::list("steps", steps), ui::failure(task.error)];
        ui::group("first-run", vec![ui::card(tr!(setup.title), body)])
    })
}

fn step(panel: Panel, task: Task, notice: &Notice) -> Option<AnyView> {
    let to_settings = |class, label| ui::link(class, panel.href(Tab::Settings), label);
    let (text, actions) = match notice {
        Notice::WatchesNothing => {
            (tr!(setup.watches_nothing).to_owned(), vec![to_settings("button primary", tr!(setup.choose_models))])
        }
        Notice::JudgeMissing { route } => {
            let builtin = Button::primary(tr!(setup.use_builtin)).disabled(task.busy);
            let builtin = builtin.on_click(move || task.run(use_builtin_judge()));
            (tr!(setup.judge_missing, route = route), vec![builtin, to_settings("button", tr!(setup.choose_judge))])
        }
        _ => return None,
    };
    Some(ui::group("step", vec![ui::text("", text), ui::group("actions", actions)]))
}

async fn use_builtin_judge() -> Answer<()> {
    let draft = Values::from([(Field::JudgeProvider, BUILTIN_PROVIDER.into())]);
    save_settings(draft, get_settings().await?.revision).await.map(drop)
}
