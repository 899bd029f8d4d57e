//! The runtime on a real store that fails, with the test as its host.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::{fs, thread};

use app::handle::{Answer, PanelError};
use engine::ending::{Closing, EndReason, Ending, Standing};
use engine::history::{Query, Row};
use engine::record::{Click, Hold, State};
use engine::session::{HostAction, HostEvent, Inquiry, SendResult, TimerEvent};
use serde_json::{Value, json};
use tempfile::tempdir;

use super::*;
use crate::store::{self, Reader};

const PATIENCE: Duration = Duration::from_secs(60);

struct Child {
    runtime: Arc<Runtime>,
    lines: Receiver<FromChild>,
    failure: Receiver<()>,
    tokio: tokio::runtime::Runtime,
}

impl Child {
    fn start(dir: &Path, config: Value) -> Self {
        let child = Self::under(std::process::id(), dir, config);
        child.said_so_far();
        child
    }

    fn under(host_pid: u32, dir: &Path, mut config: Value) -> Self {
        let (input, output) = std::io::pipe().unwrap();
        let ((line, lines), (failed, failure)) = (channel(), channel());
        thread::spawn(move || {
            BufReader::new(input).lines().for_each(|json| _ = line.send(serde_json::from_str(&json.unwrap()).unwrap()));
        });
        config["watchRoutes"] = json!(["relay/worker"]);
        let init = Init { protocol: 0, config, data_dir: dir.into(), secret: "".into(), host_pid };
        let tokio = tokio::runtime::Runtime::new().unwrap();
        let runtime = tokio.block_on(async { Runtime::start(&init, Host::new(output), move || _ = failed.send(())) });
        Self { runtime, lines, failure, tokio }
    }

    fn stalls(&self, session: &str) {
        let closing = Closing { text: "The first half of".into(), ..Closing::default() };
        let (session, route) = (session.into(), "relay/worker".into());
        let ending = Ending {
            standing: Standing { session, turn: 1, route, ..Standing::default() },
            reason: EndReason::MaxTokens,
            closing,
            ..Ending::default()
        };
        self.runtime.receive(ToChild::TurnEnd { ending: Box::new(ending) });
    }

    fn next_line(&self) -> FromChild {
        self.lines.recv_timeout(PATIENCE).expect("the child says something")
    }

    /// All that it says before it answers a ping.
    fn said_so_far(&self) -> Vec<FromChild> {
        self.runtime.receive(ToChild::Ping);
        std::iter::repeat_with(|| self.next_line()).take_while(|line| *line != FromChild::Pong).collect()
    }

    /// Waits until that many endings are settled, and gives the number of resumes that were sent meanwhile.
    fn resumes_until_settled(&self, mut endings: usize) -> usize {
        let mut resumes = 0;
        while endings > 0 {
            match self.next_line() {
                FromChild::Act { action: HostAction::Settled { .. }, .. } => endings -= 1,
                FromChild::Act { action: HostAction::Resume(_), .. } => resumes += 1,
                _ => {}
            }
        }
        resumes
    }

    fn on_worker<T: Send + 'static>(&self, job: impl FnOnce(&mut Worker) -> T + Send + 'static) -> T {
        self.tokio.block_on(self.runtime.on_worker(job)).unwrap()
    }

    fn click(&self, row: &Row, click: Click) -> Answer<()> {
        let id = row.id;
        self.on_worker(move |worker| worker.click(id, click, None).map(drop).map_err(PanelError::from))
    }
}

fn rows(dir: &Path) -> Vec<Row> {
    Reader::open(dir).unwrap().unwrap().page(&Query::default()).unwrap().rows
}

/// Until it is dropped.
fn lock(dir: &Path) -> rusqlite::Connection {
    let store = rusqlite::Connection::open(dir.join(store::FILE_NAME)).unwrap();
    store.execute_batch("BEGIN IMMEDIATE").unwrap();
    store
}

