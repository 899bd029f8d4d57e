//! What the user does, in the panel or with `/guard`. They are answered at once, so none of it waits behind the backlog.

use engine::ending::{SessionId, Standing};
use engine::history::RowId;
use engine::record::Click;
use engine::sample::Label;
use engine::session::{Action, HostAction, HostEvent, Refusal, SendResult, UserEvent};
use tokio::sync::oneshot;

use super::Worker;
use super::backlog::Work;
use super::owner::Owner;
use crate::protocol::{FromChild, RequestId};
use crate::store::StoreError;
use crate::tonight;

#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
pub enum ClickError {
    NotFound,
    OtherProcess,
    Refused(Refusal),
    Store(#[from] StoreError),
}

type Answer<T> = Result<T, ClickError>;

impl Worker {
    /// Where a resume is sent, the receiver gets the host's answer. `allowed` is the key of a held step to permit first.
    pub fn click(
        &mut self,
        row: RowId,
        click: Click,
        allowed: Option<u32>,
    ) -> Answer<Option<oneshot::Receiver<SendResult>>> {
        // Catching up before any other click could send the very resume that it is meant to stop.
        if click == Click::Continue {
            self.catch_up()?;
        }
        let (session, turn, owner) = self.store.with(|store| store.locate(row))?.ok_or(ClickError::NotFound)?;
        let event = allowed.map_or(UserEvent::Clicked(turn, click), |key| UserEvent::Allowed(turn, key));
        if click != Click::Continue {
            return self.stop(session, event).map(|()| None);
        }
        // Sending from here would load the session into a second process, and both would write its log.
        if !self.owner.is(&owner) && Owner::is_alive(&owner) {
            return Err(ClickError::OtherProcess);
        }
        let actions = self.apply(&session, &event.into(), None)?.map_err(ClickError::Refused)?;
        Ok(actions.iter().any(|action| matches!(action, Action::Host(HostAction::Resume(_)))).then(|| {
            let (sender, result) = oneshot::channel();
            self.clicks.insert((session, turn), sender);
            result
        }))
    }

    /// An event that can only keep something from being sent. It holds even if the store cannot take it now.
    fn stop(&mut self, session: SessionId, event: UserEvent) -> Answer<()> {
        let event = event.into();
        match self.apply(&session, &event, None) {
            Err(StoreError::Unavailable(_)) => self.take_first(Work::Event { session, event, exchange: None }),
            result => _ = result?.map_err(ClickError::Refused)?,
        }
        Ok(())
    }

    pub fn pause(&mut self, session: Option<SessionId>, paused: bool) -> Answer<()> {
        if !paused {
            // A pause that is still queued must not come after its own end.
            self.catch_up()?;
        }
        match session {
            Some(session) if paused => return self.stop(session, UserEvent::Paused(true)),
            Some(session) => _ = self.apply(&session, &UserEvent::Paused(false).into(), None)?,
            None => {
                match self.store.with(|store| store.pause_all(paused)) {
                    Err(StoreError::Unavailable(_)) if paused => self.take_first(Work::PauseAll(true)),
                    result => result?,
                }
                self.reconsider();
            }
        }
        Ok(())
    }

    pub fn mark(&mut self, row: RowId, label: Option<Label>) -> Answer<()> {
        self.store.with(|store| store.mark(row, label))?.then_some(()).ok_or(ClickError::NotFound)?;
        self.runtime.changed();
        Ok(())
    }

    pub(super) fn command(&mut self, id: RequestId, standing: Box<Standing>, typed: String) {
        let (session, lang, is_new) = (standing.session.clone(), standing.lang(), standing.requests.is_empty());
        let (answer, langs) = match self.apply(&session, &UserEvent::Command(standing, typed).into(), None) {
            Ok(actions) => {
                let reply = |action| if let Action::Reply(reply) = action { Some(reply) } else { None };
                let reply = actions.into_iter().flatten().find_map(reply).expect("the engine answers every command");
                (reply.text, reply.checks_night_in)
            }
            Err(error) => {
                let lead = lang.pick("没有生效，记录文件无法写入：", "Nothing changed, since the store fails: ");
                (Err(format!("{lead}{error}")), Vec::new())
            }
        };
        let (ok, mut text) = (answer.is_ok(), answer.unwrap_or_else(|text| text));
        self.watch_again(|open| open.session == session);
        let runtime = self.runtime.clone();
        tokio::spawn(async move {
            if !langs.is_empty() {
                let found = tonight::check(&runtime, Some(&session)).await;
                text.extend(langs.into_iter().map(|lang| format!("\n{}", tonight::in_words(&found, lang))));
            }
            runtime.show_answer(&session, is_new.then(|| text.clone()));
            runtime.host.send(FromChild::Commanded { id, ok, text });
        });
    }

    /// A branch shows the commands that were typed before it, so it keeps the mode and the finish line that they set.
    pub(super) fn branched(&mut self, session: SessionId, from: &SessionId) {
        let ledger = self.store.with(|store| Ok(store.begin(from, None)?.session.ledger.clone())).unwrap_or_default();
        if ledger.choice.is_some() || ledger.finish_line.is_some() {
            self.handle(session, HostEvent::Branched(ledger.choice, ledger.finish_line));
        }
    }

    /// Ends the countdowns that the settings or the pause no longer allow, and applies them to the open turns.
    pub fn reconsider(&mut self) {
        for session in self.pending_sessions() {
            self.handle(session, UserEvent::SettingsChanged(None));
        }
        self.watch_again(|_| true);
        self.runtime.changed();
    }

    fn watch_again(&mut self, is_meant: impl Fn(&Standing) -> bool) {
        for standing in self.runtime.streams.standings().into_iter().filter(|standing| is_meant(standing)) {
            self.handle(standing.session.clone(), UserEvent::SettingsChanged(Some(Box::new(standing))));
        }
    }
}
