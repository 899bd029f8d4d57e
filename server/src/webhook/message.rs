//! An event as a few lines for a chat. They fit in 2048 bytes, which is WeCom's limit and the lowest.

use engine::config::Topic;
use engine::notification::Notification;
use engine::text::{Lang, clip_middle, for_terminal};

use super::Letter;

/// In both languages, so that a bot's keyword filter passes every message if it passes the test.
const SENDER: &str = "[断流守卫 Stall Guard]";

const NAME_BYTES: usize = 200;
const PROFILE_BYTES: usize = 60;
const PASSAGE_BYTES: usize = 380;
const EVIDENCE_BYTES: usize = 240;
const MESSAGE_BYTES: usize = 2048;
/// Of a line in a summary.
const BRIEF_BYTES: usize = 120;
const MORE: &str = "\n- …";

/// One event in words.
struct Message {
    lang: Lang,
    headline: &'static str,
    /// Its line in a summary.
    brief: String,
    profile: String,
    /// Labels and values.
    lines: Vec<(&'static str, String)>,
}

/// One event in full, or a summary of several.
pub fn text(events: &[Letter]) -> String {
    match events.iter().map(Message::of).collect::<Vec<_>>().as_slice() {
        [] => format!("{SENDER} 测试消息：Webhook 可用。\nThis is a test. The webhook works."),
        [message] => message.in_full(),
        messages => summary(messages),
    }
}

impl Message {
    fn of(Letter { notification, profile }: &Letter) -> Self {
        let Notification { lang, topic, title, session, cwd, route, fallback, hold, detail, excerpt, .. } =
            notification;
        let (lang, headline, profile) = (*lang, notification.headline(*lang), quote(profile, PROFILE_BYTES));
        if *topic == Topic::JudgeFailing {
            let lines = vec![("Profile", profile.clone()), (lang.pick("错误", "Error"), quote(detail, PASSAGE_BYTES))];
            return Self { lang, headline, brief: quote(detail, BRIEF_BYTES), profile, lines };
        }
        let session = if title.trim().is_empty() { &session.0 } else { title };
        let stand_in = fallback.as_ref().filter(|_| *topic == Topic::Fallback);
        let routes = stand_in.map_or_else(|| route.clone(), |to| format!("{route} → {to}"));
        let last_words =
            if notification.open { lang.pick("提问", "Asks") } else { lang.pick("收尾", "Ended with") };
        let mut lines = vec![
            (lang.pick("会话", "Session"), quote(session, NAME_BYTES)),
            ("Profile", profile.clone()),
            (lang.pick("目录", "Folder"), quote(cwd, NAME_BYTES)),
            (lang.pick("模型", "Model"), quote(&routes, NAME_BYTES)),
            (lang.pick("原因", "Why"), hold.map_or("", |hold| hold.why(lang)).to_owned()),
            (lang.pick("依据", "Detail"), quote(detail, PASSAGE_BYTES)),
            (last_words, quote(excerpt, PASSAGE_BYTES)),
        ];
        // What waits for the user comes first, and what the agent said makes room for it.
        let waits: Vec<_> = notification.pending.iter().map(|pending| pending.line(lang)).collect();
        let waits = quote(&waits.join(" | "), 2 * PASSAGE_BYTES);
        if !waits.is_empty() {
            lines.truncate(lines.len() - 2);
        }
        lines.insert(1, (lang.pick("待处理", "Waiting"), waits.clone()));
        lines.push((lang.pick("证据", "Evidence"), quote(&notification.evidence.join(" · "), EVIDENCE_BYTES)));
        let folder = if cwd.is_empty() { String::new() } else { format!(" ({})", quote(cwd, BRIEF_BYTES / 2)) };
        Self {
            lang,
            headline,
            brief: format!("{}{folder} {waits}", quote(session, BRIEF_BYTES)).trim_end().to_owned(),
            profile,
            lines,
        }
    }

    fn in_full(&self) -> String {
        let (start, colon) = (format!("{SENDER} {}", self.headline), self.lang.pick("：", ": "));
        let lines = self.lines.iter().filter(|(_, value)| !value.is_empty());
        lines.fold(start, |text, (label, value)| format!("{text}\n{label}{colon}{value}"))
    }
}

/// The events under their headlines. Every headline has its count, and an equal share of the room for names.
fn summary(messages: &[Message]) -> String {
    // A process serves one profile.
    let (Some(Message { lang, profile, .. }), count) = (messages.first(), messages.len()) else { return String::new() };
    let mut groups: Vec<(&str, Vec<&String>)> = Vec::new();
    for Message { headline, brief, .. } in messages {
        match groups.iter_mut().find(|(known, _)| known == headline) {
            Some((_, briefs)) => briefs.push(brief),
            None => groups.push((headline, vec![brief])),
        }
    }
    let start = lang.pick(
        format!("{SENDER} {count} 条通知\nProfile：{profile}"),
        format!("{SENDER} {count} notifications\nProfile: {profile}"),
    );
    let share = (MESSAGE_BYTES - start.len()) / groups.len().max(1);
    let group = |(headline, briefs): &(&str, Vec<&String>)| {
        let mut text = format!("\n{headline} ({})", briefs.len());
        for brief in briefs {
            let line = format!("\n- {brief}");
            if text.len() + line.len() + MORE.len() > share {
                return text + MORE;
            }
            text += &line;
        }
        text
    };
    start + &groups.iter().map(group).collect::<String>()
}

/// Foreign text as one bounded line. Every service writes a mention with `@` or `<`, so these become full-width.
fn quote(text: &str, bytes: usize) -> String {
    let inert = for_terminal(text).replace('@', "＠").replace('<', "＜").replace('>', "＞");
    clip_middle(inert.trim(), bytes)
}
