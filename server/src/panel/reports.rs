//! The answers that combine the store with the settings and the host's catalog.

use std::collections::BTreeSet;

use app::handle::{Answer, Notice, Overview, RouteStats, RowId};
use engine::Millis;
use engine::config::{Config, Judge};
use engine::sample::{Label, Sample};

use super::Panel;
use crate::clock::{self, DAY, MINUTE};
use crate::{hooks, store};

const UNDELIVERED_NAMED: u32 = 5;
/// A notification that is younger, and has not failed, is simply on its way.
const UNDELIVERED_AFTER: Millis = 10_000;

impl Panel {
    /// Never fails: it is what tells the user that the store does.
    pub(super) async fn report_overview(&self) -> Overview {
        let stored = self.read(|reader| Ok((reader.stats()?, reader.all_paused()?, reader.routes()?))).await;
        let settings = self.runtime.settings.current();
        let mut notices = [settings.notices.clone(), self.runtime.alerts.notices()].concat();
        let (stats, paused, routes) = stored.unwrap_or_else(|error| {
            if !notices.iter().any(|notice| matches!(notice, Notice::StoreFailing { .. })) {
                notices.push(Notice::StoreFailing { detail: error.to_string() });
            }
            Default::default()
        });
        let set_aside = store::set_aside_files(&self.runtime.data_dir).pop();
        notices.extend(set_aside.map(|path| Notice::StoreSetAside { path: path.display().to_string() }));

        let config = settings.config.as_ref().filter(|config| config.enabled);
        if let (Some(config), Some(catalog)) = (config, self.runtime.catalog.routes(&self.runtime.host).await) {
            notices.extend(set_up_notices(config, &catalog, &routes));
        }
        if config.is_some() {
            notices.extend(hooks::missing(&self.runtime.data_dir).into_iter().map(Notice::HostLacks));
        }
        if settings.config.as_ref().is_some_and(|config| !config.webhook_url.is_empty()) {
            let is_failing = notices.iter().any(|notice| matches!(notice, Notice::WebhookFailing { .. }));
            notices.extend(self.undelivered(is_failing).await);
        }
        let resumes = |config: &Config| config.can().resume && !config.allow_premature_stop;
        let auto_continue = config.is_some_and(resumes);
        let own_terms =
            if auto_continue { Vec::new() } else { self.read(store::Reader::own_terms).await.unwrap_or_default() };
        let resumes_any =
            auto_continue || own_terms.iter().any(|(_, own)| own.own_config(config).as_ref().is_some_and(resumes));
        Overview {
            stats,
            enabled: config.is_some(),
            auto_continue,
            resumes_any,
            paused,
            notices,
            routes,
            now: clock::now(),
        }
    }

    async fn undelivered(&self, is_failing: bool) -> Option<Notice> {
        let waiting = self.read(|reader| reader.undelivered(UNDELIVERED_NAMED, clock::now())).await.ok()?;
        let is_late = clock::now() - waiting.first.first()?.posted_at > UNDELIVERED_AFTER;
        self.runtime.courier.wake_if_idle();
        let line = |store::Letter { notification: told, .. }: &store::Letter| {
            format!("{} ({})", told.name(), told.headline(told.lang))
        };
        let first = waiting.first.iter().map(line).collect();
        (is_failing || is_late).then_some(Notice::Undelivered { count: waiting.count, first })
    }

    /// Every route that is watched or has rows.
    pub(super) async fn report_routes(&self, utc_offset_minutes: i32) -> Answer<Vec<RouteStats>> {
        let settings = self.runtime.settings.current();
        let catalog = self.runtime.catalog.routes(&self.runtime.host).await.unwrap_or_default();
        let offset = Millis::from(utc_offset_minutes.clamp(-24 * 60, 24 * 60)) * MINUTE;
        let today = (clock::now() + offset) / DAY * DAY - offset;
        self.read(move |reader| {
            let is_watched = |route: &String| settings.config.as_ref().is_some_and(|config| config.watches(route));
            let troubles = reader.troubles()?;
            let seen = reader.routes()?.into_iter().chain(troubles.keys().cloned());
            let routes: BTreeSet<_> = catalog.into_iter().filter(is_watched).chain(seen).collect();
            let stats = |route: String| {
                let (total, days) = (reader.total(&route)?, reader.days(&route, today)?);
                let troubles = troubles.get(&route).copied().unwrap_or_default();
                let stands_in = settings.config.as_ref().is_some_and(|config| config.fallback_routes.contains(&route));
                Ok(RouteStats { watched: stands_in || is_watched(&route), route, total, troubles, days })
            };
            routes.into_iter().map(stats).collect()
        })
        .await
    }
}

/// Some providers serve models that they do not list, so a route that has been seen counts too.
fn set_up_notices(config: &Config, catalog: &[String], seen: &[String]) -> Vec<Notice> {
    let mut notices = Vec::new();
    if !catalog.iter().chain(seen).any(|route| config.watches(route)) {
        notices.push(Notice::WatchesNothing);
    }
    if let Judge::Model(judge) = &config.judge
        && !catalog.contains(&judge.route())
    {
        let route = judge.route();
        notices.push(if config.has_default_judge() {
            Notice::BuiltinStandsIn { route }
        } else {
            Notice::JudgeMissing { route }
        });
    }
    notices
}

/// A marked row as a line that `eval` reads.
pub fn export_line((id, label, sample): (RowId, Label, Sample)) -> String {
    let lang = sample.to_ending().lang();
    let mut line = serde_json::json!(sample);
    (line["id"], line["lang"], line["label"]) =
        (format!("row-{}", id.0).into(), serde_json::json!(lang), serde_json::json!(label));
    format!("{line}\n")
}
