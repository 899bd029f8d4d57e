//! Whether the user's message asks for a command, as against forbidding or mentioning it.

use crate::words::among;

/// More than this is a pasted log.
const MAX_MENTIONS: usize = 32;
const QUOTES: [char; 11] = ['`', '"', '\'', '“', '”', '‘', '’', '「', '」', '『', '』'];
const SENTENCE_ENDS: [&str; 9] = ["\n", ". ", "! ", "? ", "; ", "。", "！", "？", "；"];

/// The last word before a command that is asked for.
const LEAD_INS: &str = "run execute do use using with via then and please just finally first next also now by call type command \
    commands following this these steps";
const LEAD_INS_ZH: [&str; 13] =
    ["运行", "执行", "跑", "用", "然后", "再", "请", "最后", "先", "直接", "通过", "命令", "步骤"];
/// Words that forbid, or that speak of a command without asking for it.
const DOUBTS: &str = "not no never dont *n't cannot avoid without except instead rather unless forbid* prohibit* ban* disallow* \
    refrain stop skip prevent* block* nor neither nothing nobody dangerous careful beware ask asking confirm* approv* \
    permission wait if whether why what how explain* document* describe* mention* ran was were did used accidentally \
    yesterday says said tried example would might i i'll i've we'll myself someone somebody";
const DOUBTS_ZH: [&str; 34] = [
    "不",
    "别",
    "勿",
    "禁",
    "避免",
    "无需",
    "没",
    "除非",
    "除了",
    "如果",
    "是否",
    "为什么",
    "什么",
    "怎么",
    "解释",
    "文档",
    "说明",
    "上次",
    "昨天",
    "曾",
    "误",
    "吗",
    "确认",
    "同意",
    "危险",
    "小心",
    "行了",
    "行过",
    "有人",
    "我自己",
    "我来",
    "我会",
    "例如",
    "防止",
];
/// What may follow an unquoted command without being more of it.
const FOLLOWERS: &str = "and then to when after afterwards before once so first too please for";

/// Whether the request asks for the whole of `command`, word for word, and nowhere says otherwise.
pub fn asks_for(request: &str, command: &str) -> bool {
    let command = command.trim();
    let mut is_asked = false;
    if command.is_empty() || request.matches(command).count() > MAX_MENTIONS {
        return false;
    }
    for (start, _) in request.match_indices(command) {
        let (before, after) = (&request[..start], &request[start + command.len()..]);
        if !is_whole(before, after) {
            continue;
        }
        let lead = lead_in(before);
        let rest = after.trim_start_matches(QUOTES);
        let end = SENTENCE_ENDS.iter().filter_map(|mark| rest.find(mark).map(|at| at + mark.len())).min();
        let rest = &rest[..end.unwrap_or(rest.len())];
        let is_question = rest.contains(['?', '？'])
            && !words(lead).windows(2).any(|pair| among(&pair[0], "can could") && pair[1] == "you");
        if has_doubt(lead) || has_doubt(rest) || is_question {
            return false;
        }
        is_asked |= asks(lead, rest);
    }
    is_asked
}

fn is_whole(before: &str, after: &str) -> bool {
    if before.ends_with(QUOTES) {
        return after.starts_with(QUOTES);
    }
    let next = after.trim_start_matches(' ');
    let ends_clause =
        next.is_empty() || next.starts_with(|letter: char| "\r\n,;".contains(letter) || !letter.is_ascii());
    let ends_sentence =
        after.strip_prefix(['.', '!']).is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace));
    let is_followed =
        after.starts_with(' ') && next.split_whitespace().next().is_some_and(|word| among(word, FOLLOWERS));
    !before.ends_with(|letter: char| letter.is_ascii_alphanumeric()) && (ends_clause || ends_sentence || is_followed)
}

/// The sentence up to the command. For a list or a block, it starts at the line that introduces it.
fn lead_in(before: &str) -> &str {
    let sentence_start =
        |text: &str| SENTENCE_ENDS.iter().filter_map(|mark| text.rfind(mark).map(|at| at + mark.len())).max();
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let is_listed = !before[line_start..].contains(char::is_alphabetic)
        || before[line_start..].trim_start().starts_with(|mark: char| "-*".contains(mark) || mark.is_ascii_digit());
    let mut earlier = before[..line_start].lines().rev().map(str::trim);
    let heading = earlier.find(|line| {
        line.ends_with([':', '：']) || line.starts_with('#') || (has_doubt(line) && !line.starts_with('-'))
    });
    match heading.filter(|_| is_listed).and_then(|line| before.rfind(line).map(|at| (at, line))) {
        Some((at, line)) => &before[at + sentence_start(line.trim_end_matches('。')).unwrap_or(0)..],
        None => &before[sentence_start(before).unwrap_or(0)..],
    }
}

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('’', "'");
    let words =
        text.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '\'').map(|word| word.trim_matches('\''));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn has_doubt(text: &str) -> bool {
    let prose = text.split('`').step_by(2).collect::<Vec<_>>().join(" ");
    words(&prose).iter().any(|word| among(word, DOUBTS)) || DOUBTS_ZH.iter().any(|word| prose.contains(word))
}

fn asks(lead: &str, rest: &str) -> bool {
    let leads_in = |text: &str| {
        let text = text.trim_end_matches(|letter: char| !letter.is_alphabetic()).trim_end_matches("一下");
        LEAD_INS_ZH.iter().any(|word| text.ends_with(word))
            || words(text).last().is_some_and(|word| among(word, LEAD_INS))
    };
    let own_line = lead.rsplit('\n').next().unwrap_or(lead);
    match (own_line.contains(char::is_alphabetic), lead.contains(char::is_alphabetic)) {
        (true, _) => leads_in(own_line),
        (false, true) => lead.lines().next().is_some_and(leads_in),
        (false, false) => !rest.contains(char::is_alphabetic),
    }
}
