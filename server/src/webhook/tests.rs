use std::slice;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use engine::config::Topic;
use engine::job::{Job, Outcome};
use engine::record::{Grounds, Hold, Record, State};
use engine::text::Lang;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::delivery::{PATIENCE, Patience};
use super::service::Service;
use super::*;

const BOTS: [Service; 4] = [Service::Feishu, Service::DingTalk, Service::WeCom, Service::Slack];

fn held(hold: Hold, lang: Lang) -> Record {
    Record {
        session: "7f3a".into(),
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
    Letter { notification: Notification::new(topic, &record, &job_in("/srv/shop"), 0), profile: "web".into() }
}

fn saying(text: &str, lang: Lang) -> [Letter; 2] {
    let (title, route, excerpt, reason) = (text.into(), text.into(), text.into(), text.into());
    let record = Record { title, route, excerpt, reason, ..held(Hold::OutageOver, lang) };
    [Topic::GaveUp, Topic::JudgeFailing]
        .map(|topic| Letter { notification: Notification::new(topic, &record, &job_in(text), 0), profile: text.into() })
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
    let body = Service::Generic.body(&[waiting(held(Hold::PlanMode, Lang::En))]);
    assert_eq!(body, serde_json::from_str::<Value>(example).unwrap());
}

#[test]
fn giving_up_is_told_apart_and_in_the_language_of_the_request() {
    let record = Record { title: " ".into(), reason: String::new(), ..held(Hold::BudgetSpent, Lang::Zh) };
    let body = Service::Generic.body(&[waiting(record)]);
    assert_eq!(body["event"], "gave-up");
    assert_eq!(
        body["text"],
        "[断流守卫 Stall Guard] 已停止自动续跑，会话等你处理\n会话：7f3a\nProfile：web\n目录：/srv/shop\n模型：relay/fast\n\
         原因：自动续跑次数（autoRounds）已用完，你再发消息后会重新计数。\n收尾：Force-pushing the branch:"
    );
}

#[test]
fn a_fallback_names_both_routes_and_what_went_wrong() {
    let (fallback, reason) = (Some("other/slow".into()), "The model is repeating itself".into());
    let open =
        Record { state: State::Running, fallback, reason, excerpt: String::new(), ..held(Hold::Stuck, Lang::En) };
    let body = Service::Generic.body(&[told(Topic::Fallback, open)]);
    assert_eq!(
        json!([body["event"], body["route"], body["fallback"], body["kind"]]),
        json!(["fallback", "relay/fast", "other/slow", null])
    );
    let text = body["text"].as_str().unwrap();
    assert!(text.ends_with("\nModel: relay/fast → other/slow\nDetail: The model is repeating itself"), "{text}");
}

#[test]
fn each_bot_gets_a_plain_text_message_in_its_own_shape() {
    let event = told(Topic::JudgeFailing, Record { reason: "a & b".into(), ..held(Hold::Denied, Lang::En) });
    let text = message::text(slice::from_ref(&event));
    assert!(text.ends_with("\nError: a & b"), "{text}");
    let escaped = text.replace("a & b", "a &amp; b");
    assert_eq!(
        BOTS.map(|bot| bot.body(slice::from_ref(&event))),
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
    for event in saying(mentions, Lang::En) {
        let generic_text = Service::Generic.body(slice::from_ref(&event))["text"].clone();
        for body in
            BOTS.map(|bot| bot.body(slice::from_ref(&event))).iter().chain([&generic_text]).map(Value::to_string)
        {
            assert!(body.contains("所有人") && !body.contains(['@', '<', '>']), "{body}");
            assert!(!body.contains("\\nWhy: forged"), "{body}");
        }
    }
}

#[test]
fn the_longest_message_fits_the_lowest_limit() {
    for filler in ["x", "<", "解", "😀"] {
        for event in [Lang::Zh, Lang::En].into_iter().flat_map(|lang| saying(&filler.repeat(30_000), lang)) {
            assert!(message::text(slice::from_ref(&event)).len() <= 2048, "{filler}");
        }
    }
}

#[test]
fn a_summary_counts_every_event_and_names_as_many_as_fit() {
    let titled = |hold, title: &str| waiting(Record { title: title.into(), ..held(hold, Lang::En) });
    let few = [titled(Hold::Denied, "a"), titled(Hold::BudgetSpent, "b"), titled(Hold::PlanMode, "c")];
    assert_eq!(
        message::text(&few),
        "[断流守卫 Stall Guard] 3 notifications\nProfile: web\nA stalled session waits for you (2)\n- a (/srv/shop)\n- c (/srv/shop)\n\
         Gave up resuming a session (1)\n- b (/srv/shop)"
    );
    let many = [vec![titled(Hold::Denied, &"解".repeat(999)); 999], few.to_vec()].concat();
    let text = message::text(&many);
    assert!(text.len() <= 2048 && text.contains("(1001)") && text.ends_with("(1)\n- b (/srv/shop)"), "{text}");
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

const QUICK: Patience =
    Patience { pauses: [Duration::from_millis(1); 2], attempt: Duration::from_secs(25), ..PATIENCE };

const FEISHU: &str = "/open-apis/bot/v2/hook/t";
const DINGTALK: &str = "/robot/send?access_token=s3cr3t-t0ken";
const WECOM: &str = "/cgi-bin/webhook/send";

/// A loopback server that gives its replies in turn, and keeps each request's time, address and body.
struct Receiver {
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
        let target = Target::new(&format!("http://{}{path}", listener.local_addr().unwrap()), "SEC-signing").unwrap();
        tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(answer)).await });
        Self { target, requests }
    }

    fn bodies(&self) -> Vec<Value> {
        self.requests.lock().unwrap().iter().map(|(_, _, body)| body.clone()).collect()
    }
}

