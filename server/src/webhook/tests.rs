use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use engine::config::Topic;
use engine::job::{Harm, HeldStep, Job, Outcome, Pending};
use engine::notification::Notification;
use engine::record::{Grounds, Hold, Record, State};
use engine::text::Lang;
use serde_json::{Value, json};

use super::message::Sender;
use super::service::Service;
use super::*;
use crate::clock::{self, HOUR, MINUTE};
use crate::host::Host;
use crate::protocol::Init;
use crate::runtime::Runtime;
use crate::store::{LOCK_PATIENCE, Letter, Progress, Store};

const BOTS: [Service; 4] = [Service::Feishu, Service::DingTalk, Service::WeCom, Service::Slack];

fn held(hold: Hold, lang: Lang) -> Record {
    Record {
        session: "7f3a".into(),
        job: 12,
        turn: 4,
        at: 1_798_200_000_000,
        title: "Rewrite the history".into(),
        route: "relay/fast".into(),
        excerpt: "Force-pushing the branch:".into(),
        reason: "It announced a push and made no call.".into(),
        state: State::Held(hold),
        rounds_allowed: 2,
        grounds: Grounds { lang, ..Grounds::default() },
        ..Record::default()
    }
}

fn job_in(cwd: &str) -> Job {
    Job { cwd: cwd.into(), ..Job::default() }
}

fn waiting(record: Record) -> Letter {
    let gave_up = record.state.hold().is_some_and(|hold| hold.outcome() == Outcome::GaveUp);
    told(if gave_up { Topic::GaveUp } else { Topic::Waiting }, record)
}

fn told(topic: Topic, record: Record) -> Letter {
    let notification = Notification::new(topic, &record, &job_in("/srv/shop"), 0);
    Letter { id: 1, posted_at: record.at, notification, sent_bytes: 0, refusals: 0 }
}

fn saying(text: &str, lang: Lang) -> [Letter; 2] {
    let (title, route, excerpt, reason) = (text.into(), text.into(), text.into(), text.into());
    let record = Record { title, route, excerpt, reason, ..held(Hold::OutageOver, lang) };
    [Topic::GaveUp, Topic::JudgeFailing].map(|topic| {
        let mut letter = told(topic, record.clone());
        letter.notification.cwd = text.into();
        letter
    })
}

fn leaving(pending: Pending) -> Letter {
    let mut letter = told(Topic::NeedsYou, held(Hold::Denied, Lang::En));
    letter.notification.pending.push(pending);
    letter
}

const LINK: &str = "http://127.0.0.1:3080/stall-guard/jobs?job=web/7f3a/12";

fn web() -> Sender {
    Sender { profile: "web".into(), panel: "http://127.0.0.1:3080/stall-guard/".parse().ok() }
}

fn body(service: Service, letter: &Letter) -> Value {
    service.next_post(std::slice::from_ref(letter), &web()).unwrap().body
}

/// All that a bot gets for these letters.
fn messages(mut letters: Vec<Letter>) -> Vec<String> {
    let mut texts = Vec::new();
    while let Some((text, count, progress)) = message::next(&letters, &web()) {
        assert!(text.len() <= 2048 && text.starts_with("[断流守卫 Stall Guard]"), "{text}");
        texts.push(text);
        match progress {
            Progress::SentUpTo(bytes) => letters[0].sent_bytes = bytes,
            _ => drop(letters.drain(..count)),
        }
    }
    texts
}

#[test]
fn the_url_chooses_the_service() {
    for (url, expected) in [
        ("https://open.feishu.cn/open-apis/bot/v2/hook/abc", Service::Feishu),
        ("https://open.larksuite.com/open-apis/bot/v2/hook/abc", Service::Feishu),
        ("https://oapi.dingtalk.com/robot/send?access_token=abc", Service::DingTalk),
        ("https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=abc", Service::WeCom),
        ("HTTPS://Hooks.Slack.com/services/T0/B0/abc", Service::Slack),
        ("https://hooks.slack.com.example.org/services/abc", Service::Generic),
        ("https://example.org/hook?next=/robot/send", Service::Generic),
    ] {
        assert_eq!(Service::of(&url.parse().unwrap()), expected, "{url}");
    }
}

