//! Puts the Jobs view's list into words, on the server.

use engine::Millis;
use engine::job::{Job, SharedCause, Totals};
use engine::text::{duration, for_terminal};

use super::board::{Board, Controls, Group, JobLine, Place};
use super::story::story;
use crate::clock::{DAY, HOUR};
use crate::handle::{Answer, GuardHandle, ListedJob, Row};
use crate::verdicts::Command::{self, Dismiss, Resume};
use crate::verdicts::PendingItem;
use crate::wording;
use crate::words::{Language, lang, locale_of, tr};

const PAGE_JOBS: usize = 50;

pub async fn board(guard: &GuardHandle, place: &Place, language: &str) -> Answer<Board> {
    let (now, own_profile) = (guard.now(), guard.profile());
    let since = match place.since.as_str() {
        "all" => 0,
        "7d" => now - 7 * DAY,
        _ => now - 12 * HOUR,
    };
    let skipped = usize::from(place.page) * PAGE_JOBS;
    let list = guard.jobs(since, skipped + PAGE_JOBS).await?;
    let (jobs, totals) = (list.jobs.get(skipped..).unwrap_or_default(), &list.totals);
    let records = match jobs.iter().find(|listed| key(listed) == place.job) {
        Some(opened) => guard.job_records(opened.clone()).await?,
        None => Vec::new(),
    };
    let rows = guard.attention().await?;

    Language::provide(locale_of(language));
    let line = |listed: &ListedJob| {
        let (job, is_own) = (&listed.job, listed.profile == own_profile);
        let row = rows.iter().find(|row| is_own && row.record.session == job.session && row.record.turn == job.turn);
        let story = (key(listed) == place.job).then(|| story(listed, is_own, &records, now));
        let waiting = row.filter(|row| row.record.needs_user());
        let controls = (is_own && (story.is_some() || job.urgency() == Job::MOST_URGENT)).then(|| {
            let asks = waiting.is_some_and(|row| row.record.state.hold().is_none());
            // Where a step is held, Continue would lift the gate, and "Allow and continue" is the thing to do.
            let may_continue = !asks && (job.pending.is_empty() || story.is_some());
            let is_offered = |command: &Command| {
                waiting.is_some_and(|row| command.is_offered(row, false)) && (may_continue || *command != Resume)
            };
            let commands = [Dismiss, Resume].into_iter().filter(is_offered).collect();
            Controls { session: job.session.clone(), commands, asks }
        });
        let line = line(listed, is_own, now);
        let wait = row.and_then(|row| row.record.wait_in_words(lang(), now));
        JobLine { story, controls, row: row.map(|row| row.id), why: wait.unwrap_or(line.why), ..line }
    };
    let notice = |(profile, detail): &(String, String)| tr!(jobs.unreadable, profile, detail = wording::fault(detail));
    let past_the_end = (jobs.is_empty() && skipped > 0).then(|| tr!(jobs.past_the_end).to_owned());
    Ok(Board {
        summary: totals.sentence(lang()),
        cost: totals.cost(lang()),
        earlier: list.earlier(lang()),
        notices: list.unreadable.iter().map(notice).chain(past_the_end).collect(),
        groups: groups(rows.iter().filter(|row| row.record.at >= since && row.pending.is_empty())),
        jobs: jobs.iter().map(line).collect(),
        more: totals.jobs() > (skipped + PAGE_JOBS) as u64,
    })
}

fn key(ListedJob { profile, job, .. }: &ListedJob) -> String {
    format!("{profile}/{}/{}", job.session, job.request_seq)
}

fn line(listed: &ListedJob, is_own: bool, now: Millis) -> JobLine {
    let (job, mut totals) = (&listed.job, Totals::default());
    totals.add(job);
    let outcome = serde_json::json!(job.outcome).as_str().unwrap_or_default().to_owned();
    JobLine {
        key: key(listed),
        outcome: (outcome, job.badge(lang()).to_owned()),
        title: wording::title(job.name()),
        request: if job.request.starts_with(job.name().trim_end_matches(['…', '.'])) {
            String::new()
        } else {
            for_terminal(&job.request)
        },
        profile: if is_own { String::new() } else { listed.profile.clone() },
        at: job.end(now),
        duration: tr!(jobs.took, length = duration(job.end(now) - job.started_at, lang())),
        facts: wording::facts(&[&job.routes.join(" → "), &totals.cost(lang())]),
        why: listed.why(lang()).unwrap_or_default(),
        evidence: job.evidence(lang(), now).join(" · "),
        pending: job.pending.iter().map(PendingItem::of).collect(),
        row: None,
        controls: None,
        story: None,
    }
}

fn groups<'a>(waiting: impl Iterator<Item = &'a Row>) -> Vec<Group> {
    let mut groups: Vec<(SharedCause, Vec<_>)> = Vec::new();
    for row in waiting {
        let Some(cause) = row.record.shared_cause() else { continue };
        let job = (row.id, wording::title(&row.record.title));
        match groups.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, jobs)) => jobs.push(job),
            None => groups.push((cause, vec![job])),
        }
    }
    let group = |(cause, jobs): (SharedCause, Vec<_>)| {
        let why = match cause {
            SharedCause::Error(cause) => wording::provider_cause(cause),
            SharedCause::Hold(hold) => hold.why(lang()),
        };
        Group { text: tr!(jobs.group, total = jobs.len(), why), jobs }
    };
    groups.into_iter().filter(|(_, jobs)| jobs.len() > 1).map(group).collect()
}
