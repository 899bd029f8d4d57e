//! The `scan` command: its progress, its table and the file that it exports.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use engine::record::Kind;
use engine::text::{duration, for_terminal};
use engine::tr;
use serde_json::{Value, json};

use super::profile;
use super::terminal::{self, Period};
use super::words::lang;
use crate::clock;
use crate::scan::{Counts, PastTurn, Progress, RouteCounts, Scan, Summary};

#[derive(clap::Args)]
pub struct Args {
    /// How far back to look, such as 12h or 30d, or `all`
    #[arg(long, value_name = "TIME", default_value = "30d")]
    since: Period,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write the endings to a file for `eval`, roughly labelled by what you typed next
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let home = profile::existing_home()?;
    engine::prefer_speed_to_memory();
    let mut export = args.export.as_deref().map(Export::create).transpose()?;
    let mut meter = Meter { shown_at: None };
    let scan = Scan { home: &home, since: args.since.start(clock::now()), keeps_samples: export.is_some() };
    let summary = scan.run(|progress| {
        meter.show(&progress);
        export.as_mut().map_or(Ok(()), |export| export.add(progress.turns))
    })?;
    if let Some(export) = export {
        eprintln!("{}", export.finish()?);
    }
    let text = if args.json { terminal::json(&to_json(&summary))? } else { to_text(&summary, args.since) };
    Ok(terminal::print(&text)?)
}

/// Progress on stderr: one line that is rewritten on a terminal, and a line every few seconds elsewhere.
struct Meter {
    shown_at: Option<Instant>,
}

impl Meter {
    fn show(&mut self, &Progress { read, total, .. }: &Progress) {
        let is_terminal = io::stderr().is_terminal();
        let interval = Duration::from_millis(if is_terminal { 100 } else { 2000 });
        if read == total || self.shown_at.is_none_or(|at| at.elapsed() >= interval) {
            self.shown_at = Some(Instant::now());
            let line = tr!("已读取 {read}/{total} 个会话日志", "Read {read} of {total} logs");
            _ = write!(io::stderr(), "{line}{}", if is_terminal && read < total { '\r' } else { '\n' });
        }
    }
}

struct Export<'a> {
    path: &'a Path,
    file: BufWriter<File>,
    count: usize,
}

impl<'a> Export<'a> {
    fn create(path: &'a Path) -> anyhow::Result<Self> {
        let mut options = File::options();
        // It holds pieces of transcripts.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).truncate(true).open(path).with_context(|| cannot_write(path))?;
        Ok(Self { path, file: BufWriter::new(file), count: 0 })
    }

    fn add(&mut self, turns: &[PastTurn]) -> anyhow::Result<()> {
        for turn in turns {
            let (Some(sample), Some(label)) = (&turn.sample, turn.rough_label()) else { continue };
            let mut line = serde_json::to_value(sample)?;
            line["id"] = format!("{}#{}", turn.session, turn.turn).into();
            line["label"] = json!(label);
            line["lang"] = json!(sample.to_ending().lang());
            line["route"] = turn.route.as_str().into();
            writeln!(self.file, "{line}").with_context(|| cannot_write(self.path))?;
            self.count += 1;
        }
        Ok(())
    }

