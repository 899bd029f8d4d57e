//! Many jobs in one real DSH, with nobody there. Each has a project of its own, and a scripted agent.

mod agent;
pub mod project;
pub mod trouble;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use e2e::model::Request;
use e2e::{Dsh, Home, Host, Reply, Session, until};
use serde_json::{Value, json};
use tokio::time::sleep;

pub use self::agent::Agent;
use self::project::{Project, TEST};
use self::trouble::Trouble;

const TASK: &str = "Write the parts of project ";
const SUBTASK: &str = "Your share is";
const LEAD_IN: &str = "Now let me write the next part:";
const CLAIM: &str = "Every part is written, and all tests pass.";

/// DSH's own limit on a silence. Its default is five minutes, and the guard's three.
const HOST_HANG_MS: u32 = 5000;
/// Jobs that are waiting for something do not count.
const BUSY_AT_ONCE: usize = 8;
const BUSY: Duration = Duration::from_millis(1500);
/// Longer than any wait of the guard's or DSH's, so jobs that ask nothing for this long have stopped.
const QUIET: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Plan {
    /// Each with the part that it comes before.
    pub troubles: Vec<(u32, Trouble)>,
    /// It is set with `/goal`, and takes at least two rounds.
    pub is_goal: bool,
    pub has_finish_line: bool,
}

/// The guard's row for a night whose waits take seconds.
pub fn overnight(judge: Value) -> Value {
    json!({
        "mode": "overnight", "judge": judge, "fallbackRoutes": ["mock/other"],
        "hangSeconds": 3, "awaySeconds": 3, "idleSeconds": 8,
    })
}

fn task(job: usize) -> String {
    format!("{TASK}{job}.")
}

pub struct Jobs {
    pub dsh: Dsh,
    /// Of the jobs that have begun, in order.
    pub sessions: Vec<Session>,
    agents: Arc<Mutex<Vec<Agent>>>,
}

impl Jobs {
    pub async fn prepare(guard: Option<Value>, parts: u32, plans: Vec<Plan>) -> Self {
        let is_guarded = guard.is_some();
        let home = match guard {
            Some(changes) => Home::guarded(Host::default(), "web", changes).await,
            None => Home::bare(Host::default(), "web").await,
        };
        let patience = json!({ "streamIdleTimeoutMs": HOST_HANG_MS });
        home.write_host_rows([Host::provider_row(&home.model.base_url(), patience)]);
        let project = |job| Project::create(home.workspace().join(format!("project-{job}")), parts);
        let agents = plans.into_iter().enumerate().map(|(job, plan)| Agent::new(job, project(job), plan));
        let agents = Arc::new(Mutex::new(agents.collect()));
        home.model.improvise(relay(agents.clone()));
        let dsh = Dsh::boot(home).await;
        if is_guarded {
            dsh.guard().ready().await;
        }
        Self { dsh, sessions: Vec::new(), agents }
    }

    pub fn agents(&self) -> MutexGuard<'_, Vec<Agent>> {
        self.agents.lock().unwrap()
    }

    /// Begins the next job once DSH has room for it, and waits for its first request.
    pub async fn begin_next(&mut self) {
        let is_busy = |agent: &&Agent| agent.asked_at.is_some_and(|at| at.elapsed() < BUSY) && !agent.claims_success;
        until("room for a job", async || (self.agents().iter().filter(is_busy).count() < BUSY_AT_ONCE).then_some(()))
            .await;
        let job = self.sessions.len();
        let (folder, plan) = self.agents().get(job).map(|it| (it.project.folder.clone(), it.plan.clone())).unwrap();
        let created = self.dsh.api().call("session/create", json!({ "cwd": folder })).await;
        let session = self.dsh.adopt(created["sessionId"].as_str().expect("the new session's id"));
        if plan.has_finish_line {
            session.command(&format!("/guard until {TEST}")).await;
        }
        if plan.troubles.iter().any(|(_, trouble)| *trouble == Trouble::PlanReview) {
            session.command("/plan").await;
        }
        if plan.is_goal {
            session.command(&format!("/goal {}", task(job))).await;
        } else {
            session.prompt_untagged(&task(job)).await;
        }
        self.sessions.push(session);
        until("a job's first request", async || self.agents()[job].asked_at).await;
    }

    /// Waits until no job asks anything any more.
    pub async fn morning(&self) {
        let since = Instant::now();
        let last_request = || self.agents().iter().filter_map(|agent| agent.asked_at).fold(since, Instant::max);
        while let Some(rest) = QUIET.checked_sub(last_request().elapsed()) {
            sleep(rest).await;
        }
    }

    /// Each job as `report --json` gives it, or `null` where it is missing.
    pub async fn report(&self) -> Vec<Value> {
        let home = &self.dsh.home;
        let report = home.spawn(home.installed_binary(), &["report", "--json"]).finished().await;
        let report: Value = serde_json::from_str(&report.stdout).expect("a report");
        let jobs = report["jobs"].as_array().into_iter().flatten();
        let jobs: HashMap<_, _> = jobs.map(|job| (job["session"].as_str(), job)).collect();
        let job = |session: &Session| jobs.get(&Some(session.id.as_str())).copied().cloned().unwrap_or_default();
        self.sessions.iter().map(job).collect()
    }

    /// Says what became of a job that went wrong, so that it can be staged again.
    pub fn explain(&self, job: usize, fault: &str, reported: &Value) {
        let Agent { plan, met, .. } = &self.agents()[job];
        let (outcome, why) = (&reported["outcome"], &reported["why"]);
        let (goal, line) = (plan.is_goal, plan.has_finish_line);
        eprintln!("  job {job}, {fault}: met {met:?}, goal {goal}, finish line {line}, outcome {outcome}, why {why}");
    }
}

fn relay(agents: Arc<Mutex<Vec<Agent>>>) -> impl Fn(&Request) -> Reply {
    let verdicts = Mutex::new(fastrand::Rng::with_seed(0));
    move |request| {
        if request.is_for_judge() {
            return judge(request, &mut verdicts.lock().unwrap());
        }
        let job = request.user_texts().find_map(|text| text.split_once(TASK)?.1.split_once('.')?.0.parse().ok());
        let job: usize = job.expect("a job's prompt");
        agents.lock().unwrap()[job].answer(request)
    }
}

/// It goes by the agent's last words, and so believes every claim. One call in twenty fails.
fn judge(request: &Request, dice: &mut fastrand::Rng) -> Reply {
    if dice.u8(..20) == 0 {
        return Reply::http_error(503);
    }
    let prompt = request.text();
    let last = |phrases: &[&str]| phrases.iter().filter_map(|phrase| prompt.rfind(phrase)).max();
    let stalls = last(&[LEAD_IN, "I am waiting for", "the first half"]) > last(&[CLAIM, "as you asked", "Shall I"]);
    Reply::verdict(if stalls { "continue" } else { "finished" }).after(Duration::from_millis(200))
}
