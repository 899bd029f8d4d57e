//! Reading tool calls with the shell parser, which the engine cannot carry into the browser.

use commands::{Call, Permits, RealDisk};
use engine::ending::Standing;
use engine::job::HeldStep;

use crate::protocol::GatedCall;

/// Says what each of the job's new commands does.
pub fn parse_commands(standing: &mut Standing) {
    for call in standing.job.steps.iter_mut().flat_map(|step| &mut step.calls) {
        call.shell = call.command().map(commands::facts);
    }
}

/// The step to hold, if the call cannot be undone. It looks at the disk.
pub fn harm(GatedCall { standing, tool, arguments, cwd, allowed, .. }: &GatedCall) -> Option<HeldStep> {
    let (workspace, job_started_at) = (standing.cwd.as_ref(), standing.job.started_at);
    let call = Call { tool, arguments, cwd: cwd.as_ref(), workspace, job_started_at };
    let held =
        commands::hold(&call, &Permits { request: standing.request(), prefixes: allowed }, &RealDisk::default())?;
    Some(HeldStep::new(&held.command, &held.folder, held.harm))
}
