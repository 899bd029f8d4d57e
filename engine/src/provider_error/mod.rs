//! What a provider's error means. Relays put any cause under any status, so the message decides first, then the HTTP
//! status, and DSH's code last.

mod body;
mod cause;
mod codes;
mod notice;
mod renewal;
mod table;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::body::Body;
pub use self::cause::{Cause, Class};
use crate::Millis;
use crate::ending::Closing;

/// A limit that lifts within this time is a rate limit, and one that takes longer is a spent allowance.
const SHORT_WAIT: Millis = 5 * 60_000;

/// A failed request, as the host reports it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Failure {
    pub code: String,
    pub message: String,
    /// The HTTP status. One that the message names comes first, since a relay passes its upstream's on there.
    pub status: Option<u16>,
    pub retry_after_ms: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ProviderError {
    /// DSH's code, or empty for a notice that came as the reply.
    pub code: String,
    pub cause: Cause,
    /// The provider's own words on one line, with no JSON or HTML around them. Empty if it gave none.
    pub message: String,
    /// When the provider says to try again, whatever the cause.
    pub renews_at: Option<Millis>,
}

impl ProviderError {
    pub fn of(failure: &Failure, now: Millis) -> Self {
        Self::from_body(failure, Body::read(&failure.message), now)
    }

    /// For an error of which only the code and the message are known.
    pub fn read(code: &str, message: &str, now: Millis) -> Self {
        Self::from_body(&Failure { code: code.to_owned(), ..Failure::default() }, Body::read(message), now)
    }

    /// The notice that a relay sent in place of the model's reply. An agent that writes about an error is none.
    pub fn in_reply(closing: &Closing, now: Millis) -> Option<Self> {
        notice::body(closing).map(|body| Self::from_body(&Failure::default(), body, now))
    }

    fn from_body(failure: &Failure, body: Body, now: Millis) -> Self {
        let evidence = body.evidence();
        let cause = cause(failure, body.status, &evidence);
        let is_limit = matches!(cause, Cause::RateLimit | Cause::QuotaRenews)
            || (cause == Cause::NoBalance && !table::asks_for_money(&evidence));
        let said = if is_limit { renewal::time_in(&evidence, now) } else { renewal::promised_in(&evidence, now) };
        // The later one, since a gateway may put its usual short `Retry-After` on any error.
        let renews_at = said.max(failure.retry_after_ms.and_then(|wait| renewal::after(wait, now)));
        let cause = match renews_at {
            Some(at) if (is_limit || cause == Cause::Unknown) && cause != Cause::QuotaRenews => {
                if at - now <= SHORT_WAIT { Cause::RateLimit } else { Cause::QuotaRenews }
            }
            _ => cause,
        };
        Self { code: failure.code.clone(), cause, message: body.words, renews_at }
    }
}

fn cause(failure: &Failure, named_status: Option<u16>, evidence: &str) -> Cause {
    if let Some(cause) = codes::by_certain_code(&failure.code) {
        return cause;
    }
    let statuses = [named_status, failure.status, failure.code.strip_prefix("HTTP_").and_then(|n| n.parse().ok())];
    let plain = table::plain_cause(evidence);
    let cause = plain
        .or_else(|| codes::by_status(statuses.into_iter().flatten().next()?))
        .or_else(|| table::vague_cause(evidence))
        .or_else(|| codes::by_code(&failure.code))
        .unwrap_or_default();
    // Gateways describe a request that is too large as a bad request, or as a fault of their own.
    let is_too_large = match cause {
        Cause::Rejected if plain.is_some() => statuses.contains(&Some(413)),
        Cause::Rejected | Cause::ServerFault | Cause::Unknown => {
            statuses.contains(&Some(413)) || table::sets_tokens_against_limit(evidence)
        }
        Cause::Connection | Cause::BrokenStream => statuses.contains(&Some(413)),
        _ => false,
    };
    if is_too_large { Cause::ContextFull } else { cause }
}
