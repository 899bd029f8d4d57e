//! The guard's reasons and remedies in plain words, once for the panel, the chat, the terminal and the webhook.

use crate::incident::{Effect, Incident, Remedy, Trouble};
use crate::job::{Job, Outcome};
use crate::record::{Hold, Record, Symptom};
use crate::text::Lang;

impl Hold {
    /// Why the guard did not go on by itself, as a sentence. It names the setting that would change that, and speaks
    /// of settings in the past tense, since they may have changed.
    pub fn why(self, lang: Lang) -> &'static str {
        let (zh, en) = match self {
            Self::SuggestMode => (
                "当时是仅提示模式（mode: suggest），守卫没有自动续跑。",
                "The guard was set to suggest (mode: suggest), so it sent nothing.",
            ),
            Self::StopAllowed => (
                "当时允许提前结束（allowPrematureStop），只记录不续跑。",
                "Early stops were allowed (allowPrematureStop), so this was only recorded.",
            ),
            Self::KindNotChosen => (
                "这类中断当时不在自动续跑的范围内（resumeOn）。",
                "This kind of stall was not among those resumed automatically (resumeOn).",
            ),
            Self::Paused => ("当时自动续跑已暂停。", "Automatic resumes were paused at the time."),
            Self::Cancelled => ("你取消了倒计时。", "You cancelled the countdown."),
            Self::ConfigChanged => (
                "判定之后设置变了，不再允许这次续跑。",
                "The settings changed after the verdict, and no longer allowed this resume.",
            ),
            Self::Stuck => (
                "这一轮卡住了。只有通宵模式（mode: overnight）会自动补救。",
                "The turn got stuck. Only overnight mode (mode: overnight) remedies that by itself.",
            ),
            Self::PromptsStranded => (
                "出错之后，你排队的消息不会自己运行。点「继续」会先续跑，再依次运行它们。",
                "After an error, your queued prompts do not run by themselves. Continue resumes ahead of them.",
            ),
            Self::Denied => (
                "这一轮有操作被拒绝，续跑可能诱使模型绕过它。",
                "An action was refused in this turn, and a resume could invite a workaround.",
            ),
            Self::PlanMode => ("会话当时处于计划模式。", "The session was in plan mode."),
            Self::UnknownError => (
                "守卫不认识这个错误，无法确定重试是否有用。",
                "The guard does not know this error, or whether a retry would help.",
            ),
            Self::UnknownContent => {
                ("回复里有守卫读不懂的内容。", "The reply holds content that the guard cannot read.")
            }
            Self::Irreversible => (
                "下一步可能无法撤销（删除、部署、强推、付款或发送），请你决定。",
                "The next step may not be undoable (deleting, deploying, force-pushing, paying or sending), so it is your call.",
            ),
            Self::Partial => {
                ("只交付了一部分，是否继续由你决定。", "Only part was delivered, and whether to go on is your call.")
            }
            Self::Unbacked => (
                "回复声称做完了，但这一轮没有相应的工具调用。",
                "The reply claims work that no tool call in this turn could have done.",
            ),
            Self::Repetition => (
                "回复陷入了重复，续跑只会让它更严重。",
                "The reply is stuck repeating itself, and a resume would feed that.",
            ),
            Self::JudgeFailed => (
                "判定模型失败了，内置判定认为这是中断。",
                "The judge model failed, and the built-in judge sees a stall.",
            ),
            Self::CannotSucceed => ("这个错误重试也不会成功。", "A retry cannot fix this error."),
            Self::NoRouteLeft => (
                "这个错误重试也不会成功，而且没有可用的备用模型（fallbackRoutes）。",
                "A retry cannot fix this error, and no fallback model is left (fallbackRoutes).",
            ),
            Self::BudgetSpent => (
                "自动续跑次数（autoRounds）已用完，你再发消息后会重新计数。",
                "The automatic resumes (autoRounds) are used up. Your next message refills them.",
            ),
            Self::NoProgress => (
                "上次续跑没有带来工具调用，最后一条回复也和之前一样。",
                "The last resume brought no tool call, and the same ending.",
            ),
            Self::OutageOver => (
                "模型服务的故障超过了设定的重试时长（outageMinutes）。",
                "The provider has been failing for longer than the retry window (outageMinutes).",
            ),
            Self::Looping => (
                "模型一直在原地打转，而且没有可用的备用模型（fallbackRoutes）。",
                "The model keeps going in circles, and no fallback model is left (fallbackRoutes).",
            ),
            Self::TokenLimit => (
                "任务用掉的 token 已达到上限（tokenLimit）。",
                "The job has used all the tokens that it may (tokenLimit).",
            ),
            Self::Unproven => ("模型说做完了，但事实并非如此。", "The agent calls the job done, and the facts do not."),
            Self::CheckFailed => (
                "验收命令没能启动，或者没有在 idleSeconds 之内结束。",
                "The finish line could not start, or did not end within idleSeconds.",
            ),
            Self::GoalDisarmed => (
                "目标还没完成，DSH 已停止它的后续轮次。点「继续」可以重新启动。",
                "The goal is not complete, and DSH has ended its rounds. Continue re-arms it.",
            ),
            Self::Pending => (
                "其余工作已结束，还有事项等你决定。点「继续」后，本任务的命令不再被拦下。",
                "The rest has ended, and something still waits for you. After Continue, no command of this job is held.",
            ),
            Self::BudgetLost => (
                "续跑记录已丢失，在你再发消息之前不会自动续跑。",
                "The count of earlier resumes was lost, so nothing is sent until your next message.",
            ),
            Self::Restarted => ("处理过程中守卫重启了。", "The guard restarted while this was pending."),
            Self::Unconfirmed => (
                "DSH 没有确认续跑是否已发出，请先看一眼会话。",
                "DSH never confirmed the resume. Look at the session first.",
            ),
            Self::StateChanged => (
                "判定之后会话的状态变了，或者 DSH 未能发送。",
                "The session's state changed after the verdict, or DSH could not send.",
            ),
        };
        lang.pick(zh, en)
    }
}