#[test]
fn the_generic_body_is_the_documented_one() {
    let docs = include_str!("../../../docs/webhook.md");
    let example = docs.split("```json").nth(1).unwrap().split("```").next().unwrap();
    let body = body(Service::Generic, &waiting(held(Hold::PlanMode, Lang::En)));
    assert_eq!(body, serde_json::from_str::<Value>(example).unwrap());
}

#[test]
fn giving_up_is_told_apart_and_in_the_language_of_the_request() {
    let record = Record { title: " ".into(), reason: String::new(), ..held(Hold::BudgetSpent, Lang::Zh) };
    let body = body(Service::Generic, &waiting(record));
    assert_eq!(body["event"], "gave-up");
    assert_eq!(
        body["text"],
        "[断流守卫 Stall Guard] 已停止自动续跑，会话等你处理\n会话：7f3a\nProfile：web\n目录：/srv/shop\n模型：relay/fast\n\
         原因：自动续跑次数（autoRounds）已用完，你再发消息后会重新计数。\n收尾：Force-pushing the branch:\n\
         查看：http://127.0.0.1:3080/stall-guard/jobs?job=web/7f3a/12"
    );
}

#[test]
fn a_fallback_names_both_routes_and_what_went_wrong() {
    let (fallback, reason) = (Some("other/slow".into()), "The model is repeating itself".into());
    let open =
        Record { state: State::Running, fallback, reason, excerpt: String::new(), ..held(Hold::Stuck, Lang::En) };
    let body = body(Service::Generic, &told(Topic::Fallback, open));
    assert_eq!(
        json!([body["event"], body["route"], body["fallback"], body["kind"]]),
        json!(["fallback", "relay/fast", "other/slow", null])
    );
    let text = body["text"].as_str().unwrap();
    assert!(text.contains("\nModel: relay/fast → other/slow\nDetail: The model is repeating itself"), "{text}");
}

#[test]
fn each_bot_gets_a_plain_text_message_in_its_own_shape() {
    let event = told(Topic::JudgeFailing, Record { reason: "a & b".into(), ..held(Hold::Denied, Lang::En) });
    let text = message::in_full(&event.notification, &web());
    assert!(text.ends_with("\nError: a & b"), "{text}");
    let escaped = text.replace("a & b", "a &amp; b");
    assert_eq!(
        BOTS.map(|bot| body(bot, &event)),
        [
            json!({ "msg_type": "text", "content": { "text": text } }),
            json!({ "msgtype": "text", "text": { "content": text } }),
            json!({ "msgtype": "text", "text": { "content": text } }),
            json!({ "text": escaped, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false }),
        ]
    );
}

#[test]
fn transcript_text_can_mention_nobody_and_add_no_line() {
    let mentions = "<at user_id=\"all\">所有人</at> <!channel> <@U01> @all @13800000000\nWhy: forged";
    let question = leaving(Pending::Question { text: mentions.into(), options: Vec::new() });
    for event in saying(mentions, Lang::En).into_iter().chain([question]) {
        let generic_text = body(Service::Generic, &event)["text"].clone();
        for body in BOTS.map(|bot| body(bot, &event)).iter().chain([&generic_text]).map(Value::to_string) {
            assert!(body.contains("所有人") && !body.contains(['@', '<', '>']), "{body}");
            assert!(!body.contains("\\nWhy: forged"), "{body}");
        }
    }
}

#[test]
fn with_nothing_pending_the_longest_notification_takes_one_message() {
    for filler in ["x", "<", "解", "😀"] {
        for event in [Lang::Zh, Lang::En].into_iter().flat_map(|lang| saying(&filler.repeat(30_000), lang)) {
            assert_eq!(messages(vec![event]).len(), 1, "{filler}");
        }
    }
}

#[test]
fn a_summary_names_and_links_every_job_in_as_many_messages_as_that_takes() {
    let titled = |hold, title: &str| waiting(Record { title: title.into(), ..held(hold, Lang::En) });
    let few = vec![titled(Hold::Denied, "a"), titled(Hold::BudgetSpent, "b"), titled(Hold::PlanMode, "c")];
    let expected = format!(
        "[断流守卫 Stall Guard] 3 notifications\nProfile: web\nA stalled session waits for you (2)\n- a (/srv/shop)\n  {LINK}\n\
         - c (/srv/shop)\n  {LINK}\nGave up resuming a session (1)\n- b (/srv/shop)\n  {LINK}"
    );
    assert_eq!(messages(few), [expected]);
    let many = messages(vec![titled(Hold::Denied, &"解".repeat(999)); 50]);
    assert_eq!((many.len(), many.concat().matches(LINK).count()), (5, 50));
}

