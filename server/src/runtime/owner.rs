//! Which DSH process a row belongs to. A process id alone would not do, since ids are used again.

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// Setting the clock moves the start time that the system reports for a running process.
const CLOCK_SLACK_SECONDS: u64 = 5;

/// `<pid>@<start time>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner(pub String);

impl Owner {
    pub fn of(pid: u32) -> Self {
        Self(format!("{pid}@{}", start_time(pid).unwrap_or_default()))
    }

    pub fn is(&self, other: &str) -> bool {
        parse(&self.0)
            .zip(parse(other))
            .is_some_and(|(one, other)| one.0 == other.0 && one.1.abs_diff(other.1) <= CLOCK_SLACK_SECONDS)
    }

    pub fn is_alive(owner: &str) -> bool {
        parse(owner).is_some_and(|(pid, _)| start_time(pid).is_some() && Self::of(pid).is(owner))
    }
}

fn parse(owner: &str) -> Option<(u32, u64)> {
    let (pid, started) = owner.split_once('@')?;
    Some((pid.parse().ok()?, started.parse().ok()?))
}

fn start_time(pid: u32) -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, Pid::from_u32(pid));
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
    let process = system.process(pid)?;
    (!matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead)).then(|| process.start_time())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_id_that_was_used_again_is_another_owner() {
        let pid = std::process::id();
        assert!(Owner::is_alive(&Owner::of(pid).0));
        assert!(!Owner::is_alive(&format!("{pid}@1000")));
    }

    #[test]
    fn a_process_that_has_exited_is_not_alive() {
        let mut child = std::process::Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
        let owner = Owner::of(child.id());
        assert!(Owner::is_alive(&owner.0));
        child.wait().unwrap();
        assert!(!Owner::is_alive(&owner.0));
    }
}