impl Symptom {
    pub fn words(self, lang: Lang) -> &'static str {
        let (zh, en) = match self {
            Self::Unfinished => ("任务没做完就停了", "Stopped with the task unfinished"),
            Self::CutOff => ("回复在中途断开", "The reply broke off midway"),
            Self::Announced => ("说了下一步，却没有执行", "Announced a step and did not take it"),
            Self::PlanOnly => ("只答应或列了计划，没有开始", "Agreed or planned, but did not start"),
            Self::PhantomProgress => ("说正在进行，其实没有任务在跑", "Claimed progress with nothing running"),
            Self::ImitatedCall => ("把工具调用写成了文字", "Wrote a tool call as text"),
            Self::Fragment => ("只有残片或中转站的提示", "Only a fragment or a relay's notice"),
            Self::Partial => ("只完成了一部分", "Delivered only part of the request"),
            Self::LostThread => ("上下文压缩后丢了任务", "Lost the task after compaction"),
            Self::LeakedCall => ("工具调用被当成文本输出", "Tool-call markup leaked, and the call did not run"),
            Self::ReasoningOnly => ("只有思考，没有回复", "Only reasoning, no reply"),
            Self::Blank => ("回复是空的", "The reply was blank"),
            Self::MaxTokens => ("达到输出长度上限", "Hit the output limit"),
            Self::EmptyResponse => ("模型服务返回了空响应", "The provider answered with nothing"),
            Self::ProviderError => ("模型服务出错", "The provider failed"),
            Self::Crash => ("DSH 在这一轮中途退出", "DSH exited during the turn"),
            Self::Repetition => ("模型在重复同样的内容", "The model is repeating itself"),
            Self::WedgedWork => ("后台任务没有动静", "Background work shows no sign of life"),
            Self::Unanswered => ("提问没有人回答", "Nobody answered its question"),
            Self::IdleRound => ("目标的这一轮没有进展", "A round of the goal made no progress"),
            Self::Unproven => ("说做完了，但与事实不符", "Called finished, against the facts"),
            Self::CallLoop => ("同样的调用反复出现", "The same calls, over and over"),
        };
        lang.pick(zh, en)
    }
}

impl Trouble {
    /// A phrase. It holds a model's or provider's own text, so it is to be shown as text.
    pub fn words(&self, lang: Lang) -> String {
        match self {
            Self::Stall { symptom } => symptom.words(lang).to_owned(),
            Self::Silence { seconds } => {
                lang.pick(format!("模型 {seconds} 秒没有输出"), format!("No output for {seconds} s"))
            }
            Self::Repetition { .. } => Symptom::Repetition.words(lang).to_owned(),
            Self::SameFailure { command, times } => lang.pick(
                format!("`{command}` 以同样的方式失败了 {times} 次"),
                format!("`{command}` has failed in the same way {times} times"),
            ),
            Self::TokenLimit => lang.pick("达到 token 上限", "The token limit is reached").to_owned(),
            Self::IdleTool { label, seconds } => {
                lang.pick(format!("{label}：{seconds} 秒没有动静"), format!("{label}: no sign of life for {seconds} s"))
            }
            Self::Question { text } => text.clone(),
            Self::HeldStep { command } => lang.pick(format!("已拦下：{command}"), format!("Held: {command}")),
            Self::CallLoop { tools } => {
                let tools = tools.join(", ");
                lang.pick(
                    format!("同样的调用反复得到同样的结果（{tools}）"),
                    format!("The same calls keep bringing the same results ({tools})"),
                )
            }
            Self::Error { error } => {
                let cause = error.cause.words(lang);
                match error.message.as_str() {
                    "" => cause.to_owned(),
                    message => lang.pick(format!("{cause}（{message}）"), format!("{cause} ({message})")),
                }
            }
            Self::JudgeFailure => lang.pick("判定模型失败", "The judge failed").to_owned(),
        }
    }
}