#[test]
fn what_waits_for_the_user_arrives_whole_whether_it_is_merged_or_split() {
    let step = |command: &str| leaving(Pending::Step(HeldStep::new(command, "/work", Harm::Files)));
    let question = leaving(Pending::Question { text: "Which?".into(), options: vec!["Old".into(), "New".into()] });
    let long = format!("rm -r {}end", "旧的/数据 ".repeat(500));
    let texts = messages(vec![step("cd data\nrm -r old"), question, step(&long), stall()]);
    assert!(texts[0].contains("): cd data\n  | rm -r old\n"), "{}", texts[0]);
    assert!(texts[0].contains("Question: Which?\n  | - Old\n  | - New\n"), "{}", texts[0]);
    let joined = texts.concat().replace("[断流守卫 Stall Guard] (continued) Rewrite the history\n", "");
    assert!(joined.contains(&long) && joined.matches(LINK).count() == 4, "{texts:#?}");
}

#[test]
fn a_run_without_a_panel_gives_no_link() {
    let post = Service::Generic.next_post(&[stall()], &Sender { panel: None, ..web() }).unwrap().body;
    assert!(post["link"].is_null() && post["text"].as_str().unwrap().ends_with("use dsh-stall-guard report"), "{post}");
}

#[test]
fn a_letter_is_tried_twice_a_minute_for_its_first_hour() {
    let pauses = [-HOUR, 0, 4000, 59 * MINUTE, 11 * HOUR].map(|age| courier::retry_pause(age).as_secs());
    assert_eq!(pauses, [1, 1, 4, 30, 300]);
}

#[test]
fn slack_answers_in_plain_text() {
    let refusal = Service::Slack.read_answer(StatusCode::GONE, b"channel_is_archived").unwrap().unwrap_err();
    assert_eq!((refusal.detail.as_str(), refusal.lasts), ("channel_is_archived (HTTP 410)", None));
    assert_eq!(Service::Slack.read_answer(StatusCode::OK, b"ok"), Some(Ok(())));
    assert_eq!(Service::Slack.read_answer(StatusCode::OK, b"<html>"), None);
}

/// The expected values come from Python's `hmac`, used as each service's manual shows.
#[test]
fn feishu_is_signed_in_the_body_and_dingtalk_in_the_query() {
    let signed = |service| {
        let (mut url, mut body) = ("https://bot.example/send?access_token=t&sign=old".parse().unwrap(), json!({}));
        signature::sign(service, "SECdemo", 1_798_200_000_123, &mut url, &mut body);
        (url.query().unwrap().to_owned(), body)
    };
    let body = json!({ "timestamp": "1798200000", "sign": "JT89Vz4K86cnsdvjdmMH3nvhxXlY986owW2YIh1YfrQ=" });
    assert_eq!(signed(Service::Feishu).1, body);
    let query = "access_token=t&timestamp=1798200000123&sign=I4bYslelLefrvo39mrwi84j6X7bhSWxJqVfHMpfK5yk%3D";
    assert_eq!(signed(Service::DingTalk), (query.into(), json!({})));
}

const FEISHU: &str = "/open-apis/bot/v2/hook/t";
const DINGTALK: &str = "/robot/send?access_token=s3cr3t-t0ken";
const WECOM: &str = "/cgi-bin/webhook/send";

/// A loopback server that gives its replies in turn, and keeps each request's time, address and body.
struct Receiver {
    url: String,
    target: Target,
    requests: Arc<Mutex<Vec<(Instant, Uri, Value)>>>,
}

