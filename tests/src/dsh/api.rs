//! DSH's HTTP API, in the three forms that its versions speak.

use std::sync::atomic::{AtomicUsize, Ordering};

use reqwest::header::{COOKIE, SET_COOKIE};
use reqwest::{Method, RequestBuilder, Url};
use serde_json::{Value, json};

use super::Host;
use super::log::Log;
use crate::loopback;

const WHOLE_LOG: usize = 50_000;

/// A logged-in connection to one launch of DSH.
#[derive(Clone)]
pub struct Api {
    /// The URL that DSH printed, which logs a browser in.
    pub login_url: String,
    /// Such as `http://127.0.0.1:41001`.
    pub origin: String,
    /// `name=value`, or `None` on a host without a login.
    pub cookie: Option<String>,
    host: Host,
    client: reqwest::Client,
}

impl Api {
    pub async fn log_in(host: Host, login_url: String) -> Self {
        let client = loopback::client();
        let origin = Url::parse(&login_url).expect("DSH printed a URL").origin().ascii_serialization();
        let response = client.get(&login_url).send().await.expect("DSH answers its own URL");
        let cookie = response.headers().get(SET_COOKIE).and_then(|header| header.to_str().ok()?.split(';').next());
        Self { cookie: cookie.map(str::to_owned), login_url, origin, host, client }
    }

    /// A request for `path` that carries the login.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}{path}", self.origin));
        match &self.cookie {
            Some(cookie) => request.header(COOKIE, cookie),
            None => request,
        }
    }

    /// Calls a method such as `session/create` with its request, and panics if DSH refuses.
    pub async fn call(&self, method: &str, mut request: Value) -> Value {
        if self.host == Host::V0_1_0 {
            return self.rpc(&method.replace('/', "."), request).await;
        }
        if method == "session/prompt" {
            request["requestId"] = unique_id().into();
        }
        self.rpc(method, json!({ "args": { "request": request } })).await
    }

    pub async fn command(&self, session: &str, line: &str) -> Value {
        let attachments = if self.host == Host::V0_1_0 { "images" } else { "submittedAttachments" };
        self.rpc("commands/execute", json!({ "args": { "agentId": session, "line": line, attachments: [] } })).await
    }

    pub(super) async fn log(&self, session: &str) -> Log {
        let records = if self.host == Host::V0_1_0 {
            self.call("session/history", json!({ "sessionId": session, "maxMessages": WHOLE_LOG })).await["events"]
                .take()
        } else {
            let address = json!({ "kind": "session", "sessionId": session });
            let page =
                json!({ "address": address, "throughSeq": self.last_seq(session).await, "maxMessages": WHOLE_LOG });
            self.call("session/page", page).await["records"].take()
        };
        Log::from_records(records)
    }

    async fn last_seq(&self, session: &str) -> Value {
        if matches!(self.host, Host::V0_2_1 | Host::V0_2_1UnderWine) {
            return self.call("session/projections", json!({ "sessionId": session })).await["asOfSeq"].take();
        }
        let list = self.rpc("session/list", json!({ "args": { "_request": {} } })).await;
        let item = list["items"].as_array().into_iter().flatten().find(|item| item["sessionId"] == session);
        item.expect("the session is listed")["projections"]["asOfSeq"].clone()
    }

    async fn rpc(&self, method: &str, payload: Value) -> Value {
        let call = json!({ "type": "client-request", "rpcId": unique_id(), "method": method, "payload": payload });
        let response = self.request(Method::POST, &format!("/api/{method}")).json(&call).send().await;
        let response = response.and_then(reqwest::Response::error_for_status);
        let mut answer: Value = response.expect("DSH answers").json().await.expect("DSH answers in JSON");
        assert_eq!(answer["result"]["ok"], true, "DSH refused {method}: {answer}");
        answer["result"]["value"].take()
    }
}

fn unique_id() -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("request-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}
