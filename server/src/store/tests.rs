use std::fs;
use std::path::Path;

use engine::Millis;
use engine::config::Mode;
use engine::ending::SessionId;
use engine::history::{Counter, Exchange, PAGE_ROWS, Query, RowId, Stats, Tally};
use engine::incident::Remedy;
use engine::job::Outcome;
use engine::record::{Cost, Hold, Record, Ruling, Sender, Source, State, Verdict};
use engine::session::{Choice, Session};
use tempfile::{TempDir, tempdir};

use super::*;
use crate::clock::{DAY, HOUR, MINUTE};

const AUTO: State = State::Resumed { by: Sender::Auto };
const HELD: State = State::Held(Hold::SuggestMode);

fn record(session: &str, at: Millis, verdict: Verdict, status: State) -> Record {
    let source = Source::Model { cost: Cost { millis: 5, input_tokens: 90, output_tokens: 10 } };
    Record {
        session: session.into(),
        turn: 1,
        job: 1,
        at,
        title: format!("Title of {session}"),
        route: "relay/fast".into(),
        ruling: Some(Ruling { verdict, source, awaits_user: false }),
        state: status,
        rounds_allowed: 2,
        ..Record::default()
    }
}

fn edit(store: &mut Store, session: &str, edit: impl FnOnce(&mut Session)) {
    let id = SessionId::from(session);
    let mut change = store.begin(&id, None).unwrap();
    edit(&mut change.session);
    change.save("1@1", 0).unwrap();
    change.commit().unwrap();
}

fn holding(records: impl IntoIterator<Item = Record>) -> (TempDir, Store, Reader) {
    let dir = tempdir().unwrap();
    let mut store = Store::open(dir.path(), LOCK_PATIENCE).unwrap();
    for record in records {
        edit(&mut store, &record.session.0.clone(), |session| session.records.push(record));
    }
    let reader = Reader::open(dir.path()).unwrap().unwrap();
    (dir, store, reader)
}

fn sessions(reader: &Reader, query: Query) -> Vec<String> {
    reader.page(&query).unwrap().rows.into_iter().map(|row| row.record.session.0).collect()
}

#[test]
fn each_counter_lists_what_it_counts_through_updates_and_pruning() {
    let (_dir, mut store, reader) = holding([
        record("old", 0, Verdict::Continue, AUTO),
        record("clicked", DAY, Verdict::Continue, HELD),
        record("waits", DAY, Verdict::Continue, HELD),
        record("resumed", DAY, Verdict::Continue, AUTO),
        record("done", DAY, Verdict::Finished, State::Closed),
        record("failed", DAY, Verdict::Failed, State::Closed),
        Record {
            state: State::Judging(Default::default()),
            ruling: None,
            ..record("judging", DAY, Verdict::Failed, State::Closed)
        },
    ]);
    edit(&mut store, "clicked", |session| {
        session.records[0].state = State::Resumed { by: Sender::User };
        session.records[0].recovered = Some(true);
    });
    while store.prune(DAY).unwrap() {}

    assert_eq!(reader.stats().unwrap(), Stats { checked: 5, auto_resumed: 1, waiting: 1, finished: 1, failed: 1 });
    assert_eq!(
        reader.total("relay/fast").unwrap(),
        Tally { checked: 5, stalls: 3, failed: 1, resumes: 2, recovered: 1, tokens: 500 }
    );
    for (counter, expected) in [
        (Counter::Checked, &["failed", "done", "resumed", "waits", "clicked"][..]),
        (Counter::AutoResumed, &["resumed"]),
        (Counter::Waiting, &["waits"]),
        (Counter::Finished, &["done"]),
        (Counter::Failed, &["failed"]),
    ] {
        assert_eq!(sessions(&reader, Query { counter: Some(counter), ..Query::default() }), expected);
    }

    while store.prune(2 * DAY).unwrap() {}
    assert_eq!((reader.stats().unwrap(), reader.routes().unwrap()), (Stats::default(), vec![]));
}

#[test]
fn a_day_ends_at_the_users_own_midnight() {
    let midnight = 20 * DAY - 5 * HOUR - 45 * MINUTE;
    let at = [midnight - 1, midnight, midnight + DAY - 1];
    let (_dir, _, reader) = holding(at.map(|at| record(&at.to_string(), at, Verdict::Finished, State::Closed)));
    let days: Vec<_> =
        reader.days("relay/fast", midnight).unwrap().iter().map(|(at, day)| (*at, day.checked)).collect();
    assert_eq!(days[11..], [(midnight - 2 * DAY, 0), (midnight - DAY, 1), (midnight, 2)]);
}

#[test]
fn pages_hold_every_row_once_though_new_ones_arrive() {
    let row = |n: usize| record(&n.to_string(), 0, Verdict::Finished, State::Closed);
    let (_dir, mut store, reader) = holding((0..2 * PAGE_ROWS).map(row));
    let first = reader.page(&Query::default()).unwrap();
    edit(&mut store, "999", |session| session.records.push(row(999)));
    let second = reader.page(&Query { before: first.older, ..Query::default() }).unwrap();

    let ids: Vec<_> = first.rows.iter().chain(&second.rows).map(|row| row.id.0).collect();
    assert_eq!((ids, second.older), ((1..=2 * PAGE_ROWS as i64).rev().collect(), None));
}

