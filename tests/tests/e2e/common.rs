//! What the tests of several topics say alike.

use e2e::guard::Row;
use e2e::{Dsh, Gate, Reply, Session};
use engine::record::{Sender, State};

pub const AUTO_RESUMED: State = State::Resumed { by: Sender::Auto };
pub const CONTINUED: State = State::Resumed { by: Sender::User };

/// A call that a relay failed to parse, and passed on as text.
pub const LEAKED_CALL: &str = "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"read\">\n\
    <｜DSML｜parameter name=\"path\" string=\"true\">src/parser.rs</｜DSML｜parameter>\n</｜DSML｜invoke>";

/// Turns that each get something done and then stall, so that only the budget can end them.
pub fn working_stalls(turns: u32) -> impl Iterator<Item = Reply> {
    (1..=turns).flat_map(|turn| [Reply::step(turn), Reply::stall_with(format!("Now let me patch file {turn}:"))])
}

/// A stall that the judge has been asked about. It answers `continue` when the gate opens.
pub async fn stall_being_judged(dsh: &Dsh) -> (Session, Gate) {
    let gate = Gate::default();
    let session = dsh.play_judged([Reply::stall()], [Reply::verdict("continue").held_by(&gate)]).await;
    session.script.judge_asked(1).await;
    dsh.guard().row_when(&session, 1, |record| matches!(record.state, State::Judging(_))).await;
    (session, gate)
}

/// Asserts that the first turn was resumed, once, and that the second finished. Gives the first row and the resume.
pub async fn resumed_once(dsh: &Dsh, session: &Session) -> (Row, String) {
    let guard = dsh.guard();
    guard.expect(session, 1, AUTO_RESUMED).await;
    guard.expect(session, 2, State::Closed).await;
    let mut resumes = session.resumes().await;
    assert_eq!(resumes.len(), 1, "{resumes:#?}");
    (guard.settled(session, 1).await, resumes.remove(0))
}

/// Asserts that the first turn came to `status`, and that nothing was sent.
pub async fn not_resumed(dsh: &Dsh, session: &Session, status: State) -> Row {
    let row = dsh.guard().expect(session, 1, status).await;
    assert_eq!(session.resumes().await, [""; 0]);
    row
}

/// Asserts that the guard took no notice of the first turn. `witness` must play a later turn that gets a row: the
/// guard takes endings in order, so that row shows that it has seen this one.
pub async fn ignored(dsh: &Dsh, session: &Session, witness: impl Future<Output = Session>) {
    session.turns_ended(1).await;
    dsh.guard().settled(&witness.await, 1).await;
    assert_untouched(dsh, session).await;
}

pub async fn assert_untouched(dsh: &Dsh, session: &Session) {
    assert_eq!(dsh.guard().rows(session).await, []);
    assert_eq!(session.script.judge_requests().len(), 0, "the judge was asked");
    assert_eq!(session.resumes().await, [""; 0]);
}

/// Who gave the verdict, by the name that is stored.
pub fn source(record: &engine::record::Record) -> String {
    let source = serde_json::json!(record.ruling.as_ref().expect("a ruling").source);
    source.as_object().and_then(|map| map.keys().next()).map_or_else(|| "rule".to_owned(), String::clone)
}

/// An ending that waits for background work, and that the unscripted judge calls a stall.
pub fn waits_for_work() -> Reply {
    Reply::stall_with("The build runs in the background, and I am waiting for it to end.")
}

pub fn bash(command: &str) -> Reply {
    Reply::call("bash", serde_json::json!({ "command": command, "description": "Run it" }))
}

pub fn write(path: &str, content: &str) -> Reply {
    Reply::call("write", serde_json::json!({ "file_path": path, "content": content }))
}

pub fn down() -> Reply {
    Reply::http_error(503).on_every_attempt()
}

/// In the order in which they were asked.
pub fn models(session: &Session) -> Vec<String> {
    let mut models: Vec<_> = session.script.worker_requests().into_iter().map(|request| request.model).collect();
    models.dedup();
    models
}

/// A step of about 5 kB, in which nothing repeats.
pub fn long_step(seed: u64) -> Reply {
    let mut random = fastrand::Rng::with_seed(seed);
    Reply::step((0..5000).map(|place| if place % 6 == 5 { ' ' } else { random.lowercase() }).collect::<String>())
}
