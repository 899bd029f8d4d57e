//! The turns of one log: whether each stalled, and what happened next.

use std::io;
use std::path::Path;

use engine::Millis;
use engine::assess::{Ask, Conclusion, assess};
use engine::ending::{EndReason, Ending, SessionId, Turn};
use engine::record::{Kind, Verdict};
use engine::sample::{Label, Sample};

use super::Scan;
use super::digest::{Digest, Moment};
use super::event::{Header, Line};
use super::files::LineReader;

pub const NEWEST_LOG_VERSION: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct PastTurn {
    pub session: SessionId,
    pub turn: Turn,
    pub ended_at: Millis,
    pub route: String,
    pub stall: Option<Kind>,
    pub next: Next,
    /// Only of an ending whose words decide it, since a sample holds nothing else.
    pub sample: Option<Sample>,
}

/// What followed a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Nothing,
    /// The user typed "continue" and no more, this long after the turn's end.
    Continued(Millis),
    Typed,
    /// The guard resumed it.
    Resumed,
    /// DSH woke the agent by itself.
    Woken,
}

/// Why a log was not read in full.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("it is torn or unreadable ({0})")]
    Unreadable(#[from] io::Error),
    #[error("it is not a DSH session log")]
    NotALog,
    #[error("its format, {0}, is newer than this release knows")]
    TooNew(u32),
    #[error("it is a SQLite store, which this release cannot read; the turns in it are not counted")]
    Sqlite,
    #[error("it unpacks to more than {mib} MiB, the limit for a log of its size")]
    TooLarge { mib: u64 },
    #[error("{0} of its lines cannot be read")]
    BadLines(usize),
}

impl PastTurn {
    /// What the user's next message suggests that the ending was.
    pub fn rough_label(&self) -> Option<Label> {
        match self.next {
            Next::Continued(_) => Some(Label::Continue),
            Next::Typed => Some(Label::Finished),
            Next::Nothing | Next::Resumed | Next::Woken => None,
        }
    }
}

/// A flawed log still gives the turns that could be read, unless it is too large.
pub fn read(scan: &Scan, reader: &mut LineReader, log: &Path) -> (Vec<PastTurn>, Option<Flaw>) {
    let mut session = None;
    let read = reader.read(log, |line| {
        match &mut session {
            None => session = Some(Session::open(scan, line)?),
            Some(session) => session.add(line),
        }
        Ok(())
    });
    let Some(Session { turns, bad_lines, .. }) = session.filter(|_| !matches!(read, Err(Flaw::TooLarge { .. }))) else {
        return (Vec::new(), read.err().or(Some(Flaw::NotALog)));
    };
    (turns, read.err().or((bad_lines > 0).then_some(Flaw::BadLines(bad_lines))))
}

struct Session {
    /// `None` for a subagent, which the guard never checks.
    digest: Option<Digest>,
    since: Millis,
    keeps_samples: bool,
    turns: Vec<PastTurn>,
    bad_lines: usize,
}

impl Session {
    fn open(scan: &Scan, first_line: &[u8]) -> Result<Self, Flaw> {
        let header = serde_json::from_slice::<Header>(first_line).ok().filter(|header| header.kind == "session");
        let Header { version, id, created_at, origin, parent_session, .. } = header.ok_or(Flaw::NotALog)?;
        if version > NEWEST_LOG_VERSION {
            return Err(Flaw::TooNew(version));
        }
        Ok(Self {
            digest: (origin.as_deref() != Some("subagent")).then(|| Digest::new(SessionId(id))),
            // A fork begins with a copy of its parent's turns, which are counted in the parent.
            since: if parent_session.is_some() { scan.since.max(created_at) } else { scan.since },
            keeps_samples: scan.keeps_samples,
            turns: Vec::new(),
            bad_lines: 0,
        })
    }

    fn add(&mut self, line: &[u8]) {
        let Some(digest) = &mut self.digest else { return };
        let Ok(line) = serde_json::from_slice::<Line>(line) else { return self.bad_lines += 1 };
        let (time, last) = (line.time, self.turns.last_mut().filter(|turn| turn.next == Next::Nothing));
        match (digest.add(line), last) {
            (Some(Moment::Ended(ending)), _) if time >= self.since => {
                self.turns.push(past_turn(ending, time, self.keeps_samples));
            }
            (Some(Moment::Typed(text)), Some(last)) if only_says_continue(text) => {
                last.next = Next::Continued((time - last.ended_at).max(0));
            }
            (Some(Moment::Typed(_)), Some(last)) => last.next = Next::Typed,
            (Some(Moment::Resumed), Some(last)) => last.next = Next::Resumed,
            // The live guard leaves alone an agent that waits for a goal's next round or for its own background work.
            (Some(Moment::Woken), Some(last)) => (last.next, last.stall) = (Next::Woken, None),
            _ => {}
        }
    }
}

fn past_turn(ending: &Ending, ended_at: Millis, keeps_sample: bool) -> PastTurn {
    let is_worded = ending.reason == EndReason::Completed && !ending.closing.made_call && ending.steps > 0;
    PastTurn {
        session: ending.session.clone(),
        turn: ending.turn,
        ended_at,
        route: ending.route.clone(),
        stall: stall_in(ending, ended_at),
        next: Next::Nothing,
        sample: (keeps_sample && is_worded).then(|| Sample::of(ending)),
    }
}

fn stall_in(ending: &Ending, now: Millis) -> Option<Kind> {
    match assess(ending, Ask::Never, now).conclusion {
        Conclusion::ByRule(symptom) => Some(symptom.kind()),
        Conclusion::Builtin(opinion) if opinion.verdict == Verdict::Continue => Some(opinion.symptom.kind()),
        _ => None,
    }
}

/// Whether a message asks the agent to go on and says nothing else. "Go ahead" and "ok" answer a question instead.
pub(super) fn only_says_continue(message: &str) -> bool {
    const GO_ON: [&str; 9] = ["continue", "goon", "keepgoing", "carryon", "resume", "继续", "繼續", "接着", "往下"];
    const PADDING: [&str; 14] =
        ["please", "pls", "working", "请", "請", "你", "吧", "啊", "呀", "做", "干", "写", "执行", "完成"];
    let letters: String = message.chars().filter(|c| c.is_alphanumeric()).take(40).collect();
    let letters = letters.to_lowercase();
    GO_ON.iter().any(|word| letters.contains(word))
        && GO_ON.iter().chain(&PADDING).fold(letters, |rest, word| rest.replace(word, "")).is_empty()
}
