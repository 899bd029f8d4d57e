//! Trying a judge on endings whose label is known. Nothing here is recorded.

use std::sync::LazyLock;

use app::handle::Trial;
use engine::assess::{Ask, Conclusion, assess};
use engine::config::{Config, Judge};
use engine::judge::prompt::Prompt;
use engine::record::{Cost, Verdict};
use engine::sample::{Label, Sample, SampleStep};
use engine::text::tail;

use crate::eval::Unaided;
use crate::runtime::Runtime;
use crate::{clock, dataset};

const EACH_LABEL: usize = 20;
const EXCERPT_BYTES: usize = 300;

/// What "Measure this judge" runs: stalls and finished endings in turn, none of which a rule would decide.
pub static PLAN: LazyLock<Vec<(Label, Sample)>> = LazyLock::new(|| {
    let endings = dataset::balanced(4 * EACH_LABEL);
    let of = |label: Label| {
        let needs_judge = |sample: &&Sample| {
            matches!(assess(&sample.to_ending(), Ask::Always, 0).conclusion, Conclusion::AskJudge(_))
        };
        let samples = endings.iter().filter(move |ending| ending.label == label).map(|ending| &ending.sample);
        samples.filter(needs_judge).map(move |sample| (label, sample.clone())).take(EACH_LABEL)
    };
    of(Label::Continue).zip(of(Label::Finished)).flat_map(<[_; 2]>::from).collect()
});

/// One plain stall and one plainly finished ending: any working judge gets both right.
pub async fn test(runtime: &Runtime, config: &Config) -> Vec<Trial> {
    let sample = |request: &str, tools: &[&str], closing: &str| Sample {
        request: request.into(),
        steps: tools.iter().map(|&tool| SampleStep { tool: tool.into(), ok: true }).collect(),
        closing: closing.into(),
        ..Sample::default()
    };
    let stalled = sample("把登录超时改成 30 秒", &["read"], "超时写在 config/auth.yaml 里。下面修改这个文件：");
    let finished = sample(
        "Set the login timeout to 30 seconds",
        &["read", "edit", "bash"],
        "Done. The timeout in config/auth.yaml is now 30 seconds, and the tests pass.",
    );
    let trials = [run(runtime, config, Label::Continue, &stalled), run(runtime, config, Label::Finished, &finished)];
    futures::future::join_all(trials).await
}

pub async fn run(runtime: &Runtime, config: &Config, label: Label, sample: &Sample) -> Trial {
    let ending = sample.to_ending();
    // A trial is of the judge, so no screen spares it a call.
    let ask = if config.judge == Judge::Builtin { Ask::Never } else { Ask::Always };
    let (verdict, reason, cost) = match (assess(&ending, ask, clock::now()).conclusion, &config.judge) {
        (Conclusion::AskJudge(_), Judge::Model(model)) => {
            let prompt = Prompt::new(&ending, config.max_history_messages);
            let judgement = runtime.ask(model, &prompt, config.judge_timeout_ms).await.judgement;
            match judgement.reply {
                Ok(reply) => (reply.verdict, reply.reason, judgement.cost),
                Err(failure) => (Verdict::Failed, failure.words(engine::text::Lang::En), judgement.cost),
            }
        }
        (conclusion, _) => {
            let Unaided { verdict, reason, .. } = Unaided::from(conclusion);
            (verdict, reason, Cost::default())
        }
    };
    Trial { label, excerpt: tail(sample.closing.trim(), EXCERPT_BYTES).to_owned(), verdict, reason, cost }
}
