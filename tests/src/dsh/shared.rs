//! Booted DSH processes that tests borrow in turn, since a boot takes longer than most tests.

use std::ops::Deref;
use std::sync::Mutex;
use std::thread;

use rusqlite::Connection;
use serde_json::Value;

use super::Dsh;
use crate::process;

/// Each DSH that no test is using, with the changes that made its row.
static IDLE: Mutex<Vec<(Dsh, Value)>> = Mutex::new(Vec::new());

/// One test's turn with a DSH. It is handed on when dropped, unless the test failed.
pub struct Borrowed(Option<(Dsh, Value)>);

impl Dsh {
    /// Like [`Dsh::start`], but earlier tests' sessions and rows may be there.
    ///
    /// Not for a test that leaves something behind which the next would notice: a pause for all, panel edits, a
    /// call in flight, a dead process.
    pub async fn borrow(changes: Value) -> Borrowed {
        let dsh = match take_idle(&changes) {
            Some((dsh, old)) => {
                dsh.process.forget_stderr();
                // This test's webhook would get what the last one's did not take.
                let store = Connection::open(dsh.home.data_dir().join("guard.db"));
                store.and_then(|store| store.execute("DELETE FROM outbox", [])).expect("the outbox is emptied");
                if old != changes {
                    dsh.reconfigure(changes.clone()).await;
                }
                dsh
            }
            None => {
                let dsh = Self::start(changes.clone()).await;
                process::remove_at_exit(dsh.home.path());
                dsh
            }
        };
        Borrowed(Some((dsh, changes)))
    }
}

impl Borrowed {
    /// [`Dsh::reconfigure`], remembered for the next borrower.
    pub async fn reconfigure(&mut self, changes: Value) {
        let (dsh, current) = self.0.as_mut().expect("it is held until dropped");
        dsh.reconfigure(changes.clone()).await;
        *current = changes;
    }
}

fn take_idle(changes: &Value) -> Option<(Dsh, Value)> {
    let mut idle = IDLE.lock().unwrap();
    match idle.iter().position(|(_, old)| old == changes) {
        Some(same) => Some(idle.remove(same)),
        None => idle.pop(),
    }
}

impl Deref for Borrowed {
    type Target = Dsh;

    fn deref(&self) -> &Dsh {
        &self.0.as_ref().expect("it is held until dropped").0
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        if !thread::panicking() {
            IDLE.lock().unwrap().extend(self.0.take());
        }
    }
}
