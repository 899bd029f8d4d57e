//! Notifications as a few lines for a chat. What waits for the user is never clipped: it takes more messages instead.

use engine::config::Topic;
use engine::notification::Notification;
use engine::text::{Lang, clip_middle, for_terminal, head};
use reqwest::Url;

use crate::store::{Letter, Progress};

/// In both languages, so that a bot's keyword filter passes every message if it passes the test.
const SENDER: &str = "[断流守卫 Stall Guard]";

const NAME_BYTES: usize = 200;
const PROFILE_BYTES: usize = 60;
const PASSAGE_BYTES: usize = 380;
const EVIDENCE_BYTES: usize = 240;
/// WeCom's limit, which is the lowest.
const MESSAGE_BYTES: usize = 2048;
/// Of a name in a summary.
const BRIEF_BYTES: usize = 120;

pub struct Sender {
    pub profile: String,
    /// A headless run has none.
    pub panel: Option<Url>,
}

impl Sender {
    /// The job's page in the panel.
    pub fn link(&self, Notification { topic, session, request_seq, .. }: &Notification) -> Option<String> {
        let mut url = self.panel.clone().filter(|_| *topic != Topic::JudgeFailing)?;
        url.path_segments_mut().ok()?.pop_if_empty().push("jobs");
        url.query_pairs_mut().clear().append_pair("job", &format!("{}/{session}/{request_seq}", self.profile));
        Some(url.as_str().replace("%2F", "/"))
    }
}

pub fn test() -> String {
    format!("{SENDER} 测试消息：Webhook 可用。\nThis is a test. The webhook works.")
}

/// A bot's next message, how many of the first letters it holds, and what becomes of them once it has arrived.
pub fn next(letters: &[Letter], sender: &Sender) -> Option<(String, usize, Progress)> {
    // A letter that was refused goes alone: it may be what the bot objects to.
    let mergeable = letters.iter().take_while(|letter| letter.sent_bytes == 0 && letter.refusals == 0).count();
    let summaries = (2..=mergeable).map(|count| (summary(&letters[..count], sender), count, Progress::Delivered));
    summaries.take_while(|(text, ..)| text.len() <= MESSAGE_BYTES).last().or_else(|| {
        let (text, progress) = next_part(letters.first()?, sender);
        Some((text, 1, progress))
    })
}

fn next_part(Letter { notification, sent_bytes, .. }: &Letter, sender: &Sender) -> (String, Progress) {
    let whole = in_full(notification, sender);
    let sent = head(&whole, *sent_bytes as usize).len();
    let continued = notification.lang.pick("（续）", "(continued) ");
    let start = if sent == 0 { String::new() } else { format!("{SENDER} {continued}{}\n", name(notification)) };
    let (rest, room) = (&whole[sent..], MESSAGE_BYTES - start.len());
    if rest.len() <= room {
        return (start + rest, Progress::Delivered);
    }
    let fitting = head(rest, room);
    let part = fitting.rfind('\n').filter(|end| *end > room / 2).map_or(fitting, |end| &fitting[..=end]);
    (start + part, Progress::SentUpTo((sent + part.len()) as u32))
}