#[test]
fn a_search_is_for_text_in_any_letter_case() {
    let saying =
        |session, excerpt: &str| Record { excerpt: excerpt.into(), ..record(session, 0, Verdict::Continue, HELD) };
    let (_dir, _, reader) = holding([saying("a", "ÉTÉ 解析器"), saying("b", "100% of ' OR 1=1 --")]);
    for (search, expected) in [(" été ", &["a"][..]), ("解析", &["a"]), ("%", &["b"]), ("' or 1=1", &["b"]), ("_", &[])]
    {
        assert_eq!(sessions(&reader, Query { search: search.into(), ..Query::default() }), expected, "{search}");
    }
}

#[test]
fn only_the_latest_200_rows_keep_their_exchange() {
    let (_dir, mut store, reader) = holding([]);
    for n in 0..201 {
        let id = SessionId(n.to_string());
        let mut change = store.begin(&id, None).unwrap();
        change.session.records.push(record(&id.0, 0, Verdict::Finished, State::Closed));
        change.save("1@1", 0).unwrap();
        change.keep_exchange(1, &Exchange::default()).unwrap();
        change.commit().unwrap();
    }
    assert_eq!([1, 2, 201].map(|id| reader.exchange(RowId(id)).unwrap().is_some()), [false, true, true]);
}

#[test]
fn pruning_keeps_a_budget_that_is_in_use_and_a_pause() {
    let (_dir, mut store, _) = holding([]);
    edit(&mut store, "spent", |session| session.ledger.budget.resumed = true);
    edit(&mut store, "paused", |session| session.ledger.paused = true);
    edit(&mut store, "idle", |session| session.ledger.budget.request_seq = 7);
    while store.prune(DAY).unwrap() {}
    let is_kept = |id: &str| store.begin(&id.into(), None).unwrap().session != Session::default();
    assert_eq!(["spent", "paused", "idle"].map(is_kept), [true, true, false]);
}

#[test]
fn a_store_from_a_newer_release_is_refused_and_left_untouched() {
    let (dir, mut store, _) = holding([]);
    store.connection.pragma_update(None, "user_version", 99).unwrap();
    assert!(matches!(store.begin(&"s".into(), None), Err(StoreError::TooNew { found: 99 })));
    drop(store);
    let before = fs::read(dir.path().join(FILE_NAME)).unwrap();
    assert!(matches!(Store::open(dir.path(), LOCK_PATIENCE), Err(StoreError::TooNew { found: 99 })));
    assert!(Store::set_aside_if_damaged(dir.path(), 0).is_err());
    assert_eq!(fs::read(dir.path().join(FILE_NAME)).unwrap(), before);
}

#[test]
fn only_a_damaged_store_is_set_aside() {
    let (dir, store, reader) = holding([record("s", 0, Verdict::Continue, HELD)]);
    drop(reader);
    assert_eq!(Store::set_aside_if_damaged(dir.path(), 1).unwrap(), None);

    store.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    let file = dir.path().join(FILE_NAME);
    let damaged = [b"no SQLite header", &fs::read(&file).unwrap()[16..]].concat();
    fs::write(&file, &damaged).unwrap();
    assert!(Store::set_aside_if_damaged(dir.path(), 2).unwrap_or(None).is_none(), "it was moved while it was open");

    drop(store);
    fs::write(&file, &damaged).unwrap();
    let kept = Store::set_aside_if_damaged(dir.path(), 3).unwrap().unwrap();
    assert!(fs::read(&kept).unwrap() == damaged);
    assert_eq!((set_aside_files(dir.path()), inspect(dir.path()).unwrap()), (vec![kept], None));
}

#[test]
fn a_row_with_an_unknown_name_is_kept_and_skipped() {
    let (dir, mut store, reader) = holding(["odd", "plain"].map(|session| record(session, 0, Verdict::Continue, HELD)));
    let rename =
        "UPDATE verdicts SET record = replace(record, 'suggest-mode', 'from-the-future') WHERE session = 'odd'";
    assert_eq!(store.connection.execute(rename, []), Ok(1));

    assert_eq!(sessions(&reader, Query::default()), ["plain"]);
    edit(&mut store, "odd", |session| {
        session.records.push(Record { turn: 2, ..record("odd", 1, Verdict::Continue, HELD) })
    });
    assert_eq!(Store::set_aside_if_damaged(dir.path(), 1).unwrap(), None);
    assert_eq!(inspect(dir.path()).unwrap(), Some(Inspection { version: 3, verdicts: 2, unreadable: 1 }));
}

