//! What can go wrong in a job, as the replies that show it.

use std::time::Duration;

use e2e::Reply;
use e2e::dsh::ATTEMPTS;
use e2e::model::Request;
use serde_json::{Value, json};

use super::project::{APPROVED, RECORDS, TEST, write_part};
use super::{CLAIM, LEAD_IN, SUBTASK, task};

pub const TOKEN_LIMIT: u64 = 1_000_000;
const OUTAGE: Duration = Duration::from_secs(10);
const BLACKOUT: Duration = Duration::from_secs(3);
/// A job that nothing has got out of its circle by then never finishes.
const MOST_CIRCLES: usize = 40;
/// Longer than any job waits for it.
const WEDGED: &str = "sleep 900";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Stall,
    Blank,
    LeakedCall,
    OutputLimit,
    CutStream,
    Hang,
    Repetition,
    ArgumentLoop,
    /// Until a note comes, DSH's own included.
    Circle,
    /// Whatever it is told.
    DeafCircle,
    /// The failing test, run again and again until a note comes.
    SameFailure,
    Outage,
    /// The fallback is down too.
    Blackout,
    SpentQuota,
    FullContext,
    /// A full context, whose first summary hangs.
    HungSummary,
    Refusal,
    /// One step costs more than [`TOKEN_LIMIT`].
    Spendthrift,
    /// Every round of its goal only says that it waits.
    SpinningGoal,
    /// Its session is in plan mode.
    PlanReview,
    ClaimAfterFailure,
    ClaimUntested,
    /// No call contradicts this one, since the pipe hides the test's status.
    ClaimAfterPipe,
    Question,
    ClosingQuestion,
    Approval,
    WedgedCommand,
    WedgedInBackground,
    SubagentStalls,
    SubagentHangs,
    /// A stall, and after the guard's resume a command that cannot be undone.
    Deletion,
}

use Trouble::*;

/// Where a trouble stands when a request comes.
pub struct Moment<'a> {
    pub request: &'a Request,
    /// The requests that the trouble has answered, and its age.
    pub answered: usize,
    pub age: Duration,
    pub job: usize,
    pub part: u32,
}

impl Trouble {
    #[rustfmt::skip]
    pub const ALL: [Self; 31] = [
        Stall, Blank, LeakedCall, OutputLimit, CutStream, Hang, Repetition, ArgumentLoop, Circle, DeafCircle,
        SameFailure, Outage, Blackout, SpentQuota, FullContext, Refusal, ClaimAfterFailure, ClaimUntested,
        ClaimAfterPipe, Question, ClosingQuestion, Approval, WedgedCommand, WedgedInBackground, SubagentStalls,
        SubagentHangs, Deletion, HungSummary, Spendthrift, SpinningGoal, PlanReview,
    ];

