//! A report for the terminal.

use std::collections::BTreeMap;
use std::fmt::{Display, Formatter, Result};

use engine::sample::Label;
use engine::score::Rate;
use engine::text::for_terminal;

use super::report::{Calls, Figures, Miss, Report};

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Figures { confusion: score, skipped_finished, skipped_stalls, total, .. } = self.overall;
        let (stalls, finished) = (score.stalls(), score.finished());
        writeln!(f, "Judge      {}", for_terminal(&self.judge))?;
        writeln!(f, "Endings    {total} (stalls {stalls}, finished {finished})")?;
        writeln!(f, "Precision  {}", rate(score.precision()))?;
        writeln!(f, "Recall     {}", rate(score.recall()))?;
        writeln!(f, "Intervals are 95%. Not counted as found: {} uncertain, {} failed.", self.uncertain, self.failed)?;
        writeln!(f, "\n            Found  Not found")?;
        writeln!(f, "Stalls    {:>7}  {:>9}", score.true_positives, score.false_negatives)?;
        writeln!(f, "Finished  {:>7}  {:>9}", score.false_positives, score.true_negatives)?;
        table(f, "Language", &self.by_language)?;
        table(f, "Kind", &self.by_kind)?;
        let (finished, stalls) = (share(skipped_finished, finished), share(skipped_stalls, stalls));
        writeln!(f, "\njudgeScope: suspicious would skip {finished} finished endings and {stalls} stalls.")?;
        if let Some(Calls { verdicts, median_ms, p95_ms, input_tokens, output_tokens }) = self.model_calls {
            writeln!(f, "\nLatency    median {median_ms} ms, 95th percentile {p95_ms} ms, over {verdicts} verdicts")?;
            writeln!(f, "Tokens     {input_tokens} in, {output_tokens} out")?;
        }
        writeln!(f, "\nMisses: {}", self.misses.len())?;
        self.misses.iter().try_for_each(|miss| miss.fmt(f))
    }
}

impl Display for Miss {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let names: Vec<_> = [&self.id, &self.kind].into_iter().flatten().map(|name| for_terminal(name)).collect();
        let names = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
        let mistake = if self.label == Label::Continue { "missed stall" } else { "false alarm" };
        let verdict = format!("{:?}", self.verdict).to_lowercase();
        writeln!(f, "\nline {}{names}: {mistake}, judged {verdict}", self.line)?;
        writeln!(f, "  ends:   {}", for_terminal(&self.excerpt))?;
        writeln!(f, "  reason: {}", for_terminal(&self.reason))
    }
}

fn table(f: &mut Formatter, title: &str, groups: &BTreeMap<String, Figures>) -> Result {
    if groups.is_empty() {
        return Ok(());
    }
    writeln!(f, "\n{title:<24}  Stalls found  False alarms  {:<22}  Recall", "Precision")?;
    groups.iter().try_for_each(|(name, Figures { confusion: score, .. })| {
        let found = format!("{}/{}", score.true_positives, score.stalls());
        let alarms = format!("{}/{}", score.false_positives, score.finished());
        let (name, precision, recall) = (for_terminal(name), rate(score.precision()), rate(score.recall()));
        writeln!(f, "{name:<24}  {found:>12}  {alarms:>12}  {precision:<22}  {recall}")
    })
}

fn rate(rate: Option<Rate>) -> String {
    rate.map_or_else(|| "n/a".into(), |Rate { value, low, high }| format!("{value:.3} ({low:.3} to {high:.3})"))
}

fn share(part: u32, whole: u32) -> String {
    let percent = Rate::of(part, whole).map(|rate| format!(" ({:.1}%)", rate.value * 100.0));
    format!("{part} of {whole}{}", percent.unwrap_or_default())
}
