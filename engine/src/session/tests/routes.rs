//! A route is asked again, whatever its error says.

use super::overnight::{error, night};
use super::*;
use crate::incident::Trouble;

const HOUR: Millis = 3_600_000;

impl Timeline {
    /// Like `meets`, in a job in which the user's own route has answered.
    fn fails_on(&mut self, route: &str, trouble: Trouble) -> Option<Then> {
        let seen = self.ending(|ending| (ending.route, ending.job.answered) = (route.into(), vec![ROUTE.into()]));
        let seen = Box::new(seen.standing);
        self.event(HostEvent::Stepped(seen.clone())).event(HostEvent::Troubled(seen, 1, trouble)).last_order()
    }

    fn due(&self) -> Millis {
        self.latest().state.countdown().unwrap().due
    }
}

#[test]
fn a_bad_key_on_a_route_that_answered_is_told_once_and_probed_under_40_times() {
    for minutes in [Value::Null, json!(10), json!(1440)] {
        let (mut t, mut requests) = (night(json!({ "outageMinutes": minutes })), 1);
        while t.fails_on(ROUTE, error("AUTH", "401 invalid key")) == Some(Then::Wait) {
            assert!(requests > 1 || t.due() <= 30_000);
            t.timer_fires();
            requests += 1;
        }
        assert!((10..40).contains(&requests), "{requests}");
        assert_eq!(t.now, t.config.as_ref().unwrap().outage_millis());
        assert_eq!(t.count(|action| matches!(action, Action::Notify(told) if told.topic == Topic::Fallback)), 1);
    }
    assert_eq!(night(json!({})).meets(ROUTE, error("AUTH", "401 invalid key")), Some(Then::Fail));
}

#[test]
fn an_unknown_error_is_an_outage_and_a_fallback_that_rejects_is_dropped_alone() {
    let mut t = night(json!({ "fallbackRoutes": ["relay/backup"] }));
    let route =
        |order| if let Some(Then::Retry { detour, .. }) = order { detour.unwrap().route } else { panic!("{order:?}") };
    assert_eq!(route(t.fails_on(ROUTE, error("", "E7731"))), "relay/backup");
    assert_eq!(route(t.fails_on("relay/backup", error("INVALID_REQUEST", "400 Unsupported parameter: x"))), ROUTE);
    assert_eq!(t.fails_on(ROUTE, error("", "E7731")), Some(Then::Wait));
    assert_eq!(route(t.timer_fires().last_order()), ROUTE);
}

#[test]
fn a_stated_time_is_waited_for_up_to_12_hours_unless_the_user_set_a_limit() {
    let waits = |minutes: Value, hours: u32| {
        let mut t = night(json!({ "outageMinutes": minutes }));
        let order =
            t.fails_on(ROUTE, error("RATE_LIMIT", &format!("429 Usage limit reached. Try again in {hours} hours.")));
        (order == Some(Then::Wait)).then(|| t.due() / HOUR)
    };
    assert_eq!([waits(Value::Null, 3), waits(Value::Null, 13), waits(json!(120), 3)], [Some(3), None, None]);
}

#[test]
fn time_asleep_spends_none_of_an_outage() {
    let mut t = night(json!({}));
    t.fails_on(ROUTE, error("SERVER", "503"));
    t.now = 9 * HOUR;
    assert_eq!(t.event(TimerEvent::Due(1)).fails_on(ROUTE, error("SERVER", "503")), Some(Then::Wait));
}

#[test]
fn what_repeats_again_after_its_cut_is_left_to_run_where_no_fallback_is_left() {
    let mut t = night(json!({}));
    let is_cut = [7, 7, 8].map(|shape| t.meets(ROUTE, Trouble::Repetition { shape }).is_some());
    assert_eq!(is_cut, [true, false, true]);
}

#[test]
fn a_resume_that_an_orderly_restart_lost_costs_one_round() {
    for (host_quit, rounds) in [(true, 1), (false, 2)] {
        let mut t = night(json!({}));
        let ending = Some(t.ending(|_| ()));
        t.stalls().event(HostEvent::Found(Inquiry { turn: 1, host_died: true, host_quit }, ending));
        t.expect_rounds(rounds);
    }
}

#[test]
fn a_reply_that_repeats_itself_again_after_its_cut_and_ends_by_itself_is_judged_like_any_other() {
    let mut t = night(json!({}));
    t.meets(ROUTE, Trouble::Repetition { shape: 7 });
    t.claims(|ending| ending.closing.text = format!("The table:\n{}", "| zero | zero | zero |\n".repeat(400)));
    assert_eq!(t.outcome(), crate::job::Outcome::Finished);
}

#[test]
fn with_no_time_for_outages_a_stated_wait_does_not_rule_the_route_out() {
    let mut t = night(json!({ "outageMinutes": 0 }));
    t.ends(|ending| {
        ending.reason = EndReason::Error { code: "RATE_LIMIT".into(), message: "429 Please retry in 2s".into() }
    });
    assert_eq!(t.outcome(), crate::job::Outcome::Running);
}

#[test]
fn a_turn_that_fails_only_to_change_routes_is_resumed_there_at_no_further_cost() {
    let mut t = night(json!({ "fallbackRoutes": ["relay/backup"] }));
    t.fails_on(ROUTE, error("AUTH", "401 invalid key"));
    t.ends(|ending| {
        ending.reason = EndReason::Error { code: "AUTH".into(), message: "401 invalid key".into() };
        ending.state.switch_to = Some("relay/backup".into());
    });
    assert_eq!(t.last_resume().detour.as_ref().unwrap().route, "relay/backup");
    assert_eq!((t.latest().rounds_used, t.notices()), (0, 0));
}