async fn deliver(target: &Target, patience: Patience) -> Result<(), WebhookError> {
    target.deliver(&json!({}), patience, || async {}).await.map_err(|failure| failure.error)
}

/// An outbox, and how each of its deliveries went.
fn outbox() -> (Outbox, mpsc::UnboundedReceiver<Result<(), WebhookError>>) {
    let (report, reports) = mpsc::unbounded_channel();
    (Outbox::new(move |result| _ = report.send(result)), reports)
}

fn stall() -> Letter {
    waiting(held(Hold::Denied, Lang::En))
}

#[tokio::test]
async fn only_a_failure_that_may_pass_is_tried_again_and_at_most_twice() {
    let refused = |service, detail: &str| Err(WebhookError::Refused { service, detail: detail.into() });
    for (path, replies, expected, attempts) in [
        ("/hook", &[(503, ""), (429, ""), (200, "")][..], Ok(()), 3),
        ("/hook", &[(500, "")], Err(WebhookError::Status(500)), 3),
        ("/hook", &[(404, "")], Err(WebhookError::Status(404)), 1),
        ("/hook", &[(429, "tomorrow")], Err(WebhookError::Status(429)), 1),
        ("/hook", &[(307, "")], Err(WebhookError::Redirected(307)), 1),
        ("/hook", &[(200, r#"{"code":7}"#)], Ok(()), 1),
        (FEISHU, &[(200, r#"{"code":11232,"msg":"limited"}"#), (200, r#"{"code":0}"#)], Ok(()), 2),
        (FEISHU, &[(400, r#"{"code":9499,"msg":"too many request"}"#), (200, r#"{"StatusCode":0}"#)], Ok(()), 2),
        (FEISHU, &[(400, r#"{"code":9499,"msg":"Bad Request"}"#)], refused("Feishu", "Bad Request (code 9499)"), 1),
        (FEISHU, &[(200, r#"{"StatusCode":0,"code":19021,"msg":"sign"}"#)], refused("Feishu", "sign (code 19021)"), 1),
        (FEISHU, &[(200, "<html>Sign in</html>")], Err(WebhookError::Unconfirmed("Feishu")), 1),
        (DINGTALK, &[(200, "{}")], Err(WebhookError::Unconfirmed("DingTalk")), 1),
        (DINGTALK, &[(200, r#"{"errcode":"0"}"#)], Ok(()), 1),
        (DINGTALK, &[(200, r#"{"errcode":130101,"errmsg":"fast"}"#)], refused("DingTalk", "fast (code 130101)"), 1),
        (WECOM, &[(200, r#"{"errcode":-1}"#), (200, r#"{"errcode":0,"errmsg":"ok"}"#)], Ok(()), 2),
    ] {
        let receiver = Receiver::start(path, replies).await;
        let outcome = deliver(&receiver.target, QUICK).await;
        assert_eq!((outcome, receiver.bodies().len()), (expected, attempts), "{path} {replies:?}");
    }
}

#[tokio::test]
async fn a_burst_reaches_a_bot_as_one_signed_summary_and_a_program_event_by_event() {
    let bot = Receiver::start(DINGTALK, &[(200, r#"{"errcode":0}"#)]).await;
    let program = Receiver::start("/hook", &[(204, "")]).await;
    let (outbox, _) = outbox();
    for target in [&bot.target, &program.target].repeat(25) {
        outbox.post(target.clone(), stall());
    }
    outbox.close().await;
    assert_eq!(bot.bodies(), [Service::DingTalk.body(&vec![stall(); 25])]);
    assert!(bot.requests.lock().unwrap()[0].1.query().unwrap().contains("&sign="));
    assert_eq!(program.bodies(), vec![Service::Generic.body(&[stall()]); 25]);
}

#[tokio::test]
async fn a_bot_is_not_called_again_before_its_interval_has_passed() {
    let bot = Receiver::start(FEISHU, &[(200, r#"{"code":0}"#)]).await;
    let ((outbox, _), start) = (outbox(), Instant::now());
    let outcomes = futures::future::join_all([(); 3].map(|()| outbox.send_test(&bot.target))).await;
    assert_eq!(outcomes, [Ok(()), Ok(()), Ok(())]);
    assert!(bot.requests.lock().unwrap()[2].0 - start >= 2 * Service::Feishu.interval());
}

#[tokio::test]
async fn what_a_blocked_bot_refused_is_kept_and_sent_with_what_comes_next() {
    let bot = Receiver::start(DINGTALK, &[(200, r#"{"errcode":410100}"#), (200, r#"{"errcode":0}"#)]).await;
    let (outbox, mut reports) = outbox();
    outbox.post(bot.target.clone(), stall());
    assert!(reports.recv().await.unwrap().is_err());
    outbox.post(bot.target.clone(), stall());
    outbox.close().await;
    assert_eq!(bot.bodies()[1..], [Service::DingTalk.body(&[stall(), stall()])]);
    assert_eq!(reports.recv().await, Some(Ok(())));
}

#[tokio::test]
async fn no_error_holds_a_secret() {
    let echo = r#"{"errcode":300001,"errmsg":"unknown token s3cr3t-t0ken, SEC-signing"}"#;
    let error = deliver(&Receiver::start(DINGTALK, &[(200, echo)]).await.target, QUICK).await.unwrap_err();
    assert_eq!(error.to_string(), "DingTalk refused the message: unknown token …, … (code 300001)");

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let target = Target::new(&format!("http://{}/s3cr3t-t0ken", listener.local_addr().unwrap()), "").unwrap();
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let error = deliver(&target, QUICK).await.unwrap_err();
    assert!(matches!(&error, WebhookError::Unreachable(cause) if !cause.contains("s3cr3t")), "{error}");

    assert_eq!(Target::new("s3cr3t-t0ken", "").err(), Some(WebhookError::BadUrl));
}

#[tokio::test]
async fn a_silent_receiver_is_given_up_on_at_the_deadline() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let target = Target::new(&format!("http://{}/hook", listener.local_addr().unwrap()), "").unwrap();
    let patience = Patience { deadline: Duration::from_millis(100), attempt: Duration::from_secs(3600), ..QUICK };
    assert_eq!(deliver(&target, patience).await, Err(WebhookError::TimedOut));
}
