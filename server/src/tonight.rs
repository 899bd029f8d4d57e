//! "Ready for tonight?": tries now what would otherwise fail at 2 a.m. Each problem comes with its fix.

use std::time::Duration;

use app::handle::Diagnosis;
use engine::config::{Config, Judge, JudgeModel, Mode};
use engine::ending::SessionId;
use engine::judge::failure::JudgeFailure;
use engine::judge::prompt::Prompt;
use engine::notice::Notice;
use engine::sample::Sample;
use engine::text::{Lang, duration};
use engine::tr;

use crate::runtime::Runtime;
use crate::webhook::Target;
use crate::{awake, hooks};

/// The user waits for the answer.
const PATIENCE: Duration = Duration::from_secs(15);

/// In Chinese and in English, since a session with no message yet has no language. Each named part is given the language.
macro_rules! both {
    ($zh:literal, $en:literal $(, $name:ident = $part:expr)* $(,)?) => {
        (format!($zh $(, $name = $part(Lang::Zh))*), format!($en $(, $name = $part(Lang::En))*))
    };
}

type Both = (String, String);

pub struct Finding {
    is_error: bool,
    message: Both,
    fix: Option<Both>,
}

impl Finding {
    pub fn words(&self, lang: Lang) -> Diagnosis {
        let pick = |(zh, en): &Both| lang.pick(zh, en).clone();
        Diagnosis { is_error: self.is_error, message: pick(&self.message), fix: self.fix.as_ref().map(pick) }
    }
}

/// Of one session that is in overnight mode, or else of the settings.
pub async fn check(runtime: &Runtime, session: Option<&SessionId>) -> Vec<Finding> {
    let settings = runtime.settings.current();
    let Some(saved) = settings.config.as_ref().filter(|config| config.enabled) else {
        let fix = both!("请在设置里启用它，或改正有误的字段。", "Enable it in Settings, or mend the invalid field.");
        return vec![error(both!("守卫没有在监测。", "The guard is not watching."), fix)];
    };
    let config = &saved.in_mode(Mode::Overnight);
    let fallbacks = futures::future::join_all(config.fallback_routes.iter().map(|it| fallback(runtime, it)));
    let (judge, fallbacks, webhook, approvals, awake) = tokio::join!(
        judge(runtime, config),
        fallbacks,
        webhook(runtime, config),
        approvals(runtime, config, session),
        stays_awake()
    );
    let mode = (session.is_none() && saved.mode != Mode::Overnight).then(|| {
        warning(
            both!("现在不是通宵模式。", "The mode is not overnight."),
            both!(
                "在设置里选择通宵，或在会话里输入 /guard overnight 或 /guard until <验收命令>。",
                "Choose Overnight in Settings, or type /guard overnight or /guard until <command> in the session."
            ),
        )
    });
    let no_fallback = fallbacks.is_empty().then(|| {
        warning(
            both!(
                "没有备用模型，线路故障时任务只能等待。",
                "There is no fallback, so a job can only wait out a dead route."
            ),
            both!("在设置里添加一个备用模型。", "Add a fallback in Settings."),
        )
    });
    let lacking = hooks::missing(&runtime.data_dir).into_iter().map(|hook| {
        warning(
            both!(
                "DSH 没有 {name}，所以{loss}。",
                "DSH has no {name}, so {loss}.",
                name = |lang| hook.name_and_loss(lang).0,
                loss = |lang| hook.name_and_loss(lang).1
            ),
            both!(
                "启用 DSH 的这一部分，或换用带有它的版本。",
                "Enable that part of DSH, or use a version that has it."
            ),
        )
    });
    let tried = [judge].into_iter().chain(fallbacks).chain(no_fallback).chain([webhook, approvals, awake]);
    mode.into_iter().chain(tried).chain(lacking).collect()
}

/// For the chat, which shows only what needs a look.
pub fn in_words(found: &[Finding], lang: Lang) -> String {
    let line = |it: Diagnosis| Some(format!("\n- {}{}{}", it.message, lang.pick("", " "), it.fix?));
    match found.iter().map(|it| it.words(lang)).filter_map(line).collect::<String>() {
        problems if problems.is_empty() => {
            tr!(lang, "今晚可以放心：各项检查都通过了。", "Ready for tonight: every check has passed.")
        }
        problems => tr!(lang, "过夜之前请留意：{problems}", "Before the night:{problems}"),
    }
}

/// What fails right now, which no file shows.
pub fn of_notice(notice: &Notice) -> Option<Finding> {
    match notice {
        Notice::JudgeFailing(failure) => Some(judge_fails(failure)),
        Notice::WebhookFailing { detail } => Some(webhook_fails(detail)),
        _ => None,
    }
}

