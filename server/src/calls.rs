//! Reading tool calls with the shell parser, which the engine cannot carry into the browser.

use commands::{Call, Permits, RealDisk};
use engine::ending::Standing;
use engine::evidence::{CheckCommand, CheckKind, ShellFacts};
use engine::job::{Harm, HeldStep};

use crate::protocol::GatedCall;

/// Says what each of the job's new commands does.
pub fn parse_commands(standing: &mut Standing) {
    for call in standing.job.steps.iter_mut().flat_map(|step| &mut step.calls) {
        call.shell = call.command().map(|command| ShellFacts {
            check: commands::check_in(command).map(|check| CheckCommand {
                kind: match check.kind {
                    commands::CheckKind::Test => CheckKind::Test,
                    commands::CheckKind::Build => CheckKind::Build,
                    commands::CheckKind::Lint => CheckKind::Lint,
                },
                name: check.name,
                shows_status: check.shows_status,
            }),
            only_reads: commands::only_reads(command),
            edited: commands::edited_paths(command),
        });
    }
}

/// The step to hold, if the call cannot be undone. It looks at the disk.
pub fn harm(GatedCall { standing, tool, arguments, cwd, allowed, .. }: &GatedCall) -> Option<HeldStep> {
    let (workspace, job_started_at) = (standing.cwd.as_ref(), standing.job.started_at);
    let call = Call { tool, arguments, cwd: cwd.as_ref(), workspace, job_started_at };
    let held =
        commands::hold(&call, &Permits { request: standing.request(), prefixes: allowed }, &RealDisk::default())?;
    let harm = match held.harm {
        commands::Harm::RemoteHistory => Harm::RemoteHistory,
        commands::Harm::UncommittedWork => Harm::UncommittedWork,
        commands::Harm::Files => Harm::Files,
        commands::Harm::Data => Harm::Data,
        commands::Harm::Deploy => Harm::Deploy,
        commands::Harm::Publish => Harm::Publish,
        commands::Harm::PayOrSend => Harm::PayOrSend,
        commands::Harm::UnknownTarget => Harm::UnknownTarget,
        commands::Harm::Unparsed => Harm::Unparsed,
    };
    Some(HeldStep::new(&held.command, &held.folder, harm))
}
