//! What the guard knows of whole jobs, and of the time before it was installed.

use engine::job::{Job, Totals};
use engine::text::Lang;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobList {
    pub jobs: Vec<ListedJob>,
    /// Of all the jobs in the period, listed or not.
    pub totals: Totals,
    /// Jobs from before the period that still wait for the user.
    pub waiting_earlier: u32,
    /// Each profile whose store cannot be read, and why.
    pub unreadable: Vec<(String, String)>,
}

impl JobList {
    /// Where the count of a profile's earlier jobs stops.
    pub const MOST_EARLIER: u32 = 100;

    /// A sentence on those earlier jobs, or nothing.
    pub fn earlier(&self, lang: Lang) -> String {
        let count = match self.waiting_earlier {
            0 => return String::new(),
            count @ ..Self::MOST_EARLIER => count.to_string(),
            _ => format!("{}+", Self::MOST_EARLIER - 1),
        };
        let wait = if count == "1" { "job still waits" } else { "jobs still wait" };
        lang.pick(format!("更早还有 {count} 个任务在等你。"), format!("{count} earlier {wait} for you."))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListedJob {
    pub profile: String,
    pub job: Job,
    /// It is stored as running, and its DSH is gone.
    pub is_orphan: bool,
}

impl ListedJob {
    pub fn why(&self, lang: Lang) -> Option<String> {
        let orphaned = lang.pick("任务还没结束，DSH 就退出了。", "DSH exited before the job ended.");
        if self.is_orphan { Some(orphaned.to_owned()) } else { self.job.why(lang) }
    }
}

/// What a scan of the last 30 days found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PastStalls {
    pub stalls: u32,
    /// Those worth watching.
    pub routes: Vec<String>,
    /// The stalls that these had.
    pub covered: u32,
}