/// What users stored with a release must open, whole, in every later one.
#[test]
fn the_store_of_release_0_1_0_opens_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/release-0.1.0");
    let dir = tempdir().unwrap();
    fs::copy(fixtures.join(FILE_NAME), dir.path().join(FILE_NAME)).unwrap();
    let mut store = Store::open(dir.path(), LOCK_PATIENCE).unwrap();
    let reader = Reader::open(dir.path()).unwrap().unwrap();

    let rows = reader.page(&Query::default()).unwrap().rows;
    let statuses: Vec<_> =
        rows.iter().rev().map(|row| (row.record.session.0.as_str(), row.record.state.clone())).collect();
    let expected = [
        ("spent", AUTO),
        ("spent", State::Held(Hold::BudgetSpent)),
        ("finished", State::Closed),
        ("paused", State::Held(Hold::Paused)),
    ];
    assert_eq!(statuses, expected);
    assert_eq!(reader.stats().unwrap(), Stats { checked: 4, auto_resumed: 1, waiting: 2, finished: 1, failed: 0 });
    assert_eq!((rows[3].record.title.as_str(), rows[3].record.excerpt.as_str()), ("修解析器", "下面改超时配置："));
    assert!(reader.exchange(rows[3].id).unwrap().unwrap().reply.contains("continue"));
    assert_eq!((rows[0].session_paused, reader.marked().unwrap().len(), reader.all_paused().unwrap()), (true, 1, true));
    assert_eq!(store.unfinished().unwrap().len(), 1);
    assert_eq!(store.begin(&"spent".into(), None).unwrap().session.ledger.budget.rounds(), 1);
}

#[test]
fn a_store_of_format_2_opens_whole() {
    let dir = tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-2");
    fs::copy(fixture.join(FILE_NAME), dir.path().join(FILE_NAME)).unwrap();
    let mut store = Store::open(dir.path(), LOCK_PATIENCE).unwrap();
    let mut load = |id: &str| store.begin(&id.into(), None).unwrap().session.clone();
    let (night, held) = (load("night"), load("held"));

    let job = &night.jobs[0];
    assert_eq!((job.outcome, job.remedies, job.tokens, job.cwd.as_str()), (Outcome::Finished, 3, 3000, "/jobs/parser"));
    let attempts = night.records[0].incidents.iter().flat_map(|incident| &incident.attempts);
    let remedies: Vec<_> = attempts.map(|attempt| attempt.remedy.clone()).collect();
    assert_eq!(remedies, [Remedy::Cut, Remedy::Reroute { to: "relay/backup".into() }, Remedy::Resume]);
    assert_eq!(night.ledger.budget.fallback(), Some("relay/backup"));
    assert_eq!((held.ledger.choice, held.records[0].state.clone()), (Some(Choice::Mode(Mode::Suggest)), HELD));
}

#[test]
fn a_store_of_format_3_opens_whole() {
    let dir = tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-3");
    fs::copy(fixture.join(FILE_NAME), dir.path().join(FILE_NAME)).unwrap();
    let mut store = Store::open(dir.path(), LOCK_PATIENCE).unwrap();
    assert_eq!(inspect(dir.path()).unwrap().unwrap().unreadable, 0);
    let jobs = Reader::open(dir.path()).unwrap().unwrap().jobs(0, 100, &mut Default::default()).unwrap();
    let job = &jobs[0];
    assert_eq!((jobs.len(), job.outcome, job.proof.verified, job.proof.files.len()), (3, Outcome::NeedsYou, true, 3));
    assert!(job.pending[0].step().unwrap().command.contains("push --force"));
    let night = store.begin(&job.session, None).unwrap().session.clone();
    assert!(night.ledger.gate.is_on && night.records[1].state == State::Held(Hold::Pending));
}

#[test]
fn an_earlier_format_is_read_without_being_touched_and_as_its_migration_leaves_it() {
    for (fixture, version) in [("release-0.1.0", 1), ("format-2", 2)] {
        let (dir, fixtures) = (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures"));
        fs::copy(fixtures.join(fixture).join(FILE_NAME), dir.path().join(FILE_NAME)).unwrap();
        let read = || {
            let reader = Reader::open(dir.path()).unwrap().unwrap();
            let jobs = reader.jobs(0, 100, &mut Default::default()).unwrap();
            assert!(!jobs.is_empty() && jobs.iter().all(|job| !reader.records_of(job).unwrap().is_empty()));
            (jobs, reader.page(&Query::default()).unwrap(), reader.stats().unwrap(), reader.marked().unwrap())
        };
        let (before, inspection) = (read(), inspect(dir.path()).unwrap().unwrap());
        assert_eq!((inspection.version, inspection.unreadable), (version, 0));
        drop(Store::open(dir.path(), LOCK_PATIENCE).unwrap());
        assert_eq!((read(), inspect(dir.path()).unwrap().unwrap()), (before, Inspection { version: 3, ..inspection }));
    }
}

#[test]
fn a_secret_that_an_earlier_release_stored_stays_whole_and_is_masked_when_it_is_read() {
    let url = format!("postgres://app:{}@db.invalid/shop", "hunter2".repeat(2));
    let (_dir, mut store, reader) =
        holding([Record { excerpt: url.clone(), ..record("s", 0, Verdict::Continue, HELD) }]);
    assert_eq!(reader.attention().unwrap()[0].record.excerpt, "postgres://app:[masked]@db.invalid/shop");
    assert_eq!(store.begin(&"s".into(), None).unwrap().session.records[0].excerpt, url);
}