#[test]
fn a_countdown_that_is_cancelled_or_paused_while_the_store_is_locked_sends_nothing() {
    type Stop = fn(&Child, &Row) -> Answer<()>;
    let stops: [(Stop, _); 2] = [
        (|child, row| child.click(row, Click::Cancel), Hold::Cancelled),
        (|child, _| child.on_worker(|worker| worker.pause(None, true).map_err(PanelError::from)), Hold::Paused),
    ];
    for (stop, hold) in stops {
        let dir = tempdir().unwrap();
        let child = Child::start(dir.path(), json!({ "mode": "auto-continue", "graceMs": 600_000 }));
        child.stalls("s");
        child.said_so_far();
        let locked = lock(dir.path());
        child.on_worker(|worker| worker.handle("s".into(), TimerEvent::Due(1)));
        assert_eq!(stop(&child, &rows(dir.path())[0]), Ok(()));
        drop(locked);
        assert_eq!((child.resumes_until_settled(1), rows(dir.path())[0].record.state.clone()), (0, State::Held(hold)));
    }
}

#[test]
fn endings_that_come_while_the_store_is_locked_stay_unsettled_and_none_is_lost() {
    let dir = tempdir().unwrap();
    let child = Child::start(dir.path(), json!({}));
    child.stalls("first");
    child.resumes_until_settled(1);
    let (row, locked) = (rows(dir.path()).remove(0), lock(dir.path()));

    (0..700).for_each(|session| child.stalls(&session.to_string()));
    for _ in 0..12 {
        assert!(matches!(child.click(&row, Click::Continue), Err(PanelError::Store(_))));
    }
    assert!(child.said_so_far().iter().all(|line| matches!(line, FromChild::Release { .. })));
    drop(locked);
    assert_eq!(child.resumes_until_settled(700), 0);
    assert_eq!(Reader::open(dir.path()).unwrap().unwrap().stats().unwrap().waiting, 701);
}

#[test]
fn two_guards_both_move_to_the_new_store_when_theirs_is_deleted_or_cut_short() {
    let mishaps: [fn(&Path); 2] = [
        |file| fs::remove_file(file).unwrap(),
        |file| fs::File::options().write(true).open(file).unwrap().set_len(50).unwrap(),
    ];
    for (mishap, is_deleted) in mishaps.into_iter().zip([true, false]) {
        let dir = tempdir().unwrap();
        let [one, other] =
            [(); 2].map(|()| Child::start(dir.path(), json!({ "mode": "auto-continue", "autoRounds": 0 })));
        other.stalls("old");
        other.resumes_until_settled(1);
        let old_row = rows(dir.path()).remove(0);
        if !is_deleted {
            [&one, &other].iter().for_each(|child| child.on_worker(Worker::rest));
        }
        mishap(&dir.path().join(store::FILE_NAME));

        one.stalls("new");
        one.resumes_until_settled(1);
        assert_eq!(other.click(&old_row, Click::Continue), Err(PanelError::NotFound));
        one.on_worker(|worker| worker.pause(None, true).map_err(PanelError::from)).unwrap();
        other.stalls("later");
        assert_eq!(other.resumes_until_settled(1), 0);
        let statuses: Vec<_> = rows(dir.path()).iter().map(|row| row.record.state.clone()).collect();
        assert_eq!(statuses, [State::Held(Hold::Paused), State::Held(Hold::BudgetSpent)]);
        assert_eq!(store::set_aside_files(dir.path()).is_empty(), is_deleted);
    }
}

#[test]
fn a_host_that_dies_between_a_resume_and_its_turn_is_asked_about_that_turn() {
    let (dir, config) = (tempdir().unwrap(), json!({ "mode": "overnight" }));
    // No process has this id.
    let dying = Child::under(4_194_304, dir.path(), config.clone());
    dying.stalls("s");
    dying.on_worker(|worker| worker.handle("s".into(), HostEvent::Answered(1, SendResult::Sent)));
    assert_eq!(dying.resumes_until_settled(1), 1);

    let inquiry = Inquiry { turn: 2, host_died: true, host_quit: false };
    let asked = FromChild::Act { session: "s".into(), action: HostAction::Inspect { inquiry } };
    assert!(Child::under(std::process::id(), dir.path(), config).said_so_far().contains(&asked));
}

#[test]
fn a_worker_that_panics_is_reported_so_that_the_process_can_end() {
    let dir = tempdir().unwrap();
    let child = Child::start(dir.path(), json!({}));
    assert_eq!(child.tokio.block_on(child.runtime.on_worker(|_| panic!("on purpose"))), None::<()>);
    assert_eq!(child.failure.recv_timeout(PATIENCE), Ok(()));
}
