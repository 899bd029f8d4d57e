//! Keeping a job's line in step with its turns, and telling how it has ended.

use super::{Action, Context, Exit, Gate, HostAction, Session};
use crate::config::{Config, Topic};
use crate::ending::{Standing, Turn};
use crate::evidence::{Evidence, Learnt};
use crate::job::{Budget, Job, Outcome};
use crate::record::{Click, Hold, Record, State};
use crate::text::head;

const REQUEST_BYTES: usize = 200;

impl Session {
    /// Learns how the job stands. If the guard looks after it, gives the configuration and what its calls have shown.
    pub(super) fn follow_job<'a>(
        &mut self,
        seen: &Standing,
        context: Context<'a>,
        actions: &mut Vec<Action>,
    ) -> Option<(&'a Config, Learnt)> {
        let (request_seq, ledger) = (seen.request_seq(), &mut self.ledger);
        let is_watched = |config: &&Config| ledger.watches_agent(config, seen);
        let config = context.config.filter(is_watched);
        if ledger.budget.request_seq != request_seq && seen.parent.is_none() {
            self.jobs.iter_mut().for_each(|job| job.close(Outcome::Replaced));
            // A session that is not watched stays out of the store.
            if config.is_some() || ledger.budget.is_in_use() {
                (ledger.budget, ledger.evidence, ledger.gate) =
                    (Budget::new(request_seq), Evidence::default(), Gate::default());
                ledger.seats.clear();
            }
        }
        let config = config?;
        let (learnt, tokens) = (ledger.evidence.add(seen, context.now), ledger.evidence.tokens());
        ledger.budget.observe(seen, learnt.has_progressed, tokens);
        if learnt.has_progressed {
            self.credit_progress(seen.turn);
        }

        let known = self.jobs.pop_if(|job| job.request_seq == request_seq);
        let is_news = known.as_ref().is_none_or(|job| job.turn != seen.turn);
        let started_at = if seen.job.started_at > 0 { seen.job.started_at } else { context.now };
        let new = || Job { session: seen.session.clone(), request_seq, started_at, ..Job::default() };
        let mut job = known.or_else(|| seen.parent.is_none().then(new))?;
        let used = tokens.saturating_sub(job.tokens);
        job.tokens += used;
        job.tokens_after_guard += if job.remedies > 0 { used } else { 0 };
        job.updated_at = context.now;
        // What an agent does after its check has passed is not verified.
        job.proof = self.ledger.evidence.proof(job.proof.verified && !learnt.has_progressed);
        job.note_route(&seen.route);
        if seen.parent.is_none() {
            self.follow_own_agent(&mut job, seen, context);
            actions.extend(exit(&job, self.record(seen.turn), context).filter(|_| is_news));
        }
        self.jobs.push(job);
        Some((config, learnt))
    }

    fn follow_own_agent(&self, job: &mut Job, seen: &Standing, context: Context) {
        (job.turn, job.title, job.cwd, job.lang) = (seen.turn, seen.title.clone(), seen.cwd.clone(), seen.lang());
        let first_paragraph = seen.request().trim().lines().take_while(|line| !line.trim().is_empty());
        job.request = head(&first_paragraph.collect::<Vec<_>>().join(" "), REQUEST_BYTES).to_owned();
        job.follow(self.record(seen.turn).unwrap_or(&Record::default()), context.now);
    }

    /// The latest record has changed from `before`.
    pub(super) fn update_job(&mut self, before: Option<&Record>, context: Context, actions: &mut Vec<Action>) {
        let Some(mut latest) = self.latest(context, actions) else { return };
        let record = &*latest.record;
        let is_last_word = !record.moved_on || matches!(record.state, State::Resumed { .. });
        let is_news = before.is_none_or(|before| (before.turn, &before.state) != (record.turn, &record.state));
        let Some(job) = latest
            .job
            .as_mut()
            .filter(|job| record.parent.is_none() && is_last_word && is_news && job.turn <= record.turn)
        else {
            return;
        };
        job.follow(record, context.now);
        latest.actions.extend(exit(job, Some(record), context));
        match job.outcome {
            Outcome::NeedsYou
                if job.hold.is_none() && Outcome::of(record) == Outcome::NeedsYou && !record.state.is_open() =>
            {
                latest.notify(Topic::NeedsYou)
            }
            Outcome::Finished if job.remedies > 0 || job.proof.verified => latest.notify(Topic::Finished),
            _ => {}
        }
    }

    /// Keeps the machine awake while the job can still move without the user.
    pub(super) fn keep_awake(&mut self, context: Context, actions: &mut Vec<Action>) {
        let is_at_work = |job: &Job| match self.record(job.turn) {
            Some(record) if record.state.is_open() || record.state.is_pending() => true,
            Some(record) => Outcome::of(record) == Outcome::Running && job.outcome.is_open(),
            None => job.outcome.is_open(),
        };
        let is_needed = context.can().keep_awake && self.jobs.last().is_some_and(is_at_work);
        // Said again with each event, since a new child does not know.
        if std::mem::replace(&mut self.ledger.keeps_awake, is_needed) || is_needed {
            actions.push(Action::KeepAwake(is_needed));
        }
    }

    /// The job's latest ending is not checked.
    pub(super) fn lose_sight_of_job(&mut self, request_seq: i64, context: Context, actions: &mut Vec<Action>) {
        if let Some(job) = self.jobs.last_mut().filter(|job| job.request_seq == request_seq && job.outcome.is_open()) {
            job.close(Outcome::Unknown);
            actions.extend(exit(job, None, context));
        }
    }

    /// The user has put the session away, so nothing in it waits or counts down.
    pub(super) fn leave(&mut self) {
        if let Some(record) = self.records.last().filter(|record| record.needs_user() || record.allows(Click::Cancel)) {
            let pending = self.jobs.last().map(|job| job.pending.clone()).unwrap_or_default();
            self.ledger.put_away = Some((record.turn, pending));
        }
        self.move_past(Turn::MAX);
        self.jobs.iter_mut().filter(|_| self.subagent.is_none()).for_each(|job| job.close(Outcome::Stopped));
    }

    /// What waited waits again. A countdown does not start again by itself.
    pub(super) fn come_back(&mut self, context: Context) {
        let Some((turn, pending)) = self.ledger.put_away.take() else { return };
        let Some(job) = self.jobs.last_mut().filter(|job| job.turn == turn) else { return };
        let Some(record) = self.records.last_mut().filter(|record| record.turn == turn) else { return };
        if record.state == State::Superseded {
            record.state = State::Held(Hold::Cancelled);
        }
        (record.moved_on, job.pending) = (false, pending);
        job.follow(record, context.now);
    }
}

/// How a headless run ends if the job stays as it is.
fn exit(job: &Job, record: Option<&Record>, context: Context) -> Option<Action> {
    let has_held_step = job.pending.iter().any(|pending| pending.step().is_some());
    let (status, lang) = (if has_held_step { Outcome::NeedsYou } else { job.outcome }.exit_status(), job.lang);
    let (lead, message) = lang.pick(("接着做：", "继续"), ("To pick it up: ", "continue"));
    let unfinished =
        lang.pick("结果未知。任务还没结束，运行就结束了。", "Not known. The run ended before the job did.");
    let text = if job.outcome == Outcome::Running { unfinished.to_owned() } else { job.words(record) };
    let pick_up = status.map(|_| (lead.to_owned(), message.to_owned()));
    (context.can().set_exit || has_held_step).then(|| HostAction::Exit(Exit { status, text, pick_up }).into())
}
