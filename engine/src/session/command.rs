//! `/guard` in the chat: how this session's job stands, and a mode, a finish line and permits for this session alone.

use super::{Choice, Context, Ledger, Reply, Session};
use crate::config::Mode;
use crate::ending::Standing;
use crate::secrets::MASK;
use crate::text::{Lang, head};

const OVERNIGHT: &str = "overnight";
const COMMAND_BYTES: usize = 1000;
const PREFIXES: usize = 50;

impl Session {
    pub(super) fn command(&mut self, seen: &Standing, typed: &str, context: Context) -> Reply {
        // A session with no message yet has no language.
        let langs = if seen.requests.is_empty() { vec![Lang::Zh, Lang::En] } else { vec![seen.lang()] };
        let text = self.obey(seen, typed, &langs, context);
        Reply { text, checks_night_in: if typed.trim().eq_ignore_ascii_case(OVERNIGHT) { langs } else { Vec::new() } }
    }

    fn obey(&mut self, seen: &Standing, typed: &str, langs: &[Lang], context: Context) -> Result<String, String> {
        let in_each =
            |words: &dyn Fn(Lang) -> String| langs.iter().map(|lang| words(*lang)).collect::<Vec<_>>().join("\n");
        let (word, rest) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed.trim(), ""));
        let (word, rest) = (word.to_lowercase(), rest.trim());
        let is_off = ["off", "clear"].iter().any(|off| rest.eq_ignore_ascii_case(off));
        let ledger = &mut self.ledger;
        match (word.as_str(), rest) {
            ("" | "status" | "until" | "allow", "") => {}
            (OVERNIGHT, "") => ledger.choice = Some(Choice::Mode(Mode::Overnight)),
            ("auto" | "auto-continue", "") => ledger.choice = Some(Choice::Mode(Mode::AutoContinue)),
            ("suggest", "") => ledger.choice = Some(Choice::Mode(Mode::Suggest)),
            ("off", "") => ledger.choice = Some(Choice::Off),
            ("reset", "") => ledger.choice = None,
            ("until", _) if is_off => ledger.finish_line = None,
            ("allow", _) if is_off => ledger.allowed.clear(),
            ("until" | "allow", _) if rest.len() > COMMAND_BYTES || rest.contains(MASK) => {
                return Err(in_each(&not_kept));
            }
            ("until", _) => {
                (ledger.finish_line, ledger.choice) = (Some(rest.to_owned()), Some(Choice::Mode(Mode::Overnight)))
            }
            ("allow", _) if ledger.allowed.iter().any(|known| known == rest) => {}
            ("allow", _) if ledger.allowed.len() == PREFIXES => return Err(in_each(&too_many)),
            ("allow", _) => ledger.allowed.push(rest.to_owned()),
            _ => return Err(in_each(&|lang| usage(head(typed.trim(), 60), lang))),
        }
        let mut reply = in_each(&|lang| {
            let none = match word.as_str() {
                "until" if self.ledger.finish_line.is_none() => {
                    Some(lang.pick("没有验收命令。", "There is no finish line."))
                }
                "allow" if self.ledger.allowed.is_empty() => {
                    Some(lang.pick("没有放行的命令。", "No command is allowed."))
                }
                _ => None,
            };
            let lines =
                [self.mode_in_words(seen, context, lang)].into_iter().chain(self.ledger.terms(lang, context.now));
            lines.chain(none.map(str::to_owned)).collect::<Vec<_>>().join("\n")
        });
        if let Some(job) = self.jobs.last().filter(|job| word.is_empty() && job.request_seq == seen.request_seq()) {
            let record = self.records.last().filter(|record| record.job == job.request_seq);
            reply += &format!("\n{}{}", job.lang.pick("当前任务：", "This job: "), job.words(record));
            let wait = record.and_then(|record| record.wait_in_words(job.lang, context.now));
            reply.extend(wait.into_iter().chain(job.evidence(job.lang, context.now)).map(|line| format!("\n{line}")));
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
        let name = Choice::Mode(mode).words(lang);
        let is_paused = context.all_paused || self.ledger.paused;
        let paused =
            if is_paused { say("自动续跑已暂停。", " Automatic resumes are paused.") } else { String::new() };
        lang.pick(format!("模式：{name}（{source}）。{paused}"), format!("Mode: {name} ({source}).{paused}"))
    }
}

fn usage(typed: &str, lang: Lang) -> String {
    let words = "overnight, auto, suggest, off, reset, until <command>, until off, allow <prefix>, allow off";
    lang.pick(
        format!("不认识「{typed}」。/guard 后面可以跟：{words}。"),
        format!("\"{typed}\" is not known. /guard takes one of: {words}."),
    )
}

fn not_kept(lang: Lang) -> String {
    lang.pick(
        format!("命令不能超过 {COMMAND_BYTES} 字节，也不能含有密钥，因为它会被保存和显示。请把它写进脚本，再使用脚本。"),
        format!("A command is stored and shown, so it can hold no secret and at most {COMMAND_BYTES} bytes. Put it in a script, and name that."),
    )
}

fn too_many(lang: Lang) -> String {
    lang.pick(
        format!("最多放行 {PREFIXES} 条命令。/guard allow off 可以清空。"),
        format!("At most {PREFIXES} commands can be allowed. /guard allow off clears them."),
    )
}

impl Choice {
    pub fn words(self, lang: Lang) -> &'static str {
        match self {
            Self::Off => lang.pick("已关闭", "off"),
            Self::Mode(Mode::Suggest) => lang.pick("仅提示", "suggest"),
            Self::Mode(Mode::AutoContinue) => lang.pick("自动续跑", "auto-continue"),
            Self::Mode(Mode::Overnight) => lang.pick("通宵", "overnight"),
        }
    }
}

impl Ledger {
    /// The finish line with its last result, and what is allowed, each as a line.
    pub fn terms(&self, lang: Lang, now: crate::Millis) -> Vec<String> {
        let finish_line = self.finish_line.as_ref().map(|command| {
            let last =
                self.evidence.proof(false).last_check.filter(|check| check.by_guard && check.command == *command);
            let last =
                last.map_or_else(|| lang.pick("还没有运行", "not run yet").into(), |check| check.result(lang, now));
            lang.pick(format!("验收命令：{command}（{last}）"), format!("Finish line: {command} ({last})"))
        });
        let allowed = self.allowed.iter().map(|prefix| format!("{}{prefix}", lang.pick("已放行：", "Allowed: ")));
        finish_line.into_iter().chain(allowed).collect()
    }
}
