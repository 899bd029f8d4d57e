//! Time, by the guard's clock: the browser may be on a machine whose own is off.

use std::time::Duration;

use engine::Millis;
use js_sys::Date;
use leptos::prelude::*;

use crate::words::tr;

const MINUTE: Millis = 60_000;
const HOUR: Millis = 60 * MINUTE;
const DAY: Millis = 24 * HOUR;

#[derive(Clone, Copy)]
pub struct Clock {
    now: RwSignal<Millis>,
    /// How far the guard's clock is ahead. Unknown on the server, as is the user's time zone.
    skew: RwSignal<Option<Millis>>,
}

impl Clock {
    /// `reported` is the guard's time, whenever it says it.
    pub fn new(reported: Signal<Option<Millis>>) -> Self {
        let clock = Self { now: RwSignal::new(reported.get_untracked().unwrap_or(0)), skew: RwSignal::new(None) };
        Effect::new(move || {
            if let Some(now) = reported.get() {
                clock.skew.set(Some(now - Date::now() as Millis));
                clock.now.set(now);
            }
        });
        Effect::new(move || {
            let tick = move || clock.now.set(Date::now() as Millis + clock.skew.get_untracked().unwrap_or(0));
            set_interval(tick, Duration::from_secs(1));
        });
        clock
    }

    pub fn ago(self, at: Millis) -> String {
        match self.now.get() - at {
            ..MINUTE => tr!(time.just_now).to_owned(),
            age @ ..HOUR => tr!(time.minutes_ago, count = age / MINUTE),
            age @ ..DAY => tr!(time.hours_ago, count = age / HOUR),
            age => tr!(time.days_ago, count = age / DAY),
        }
    }

    pub fn seconds_until(self, due: Millis) -> Millis {
        (due - self.now.get() + 999).max(0) / 1000
    }

    /// `12/25`, in the user's time zone. Empty until the page is live.
    pub fn day(self, at: Millis) -> String {
        self.local(at, |date| format!("{}/{}", date.get_month() + 1, date.get_date()))
    }

    /// `14:05:09`, likewise.
    pub fn time(self, at: Millis) -> String {
        self.local(at, |date| format!("{:02}:{:02}:{:02}", date.get_hours(), date.get_minutes(), date.get_seconds()))
    }

    fn local(self, at: Millis, format: fn(Date) -> String) -> String {
        self.skew.get().map(|_| format(Date::new(&(at as f64).into()))).unwrap_or_default()
    }
}

/// The user's offset from UTC, which is 480 for UTC+8.
pub fn utc_offset_minutes() -> i32 {
    -Date::new_0().get_timezone_offset() as i32
}
