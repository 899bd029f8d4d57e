//! Why a request to the model failed, and what kind of remedy that allows.

use serde::{Deserialize, Serialize};

use crate::text::Lang;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Connection,
    Timeout,
    Overloaded,
    RateLimit,
    ServerFault,
    EmptyReply,
    BrokenStream,
    /// An hour's, a day's or a month's allowance is used up. The provider may not have said when it returns.
    QuotaRenews,
    BadKey,
    NoBalance,
    UnknownModel,
    ContextFull,
    Filtered,
    Rejected,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// The same request may succeed in a moment.
    Transient,
    /// The same request succeeds once the allowance has returned.
    Renews,
    /// Nothing succeeds on this route until the user acts.
    Account,
    ContextFull,
    /// A content filter stopped it, or the model refused.
    Refused,
    /// The provider does not accept the request's form. Another provider may.
    Rejected,
    Unknown,
}

impl Cause {
    pub const ALL: [Self; 15] = [
        Self::Connection,
        Self::Timeout,
        Self::Overloaded,
        Self::RateLimit,
        Self::ServerFault,
        Self::EmptyReply,
        Self::BrokenStream,
        Self::QuotaRenews,
        Self::BadKey,
        Self::NoBalance,
        Self::UnknownModel,
        Self::ContextFull,
        Self::Filtered,
        Self::Rejected,
        Self::Unknown,
    ];

    pub fn class(self) -> Class {
        match self {
            Self::Connection
            | Self::Timeout
            | Self::Overloaded
            | Self::RateLimit
            | Self::ServerFault
            | Self::EmptyReply
            | Self::BrokenStream => Class::Transient,
            Self::QuotaRenews => Class::Renews,
            Self::BadKey | Self::NoBalance | Self::UnknownModel => Class::Account,
            Self::ContextFull => Class::ContextFull,
            Self::Filtered => Class::Refused,
            Self::Rejected => Class::Rejected,
            Self::Unknown => Class::Unknown,
        }
    }

    /// The cause as a label, with no full stop.
    pub fn words(self, lang: Lang) -> &'static str {
        let (zh, en) = match self {
            Self::Connection => ("连接失败", "The connection failed"),
            Self::Timeout => ("请求超时", "The request timed out"),
            Self::Overloaded => ("模型服务过载", "The provider is overloaded"),
            Self::RateLimit => ("请求过于频繁", "Too many requests"),
            Self::ServerFault => ("模型服务出错", "The provider failed"),
            Self::EmptyReply => ("回复为空", "The reply was empty"),
            Self::BrokenStream => ("回复中途断开", "The reply broke off"),
            Self::QuotaRenews => ("本时段的额度已用完", "The allowance is used up for now"),
            Self::BadKey => ("密钥或账号不可用", "The key or account was not accepted"),
            Self::NoBalance => ("余额不足", "The balance is used up"),
            Self::UnknownModel => ("没有这个模型", "The model is not offered"),
            Self::ContextFull => ("上下文已满", "The context is full"),
            Self::Filtered => ("内容被模型服务拦截", "The provider's content filter stopped it"),
            Self::Rejected => ("请求被模型服务拒绝", "The provider rejected the request"),
            Self::Unknown => ("未知错误", "Unknown error"),
        };
        lang.pick(zh, en)
    }
}
