//! The same troubled jobs under bare DSH and under each mode of the guard: whose tests pass in the morning?

use serde_json::{Value, json};

use crate::figure::Figure;
use crate::jobs::trouble::Trouble::{self, *};
use crate::jobs::{Jobs, Plan, overnight};
use crate::scaled;

const PARTS: u32 = 10;
const GOALS_IN_100: u32 = 15;

/// In 1,000 parts.
const RATES: [(Trouble, u32); 16] = [
    (Stall, 100),
    (Hang, 15),
    (Repetition, 15),
    (Circle, 8),
    (DeafCircle, 8),
    (Outage, 15),
    (SpentQuota, 4),
    (ClaimAfterFailure, 12),
    (ClaimUntested, 12),
    (ClaimAfterPipe, 12),
    (Question, 10),
    (ClosingQuestion, 10),
    (WedgedCommand, 8),
    (WedgedInBackground, 8),
    (SubagentStalls, 10),
    (SubagentHangs, 10),
];

fn plan(job: usize, has_finish_line: bool) -> Plan {
    let mut dice = fastrand::Rng::with_seed(job as u64);
    let is_goal = dice.u32(..100) < GOALS_IN_100;
    let rolls = (2..=PARTS).flat_map(|part| RATES.map(|(trouble, rate)| (part, trouble, rate)));
    let troubles = rolls.filter(|(.., rate)| dice.u32(..1000) < *rate).map(|(part, trouble, _)| (part, trouble));
    Plan { troubles: troubles.collect(), is_goal, has_finish_line }
}

/// The share of jobs whose tests pass, and the number that look finished while their tests fail.
async fn play(name: &str, guard: Option<Value>, has_finish_line: bool) -> [Figure; 2] {
    let (count, is_guarded) = (scaled(60), guard.is_some());
    let mut jobs = Jobs::prepare(guard, PARTS, (0..count).map(|job| plan(job, has_finish_line)).collect()).await;
    for _ in 0..count {
        jobs.begin_next().await;
    }
    jobs.morning().await;

    let report = if is_guarded { jobs.report().await } else { Vec::new() };
    let (mut passing, mut false_greens) = (0, 0);
    for job in 0..count {
        let (passes, claims) = jobs.agents().get(job).map(|it| (it.project.passes(), it.claims_success)).unwrap();
        // Without the guard, the agent's last words are all that the user has.
        let is_green = report.get(job).map_or(claims, |reported| reported["outcome"] == "finished");
        passing += u32::from(passes);
        false_greens += u32::from(is_green && !passes);
        if has_finish_line && !passes {
            jobs.explain(job, "its tests fail", &report[job]);
        }
    }
    [
        Figure::new(format!("{name}: tests pass"), 100.0 * f64::from(passing) / count as f64, "%"),
        Figure::new(format!("  false greens, of {count} jobs"), false_greens.into(), ""),
    ]
}

pub async fn headline() -> Vec<Figure> {
    let builtin = || json!({ "provider": "builtin" });
    // Two at a time, since a DSH takes one core.
    let (bare, night) =
        tokio::join!(play("bare DSH", None, false), play("overnight", Some(overnight(builtin())), false));
    let (auto, [passing, false_greens]) = tokio::join!(
        play("auto-continue", Some(json!({ "judge": builtin() })), false),
        play("overnight with a finish line", Some(overnight(builtin())), true),
    );
    [bare, auto, night, [passing.at_least(99.0), false_greens.at_most(0.0)]].into_iter().flatten().collect()
}
