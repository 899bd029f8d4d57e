//! The `report` command: how each job went.

use anyhow::ensure;
use app::handle::{JobList, ListedJob};
use engine::Millis;
use engine::evidence::Proof;
use engine::job::rounded;
use engine::text::{Lang, duration, for_terminal};
use engine::tr;
use serde_json::{Value, json};

use super::doctor;
use super::profile::{self, Profile};
use super::terminal::{self, Period, shortened};
use super::words::lang;
use crate::{clock, data_dir, jobs};

const TABLE_ROWS: usize = 100;
const TITLE_CELLS: usize = 36;

#[derive(clap::Args)]
pub struct Args {
    /// How far back to look, such as 12h or 7d, or `all`
    #[arg(long, value_name = "TIME", default_value = "12h")]
    since: Period,
    /// Only this profile [default: every profile of $DSH_HOME]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The most jobs to list [default: 100, and all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (home, lang, now) = (profile::existing_home()?, lang(), clock::now());
    let data_dirs = match &args.profile {
        None => data_dir::all_in(&home),
        Some(name) => {
            let profile = Profile::new(name.trim(), home.clone())?;
            let exists = profile.data_dir().is_dir() || profile.dir().is_dir();
            let home = profile.home.display();
            ensure!(exists, tr!(lang, "{home} 里没有 profile {name:?}", "there is no profile {name:?} in {home}"));
            vec![profile.data_dir()]
        }
    };
    let most = args.limit.unwrap_or(if args.json { usize::MAX } else { TABLE_ROWS });
    let list = jobs::list(&data_dirs, args.since.start(now), most);
    let text =
        if args.json { terminal::json(&to_json(&list, lang, now))? } else { to_text(&list, args.since, lang, now) };
    terminal::print(&text)?;
    let line = |(name, why): &(String, String)| {
        let worded = Profile::new(name, home.clone()).ok().and_then(|profile| doctor::store_fault(&profile));
        format!("\n  {}", for_terminal(&format!("{name}: {}", worded.as_ref().unwrap_or(why))))
    };
    let lines: String = list.unreadable.iter().map(line).collect();
    ensure!(
        lines.is_empty(),
        tr!(lang, "缺少这些 profile 的任务：{lines}", "the jobs of these profiles are missing:{lines}")
    );
    Ok(())
}

fn to_json(list: &JobList, lang: Lang, now: Millis) -> Value {
    let job = |listed @ ListedJob { profile, job, .. }: &ListedJob| {
        let mut fields = json!(job);
        fields["profile"] = profile.as_str().into();
        fields["durationMs"] = (job.end(now) - job.started_at).into();
        fields["why"] = listed.why(lang).into();
        fields["title"] = for_terminal(job.name()).into();
        fields
    };
    let unreadable = list.unreadable.iter().map(|(profile, why)| json!({ "profile": profile, "why": why }));
    json!({ "jobs": list.jobs.iter().map(job).collect::<Value>(), "totals": list.totals, "waitingEarlier": list.waiting_earlier, "unreadable": unreadable.collect::<Value>() })
}

fn to_text(list: &JobList, period: Period, lang: Lang, now: Millis) -> String {
    let JobList { jobs, totals, .. } = list;
    let summary = [period.words(lang), totals.sentence(lang), totals.cost(lang), list.earlier(lang)];
    let summary = summary.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let head = lang.pick(
        ["结果", "任务", "Profile", "开始于", "用时", "补救", "Token", "介入后", "模型"],
        ["Outcome", "Job", "Profile", "Began", "Took", "Remedies", "Tokens", "After guard", "Routes"],
    );
    let row = |ListedJob { profile, job, .. }: &ListedJob| {
        let age = duration(now - job.started_at, lang);
        let tokens = |tokens| if tokens == 0 { "-".to_owned() } else { rounded(tokens) };
        [
            job.badge(lang).to_owned(),
            shortened(job.name(), TITLE_CELLS),
            profile.clone(),
            tr!(lang, "{age}前", "{age} ago"),
            duration(job.end(now) - job.started_at, lang),
            job.remedies.to_string(),
            tokens(job.tokens),
            tokens(job.tokens_after_guard),
            job.routes.join(" → "),
        ]
    };
    let table = if jobs.is_empty() { String::new() } else { terminal::table(head, jobs.iter().map(row)) };
    let more = match totals.jobs().saturating_sub(jobs.len() as u64) {
        0 => String::new(),
        more => tr!(lang, "另有 {more} 个未列出，见 --limit。", "{more} more are not listed; see --limit."),
    };
    let reason = |listed @ ListedJob { job, .. }: &ListedJob| {
        let heading = for_terminal(&format!("{} ({})", job.name(), job.session));
        let is_worth_telling = job.proof != Proof::default();
        let evidence = is_worth_telling.then(|| job.evidence(lang, now).join(" · "));
        let lines = listed.why(lang).into_iter().chain(job.pending.iter().map(|it| it.line(lang))).chain(evidence);
        let lines: String = lines.map(|line| format!("  {}\n", for_terminal(&line))).collect();
        (!lines.is_empty()).then(|| format!("{heading}\n{lines}"))
    };
    let parts = [summary, table + &more, jobs.iter().filter_map(reason).collect()];
    parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
