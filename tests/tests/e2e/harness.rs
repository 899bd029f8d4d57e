//! What the other tests take for granted about DSH, shown without the guard.

use e2e::{Dsh, Home, Host, Reply};

async fn a_stall_stays_stalled(host: Host) {
    let mut dsh = Dsh::boot(Home::bare(host, "web").await).await;
    let session = dsh.play([Reply::step(1), Reply::stall()]).await;
    assert_eq!(session.turns_ended(1).await.endings(), ["completed"]);
    assert!(session.script.worker_asked(2).await.text().contains("noted 1"), "the test plugin's tool runs");

    session.command("/start-job").await;
    session.command("/finish-job-quietly").await;
    session.select_model("other").await;
    session.play([Reply::http_error(500).on_every_attempt()]).await;
    assert_eq!(session.turns_ended(2).await.endings(), ["completed", "error"]);
    assert_eq!(session.script.worker_asked(3).await.model, "other");

    dsh.reboot().await;
    let log = session.log().await;
    assert_eq!((log.endings().len(), log.resumes().len()), (2, 0));
}

#[tokio::test]
async fn without_the_guard_a_stall_stays_stalled_on_0_2_1() {
    a_stall_stays_stalled(Host::V0_2_1).await;
}

#[tokio::test]
async fn without_the_guard_a_stall_stays_stalled_on_0_1_5() {
    a_stall_stays_stalled(Host::V0_1_5).await;
}

#[tokio::test]
async fn without_the_guard_a_stall_stays_stalled_on_0_1_0() {
    a_stall_stays_stalled(Host::V0_1_0).await;
}

#[tokio::test]
async fn without_the_guard_a_headless_task_ends_on_its_stall() {
    let home = Home::bare(Host::default(), "headless").await;
    let script = home.model.script();
    script.worker([Reply::stall()]);
    let run = home.run_task(&script.tagged("Fix the parser.")).finished().await;
    assert!(run.status.success(), "{run:#?}");
    assert_eq!(run.stdout.trim(), Reply::STALL);
}
