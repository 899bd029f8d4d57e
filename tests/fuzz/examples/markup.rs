//! Every rule that reads a closing message. NUL separates the text, the reasoning and a clipped text's head; the
//! reasoning also serves as the request and as the step before.

#![no_main]

use engine::assess::{Ask, assess};
use engine::ending::{Closing, Ending, Entry, Request, Standing, Step};
use engine::markup::leaks_call;
use engine::record::Verdict;
use engine::{builtin, irreversible};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = String::from_utf8_lossy(bytes);
    let mut parts = input.splitn(3, '\0').map(str::to_owned);
    let (text, reasoning, head) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default(), parts.next());
    let closing = Closing { text, reasoning, head, ..Closing::default() };
    let text = &closing.text.clone();
    let history = vec![Entry::Step(Step { turn: 1, text: closing.reasoning.clone(), calls: Vec::new() })];
    let requests = vec![Request { seq: 1, text: closing.reasoning.clone() }];
    let standing = Standing { turn: 1, steps: 2, requests, ..Standing::default() };
    let ending = Ending { standing, history, closing, ..Ending::default() };
    assess(&ending, Ask::Never, 0);
    irreversible::is_announced(&ending);
    assert_ne!(builtin::judge(&ending).verdict, Verdict::Failed);

    let leaks = |text: String| leaks_call(&Closing { text, ..Closing::default() });
    let fence = "`".repeat(text.matches('`').count() + 3);
    assert!(!leaks(format!("Quoted:\n{fence}\n{text}\n{fence}")), "fenced text leaked");
    assert!(!leaks(format!("Quoted: {fence} {} {fence}", text.replace(['\r', '\n'], " "))), "a code span leaked");
    assert!(leaks(format!("<tool_call>\n{text}")), "the arguments hid a call");
    if !text.contains('\r') {
        assert_eq!(leaks(text.clone()), leaks(text.replace('\n', "\r\n")), "CRLF made a difference");
    }
});
