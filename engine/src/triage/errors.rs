//! Which provider errors are worth another try.

use std::sync::LazyLock;

use regex::Regex;

use crate::ending::Closing;

pub const EMPTY_RESPONSE: &str = "EMPTY_RESPONSE";

const TRANSIENT: &[&str] = &["TRANSPORT", "STREAM_CLOSED", EMPTY_RESPONSE, "SERVER", "RATE_LIMIT"];

const HOPELESS: &[&str] = &[
    "ACCOUNT_QUOTA",
    "ACCOUNT_SIGN_IN_REQUIRED",
    "ACCOUNT_TOKEN_INVALID",
    "AUTH",
    "CLIENT_UPGRADE_REQUIRED",
    "CONTENT_FILTER",
    "CONTEXT_WINDOW_EXCEEDED",
    "INVALID_CREDENTIAL",
    "INVALID_REQUEST",
    "MISSING_CREDENTIAL",
    "MODEL_UNSUPPORTED",
    "NO_ADAPTER",
    "QUOTA",
    "UNKNOWN_MODEL",
    "UNSUPPORTED_CONTENT",
    "UNSUPPORTED_OPTION",
    "UNSUPPORTED_REASONING_EFFORT",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorClass {
    Transient,
    /// N9: the same request would fail the same way.
    Hopeless,
    /// `MALFORMED_RESPONSE` is one of these, since it can be a refusal.
    Unknown,
}

impl ErrorClass {
    pub fn of(code: &str) -> Self {
        match code {
            _ if TRANSIENT.contains(&code) => Self::Transient,
            _ if HOPELESS.contains(&code) => Self::Hopeless,
            _ => Self::Unknown,
        }
    }
}

const NOTICE_BYTES: usize = 500;

static ACCOUNT_TROUBLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"(invalid|incorrect|expired|missing)[ _-](x-)?(api[ _-]?key|token)",
        r"(api[ _-]?key|token) (is |has )?(invalid|expired|disabled)",
        r"unauthori[sz]ed|authentication[ _](failed|error)|payment required",
        r"insufficient[ _]([a-z]+[ _])?(quota|balance|credit)|exceeded your (current )?quota|out of credits",
        r"(quota|credits?|balance) (is |has been )?(exceeded|exhausted|too low)",
        r"(余额|额度|配额|积分)(不足|已?用尽|已?用完|已?耗尽)|(令牌|密钥)(无效|已过期|已禁用)|无效的(令牌|密钥)|欠费",
    ])
});

/// An agent that writes about such an error speaks of itself, leads in to its next step, reports on code or explains.
/// A gateway does none of these.
static AGENTS_VOICE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"(^|[ \n])(i|i'll|i’ll|i'm|let me|let's|now|next)[ ,]",
        "我|接下来|下面|现在",
        "[:：]$",
        r"(^|[^a-z])((fix|add|handl|test|cover)(e?d|ing|e?s)|means|returns|throws|when)[ ,.]",
        "修复|修好|添加|补上|测试|逻辑|表示|意思是|时会",
    ])
});

fn pattern(alternatives: &[&str]) -> Regex {
    Regex::new(&alternatives.join("|")).expect("the tests compile every pattern")
}

/// S11 and N9: a relay answered with a notice about the key or the balance, in place of the model's reply.
pub fn is_account_notice(closing: &Closing) -> bool {
    if closing.text.len() > NOTICE_BYTES {
        return false;
    }
    let text = closing.text.trim().to_lowercase();
    ACCOUNT_TROUBLE.is_match(&text) && !AGENTS_VOICE.is_match(&text)
}
