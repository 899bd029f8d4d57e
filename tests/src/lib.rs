//! The harness of the end-to-end tests, the benchmarks and the demo: real DSH with the packaged guard, and a
//! scripted model. It panics when something does not go as asked, and leaves nothing running.
//!
//! It needs `make package` and `scripts/setup dsh old-dsh`, which `make test` runs.
//!
//! ```text
//! let dsh = Dsh::borrow(json!({ "autoRounds": 1 })).await;
//! let session = dsh.play([Reply::stall(), Reply::done()]).await;
//! dsh.guard().expect(&session, 2, State::Closed).await;
//! assert_eq!(session.resumes().await.len(), 1);
//! ```

pub mod browser;
pub mod dsh;
pub mod guard;
pub mod loopback;
pub mod model;
pub mod paths;
pub mod process;
pub mod wait;
pub mod webhook;

use serde_json::Value;

pub use crate::dsh::{Dsh, Home, Host, Session, row};
pub use crate::guard::Guard;
pub use crate::model::{Gate, Model, Reply, Script};
pub use crate::process::{Process, Signal};
pub use crate::wait::until;
pub use crate::webhook::Webhook;

/// The time, as DSH's log and the guard's rows give it.
pub fn now() -> engine::Millis {
    let elapsed = std::time::UNIX_EPOCH.elapsed().expect("the clock is past 1970");
    elapsed.as_millis().try_into().expect("the time fits")
}

/// The text of a message's content, which is a string or a list of blocks.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        blocks => blocks.as_array().into_iter().flatten().filter_map(|block| block["text"].as_str()).collect(),
    }
}
