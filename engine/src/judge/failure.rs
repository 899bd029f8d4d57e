//! Why a model judge gave no verdict.

use serde::{Deserialize, Serialize};

use crate::provider_error::{Cause, Class, ProviderError};
use crate::text::Lang;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum JudgeFailure {
    TimedOut {
        millis: u32,
    },
    CutShort,
    Unreadable,
    Call(ProviderError),
    /// The call did not reach a provider, or its answer is none.
    Other(String),
}

impl JudgeFailure {
    pub fn cause(&self) -> Option<Cause> {
        if let Self::Call(error) = self { Some(error.cause) } else { None }
    }

    /// Asking again cannot help.
    pub fn is_lasting(&self) -> bool {
        self.cause().is_some_and(|cause| !matches!(cause.class(), Class::Transient | Class::Renews | Class::Unknown))
    }

    pub fn words(&self, lang: Lang) -> String {
        match self {
            Self::TimedOut { millis } => {
                lang.pick(format!("判定超时：{millis} ms"), format!("no verdict within {millis} ms"))
            }
            Self::CutShort => lang.pick("回复被截断了", "the reply was cut short").into(),
            Self::Unreadable => lang.pick("回复里没有可以识别的判定", "the reply holds no readable verdict").into(),
            Self::Other(detail) => detail.clone(),
            Self::Call(ProviderError { cause, message, code, .. }) => {
                let said =
                    if message.is_empty() { String::new() } else { format!("{}{message}", lang.pick("：", ": ")) };
                let code = if code.is_empty() { String::new() } else { format!(" ({code})") };
                format!("{}{said}{code}", cause.words(lang))
            }
        }
    }
}