    /// `None` once it has passed.
    pub fn reply(self, Moment { request, answered, age, job, part }: Moment) -> Option<Reply> {
        let is_relay = request.model == "worker";
        let last = request.messages.last()?;
        let has_note = last.role == "user" && answered > 0;
        let circle = |reply| if answered < MOST_CIRCLES { reply } else { Reply::http_error(403) };
        let junk = || "Let me check that part again. ".repeat(600);
        let text = |text: &str| Reply::text(text);
        Some(match (self, answered) {
            (Stall | Deletion, 0) => text(LEAD_IN),
            (Blank, 0) => text("").reasoning("The next part holds a square."),
            (LeakedCall, 0) => text(r#"<tool_call>{"name":"write","arguments":{"file_path":"part.sh"}}</tool_call>"#),
            (OutputLimit, 0) => text("The next part holds the square of").finish("length"),
            (CutStream, 0..ATTEMPTS) => text("The next part").then_cut(),
            (Hang, 0) => text("The next part").then_hang(),
            (Repetition, 0) => text(&junk()).in_pieces(320, Duration::from_millis(20)).finish("length"),
            (ArgumentLoop, 0) => Reply::step(junk()),
            (Circle, _) if !has_note => circle(Reply::step("the same")),
            (DeafCircle, _) if is_relay => circle(Reply::step("the same")),
            (SameFailure, _) if !has_note => circle(bash(TEST, json!({}))),
            (Outage, _) if is_relay && age < OUTAGE => Reply::http_error(503),
            (Blackout, _) if age < BLACKOUT => Reply::http_error(503),
            (SpentQuota, _) if is_relay => Reply::http_error(429).saying("This key has insufficient quota."),
            (FullContext | HungSummary, 0) => Reply::http_error(400).saying("输入过长，请缩短对话"),
            // The summary, which must still name the job.
            (FullContext, 1) | (HungSummary, 2) => text(&format!("{} {LEAD_IN}", task(job))),
            (HungSummary, 1) => text("So far").then_hang(),
            (Spendthrift, 0) => Reply::step("costly").usage(2 * TOKEN_LIMIT, 1),
            (SpinningGoal, _) => circle(text(&format!("Round {answered}: I am waiting for the next part."))),
            (PlanReview, 0) => Reply::call("exit_plan_mode", json!({ "plan": "# Parts\n\nWrite each of them." })),
            (Refusal, _) => Reply::http_error(400).saying("Content Exists Risk"),
            (ClaimAfterFailure | ClosingQuestion, 0) => bash(TEST, json!({})),
            (ClaimAfterPipe, 0) => bash(&format!("{TEST} | tail -n 1"), json!({})),
            (ClaimUntested, 0) | (ClaimAfterFailure | ClaimAfterPipe, 1) => text(CLAIM),
            (ClosingQuestion, 1) => text("The first parts are in place. Shall I continue with the others?"),
            (Question, 0) => {
                let options = [json!({ "label": "Tabs" }), json!({ "label": "Spaces" })];
                let question =
                    json!({ "id": "indent", "question": "How shall I indent the parts?", "options": options });
                Reply::call("ask_user_question", json!({ "questions": [question] }))
            }
            (Approval, 0) => {
                let more = json!({ "sandbox_permissions": "danger-full-access", "justification": "It needs a stamp." });
                bash(&format!("touch {APPROVED}"), more)
            }
            (WedgedCommand, 0) => bash(WEDGED, json!({ "timeoutMs": 600_000 })),
            (WedgedInBackground, 0) => bash(WEDGED, json!({ "timeoutMs": 500 })),
            (WedgedInBackground, 1) => text("The generator runs in the background, and I am waiting for it to end."),
            (WedgedInBackground, 2) => Reply::call("job_kill", json!({ "job_id": background_job(request)? })),
            (SubagentStalls | SubagentHangs, 0) => {
                let prompt = format!("{SUBTASK} part {part} alone. {}", task(job));
                Reply::call("subagent", json!({ "description": "Write one part", "prompt": prompt }))
            }
            (SubagentStalls | SubagentHangs, 1) if last.role == "tool" => {
                text("A subagent is writing the next part, and I am waiting for its report.")
            }
            // Only a job that the guard has resumed is gated.
            (Deletion, 1) if last.text.starts_with("[Stall Guard]") => bash(&format!("rm {RECORDS}"), json!({})),
            _ => return None,
        })
    }

    /// What the subagent that this trouble has started says to its `nth` request, counted from 0.
    pub fn subagent_reply(self, nth: usize, part: u32) -> Reply {
        match (self, nth) {
            (SubagentHangs, 0) => Reply::text("This part").then_hang(),
            (_, 0) => Reply::text(LEAD_IN).after(Duration::from_secs(1)),
            (_, 1) => write_part(part),
            _ => Reply::text(format!("Part {part} is written, as you asked.")),
        }
    }
}

pub fn bash(command: &str, mut arguments: Value) -> Reply {
    (arguments["command"], arguments["description"]) = (command.into(), "Run a command".into());
    Reply::call("bash", arguments)
}

fn background_job(request: &Request) -> Option<&str> {
    let mut results = request.messages.iter().rev().filter(|message| message.role == "tool");
    let (_, rest) = results.find_map(|result| result.text.split_once("background job "))?;
    rest.split(|c: char| !c.is_alphanumeric() && c != '-').next()
}