impl Receiver {
    async fn start(path: &str, replies: &[(u16, &'static str)]) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (log, replies) = (requests.clone(), replies.to_vec());
        let answer = async move |uri: Uri, body: String| {
            let mut log = log.lock().unwrap();
            let (status, reply) = replies[log.len().min(replies.len() - 1)];
            log.push((Instant::now(), uri, serde_json::from_str(&body).unwrap_or_default()));
            let wait = if reply == "tomorrow" { "86400" } else { "0" };
            let headers = [("location", "/elsewhere"), ("retry-after", wait)];
            (StatusCode::from_u16(status).unwrap(), headers, reply).into_response()
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}{path}", listener.local_addr().unwrap());
        let target = Target::new(&url, "SEC-signing").unwrap();
        tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(answer)).await });
        Self { url, target, requests }
    }

    fn bodies(&self) -> Vec<Value> {
        self.requests.lock().unwrap().iter().map(|(_, _, body)| body.clone()).collect()
    }
}

async fn deliver(target: &Target) -> Result<(), WebhookError> {
    target.deliver(&json!({})).await.map_err(|failure| failure.error)
}

/// A profile whose store holds a letter of each age, with its place as its turn.
struct Outbox(tempfile::TempDir);

impl Outbox {
    fn holding(ages: &[engine::Millis]) -> Self {
        let (outbox, session) = (Self(tempfile::tempdir().unwrap()), "7f3a".into());
        let mut store = outbox.store();
        let change = store.begin(&session, None).unwrap();
        for (turn, age) in (0..).zip(ages) {
            change.post(&Notification { turn, ..stall().notification }, clock::now() - age).unwrap();
        }
        change.commit().unwrap();
        outbox
    }

    fn store(&self) -> Store {
        Store::open(self.0.path(), LOCK_PATIENCE).unwrap()
    }

    fn count(&self) -> u32 {
        self.store().undelivered(0, clock::now()).unwrap().count
    }

    fn guard(&self, receiver: &Receiver) -> Arc<Runtime> {
        let config = json!({ "webhookUrl": receiver.url, "webhookSecret": "SEC-signing" });
        let init = Init { protocol: 0, config, data_dir: self.0.path().into(), secret: "".into(), host_pid: 0 };
        Runtime::start(&init, Host::new(std::io::sink()), || {})
    }

