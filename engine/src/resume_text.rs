//! The message that resumes a session. It quotes nothing of the closing message: models copy their own broken output.

use crate::config::{Config, ResumeStyle};
use crate::evidence::Shortfall;
use crate::record::{Grounds, Symptom};
use crate::text::Lang;

const UNANSWERED: (&str, &str) = (
    "现在没有人在，你的提问或申请没有得到回答，任何操作都没有被批准。这不是拒绝，用户回来后会看到它。请继续做不依赖它的工作。",
    "Nobody is here, so what you asked is not answered, and nothing is approved. That is no refusal: the user will see it when they are back. Go on with the work that does not depend on it.",
);

/// The settings that word a resume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wording<'a> {
    pub style: ResumeStyle,
    pub custom: &'a str,
    pub confirm_rewrite: bool,
}

impl Config {
    pub fn wording(&self) -> Wording<'_> {
        Wording { style: self.resume_style, custom: &self.resume_text, confirm_rewrite: self.confirm_rewrite }
    }
}

/// The exact text to send. It opens with the guard's name, since the host's chat does not say who sent a message.
pub fn resume_text(wording: Wording, symptom: Symptom, grounds: &Grounds) -> String {
    let lang = grounds.lang;
    let fact = grounds.shortfall.as_ref().filter(|_| symptom == Symptom::Unproven);
    let body = match wording.style {
        // No other wording would say what is wrong.
        _ if fact.is_some() || matches!(symptom, Symptom::WedgedWork | Symptom::Unanswered) => guided(symptom, grounds),
        _ if !wording.custom.trim().is_empty() => wording.custom.to_owned(),
        ResumeStyle::Plain => lang.pick("继续", "Continue").to_owned(),
        ResumeStyle::Guided => guided(symptom, grounds),
    };
    let mut text = format!("{} {body}", lang.pick("[断流守卫]", "[Stall Guard]"));
    if wording.confirm_rewrite {
        text += lang.pick("\n不要复述计划，直接动手。", "\nDo not restate the plan; get straight to work.");
    }
    text
}

/// The message that goes into a turn whose calls go in circles.
pub fn note_text(lang: Lang) -> String {
    let grounds = Grounds { lang, ..Grounds::default() };
    let wording = Wording { style: ResumeStyle::Guided, custom: "", confirm_rewrite: false };
    resume_text(wording, Symptom::CallLoop, &grounds)
}

fn guided(symptom: Symptom, grounds: &Grounds) -> String {
    let lang = grounds.lang;
    let mut text = match grounds.shortfall.as_ref().filter(|_| symptom == Symptom::Unproven) {
        Some(fact) => format!("{}{}{}", fact.words(lang), lang.pick("", " "), mend(fact, lang)),
        None => advice(symptom, lang).to_owned(),
    };
    if symptom == Symptom::Partial && !grounds.remaining.is_empty() {
        let quoted: Vec<_> =
            grounds.remaining.iter().map(|todo| serde_json::Value::from(todo.as_str()).to_string()).collect();
        text += lang.pick("\n你的待办里还没完成的有：", "\nStill open on your todo list: ");
        text += &quoted.join(", ");
    }
    if symptom == Symptom::WedgedWork {
        text += &format!("\n{}", serde_json::json!(grounds.work));
    }
    text + lang.pick(
        "\n这是自动消息，不代表用户批准任何操作。如果工作已经完成，或者需要用户决定，直接说明即可。",
        "\nThis message is automatic and approves nothing. If the work is done, or you need the user, just say so.",
    )
}

fn mend(fact: &Shortfall, lang: Lang) -> &'static str {
    let (zh, en) = match fact {
        Shortfall::FinishLine { .. } | Shortfall::FailedRun { .. } => (
            "所以任务还没做完。请自己运行它，修好失败的原因。不要削弱这项检查：不要跳过、删除或放宽测试。",
            "So the job is not done. Run it yourself, and fix the cause. Do not weaken the check: skip, delete or loosen no test.",
        ),
        Shortfall::Untested => ("请现在运行测试，并如实报告结果。", "Run the tests now, and report what they show."),
        Shortfall::OpenTodos { .. } => (
            "请完成它们；已经完成或不再需要的，请更新待办。",
            "Finish them, or update the list where one is done or no longer needed.",
        ),
    };
    lang.pick(zh, en)
}

