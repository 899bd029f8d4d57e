//! What the models say in one session, and what they were asked.

use std::collections::VecDeque;
use std::iter;
use std::sync::{Arc, Mutex};

use super::{Reply, Request};
use crate::wait::until;

const TAG_OPENER: &str = "[job ";

/// Replies are given in order, one for each request. When they run out, the worker says that it is done, and the
/// judge tells the truth about the worker's last reply.
#[derive(Clone)]
pub struct Script {
    number: usize,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    worker: Part,
    judge: Part,
    worker_stalled: bool,
}

#[derive(Default)]
struct Part {
    replies: VecDeque<Reply>,
    requests: Vec<Request>,
}

impl Part {
    fn add(&mut self, replies: impl IntoIterator<Item = Reply>) {
        self.replies.extend(replies.into_iter().flat_map(|reply| iter::repeat_n(reply.clone(), reply.times)));
    }

    fn answer(&mut self, request: Request) -> Option<Reply> {
        self.requests.push(request);
        self.replies.pop_front()
    }
}

impl Script {
    pub(super) fn new(number: usize) -> Self {
        Self { number, state: Arc::default() }
    }

    /// `text` with the tag that ties it to this script. The tag leads, so that it survives clipping.
    pub fn tagged(&self, text: &str) -> String {
        format!("{TAG_OPENER}{}] {text}", self.number)
    }

    pub(super) fn number_in(request: &Request) -> Option<usize> {
        request.user_texts().find_map(|text| text.split_once(TAG_OPENER)?.1.split_once(']')?.0.parse().ok())
    }

    pub fn worker(&self, replies: impl IntoIterator<Item = Reply>) -> &Self {
        self.state.lock().unwrap().worker.add(replies);
        self
    }

    pub fn judge(&self, replies: impl IntoIterator<Item = Reply>) -> &Self {
        self.state.lock().unwrap().judge.add(replies);
        self
    }

    pub fn worker_requests(&self) -> Vec<Request> {
        self.state.lock().unwrap().worker.requests.clone()
    }

    pub fn judge_requests(&self) -> Vec<Request> {
        self.state.lock().unwrap().judge.requests.clone()
    }

    /// Waits for the worker's `nth` request, counted from 1.
    pub async fn worker_asked(&self, nth: usize) -> Request {
        let request = async || self.state.lock().unwrap().worker.requests.get(nth - 1).cloned();
        until(&format!("request {nth} to the worker"), request).await
    }

    /// Waits for the judge's `nth` request, counted from 1.
    pub async fn judge_asked(&self, nth: usize) -> Request {
        let request = async || self.state.lock().unwrap().judge.requests.get(nth - 1).cloned();
        until(&format!("request {nth} to the judge"), request).await
    }

    pub(super) fn answer(&self, request: Request) -> Reply {
        let mut state = self.state.lock().unwrap();
        if request.is_for_judge() {
            let truth = if state.worker_stalled { "continue" } else { "finished" };
            return state.judge.answer(request).unwrap_or_else(|| Reply::verdict(truth));
        }
        let reply = state.worker.answer(request).unwrap_or_else(Reply::done);
        state.worker_stalled = reply.is_stall;
        reply
    }
}
