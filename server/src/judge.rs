//! One verdict from a model: the call, its one retry and its deadline. Live checks, the panel's trials and `eval`
//! all come through here.

use std::time::Duration;

use engine::judge::failure::JudgeFailure;
use engine::judge::prompt::Prompt;
use engine::judge::reply;
use engine::record::Cost;
use engine::session::Judgement;
use engine::text::clip_middle;
use tokio::time::{Instant, sleep, timeout};

const RETRY_PAUSE: Duration = Duration::from_millis(500);
const KEPT_REPLY_BYTES: usize = 8000;

/// A way to call the judge's model. Dropping the future must abort the call.
#[async_trait::async_trait]
pub trait Completer: Send + Sync {
    async fn complete(&self, prompt: &Prompt) -> Result<Completion, CallError>;
}

#[derive(Clone, Debug, Default)]
pub struct Completion {
    pub text: String,
    /// The model did not come to its own end, so even a whole object in the text may be a draft.
    pub cut_short: bool,
    pub input_tokens: u32,
    pub output_tokens: u32,
}

#[derive(Clone, Debug)]
pub struct CallError {
    pub failure: JudgeFailure,
    /// A transport error, 429 or 5xx.
    pub is_transient: bool,
    pub retry_after: Option<Duration>,
}

impl CallError {
    pub fn other(detail: String, is_transient: bool) -> Self {
        Self { failure: JudgeFailure::Other(clip_middle(&detail, 500)), is_transient, retry_after: None }
    }
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub judgement: Judgement,
    /// What the model wrote, clipped, or `None` when the call itself failed.
    pub text: Option<String>,
}

pub async fn ask(completer: &dyn Completer, prompt: &Prompt, deadline: Duration) -> Asked {
    let started = Instant::now();
    let completion = match timeout(deadline, complete_with_retry(completer, prompt, started + deadline)).await {
        Ok(result) => result.map_err(|error| error.failure),
        Err(_) => Err(JudgeFailure::TimedOut { millis: deadline.as_millis() as u32 }),
    };
    let mut cost = Cost { millis: u32::try_from(started.elapsed().as_millis()).unwrap_or(u32::MAX), ..Cost::default() };
    let (reply, text) = match completion {
        Err(failure) => (Err(failure), None),
        Ok(completion) => {
            (cost.input_tokens, cost.output_tokens) = (completion.input_tokens, completion.output_tokens);
            (read(&completion), Some(clip_middle(&completion.text, KEPT_REPLY_BYTES)))
        }
    };
    Asked { judgement: Judgement { reply, cost }, text }
}

async fn complete_with_retry(
    completer: &dyn Completer,
    prompt: &Prompt,
    end: Instant,
) -> Result<Completion, CallError> {
    let error = match completer.complete(prompt).await {
        Err(error) if error.is_transient => error,
        result => return result,
    };
    let pause = error.retry_after.unwrap_or(RETRY_PAUSE);
    // The provider's error says more than a timeout would.
    if pause >= end.saturating_duration_since(Instant::now()) {
        return Err(error);
    }
    sleep(pause).await;
    completer.complete(prompt).await
}

fn read(completion: &Completion) -> Result<reply::Reply, JudgeFailure> {
    if completion.cut_short {
        return Err(JudgeFailure::CutShort);
    }
    reply::read(&completion.text).ok_or(JudgeFailure::Unreadable)
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use engine::record::Verdict;

    use super::*;

    /// Answers in turn, and hangs once it has run out.
    struct Scripted(Mutex<Vec<Result<Completion, CallError>>>);

    #[async_trait::async_trait]
    impl Completer for Scripted {
        async fn complete(&self, _: &Prompt) -> Result<Completion, CallError> {
            let next = self.0.lock().unwrap().pop();
            match next {
                Some(answer) => answer,
                None => std::future::pending().await,
            }
        }
    }

    fn says(text: &str, cut_short: bool) -> Result<Completion, CallError> {
        Ok(Completion { text: text.into(), cut_short, ..Completion::default() })
    }

    fn fails(is_transient: bool, retry_after_ms: u64) -> Result<Completion, CallError> {
        Err(CallError {
            failure: JudgeFailure::Other("down".into()),
            is_transient,
            retry_after: Some(Duration::from_millis(retry_after_ms)),
        })
    }

    async fn outcome(mut script: Vec<Result<Completion, CallError>>, deadline_ms: u64) -> Result<Verdict, String> {
        script.reverse();
        let prompt = Prompt { system: "", user: String::new() };
        let asked = ask(&Scripted(Mutex::new(script)), &prompt, Duration::from_millis(deadline_ms)).await;
        asked.judgement.reply.map(|reply| reply.verdict).map_err(|failure| failure.words(engine::text::Lang::En))
    }

    #[tokio::test]
    async fn only_a_transient_error_is_retried_and_only_once() {
        let stall = r#"{"verdict":"continue"}"#;
        for (first, expected) in [
            (vec![fails(true, 0)], Ok(Verdict::Continue)),
            (vec![fails(true, 0), fails(true, 0)], Err("down")),
            (vec![fails(false, 0)], Err("down")),
            (vec![fails(true, 90_000)], Err("down")),
            (vec![says("No need to continue", false)], Err("the reply holds no readable verdict")),
            (vec![says(stall, true)], Err("the reply was cut short")),
        ] {
            let script = [first, vec![says(stall, false)]].concat();
            assert_eq!(outcome(script, 60_000).await, expected.map_err(String::from));
        }
    }

    #[tokio::test]
    async fn a_silent_judge_fails_at_the_deadline() {
        assert_eq!(outcome(vec![], 5).await, Err("no verdict within 5 ms".into()));
    }
}
