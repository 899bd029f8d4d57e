//! How a job's time was spent. Whatever no span covers is work on the user's own route.

use super::Job;
use crate::Millis;
use crate::incident::{Attempt, Effect, Incident, Remedy, Trouble};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub activity: Activity,
    pub from: Millis,
    pub until: Millis,
}

/// Where two overlap, the later one here is what the job was doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    OnFallback,
    /// For the provider, the judge or the user.
    Waiting,
    /// The model sent nothing, or a tool showed no sign of life.
    Hanging,
}

/// In the order of their activities. `incidents` are the job's, oldest first, and `end` is when it last ran.
pub fn spans(job: &Job, incidents: &[Incident], end: Millis) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut add = |activity, from: Millis, until: Millis| {
        let (from, until) = (from.max(job.started_at), until.min(end));
        spans.extend((from < until).then_some(Span { activity, from, until }));
    };
    let mut fallback_since = None;
    for (index, Incident { at, trouble, attempts, answered_at, .. }) in incidents.iter().enumerate() {
        if let Trouble::Silence { seconds } | Trouble::IdleTool { seconds, .. } = trouble {
            add(Activity::Hanging, at - Millis::from(*seconds) * 1000, *at);
        }
        let mut before = *at;
        let next_incident = incidents.get(index + 1).map_or(end, |next| next.at);
        if matches!(trouble, Trouble::Question { .. }) && attempts.is_empty() {
            add(Activity::Waiting, *at, answered_at.unwrap_or(next_incident));
        }
        for Attempt { at, remedy, effect } in attempts {
            // A remedy follows its trouble at once, unless it waited for the user.
            let before = std::mem::replace(&mut before, *at);
            if *remedy == Remedy::Resume || Some(at) == attempts.first().map(|first| &first.at) {
                add(Activity::Waiting, before, *at);
            }
            match remedy {
                // Continue can end a wait early.
                Remedy::Wait { until } => {
                    let next = attempts.iter().map(|next| next.at).find(|next| next > at).unwrap_or(next_incident);
                    add(Activity::Waiting, *at, next.min(*until));
                }
                Remedy::Reroute { to } if *effect != Effect::NotApplied => {
                    add(Activity::OnFallback, fallback_since.unwrap_or(*at), *at);
                    fallback_since = (job.routes.first() != Some(to)).then_some(*at);
                }
                _ => {}
            }
        }
    }
    add(Activity::OnFallback, fallback_since.unwrap_or(end), end);
    spans.sort_by_key(|span| span.activity);
    spans.dedup();
    spans
}

#[cfg(test)]
mod tests {
    use super::Activity::*;
    use super::*;

    fn incident(at: Millis, trouble: Trouble, attempts: &[(Millis, Remedy)]) -> Incident {
        let attempt =
            |(at, remedy): &(Millis, Remedy)| Attempt { at: *at, remedy: remedy.clone(), effect: Effect::Open };
        Incident {
            at,
            route: String::new(),
            trouble,
            attempts: attempts.iter().map(attempt).collect(),
            answered_at: None,
        }
    }

    #[test]
    fn hangs_waits_and_fallbacks_have_their_places_within_the_job() {
        let job = Job { started_at: 1000, routes: vec!["own".into(), "spare".into()], ..Job::default() };
        let reroute = |to: &str| Remedy::Reroute { to: to.into() };
        let incidents = [
            incident(3000, Trouble::Silence { seconds: 5 }, &[(3000, Remedy::Cut), (4000, reroute("spare"))]),
            incident(
                5000,
                Trouble::Repetition { shape: 0 },
                &[(5000, Remedy::Wait { until: 9000 }), (6000, reroute("own"))],
            ),
            incident(7000, Trouble::JudgeFailure, &[(8000, reroute("spare")), (8000, Remedy::Wait { until: 99_000 })]),
        ];
        let found: Vec<_> =
            spans(&job, &incidents, 10_000).iter().map(|one| (one.activity, one.from, one.until)).collect();
        let expected = [
            (OnFallback, 4000, 6000),
            (OnFallback, 8000, 10_000),
            (Waiting, 5000, 6000),
            (Waiting, 7000, 8000),
            (Waiting, 8000, 10_000),
            (Hanging, 1000, 3000),
        ];
        assert_eq!(found, expected);
    }
}
