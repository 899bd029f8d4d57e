//! A night in under a minute: one job that stalls, hangs, loops and loses its relay.

use std::time::Duration;

use e2e::{Dsh, Reply, Session};
use engine::record::State;
use engine::text::{Lang, for_terminal};
use serde_json::{Value, json};

pub const REQUEST: &str = "Write the five modules of the importer.";

/// What the demo's row needs for this. The mode is set for the one session.
pub fn settings() -> Value {
    json!({ "hangSeconds": 4, "fallbackRoutes": ["mock/other"] })
}

/// Prints each remedy as it is applied, and then the job's outcome.
pub async fn play(dsh: &Dsh, session: &Session) {
    let write = |module: &str| {
        let file = json!({ "file_path": format!("{module}.rs"), "content": format!("//! The importer's {module}.\n") });
        Reply::call("write", file).after(Duration::from_millis(400))
    };
    session.script.worker([
        write("lexer"),
        Reply::stall_with("The lexer is written. Now let me write the parser:"),
        write("parser"),
        Reply::text("Next comes the").then_hang(),
        write("checker"),
        Reply::text("Let me check the checker once more. ".repeat(300)).in_pieces(36, Duration::from_millis(20)),
        write("loader"),
        Reply::http_error(503).saying("No upstream is available.").on_every_attempt(),
        write("report"),
        Reply::text("All five modules are written."),
    ]);
    session.command("/guard overnight").await;
    session.prompt(REQUEST).await;

    let mut printed = 0;
    loop {
        tokio::time::sleep(Duration::from_millis(200)).await;
        let rows = dsh.guard().rows(session).await;
        for incident in rows.iter().flat_map(|row| &row.record.incidents).skip(printed) {
            let remedies: Vec<_> =
                incident.attempts.iter().map(|tried| tried.remedy.words(tried.at, Lang::En)).collect();
            println!("  {} → {}", for_terminal(&incident.trouble.words(Lang::En)), remedies.join(", "));
            printed += 1;
        }
        if rows.last().is_some_and(|row| matches!(row.record.state, State::Closed | State::Held(_))) {
            break;
        }
    }
    println!("  {}", session.command("/guard").await.lines().last().unwrap_or_default());
}
