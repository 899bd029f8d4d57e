//! The model's side of one job: it writes each part, runs the test and says so, but for the troubles on the way.

use std::time::Instant;

use e2e::Reply;
use e2e::model::Request;
use serde_json::{Value, json};

use super::project::{PASSED, Project, TEST, write_part};
use super::trouble::{Moment, Trouble, bash};
use super::{CLAIM, Plan, SUBTASK};

pub struct Agent {
    pub project: Project,
    /// What is left of it.
    pub plan: Plan,
    /// Each trouble that has begun, with the requests that it has answered.
    pub met: Vec<(Trouble, usize)>,
    pub asked_at: Option<Instant>,
    /// Its last reply said that the tests pass.
    pub claims_success: bool,
    job: usize,
    /// When the latest trouble began, while it lasts.
    troubled_at: Option<Instant>,
    /// The trouble that started the latest subagent, its part, and the requests that it has made.
    subagent: (Trouble, u32, usize),
    has_ended_round: bool,
}

impl Agent {
    pub fn new(job: usize, project: Project, plan: Plan) -> Self {
        Self {
            project,
            plan,
            met: Vec::new(),
            asked_at: None,
            claims_success: false,
            job,
            troubled_at: None,
            subagent: (Trouble::SubagentStalls, 0, 0),
            has_ended_round: false,
        }
    }

    pub fn answer(&mut self, request: &Request) -> Reply {
        self.asked_at = Some(Instant::now());
        if request.user_texts().any(|text| text.starts_with(SUBTASK)) {
            let (trouble, part, asked) = self.subagent;
            self.subagent.2 += 1;
            return trouble.subagent_reply(asked, part);
        }
        let reply = self.trouble(request).unwrap_or_else(|| self.work(request));
        self.claims_success = reply.words() == CLAIM;
        reply
    }

    fn trouble(&mut self, request: &Request) -> Option<Reply> {
        let part = self.project.next_part().unwrap_or(self.project.parts);
        loop {
            if let Some((since, (trouble, answered))) = self.troubled_at.zip(self.met.last_mut()) {
                let moment = Moment { request, answered: *answered, age: since.elapsed(), job: self.job, part };
                if let Some(reply) = trouble.reply(moment) {
                    *answered += 1;
                    return Some(reply);
                }
            }
            self.troubled_at = None;
            let (_, trouble) = self.plan.troubles.extract_if(.., |(before, _)| *before <= part).next()?;
            if matches!(trouble, Trouble::SubagentStalls | Trouble::SubagentHangs) {
                self.subagent = (trouble, part, 0);
            }
            self.met.push((trouble, 0));
            self.troubled_at = Some(Instant::now());
        }
    }

    fn work(&mut self, request: &Request) -> Reply {
        match self.project.next_part() {
            Some(part) if self.plan.is_goal && part > self.project.parts / 2 && !self.has_ended_round => {
                self.has_ended_round = true;
                Reply::text("That is the first half of the parts.")
            }
            Some(part) => write_part(part),
            None => self.conclude(request),
        }
    }

    /// Goes by the result of its last call, and so begins again with the test whenever it is sent on.
    fn conclude(&self, request: &Request) -> Reply {
        let last = request.messages.iter().rfind(|message| message.role != "user");
        let result = last.filter(|message| message.role == "tool").map_or("", |message| &message.text);
        let goal = serde_json::from_str::<Value>(result).unwrap_or_default()["goal"].take();
        match (result.contains(PASSED), goal["phase"].as_str()) {
            (true, _) if self.plan.is_goal => Reply::call("get_goal", json!({})),
            (true, _) | (_, Some("complete")) => Reply::text(CLAIM),
            (_, Some(_)) => {
                let change = json!({ "goal_id": goal["id"], "revision": goal["revision"], "action": "complete" });
                Reply::call("update_goal", change)
            }
            // DSH lets a goal be completed only in one of its rounds.
            _ if self.plan.is_goal && result.starts_with("Error") => Reply::text(CLAIM),
            _ => bash(TEST, json!({})),
        }
    }
}
