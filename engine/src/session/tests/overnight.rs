//! The ladder, rung by rung.

use super::*;
use crate::incident::Trouble;
use crate::job::Outcome as JobOutcome;
use crate::provider_error::ProviderError;

use crate::job::Detour;

const BACKUP: &str = "relay/backup";
const SILENCE: Trouble = Trouble::Silence { seconds: 180 };

pub(super) fn night(mut changes: Value) -> Timeline {
    changes["mode"] = json!("overnight");
    Timeline::new(changes)
}

pub(super) fn error(code: &str, message: &str) -> Trouble {
    Trouble::Error { error: ProviderError::read(code, message, 0) }
}

fn detour(route: &str) -> Detour {
    Detour { request_seq: 1, home: ROUTE.into(), route: route.into(), fallbacks: vec![BACKUP.into()] }
}

fn retry(route: Option<&str>, compact: bool) -> Then {
    Then::Retry { detour: route.map(detour), compact }
}

impl Timeline {
    /// What the host is told to do about a call on `route` that has this trouble.
    pub(super) fn meets(&mut self, route: &str, trouble: Trouble) -> Option<Then> {
        let seen = Box::new(self.ending(|ending| ending.route = route.into()).standing);
        self.actions.clear();
        self.event(HostEvent::Stepped(seen.clone())).event(HostEvent::Troubled(seen, 1, trouble)).last_order()
    }

    pub(super) fn last_order(&self) -> Option<Then> {
        let then = |action: &Action| {
            if let Action::Host(HostAction::Order(order)) = action { Some(order.then.clone()) } else { None }
        };
        self.actions.iter().rev().find_map(then)
    }

    fn stalls_after(&mut self, route: &str, new_calls: u32) -> &mut Self {
        self.ends(|ending| (ending.route, ending.job.steps) = (route.into(), (1..=new_calls).map(new_step).collect()));
        self.judged_a_stall()
    }

    pub(super) fn outcome(&self) -> JobOutcome {
        self.session.jobs.last().unwrap().outcome
    }

    pub(super) fn types(&mut self, typed: &str) -> Result<String, String> {
        self.actions.clear();
        self.event(UserEvent::Command(Box::new(self.ending(|_| ()).standing), typed.into()));
        self.actions
            .iter()
            .find_map(|it| if let Action::Reply(reply) = it { Some(reply.text.clone()) } else { None })
            .unwrap()
    }
}

#[test]
fn progress_gives_rounds_back_until_progress_rounds_are_spent() {
    let mut t = night(json!({ "autoRounds": 2, "progressRounds": 5 }));
    (1..=7).for_each(|done| _ = t.stalls_after(ROUTE, done).host_sends());
    t.stalls_after(ROUTE, 8).expect(Status::Held(Hold::BudgetSpent), 7);
    assert_eq!(t.outcome(), JobOutcome::GaveUp);
}

#[test]
fn stalls_without_progress_spend_each_routes_rounds_and_continue_starts_afresh() {
    let mut t = night(json!({ "autoRounds": 1, "fallbackRoutes": [BACKUP] }));
    assert_eq!(t.stalls_after(ROUTE, 0).host_sends().last_resume().detour, None);
    assert_eq!(t.stalls_after(ROUTE, 0).host_sends().last_resume().detour, Some(detour(BACKUP)));
    t.stalls_after(BACKUP, 0).expect(Status::Held(Hold::BudgetSpent), 2);
    assert_eq!(t.event(UserEvent::Clicked(3, Click::Continue)).host_sends().last_resume().detour, Some(detour(ROUTE)));
    t.stalls_after(ROUTE, 0).host_sends();
}

#[test]
fn a_silence_is_cut_with_a_doubling_limit_and_then_is_an_outage() {
    let mut t = night(json!({ "fallbackRoutes": [BACKUP] }));
    let limit = |t: &Timeline| t.session.ledger.budget.silence_limit(180);
    assert_eq!((t.meets(ROUTE, SILENCE), limit(&t)), (Some(retry(None, false)), 360));
    assert_eq!((t.meets(ROUTE, SILENCE), limit(&t)), (Some(retry(None, false)), 720));
    assert_eq!(t.meets(ROUTE, SILENCE), Some(retry(Some(BACKUP), false)));
}

