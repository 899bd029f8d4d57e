//! An event as a few lines for a chat. They fit in 2048 bytes, which is WeCom's limit and the lowest.

use engine::record::{Hold, Record, Status};
use engine::text::{Lang, clip_middle, for_terminal};

use super::Event;

/// In both languages, so that a bot's keyword filter passes every message if it passes the test.
const SENDER: &str = "[断流守卫 Stall Guard]";

const NAME_BYTES: usize = 200;
const PASSAGE_BYTES: usize = 500;

pub fn text(event: &Event) -> String {
    match event {
        Event::Test => format!("{SENDER} 测试消息：Webhook 可用。\nThis is a test. The webhook works."),
        Event::JudgeFailing { detail, lang } => {
            let headline = lang.pick(
                "判定模型出错，需要它复查的轮次不会自动续跑",
                "The judge is failing, so turns that need it are not resumed",
            );
            compose(headline, *lang, &[(lang.pick("错误", "Error"), quote(detail, PASSAGE_BYTES))])
        }
        Event::Waiting(record) => waiting(record),
    }
}

pub fn has_given_up(record: &Record) -> bool {
    matches!(record.status, Status::Held(hold) if hold.is_giving_up())
}

fn waiting(record: &Record) -> String {
    let lang = record.facts.lang;
    let headline = if has_given_up(record) {
        lang.pick("已停止自动续跑，会话等你处理", "Gave up resuming a session")
    } else {
        lang.pick("会话中断，等你继续", "A stalled session waits for you")
    };
    let session = if record.title.trim().is_empty() { &record.session.0 } else { &record.title };
    let why = if let Status::Held(hold) = record.status { why(hold, lang) } else { "" };
    let lines = [
        (lang.pick("会话", "Session"), quote(session, NAME_BYTES)),
        (lang.pick("模型", "Model"), quote(&record.route, NAME_BYTES)),
        (lang.pick("原因", "Why"), why.to_owned()),
        (lang.pick("依据", "Detail"), quote(&record.reason, PASSAGE_BYTES)),
        (lang.pick("收尾", "Ended with"), quote(&record.excerpt, PASSAGE_BYTES)),
    ];
    compose(headline, lang, &lines)
}

fn compose(headline: &str, lang: Lang, lines: &[(&str, String)]) -> String {
    let colon = lang.pick("：", ": ");
    let lines = lines.iter().filter(|(_, value)| !value.is_empty());
    lines.fold(format!("{SENDER} {headline}"), |text, (label, value)| format!("{text}\n{label}{colon}{value}"))
}

/// Foreign text as one bounded line. Every service writes a mention with `@` or `<`, so these become full-width.
fn quote(text: &str, bytes: usize) -> String {
    let inert = for_terminal(text).replace('@', "＠").replace('<', "＜").replace('>', "＞");
    clip_middle(inert.trim(), bytes)
}

/// Why the guard did not resume, in plain words.
pub fn why(hold: Hold, lang: Lang) -> &'static str {
    let (zh, en) = match hold {
        Hold::SuggestMode => ("当前是仅提示模式", "The guard is set to suggest only"),
        Hold::StopAllowed => ("已允许提前结束，只记录不续跑", "Stopping early is allowed, so it is only recorded"),
        Hold::KindNotChosen => ("这类中断未设为自动续跑", "This kind of stall is not set to resume by itself"),
        Hold::Paused => ("自动续跑已暂停", "Automatic resumes are paused"),
        Hold::Cancelled => ("你取消了倒计时", "You cancelled the countdown"),
        Hold::Denied => ("本轮有操作被拒绝", "An action was refused in this turn"),
        Hold::PlanMode => ("会话处于计划模式", "The session is in plan mode"),
        Hold::CannotSucceed => ("重试解决不了这个错误", "Trying again cannot fix this error"),
        Hold::UnknownError => ("无法确定这个错误能否重试", "It is not known whether this error will pass"),
        Hold::UnknownContent => {
            ("收尾消息里有无法识别的内容", "The closing message holds content the guard cannot read")
        }
        Hold::BudgetSpent => ("自动续跑次数已用完", "The automatic resumes for this request are used up"),
        Hold::NoProgress => ("续跑后没有进展", "The last resume brought no progress"),
        Hold::OutageOver => {
            ("服务故障超过了重试时限", "The provider has been failing for longer than the retry period")
        }
        Hold::BudgetLost => ("续跑次数的记录已丢失", "The count of earlier resumes was lost"),
        Hold::Irreversible => ("下一步可能无法撤销", "The next step may not be reversible"),
        Hold::Partial => ("只完成了部分要求", "Only part of the request was delivered"),
        Hold::Unbacked => ("声称已完成，但没有对应的工具调用", "It claims work that no tool call backs up"),
        Hold::Repetition => ("模型在不断重复同样的内容", "The model kept repeating itself"),
        Hold::JudgeFailed => {
            ("判定模型出错，内置判定认为是中断", "The judge failed, and the built-in one sees a stall")
        }
        Hold::Restarted => ("处理期间守卫重启了", "The guard restarted while this was pending"),
        Hold::Unconfirmed => ("DSH 没有确认续跑是否发出", "DSH never confirmed that the resume was sent"),
        Hold::StateChanged => ("判定之后会话状态变了", "The session's state changed after the verdict"),
        Hold::ConfigChanged => ("判定之后设置变了", "The settings changed after the verdict"),
    };
    lang.pick(zh, en)
}
