//! Carries out the engine's decisions. Every event is handled in order on one thread, the [`Worker`]; whatever
//! takes time runs as a task and comes back to it as another event.

mod alerts;
mod backlog;
mod catalog;
mod clicks;
mod effects;
mod owner;
mod recovery;
mod store_keeper;
mod streams;
#[cfg(test)]
mod tests;
mod worker;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use engine::config::JudgeModel;
use engine::ending::SessionId;
use engine::incident::Trouble;
use engine::judge::prompt::Prompt;
use engine::privacy::masked;
use engine::provider_error::ProviderError;
use engine::session::{HostAction, HostEvent};
use tokio::sync::{Semaphore, mpsc, oneshot, watch};

pub use self::alerts::Alerts;
pub use self::catalog::Catalog;
pub use self::clicks::ClickError;
pub use self::owner::Owner;
use self::streams::Streams;
pub use self::worker::Worker;
use crate::host::Host;
use crate::judge::{self, Asked};
use crate::protocol::{FromChild, GatedCall, Init, ToChild};
use crate::settings::Settings;
use crate::store::{self, Store, StoreError};
use crate::webhook::Courier;
use crate::{calls, clock, hooks};

const UNSEEN_ANSWERS: usize = 20;
const JUDGE_CALLS_IN_FLIGHT: usize = 16;
/// Past this many waiting jobs the host's pipe is not read, which bounds the memory of a burst.
const QUEUED_JOBS: usize = 64;
/// DSH gives its plugins five seconds to shut down.
const FINISH_PATIENCE: Duration = Duration::from_secs(2);

/// After this long with nothing to do, the worker closes the store, which lets another process set it aside.
const IDLE: Duration = Duration::from_secs(1);

type Job = Box<dyn FnOnce(&mut Worker) + Send>;

pub struct Runtime {
    pub data_dir: PathBuf,
    pub host: Host,
    pub settings: Settings,
    pub alerts: Alerts,
    pub courier: Courier,
    pub catalog: Catalog,
    /// What `/guard` last answered in sessions that have had no turn, oldest first.
    pub unseen_answers: Mutex<Vec<(SessionId, String)>>,
    streams: Streams,
    changes: watch::Sender<u64>,
    judge_slots: Semaphore,
    jobs: mpsc::Sender<Job>,
}

