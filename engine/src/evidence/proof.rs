//! What stands behind a job's "finished", for the morning's report. This is stored, so names here are a format.

use serde::{Deserialize, Serialize};

use super::FileChange;
use crate::Millis;
use crate::text::Lang;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Proof {
    /// The finish line has passed, in a run of the guard's own.
    pub verified: bool,
    pub last_check: Option<CheckRun>,
    pub files: Vec<FileChange>,
    pub tests_changed: bool,
    pub open_todos: Vec<String>,
}

/// One run of a test, build or lint command, or of the finish line. None of its output is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckRun {
    pub command: String,
    /// `None` where it is hidden, or the run did not end.
    pub status: Option<i32>,
    pub at: Millis,
    pub by_guard: bool,
}

/// A fact that a job is not done, whatever its agent says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Shortfall {
    FinishLine {
        command: String,
        status: i32,
    },
    FailedRun {
        command: String,
        status: i32,
    },
    /// The reply says that tests pass, and nothing has run since the last edit.
    Untested,
    OpenTodos {
        todos: Vec<String>,
    },
}

impl Shortfall {
    /// A sentence, for the agent and for the user alike.
    pub fn words(&self, lang: Lang) -> String {
        match self {
            Self::FinishLine { command, status } => lang.pick(
                format!("验收命令 `{command}` 的退出状态是 {status}。"),
                format!("The finish line, `{command}`, exits with status {status}."),
            ),
            Self::FailedRun { command, status } => lang.pick(
                format!("最近一次运行 `{command}` 失败了，退出状态是 {status}。"),
                format!("The latest run of `{command}` failed, with status {status}."),
            ),
            Self::Untested => lang
                .pick(
                    "回复说测试通过了，但最后一次修改之后没有运行过任何命令。",
                    "The reply says that tests pass, but nothing has run since the last edit.",
                )
                .into(),
            Self::OpenTodos { todos } => {
                let todos = serde_json::json!(todos);
                lang.pick(format!("这些待办还没完成：{todos}。"), format!("These todos are still open: {todos}."))
            }
        }
    }
}

impl CheckRun {
    /// Its status and time.
    pub fn result(&self, lang: Lang, now: Millis) -> String {
        let ago = crate::text::duration(now - self.at, lang);
        match self.status {
            Some(status) => {
                lang.pick(format!("退出状态 {status}，{ago}前"), format!("exit status {status}, {ago} ago"))
            }
            None => lang.pick(format!("退出状态未知，{ago}前"), format!("exit status not known, {ago} ago")),
        }
    }

    fn words(&self, lang: Lang, now: Millis) -> String {
        let (command, result) = (&self.command, self.result(lang, now));
        let who = if self.by_guard { lang.pick("守卫", "the guard") } else { lang.pick("模型", "the agent") };
        lang.pick(
            format!("最近一次检查（{who}运行）：{command}（{result}）"),
            format!("Last check, by {who}: {command} ({result})"),
        )
    }
}

impl Proof {
    /// A phrase for each thing that there is to say.
    pub fn words(&self, is_finished: bool, lang: Lang, now: Millis) -> Vec<String> {
        let standing = if self.verified {
            lang.pick("已验证：验收命令通过", "Verified: the finish line passed")
        } else {
            lang.pick("未验证：只是模型的说法", "Not verified: only claimed by the agent")
        };
        let sum = |lines: fn(&FileChange) -> u32| self.files.iter().map(lines).fold(0, u32::saturating_add);
        let (files, todos) = (self.files.len(), self.open_todos.len());
        let lines = format!("+{} −{}", sum(|file| file.added), sum(|file| file.removed));
        let plural = |count| if count == 1 { "" } else { "s" };
        let phrases = [
            (is_finished || self.verified).then(|| standing.to_owned()),
            self.last_check.as_ref().map(|check| check.words(lang, now)),
            (files > 0).then(|| {
                lang.pick(
                    format!("改动 {files} 个文件（{lines}）"),
                    format!("{files} file{} changed ({lines})", plural(files)),
                )
            }),
            self.tests_changed.then(|| lang.pick("测试文件有改动", "Test files changed").to_owned()),
            (todos > 0)
                .then(|| lang.pick(format!("{todos} 项待办未完成"), format!("{todos} open todo{}", plural(todos)))),
        ];
        phrases.into_iter().flatten().collect()
    }
}
