//! When a message says that a limit ends: after a while, at a date, or at a time of day.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use time::{Date, Month};

use crate::Millis;
use crate::language::cue::Cue;
use crate::text::{is_han, pattern};

const SECOND: Millis = 1000;
const MINUTE: Millis = 60 * SECOND;
const HOUR: Millis = 60 * MINUTE;
const DAY: Millis = 24 * HOUR;
const BEIJING: Millis = 8 * HOUR;
/// No allowance takes longer, so a later time is something else.
const LONGEST_WAIT: Millis = 366 * DAY;

const AMOUNT: &str = r"([0-9]+(?:\.[0-9]+)?|(?-u:\b)an? |[一两半]) ?个? ?(milliseconds?|ms|毫秒|seconds?|secs?|s|秒钟?|minutes?|mins?|m|分钟?|hours?|hrs?|h|小时|days?|d|天)";
const ZONE: &str =
    r" ?\(?(?<zone>(?:utc|gmt)? ?[+-][0-9]{1,2}(?::?[0-9]{2})?|(?:z|utc|gmt|[ecmp][sd]?t|cest|[a-z]+/[a-z]+)(?-u:\b))";

static RENEWS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "reset|renew|refresh|refill|replenish|restor|resum|regain|again|retry|available|until|wait|comes? back|back (at|in|on)|returns|lifted|reached\\|\
        |重置|恢复|刷新|重试|再试|再来|解除|更新|可用|继续|等待",
    )
});
static PART: LazyLock<Regex> = LazyLock::new(|| pattern(AMOUNT));
static WAIT: LazyLock<Regex> = LazyLock::new(|| {
    let wait = format!("(?:{AMOUNT}(?:,? and |,? ?))+");
    let leads = "(?:(?-u:\\b)(?:in|after|wait|wait for)|还有|还剩|还需|等待):? ?(?:about |approximately |~|约 ?)?";
    pattern(&format!("{leads}(?<a>{wait})(?:[^a-z]|$|before|to |or )|(?<b>{wait})[之以]?后"))
});
static EPOCH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:\||(?:at|after|resets?|until):? )([0-9]{13}|[0-9]{10})(?-u:\b)"));
static DATE: LazyLock<Regex> = LazyLock::new(|| pattern("(20[0-9]{2}) ?[-/年] ?([0-9]{1,2}) ?[-/月] ?([0-9]{1,2})"));
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"(?<hour>[0-9]{1,2})(?:[:：](?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?:\.[0-9]+)?)?(?<half> ?[ap]m)?|(?<whole> ?[ap]m(?-u:\b)| ?点))";
    pattern(&format!("(?<late>下午|晚上|今晚)? ?(?:{digits}|midnight|零点|午夜)(?:{ZONE})?"))
});
static TOMORROW: LazyLock<Regex> = LazyLock::new(|| pattern("tomorrow|明[天日]|次日"));

/// A clause that says when to come back.
static PROMISE: Cue = Cue::new(
    r"(\b(try (it |your request )?again|retry|(be|come|comes|check) back|resets|renews|resumes?|available again|be available|be (reset|restored|lifted)|will (reset|renew))
    [ -](in|after|at|on|tomorrow)|\bwait( for)?|(unavailable|blocked|suspended|limited|disabled|maintenance|down|paused|locked) until)
    (:? (about |approximately |~)?(\d|an? |at |midnight|tomorrow)([^.;\n]|\.\d){0,40}|\.|$)",
    r"[^，。,；\n]{0,30}(秒钟?|分钟?|小时|天|明日|[0-9]{2}:[0-9]{2}|点) ?[之以]?后?(自动|再)?(再试|重试|恢复|重置|解除)",
);

/// The time that a `Retry-After` header means.
pub fn after(wait: u64, now: Millis) -> Option<Millis> {
    Millis::try_from(wait).ok().filter(|wait| (1..=LONGEST_WAIT).contains(wait)).map(|wait| now.saturating_add(wait))
}

/// For an error that is no limit. Most times in those say when it happened or how long it took, and do not count.
pub fn promised_in(text: &str, now: Millis) -> Option<Millis> {
    PROMISE.ranges(text).find_map(|clause| time_in(&text[clause], now))
}

/// For a limit, where any time is taken for its end. `text` is in lower case.
pub fn time_in(text: &str, now: Millis) -> Option<Millis> {
    if !RENEWS.is_match(text) {
        return None;
    }
    let at = epoch(text).or_else(|| wait(text).map(|wait| now.saturating_add(wait))).or_else(|| calendar(text, now))?;
    // A time that has just passed shows that the clocks differ, or that the error was read late.
    (-DAY..=LONGEST_WAIT).contains(&(at - now)).then_some(at.max(now))
}

