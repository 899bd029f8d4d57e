//! Every rule that reads a closing message. NUL separates the text, the reasoning and a clipped text's head.

#![no_main]

use engine::ending::Closing;
use engine::markup::{is_blank, leaks_call};
use engine::repetition::is_runaway;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = String::from_utf8_lossy(bytes);
    let mut parts = input.splitn(3, '\0').map(str::to_owned);
    let (text, reasoning, head) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default(), parts.next());
    let closing = Closing { text, reasoning, head, ..Closing::default() };
    leaks_call(&closing);
    is_blank(&closing.text);
    is_runaway(&closing.text);

    let text = &closing.text;
    let leaks = |text: String| leaks_call(&Closing { text, ..Closing::default() });
    let fence = "`".repeat(text.matches('`').count() + 3);
    assert!(!leaks(format!("Quoted:\n{fence}\n{text}\n{fence}")), "fenced text leaked");
    assert!(!leaks(format!("Quoted: {fence} {} {fence}", text.replace(['\r', '\n'], " "))), "a code span leaked");
    assert!(leaks(format!("<tool_call>\n{text}")), "the arguments hid a call");
    if !text.contains('\r') {
        assert_eq!(leaks(text.clone()), leaks(text.replace('\n', "\r\n")), "CRLF made a difference");
    }
});
