//! The diagnoses, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use engine::config::Field;
use engine::text::{Lang, clip_middle, for_terminal};
use engine::tr;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::package::VERSION;
use crate::cli::profile::Profile;
use crate::cli::words::lang;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Area {
    Host,
    Installation,
    Store,
    Config,
}

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub level: Level,
    pub area: Area,
    pub message: String,
    /// What to do. Every warning and error has one.
    pub fix: Option<String>,
}

/// Where a field's effective value was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    #[default]
    Default,
    /// Another plugin's patch file.
    Bundle,
    Profile,
    Home,
    Panel,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Setting {
    pub value: Value,
    pub source: Origin,
}

pub type Settings = BTreeMap<Field, Setting>;

#[derive(Debug)]
pub struct Report {
    profile: String,
    home: PathBuf,
    pub diagnoses: Vec<Diagnosis>,
    /// Empty when a patch file cannot be read.
    pub config: Settings,
}

/// Adds diagnoses about one area.
pub struct Diagnoses<'a> {
    area: Area,
    all: &'a mut Vec<Diagnosis>,
}

impl Diagnoses<'_> {
    pub fn ok(&mut self, message: impl Into<String>) {
        self.add(Level::Ok, message.into(), None);
    }

    pub fn warning(&mut self, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Level::Warning, message.into(), Some(fix.into()));
    }

    pub fn error(&mut self, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Level::Error, message.into(), Some(fix.into()));
    }

    fn add(&mut self, level: Level, message: String, fix: Option<String>) {
        self.all.push(Diagnosis { level, area: self.area, message, fix });
    }
}

impl Report {
    pub(super) fn new(profile: &Profile) -> Self {
        Self { profile: profile.name.clone(), home: profile.home.clone(), diagnoses: vec![], config: Settings::new() }
    }

    pub(super) fn area(&mut self, area: Area) -> Diagnoses<'_> {
        Diagnoses { area, all: &mut self.diagnoses }
    }

    /// Warnings leave it healthy.
    pub fn is_healthy(&self) -> bool {
        self.count(Level::Error) == 0
    }

    /// The warnings and errors.
    pub fn complaints(&self) -> impl Iterator<Item = &Diagnosis> {
        self.diagnoses.iter().filter(|diagnosis| diagnosis.level != Level::Ok)
    }

    fn count(&self, level: Level) -> usize {
        self.diagnoses.iter().filter(|diagnosis| diagnosis.level == level).count()
    }

    pub fn to_json(&self) -> Value {
        json!({
            "ok": self.is_healthy(),
            "version": VERSION,
            "profile": self.profile,
            "home": self.home.to_string_lossy(),
            "findings": self.diagnoses,
            "config": self.config,
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, home) = (&self.profile, self.home.display());
        let place = tr!("{home} 的 profile {name}", "profile {name} of {home}");
        writeln!(f, "dsh-stall-guard {VERSION}, {place}\n")?;
        for (field, Setting { value, source }) in &self.config {
            let value = for_terminal(&clip_middle(&value.to_string(), 200));
            writeln!(f, "{:<23}{:<9}{value}", field.name(), word(source))?;
        }
        if !self.config.is_empty() {
            writeln!(f)?;
        }
        self.diagnoses.iter().try_for_each(|diagnosis| writeln!(f, "{diagnosis}"))?;
        let counted = |level| match self.count(level) {
            1 => format!("1 {}", word(&level)),
            count => format!("{count} {}s", word(&level)),
        };
        match lang() {
            Lang::Zh => write!(f, "\n{} 个错误，{} 个警告", self.count(Level::Error), self.count(Level::Warning)),
            Lang::En => write!(f, "\n{}, {}", counted(Level::Error), counted(Level::Warning)),
        }
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match lang() {
            Lang::En => write!(f, "{:<9}{:<14}", word(&self.level), word(&self.area))?,
            // Each of these words is four cells wide.
            Lang::Zh => {
                let level = ["正常", "警告", "错误"][self.level as usize];
                write!(f, "{level:<7}{:<12}", ["宿主", "安装", "存储", "配置"][self.area as usize])?;
            }
        }
        write!(f, "{}", for_terminal(&self.message))?;
        self.fix.iter().try_for_each(|fix| write!(f, "\n{:23}{}", "", for_terminal(fix)))
    }
}

/// A variant by the name that it has in the JSON.
fn word(variant: &impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().to_owned()
}
