//! What a job has used of its rounds, routes and time. This is stored, so names here are a format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Millis;
use crate::config::Config;
use crate::ending::{Standing, Turn};
use crate::record::{Hold, Sender};

/// Progress renews the remedies that cost no round. A model that makes a little between any two troubles ends here.
const MOST_STRETCHES: u32 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Budget {
    /// The human message that this budget belongs to.
    pub request_seq: i64,
    /// The route that the user chose.
    #[serde(flatten)]
    pub(super) home: Lane,
    /// The fallbacks that have stood in.
    pub(super) fallbacks: Vec<Lane>,
    /// Of the agent in hand.
    #[serde(flatten)]
    pub seat: Seat,
    /// A resume, the user's included, was handed to the host.
    pub resumed: bool,
    pub(super) outage_since: Option<Millis>,
    pub(super) outage_tries: u32,
    /// A time that a provider has stated can put the outage's end off until this.
    pub(super) outage_until: Option<Millis>,
    /// There has been progress since the last resume.
    pub(super) has_progressed: bool,
    stretches: u32,
    /// The shapes of the latest repetitions that were cut.
    pub(super) cut_for: Vec<u32>,
    tokens: u64,
    /// Those that the job had used when the user last started it afresh.
    tokens_before: u64,
    pub(super) has_remedied: bool,
    /// The kinds of shortfall that the agent has been told of since it last made progress.
    confronted: Vec<String>,
}

/// One agent's own part of a budget. A job's subagents share all the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Seat {
    /// Which of the fallbacks it is on.
    pub(super) on: Option<usize>,
    /// Set once the guard has given up on it, whatever the settings say later.
    pub given_up: Option<Hold>,
    /// The turn and step last seen, and the silent calls that were cut in that step on each route.
    step: (Turn, u32),
    pub(super) cut_silences: BTreeMap<String, u32>,
    pub(super) is_subagent: bool,
}

impl Seat {
    pub fn of_subagent() -> Self {
        Self { is_subagent: true, ..Self::default() }
    }
}

/// A job's requests go to `route`, and the next job's to `home`, which the user chose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Detour {
    pub request_seq: i64,
    pub home: String,
    pub route: String,
    /// All that have stood in. Any other route is the user's pick.
    pub fallbacks: Vec<String>,
}

/// One route's part of a budget.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Lane {
    pub route: String,
    /// Spent or reserved, those that were given back included.
    pub rounds: u32,
    pub given_back: u32,
    /// Trouble that will not pass has ruled this route out.
    pub is_dropped: bool,
    pub has_answered: bool,
    /// It was ruled out for an error after it had answered, so it is asked again when no other route is left.
    pub may_return: bool,
    pub since_progress: Tried,
    /// Set once it has failed in this outage: the earliest that it may work again.
    pub down_until: Option<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Tried {
    pub cuts: u32,
    pub note: bool,
    pub compaction: bool,
}

impl Budget {
    pub fn new(request_seq: i64) -> Self {
        Self { request_seq, ..Self::default() }
    }

    /// Learns how the job stands.
    pub fn observe(&mut self, seen: &Standing, has_progressed: bool, tokens: u64) {
        self.follow(&seen.route);
        self.tokens = self.tokens.max(tokens);
        self.lanes_mut().for_each(|lane| {
            lane.has_answered |= seen.job.answered.iter().any(|it| it.eq_ignore_ascii_case(&lane.route))
        });
        if std::mem::replace(&mut self.seat.step, (seen.turn, seen.steps)) != self.seat.step {
            self.seat.cut_silences.clear();
        }
        if has_progressed {
            self.has_progressed = true;
            self.confronted.clear();
            self.begin_stretch();
            // It works again, so its next failure is news.
            let lane = self.lane_mut();
            lane.is_dropped &= !std::mem::take(&mut lane.may_return);
        }
    }

    /// The job is on this route. One that is none of the fallbacks is the user's pick, and wins, or a subagent's own.
    pub fn follow(&mut self, route: &str) {
        self.seat.on = self.fallbacks.iter().position(|lane| lane.route.eq_ignore_ascii_case(route));
        if self.seat.on.is_none() && self.home.route != route && self.seat.is_subagent {
            self.take(Lane { route: route.to_owned(), ..Lane::default() });
        } else if self.seat.on.is_none() && self.home.route != route {
            let Lane { rounds, given_back, .. } = self.home;
            self.home = Lane { route: route.to_owned(), rounds, given_back, ..Lane::default() };
        }
    }

    fn begin_stretch(&mut self) {
        let has_tried = self.outage_since.is_some() || self.lanes().any(|lane| lane.since_progress != Tried::default());
        if has_tried && self.stretches < MOST_STRETCHES {
            self.stretches += 1;
            self.end_outage();
            self.lanes_mut().for_each(|lane| lane.since_progress = Tried::default());
        }
    }

