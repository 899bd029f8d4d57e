//! What an HTTP status or DSH's code suggests, where the message names no cause.

use super::Cause;

pub fn by_status(status: u16) -> Option<Cause> {
    Some(match status {
        401 | 403 | 407 => Cause::BadKey,
        402 => Cause::NoBalance,
        404 | 410 => Cause::UnknownModel,
        408 | 504 | 522 | 524 => Cause::Timeout,
        413 => Cause::ContextFull,
        425 | 429 => Cause::RateLimit,
        451 => Cause::Filtered,
        499 | 521 | 523 | 525 => Cause::Connection,
        503 | 529 => Cause::Overloaded,
        400 | 405 | 406 | 411 | 414 | 415 | 422 | 431 => Cause::Rejected,
        500..=599 => Cause::ServerFault,
        _ => return None,
    })
}

/// What DSH found out for itself. The message of a failed switch quotes an error that may be another route's.
pub fn by_certain_code(code: &str) -> Option<Cause> {
    match code {
        "CONTENT_REFUSED" => Some(Cause::Filtered),
        "MODEL_SWITCH_COMPACTION_FAILED" => Some(Cause::ContextFull),
        _ => None,
    }
}

/// `MALFORMED_RESPONSE` is left out, since it can be a refusal.
pub fn by_code(code: &str) -> Option<Cause> {
    Some(match code {
        "TRANSPORT" => Cause::Connection,
        "TIMEOUT" | "LLM_STREAM_IDLE_TIMEOUT" => Cause::Timeout,
        "RATE_LIMIT" => Cause::RateLimit,
        "SERVER" => Cause::ServerFault,
        "EMPTY_RESPONSE" => Cause::EmptyReply,
        "STREAM_CLOSED" | "INVALID_TOOL_ARGUMENTS" => Cause::BrokenStream,
        "AUTH" | "ACCOUNT_SIGN_IN_REQUIRED" | "ACCOUNT_TOKEN_INVALID" | "INVALID_CREDENTIAL" | "MISSING_CREDENTIAL" => {
            Cause::BadKey
        }
        "QUOTA" | "ACCOUNT_QUOTA" => Cause::NoBalance,
        "UNKNOWN_MODEL" | "MODEL_UNSUPPORTED" | "NO_ADAPTER" | "CLIENT_UPGRADE_REQUIRED" => Cause::UnknownModel,
        "CONTEXT_WINDOW_EXCEEDED" => Cause::ContextFull,
        "CONTENT_FILTER" => Cause::Filtered,
        "INVALID_REQUEST" | "UNSUPPORTED_CONTENT" | "UNSUPPORTED_OPTION" | "UNSUPPORTED_REASONING_EFFORT" => {
            Cause::Rejected
        }
        _ => return None,
    })
}
