//! An error's message, taken out of the JSON or HTML that it came in.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::{head, is_invisible, pattern};

/// An error page's title comes early, and so does the message in JSON.
const BODY_BYTES: usize = 16 * 1024;
const WORDS_BYTES: usize = 600;
/// Each relay on the way may wrap the error in one of its own.
const MAX_WRAPPINGS: usize = 4;

/// Fields that hold the message, the most telling first. `raw` is the error that a router got from its provider.
const MESSAGE_FIELDS: [&str; 9] =
    ["raw", "message", "msg", "errormessage", "errmsg", "statusmsg", "errordescription", "detail", "error"];
/// Fields that name the error. Others may echo the request, which says nothing of the cause.
const NAME_FIELDS: [&str; 8] =
    ["type", "code", "errorcode", "status", "statuscode", "reason", "blockreason", "quotaid"];

/// Read by pattern and not by a parser: DSH cuts long bodies short, and some gateways print a Python dictionary.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"["']([A-Za-z_-]+)["'] *: *(?:"((?:[^"\\]|\\u[0-9a-fA-F]{4}|\\[^u])*)|'((?:[^'\\]|\\.)*)|([0-9.]+))"#)
});
static JSON_START: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\[?[ \r\n]*\{[ \t\r\n]*(["'][^"']*["'] *:|\})"#));
static HTML_START: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)<(!doctype|\?xml|html|head|body|title|h1)[ >]"));
static HEADLINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<(?i-u:title|h1|message)(?: [^>]*)?>(.*?)</"));
static MARKUP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)<(?i-u:script|style).*?(</(?i-u:script|style)>|$)|<[^>]*(>|$)"));
/// How the clients in DSH put the status before the body.
static LEADING_STATUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:[^(){]{1,40} API error \(([45][0-9]{2})\)|([45][0-9]{2}))(?: status code \(no body\)|:? +|:?$)")
});
static NAMED_STATUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|\| |(?i-u:http(?:/[0-9.]+)?|status|code|error|returned|answered|failed \()|状态码|错误码?)[ :：=(\[]*([45][0-9]{2})(?:$|[ :,;)\]，：]|\.(?: |$))",
    )
});
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"https?://(?:[!-~]*error[!-~]*(#[a-z-]+)[!-~]*|[!-~]+)"));
static HUMP: LazyLock<Regex> = LazyLock::new(|| pattern("([a-z])([A-Z])"));

#[derive(Debug, Default)]
pub struct Body {
    pub words: String,
    /// The innermost one, since a relay passes its upstream's status on in the message.
    pub status: Option<u16>,
    /// Whether the words came in JSON or HTML.
    pub was_wrapped: bool,
    /// What the wrapping said besides: the error's type and code, and when to try again.
    notes: String,
}

impl Body {
    pub fn read(message: &str) -> Self {
        let mut body = Self { words: head(message, BODY_BYTES).to_owned(), ..Self::default() };
        for _ in 0..MAX_WRAPPINGS {
            let text = std::mem::take(&mut body.words);
            let text = body.after_status(text.trim_matches(is_invisible));
            let (json, html) = (JSON_START.find(text), HTML_START.find(text));
            body.words = match (json, html) {
                (_, Some(html)) if json.is_none_or(|json| html.start() < json.start()) => page(&text[html.start()..]),
                (Some(json), _) => body.unwrap_json(text.split_at(json.start())),
                _ => {
                    body.words = text.to_owned();
                    break;
                }
            };
            body.was_wrapped = true;
        }
        let bare = &body.words[..JSON_START.find(&body.words).map_or(body.words.len(), |json| json.start())];
        let line = bare.split(is_invisible).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        body.status = NAMED_STATUS.captures(&line).as_ref().and_then(number).or(body.status);
        body.words = if line.len() > WORDS_BYTES { format!("{}…", head(&line, WORDS_BYTES)) } else { line };
        body
    }

    /// All that was said, in lower case and without links. `rate_limit` and `RateLimit` are both "rate limit".
    /// A link into a list of errors leaves its anchor, which may be all that tells two errors apart.
    pub fn evidence(&self) -> String {
        let all = format!("{}{}", self.words, head(&self.notes, WORDS_BYTES));
        HUMP.replace_all(&LINK.replace_all(&all, "$1"), "$1 $2").to_lowercase().replace('_', " ").replace('’', "'")
    }

    fn after_status<'t>(&mut self, text: &'t str) -> &'t str {
        let Some(found) = LEADING_STATUS.captures(text) else { return text };
        self.status = number(&found);
        &text[found[0].len()..]
    }

    /// The message in the JSON, or else what was said before it.
    fn unwrap_json(&mut self, (before, json): (&str, &str)) -> String {
        let fields: Vec<_> = FIELD.captures_iter(json).map(|found| field(&found)).collect();
        for (key, value) in &fields {
            if NAME_FIELDS.contains(&key.as_str()) {
                self.status = self.status.or(value.parse().ok().filter(|status| (400..600).contains(status)));
                self.notes += &format!("\n{value}");
            } else if key.contains("reset") || key.starts_with("retry") {
                let unit = if value.parse::<f64>().is_ok_and(|number| number < 1e9) { "s" } else { "" };
                self.notes += &format!("\nresets after {value}{unit}");
            }
        }
        let named = |name: &&str| fields.iter().find(|(key, value)| key == name && !value.trim().is_empty());
        let Some((_, message)) = MESSAGE_FIELDS.iter().find_map(named) else {
            return before.trim_end_matches([' ', ':', '：', '-']).to_owned();
        };
        self.status = self.status.or_else(|| number(&NAMED_STATUS.captures(before)?));
        self.notes += &format!("\n{before}");
        message.clone()
    }
}

fn number(found: &Captures) -> Option<u16> {
    found.iter().skip(1).flatten().next()?.as_str().parse().ok()
}

fn field(found: &Captures) -> (String, String) {
    let value = found.iter().skip(2).flatten().next().map_or("", |value| value.as_str());
    let decoded = serde_json::from_str(&format!("\"{value}\"")).unwrap_or_else(|_| value.to_owned());
    (found[1].to_lowercase().replace(['_', '-'], ""), decoded)
}

/// A page's title or first heading, or else its text.
fn page(html: &str) -> String {
    let mut headlines = HEADLINE.captures_iter(html).filter_map(|found| Some(found.get(1)?.as_str()));
    let shown = headlines.find(|headline| !headline.trim().is_empty()).unwrap_or(html);
    html_escape::decode_html_entities(&MARKUP.replace_all(shown, " ")).into_owned()
}

#[test]
fn every_pattern_compiles() {
    for pattern in [&FIELD, &JSON_START, &HTML_START, &HEADLINE, &MARKUP, &LEADING_STATUS, &NAMED_STATUS, &LINK, &HUMP]
    {
        LazyLock::force(pattern);
    }
}
