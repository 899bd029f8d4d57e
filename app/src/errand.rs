//! Running an [`Errand`] from the browser, with no connection held meanwhile.

use std::time::Duration;

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use leptos::task::spawn_local;

use crate::api::{DEADLINE, alarm, within};
use crate::handle::{Answer, Errand, Findings, PanelError};

const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_millis(400);

#[server(endpoint = "begin_errand", input = Json)]
async fn begin_errand(errand: Errand) -> Result<u32, PanelError> {
    Ok(crate::api::guard()?.begin(errand))
}

/// How an errand went is no fault of this request, which may cross the one that gives the errand up.
#[server(endpoint = "collect_errand", input = Json)]
async fn collect_errand(ticket: u32, gives_up: bool) -> Result<Option<Answer<Findings>>, PanelError> {
    Ok(crate::api::guard()?.collect(ticket, gives_up))
}

/// Aborts the errand, unless it has been collected.
struct Ticket(Option<u32>);

impl Drop for Ticket {
    fn drop(&mut self) {
        if let Some(ticket) = self.0 {
            spawn_local(async move { _ = collect_errand(ticket, true).await });
        }
    }
}

pub async fn run(errand: Errand) -> Answer<Findings> {
    let number = within(DEADLINE, begin_errand(errand)).await?;
    let (mut ticket, mut pause) = (Ticket(Some(number)), FIRST_PAUSE);
    loop {
        _ = alarm(pause).await;
        if let Some(findings) = within(DEADLINE, collect_errand(number, false)).await? {
            ticket.0.take();
            return findings;
        }
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}
