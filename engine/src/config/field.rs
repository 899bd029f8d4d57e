//! The table of fields: name, accepted values and default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Cause;

/// Values as someone wrote them, valid or not. In JSON, an object keyed by field name.
pub type Values = BTreeMap<Field, Value>;

const MAX_ROUTE_CHARS: usize = 400;
const MAX_URL_CHARS: usize = 2000;

/// What a field accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Switch,
    Number {
        min: u32,
        max: u32,
    },
    OneOf(&'static [&'static str]),
    SomeOf(&'static [&'static str]),
    /// One line, without the spaces around it.
    Line {
        max_chars: usize,
    },
    /// Kept as typed.
    Text {
        max_chars: usize,
    },
    Routes {
        max: usize,
    },
    Url,
}

macro_rules! fields {
    ($($variant:ident $name:literal $shape:expr, $default:tt;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Field {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Field {
            pub const ALL: &[Field] = &[$(Field::$variant),*];

            /// The name in the row; a dot stands for nesting.
            pub fn name(self) -> &'static str {
                match self { $(Field::$variant => $name,)* }
            }

            pub fn shape(self) -> Shape {
                use Shape::*;
                match self { $(Field::$variant => $shape,)* }
            }

            pub fn default_value(self) -> Value {
                match self { $(Field::$variant => json!($default),)* }
            }
        }
    };
}

fields! {
    Enabled "enabled" Switch, true;
    WatchMode "watchMode" OneOf(&["exact", "regex"]), "exact";
    WatchRoutes "watchRoutes" Routes { max: 1000 }, [];
    WatchRegex "watchRegex" Line { max_chars: 1000 }, "";
    JudgeProvider "judge.provider" Line { max_chars: 200 }, "magpie";
    JudgeModel "judge.model" Line { max_chars: 200 }, "workbuddy/deepseek-v4.1-flash";
    JudgeReasoningEffort "judge.reasoningEffort" Line { max_chars: 200 }, "low";
    Mode "mode" OneOf(&["suggest", "auto-continue", "overnight"]), "suggest";
    AutoRounds "autoRounds" Number { min: 0, max: 100 }, 2;
    MinTurnSteps "minTurnSteps" Number { min: 1, max: 1000 }, 1;
    MaxHistoryMessages "maxHistoryMessages" Number { min: 1, max: 100 }, 12;
    AllowPrematureStop "allowPrematureStop" Switch, false;
    ConfirmRewrite "confirmRewrite" Switch, false;
    ResumeStyle "resumeStyle" OneOf(&["plain", "guided"]), "guided";
    ResumeText "resumeText" Text { max_chars: 4000 }, "";
    JudgeTimeoutMs "judgeTimeoutMs" Number { min: 1000, max: 600_000 }, 60_000;
    ResumeOn "resumeOn" SomeOf(&["prose", "blank", "leaked-call", "max-tokens", "error", "crash"]),
        ["prose", "blank", "leaked-call", "max-tokens", "error"];
    HoldIrreversible "holdIrreversible" Switch, true;
    GraceMs "graceMs" Number { min: 0, max: 600_000 }, 0;
    OutageMinutes "outageMinutes" Number { min: 0, max: 1440 }, 0;
    JudgeScope "judgeScope" OneOf(&["all", "suspicious"]), "all";
    WebhookUrl "webhookUrl" Url, "";
    WebhookSecret "webhookSecret" Line { max_chars: 500 }, "";
    NotifyOn "notifyOn" SomeOf(&["waiting", "gave-up", "judge-failing", "needs-you", "finished", "fallback"]),
        ["waiting", "gave-up", "judge-failing"];
    RetentionDays "retentionDays" Number { min: 1, max: 3650 }, 90;
    ProgressRounds "progressRounds" Number { min: 0, max: 1000 }, 30;
    HangSeconds "hangSeconds" Number { min: 0, max: 3600 }, 180;
    FallbackRoutes "fallbackRoutes" Routes { max: 5 }, [];
    TokenLimit "tokenLimit" Number { min: 0, max: 2_000_000_000 }, 0;
    AwaySeconds "awaySeconds" Number { min: 0, max: 86_400 }, 600;
    IdleSeconds "idleSeconds" Number { min: 0, max: 86_400 }, 1800;
}

impl Field {
    /// The one spelling of a written value: letter case, stray spaces and quotes make no difference.
    /// `null`, which is how YAML reads a key with nothing after it, gives the default.
    pub fn clean(self, written: &Value) -> Result<Value, Cause> {
        if written.is_null() {
            return Ok(self.default_value());
        }
        match self.shape() {
            Shape::Switch => switch(written).map(Value::from),
            Shape::Number { min, max } => number(written, min, max).map(Value::from),
            Shape::OneOf(words) => word(written, words).map(Value::from),
            Shape::SomeOf(words) => {
                let chosen = list(written)?.map(|item| word(item, words)).collect::<Result<Vec<_>, _>>()?;
                Ok(words.iter().copied().filter(|word| chosen.contains(word)).collect())
            }
            Shape::Line { max_chars } => text(written, max_chars).map(|line| line.trim().into()),
            Shape::Text { max_chars } => text(written, max_chars).map(Value::from),
            Shape::Routes { max } => routes(written, max).map(Value::from),
            Shape::Url => url(written).map(Value::from),
        }
    }

    /// The clean value, or the written one where that is invalid, so that it can be shown and mended.
    pub fn clean_or_keep(self, written: &Value) -> Value {
        self.clean(written).unwrap_or_else(|_| written.clone())
    }
}

fn switch(written: &Value) -> Result<bool, Cause> {
    let quoted = || written.as_str()?.trim().to_ascii_lowercase().parse().ok();
    written.as_bool().or_else(quoted).ok_or(Cause::NotASwitch)
}

fn number(written: &Value, min: u32, max: u32) -> Result<u32, Cause> {
    // A Chinese input method types full-width digits.
    let narrow = |c: char| ('０'..='９').position(|wide| wide == c).map_or(c, |digit| char::from(b'0' + digit as u8));
    let quoted = || written.as_str()?.trim().chars().map(narrow).collect::<String>().parse().ok();
    match written.as_f64().or_else(quoted).filter(|number| number.fract() == 0.0) {
        Some(number) if (f64::from(min)..=f64::from(max)).contains(&number) => Ok(number as u32),
        Some(_) => Err(Cause::OutOfRange { min, max }),
        None => Err(Cause::NotANumber),
    }
}

fn word(written: &Value, words: &[&'static str]) -> Result<&'static str, Cause> {
    let typed = written.as_str().unwrap_or_default().trim();
    let known = words.iter().copied().find(|word| word.eq_ignore_ascii_case(typed));
    known.ok_or_else(|| Cause::NotOneOf { choices: words.join(", ") })
}

/// A list's items, less the empty ones that a stray dash leaves.
fn list(written: &Value) -> Result<impl Iterator<Item = &Value>, Cause> {
    let is_empty = |item: &Value| item.is_null() || item.as_str().is_some_and(|text| text.trim().is_empty());
    Ok(written.as_array().ok_or(Cause::NotAList)?.iter().filter(move |item| !is_empty(item)))
}

fn text(written: &Value, max_chars: usize) -> Result<String, Cause> {
    let text = written.as_str().ok_or(Cause::NotText)?.replace("\r\n", "\n");
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Cause::Garbled);
    }
    if text.chars().count() > max_chars { Err(Cause::TooLong { max: max_chars }) } else { Ok(text) }
}

fn routes(written: &Value, max: usize) -> Result<Vec<String>, Cause> {
    let mut routes: Vec<String> = Vec::new();
    for item in list(written)? {
        let typed = text(item, MAX_ROUTE_CHARS)?;
        let route = match typed.split_once('/').map(|(provider, model)| (provider.trim(), model.trim())) {
            Some((provider, model)) if !provider.is_empty() && !model.is_empty() => format!("{provider}/{model}"),
            _ => return Err(Cause::NotARoute { value: typed.trim().to_owned() }),
        };
        if !routes.iter().any(|known| route.eq_ignore_ascii_case(known)) {
            routes.push(route);
        }
        if routes.len() > max {
            return Err(Cause::TooMany { max });
        }
    }
    Ok(routes)
}

fn url(written: &Value) -> Result<String, Cause> {
    let url = text(written, MAX_URL_CHARS)?.trim().to_owned();
    let is_http = url::Url::parse(&url).is_ok_and(|parsed| matches!(parsed.scheme(), "http" | "https"));
    // The parser would mend a missing slash or a space, and so send somewhere that the user did not write.
    let is_whole = url.contains("://") && !url.contains(char::is_whitespace);
    if url.is_empty() || (is_http && is_whole) { Ok(url) } else { Err(Cause::NotAUrl) }
}