    fn finish(mut self) -> anyhow::Result<String> {
        self.file.flush().with_context(|| cannot_write(self.path))?;
        let (count, path) = (self.count, self.path.display());
        Ok(tr!(
            "已把 {count} 条最后回复写入 {path}。标签很粗略：你随后只说了“继续”的记为 continue，说了别的记为 finished。",
            "Wrote {count} endings to {path}. The labels are rough: `continue` where you then typed only \
                 \"continue\", and `finished` where you typed anything else."
        ))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn to_json(summary: &Summary) -> Value {
    let counts = |counts: &Counts| {
        json!({
            "turns": counts.turns,
            "stalls": counts.stalls,
            "kinds": counts.kinds,
            "continued": counts.continued(),
            "continuedOtherwise": counts.continued_otherwise,
            "medianWaitMs": counts.median_wait(),
            "totalWaitMs": counts.total_wait(),
        })
    };
    let route = |(route, of_route): RouteCounts| {
        let mut entry = counts(of_route);
        entry["route"] = route.into();
        entry
    };
    let flawed = |(file, why): &(PathBuf, String)| json!({ "file": file.to_string_lossy(), "why": why });
    let mut all = counts(&summary.total);
    all["sessions"] = summary.sessions.into();
    all["routes"] = summary.routes().into_iter().map(route).collect();
    all["watchRoutes"] = summary.worst_routes().into_iter().map(|(route, _)| route).collect();
    all["unreadable"] = summary.flawed.iter().map(flawed).collect();
    all
}

fn to_text(summary: &Summary, period: Period) -> String {
    let (Summary { sessions, total: Counts { turns, stalls, .. }, .. }, period) = (summary, period.words(lang()));
    let headline = lang().pick(
        format!("{period}：{sessions} 个会话，{turns} 个轮次，{stalls} 次中断。\n"),
        format!(
            "{period}: {} in {} of {}.\n",
            count(*stalls, "stall"),
            count(*turns, "turn"),
            count(*sessions, "session")
        ),
    );
    let parts = [Some(headline), route_table(summary), row(summary), flawed_files(summary)];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn route_table(summary: &Summary) -> Option<String> {
    let head = lang().pick(
        ["模型", "轮次", "中断", "随后只说“继续”", "等待中位数", "中断类型"],
        ["Route", "Turns", "Stalls", "Then \"continue\"", "Median wait", "Kinds"],
    );
    let line = |(route, counts): RouteCounts| {
        let kinds = counts.kinds.iter().map(|(kind, count)| format!("{} {count}", kind_words(*kind)));
        [
            if route.is_empty() { lang().pick("（未知）", "(unknown)") } else { route }.to_owned(),
            counts.turns.to_string(),
            format!("{} ({}%)", counts.stalls, (counts.stalls * 100 + counts.turns / 2) / counts.turns),
            counts.continued().to_string(),
            counts.median_wait().map_or("-".into(), |wait| duration(wait, lang())),
            kinds.collect::<Vec<_>>().join(", "),
        ]
    };
    let missed = match summary.total.continued_otherwise {
        0 => String::new(),
        count => tr!(
            "另有 {count} 次，你在未判为中断的轮次之后只说了“继续”。\n",
            "You also typed only \"continue\" after {count} of the turns that were not taken for stalls.\n"
        ),
    };
    (summary.total.turns > 0).then(|| terminal::table(head, summary.routes().into_iter().map(line)) + &missed)
}

/// In English, the name that `resumeOn` takes.
fn kind_words(kind: Kind) -> &'static str {
    match kind {
        Kind::Prose => lang().pick("话没说完", "prose"),
        Kind::Blank => lang().pick("空回复", "blank"),
        Kind::LeakedCall => lang().pick("工具调用泄漏", "leaked-call"),
        Kind::MaxTokens => lang().pick("输出上限", "max-tokens"),
        Kind::Error => lang().pick("服务出错", "error"),
        Kind::Crash => lang().pick("崩溃", "crash"),
    }
}

fn row(summary: &Summary) -> Option<String> {
    let worst = summary.worst_routes();
    let (covered, all) = (worst.iter().map(|(_, counts)| counts.stalls).sum::<u32>(), summary.total.stalls);
    let routes: Vec<_> = worst.iter().map(|(route, _)| for_terminal(&json!(route).to_string())).collect();
    let advice = tr!(
        "{all} 次中断里有 {covered} 次出在下列模型上。要监控它们，把这段配置写进 profile 的 cordis.patch.yml：",
        "These routes had {covered} of the {all}. To watch them, put this row in your profile's cordis.patch.yml:"
    );
    let config = format!("    watchRoutes: [{}]\n    judge: {{provider: builtin}}", routes.join(", "));
    (covered > 0).then(|| format!("{advice}\n\n- id: stall-guard\n  config:\n{config}\n"))
}

fn flawed_files(summary: &Summary) -> Option<String> {
    let heading =
        format!("{}{}\n", lang().pick("未能完整读取的文件：", "Files not read in full: "), summary.flawed.len());
    let line = |(file, why): &(PathBuf, String)| for_terminal(&format!("  {}: {why}", file.display())) + "\n";
    (!summary.flawed.is_empty()).then(|| heading + &summary.flawed.iter().map(line).collect::<String>())
}
