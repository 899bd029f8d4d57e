//! What the panel's server functions call. Reads go straight to the store, and changes through the worker.

mod drafts;
mod errands;
mod errors;
mod past_stalls;
mod reports;
#[cfg(test)]
mod tests;
mod trials;

use std::sync::Arc;

use app::handle::*;
use engine::config::{Field, Values};
use engine::ending::SessionId;
use engine::record::{Click, Record};
use engine::sample::Label;
use engine::session::SendResult;

use crate::protocol::HostModel;
use crate::runtime::{Runtime, Worker};
use crate::store::{self, Reader, StoreError};
use crate::{clock, data_dir, jobs, settings};

const MAX_SEARCH_BYTES: usize = 1000;

pub struct Panel {
    runtime: Arc<Runtime>,
    scanner: past_stalls::Scanner,
    errands: errands::Errands,
}

impl Panel {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        Self { runtime, scanner: Default::default(), errands: Default::default() }
    }

    /// Where there is no store that this release can read, the result is empty and the notices say why.
    async fn read<T: Default + Send + 'static>(
        &self,
        query: impl FnOnce(&Reader) -> store::Result<T> + Send + 'static,
    ) -> Answer<T> {
        let dir = self.runtime.data_dir.clone();
        match blocking(move || Reader::open(&dir)?.as_ref().map(query).transpose()).await? {
            Err(StoreError::TooNew { .. }) => Ok(T::default()),
            Err(StoreError::Damaged(detail)) => {
                self.runtime.on_worker(move |worker| worker.replace_damaged_store(&detail)).await;
                Ok(T::default())
            }
            result => Ok(result?.unwrap_or_default()),
        }
    }

    async fn change<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Worker) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        self.runtime.on_worker(job).await.unwrap_or_else(|| Err(internal_error()))
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| internal_error())
}

fn internal_error() -> PanelError {
    PanelError::Unreachable("an internal error; see DSH's terminal".into())
}

#[async_trait::async_trait]
impl Guard for Panel {
    fn now(&self) -> engine::Millis {
        clock::now()
    }

    fn profile(&self) -> String {
        data_dir::profile_of(&self.runtime.data_dir)
    }

    async fn overview(&self) -> Answer<Overview> {
        self.runtime.later(std::time::Duration::ZERO, Worker::recover_from_others);
        Ok(self.report_overview().await)
    }

    async fn verdicts(&self, mut query: Query) -> Answer<Page> {
        query.search.truncate(query.search.floor_char_boundary(MAX_SEARCH_BYTES));
        self.read(move |reader| reader.page(&query)).await
    }

    async fn attention(&self) -> Answer<Vec<Row>> {
        self.read(Reader::attention).await
    }

    async fn rows(&self, ids: Vec<RowId>) -> Answer<Vec<Row>> {
        self.read(move |reader| reader.rows(&ids)).await
    }

    async fn exchange(&self, id: RowId) -> Answer<Exchange> {
        self.read(move |reader| reader.exchange(id)).await?.ok_or(PanelError::NotFound)
    }

    async fn routes(&self, utc_offset_minutes: i32) -> Answer<Vec<RouteStats>> {
        self.report_routes(utc_offset_minutes).await
    }

    async fn jobs(&self, since: engine::Millis, most: usize) -> Answer<JobList> {
        let own = self.runtime.data_dir.clone();
        blocking(move || {
            jobs::list(&data_dir::home_of(&own).map_or_else(|| vec![own.clone()], data_dir::all_in), since, most)
        })
        .await
    }

    async fn job_records(&self, ListedJob { profile, job, .. }: ListedJob) -> Answer<Vec<Record>> {
        let dir = self.runtime.data_dir.with_file_name(profile);
        Ok(blocking(move || Reader::open(&dir)?.map_or(Ok(Vec::new()), |reader| reader.records_of(&job))).await??)
    }

    async fn past_stalls(&self) -> Answer<PastStalls> {
        let Some(home) = data_dir::home_of(&self.runtime.data_dir) else { return Ok(PastStalls::default()) };
        let settings = self.runtime.settings.current();
        let may_watch = |route: &str| settings.config.as_ref().is_none_or(|config| !config.is_judge(route));
        self.scanner.scan(home, may_watch).await.map_err(|error| PanelError::Scan(format!("{error:#}")))
    }

