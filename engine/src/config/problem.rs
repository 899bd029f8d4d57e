//! What can be wrong with a configuration. The panel words each cause itself; the text here is for terminals.

use serde::{Deserialize, Serialize};

use super::Field;
use crate::text::Lang;
use crate::tr;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.words(Lang::En))]
pub struct Problem {
    /// A field's name, or whatever was written in its place.
    pub field: String,
    pub cause: Cause,
}

impl Problem {
    pub fn new(field: Field, cause: Cause) -> Self {
        Self { field: field.name().to_owned(), cause }
    }

    pub fn words(&self, lang: Lang) -> String {
        tr!(lang, "{}：{}", "{}: {}", self.field, self.cause.words(lang))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.words(Lang::En))]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    NotASwitch,
    NotANumber,
    OutOfRange {
        min: u32,
        max: u32,
    },
    NotOneOf {
        choices: String,
    },
    NotText,
    /// It holds U+FFFD, which is what DSH makes of bytes in another encoding.
    Garbled,
    NotAList,
    NotAMap,
    Empty,
    TooLong {
        max: usize,
    },
    TooMany {
        max: usize,
    },
    NotARoute {
        value: String,
    },
    /// Never holds the value: a webhook's URL is a secret.
    NotAUrl,
    BadRegex {
        detail: String,
    },
    SlowRegex,
    JudgeIsWatched {
        route: String,
    },
    NotInCatalog {
        route: String,
    },
    Repeated,
    /// Only a warning.
    UnknownField {
        nearest: String,
    },
    /// Only a warning.
    Misspelt {
        name: String,
    },
}

impl Cause {
    fn words(&self, lang: Lang) -> String {
        match self {
            Self::NotASwitch => tr!(lang, "必须是 true 或 false", "must be true or false"),
            Self::NotANumber => tr!(lang, "必须是整数", "must be a whole number"),
            Self::OutOfRange { min, max } => tr!(lang, "必须在 {min} 到 {max} 之间", "must be from {min} to {max}"),
            Self::NotOneOf { choices } => tr!(lang, "必须是以下之一：{choices}", "must be one of: {choices}"),
            Self::NotText => tr!(lang, "必须是文本，请加上引号", "must be text; put it in quotes"),
            Self::Garbled => tr!(lang, "含有乱码，请把文件保存为 UTF-8", "is garbled in its file; save it as UTF-8"),
            Self::NotAList => tr!(lang, "必须是列表，如 [a, b]", "must be a list, such as [first, second]"),
            Self::NotAMap => tr!(lang, "必须写成“字段: 值”的形式", "must be a map of fields"),
            Self::Empty => tr!(lang, "不能为空", "must not be empty"),
            Self::TooLong { max } => tr!(lang, "最多 {max} 个字符", "must be at most {max} characters long"),
            Self::TooMany { max } => tr!(lang, "最多 {max} 项", "must have at most {max} entries"),
            Self::NotARoute { value } => {
                tr!(lang, "{value:?} 不是 provider/model 的形式", "{value:?} is not of the form provider/model")
            }
            Self::NotAUrl => tr!(lang, "必须是 http:// 或 https:// 地址", "must be an http:// or https:// URL"),
            Self::BadRegex { detail } => {
                tr!(lang, "正则表达式有误：{detail}", "is not a valid regular expression: {detail}")
            }
            Self::SlowRegex => {
                tr!(lang, "回溯过多，请简化这个正则表达式", "backtracks too much; simplify the regular expression")
            }
            Self::JudgeIsWatched { route } => tr!(
                lang,
                "判定模型 {route} 不能同时被监视或用作备用模型；请换一个判定模型，或缩小监视范围",
                "the judge {route} is a watched route; choose another judge or narrow what is watched"
            ),
            Self::NotInCatalog { route } => {
                tr!(lang, "DSH 的模型列表里没有 {route}", "DSH's catalog does not have {route}")
            }
            Self::Repeated => tr!(lang, "写了两次，请只保留一个", "is written twice; keep one"),
            Self::UnknownField { nearest } => tr!(
                lang,
                "不是已知字段，已忽略；是想写 {nearest} 吗？",
                "is not a known field and is ignored; did you mean {nearest}?"
            ),
            Self::Misspelt { name } => {
                tr!(lang, "已按 {name} 读取，请改成这个写法", "is read as {name}; write it that way")
            }
        }
    }
}