    /// The provider has answered, so its next failure is another outage.
    pub fn end_outage(&mut self) {
        (self.outage_since, self.outage_tries, self.outage_until) = (None, 0, None);
        self.lanes_mut().for_each(|lane| lane.down_until = None);
    }

    /// The machine slept, or the host was down, for this long. That spends none of an outage's time.
    pub fn excuse(&mut self, millis: Millis) {
        self.outage_since.iter_mut().chain(&mut self.outage_until).for_each(|time| *time += millis);
    }

    /// As after a typed message: every round and route is there again, and the job is back on the user's own.
    pub fn start_afresh(&mut self) {
        self.lanes_mut().for_each(|lane| *lane = Lane { route: lane.route.clone(), ..Lane::default() });
        self.end_outage();
        (self.seat.on, self.seat.given_up, self.stretches, self.tokens_before) = (None, None, 0, self.tokens);
        self.confronted.clear();
        self.seat.cut_silences.clear();
    }

    /// Gives back what was reserved for a resume that is known not to have been sent.
    pub fn release(&mut self, by: Sender) {
        if by == Sender::Auto {
            self.lane_mut().rounds = self.lane().rounds.saturating_sub(1);
        }
    }

    /// Whether losing this budget would allow more remedies than keeping it, or strand the session on a fallback.
    pub fn is_in_use(&self) -> bool {
        self.resumed
            || self.seat.given_up.is_some()
            || self.has_remedied
            || self.home.rounds > 0
            || !self.fallbacks.is_empty()
    }

    /// The rounds that count against `autoRounds` on the present route.
    pub fn rounds(&self) -> u32 {
        self.lane().rounds.saturating_sub(self.lane().given_back)
    }

    /// The route that the job is on, or about to take.
    pub fn route(&self) -> &str {
        &self.lane().route
    }

    /// What the host must know once the job has left the user's route, also to return to it.
    pub fn detour(&self) -> Option<Detour> {
        let (home, route) = (self.home.route.clone(), self.route().to_owned());
        let fallbacks: Vec<_> = self.fallbacks().map(str::to_owned).collect();
        (!fallbacks.is_empty()).then_some(Detour { request_seq: self.request_seq, home, route, fallbacks })
    }

    pub fn home(&self) -> &str {
        &self.home.route
    }

    pub fn fallback(&self) -> Option<&str> {
        self.seat.on.map(|_| self.route())
    }

    /// Every fallback that has stood in for this job.
    pub fn fallbacks(&self) -> impl Iterator<Item = &str> {
        self.fallbacks.iter().map(|lane| lane.route.as_str())
    }

    /// How long a silence may last now. It doubles with each cut in one step, so that a slow model gets through.
    pub fn silence_limit(&self, hang_seconds: u32) -> u32 {
        (hang_seconds << self.seat.cut_silences.get(self.route()).map_or(0, |cuts| *cuts.min(&12))).min(3600)
    }

    pub fn is_past_token_limit(&self, config: &Config) -> bool {
        let limit = u64::from(config.token_limit);
        config.can().earn_rounds && limit > 0 && self.tokens - self.tokens_before >= limit
    }

    /// Whether the agent may be told of this kind of shortfall: once, and again only after progress.
    pub fn confront(&mut self, kind: &str) -> bool {
        let is_new = !self.confronted.iter().any(|known| known == kind);
        self.confronted.extend(is_new.then(|| kind.to_owned()));
        is_new
    }

    pub(super) fn lane(&self) -> &Lane {
        self.seat.on.and_then(|index| self.fallbacks.get(index)).unwrap_or(&self.home)
    }

    pub(super) fn lane_mut(&mut self) -> &mut Lane {
        self.seat.on.and_then(|index| self.fallbacks.get_mut(index)).unwrap_or(&mut self.home)
    }

    pub(super) fn lanes(&self) -> impl Iterator<Item = &Lane> {
        std::iter::once(&self.home).chain(&self.fallbacks)
    }

    fn lanes_mut(&mut self) -> impl Iterator<Item = &mut Lane> {
        std::iter::once(&mut self.home).chain(&mut self.fallbacks)
    }

    /// Takes a route, which is the user's own or a fallback.
    pub(super) fn take(&mut self, lane: Lane) {
        if lane.route == self.home.route {
            self.seat.on = None;
            return;
        }
        self.seat.on = self.fallbacks.iter().position(|known| known.route == lane.route).or_else(|| {
            self.fallbacks.push(lane);
            Some(self.fallbacks.len() - 1)
        });
    }
}
