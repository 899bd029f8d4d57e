//! The finish line, claims against the calls, and the gate.

use super::overnight::{error, night};
use super::*;
use crate::evidence::FileChange;
use crate::job::{Harm, HeldStep, Outcome};

const SENDING: Status = Status::Sending { by: Sender::Auto };

impl Timeline {
    pub(super) fn claims(&mut self, change: impl FnOnce(&mut Ending)) -> &mut Self {
        self.ends(change).judge_says(json!({ "verdict": "finished" }))
    }

    fn check_gives(&mut self, result: CheckResult) -> &mut Self {
        self.event(HostEvent::Checked(self.turn, self.session.ledger.finish_line.clone().unwrap_or_default(), result))
    }

    pub(super) fn check_exits(&mut self, status: i32) -> &mut Self {
        self.check_gives(CheckResult::Exited { status })
    }

    /// Whether the call runs.
    fn tries(&mut self, command: &str) -> bool {
        let seen = Box::new(self.ending(|_| ()).standing);
        self.event(HostEvent::AboutToHarm(seen, 1, HeldStep::new(command, "/work", Harm::Files)));
        let admitted = |it: &Action| {
            if let Action::Host(HostAction::Admit { denial, .. }) = it { Some(denial.is_none()) } else { None }
        };
        self.actions.iter().rev().find_map(admitted).unwrap()
    }
}

/// That many edits, and a todo that is open.
pub(super) fn half_done(edits: u32) -> impl FnOnce(&mut Ending) {
    move |ending| {
        ending.job.steps = (1..=edits).map(new_step).collect();
        ending.job.steps[0].calls[0].edits = vec![FileChange { path: "a.js".into(), added: 1, removed: 0 }];
        ending.job.todos = vec!["Add a printer".into()];
    }
}

#[test]
fn a_finish_line_is_resumed_until_it_passes_and_alone_verifies() {
    let mut t = Timeline::new(json!({ "mode": "suggest" }));
    assert!(t.types("UNTIL  npm run Test").unwrap().contains("Finish line: npm run Test (not run yet)"));
    t.claims(|_| ()).expect(Status::Checking, 0).check_exits(23).expect(SENDING, 1);
    assert!(t.last_resume().text.contains("`npm run Test`, exits with status 23"));
    t.host_sends().claims(half_done(1)).check_exits(0).expect(Status::Closed, 1);
    assert_eq!((t.outcome(), t.session.jobs[0].proof.verified), (Outcome::Finished, true));
    t.user_types().claims(|_| ()).expect(Status::Closed, 1);
    assert!(!t.session.jobs.last().unwrap().proof.verified);
}

#[test]
fn a_check_that_cannot_answer_needs_the_user_and_none_runs_in_plan_mode_or_after_a_stop() {
    let checking = || {
        let mut t = night(json!({}));
        t.types("until make check").unwrap();
        t
    };
    let cannot = [
        CheckResult::Exited { status: 127 },
        CheckResult::TimedOut,
        CheckResult::CannotStart { detail: "no sandbox".into() },
    ];
    for result in cannot {
        assert_eq!(
            checking().claims(|_| ()).check_gives(result).expect(Status::Held(Hold::CheckFailed), 0).outcome(),
            Outcome::NeedsYou
        );
    }
    checking().claims(|ending| ending.state.plan_mode = true).expect(Status::Held(Hold::PlanMode), 0);
    checking().ends(|ending| ending.reason = EndReason::Aborted).expect(Status::LeftAlone(Veto::Stopped), 0);
    checking().claims(|_| ()).event(UserEvent::Paused(true)).check_exits(1).expect(Status::Held(Hold::Paused), 0);
    assert!(checking().types("until TOKEN=[masked] make check").is_err());
}

#[test]
fn a_contradicted_claim_is_resumed_once_and_again_only_after_progress() {
    let mut t = night(json!({ "judgeScope": "suspicious" }));
    t.claims(half_done(1)).expect(SENDING, 1);
    assert!(t.last_resume().text.contains("Add a printer"));
    t.host_sends().claims(half_done(2)).host_sends().claims(half_done(2)).expect(Status::Held(Hold::Unproven), 2);
    assert_eq!(t.outcome(), Outcome::NeedsYou);
    Timeline::new(json!({})).claims(half_done(1)).expect(Status::Held(Hold::Unproven), 0);
}

#[test]
fn overnight_a_partial_result_is_resumed_once() {
    let partial = json!({ "verdict": "continue", "hold": "partial" });
    let mut t = night(json!({}));
    t.ends(|_| ()).judge_says(partial.clone()).host_sends();
    t.ends(|_| ()).judge_says(partial).expect(Status::Held(Hold::Partial), 1);
}

