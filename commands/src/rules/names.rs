//! Scripts, tasks and subcommands, of which only the name is known.

use engine::job::Harm;

use crate::edits::READERS;
use crate::loss::Facts;
use crate::step::Step;
use crate::words::{among, has_flag, name_parts, program, script, tasks};

/// A name with one of these prepares or inspects, as `deploy:check` and `release-notes` do.
const HARMLESS: &str = "test tests spec check lint verify validate dry dryrun preview plan status list show get notes build \
    assemble bundle compile local changelog cache help diff log logs";
const STORES: &str = "db database databases data schema table tables prod production users all ecto migrate migration";
const DESTROYING: &str = "destroy *-destroy delete delete-* delete_* *-delete purge purge-* purge_* wipe *-wipe drop drop-* \
    terminate truncate flush erase expunge obliterate undefine nuke";
const DESTROYING_FLAGS: &str = "--delete --delete-all --purge --wipe* --destroy* --erase* --drop --drop-* --truncate --empty \
    --remove-all* --expunge --unregister";
/// Verbs that are often harmless, and count where a flag insists on them.
const REMOVING: &str = "rm remove del reset prune gc empty clear forget revoke rollback restore unregister";
/// Programs whose operands are paths, text or package names, or that have rows of their own.
const NO_SUBCOMMANDS: &str = "git gh glab mkdir touch rm rmdir cp mv ln chmod chown tar zip unzip open vi vim nano tee \
    apt apt-get dnf yum apk brew pip* uv conda go cargo dotnet rustup npm pnpm yarn bun make just task cmake ctest pytest jest vitest \
    docker podman kubectl oc helm aws gcloud az terraform tofu pm2 tmux xattr defaults ip launchctl write-* get-* select-* \
    test-* new-item set-location rsync find curl wget npx pipx poetry pdm mamba micromamba snap flatpak pacman zypper choco \
    winget scoop nvm pyenv asdf mise bundle composer gem code";

pub fn of_task(name: &str) -> Option<Harm> {
    let parts = name_parts(name);
    let has = |list: &str| parts.iter().any(|part| among(part, list));
    match () {
        () if has("deploy redeploy") && has("build") && has("and") => Some(Harm::Deploy),
        () if has(HARMLESS) => None,
        () if has("deploy redeploy undeploy ship promote") => Some(Harm::Deploy),
        () if has("publish unpublish release") => Some(Harm::Publish),
        () if has("destroy teardown nuke wipe purge drop dropdb truncate") => Some(Harm::Data),
        () if has("reset fresh refresh flush delete rollback replant") && has(STORES) => Some(Harm::Data),
        () if has("send") && has("mail* email* sms newsletter* invoice* campaign*") || has("refund* payout*") => {
            Some(Harm::PayOrSend)
        }
        () => None,
    }
}

pub fn task_or_script(step: &Step, _: &Facts) -> Option<Harm> {
    let is_rehearsal =
        among(&step.program(), "make gmake just bash sh node") && has_flag(step.arguments(), "-n --check --test");
    let is_build_profile = |task: &&str| *task == "release" && among(&step.program(), "mix ninja");
    let file = script(&step.words).map(|(file, _)| program(file));
    let tasks = tasks(&step.words).into_iter().filter(|task| !is_build_profile(task));
    tasks.chain(file.as_deref()).filter(|_| !is_rehearsal).find_map(of_task)
}

/// A gRPC call, by its method's name and then its service's.
pub fn remote_call(step: &Step, _: &Facts) -> Option<Harm> {
    let is_local = step.arguments().iter().any(|word| super::http::is_loopback(word));
    let names: Vec<&str> = step.arguments().last()?.rsplit(['/', '.']).take(2).collect();
    super::mcp::by_name(&names.join("_")).filter(|_| !is_local)
}

/// Any other tool, by a verb among its first operands.
pub fn subcommand(step: &Step, _: &Facts) -> Option<Harm> {
    let name = step.program();
    // An agent tries out the program that it is building.
    let is_just_built =
        step.words.first().is_some_and(|path| among(path, "*target/debug/* *target/release/* ./build/* build/*"));
    if is_just_built || among(&name, READERS) || among(&name, NO_SUBCOMMANDS) {
        return None;
    }
    let arguments = script(&step.words).map_or(step.arguments(), |(_, arguments)| arguments);
    let operands = crate::words::operands(arguments, super::GLOBAL_VALUES);
    let verbs = operands.iter().filter(|word| !word.contains([' ', '/', '.'])).take(3);
    let verbs: Vec<&str> = verbs.flat_map(|word| word.split(':')).collect();
    let has = |list: &str| verbs.iter().any(|verb| among(verb, list));
    let insists = has_flag(arguments, "-f -y -r --force --yes --all --recursive --confirm --hard --no-input --noinput");
    match () {
        () if has("help list ls get show describe status logs view test cache search") => None,
        () if has("deploy undeploy") => Some(Harm::Deploy),
        () if has("publish unpublish") => Some(Harm::Publish),
        () if has(DESTROYING) || has_flag(arguments, DESTROYING_FLAGS) => Some(Harm::Data),
        () if has(REMOVING) && insists => Some(Harm::Data),
        () if has("send pay refund") => Some(Harm::PayOrSend),
        () => None,
    }
}