impl Runtime {
    /// Must be called within a tokio runtime. `failed` is called if the worker panics: nothing is handled after that.
    pub fn start(init: &Init, host: Host, failed: impl FnOnce() + Send + 'static) -> Arc<Self> {
        let (jobs, queue) = mpsc::channel::<Job>(QUEUED_JOBS);
        let changes = watch::Sender::new(0);
        let runtime = Arc::new(Self {
            data_dir: init.data_dir.clone(),
            host,
            settings: Settings::new(init.data_dir.clone(), &init.config),
            alerts: Alerts::new(changes.clone()),
            courier: Courier::default(),
            catalog: Catalog::default(),
            unseen_answers: Mutex::default(),
            streams: Streams::default(),
            changes,
            judge_slots: Semaphore::new(JUDGE_CALLS_IN_FLIGHT),
            jobs,
        });
        let (worker, tokio) = (Worker::new(runtime.clone(), init.host_pid), tokio::runtime::Handle::current());
        tokio.spawn(Courier::run(runtime.clone()));
        std::thread::spawn(move || {
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(worker, queue, &tokio))).is_err() {
                failed();
            }
        });
        runtime
    }

    /// Ticks whenever something that the panel shows has changed.
    pub fn changes(&self) -> watch::Receiver<u64> {
        self.changes.subscribe()
    }

    pub fn changed(&self) {
        self.changes.send_modify(|count| *count += 1);
    }

    /// DSH shows a command's answer only once the session has a turn. Until then, the chat's bar does.
    fn show_answer(&self, session: &SessionId, answer: Option<String>) {
        let mut answers = crate::locked(&self.unseen_answers);
        let had_one = answers.extract_if(.., |(known, _)| known == session).count() > 0;
        if had_one || answer.is_some() {
            answers.extend(answer.map(|answer| (session.clone(), answer)));
            let surplus = answers.len().saturating_sub(UNSEEN_ANSWERS);
            answers.drain(..surplus);
            self.changed();
        }
    }

    /// Takes a message from the host. Blocks while the worker is behind, so it is not for async code.
    pub fn receive(self: &Arc<Self>, mut message: ToChild) {
        if let Some(standing) = message.standing_mut() {
            calls::parse_commands(standing);
        }
        let event = |session: SessionId, event: HostEvent| -> Job { Box::new(|worker| worker.handle(session, event)) };
        let job = match message {
            ToChild::TurnStart { session, turn } => {
                self.show_answer(&session, None);
                event(session, HostEvent::TurnStarted(turn))
            }
            ToChild::Unarchived { session } => event(session, HostEvent::Returned),
            ToChild::Branched { session, from } => Box::new(move |worker: &mut Worker| worker.branched(session, &from)),
            ToChild::TurnEnd { ending } => {
                self.streams.turn_ended(&ending);
                event(ending.session.clone(), HostEvent::TurnEnded(ending))
            }
            ToChild::WorkEnd { ending } => event(ending.session.clone(), HostEvent::WorkEnded(ending)),
            ToChild::Title { session, title } => event(session, HostEvent::Titled(title)),
            ToChild::Stepping { standing } => event(standing.session.clone(), HostEvent::Stepped(standing)),
            ToChild::Calling { call, standing } => {
                let session = standing.session.clone();
                let Some(news) = self.streams.calling(call, standing) else { return };
                event(session, news)
            }
            ToChild::Streamed { session, call, batch } => {
                let Some(news) = self.streams.streamed(&session, call, &batch) else { return };
                event(session, news)
            }
            ToChild::CallFailed { call, standing, failure } => {
                let trouble = Trouble::Error { error: ProviderError::of(&failure, clock::now()) };
                event(standing.session.clone(), HostEvent::Troubled(standing, call, trouble))
            }
            ToChild::Prompting { standing, call, prompt } => {
                event(standing.session.clone(), HostEvent::Prompting(standing, call, prompt))
            }
            ToChild::ToolIdle { standing, call, label, seconds } => event(
                standing.session.clone(),
                HostEvent::Troubled(standing, call, Trouble::IdleTool { label, seconds }),
            ),
            // Answered by the worker, so that an order for the stream goes first.
            ToChild::StreamEnd { session, call } => {
                Box::new(move |worker: &mut Worker| worker.runtime.host.send(FromChild::Read { session, call }))
            }
            ToChild::Missed { session, turn } => event(session, HostEvent::Missed(turn)),
            ToChild::Resumed { session, turn, result } => event(session, HostEvent::Answered(turn, result)),
            ToChild::Inspected { session, inquiry, ending } => event(session, HostEvent::Found(inquiry, ending)),
            ToChild::Checked { session, turn, command, result } => {
                event(session, HostEvent::Checked(turn, command, result))
            }
            ToChild::AtGate(call) => return self.clone().inspect(call),
            ToChild::Archived { sessions } => Box::new(|worker: &mut Worker| worker.archived(sessions)),
            ToChild::Command { id, standing, typed } => {
                Box::new(move |worker: &mut Worker| worker.command(id, standing, typed))
            }
            // Answered by the worker, so that a pong shows that endings are being handled.
            ToChild::Ping => Box::new(|worker: &mut Worker| worker.runtime.host.send(FromChild::Pong)),
            ToChild::Stopping => Box::new(Worker::note_shutdown),
            ToChild::Hooks { present } => {
                hooks::note(&self.data_dir, &present)
                    .unwrap_or_else(|error| tracing::warn!("the hooks that DSH lacks cannot be noted: {error}"));
                return self.changed();
            }
            ToChild::Booted { panel } => return self.courier.host_started(panel.as_deref()),
            ToChild::Reply { id, result } => return self.host.take_reply(id, result),
            ToChild::ModelsChanged => {
                self.catalog.forget();
                return self.changed();
            }
            ToChild::Init(_) => return tracing::warn!("skipped: a second `init` from the host"),
        };
        _ = self.jobs.blocking_send(job);
    }

    /// On a thread of its own, since it may have to ask git. Only a call that would be held goes on to the worker.
    fn inspect(self: Arc<Self>, call: GatedCall) {
        std::thread::spawn(move || {
            let (session, id) = (call.standing.session.clone(), call.id);
            let Some(step) = calls::harm(&call) else {
                return self.host.send(FromChild::Act { session, action: HostAction::Admit { id, denial: None } });
            };
            let event = HostEvent::AboutToHarm(masked(call.standing), id, step);
            _ = self.jobs.blocking_send(Box::new(|worker| worker.handle(session, event)));
        });
    }

    /// Runs `job` on the worker, after all that is queued. `None` if it panicked.
    pub async fn on_worker<T: Send + 'static>(&self, job: impl FnOnce(&mut Worker) -> T + Send + 'static) -> Option<T> {
        let (sender, result) = oneshot::channel();
        self.jobs.send(Box::new(|worker| _ = sender.send(job(worker)))).await.ok()?;
        result.await.ok()
    }

    pub async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut Store) -> store::Result<T> + Send + 'static,
    ) -> store::Result<T> {
        let done = self.on_worker(|worker| worker.store.with(work)).await;
        done.unwrap_or_else(|| Err(StoreError::Other("the worker has stopped".into())))
    }

    /// Runs `job` on the worker after a pause. Safe to call from the worker itself.
    pub fn later(
        self: &Arc<Self>,
        pause: Duration,
        job: impl FnOnce(&mut Worker) + Send + 'static,
    ) -> tokio::task::AbortHandle {
        let runtime = self.clone();
        let task = tokio::spawn(async move {
            tokio::time::sleep(pause).await;
            runtime.on_worker(job).await;
        });
        task.abort_handle()
    }

    /// Asks a model judge through the host. The deadline starts once the call has its slot.
    pub async fn ask(&self, model: &JudgeModel, prompt: &Prompt, timeout_ms: u32) -> Asked {
        let _slot = self.judge_slots.acquire().await;
        judge::ask(&self.host.judge(model), prompt, Duration::from_millis(timeout_ms.into())).await
    }

    /// Stores what has been received, and gives the webhook a moment.
    pub async fn finish(&self) {
        let finished = async {
            self.on_worker(Worker::rest).await;
            self.courier.close().await;
            self.on_worker(Worker::rest).await;
        };
        _ = tokio::time::timeout(FINISH_PATIENCE, finished).await;
    }
}

fn work(mut worker: Worker, mut queue: mpsc::Receiver<Job>, tokio: &tokio::runtime::Handle) {
    let _entered = tokio.enter();
    worker.start();
    loop {
        let soon = tokio.block_on(tokio::time::timeout(IDLE, queue.recv()));
        let next = soon.unwrap_or_else(|_| {
            worker.rest();
            queue.blocking_recv()
        });
        let Some(job) = next else { return };
        job(&mut worker);
    }
}
