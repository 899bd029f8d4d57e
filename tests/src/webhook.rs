//! A webhook receiver that keeps what it is sent.

use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::{Json, Router, routing};
use serde_json::Value;

use crate::loopback::Server;
use crate::model::Gate;
use crate::wait::until;

pub struct Webhook {
    server: Server,
    posts: Arc<Mutex<Vec<(u16, Value)>>>,
    status: Arc<AtomicU16>,
}

impl Webhook {
    /// The part of the URL that stands for a bot's secret.
    pub const SECRET: &str = "secret-hook-path";

    /// It takes posts here too, and answers as Feishu does.
    pub const FEISHU_PATH: &str = "/open-apis/bot/v2/hook/token";

    pub async fn start() -> Self {
        Self::answering(200, None).await
    }

    /// A receiver that answers with `status`, and only after `gate` has opened.
    pub async fn answering(status: u16, gate: Option<Gate>) -> Self {
        let status = Arc::new(AtomicU16::new(status));
        let posts = Arc::new(Mutex::new(Vec::new()));
        let (received, answer) = (Arc::clone(&posts), Arc::clone(&status));
        let receive = async move |Json(body): Json<Value>| {
            let status = answer.load(Ordering::SeqCst);
            received.lock().unwrap().push((status, body));
            if let Some(gate) = gate {
                gate.opened().await;
            }
            (StatusCode::from_u16(status).expect("an HTTP status"), r#"{"code":0}"#)
        };
        let receive = routing::post(receive);
        let router =
            Router::new().route(&format!("/{}", Self::SECRET), receive.clone()).route(Self::FEISHU_PATH, receive);
        Self { server: Server::start(router).await, posts, status }
    }

    pub fn answer(&self, status: u16) {
        self.status.store(status, Ordering::SeqCst);
    }

    /// The posts that were answered with 200.
    pub fn accepted(&self) -> Vec<Value> {
        self.posts.lock().unwrap().iter().filter(|(status, _)| *status == 200).map(|(_, post)| post.clone()).collect()
    }

    pub fn url(&self) -> String {
        format!("{}/{}", self.server.origin, Self::SECRET)
    }

    /// Its host and port.
    pub fn address(&self) -> String {
        self.server.origin.replace("http://", "")
    }

    pub fn posts(&self) -> Vec<Value> {
        self.posts.lock().unwrap().iter().map(|(_, post)| post.clone()).collect()
    }

    /// Waits for `count` posts, and gives all that have come.
    pub async fn received(&self, count: usize) -> Vec<Value> {
        until("the webhook's posts", async || Some(self.posts()).filter(|posts| posts.len() >= count)).await
    }
}
