//! The panel's long work: started by one request, and collected by a later one.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use app::handle::{Answer, Diagnosis, Errand, Findings, PanelError, Trial};
use engine::config::Values;
use engine::record::Verdict;
use engine::text::Lang;
use futures::FutureExt;
use tokio::task::JoinHandle;

use super::{Panel, blocking, internal_error, trials};
use crate::{clock, locked, tonight};

/// Longer than a judge may take. By then, the page that began an errand has gone.
const KEPT: Duration = Duration::from_secs(15 * 60);

type Work = JoinHandle<Answer<Findings>>;

pub struct Errands {
    last_ticket: AtomicU32,
    open: Mutex<HashMap<u32, (Instant, Work)>>,
}

impl Default for Errands {
    fn default() -> Self {
        // So that a ticket from before a restart names nothing.
        Self { last_ticket: AtomicU32::new(clock::now() as u32), open: Mutex::default() }
    }
}

impl Errands {
    pub fn begin(&self, work: impl Future<Output = Answer<Findings>> + Send + 'static) -> u32 {
        let (ticket, mut open) = (self.last_ticket.fetch_add(1, Ordering::Relaxed), locked(&self.open));
        open.retain(|_, (begun, _)| begun.elapsed() < KEPT);
        open.insert(ticket, (Instant::now(), tokio::spawn(work)));
        ticket
    }

    pub fn collect(&self, ticket: u32, gives_up: bool) -> Option<Answer<Findings>> {
        let mut open = locked(&self.open);
        let Some((_, work)) = open.get_mut(&ticket) else {
            return Some(Err(PanelError::Unreachable("it has restarted".into())));
        };
        let result = work.now_or_never();
        if gives_up || result.is_some() {
            work.abort();
            open.remove(&ticket);
        }
        result.map(|result| result.map_err(|_| internal_error())?)
    }
}

impl Panel {
    pub(super) async fn run(&self, errand: Errand) -> Answer<Findings> {
        let mut found = Findings::default();
        match errand {
            Errand::TestJudge(draft) => found.trials = self.test_judge(&draft).await?,
            Errand::Measure(draft, index) => {
                let (label, sample) = trials::PLAN.get(index).ok_or(PanelError::NotFound)?;
                found.trials.push(trials::run(&self.runtime, &self.judge_of(&draft)?, *label, sample).await);
            }
            Errand::Doctor(lang) => found.diagnoses = self.doctor(lang).await?,
            Errand::Tonight(lang) => {
                found.diagnoses = tonight::check(&self.runtime, None).await.iter().map(|it| it.words(lang)).collect()
            }
        }
        Ok(found)
    }

    async fn test_judge(&self, draft: &Values) -> Answer<Vec<Trial>> {
        let config = self.judge_of(draft)?;
        let trials = trials::test(&self.runtime, &config).await;
        let is_in_use =
            self.runtime.settings.current().config.as_ref().is_some_and(|saved| saved.judge == config.judge);
        if is_in_use && trials.iter().all(|trial| trial.verdict != Verdict::Failed) {
            self.runtime.alerts.forget_judge_fault();
        }
        Ok(trials)
    }

    async fn doctor(&self, lang: Lang) -> Answer<Vec<Diagnosis>> {
        let dir = self.runtime.data_dir.clone();
        let in_files = blocking(move || crate::cli::examine_own(&dir, lang)).await?.ok_or_else(internal_error)?;
        let notices = self.runtime.alerts.notices();
        Ok(notices.iter().filter_map(tonight::of_notice).map(|it| it.words(lang)).chain(in_files).collect())
    }
}
