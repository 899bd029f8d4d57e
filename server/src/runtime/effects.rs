//! The engine's actions, carried out. Each pending turn has one task: its judge call, its countdown, or the wait for
//! the host's answer.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use engine::config::Config;
use engine::ending::{SessionId, Turn};
use engine::history::Exchange;
use engine::session::{Action, HostAction, HostEvent, SendResult, TimerEvent};
use tokio::task::AbortHandle;

use super::Runtime;
use super::backlog::Work;
use crate::awake::Awake;
use crate::clock;
use crate::protocol::FromChild;

/// Waking a cold session means loading its whole log.
const ANSWER_PATIENCE: Duration = Duration::from_secs(30);

pub struct Effects {
    runtime: Arc<Runtime>,
    tasks: HashMap<(SessionId, Turn), AbortHandle>,
    awake: Awake,
    has_said_nothing_is_watched: bool,
}

impl Effects {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        Self { runtime, tasks: HashMap::new(), awake: Awake::default(), has_said_nothing_is_watched: false }
    }

    pub fn pending_sessions(&self) -> Vec<SessionId> {
        self.tasks.keys().map(|(session, _)| session.clone()).collect()
    }

    /// Only a headless run shows this: it has no panel to say so.
    fn say_if_nothing_is_watched(&mut self, session: &SessionId, config: Option<&Config>) {
        if config.is_some_and(|config| config.enabled && config.watch.is_empty()) && !self.has_said_nothing_is_watched {
            self.has_said_nothing_is_watched = true;
            let text = "还没有监视任何模型，请用 `dsh-stall-guard install` 的 --watch 选项指定。 \
                        No model is watched; name some with the option --watch of `dsh-stall-guard install`.";
            self.runtime
                .host
                .send(FromChild::Act { session: session.clone(), action: HostAction::Say { text: text.into() } });
        }
    }

    /// `config` is in the session's own mode.
    pub fn carry_out(&mut self, id: &SessionId, action: Action, config: Option<&Config>) {
        let (runtime, session) = (self.runtime.clone(), id.clone());
        match action {
            Action::Host(action) => {
                self.expect_of_host(id, &action, config);
                runtime.host.send(FromChild::Act { session, action });
            }
            Action::Notify(notification) => {
                runtime.alerts.tell(*notification, config);
                runtime.courier.wake();
            }
            Action::JudgeResult(failure) => {
                if runtime.alerts.judge_result(failure, config) {
                    runtime.courier.wake();
                }
            }
            Action::KeepAwake(is_needed) => self.awake.set(session, is_needed),
            // The worker answers a command itself, since it knows who asked.
            Action::Reply(_) => {}
            Action::AskJudge { turn, prompt, judge, timeout_ms } => {
                let task = tokio::spawn(async move {
                    let asked = runtime.ask(&judge, &prompt, timeout_ms).await;
                    let prompt = format!("{}\n{}", prompt.system, prompt.user);
                    let exchange = Some(Exchange { prompt, reply: asked.text.unwrap_or_default() });
                    let event = HostEvent::Judged(turn, asked.judgement).into();
                    runtime.on_worker(|worker| worker.take(Work::Event { session, event, exchange })).await;
                });
                self.set_task(id, turn, Some(task.abort_handle()));
            }
            Action::Wake { turn, at } => {
                let pause = Duration::from_millis(u64::try_from(at - clock::now()).unwrap_or(0));
                let timer = runtime.later(pause, move |worker| worker.handle(session, TimerEvent::Due(turn)));
                self.set_task(id, turn, Some(timer));
            }
        }
    }

    fn expect_of_host(&mut self, id: &SessionId, action: &HostAction, config: Option<&Config>) {
        match action {
            HostAction::Watch(watch) => {
                if !watch.watched {
                    self.say_if_nothing_is_watched(id, config);
                }
                self.runtime.streams.watch(id, watch);
            }
            HostAction::Resume(resume) => {
                let (session, silence) = (id.clone(), HostEvent::Answered(resume.expect_turn, SendResult::Unknown));
                let timer = self.runtime.later(ANSWER_PATIENCE, |worker| worker.handle(session, silence));
                self.set_task(id, resume.expect_turn, Some(timer));
            }
            HostAction::Settled { turn } => self.set_task(id, *turn, None),
            HostAction::Check { turn, .. } => {
                // Nothing to wait for here, but the session must count as pending.
                self.set_task(id, *turn, Some(tokio::spawn(async {}).abort_handle()));
            }
            HostAction::Gate(_) | HostAction::PauseGoal | HostAction::Admit { .. } => {}
            HostAction::Order(_) | HostAction::Inspect { .. } | HostAction::Say { .. } | HostAction::Exit(_) => {}
        }
    }

    fn set_task(&mut self, id: &SessionId, turn: Turn, task: Option<AbortHandle>) {
        let key = (id.clone(), turn);
        self.tasks.remove(&key).inspect(|earlier| earlier.abort());
        self.tasks.extend(task.map(|task| (key, task)));
    }
}