async fn judge(runtime: &Runtime, config: &Config) -> Finding {
    let builtin = || fine(both!("使用内置判定，它不调用模型。", "The built-in judge decides, and calls no model."));
    let Judge::Model(model) = &config.judge else { return builtin() };
    let catalog = runtime.catalog.routes(&runtime.host).await.unwrap_or_default();
    if config.has_default_judge() && !catalog.contains(&model.route()) {
        return builtin();
    }
    let (route, millis) = (model.route(), config.judge_timeout_ms.min(PATIENCE.as_millis() as u32));
    match runtime.ask(model, &question(), millis).await.judgement.reply {
        Ok(_) => fine(both!("判定模型 {route} 有响应。", "The judge {route} answers.")),
        Err(failure) => judge_fails(&failure),
    }
}

async fn fallback(runtime: &Runtime, route: &str) -> Finding {
    let (provider, model) = route.split_once('/').unwrap_or_default();
    let model = JudgeModel { provider: provider.into(), model: model.into(), reasoning_effort: String::new() };
    let asked = runtime.ask(&model, &question(), PATIENCE.as_millis() as u32).await;
    let Some(failure) = asked.judgement.reply.err().filter(|_| asked.text.is_none()) else {
        return fine(both!("备用模型 {route} 有响应。", "The fallback {route} answers."));
    };
    error(
        both!(
            "备用模型 {route} 没有响应：{why}。",
            "The fallback {route} does not answer: {why}.",
            why = |lang| failure.words(lang)
        ),
        both!("在 DSH 里检查它的密钥和余额，或换一个。", "Check its key and balance in DSH, or choose another."),
    )
}

/// Short, and with nothing of the user's.
fn question() -> Prompt {
    let sample = Sample { request: "What is 6 times 7?".into(), closing: "It is 42.".into(), ..Sample::default() };
    Prompt::new(&sample.to_ending(), 1)
}

async fn webhook(runtime: &Runtime, config: &Config) -> Finding {
    if config.webhook_url.is_empty() {
        return warning(
            both!("没有设置 Webhook，消息到不了你的手机。", "There is no webhook, so no news reaches your phone."),
            both!("在设置里填写群机器人的地址。", "Enter a chat bot's URL in Settings."),
        );
    }
    let sent = async { runtime.courier.send_test(&Target::new(&config.webhook_url, &config.webhook_secret)?).await };
    match sent.await {
        Ok(()) => fine(both!("测试通知已送达。", "The webhook has taken a test.")),
        Err(failure) => webhook_fails(&failure.to_string()),
    }
}

async fn approvals(runtime: &Runtime, config: &Config, session: Option<&SessionId>) -> Finding {
    if tokio::time::timeout(PATIENCE, runtime.host.asks_for_approval(session.cloned())).await == Ok(Ok(false)) {
        return fine(both!("当前权限不会停下来等审批。", "These permissions never stop at an approval."));
    }
    let message = both!(
        "按当前权限，沙箱之外的步骤要等你审批。",
        "With these permissions, a step outside the sandbox waits for your approval."
    );
    if config.away_seconds == 0 {
        return error(
            message,
            both!("设置 awaySeconds，否则它会等一整夜。", "Set awaySeconds, or it waits all night."),
        );
    }
    let fix = both!(
        "审批等待 {away}后会被撤回，该步骤留到早上。任务若需要这类步骤，请现在做完，或用 /permission 放宽权限。",
        "It is withdrawn after {away}, and left for the morning. If the job needs such steps, do them now or widen /permission.",
        away = |lang| duration(i64::from(config.away_seconds) * 1000, lang)
    );
    warning(message, fix)
}

async fn stays_awake() -> Finding {
    match tokio::task::spawn_blocking(awake::check).await.unwrap_or_else(|failure| Err(failure.to_string())) {
        Ok(()) => fine(both!("任务运行时，这台机器会保持唤醒。", "This machine stays awake while a job runs.")),
        Err(why) => warning(
            both!("守卫无法让这台机器保持唤醒（{why}）。", "The guard cannot keep this machine awake ({why})."),
            both!("如果它会自动休眠，请关闭自动休眠。", "If it sleeps by itself, switch that off."),
        ),
    }
}

fn judge_fails(failure: &JudgeFailure) -> Finding {
    error(
        both!("判定模型调用失败：{why}。", "The judge fails: {why}.", why = |lang| failure.words(lang)),
        both!("在设置里换一个判定模型，或使用内置判定。", "Choose another judge in Settings, or the built-in one."),
    )
}

fn webhook_fails(why: &str) -> Finding {
    error(
        both!("通知没有送达：{why}。", "The webhook does not deliver: {why}."),
        both!("在设置里检查地址和签名密钥。", "Check its URL and signing secret in Settings."),
    )
}

fn fine(message: Both) -> Finding {
    Finding { is_error: false, message, fix: None }
}

fn warning(message: Both, fix: Both) -> Finding {
    Finding { is_error: false, message, fix: Some(fix) }
}

fn error(message: Both, fix: Both) -> Finding {
    Finding { is_error: true, message, fix: Some(fix) }
}
