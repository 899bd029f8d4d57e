use std::fs;

use app::fault_in_chinese;
use engine::config::{Cause, Layer};
use engine::watch::Watch;

use crate::judge::CallError;
use crate::settings::{FILE_NAME, FileError, read_edits};
use crate::store::StoreError;
use crate::webhook::WebhookError;
use engine::provider_error::Failure;

#[test]
fn every_failure_that_the_panel_shows_reads_as_chinese() {
    let dir = tempfile::tempdir().unwrap();
    let files: [&[u8]; 7] =
        [b"edits: [a\n", b"edits:\n\tmode: a", b"text", b"version: x", b"version: 9", b"a: 1", b"a: \xFF"];
    let files = files.map(|text| {
        fs::write(dir.path().join(FILE_NAME), text).unwrap();
        read_edits(dir.path(), &Layer::default()).unwrap_err().to_string()
    });
    let patterns = ["(a", "a)", "[a", "*a", "a\\", r"\q", "(?z)a", "(?<>a)", r"\3", "[z-a]"].map(|pattern| {
        let Err(Cause::BadRegex { detail }) = Watch::regex(pattern) else { panic!("{pattern} is taken") };
        detail
    });
    let webhook = [
        WebhookError::BadUrl,
        WebhookError::Unreachable("Connection refused (os error 111)".into()),
        WebhookError::TimedOut,
        WebhookError::Redirected(302),
        WebhookError::Status(404),
        WebhookError::Unconfirmed("Slack"),
        WebhookError::Refused { service: "Slack", detail: "9".into() },
    ];
    let others = [FileError::TooLarge.to_string(), StoreError::TooNew { found: 9 }.to_string()];

    for failure in [&files[..], &patterns, &webhook.map(|error| error.to_string()), &others].concat() {
        let chinese = fault_in_chinese(&failure);
        let words: Vec<_> = chinese.split(' ').collect();
        let is_word = |word: &&str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        assert!(!chinese.is_ascii() && !words.windows(2).any(|pair| pair.iter().all(is_word)), "{chinese}");
    }
}

#[test]
fn a_judges_failure_is_its_cause_and_the_providers_own_words() {
    let message = r#"401: {"message":"Permission denied for this key"}"#.to_owned();
    let failure = Failure { code: "AUTH".into(), message, status: Some(401), retry_after_ms: None };
    let failure = CallError::from(failure).failure;
    let words = failure.words(engine::text::Lang::En);
    assert_eq!(words, "The key or account was not accepted: Permission denied for this key (HTTP 401)");
    assert_eq!(failure.words(engine::text::Lang::Zh), "密钥或账号不可用：Permission denied for this key (HTTP 401)");
}
