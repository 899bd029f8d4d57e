//! The built-in judge's rules, in order. The first whose test finds its evidence decides.

use self::Outcome::{AwaitsUser, Doubt, Finished, Stall};
use super::reading::Reading;
use super::{form, next, waiting};
use crate::record::Symptom;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Stall(Symptom),
    /// It may be a stall of this shape.
    Doubt(Symptom),
    Finished,
    /// Finished, and the job cannot go on without the user.
    AwaitsUser,
}

/// The words that a rule rests on, if it applies.
pub type Evidence = Option<String>;

pub struct Rule {
    pub name: &'static str,
    pub outcome: Outcome,
    pub test: fn(&Reading) -> Evidence,
    pub zh: &'static str,
    pub en: &'static str,
}

macro_rules! rules {
    ($($name:literal, $outcome:expr, $test:expr, $zh:literal, $en:literal;)*) => {
        &[$(Rule { name: $name, outcome: $outcome, test: $test, zh: $zh, en: $en }),*]
    };
}

pub const RULES: &[Rule] = rules! {
    // The form of the message, whatever it means.
    "reasoning-only", Stall(Symptom::Unfinished), form::reasoning_only,
        "只有思考过程，没有答复或行动", "It is reasoning, with no answer or action";
    "meant-silence", Finished, form::meant_silence,
        "已经答复过，或用户不要回复", "It had already answered, or no reply was wanted";
    "blank", Stall(Symptom::Blank), form::blank,
        "回复是空的", "The reply is empty";
    "written-call", Stall(Symptom::ImitatedCall), form::written_call,
        "把工具调用写成了文字", "It writes a tool call as text";
    "noise", Stall(Symptom::Fragment), form::noise,
        "只有零碎的符号，不是回复", "It is stray characters, not a reply";
    "quotation", Finished, form::quotation,
        "结尾是引用的文字", "It ends on words that it quotes";
    "prompt", AwaitsUser, form::prompt,
        "在等用户填写", "It prompts the user to write";
    "excerpt", Doubt(Symptom::Unfinished), form::excerpt,
        "可能正是用户要的文字", "It may be the very text that was asked for";
    "lead-in", Stall(Symptom::Announced), form::lead_in,
        "以引导语结尾，后面没有内容", "It ends on a lead-in with nothing after it";
    "step-title", Stall(Symptom::Announced), form::step_title,
        "只写了步骤的标题，没有执行", "It gives a step's title, and does not take the step";
    "cut-off", Stall(Symptom::CutOff), form::cut_off,
        "回复在中途断开", "The reply breaks off";
    "lost-thread", Stall(Symptom::LostThread), form::lost_thread,
        "上下文压缩后丢下了任务", "It drops the task after the context was compacted";
    "thinks-aloud", Stall(Symptom::Unfinished), form::thinks_aloud,
        "只有思考过程，没有答复或行动", "It is reasoning, with no answer or action";
    "part-delivery", Stall(Symptom::Partial), next::part_delivery,
        "只完成了一部分，也没有说明原因", "It reports part of the work, and no reason to stop";

    // The next move is the user's, or nobody's yet.
    "options", AwaitsUser, waiting::options,
        "列出了方案，等用户选择", "It lays out options for the user to choose from";
    "question", AwaitsUser, waiting::question,
        "在等用户回答或操作", "It waits for the user";
    "blocked", AwaitsUser, waiting::blocked,
        "说明了无法继续", "It says that it cannot go on";
    "night-promise", Stall(Symptom::PhantomProgress), next::night_promise,
        "说会通宵继续做，但这一轮已经结束", "It promises to work through the night, but its turn has ended";
    "offer", Finished, waiting::offer,
        "以提议、建议或客套话结尾", "It ends on an offer, advice or a courtesy";
    "as-requested", Finished, next::as_requested,
        "用户要的就是计划、暂停或文稿", "The user asked for a plan, a pause or a text";
    "status-line", Finished, next::status_line,
        "用户问的就是近况", "The user asked what it is doing";
    "standing-intent", Finished, next::standing_intent,
        "说的是以后的事", "It speaks of a later time";

    // The next move is the agent's, and it is not made.
    "empty-promise", Stall(Symptom::PhantomProgress), next::empty_promise,
        "说结果稍后就到，但没有任何任务在运行", "It says that a result is coming, but nothing is running";
    "conditional-step", Doubt(Symptom::Announced), next::conditional_step,
        "提到了下一步，但可能要等某个条件", "It names a step that may wait for something";
    "after-the-job", Doubt(Symptom::Announced), next::after_the_job,
        "提到了下一步，但看不出还有事没做完", "It names a step, but nothing shows that work is open";
    "held-back-step", Doubt(Symptom::Announced), next::held_back_step,
        "提到了下一步，但用户可能没让它动手", "It names a step that the user may not have wanted yet";
    "advice", Doubt(Symptom::Announced), next::advice,
        "提到了下一步，但可能是说给用户的", "It names a step that may be the user's to take";
    "unchecked-progress", Doubt(Symptom::PhantomProgress), next::unchecked_progress,
        "声称有工作在运行，无法核实", "It says that work is running, which cannot be checked";
    "phantom-progress", Stall(Symptom::PhantomProgress), next::phantom_progress,
        "声称工作在进行，但没有启动任何任务", "It says that work is under way, but none is running";
    "plan-only", Stall(Symptom::PlanOnly), next::plan_only,
        "只答应或列出步骤，没有动手", "It agrees or lists steps, and does not start";
    "shown-command", Stall(Symptom::ImitatedCall), next::shown_command,
        "只写出了命令，没有执行", "It shows a command in place of running it";
    "announced-step", Stall(Symptom::Announced), next::announced_step,
        "说了下一步，却没有执行", "It announces a step and does not take it";
};

/// What decides when no other rule applies.
pub const OTHERWISE: Rule = Rule {
    name: "no-next-step",
    outcome: Finished,
    test: |reading| {
        reading.last_block().map(|block| reading.last().map_or(&block.text, |said| &said.sentence.text).clone())
    },
    zh: "给出了结果或答复，没有提出下一步",
    en: "It reports or answers, and announces no step",
};
