//! `/guard` in the chat: how this session's job stands, and a mode for this session alone.

use super::{Choice, Context, Session};
use crate::config::Mode;
use crate::ending::Standing;
use crate::text::{Lang, head};

impl Session {
    pub(super) fn command(&mut self, seen: &Standing, typed: &str, context: Context) -> Result<String, String> {
        // A session with no message yet has no language.
        let langs = if seen.requests.is_empty() { vec![Lang::Zh, Lang::En] } else { vec![seen.lang()] };
        let in_each =
            |words: &dyn Fn(Lang) -> String| langs.iter().map(|lang| words(*lang)).collect::<Vec<_>>().join("\n");
        self.ledger.choice = match typed.trim().to_lowercase().as_str() {
            "" | "status" => self.ledger.choice,
            "overnight" => Some(Choice::Mode(Mode::Overnight)),
            "auto" | "auto-continue" => Some(Choice::Mode(Mode::AutoContinue)),
            "suggest" => Some(Choice::Mode(Mode::Suggest)),
            "off" => Some(Choice::Off),
            "reset" => None,
            other => return Err(in_each(&|lang| usage(head(other, 60), lang))),
        };
        let mut reply = in_each(&|lang| self.mode_in_words(seen, context, lang));
        if let Some(job) =
            self.jobs.last().filter(|job| typed.trim().is_empty() && job.request_seq == seen.request_seq())
        {
            let record = self.records.last().filter(|record| record.job == job.request_seq);
            reply += &format!("\n{}{}", job.lang.pick("当前任务：", "This job: "), job.words(record));
        }
        Ok(reply)
    }

    fn mode_in_words(&self, seen: &Standing, context: Context, lang: Lang) -> String {
        let say = |zh: &str, en: &str| lang.pick(zh, en).to_owned();
        let Some(config) = context.config.filter(|config| config.enabled) else {
            return say(
                "守卫已停用，或者配置有误。请在面板里查看。",
                "The guard is disabled, or its configuration is not valid. See its panel.",
            );
        };
        let is_watched = seen.route.is_empty() || self.ledger.watches(config, seen.request_seq(), &seen.route);
        let (mode, source) = match self.ledger.choice {
            Some(Choice::Off) => {
                return say(
                    "守卫在本会话已关闭，/guard reset 可以撤销。",
                    "The guard is off in this session. /guard reset undoes that.",
                );
            }
            _ if config.is_judge(&seen.route) => {
                return say(
                    "本会话用的是判定模型，守卫不会监测它。",
                    "This session runs on the judge model, which is never watched.",
                );
            }
            None if !is_watched => {
                return say(
                    "本会话的模型不在监测范围内。/guard overnight、auto 或 suggest 可以只为本会话开启。",
                    "This session's model is not watched. /guard overnight, auto or suggest turns the guard on for this session alone.",
                );
            }
            Some(Choice::Mode(mode)) => {
                (mode, say("仅本会话，/guard reset 可以撤销", "for this session alone; /guard reset undoes that"))
            }
            None => (config.mode, say("来自设置", "from the settings")),
        };
        let name = match mode {
            Mode::Suggest => say("仅提示", "suggest"),
            Mode::AutoContinue => say("自动续跑", "auto-continue"),
            Mode::Overnight => say("通宵", "overnight"),
        };
        let is_paused = context.all_paused || self.ledger.paused;
        let paused =
            if is_paused { say("自动续跑已暂停。", " Automatic resumes are paused.") } else { String::new() };
        lang.pick(format!("模式：{name}（{source}）。{paused}"), format!("Mode: {name} ({source}).{paused}"))
    }
}

fn usage(typed: &str, lang: Lang) -> String {
    let words = "overnight, auto, suggest, off, reset";
    lang.pick(
        format!("不认识「{typed}」。/guard 后面可以跟：{words}。"),
        format!("\"{typed}\" is not known. /guard takes one of: {words}."),
    )
}
