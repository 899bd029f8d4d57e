//! Every config field, the five choices that matter first. Edits are a draft until Save.

mod advanced;
mod doctor;
mod draft;
mod field;
mod footer;
mod judge;
mod measure;
mod notify;
mod overnight;
mod resume;
mod watch;

use engine::config::{Field, Values};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::address::parameter;
use crate::browser;
use crate::handle::{Model, PanelError, Settings};
use crate::live::{Feed, Link, Live, Loaded};
use crate::panel::Panel;
use crate::ui::{Card, Failure};
use crate::words::tr;
use advanced::Advanced;
use doctor::Doctor;
pub use doctor::Tonight;
use draft::Draft;
use field::Fields;
use footer::Footer;
use judge::{JudgePicker, JudgeTest};
use measure::Measure;
use notify::{BrowserNotifications, WebhookTest};
use overnight::{Fallbacks, OvernightSummary};
use resume::ResumePreview;
use watch::WatchScope;

/// DSH's models, once it has listed them.
type Catalog = Memo<Option<Vec<Model>>>;

#[server(endpoint = "settings", input = Json)]
pub async fn get_settings() -> Result<Settings, PanelError> {
    crate::api::guard()?.settings().await
}

#[server(endpoint = "save_settings", input = Json)]
pub async fn save_settings(draft: Values, revision: String) -> Result<Settings, PanelError> {
    crate::api::guard()?.save_settings(draft, revision).await
}

#[server(endpoint = "models", input = Json)]
async fn get_models() -> Result<Vec<Model>, PanelError> {
    crate::api::guard()?.models().await
}

#[component]
pub fn SettingsPage() -> AnyView {
    use Field::*;
    let (is_live, link) = (Panel::get().is_live, Feed::get().link);
    let draft = Draft::new(Live::new(|| (), |()| get_settings()));
    // Each call asks every provider, which a verdict is no reason to do, and which the page does not wait for.
    let models = Live::apart(
        move || link.get() == Link::Live,
        |is_linked| async move { if is_linked { get_models().await.map(Some) } else { Ok(None) } },
    );
    let catalog: Catalog = Memo::new(move |last: Option<&Option<_>>| models.value.get().or_else(|| last?.clone()));
    let wanted = parameter(&Panel::get().query.read_untracked(), "field");
    // The list of models moves all that is below it.
    let is_drawn = Memo::new(move |_| !draft.saved.value.read().revision.is_empty() && catalog.read().is_some());
    Effect::new(move || {
        let wanted = wanted.clone();
        if is_drawn.get() && !wanted.is_empty() {
            request_animation_frame(move || browser::focus(&wanted));
        }
    });
    view! {
        <Loaded from=draft.saved.state>
            // What is typed before the page is live would be lost.
            <fieldset class="page settings" disabled=move || !is_live.get()>
                <Failure error=models.state.error />
                <Card title=tr!(settings.watching)>
                    <Fields draft of=&[WatchMode] />
                    <WatchScope draft catalog />
                </Card>
                <Card title=tr!(settings.resuming)>
                    <Fields draft of=&[Mode] />
                    <OvernightSummary draft />
                    <Fallbacks draft catalog />
                </Card>
                <Card title=tr!(settings.judging)>
                    <JudgePicker draft catalog />
                    <JudgeTest draft />
                </Card>
                <Card title=tr!(settings.telling)>
                    <Fields draft of=&[WebhookUrl, WebhookSecret] />
                    <WebhookTest draft />
                    <Fields draft of=&[NotifyOn] />
                    <BrowserNotifications />
                </Card>
                <Tonight />
                <Advanced>
                    <Card title=tr!(settings.overnight)>
                        <Fields draft of=&[ProgressRounds, TokenLimit, HangSeconds, AwaySeconds, IdleSeconds] />
                    </Card>
                    <Card title=tr!(settings.limits)>
                        <Fields draft of=&[Enabled, AutoRounds, ResumeOn, HoldIrreversible, AllowPrematureStop, GraceMs, OutageMinutes] />
                    </Card>
                    <Card title=tr!(settings.wording)>
                        <Fields draft of=&[ResumeStyle, ResumeText, ConfirmRewrite] />
                        <ResumePreview draft />
                    </Card>
                    <Card title=tr!(settings.verdicts)>
                        <Fields draft of=&[MinTurnSteps, MaxHistoryMessages, JudgeScope, JudgeTimeoutMs, RetentionDays] />
                        <Measure draft />
                    </Card>
                    <Card title=tr!(doctor.title)><Doctor /></Card>
                </Advanced>
                <Footer draft />
            </fieldset>
        </Loaded>
    }
    .into_any()
}
