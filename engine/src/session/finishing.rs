//! A turn in which no stall was found: its job is finished only if the finish line and the facts agree.

use super::{CheckResult, HostAction, LatestTurn};
use crate::evidence::{CheckRun, Shortfall};
use crate::job::Outcome;
use crate::record::{Hold, Ruling, Source, State, Symptom, Verdict};

/// The shell's words for a command that it cannot find, or cannot run.
const CANNOT_START: [i32; 2] = [126, 127];

impl LatestTurn<'_> {
    /// `otherwise` is the turn's state if nothing stands in the way.
    pub(super) fn finish(&mut self, otherwise: State) {
        self.record.state = otherwise;
        if self.record.parent.is_some() {
            return;
        }
        if !self.ledger.gate.untold.is_empty() {
            return self.send_for_user();
        }
        if let Some(command) = self.ledger.finish_line.clone() {
            return self.start_check(command);
        }
        let is_claim = Outcome::of(self.record) == Outcome::Finished;
        if is_claim && self.record.grounds.shortfall.is_some() { self.fall_short() } else { self.close() }
    }

    fn start_check(&mut self, command: String) {
        match self.permission_to_check() {
            Ok(seconds) => {
                self.record.state = State::Checking { command: command.clone() };
                self.tell_host(HostAction::Check { turn: self.record.turn, command, seconds });
            }
            Err(hold) => self.hold(hold),
        }
    }

    /// How long the check may run.
    pub(super) fn permission_to_check(&self) -> Result<u32, Hold> {
        let is_planning = self.record.grounds.hold == Some(Hold::PlanMode);
        self.permission(|_| [(is_planning, Hold::PlanMode)]).map(|config| config.idle_seconds)
    }

    /// The result of a command that is no longer the finish line proves nothing.
    pub(super) fn checked(&mut self, command: String, result: &CheckResult) {
        if !matches!(&self.record.state, State::Checking { command: running } if *running == command) {
            return;
        }
        let status = if let CheckResult::Exited { status } = result { Some(*status) } else { None };
        self.ledger.evidence.note_check(CheckRun {
            command: command.clone(),
            status,
            at: self.context.now,
            by_guard: true,
        });
        if let Some(job) = &mut self.job {
            job.proof = self.ledger.evidence.proof(status == Some(0));
            // A job that is verified did not need its questions answered.
            job.pending.retain(|pending| status != Some(0) || pending.step().is_some());
        }
        self.record.state = State::Closed;
        match (status, result) {
            (Some(0), _) => {
                self.ledger.finish_line = None;
                let said = self.record.ruling.take().filter(|ruling| ruling.verdict == Verdict::Finished);
                let source = said.map_or(Source::Evidence, |ruling| ruling.source);
                self.record.ruling = Some(Ruling { verdict: Verdict::Finished, source, awaits_user: false });
                self.close();
            }
            (Some(status), _) if !CANNOT_START.contains(&status) => {
                self.record.grounds.shortfall = Some(Shortfall::FinishLine { command, status });
                if self.record.awaits_user() { self.close() } else { self.fall_short() }
            }
            (_, result) => {
                let detail = if let CheckResult::CannotStart { detail } = result { detail.as_str() } else { "" };
                self.record.reason = format!("{command} {detail}").trim_end().to_owned();
                self.hold(Hold::CheckFailed);
            }
        }
    }

    /// A fact makes it a stall.
    fn fall_short(&mut self) {
        let record = &mut *self.record;
        record.ruling = Some(Ruling { verdict: Verdict::Continue, source: Source::Evidence, awaits_user: false });
        record.symptom = Symptom::Unproven;
        record.reason = record.grounds.shortfall.as_ref().map(|it| it.words(record.grounds.lang)).unwrap_or_default();
        if !matches!(record.grounds.shortfall, Some(Shortfall::FinishLine { .. })) {
            record.grounds.hold.get_or_insert(Hold::Unproven);
        }
        self.resume_or_hold();
    }

    fn close(&mut self) {
        if self.record.awaits_user() && self.await_answer() {
            return;
        }
        if self.job.as_ref().is_some_and(|job| !job.pending.is_empty()) {
            self.hold(Hold::Pending);
        }
    }
}
