//! A scripted OpenAI-compatible model server, which plays both the working model and the judge.
//!
//! A tag in the prompt ties a request to its [`Script`], so that many sessions can share one server.

mod reply;
mod request;
mod script;

use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::response::Response;
use axum::{Json, Router, routing};

pub use self::reply::{Gate, Reply};
pub use self::request::{Message, Request};
pub use self::script::Script;
use crate::loopback::Server;

type Improviser = Box<dyn Fn(&Request) -> Reply + Send>;

pub struct Model {
    server: Server,
    stage: Arc<Mutex<Stage>>,
}

struct Stage {
    scripts: Vec<Script>,
    /// Answers the requests that carry no tag.
    improviser: Improviser,
}

impl Model {
    pub async fn start() -> Self {
        let improviser = Box::new(|_: &Request| Reply::http_error(404));
        let stage = Arc::new(Mutex::new(Stage { scripts: Vec::new(), improviser }));
        let router = Router::new().route("/v1/chat/completions", routing::post(answer)).with_state(Arc::clone(&stage));
        Self { server: Server::start(router).await, stage }
    }

    pub fn base_url(&self) -> String {
        format!("{}/v1", self.server.origin)
    }

    /// A new, empty script with a tag of its own.
    pub fn script(&self) -> Script {
        let mut stage = self.stage.lock().unwrap();
        let script = Script::new(stage.scripts.len());
        stage.scripts.push(script.clone());
        script
    }

    /// Sets what answers the requests that belong to no script. They get a 404 otherwise.
    pub fn improvise(&self, answer: impl Fn(&Request) -> Reply + Send + 'static) {
        self.stage.lock().unwrap().improviser = Box::new(answer);
    }
}

async fn answer(State(stage): State<Arc<Mutex<Stage>>>, Json(request): Json<Request>) -> Response {
    let connection = request.connection();
    let reply = {
        let stage = stage.lock().unwrap();
        match Script::number_in(&request).and_then(|number| stage.scripts.get(number)) {
            Some(script) => script.answer(request),
            None => (stage.improviser)(&request),
        }
    };
    reply.send(connection).await
}