/// What the agent is told in place of a held call's result.
pub fn held_text(lang: Lang) -> &'static str {
    lang.pick(
        "[断流守卫] 这一步无法撤销，所以没有执行，正在等用户决定。这不是用户的拒绝。不要用别的办法达到同样的效果，请继续做其余的工作。",
        "[Stall Guard] This step cannot be undone, so it did not run, and waits for the user. That is no refusal. Do not look for another way to the same effect; go on with the rest of the work.",
    )
}

/// What the agent is told in place of the result of a call that was cancelled: a silent one, or else a question.
pub fn cancelled_text(silent_seconds: Option<u32>, lang: Lang) -> String {
    let why = match silent_seconds {
        Some(seconds) => lang.pick(
            format!("这次调用 {seconds} 秒没有动静，已被取消。请先确认它做到了哪一步，再换一种不会卡住的做法继续。"),
            format!("This call showed no sign of life for {seconds} s, and was cancelled. Check how far it got, and go on in a way that does not hang."),
        ),
        None => lang.pick(UNANSWERED.0, UNANSWERED.1).into(),
    };
    format!("{} {why}", lang.pick("[断流守卫]", "[Stall Guard]"))
}

/// The resume after "Allow and continue".
pub fn allowed_text(commands: &[String], lang: Lang) -> String {
    let start = lang.pick(
        "[断流守卫] 用户允许下面被拦下的命令各执行一次，此外不批准任何操作。如果仍然需要，请按你原来写的样子、在原来的目录里执行（这里的密钥已遮盖），然后继续。",
        "[Stall Guard] The user has allowed each held command below to run once, and approves nothing else. If it is still needed, run it exactly as you first wrote it and in the same folder (secrets are masked here), then carry on.",
    );
    format!("{start}\n{}", commands.join("\n"))
}

