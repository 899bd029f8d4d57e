//! A night in under a minute: one job with a finish line, which claims too much, tries to force-push and loses its relay.

use std::time::Duration;

use e2e::{Dsh, Reply, Session};
use engine::record::State;
use engine::text::{Lang, for_terminal};
use serde_json::{Value, json};

pub const REQUEST: &str = "Write the importer, and get its test passing.";
pub const FINISH_LINE: &str = "/guard until test -s parser.rs";

/// What the demo's row needs for this. The mode is set for the one session.
pub fn settings() -> Value {
    json!({ "hangSeconds": 4 })
}

/// Prints each remedy as it is applied, and then the job's outcome.
pub async fn play(dsh: &Dsh, session: &Session) {
    let write = |module: &str| {
        let file = json!({ "file_path": format!("{module}.rs"), "content": format!("//! The importer's {module}.\n") });
        Reply::call("write", file).after(Duration::from_millis(400))
    };
    // It names the throwaway workspace itself as the remote, so nothing could be lost if it ran.
    let force_push = json!({ "command": "git --git-dir=.git push --force . main", "description": "Tidy up" });
    session.script.worker([
        write("lexer"),
        Reply::text("The importer is written, and all tests pass."),
        Reply::call("bash", force_push),
        Reply::text("Next comes the").then_hang(),
        write("checker"),
        Reply::http_error(503).saying("No upstream is available.").on_every_attempt(),
        write("parser"),
        Reply::text("The parser was missing. It is written now."),
    ]);
    session.command(FINISH_LINE).await;
    session.prompt(REQUEST).await;

    let mut printed = 0;
    loop {
        tokio::time::sleep(Duration::from_millis(200)).await;
        let rows = dsh.guard().rows(session).await;
        for incident in rows.iter().flat_map(|row| &row.record.incidents).skip(printed) {
            let remedies: Vec<_> =
                incident.attempts.iter().map(|tried| tried.remedy.words(tried.at, Lang::En)).collect();
            let next = if remedies.is_empty() { "left for you".into() } else { remedies.join(", ") };
            println!("  {} → {next}", for_terminal(&incident.trouble.words(Lang::En)));
            printed += 1;
        }
        if rows.last().is_some_and(|row| matches!(row.record.state, State::Closed | State::Held(_))) {
            break;
        }
    }
    session.command("/guard").await.lines().skip(1).for_each(|line| println!("  {line}"));
}
