//! The judge-reply reader, on any text.

#![no_main]

use engine::judge::reply::{MAX_REASON_BYTES, read};
use engine::record::Verdict;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let verdict = |text: &str| read(text).map(|reply| reply.verdict);

    if let Some(reply) = read(&text) {
        assert!(reply.verdict != Verdict::Failed && reply.reason.len() <= MAX_REASON_BYTES);
    }
    assert_eq!(verdict(&text), verdict(&text.to_ascii_uppercase()), "letter case changed the verdict");

    let finished = serde_json::json!({"verdict": "finished", "reason": text}).to_string();
    assert_eq!(verdict(&finished), Some(Verdict::Finished), "the reason changed the verdict");

    if !text.to_ascii_lowercase().contains("</think") {
        assert_eq!(verdict(&format!("<think>{text}")), None, "thinking gave a verdict");
        for opener in ["<think>", ""] {
            let thought_first = format!(r#"{opener}{text}</think>{{"verdict": "finished"}}"#);
            assert_eq!(verdict(&thought_first), Some(Verdict::Finished), "thinking changed the verdict");
        }
    }
});
