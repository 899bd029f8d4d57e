//! `make run`: real DSH in a throwaway home, with the guard and a scripted flaky model.

mod flaky;
mod night;
mod verdicts;

use e2e::{Dsh, Home, Host, Session};
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use crate::verdicts::Printer;

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    // Leaving `serve` drops DSH, which ends it with all that it started and deletes the home.
    tokio::select! {
        stderr = serve() => return Err(std::io::Error::other(format!("DSH exited:\n{stderr}"))),
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        _ = hangup.recv() => return Ok(()),
    }
    println!("\nStopped DSH and deleted its home.");
    Ok(())
}

/// Returns only if DSH exits, with what it wrote to stderr.
async fn serve() -> String {
    let home = Home::guarded(Host::default(), "web", night::settings()).await;
    println!("Starting DSH {}. Its throwaway home is {}", home.host.version(), home.path().display());
    home.write_offline_rows([]);
    home.model.improvise(flaky::model());
    let dsh = Dsh::boot(home).await;
    let (guard, mut printer) = (dsh.guard(), Printer::default());
    guard.ready().await;
    println!("The guard watches mock/worker, asks mock/judge, and resumes by itself. Both models are scripted.");

    for (heading, request, turns) in
        [("A job that stalls", flaky::STALLING_REQUEST, 2), ("A job that finishes", flaky::FINISHING_REQUEST, 1)]
    {
        println!("\n{heading}: \"{request}\"");
        let session = new_session(&dsh).await;
        session.prompt_untagged(request).await;
        for turn in 1..=turns {
            printer.print(&guard.settled(&session, turn).await);
        }
    }

    println!("\nA night, with `{}`: \"{}\"", night::FINISH_LINE, night::REQUEST);
    let session = new_session(&dsh).await;
    night::play(&dsh, &session).await;
    printer.pass_over(&guard.rows(&session).await);

    let api = dsh.api();
    println!("\nDSH:    {}", api.login_url);
    println!("Panel:  {}/stall-guard/jobs  (open DSH's URL first, which logs you in)", api.origin);
    println!("\nType anything in DSH, in English or Chinese: the model stalls in a different way each time.");
    println!("Press Ctrl-C to stop.\n");
    while dsh.is_running() {
        printer.print_news(&guard).await;
        tokio::time::sleep(std::time::Duration::from_millis(500)).await;
    }
    dsh.stderr()
}

/// In a workspace, without which DSH's web UI takes no prompt.
async fn new_session(dsh: &Dsh) -> Session {
    let api = dsh.api();
    let made = api.call("workspace/create", json!({ "path": dsh.home.workspace() })).await;
    let created = api.call("session/create", json!({ "workspaceId": made["workspace"]["workspaceId"] })).await;
    dsh.adopt(created["sessionId"].as_str().expect("the new session's id"))
}