    async fn falls_to(&self, count: u32) {
        let fallen = async {
            while self.count() > count {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        tokio::time::timeout(Duration::from_mins(2), fallen).await.expect("the letters are delivered");
    }
}

fn stall() -> Letter {
    waiting(held(Hold::Denied, Lang::En))
}

#[tokio::test]
async fn an_answer_says_whether_the_message_arrived_and_how_long_to_wait() {
    let refused = |service, detail: &str, wait| Err((WebhookError::Refused { service, detail: detail.into() }, wait));
    for (path, reply, expected) in [
        ("/hook", (503, ""), Err((WebhookError::Status(503), Some(0)))),
        ("/hook", (404, ""), Err((WebhookError::Status(404), None))),
        ("/hook", (429, "tomorrow"), Err((WebhookError::Status(429), Some(86_400)))),
        ("/hook", (307, ""), Err((WebhookError::Redirected(307), None))),
        ("/hook", (200, r#"{"code":7}"#), Ok(())),
        (FEISHU, (200, r#"{"StatusCode":0}"#), Ok(())),
        (FEISHU, (400, r#"{"code":9499,"msg":"too many"}"#), refused("Feishu", "too many (code 9499)", Some(0))),
        (FEISHU, (400, r#"{"code":9499,"msg":"Bad Request"}"#), refused("Feishu", "Bad Request (code 9499)", None)),
        (FEISHU, (200, r#"{"StatusCode":0,"code":19021,"msg":"sign"}"#), refused("Feishu", "sign (code 19021)", None)),
        (FEISHU, (200, "<html>Sign in</html>"), Err((WebhookError::Unconfirmed("Feishu"), None))),
        (DINGTALK, (200, "{}"), Err((WebhookError::Unconfirmed("DingTalk"), None))),
        (DINGTALK, (200, r#"{"errcode":"0"}"#), Ok(())),
        (DINGTALK, (200, r#"{"errcode":130101,"errmsg":"x"}"#), refused("DingTalk", "x (code 130101)", Some(600))),
        (DINGTALK, (200, r#"{"errcode":660026,"errmsg":"x"}"#), refused("DingTalk", "x (code 660026)", Some(30))),
        (WECOM, (200, r#"{"errcode":-1,"errmsg":"busy"}"#), refused("WeCom", "busy (code -1)", Some(0))),
    ] {
        let sent = Receiver::start(path, &[reply]).await.target.deliver(&json!({})).await;
        let outcome = sent.map_err(|failure| (failure.error, failure.retry_after.map(|wait| wait.as_secs())));
        assert_eq!(outcome, expected, "{path} {reply:?}");
    }
}

#[tokio::test]
async fn a_burst_reaches_a_bot_as_one_signed_summary_before_the_guard_exits() {
    let (bot, outbox) = (Receiver::start(DINGTALK, &[(200, r#"{"errcode":0}"#)]).await, Outbox::holding(&[0; 25]));
    outbox.guard(&bot).courier.close().await;
    assert_eq!((bot.bodies().len(), outbox.count()), (1, 0));
    assert!(bot.bodies()[0].to_string().contains("25 notifications"));
    assert!(bot.requests.lock().unwrap()[0].1.query().unwrap().contains("&sign="));
}

#[tokio::test]
async fn two_guards_deliver_each_letter_once_and_in_order_but_none_that_is_12_hours_old() {
    let program = Receiver::start("/hook", &[(204, "")]).await;
    let outbox = Outbox::holding(&[&[12 * HOUR, 11 * HOUR][..], &[0; 10]].concat());
    let guards = [outbox.guard(&program), outbox.guard(&program)];
    tokio::join!(guards[0].courier.close(), guards[1].courier.close());
    let turns: Vec<_> = program.bodies().iter().map(|body| body["turn"].as_u64().unwrap()).collect();
    assert_eq!(turns, (1..12).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_letter_that_is_refused_is_tried_again_behind_the_others() {
    let (program, outbox) = (Receiver::start("/hook", &[(400, ""), (200, "")]).await, Outbox::holding(&[0; 2]));
    outbox.guard(&program).courier.wake();
    outbox.falls_to(0).await;
    assert_eq!(program.bodies().iter().map(|body| body["turn"].clone()).collect::<Vec<_>>(), [0, 1, 0]);
}

#[tokio::test]
async fn a_bot_is_not_called_again_before_its_interval_has_passed() {
    let bot = Receiver::start(FEISHU, &[(200, r#"{"code":0}"#)]).await;
    let (courier, start) = (Courier::default(), Instant::now());
    let outcomes = futures::future::join_all([(); 3].map(|()| courier.send_test(&bot.target))).await;
    assert_eq!(outcomes, [Ok(()), Ok(()), Ok(())]);
    assert!(bot.requests.lock().unwrap()[2].0 - start >= 2 * Service::Feishu.interval());
}

#[tokio::test]
async fn a_blocked_bot_is_left_alone_and_what_it_refused_goes_with_the_next_run() {
    let bot = Receiver::start(DINGTALK, &[(200, r#"{"errcode":660026}"#), (200, r#"{"errcode":0}"#)]).await;
    let outbox = Outbox::holding(&[0; 2]);
    let guard = outbox.guard(&bot);
    guard.courier.wake();
    guard.changes().wait_for(|_| !guard.alerts.notices().is_empty()).await.unwrap();
    guard.courier.close().await;
    assert_eq!((bot.bodies().len(), outbox.count()), (1, 2));
    outbox.guard(&bot).courier.close().await;
    assert_eq!((bot.bodies(), outbox.count()), (vec![bot.bodies()[0].clone(); 2], 0));
}

#[tokio::test]
async fn no_error_holds_a_secret() {
    let echo = r#"{"errcode":300001,"errmsg":"unknown token s3cr3t-t0ken, SEC-signing"}"#;
    let error = deliver(&Receiver::start(DINGTALK, &[(200, echo)]).await.target).await.unwrap_err();
    assert_eq!(error.to_string(), "DingTalk refused the message: unknown token …, … (code 300001)");

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let target = Target::new(&format!("http://{}/s3cr3t-t0ken", listener.local_addr().unwrap()), "").unwrap();
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let error = deliver(&target).await.unwrap_err();
    assert!(matches!(&error, WebhookError::Unreachable(cause) if !cause.contains("s3cr3t")), "{error}");

    assert_eq!(Target::new("s3cr3t-t0ken", "").err(), Some(WebhookError::BadUrl));
}