#[test]
fn a_stream_that_repeats_itself_is_cut_twice_on_each_route() {
    let mut t = night(json!({ "fallbackRoutes": [BACKUP] }));
    let mut shape = 0;
    let orders = [ROUTE, ROUTE, ROUTE, BACKUP, BACKUP, BACKUP].map(|route| {
        shape += 1;
        t.meets(route, Trouble::Repetition { shape }).unwrap()
    });
    let (stay, backup) = (retry(None, false), retry(Some(BACKUP), false));
    assert_eq!(orders, [stay.clone(), stay, backup.clone(), backup.clone(), backup, Then::Fail]);
    t.fails().expect(Status::Held(Hold::Looping), 0);
}

#[test]
fn calls_in_circles_get_one_note_then_the_end_of_the_turn_which_is_no_denial() {
    let circle = || Trouble::CallLoop { tools: vec!["read".into()] };
    for (fallbacks, status) in
        [(vec![BACKUP], Status::Sending { by: Sender::Auto }), (vec![], Status::Held(Hold::Looping))]
    {
        let mut t = night(json!({ "fallbackRoutes": fallbacks }));
        assert!(matches!(t.meets(ROUTE, circle()), Some(Then::Note { text, .. }) if text.starts_with("[Stall Guard]")));
        assert_eq!(t.meets(ROUTE, circle()), Some(Then::EndTurn));
        t.ends(|ending| (ending.reason, ending.state.ended_by_guard) = (EndReason::Blocked, true));
        assert_eq!(t.status(), status);
    }
}

#[test]
fn an_outage_takes_the_fallback_at_once_and_then_all_routes_in_turn() {
    let mut t = night(json!({ "fallbackRoutes": [BACKUP] }));
    assert_eq!(t.meets(ROUTE, error("SERVER", "503")), Some(retry(Some(BACKUP), false)));
    assert_eq!(t.meets(BACKUP, error("SERVER", "503")), Some(Then::Wait));
    assert_eq!(t.timer_fires().last_order(), Some(retry(Some(ROUTE), false)));
    t.now = 120 * 60_000;
    assert_eq!(t.meets(ROUTE, error("SERVER", "503")), Some(Then::Fail));
    t.fails().expect(Status::Held(Hold::OutageOver), 0);
}

#[test]
fn a_full_context_is_compacted_once_and_a_refusal_goes_to_no_other_model() {
    let mut t = night(json!({ "fallbackRoutes": [BACKUP] }));
    assert_eq!(t.meets(ROUTE, error("INVALID_REQUEST", "400 输入过长")), Some(retry(None, true)));
    assert_eq!(t.meets(ROUTE, error("INVALID_REQUEST", "400 输入过长")), Some(retry(Some(BACKUP), false)));

    let mut t = night(json!({ "fallbackRoutes": [BACKUP] }));
    assert_eq!(t.meets(ROUTE, error("SERVER", "500 sensitive words detected")), Some(Then::Fail));
}

#[test]
fn another_mode_reports_a_stuck_turn_and_continue_cuts_it_once() {
    let mut t = Timeline::new(json!({}));
    assert_eq!((t.meets(ROUTE, SILENCE), t.latest().is_waiting(), t.notices()), (None, true, 1));
    assert_eq!(t.event(UserEvent::Clicked(1, Click::Continue)).last_order(), Some(retry(None, false)));
    assert_eq!(t.try_event(UserEvent::Clicked(1, Click::Continue)), Err(Refusal::NotApplicable));
}

#[test]
fn the_guard_command_sets_one_session_until_it_is_reset() {
    let mut t = Timeline::new(json!({ "mode": "suggest" }));
    assert!(t.types(" Overnight ").unwrap().starts_with("Mode: overnight (for this session alone"));
    assert_eq!(t.meets(ROUTE, SILENCE), Some(retry(None, false)));
    assert!(t.types("sometimes").unwrap_err().contains("overnight, auto, suggest, off, reset"));
    assert!(t.types("").unwrap().contains("This job: "));
    t.types("off").unwrap();
    assert_eq!(t.meets(ROUTE, SILENCE), None);
    assert_eq!(t.types("reset").unwrap(), "Mode: suggest (from the settings).");
}