    fn notifications(&self) -> Vec<(String, engine::notification::Notification)> {
        self.runtime.alerts.recent()
    }

    async fn click(&self, id: RowId, click: Click, allowed: Option<u32>) -> Answer<()> {
        let Some(result) = self.change(move |worker| Ok(worker.click(id, click, allowed)?)).await? else {
            return Ok(());
        };
        errors::of_resume(result.await.unwrap_or(SendResult::Unknown))
    }

    async fn own_terms(&self) -> Answer<Vec<(SessionId, engine::session::Ledger)>> {
        self.read(Reader::own_terms).await
    }

    fn unseen_answers(&self) -> Vec<(SessionId, String)> {
        crate::locked(&self.runtime.unseen_answers).iter().cloned().collect()
    }

    async fn pause(&self, session: Option<SessionId>, paused: bool) -> Answer<()> {
        self.change(move |worker| Ok(worker.pause(session, paused)?)).await
    }

    async fn settings(&self) -> Answer<Settings> {
        Ok(self.runtime.settings.view())
    }

    async fn check_settings(&self, draft: Values) -> Answer<DraftCheck> {
        Ok(self.check(&draft).await)
    }

    async fn save_settings(&self, draft: Values, revision: String) -> Answer<Settings> {
        if self.runtime.settings.view().revision == revision {
            self.require_valid(&draft).await?;
        }
        // On the worker, so that no decision falls between the save and the end of the countdowns that it forbids.
        let runtime = self.runtime.clone();
        self.change(move |worker| {
            let before = runtime.settings.view().values;
            let saved = runtime.settings.save(draft, &revision)?;
            let is_changed = |field: Field| before.get(&field) != saved.values.get(&field);
            if is_changed(Field::JudgeProvider) || is_changed(Field::JudgeModel) {
                runtime.alerts.forget_judge_fault();
            }
            if is_changed(Field::WebhookUrl) || is_changed(Field::WebhookSecret) {
                runtime.alerts.webhook_result(None);
                runtime.courier.wake();
            }
            worker.reconsider();
            worker.prune();
            Ok(saved)
        })
        .await
    }

    async fn settings_yaml(&self, draft: Values) -> Answer<String> {
        self.require_valid(&draft).await?;
        settings::row_yaml(&self.runtime.settings.with_draft(&draft))
            .map_err(|error| PanelError::SettingsFile(error.to_string()))
    }

    async fn models(&self) -> Answer<Vec<Model>> {
        let models = self.runtime.catalog.fresh(&self.runtime.host).await.map_err(PanelError::Host)?;
        Ok(models
            .into_iter()
            .map(|HostModel { provider, id, name, efforts }| Model { provider, id, name, efforts })
            .collect())
    }

    async fn test_webhook(&self, url: String, secret: Option<String>) -> Answer<()> {
        let url = url.trim();
        let values = self
            .runtime
            .settings
            .with_draft(&secret.map(|secret| (Field::WebhookSecret, secret.into())).into_iter().collect())
            .values;
        let target = crate::webhook::Target::new(url, values[&Field::WebhookSecret].as_str().unwrap_or_default());
        let sent = async { self.runtime.courier.send_test(&target?).await }.await;
        sent.map_err(|error| PanelError::Webhook(error.to_string()))?;
        if self.runtime.settings.current().config.as_ref().is_some_and(|config| config.webhook_url == url) {
            self.runtime.alerts.webhook_result(None);
            self.runtime.courier.wake();
        }
        Ok(())
    }

    fn begin(self: Arc<Self>, errand: Errand) -> u32 {
        self.clone().errands.begin(async move { self.run(errand).await })
    }

    fn collect(&self, ticket: u32, gives_up: bool) -> Option<Answer<Findings>> {
        self.errands.collect(ticket, gives_up)
    }

    async fn measure_plan(&self) -> Answer<Vec<Label>> {
        Ok(trials::PLAN.iter().map(|(label, _)| *label).collect())
    }

    async fn mark(&self, id: RowId, label: Option<Label>) -> Answer<()> {
        self.change(move |worker| Ok(worker.mark(id, label)?)).await
    }

    async fn export_marked(&self) -> Answer<String> {
        Ok(self.read(Reader::marked).await?.into_iter().map(reports::export_line).collect())
    }
}