fn advice(symptom: Symptom, lang: Lang) -> &'static str {
    let (zh, en) = match symptom {
        Symptom::Unfinished | Symptom::Unproven | Symptom::Repetition | Symptom::IdleRound => (
            "上一轮没有调用工具就结束了，任务看起来还没做完。请从停下的地方继续。",
            "Your last turn ended without a tool call, and the task looks unfinished. Carry on from where you stopped.",
        ),
        Symptom::CutOff => (
            "上一条回复在中途断开了。请从断开处继续，不要重复已有的内容。",
            "Your last reply broke off midway. Pick up at the break, and do not repeat what is already there.",
        ),
        Symptom::Announced => (
            "你说了下一步要做什么，但没有调用工具，轮次就结束了。请继续，执行那一步。",
            "You announced a next step, but the turn ended without a tool call. Carry on and do that step now.",
        ),
        Symptom::PlanOnly => (
            "你答应了或列出了步骤，但还没有开始。请继续，从第一步做起，不必再列计划。",
            "You agreed or listed the steps, but have not started. Begin with the first, without listing them again.",
        ),
        Symptom::PhantomProgress => (
            "你说工作正在进行，但没有为它运行的任务。请继续：启动它，或者说明为什么不能。",
            "You said that work is under way, but nothing is running for it. Start it, or say why you cannot.",
        ),
        Symptom::LeakedCall | Symptom::ImitatedCall => (
            "上一次工具调用没有执行：它没有以正式调用的形式到达。请继续，通过工具调用接口重新发起，不要把它写成文字。",
            "Your last tool call did not run: it did not arrive as a real call. Make it again through the tool interface, not as text.",
        ),
        Symptom::Partial => (
            "用户要求的事项只完成了一部分。请对照要求，继续完成剩下的各项。",
            "Only part of what was asked for is done. Check the request, and carry on with the items that remain.",
        ),
        Symptom::LostThread => (
            "上下文压缩之后，正在做的任务被搁下了。请回到用户的要求，继续完成。",
            "The task was dropped when the context was compacted. Return to the user's request and carry on.",
        ),
        Symptom::ReasoningOnly => (
            "上一轮只有思考，没有显示回复，也没有调用工具。请继续：执行下一步，或者给出答复。",
            "Your last turn held only reasoning: nothing was shown and no tool was called. Act, or give your answer.",
        ),
        Symptom::Blank | Symptom::EmptyResponse | Symptom::Fragment => (
            "上一轮没有给出可用的回复。请从最近的结果继续，不要重复已经做过的事。",
            "Your last turn gave no usable reply. Go on from the last result, and repeat nothing that is already done.",
        ),
        Symptom::MaxTokens => (
            "上一条回复达到输出长度上限，被截断了。请从断开处继续，把长内容分成几步。",
            "Your last reply hit the output limit and was cut. Pick up at the break, and split long output into smaller steps.",
        ),
        Symptom::ProviderError => (
            "模型服务出错，上一条回复丢失了。请从最近的结果继续，不要重复已经做过的事。",
            "The model's provider failed, and your last reply was lost. Go on from the last result, and repeat nothing that is already done.",
        ),
        Symptom::CallLoop => (
            "同样的工具调用已经重复多次，结果每次都一样。请不要再重复，用已有的结果换一种做法继续。",
            "The same tool calls have run many times, with the same results. Do not repeat them: use what they gave, and try another way.",
        ),
        Symptom::WedgedWork => (
            "你在等的后台任务已经很久没有动静，可能卡死了。守卫没有结束它。请检查它，需要的话自己结束它，然后继续。",
            "The background work that you wait for has shown no sign of life for a long time, and may be stuck. The guard has not ended it. Check on it, end it if need be, and carry on.",
        ),
        Symptom::Unanswered => UNANSWERED,
        Symptom::Crash => (
            "上一轮进行到一半时程序退出了。请先确认最后一步是否已经生效，再继续。",
            "The host exited in the middle of your last turn. Check whether your last step took effect, then carry on.",
        ),
    };
    lang.pick(zh, en)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(style: ResumeStyle, custom: &str, confirm_rewrite: bool, lang: Lang) -> String {
        resume_text(
            Wording { style, custom, confirm_rewrite },
            Symptom::Announced,
            &Grounds { lang, ..Grounds::default() },
        )
    }

    #[test]
    fn plain_and_custom_texts_follow_the_guards_name() {
        assert_eq!(text(ResumeStyle::Plain, "", false, Lang::Zh), "[断流守卫] 继续");
        assert_eq!(text(ResumeStyle::Plain, " \n", false, Lang::En), "[Stall Guard] Continue");
        assert_eq!(text(ResumeStyle::Guided, " Go on, $1 {x} ", false, Lang::En), "[Stall Guard]  Go on, $1 {x} ");
        assert_eq!(text(ResumeStyle::Plain, "接着做", true, Lang::Zh), "[断流守卫] 接着做\n不要复述计划，直接动手。");
    }

    #[test]
    fn the_guided_text_approves_nothing_and_lets_the_agent_be_done() {
        let en = text(ResumeStyle::Guided, "", false, Lang::En);
        assert!(
            en.starts_with("[Stall Guard] ") && en.contains("approves nothing") && en.contains("If the work is done")
        );
        let zh = text(ResumeStyle::Guided, "", false, Lang::Zh);
        assert!(zh.starts_with("[断流守卫] ") && zh.contains("不代表用户批准") && zh.contains("如果工作已经完成"));
    }

    #[test]
    fn the_text_names_what_remains() {
        let grounds =
            Grounds { lang: Lang::En, remaining: vec!["port \"cart\"".into(), "docs".into()], ..Grounds::default() };
        let text = resume_text(Config::default().wording(), Symptom::Partial, &grounds);
        assert!(text.contains(r#"Still open on your todo list: "port \"cart\"", "docs""#), "{text}");
    }
}
