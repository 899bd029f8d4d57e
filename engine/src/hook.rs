//! The parts of the host that some remedies need.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::text::Lang;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Hook {
    Stream,
    Request,
    PreStep,
    TurnStopping,
    PreExecute,
    Execute,
    Compaction,
    Commands,
    Shell,
    SandboxPolicy,
    Goals,
}

impl Hook {
    /// What DSH calls it, and what is off without it.
    pub fn name_and_loss(self, lang: Lang) -> (&'static str, &'static str) {
        let no_check = ("验收命令无法运行，任务不会被验证", "a finish line cannot run, and no job is verified");
        let (name, (zh, en)) = match self {
            Self::Stream => (
                "llm/stream",
                (
                    "发现不了卡住和循环，出错也总会结束这一轮",
                    "hangs and loops are not seen, and an error always ends its turn",
                ),
            ),
            Self::Request => ("agent/request", ("不会切换到备用模型", "no fallback route is taken")),
            Self::PreStep => (
                "agent/pre-step",
                ("原地打转的调用不会被提醒或终止", "calls that go in circles get no note, and are not ended"),
            ),
            Self::TurnStopping => {
                ("agent/turn-stopping", ("中断的子代理不会被续跑", "a subagent that stalls is not sent on"))
            }
            Self::PreExecute => {
                ("tools/pre-execute", ("不可撤销的命令不会被拦下", "a command that cannot be undone is not held"))
            }
            Self::Execute => (
                "tools/execute",
                (
                    "无人回答的提问和没有动静的工具调用会一直等下去",
                    "an unanswered question or a silent tool call waits for ever",
                ),
            ),
            Self::Compaction => ("compaction", ("上下文满了不会被压缩", "a full context is not compacted")),
            Self::Commands => ("commands", ("没有 /guard 命令", "there is no /guard")),
            Self::Shell => ("shell", no_check),
            Self::SandboxPolicy => ("sandboxPolicy", no_check),
            Self::Goals => ("goals", ("目标不会被重新启动或暂停", "a goal is neither re-armed nor paused")),
        };
        (name, lang.pick(zh, en))
    }
}