impl Remedy {
    /// A phrase. A wait is counted from `since`.
    pub fn words(&self, since: crate::Millis, lang: Lang) -> String {
        let (zh, en) = match self {
            Self::Resume => ("续跑", "resumed"),
            Self::Cut => ("断开这次请求", "attempt cut"),
            Self::Note => ("提醒模型", "note added"),
            Self::EndTurn => ("结束这一轮", "turn ended"),
            Self::Cancel => ("取消这次调用", "call cancelled"),
            Self::Compact => ("压缩上下文", "context compacted"),
            Self::Reroute { to } => return lang.pick(format!("改用 {to}"), format!("switched to {to}")),
            Self::Wait { until } => {
                let seconds = (until - since + 999).max(0) / 1000;
                return lang.pick(format!("{seconds} 秒后重试"), format!("next try in {seconds} s"));
            }
        };
        lang.pick(zh, en).to_owned()
    }
}

impl Outcome {
    pub fn words(self, lang: Lang) -> &'static str {
        let (zh, en) = match self {
            Self::Running => ("进行中", "Running"),
            Self::Finished => ("已完成", "Finished"),
            Self::NeedsYou => ("需要你处理", "Needs you"),
            Self::GaveUp => ("已放弃", "Gave up"),
            Self::Unknown => ("结果未知", "Not known"),
            Self::Stopped => ("已被你停止", "Stopped by you"),
            Self::Replaced => ("已被新消息取代", "Replaced by your next message"),
        };
        lang.pick(zh, en)
    }
}

impl Job {
    /// How the job stands and why, and what was tried, in a few sentences. `record` is its latest.
    pub fn words(&self, record: Option<&Record>) -> String {
        let lang = self.lang;
        let stop = lang.pick("。", ". ");
        let mut text = format!("{}{stop}", self.badge(lang));
        if let Some(hold) = self.hold {
            let is_unsolved = |it: &&Incident| it.attempts.last().is_none_or(|last| last.effect != Effect::Recovered);
            let incident = record.and_then(|record| record.incidents.last()).filter(is_unsolved);
            if let Some(incident) = incident.filter(|_| hold != Hold::Pending) {
                text += &format!("{}{}{}{stop}", incident.route, lang.pick("：", ": "), incident.trouble.words(lang));
            }
            text += &format!("{}{}", hold.why(lang), lang.pick("", " "));
        }
        let shortfall = self.shortfall.iter().map(|shortfall| shortfall.words(lang));
        for sentence in shortfall.chain(self.pending.iter().map(|pending| pending.line(lang))) {
            text += &format!("{sentence} ");
        }
        let (count, routes) = (self.remedies, self.routes.join(", "));
        if count > 0 {
            text += &lang.pick(
                format!("守卫补救了 {count} 次，用过的模型：{routes}。"),
                format!("Remedies: {count}, on {routes}."),
            );
        }
        text.trim_end().to_owned()
    }
}

impl Effect {
    /// Empty while nothing is known.
    pub fn words(self, lang: Lang) -> &'static str {
        match self {
            Self::Open => "",
            Self::Recovered => lang.pick("已恢复", "recovered"),
            Self::NoHelp => lang.pick("没有奏效", "did not help"),
            Self::NotApplied => lang.pick("未执行", "not carried out"),
        }
    }
}

impl Record {
    /// What a turn that counts down waits for, and for how long.
    pub fn wait_in_words(&self, lang: Lang, now: crate::Millis) -> Option<String> {
        let left = crate::text::duration(self.state.countdown()?.due - now + 999, lang);
        let cause = self.incidents.last().map(|incident| incident.trouble.words(lang)).unwrap_or_default();
        Some(lang.pick(format!("{cause}。{left}后重试。"), format!("{cause}. Next try in {left}.")))
    }
}
