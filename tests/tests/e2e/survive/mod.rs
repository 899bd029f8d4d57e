//! Things that die, hang, fill up or are edited while the guard works.

mod child;
mod host;
mod patch_files;
mod store;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use e2e::guard::Row;
use e2e::{Dsh, Home, Host, Reply, Session, Signal, process};
use engine::record::{Hold, State};
use serde_json::{Value, json};

use crate::common::{AUTO_RESUMED, resumed_once, working_stalls};

/// What must outlive every fault: a session that has spent its one round, and its verdicts.
struct Witness {
    session: Session,
    rows: Vec<Row>,
}

/// The changes to the row that a [`Witness`] needs.
fn one_round() -> Value {
    json!({ "autoRounds": 1 })
}

impl Witness {
    async fn play(dsh: &Dsh) -> Self {
        let session = dsh.play(working_stalls(2)).await;
        dsh.guard().expect(&session, 1, AUTO_RESUMED).await;
        dsh.guard().expect(&session, 2, State::Held(Hold::BudgetSpent)).await;
        Self { rows: dsh.guard().rows(&session).await, session }
    }

    /// Asserts that no verdict is lost, that the budget is still spent, and that DSH and the guard work.
    async fn assert_unharmed(self, dsh: &Dsh) {
        let (guard, session) = (dsh.guard(), dsh.adopt(&self.session.id));
        assert_eq!(guard.rows(&session).await, self.rows);

        // Continue is no human message, so the turn that it opens finds the same budget.
        self.session.script.worker([Reply::step("again"), Reply::stall()]);
        guard.resume(self.rows[1].id).await.expect("Continue works");
        guard.expect(&session, 3, State::Held(Hold::BudgetSpent)).await;
        assert_eq!(session.resumes().await.len(), 2);
        resumed_once(dsh, &dsh.play([Reply::stall()]).await).await;
    }
}

async fn kill_child(dsh: &Dsh) {
    let child = dsh.child_pid().expect("the child is running");
    process::signal(child, Signal::SIGKILL);
    dsh.child_replaced(Some(child)).await;
}

/// A DSH whose guard starts through a shell script, which runs in the home's workspace. `$real` is the binary.
async fn start_wrapped(script: &str) -> Dsh {
    let home = Home::guarded(Host::default(), "web", one_round()).await;
    let (binary, workspace) = (home.installed_binary(), home.workspace());
    fs::rename(&binary, workspace.join("dsh-stall-guard")).unwrap();
    let start = format!("#!/bin/bash\ncd '{}'\nreal=./dsh-stall-guard\n", workspace.display());
    fs::write(&binary, format!("{start}{script}\nexec $real \"$@\"\n")).unwrap();
    fs::set_permissions(&binary, fs::Permissions::from_mode(0o755)).unwrap();
    let dsh = Dsh::boot(Arc::new(home)).await;
    dsh.guard().ready().await;
    dsh
}

fn open_store(dsh: &Dsh) -> rusqlite::Connection {
    let store = rusqlite::Connection::open(dsh.home.data_dir().join("guard.db")).unwrap();
    store.busy_timeout(e2e::wait::PATIENCE).unwrap();
    store
}
