//! What waits for the user while a job goes on without it. This is stored, so names here are a format.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::text::{Lang, clip_middle, stable_hash};

const COMMAND_BYTES: usize = 8000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Pending {
    #[ts(skip)]
    Step(HeldStep),
    Question {
        text: String,
        options: Vec<String>,
    },
    Approval {
        command: String,
        reason: String,
    },
    PlanReview,
}

/// A call that the gate kept from running.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldStep {
    pub command: String,
    pub harm: Harm,
    /// Of the whole command, unmasked, and its folder.
    pub key: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Harm {
    RemoteHistory,
    UncommittedWork,
    Files,
    Data,
    Deploy,
    Publish,
    PayOrSend,
    UnknownTarget,
    Unparsed,
}

impl HeldStep {
    pub fn new(command: &str, folder: &str, harm: Harm) -> Self {
        let key = stable_hash(command.trim().bytes().chain([0]).chain(folder.bytes()));
        Self { command: clip_middle(&crate::secrets::mask(command.trim()), COMMAND_BYTES), harm, key }
    }
}

impl Pending {
    pub fn step(&self) -> Option<&HeldStep> {
        if let Self::Step(step) = self { Some(step) } else { None }
    }

    /// What it is, and the agent's own text, which is to be shown as it stands.
    pub fn words(&self, lang: Lang) -> (String, String) {
        match self {
            Self::Step(HeldStep { command, harm, .. }) => {
                let harm = harm.words(lang);
                (lang.pick(format!("已拦下（{harm}）"), format!("Held ({harm})")), command.clone())
            }
            Self::Question { text, options } => {
                let options: String = options.iter().map(|option| format!("\n- {option}")).collect();
                (lang.pick("提问", "Question").into(), format!("{text}{options}"))
            }
            Self::Approval { command, reason } => {
                (lang.pick("审批", "Approval").into(), format!("{command}\n{reason}").trim().into())
            }
            Self::PlanReview => {
                (lang.pick("计划", "Plan").into(), lang.pick("等你审阅。", "It waits for your review.").into())
            }
        }
    }

    pub fn line(&self, lang: Lang) -> String {
        let (label, text) = self.words(lang);
        format!("{label}{}{text}", lang.pick("：", ": "))
    }
}

impl Harm {
    fn words(self, lang: Lang) -> &'static str {
        let (zh, en) = match self {
            Self::RemoteHistory => ("会改写或删除远端历史", "it rewrites or deletes remote history"),
            Self::UncommittedWork => ("会丢弃未提交的改动", "it discards uncommitted work"),
            Self::Files => ("会删除或覆盖文件", "it deletes or overwrites files"),
            Self::Data => ("会删除数据", "it drops data"),
            Self::Deploy => ("会部署或更改基础设施", "it deploys, or changes infrastructure"),
            Self::Publish => ("会对外发布", "it publishes"),
            Self::PayOrSend => ("会付款或对外发送", "it pays or sends"),
            Self::UnknownTarget => ("无法确定它的目标", "its target is not known"),
            Self::Unparsed => ("无法解析", "it cannot be parsed"),
        };
        lang.pick(zh, en)
    }
}
