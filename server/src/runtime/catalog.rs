//! The host's models, remembered so that the panel's first page does not wait for every provider.

use std::sync::Mutex;
use std::time::Duration;

use crate::host::Host;
use crate::locked;
use crate::protocol::HostModel;

const PATIENCE: Duration = Duration::from_secs(15);
const BRIEF_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Catalog(Mutex<Option<Result<Vec<HostModel>, String>>>);

impl Catalog {
    pub async fn fresh(&self, host: &Host) -> Result<Vec<HostModel>, String> {
        self.fetch(host, PATIENCE).await
    }

    /// The last answer, if the host has given one.
    pub async fn remembered(&self, host: &Host) -> Option<Vec<HostModel>> {
        let known = locked(&self.0).clone();
        match known {
            Some(answer) => answer.ok(),
            None => self.fetch(host, BRIEF_PATIENCE).await.ok(),
        }
    }

    /// Those of the last answer.
    pub async fn routes(&self, host: &Host) -> Option<Vec<String>> {
        Some(self.remembered(host).await?.iter().map(|model| format!("{}/{}", model.provider, model.id)).collect())
    }

    pub fn forget(&self) {
        *locked(&self.0) = None;
    }

    async fn fetch(&self, host: &Host, patience: Duration) -> Result<Vec<HostModel>, String> {
        let answer = tokio::time::timeout(patience, host.models()).await;
        let answer = answer.unwrap_or_else(|_| Err("it did not list its models in time".into()));
        locked(&self.0).insert(answer).clone()
    }
}
