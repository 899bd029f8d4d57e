//! The guard's own process fails.

use e2e::until;
use engine::record::Sender;

use super::*;
use crate::common::{CONTINUED, not_resumed, stall_being_judged};

async fn continues_once(dsh: &Dsh, session: &Session, row: Row) {
    dsh.guard().resume(row.id).await.expect("Continue works");
    dsh.guard().expect(session, 1, CONTINUED).await;
    dsh.guard().expect(session, 2, State::Closed).await;
    assert_eq!(session.resumes().await.len(), 1);
}

async fn counting_down(dsh: &Dsh) -> (Session, Row) {
    let session = dsh.play([Reply::stall()]).await;
    let is_scheduled = |record: &engine::record::Record| matches!(record.state, State::Scheduled(_));
    let row = dsh.guard().row_when(&session, 1, is_scheduled).await;
    (session, row)
}

#[tokio::test]
async fn a_child_killed_while_judging_or_counting_down_leaves_the_row_waiting_for_continue() {
    let dsh = Dsh::start(one_round()).await;
    let witness = Witness::play(&dsh).await;

    let (session, gate) = stall_being_judged(&dsh).await;
    kill_child(&dsh).await;
    until("the dead child's call to be aborted", async || session.script.judge_requests()[0].closed_at()).await;
    gate.open();
    continues_once(&dsh, &session, not_resumed(&dsh, &session, State::Held(Hold::Restarted)).await).await;

    dsh.guard().save(json!({ "graceMs": 600_000 })).await.unwrap();
    let (session, _) = counting_down(&dsh).await;
    kill_child(&dsh).await;
    continues_once(&dsh, &session, not_resumed(&dsh, &session, State::Held(Hold::Restarted)).await).await;

    dsh.guard().save(json!({ "graceMs": 0 })).await.unwrap();
    witness.assert_unharmed(&dsh).await;
}

#[tokio::test]
async fn a_child_killed_while_sending_sends_no_second_resume_and_its_round_stays_spent() {
    // The relay holds back the child's resumes while `hold` exists.
    let relay = r#"exec > >(while IFS= read -r line; do
        if [[ -e hold && $line == *'"expectTurn"'* ]]; then
            : >held; while [[ -e hold ]]; do sleep 0.05; done
            [[ -e drop ]] && continue
        fi
        printf '%s\n' "$line"; done)"#;
    let dsh = start_wrapped(relay).await;
    let witness = Witness::play(&dsh).await;
    let flag = |name: &str| dsh.home.workspace().join(name);
    let sending = async || {
        fs::write(flag("hold"), "").unwrap();
        let session = dsh.play(working_stalls(2)).await;
        until("the resume to be on its way", async || fs::remove_file(flag("held")).ok()).await;
        let state = dsh.guard().rows(&session).await.remove(0).record.state;
        assert!(matches!(state, State::Sending { plan, .. } if plan.by == Sender::Auto));
        (session, dsh.child_pid().unwrap())
    };

    // The resume reaches DSH, and the answer never reaches the child.
    let (session, child) = sending().await;
    process::signal(child, Signal::SIGSTOP);
    fs::remove_file(flag("hold")).unwrap();
    session.turns_ended(2).await;
    kill_child(&dsh).await;
    dsh.guard().expect(&session, 2, State::Held(Hold::BudgetSpent)).await;
    assert!(dsh.guard().resume(dsh.guard().settled(&session, 1).await.id).await.is_err());
    assert_eq!(session.resumes().await.len(), 1);

    // The resume never reaches DSH.
    let (session, child) = sending().await;
    fs::write(flag("drop"), "").unwrap();
    process::signal(child, Signal::SIGKILL);
    fs::remove_file(flag("hold")).unwrap();
    dsh.child_replaced(Some(child)).await;
    let row = not_resumed(&dsh, &session, State::Held(Hold::Restarted)).await;
    dsh.guard().resume(row.id).await.expect("Continue works");
    dsh.guard().expect(&session, 2, State::Held(Hold::BudgetSpent)).await;
    assert_eq!(session.resumes().await.len(), 1);

    witness.assert_unharmed(&dsh).await;
}

#[tokio::test]
async fn a_child_that_hangs_is_replaced_and_the_ending_that_it_missed_is_resumed_once() {
    let dsh = Dsh::start(one_round()).await;
    let witness = Witness::play(&dsh).await;
    let child = dsh.child_pid().unwrap();
    process::signal(child, Signal::SIGSTOP);

    let session = dsh.play([Reply::stall()]).await;
    assert_eq!(session.turns_ended(1).await.endings()[0], "completed");
    dsh.child_replaced(Some(child)).await;
    assert!(!process::is_alive(child));
    resumed_once(&dsh, &session).await;
    witness.assert_unharmed(&dsh).await;
}

#[tokio::test]
async fn a_child_that_crashes_at_every_start_is_retried_ever_more_slowly_while_dsh_works() {
    let dsh = start_wrapped("if [[ -e crash ]]; then date +%s%3N >>crash; exit 3; fi").await;
    let witness = Witness::play(&dsh).await;
    let crashes = dsh.home.workspace().join("crash");
    fs::write(&crashes, "").unwrap();
    process::signal(dsh.child_pid().unwrap(), Signal::SIGKILL);

    let session = dsh.play([Reply::stall()]).await;
    assert_eq!(session.turns_ended(1).await.endings(), ["completed"]);
    let starts = || fs::read_to_string(&crashes).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    let has_slowed = |starts: &Vec<i64>| starts.len() > 2 && starts.windows(2).any(|pair| pair[1] - pair[0] >= 1000);
    let starts = until("a second between two starts", async || Some(starts()).filter(has_slowed)).await;
    assert!(starts.len() < 10, "{starts:?}");
    assert!(dsh.guard().call::<Value>("overview", json!({})).await.is_err());

    fs::remove_file(crashes).unwrap();
    resumed_once(&dsh, &session).await;
    witness.assert_unharmed(&dsh).await;
}

#[tokio::test]
async fn a_malformed_or_oversized_line_in_either_direction_harms_nothing() {
    let junk = r#"junk() {
            printf '%s\n' 'not JSON' '' null '[]' '{"type":7}' '{"type":"unheard-of","id":1}' '{"type":"resume"}'
            printf '{"type":"turn_end","text":"\xff\xfe\n'; head -c 40000000 /dev/zero | tr '\0' x; echo
        }
        if rm junk 2>/dev/null; then
            junk; exec < <(IFS= read -r first; printf '%s\n' "$first"; junk; : >sent; exec cat)
        fi"#;
    let dsh = start_wrapped(junk).await;
    let witness = Witness::play(&dsh).await;
    fs::write(dsh.home.workspace().join("junk"), "").unwrap();
    kill_child(&dsh).await;
    let child = dsh.child_pid();
    until("the junk to be read", async || dsh.home.workspace().join("sent").exists().then_some(())).await;
    witness.assert_unharmed(&dsh).await;
    assert_eq!(dsh.child_pid(), child);
}
