//! What the panel can ask of the running guard. `server` implements it; each method is one server function.

mod jobs;
mod types;

pub use jobs::*;
pub use types::*;

#[cfg(feature = "ssr")]
pub use guard::{Guard, GuardHandle};

#[cfg(feature = "ssr")]
mod guard {
    use engine::config::Values;
    use engine::ending::SessionId;
    use engine::sample::Label;

    use super::*;

    pub type GuardHandle = std::sync::Arc<dyn Guard>;

    #[async_trait::async_trait]
    pub trait Guard: Send + Sync {
        fn now(&self) -> engine::Millis;
        /// The DSH profile that this guard runs in.
        fn profile(&self) -> String;
        /// The counters, the pause and whatever is wrong.
        async fn overview(&self) -> Answer<Overview>;
        /// One page of verdicts, newest first.
        async fn verdicts(&self, query: Query) -> Answer<Page>;
        /// The rows that wait for the user or count down, newest first, at most 200.
        async fn attention(&self) -> Answer<Vec<Row>>;
        /// Those of these rows that are still kept.
        async fn rows(&self, ids: Vec<RowId>) -> Answer<Vec<Row>>;
        /// What the judge was sent for a row, and what it answered.
        async fn exchange(&self, id: RowId) -> Answer<Exchange>;
        /// Each route's figures. Days are cut at midnight of `utc_offset_minutes`, which is 480 for UTC+8.
        async fn routes(&self, utc_offset_minutes: i32) -> Answer<Vec<RouteStats>>;

        /// The first `most` of the jobs that ran since then, of every profile. Those that need the user come first.
        async fn jobs(&self, since: engine::Millis, most: usize) -> Answer<JobList>;
        /// The turns of a job from that list, oldest first.
        async fn job_records(&self, job: ListedJob) -> Answer<Vec<engine::record::Record>>;
        /// Scans the home's session logs of the last 30 days.
        async fn past_stalls(&self) -> Answer<PastStalls>;
        /// The latest that `notifyOn` chose, oldest first, each with an id that no other has.
        fn notifications(&self) -> Vec<(String, engine::notification::Notification)>;

        /// Continue returns once the host has confirmed the resume. `allowed` is the key of a held step to permit first.
        async fn click(&self, id: RowId, click: engine::record::Click, allowed: Option<u32>) -> Answer<()>;
        /// The sessions that have a mode or a finish line of their own.
        async fn own_terms(&self) -> Answer<Vec<(SessionId, engine::session::Ledger)>>;
        /// What `/guard` last answered in each session that has had no turn, where DSH shows no answer.
        fn unseen_answers(&self) -> Vec<(SessionId, String)>;
        /// Pauses automatic resumes for one session or, given none, for all.
        async fn pause(&self, session: Option<SessionId>, paused: bool) -> Answer<()>;

        async fn settings(&self) -> Answer<Settings>;
        async fn check_settings(&self, draft: Values) -> Answer<DraftCheck>;
        /// Saves a draft; fields that it lacks keep their value. `revision` is that of the settings it was made from.
        async fn save_settings(&self, draft: Values, revision: String) -> Answer<Settings>;
        /// A draft as a row for `cordis.patch.yml`.
        async fn settings_yaml(&self, draft: Values) -> Answer<String>;
        /// The host's current catalog.
        async fn models(&self) -> Answer<Vec<Model>>;
        /// Without a `secret`, it signs with the saved one.
        async fn test_webhook(&self, url: String, secret: Option<String>) -> Answer<()>;
        /// Gives the errand's ticket.
        fn begin(self: std::sync::Arc<Self>, errand: Errand) -> u32;
        /// `None` while it runs. With `gives_up`, it is aborted.
        fn collect(&self, ticket: u32, gives_up: bool) -> Option<Answer<Findings>>;

        /// The balanced sample that "Measure this judge" runs. Each item is one call to a model judge.
        async fn measure_plan(&self) -> Answer<Vec<Label>>;
        /// Records what an ending really was or, given none, forgets it.
        async fn mark(&self, id: RowId, label: Option<Label>) -> Answer<()>;
        /// The marked rows as JSON Lines, in the format that `eval` reads.
        async fn export_marked(&self) -> Answer<String>;
    }
}
