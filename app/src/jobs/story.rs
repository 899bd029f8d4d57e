//! Lays out and words one job's timeline, on the server.

use engine::Millis;
use engine::incident::{Attempt, Effect, Incident, Remedy};
use engine::job::{Activity, Outcome, Span, spans};
use engine::record::{Record, Sender, State};
use engine::text::duration;

use super::board::{Entry, Story};
use crate::handle::ListedJob;
use crate::wording;
use crate::words::{lang, tr};

/// A night's outage has hundreds of waits. Its beginning and its end are listed.
const MAX_EVENTS: usize = 120;

pub fn story(ListedJob { profile, job, .. }: &ListedJob, is_own: bool, records: &[Record], now: Millis) -> Story {
    let incidents: Vec<_> =
        records.iter().filter(|record| record.parent.is_none()).flat_map(|record| record.incidents.clone()).collect();
    let mut marks: Vec<_> = records.iter().flat_map(marks_of_turn).collect();
    marks.sort_by_key(|mark| mark.at);
    let (start, end) = (job.started_at, marks.iter().map(|mark| mark.at).fold(job.end(now), Millis::max));
    let percent = |length: Millis| length.max(0) as f64 * 100.0 / (end - start).max(1) as f64;

    let (mut drawing, mut legend) = (Vec::new(), vec![entry("work", start, tr!(jobs.work))]);
    for Span { activity, from, until } in spans(job, &incidents, end) {
        let (kind, name) = match activity {
            Activity::OnFallback => ("fallback", tr!(jobs.on_fallback)),
            Activity::Waiting => ("wait", tr!(jobs.waiting)),
            Activity::Hanging => ("hang", tr!(jobs.hanging)),
        };
        let place = format!("left:{:.2}%;width:{:.2}%", percent(from - start), percent(until - from));
        drawing.push((entry(kind, from, wording::facts(&[name, &duration(until - from, lang())])), place));
        legend.push(entry(kind, start, name));
    }
    let shapes =
        [("incident", tr!(jobs.incident)), ("remedy", tr!(jobs.remedy)), ("remedy recovered", tr!(jobs.helped))];
    let is_drawn = |(kind, _): &(&str, _)| marks.iter().any(|mark| mark.kind == *kind);
    legend.extend(shapes.into_iter().filter(is_drawn).map(|(kind, name)| entry(kind, start, name)));
    legend.dedup();
    drawing.extend(marks.iter().map(|mark| (mark.clone(), format!("left:{:.2}%", percent(mark.at - start)))));

    if marks.len() > MAX_EVENTS {
        let middle = MAX_EVENTS / 2..marks.len() - MAX_EVENTS / 2;
        let gap = entry("gap", marks[middle.start].at, tr!(jobs.left_out, total = middle.len()));
        marks.splice(middle, [gap]);
    }
    let began = entry("edge", start, wording::facts(&[tr!(jobs.began), &job.request]));
    let ended = (job.outcome != Outcome::Running).then(|| entry("edge", end, job.badge(lang())));
    let read_only = if is_own { String::new() } else { tr!(jobs.read_only, profile, session = &job.session.0) };
    let files = job.proof.files.iter().map(|file| format!("{} +{} −{}", file.path, file.added, file.removed));
    let lists = [(tr!(jobs.files), files.collect()), (tr!(jobs.todos), job.proof.open_todos.clone())];
    Story {
        about: wording::facts(&[&job.cwd, &read_only]),
        lists: lists
            .into_iter()
            .filter(|(_, lines)| !lines.is_empty())
            .map(|(name, lines)| (name.into(), lines))
            .collect(),
        drawing,
        legend,
        events: [began].into_iter().chain(marks).chain(ended).collect(),
    }
}

fn marks_of_turn(record: &Record) -> Vec<Entry> {
    let incidents = &record.incidents;
    let mut marks: Vec<_> = incidents.iter().flat_map(marks).collect();
    let last_attempt = incidents.last().and_then(|incident| incident.attempts.last());
    if let (State::Resumed { by: Sender::User }, Some(mark), Some(attempt)) =
        (&record.state, marks.last_mut(), last_attempt)
    {
        mark.text = wording::facts(&[tr!(status.resumed_user), attempt.effect.words(lang())]);
    }
    for mark in marks.iter_mut().filter(|_| record.parent.is_some()) {
        mark.text = wording::facts(&[&mark.text, tr!(jobs.subagent)]);
    }
    marks
}

fn marks(incident: &Incident) -> impl Iterator<Item = Entry> {
    // What was done in one go is one remedy, here as in the job's count.
    let remedy = |parts: &[Attempt]| {
        let Attempt { at, effect, .. } = parts[parts.len() - 1];
        let kind = if effect == Effect::Recovered { "remedy recovered" } else { "remedy" };
        let part = |part: &Attempt| {
            let what = match &part.remedy {
                Remedy::Wait { until } => tr!(jobs.wait, length = duration(until - at + 999, lang())),
                other => wording::capitalised(&other.words(at, lang())),
            };
            wording::facts(&[&what, if part.effect == effect { "" } else { part.effect.words(lang()) }])
        };
        let parts: Vec<_> = parts.iter().map(part).collect();
        entry(kind, at, wording::facts(&[&parts.join(" → "), effect.words(lang())]))
    };
    let trouble = wording::facts(&[&incident.trouble.words(lang()), &incident.route]);
    [entry("incident", incident.at, trouble)]
        .into_iter()
        .chain(incident.attempts.chunk_by(|one, next| one.at == next.at).map(remedy))
}

fn entry(kind: &str, at: Millis, text: impl Into<String>) -> Entry {
    Entry { kind: kind.to_owned(), at, text: text.into() }
}
