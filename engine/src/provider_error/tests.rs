use proptest::prelude::*;
use serde_json::json;

use super::{Cause, Class, Failure, ProviderError, table};
use crate::Millis;
use crate::ending::Closing;

/// 2026-03-10 14:00 UTC, which is 22:00 in Beijing.
const NOW: Millis = 1_773_151_200_000;
const MINUTE: Millis = 60_000;
const HOUR: Millis = 60 * MINUTE;

fn read(code: &str, message: &str) -> ProviderError {
    ProviderError::read(code, message, NOW)
}

#[track_caller]
fn assert_none(wrong: impl IntoIterator<Item = String>) {
    let wrong: Vec<_> = wrong.into_iter().collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn misread(code: &str, message: &str, cause: Cause) -> Option<String> {
    let found = read(code, message).cause;
    (found != cause).then(|| format!("{code} {message}: {found:?}, not {cause:?}"))
}

#[test]
fn every_pattern_compiles() {
    let rows = table::PLAIN.iter().chain(&table::VAGUE).map(|row| &row.wording);
    assert!(
        !rows
            .chain([&table::MONEY, &table::OUTPUT_TOKENS, &table::LIMIT, &table::COUNT])
            .any(|pattern| pattern.is_in("é"))
    );
}

#[test]
fn a_plain_wording_decides_under_any_status_and_code() {
    assert_none(table::PLAIN.iter().flat_map(|row| {
        row.examples.iter().filter_map(|example| {
            let typed = json!({ "message": example, "type": "invalid_request_error" });
            let nested = json!({ "type": "error", "error": { "type": "api_error", "message": example } });
            misread("PI_AI_ERROR", example, row.cause)
                .or_else(|| misread("SERVER", &format!("500: {typed}"), row.cause))
                .or_else(|| misread("INVALID_REQUEST", &format!("400 {nested}"), row.cause))
                .or_else(|| misread("RATE_LIMIT", &format!("429 {example}"), row.cause))
        })
    }));
}

#[test]
fn a_vague_wording_yields_to_the_status() {
    assert_none(table::VAGUE.iter().flat_map(|row| {
        row.examples.iter().filter_map(|example| {
            misread("PI_AI_ERROR", example, row.cause)
                .or_else(|| misread("PI_AI_ERROR", &format!("402 {example}"), Cause::NoBalance))
        })
    }));
}

#[test]
fn the_status_decides_next_and_the_code_last() {
    let cases = [
        ("PI_AI_ERROR", "408 status code (no body)", Cause::Timeout),
        ("INVALID_REQUEST", r#"502: {"message":"Oops","type":"invalid_request_error"}"#, Cause::ServerFault),
        ("AUTH", "500 Job 401 fell over", Cause::ServerFault),
        ("SERVER", "500 bad response status code 401", Cause::BadKey),
        ("SERVER", "Acme API error (413): no", Cause::ContextFull),
        ("PI_AI_ERROR", r#"{"error":{"code":503,"message":"Nope"}}"#, Cause::Overloaded),
        ("HTTP_408", "No luck", Cause::Timeout),
        ("HTTP_404", "DeepSeek Messages request failed (404)", Cause::UnknownModel),
        ("INVALID_REQUEST", "400 The value 500 is not allowed here", Cause::Rejected),
        ("TIMEOUT", "", Cause::Timeout),
        ("STREAM_CLOSED", "?", Cause::BrokenStream),
        ("ACCOUNT_SIGN_IN_REQUIRED", "Sign in first.", Cause::BadKey),
        ("MALFORMED_RESPONSE", "DeepSeek Messages stream: unsupported stop reason x", Cause::Unknown),
        ("PI_AI_ERROR", "Provider finish_reason: moonlight", Cause::Unknown),
        ("SOLAR_FLARE", "Something odd", Cause::Unknown),
    ];
    assert_none(cases.into_iter().filter_map(|(code, message, cause)| misread(code, message, cause)));
}

#[test]
fn an_errors_name_counts_but_not_a_link_or_the_request_that_it_echoes() {
    let cases = [
        (r#"429: {"message":"No.","code":"insufficient_quota"}"#, Cause::NoBalance),
        (r#"400: {"message":"Oops","input":"rate limit on sensitive words"}"#, Cause::Rejected),
        ("500 See https://example.com/content-policy/top-up", Cause::ServerFault),
    ];
    assert_none(cases.into_iter().filter_map(|(message, cause)| misread("SERVER", message, cause)));
}

#[test]
fn the_message_is_the_providers_own_words() {
    let upstream = json!({ "error": { "message": "Key \"a\" is off" } }).to_string();
    let routed = json!({ "message": "Provider returned error", "code": 401, "metadata": { "raw": upstream } });
    for (raw, words) in [
        (r#"500: {"message":"\u4f59\u989d不足","type":"x"}"#, "余额不足"),
        (&format!("401: {routed}"), "Key \"a\" is off"),
        ("[{\r\n  \"error\": {\r\n    \"code\": 429,\r\n    \"message\": \"Slow\\ndown\"}}]", "Slow down"),
        (r#"500: {"message":"Cut sho"#, "Cut sho"),
        ("Error code: 400 - {'error': {'message': 'Not so', 'param': None}}", "Not so"),
        (r#"{"base_resp":{"status_code":1008,"status_msg":"no funds"}}"#, "no funds"),
        (r#"500: {"id":7}"#, ""),
        ("503 status code (no body)", ""),
        ("502 <html>\r\n<head><title>502 Bad Gateway</title></head><body>nginx</body></html>", "Bad Gateway"),
        ("<!DOCTYPE html><title>a.example | 524: Tom &amp; Jo</title><style>a{}", "a.example | 524: Tom & Jo"),
        ("<html><script>let a = {\"b\": 1}</script><p>Back <b>soon</b></p><a hre", "Back soon"),
        ("\u{FEFF} Expected <name> or {x}\u{1b}\n", "Expected <name> or {x}"),
    ] {
        assert_eq!(read("SERVER", raw).message, words, "{raw}");
    }
    assert!(read("SERVER", &"很长".repeat(100_000)).message.len() < 700);
}

#[test]
fn a_limit_ends_when_the_message_says() {
    use Cause::{NoBalance, QuotaRenews, RateLimit};
    let cases = [
        ("Usage limit reached. Try again in 2 hours and 5 minutes.", QuotaRenews, Some(125 * MINUTE)),
        ("Quota exhausted. Your quota will reset after 1h30m0s.", QuotaRenews, Some(90 * MINUTE)),
        ("Rate limit reached. Please try again in 1.5s.", RateLimit, Some(1500)),
        ("Rate limit reached. Please try again in 20ms.", RateLimit, Some(20)),
        ("Rate limit: 50 requests in 10 minutes. Retry after an hour", QuotaRenews, Some(HOUR)),
        ("Rate limit: 50 requests in 10 minutes. Try again later.", RateLimit, None),
        ("You exceeded your current quota. Please retry in 30s.", RateLimit, Some(30_000)),
        (
            r#"429: {"message":"The usage limit has been reached","resets_in_seconds":7200}"#,
            QuotaRenews,
            Some(2 * HOUR),
        ),
        (r#"429: {"message":"No","headers":{"X-RateLimit-Reset":"1773154800000"}}"#, QuotaRenews, Some(HOUR)),
        ("Your allowance is spent. It comes back at 23:00 UTC.", QuotaRenews, Some(9 * HOUR)),
        ("Usage limit reached|1773158400", QuotaRenews, Some(2 * HOUR)),
        ("Quota exceeded until 2026-03-10T15:30:00Z", QuotaRenews, Some(90 * MINUTE)),
        ("Quota exceeded. It resets at 2026-03-10 23:00:00 +0800 CST.", QuotaRenews, Some(HOUR)),
        ("Quota exceeded. It resets at 2026-03-10T10:30:00-05:30", QuotaRenews, Some(2 * HOUR)),
        ("You will regain access to your usage limit on 2026-04-01 at 00:00 UTC.", QuotaRenews, Some(514 * HOUR)),
        ("Usage limit reached. It will reset at 2026-03-11 01:00:00", QuotaRenews, Some(3 * HOUR)),
        ("Usage limit reached. It will reset at 2026-03-10 15:00:00", QuotaRenews, Some(HOUR)),
        ("You've hit your limit · resets 2am (Asia/Shanghai)", QuotaRenews, Some(4 * HOUR)),
        ("You've hit your limit · resets 7:30pm (Europe/Paris)", QuotaRenews, None),
        ("Daily quota exceeded; it resets at midnight UTC", QuotaRenews, Some(10 * HOUR)),
        ("已达到 5 小时的使用上限。您的限额将在 2026-03-10 23:15:00 重置。", QuotaRenews, Some(75 * MINUTE)),
        ("额度已用完，将于2026年3月11日 08:00恢复", QuotaRenews, Some(10 * HOUR)),
        ("额度已用完，请 1 小时 20 分钟后再试", QuotaRenews, Some(80 * MINUTE)),
        ("额度已用完，半小时后恢复", QuotaRenews, Some(30 * MINUTE)),
        ("今日额度已用完，请明天再试", QuotaRenews, Some(2 * HOUR)),
        ("额度已用完，晚上11点重置", QuotaRenews, Some(HOUR)),
        ("额度已用完，将在 2026-03-10 21:59:00 重置", QuotaRenews, Some(0)),
        ("额度已用完，将在 2026-13-45 重置", QuotaRenews, None),
        ("Usage limit reached. Try again in 99999999999999999999 days", QuotaRenews, None),
        ("Your plan expired on 2026-03-10. Renew it to go on.", NoBalance, None),
        ("余额不足，请充值后重试 (2026-03-10 22:00:00)", NoBalance, None),
    ];
    assert_none(cases.into_iter().filter_map(|(message, cause, wait)| {
        let error = read("RATE_LIMIT", message);
        let found = (error.cause, error.renews_at.map(|at| at - NOW));
        (found != (cause, wait)).then(|| format!("{message}: {found:?}"))
    }));
}

#[test]
fn a_time_to_come_back_counts_under_any_cause_and_no_other_time_does() {
    use Cause::{BadKey, Connection, NoBalance, Overloaded, QuotaRenews, ServerFault, Timeout, UnknownModel};
    let cases = [
        ("Try again in 3 hours", ServerFault, Some(3 * HOUR)),
        ("503 The model is overloaded. Please try again in about 1.5 hours.", Overloaded, Some(90 * MINUTE)),
        ("503 Down for maintenance until 2026-03-10T16:00:00Z.", Overloaded, Some(2 * HOUR)),
        ("503 Busy. Please try again tomorrow.", Overloaded, Some(2 * HOUR)),
        ("403 Access resets at 2026-03-10T15:30:00.000Z", BadKey, Some(90 * MINUTE)),
        ("It resets at 2026-03-10T23:00:00+08:00", QuotaRenews, Some(HOUR)),
        ("Insufficient balance. Top up, or try again in 3 hours.", NoBalance, Some(3 * HOUR)),
        (r#"503: {"message":"Busy","retry_after":45}"#, Overloaded, Some(45_000)),
        ("Timed out after 600s. Please wait 2 minutes before retrying.", Timeout, Some(2 * MINUTE)),
        ("系统维护中，预计 23:30 恢复", Overloaded, Some(90 * MINUTE)),
        ("无可用渠道，请 10 分钟后重试", UnknownModel, Some(10 * MINUTE)),
        ("Service unavailable at 2026-03-10 22:30:00, please retry.", Overloaded, None),
        ("Please retry: the request timed out after 600s", Timeout, None),
        ("Connection reset after 30s by 10.0.0.1:5000. Try again later.", Connection, None),
        ("10.0.0.1:5000 连接失败请稍后重试", Connection, None),
        ("The model is deprecated, and is not available after 2026-06-01.", UnknownModel, None),
    ];
    assert_none(cases.into_iter().filter_map(|(message, cause, wait)| {
        let error = read("PI_AI_ERROR", message);
        let found = (error.cause, error.renews_at.map(|at| at - NOW));
        (found != (cause, wait)).then(|| format!("{message}: {found:?}"))
    }));
}

#[test]
fn the_hosts_status_and_retry_after_fill_in_for_the_message() {
    use Cause::{BadKey, ContextFull, NoBalance, Overloaded, QuotaRenews, RateLimit, Unknown};
    let cases = [
        (json!({}), Unknown, None),
        (json!({ "code": "SERVER", "message": "No", "status": 402 }), NoBalance, None),
        (json!({ "message": "bad response status code 401", "status": 500 }), BadKey, None),
        (json!({ "message": "Overloaded", "status": 400, "retryAfterMs": null }), Overloaded, None),
        (json!({ "message": "Internal server error", "status": 413 }), ContextFull, None),
        (json!({ "status": 429, "retryAfterMs": 20_000 }), RateLimit, Some(20_000)),
        (json!({ "status": 429, "retryAfterMs": 3 * HOUR }), QuotaRenews, Some(3 * HOUR)),
        (json!({ "status": 503, "retryAfterMs": HOUR }), Overloaded, Some(HOUR)),
        (json!({ "status": 402, "retryAfterMs": 2 * MINUTE }), RateLimit, Some(2 * MINUTE)),
        (json!({ "message": "Daily limit. Retry in 2h", "retryAfterMs": 1000 }), QuotaRenews, Some(2 * HOUR)),
        (json!({ "status": 429, "retryAfterMs": u64::MAX }), RateLimit, None),
    ];
    assert_none(cases.into_iter().filter_map(|(failure, cause, wait)| {
        let error = ProviderError::of(&serde_json::from_value::<Failure>(failure.clone()).unwrap(), NOW);
        let found = (error.cause, error.renews_at.map(|at| at - NOW));
        (found != (cause, wait)).then(|| format!("{failure}: {found:?}"))
    }));
}

#[test]
fn a_request_that_is_too_large_is_known_by_its_numbers_or_its_status() {
    let cases = [
        ("500 140213 tokens > 131072", Cause::ContextFull),
        ("500 Internal error: got 140,213 tokens, limit 128k", Cause::ContextFull),
        (r#"500: {"message":"prompt_tokens=140213, max=131072","type":"server_error"}"#, Cause::ContextFull),
        ("500 本次请求 140213 tokens，模型最大 131072", Cause::ContextFull),
        (r#"413: {"message":"No","type":"invalid_request_error"}"#, Cause::ContextFull),
        (r#"413 {"error":{"message":"Invalid parameter","code":"400"}}"#, Cause::ContextFull),
        (r#"413: {"message":"read error","type":"internal_server_error"}"#, Cause::ContextFull),
        ("429 Used 140213 tokens, limit 131072", Cause::RateLimit),
        ("402 Prompt tokens limit exceeded: 230799 > 91442", Cause::NoBalance),
        ("400 max_tokens is 100000, and the limit is 65536", Cause::Rejected),
        ("500 Token service error 1042 on 2026-03-10, max retries used (id 20260310220000123)", Cause::ServerFault),
    ];
    assert_none(cases.into_iter().filter_map(|(message, cause)| misread("SERVER", message, cause)));
}

#[test]
fn what_dsh_found_out_for_itself_outweighs_the_message() {
    let switch = read("MODEL_SWITCH_COMPACTION_FAILED", "Cannot switch from a/b to c/d: 404 model not found");
    assert_eq!(switch.cause, Cause::ContextFull);
    assert_eq!(read("CONTENT_REFUSED", "Try again with other words.").cause.class(), Class::Refused);
    assert_eq!(read("INVALID_REQUEST", "400 Invalid signature in a thinking block").cause.class(), Class::Rejected);
}

fn in_reply(text: &str, reasoning: &str) -> Option<Cause> {
    let closing = Closing { text: text.into(), reasoning: reasoning.into(), ..Closing::default() };
    ProviderError::in_reply(&closing, NOW).map(|error| error.cause)
}

#[test]
fn a_relays_notice_in_place_of_the_reply_is_an_error() {
    let cases = [
        ("[Error 402] Insufficient Balance", Cause::NoBalance),
        ("该令牌额度已用尽 (request id: 7)", Cause::NoBalance),
        ("余额不足", Cause::NoBalance),
        ("Invalid API key.", Cause::BadKey),
        ("Your credit balance is too low to use this model. Buy more on the billing page.", Cause::NoBalance),
        ("You've hit your usage limit. Try again in 3 hours.", Cause::QuotaRenews),
        ("The model is too busy. Try again in a moment.", Cause::Overloaded),
        ("Upstream provider is overloaded. Please retry later.", Cause::Overloaded),
        ("⚠️ API rate limit reached. Please try again later.", Cause::RateLimit),
        ("当前模型负载较高，请稍后重试。", Cause::Overloaded),
        ("Error: upstream connect timeout", Cause::Timeout),
        ("502 Bad Gateway", Cause::ServerFault),
        ("⚠️ 当前分组上游负载已饱和，请稍后再试", Cause::Overloaded),
        ("API Error: 429 Too Many Requests", Cause::RateLimit),
        ("[upstream error 500] no luck", Cause::ServerFault),
        ("【系统错误】输入内容过长", Cause::ContextFull),
        (r#"{"error":{"message":"The request contains sensitive words."}}"#, Cause::Filtered),
    ];
    assert_none(cases.into_iter().filter(|&(text, cause)| in_reply(text, "") != Some(cause)).map(|it| it.0.into()));
}

#[test]
fn an_agent_that_writes_about_an_error_is_none() {
    let texts = [
        "The test gets 401 Unauthorized, so I'll add the header.",
        "Fixed the expired token bug.",
        "The API returns 401 Unauthorized without a header.",
        "429 means too many requests.",
        "The git server is answering 503 and looks overloaded.",
        "500 files renamed.",
        "500 requests per minute.",
        "Error messages for timeouts are clearer.",
        "404 Not Found",
        "Connection refused.",
        "The rate limit is 100 requests per minute.",
        "The daily limit is 500.",
        "Error handling for timeouts is in place.",
        "The staging account has insufficient credits, so the upload step was skipped.",
        "The registry is overloaded and the push did not go through. Please try again later.",
        "The key in prod.env has expired.",
        "Error: rate limit exceeded. Should the client retry?",
        "```json\n{\"error\":{\"message\":\"Insufficient balance\"}}\n```",
        "已修复余额不足时的提示。",
        "充值页面做好了。",
        "余额不足的提示已改为“请充值后再试”。",
        "超时时间是 30 秒。",
        "",
    ];
    assert_none(texts.into_iter().filter(|text| in_reply(text, "").is_some()).map(String::from));
    assert_eq!(in_reply("余额不足", "The user wants this in Chinese."), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(9), ..ProptestConfig::default() })]

    #[test]
    fn any_message_gives_one_short_line_and_no_time_in_the_past(
        message in r#"(\{"message":"|\\|"|\}|<html>|<title>|</|429 |quota |resets |in |[0-9]{1,14}|[-:+ hms点后额\n]|2026-03-|pm){0,30}"#,
    ) {
        let error = read("QUOTA", &message);
        prop_assert!(!error.message.contains('\n') && !error.message.contains(r#"{"message":"#), "{}", error.message);
        prop_assert!(error.renews_at.is_none_or(|at| at >= NOW));
    }
}
