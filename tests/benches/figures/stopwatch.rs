//! DSH with `tests/plugin/stopwatch.js`, and the times that it prints. Reading them gives DSH no work.

use e2e::dsh::test_plugin;
use e2e::{Dsh, Home, Host, until};
use serde_json::Value;

use crate::figure::{Figure, median};

/// Rounds that are not counted, while Node compiles its hot paths.
pub const WARM_UP: usize = 5;

#[derive(Clone, Copy)]
pub enum Lap {
    /// The first listeners of `agent/pre-step`, among which is the guard's.
    BeforeStep,
    /// From a step's start to its message.
    Step,
    /// The first listeners of `tools/pre-execute`, among which is the guard's.
    BeforeCall,
    /// From a turn's last message until DSH is idle and free again.
    TurnEnd,
}

impl Lap {
    pub fn all(self, dsh: &Dsh) -> Vec<f64> {
        let name = match self {
            Self::BeforeStep => "agent/pre-step ",
            Self::Step => "step ",
            Self::BeforeCall => "tools/pre-execute ",
            Self::TurnEnd => "stopwatch ",
        };
        dsh.stderr().lines().filter_map(|line| line.strip_prefix(name)?.parse().ok()).collect()
    }

    /// Waits for one, counted from 0.
    pub async fn nth(self, dsh: &Dsh, nth: usize) -> f64 {
        until("the stopwatch", async || self.all(dsh).get(nth).copied()).await
    }
}

async fn boot(home: Home) -> Dsh {
    home.write_host_rows([test_plugin("stopwatch")]);
    Dsh::boot(home).await
}

pub async fn boot_guarded(changes: Value) -> Dsh {
    let dsh = boot(Home::guarded(Host::default(), "web", changes).await).await;
    dsh.guard().ready().await;
    dsh
}

/// A DSH with the guard and one without, alike in all else.
pub async fn boot_pair(changes: Value) -> (Dsh, Dsh) {
    tokio::join!(boot_guarded(changes), async { boot(Home::bare(Host::default(), "web").await).await })
}

/// The two medians, and what the first adds to the second.
pub fn compared(what: &str, rival: &str, guarded: &[f64], bare: &[f64]) -> [Figure; 3] {
    let (count, guarded, bare) = (guarded.len() - WARM_UP, median(&guarded[WARM_UP..]), median(&bare[WARM_UP..]));
    [
        Figure::new(format!("{what}, median of {count}, with the guard"), guarded, "ms"),
        Figure::new(rival, bare, "ms"),
        Figure::new("added", guarded - bare, "ms"),
    ]
}