fn epoch(text: &str) -> Option<Millis> {
    let digits = EPOCH.captures(text)?.get(1)?.as_str();
    Some(digits.parse::<Millis>().ok()? * if digits.len() == 10 { SECOND } else { 1 })
}

/// The last one that follows or leads to a word of renewal: "5 requests in 1 minute" is the limit, not the wait.
fn wait(text: &str) -> Option<Millis> {
    let renewal = RENEWS.find(text)?.start();
    let waits = WAIT.captures_iter(text).filter_map(|it| it.name("b").or(it.name("a").filter(|a| a.start() > renewal)));
    let parts = PART.captures_iter(waits.last()?.as_str()).map(|part| {
        let count = if &part[1] == "两" {
            2.0
        } else if &part[1] == "半" {
            0.5
        } else {
            part[1].parse().unwrap_or(1.0)
        };
        count * unit(&part[2]) as f64
    });
    Some(parts.sum::<f64>().ceil() as Millis)
}

fn unit(name: &str) -> Millis {
    match name.chars().next() {
        _ if name == "ms" || name.starts_with("milli") || name == "毫秒" => 1,
        Some('s' | '秒') => SECOND,
        Some('m' | '分') => MINUTE,
        Some('h' | '小') => HOUR,
        _ => DAY,
    }
}

fn calendar(text: &str, now: Millis) -> Option<Millis> {
    let date = DATE.captures_iter(text).last();
    let clock = CLOCK.captures(&text[date.as_ref().and_then(|date| date.get(0)).map_or(0, |date| date.end())..]);
    let is_tomorrow = TOMORROW.is_match(text);
    if date.is_none() && clock.is_none() && !is_tomorrow {
        return None;
    }
    let time_of_day = clock.as_ref().map_or(Some(0), time_of_day)?;
    let at = |offset: Millis| match &date {
        Some(date) => Some(midnight(date)? + time_of_day - offset),
        None => {
            let today = now - (now + offset).rem_euclid(DAY) + time_of_day;
            Some(if is_tomorrow || today <= now { today + DAY } else { today })
        }
    };
    match clock.as_ref().and_then(|clock| clock.name("zone")) {
        Some(zone) => at(offset(zone.as_str())?),
        None if text.contains(is_han) => at(BEIJING),
        // Chinese providers give Beijing time in English too. Trying early costs one request, and trying late costs hours.
        None => [at(BEIJING)?, at(0)?].into_iter().filter(|&at| at > now).min().or(at(0)),
    }
}

fn midnight(date: &Captures) -> Option<Millis> {
    let month = Month::try_from(date[2].parse::<u8>().ok()?).ok()?;
    let date = Date::from_calendar_date(date[1].parse().ok()?, month, date[3].parse().ok()?).ok()?;
    Some(date.midnight().assume_utc().unix_timestamp() * SECOND)
}

fn time_of_day(clock: &Captures) -> Option<Millis> {
    let part = |name| clock.name(name).and_then(|digits| digits.as_str().parse::<Millis>().ok()).unwrap_or(0);
    let half = clock.name("half").or(clock.name("whole")).map(|half| half.as_str().trim());
    let hour = match half {
        Some("am") => part("hour") % 12,
        _ if half == Some("pm") || (clock.name("late").is_some() && part("hour") % 12 > 0) => part("hour") % 12 + 12,
        _ => part("hour"),
    };
    (hour <= 24).then(|| hour * HOUR + part("minute") * MINUTE + part("second") * SECOND)
}

/// `None` for a zone whose offset depends on the season or is not known here.
fn offset(zone: &str) -> Option<Millis> {
    let digits = zone.trim_start_matches(['u', 't', 'c', 'g', 'm', ' ']).replace(':', "");
    if let Ok(number) = digits.parse::<Millis>() {
        return Some(if digits.len() > 3 { number / 100 * HOUR + number % 100 * MINUTE } else { number * HOUR });
    }
    match zone.trim() {
        "z" | "utc" | "gmt" | "etc/utc" => Some(0),
        "cst" | "asia/shanghai" | "asia/hong" | "asia/taipei" | "asia/singapore" => Some(BEIJING),
        "pst" => Some(-8 * HOUR),
        "pdt" => Some(-7 * HOUR),
        "est" => Some(-5 * HOUR),
        "edt" => Some(-4 * HOUR),
        _ => None,
    }
}

#[test]
fn every_pattern_compiles() {
    for pattern in [&RENEWS, &PART, &WAIT, &EPOCH, &DATE, &CLOCK, &TOMORROW] {
        LazyLock::force(pattern);
    }
    assert!(!PROMISE.is_in("é"));
}