pub fn in_full(notification: &Notification, sender: &Sender) -> String {
    let Notification { lang, topic, cwd, route, fallback, hold, detail, excerpt, pending, .. } = notification;
    let (lang, profile) = (*lang, ("Profile", quote(&sender.profile, PROFILE_BYTES)));
    let lines = if *topic == Topic::JudgeFailing {
        vec![profile, (lang.pick("错误", "Error"), quote(detail, PASSAGE_BYTES))]
    } else {
        let stand_in = fallback.as_ref().filter(|_| *topic == Topic::Fallback);
        let routes = stand_in.map_or_else(|| route.clone(), |to| format!("{route} → {to}"));
        let last_words =
            if notification.open { lang.pick("提问", "Asks") } else { lang.pick("收尾", "Ended with") };
        // What the agent said makes room for what waits.
        let said = |text| if pending.is_empty() { quote(text, PASSAGE_BYTES) } else { String::new() };
        vec![
            (lang.pick("会话", "Session"), name(notification)),
            (lang.pick("待处理", "Waiting"), waits(notification)),
            profile,
            (lang.pick("目录", "Folder"), quote(cwd, NAME_BYTES)),
            (lang.pick("模型", "Model"), quote(&routes, NAME_BYTES)),
            (lang.pick("原因", "Why"), hold.map_or("", |hold| hold.why(lang)).to_owned()),
            (lang.pick("依据", "Detail"), said(detail)),
            (last_words, said(excerpt)),
            (lang.pick("证据", "Evidence"), quote(&notification.evidence.join(" · "), EVIDENCE_BYTES)),
            // Last, since it may change between the parts of a text.
            (lang.pick("查看", "Open"), sender.link(notification).unwrap_or_else(|| without_panel(lang).into())),
        ]
    };
    let (start, colon) = (format!("{SENDER} {}", notification.headline(lang)), lang.pick("：", ": "));
    let lines = lines.iter().filter(|(_, value)| !value.is_empty());
    lines.fold(start, |text, (label, value)| format!("{text}\n{label}{colon}{value}"))
}

/// The letters under their headlines.
fn summary(letters: &[Letter], sender: &Sender) -> String {
    let mut groups: Vec<(&str, Vec<String>)> = Vec::new();
    for Letter { notification, .. } in letters {
        let (headline, entry) = (notification.headline(notification.lang), entry(notification, sender));
        match groups.iter_mut().find(|(known, _)| *known == headline) {
            Some((_, entries)) => entries.push(entry),
            None => groups.push((headline, vec![entry])),
        }
    }
    let lang = letters.first().map_or(Lang::En, |letter| letter.notification.lang);
    let (count, profile) = (letters.len(), quote(&sender.profile, PROFILE_BYTES));
    let mut text = lang.pick(
        format!("{SENDER} {count} 条通知\nProfile：{profile}"),
        format!("{SENDER} {count} notifications\nProfile: {profile}"),
    );
    for (headline, entries) in groups {
        text += &format!("\n{headline} ({}){}", entries.len(), entries.concat());
    }
    if sender.panel.is_none() {
        text += &format!("\n{}{}", lang.pick("查看：", "Open: "), without_panel(lang));
    }
    text
}

fn entry(notification: &Notification, sender: &Sender) -> String {
    let Notification { topic, cwd, detail, .. } = notification;
    if *topic == Topic::JudgeFailing {
        return format!("\n- {}", quote(detail, BRIEF_BYTES));
    }
    let folder = if cwd.is_empty() { String::new() } else { format!(" ({})", quote(cwd, BRIEF_BYTES / 2)) };
    let more = [waits(notification), sender.link(notification).unwrap_or_default()];
    let start = format!("\n- {}{folder}", quote(notification.name(), BRIEF_BYTES));
    more.iter().filter(|line| !line.is_empty()).fold(start, |text, line| format!("{text}\n  {line}"))
}

fn name(notification: &Notification) -> String {
    quote(notification.name(), NAME_BYTES)
}

/// Each in full. A command keeps its lines, behind a mark that keeps them from passing for the guard's own.
fn waits(Notification { pending, lang, .. }: &Notification) -> String {
    let whole = |line: String| line.lines().map(inert).collect::<Vec<_>>().join("\n  | ");
    pending.iter().map(|pending| whole(pending.line(*lang))).collect::<Vec<_>>().join("\n  ")
}

fn without_panel(lang: Lang) -> &'static str {
    lang.pick("这次运行没有面板，请用 dsh-stall-guard report 查看", "this run has no panel; use dsh-stall-guard report")
}

/// Foreign text as one bounded line.
fn quote(text: &str, bytes: usize) -> String {
    clip_middle(inert(text).trim(), bytes)
}

/// Every service writes a mention with `@` or `<`, so these become full-width.
fn inert(text: &str) -> String {
    for_terminal(text).replace('@', "＠").replace('<', "＜").replace('>', "＞")
}