#[test]
fn the_token_limit_ends_an_open_turn_between_steps() {
    let mut t = night(json!({ "tokenLimit": 1000 }));
    for (tokens, order) in [(999, None), (1000, Some(Then::EndTurn))] {
        let seen = Box::new(t.ending(|ending| ending.job.tokens = tokens).standing);
        assert_eq!(t.event(HostEvent::Stepped(seen)).last_order(), order);
    }
    t.ends(|ending| (ending.reason, ending.state.ended_by_guard) = (EndReason::Blocked, true));
    assert_eq!(t.expect(Status::Held(Hold::TokenLimit), 0).outcome(), Outcome::GaveUp);
}

#[test]
fn the_gate_stands_from_the_first_resume_until_the_user_speaks() {
    let mut t = Timeline::new(json!({}));
    assert!(t.tries("rm -rf data"));
    t.ends(|_| ()).actions.clear();
    assert!(matches!(&t.judged_a_stall().actions[0], Action::Host(HostAction::Gate(gate)) if gate.is_on));
    assert!(!t.host_sends().tries("rm -rf data"));
    assert_eq!(t.outcome(), Outcome::NeedsYou);
    t.stalls().host_sends().claims(|_| ()).expect(Status::Held(Hold::Pending), 2);
    assert!(t.event(UserEvent::Clicked(3, Click::Continue)).host_sends().tries("rm -rf data"));
    assert!(Timeline::new(json!({})).stalls().host_sends().user_types().tries("rm -rf data"));
    assert!(Timeline::new(json!({ "holdIrreversible": false })).stalls().host_sends().tries("rm -rf data"));
}

#[test]
fn allow_permits_that_one_command_once_also_while_the_agent_is_at_work() {
    let key = HeldStep::new("rm -rf data", "/work", Harm::Files).key;
    for is_at_work in [false, true] {
        let mut t = Timeline::new(json!({}));
        assert!(!t.stalls().host_sends().tries("rm -rf data"));
        if is_at_work {
            t.event(UserEvent::Allowed(2, key)).claims(|_| ());
        } else {
            t.claims(|_| ()).event(UserEvent::Allowed(2, key));
        }
        assert!(t.last_resume().text.ends_with("\nrm -rf data"));
        t.host_sends();
        assert_eq!(["rm -rf docs", "rm -rf data", "rm -rf data"].map(|command| t.tries(command)), [false, true, false]);
    }
}

#[test]
fn a_turn_with_a_refusal_takes_no_fallback_and_gets_no_note() {
    let meets = |trouble| {
        let mut t = night(json!({ "fallbackRoutes": ["relay/backup"] }));
        let seen = Box::new(t.ending(|ending| ending.state.refused = true).standing);
        (t.event(HostEvent::Troubled(seen, 1, trouble)).last_order(), t.session.ledger.budget.detour())
    };
    assert_eq!(meets(error("SERVER", "503")), (Some(Then::Wait), None));
    assert_eq!(meets(crate::incident::Trouble::CallLoop { tools: Vec::new() }), (None, None));
}

#[test]
fn a_new_finish_line_is_checked_at_once_and_the_old_ones_result_verifies_nothing() {
    let mut t = night(json!({}));
    t.types("until true").unwrap();
    t.claims(|_| ()).types("until make check").unwrap();
    let is_new = |it: &Action| matches!(it, Action::Host(HostAction::Check { command, .. }) if command == "make check");
    assert!(t.actions.iter().any(is_new));
    t.event(HostEvent::Checked(1, "true".into(), CheckResult::Exited { status: 0 })).expect(Status::Checking, 0);
    t.check_exits(1).expect(SENDING, 1);
}

#[test]
fn a_turn_that_a_tool_ends_is_held_against_the_facts_too() {
    let mut t = night(json!({}));
    t.ends(|ending| {
        half_done(1)(ending);
        ending.closing.made_call = true;
    });
    assert!(t.expect(SENDING, 1).last_resume().text.contains("Add a printer"));
}

#[test]
fn a_permit_fits_no_other_folder_and_no_other_secret() {
    let key = |password: &str, folder| {
        HeldStep::new(&format!("psql postgres://app:{password}@db/app -c 'drop table t'"), folder, Harm::Data).key
    };
    assert_ne!(key("tr0ub4dor3", "/work"), key("tr0ub4dor3", "/work/data"));
    assert_ne!(key("tr0ub4dor3", "/work"), key("c0rrecth0rse", "/work"));
}

#[test]
fn a_held_step_gives_a_headless_run_status_3_in_every_mode_and_whatever_follows() {
    for mode in ["auto-continue", "overnight"] {
        let mut t = Timeline::new(json!({ "mode": mode, "autoRounds": 1 }));
        assert!(!t.stalls().host_sends().tries("rm -rf data"));
        assert_eq!(t.stalls().outcome(), Outcome::GaveUp);
        let status = |it: &Action| if let Action::Host(HostAction::Exit(exit)) = it { exit.status } else { None };
        assert_eq!(t.actions.iter().rev().find_map(status), Some(3), "{mode}");
    }
}
