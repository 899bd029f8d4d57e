//! The store cannot be written, or cannot be trusted.

use e2e::guard::Notice;
use e2e::until;

use super::*;
use crate::common::{not_resumed, stall_being_judged};

fn is_failing(notice: &Notice) -> bool {
    matches!(notice, Notice::StoreFailing { .. })
}

/// Asserts that nothing is sent between `block` and `unblock`, and that the guard works again afterwards.
async fn assert_outage_sends_nothing(dsh: &Dsh, block: impl AsyncFnOnce(), unblock: impl AsyncFnOnce()) {
    let witness = Witness::play(dsh).await;
    let (being_judged, gate) = stall_being_judged(dsh).await;
    let child = dsh.child_pid();

    block().await;
    gate.open();
    dsh.guard().notice(is_failing).await;
    let ended_meanwhile = dsh.play([Reply::stall()]).await;
    ended_meanwhile.turns_ended(1).await;
    let refusal = dsh.guard().resume(witness.rows[1].id).await;
    assert!(matches!(refusal, Err(e2e::guard::PanelError::Store(_))), "{refusal:?}");
    assert_eq!(witness.session.resumes().await.len(), 1);
    for session in [&being_judged, &ended_meanwhile] {
        assert_eq!(session.resumes().await, [""; 0]);
    }

    unblock().await;
    witness.assert_unharmed(dsh).await;
    for session in [&being_judged, &ended_meanwhile] {
        let row = dsh.guard().settled(session, 1).await;
        assert!(row.record.is_waiting() || row.record.state == AUTO_RESUMED, "{row:#?}");
        assert_eq!(session.resumes().await.len(), usize::from(row.record.state == AUTO_RESUMED));
    }
    until("the notice to go", async || (!dsh.guard().overview().await.notices.iter().any(is_failing)).then_some(()))
        .await;
    assert_eq!(dsh.child_pid(), child);
}

#[tokio::test]
async fn nothing_is_sent_while_the_store_is_locked() {
    let dsh = Dsh::start(one_round()).await;
    let store = open_store(&dsh);
    let run = async |sql| store.execute_batch(sql).unwrap();
    assert_outage_sends_nothing(&dsh, async || run("BEGIN IMMEDIATE").await, async || run("ROLLBACK").await).await;
}

#[tokio::test]
async fn nothing_is_sent_while_the_disk_is_full() {
    // With the signal ignored, a write past the limit on file size fails as one to a full disk does, stderr's too.
    let dsh = start_wrapped("trap '' XFSZ").await;
    let child = dsh.child_pid().unwrap().to_string();
    let limit = async |bytes: &str| {
        let run = dsh.home.spawn("prlimit", &["--pid", &child, &format!("--fsize={bytes}:")]).finished().await;
        assert!(run.status.success(), "{run:#?}");
    };
    assert_outage_sends_nothing(&dsh, async || limit("0").await, async || limit("unlimited").await).await;
}

/// Runs `change` on the store while no child has it open, and starts a new child.
async fn with_guard_unloaded(dsh: &Dsh, change: impl FnOnce()) {
    let child = dsh.child_pid().unwrap();
    dsh.home.write_patch("- {id: stall-guard, disabled: true}");
    until("the child to exit", async || (!process::is_alive(child)).then_some(())).await;
    open_store(dsh).execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    change();
    dsh.reconfigure(json!({ "autoRounds": 3 })).await;
}

#[tokio::test]
async fn a_damaged_store_is_set_aside_and_a_session_that_was_resumed_waits_for_its_next_human_message() {
    let dsh = Dsh::start(json!({ "autoRounds": 2 })).await;
    let (file, gate) = (dsh.home.data_dir().join("guard.db"), e2e::Gate::default());
    let session = dsh.play([Reply::stall(), Reply::step(1), Reply::stall_with("Next:").held_by(&gate)]).await;
    dsh.guard().expect(&session, 1, AUTO_RESUMED).await;

    let mut damaged = Vec::new();
    with_guard_unloaded(&dsh, || {
        damaged = fs::read(&file).unwrap();
        damaged[..16].fill(b'?');
        fs::write(&file, &damaged).unwrap();
    })
    .await;
    let notice = dsh.guard().notice(|notice| matches!(notice, Notice::StoreSetAside { .. })).await;
    let Notice::StoreSetAside { path } = notice else { unreachable!() };
    assert!(fs::read(path).unwrap() == damaged, "the damaged store was changed");

    gate.open();
    dsh.guard().expect(&session, 2, State::Held(Hold::BudgetLost)).await;
    assert_eq!(session.resumes().await.len(), 1);
    session.play([Reply::stall()]).await;
    dsh.guard().expect(&session, 3, AUTO_RESUMED).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;
}

#[tokio::test]
async fn a_store_from_a_newer_release_is_left_untouched_and_the_guard_says_so() {
    let dsh = Dsh::start(json!({ "mode": "suggest" })).await;
    let file = dsh.home.data_dir().join("guard.db");
    not_resumed(&dsh, &dsh.play([Reply::stall()]).await, State::Held(Hold::SuggestMode)).await;

    let mut newer = Vec::new();
    with_guard_unloaded(&dsh, || {
        open_store(&dsh).pragma_update(None, "user_version", 999).unwrap();
        newer = fs::read(&file).unwrap();
    })
    .await;
    dsh.guard().notice(|notice| matches!(notice, Notice::StoreTooNew { .. })).await;
    dsh.said("newer").await;
    let session = dsh.play([Reply::stall(), Reply::done()]).await;
    session.turns_ended(1).await;
    session.prompt("Is it done?").await;
    assert_eq!(session.turns_ended(2).await.resumes(), [""; 0]);

    dsh.stop().await;
    assert_eq!(session.script.judge_requests().len(), 0);
    assert!(fs::read(&file).unwrap() == newer, "the newer store was changed");
}

#[tokio::test]
async fn a_store_that_is_read_only_at_the_start_is_used_once_it_is_writable() {
    // Root writes whatever the permissions say, unless it gives that up.
    let dsh = start_wrapped("((EUID)) || real=\"setpriv --bounding-set=-dac_override $real\"").await;
    let (witness, file) = (Witness::play(&dsh).await, dsh.home.data_dir().join("guard.db"));
    let set_mode = |mode| fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o400);
    kill_child(&dsh).await;
    let session = dsh.play([Reply::stall()]).await;
    dsh.guard().notice(is_failing).await;
    set_mode(0o600);
    resumed_once(&dsh, &session).await;
    witness.assert_unharmed(&dsh).await;
}
