//! Git commands whose harm depends on the repository.

use engine::job::Harm;

use crate::edits::GIT_VALUES;
use crate::loss::{Facts, is_glob};
use crate::paths;
use crate::step::{Place, Step, is_known};
use crate::words::{after_flags, among, has_flag, operands, values};

/// The place that git works in, its subcommand, and that one's arguments.
fn read(step: &Step) -> Option<(Place, &str, &[String])> {
    let rest = after_flags(step.arguments(), GIT_VALUES);
    let own = &step.arguments()[..step.arguments().len() - rest.len()];
    let mut place = step.place.clone();
    for folder in values(own, "-C --work-tree") {
        place = Place { folder: paths::join(&place.folder, folder).into(), fallback: None, ..place };
    }
    rest.split_first().map(|(verb, arguments)| (place, verb.as_str(), arguments))
}

pub fn push(step: &Step, _: &Facts) -> Option<Harm> {
    let (_, verb, arguments) = read(step)?;
    if !is_known(verb) {
        return Some(Harm::UnknownTarget);
    }
    let is_forcing_alias = values(step.arguments(), "-c")
        .iter()
        .any(|it| it.starts_with("alias.") && among(it, "*push* *reset* *clean* *rm*"));
    if is_forcing_alias {
        return Some(Harm::UnknownTarget);
    }
    if verb != "push" || has_flag(arguments, "-n") {
        return None;
    }
    let operands = operands(arguments, "-o --push-option");
    if has_flag(arguments, "-f -d --forc* --del* --mirror --prune") || operands.iter().any(|word| among(word, "+* :*"))
    {
        return Some(Harm::RemoteHistory);
    }
    operands.first().filter(|remote| among(remote, "heroku* dokku* prod production")).map(|_| Harm::Deploy)
}

pub fn discard(step: &Step, facts: &Facts) -> Option<Harm> {
    let (place, verb, arguments) = read(step)?;
    let has = |flags| has_flag(arguments, flags);
    let operands = operands(arguments, "-b -B -s --source -e --exclude");
    let in_repository = |ask: &dyn Fn(&std::path::Path) -> bool| {
        let root = |folder: &std::path::PathBuf| {
            ask(folder.ancestors().find(|root| facts.disk.entry(&root.join(".git")).is_some()).unwrap_or(folder))
        };
        facts.locate(&place, ".").is_none_or(|folders| folders.iter().any(root))
    };
    let has_any_change = || in_repository(&|root| facts.disk.has_uncommitted_changes(root));
    let has_changes =
        |word: &&str| match facts.locate(&place, word).filter(|_| !is_glob(word) && !word.starts_with(':')) {
            Some(paths) => paths.iter().any(|path| facts.disk.has_uncommitted_changes(path)),
            None => has_any_change(),
        };
    let is_unshared =
        |branch: &&str| !is_known(branch) || in_repository(&|root| facts.disk.has_unshared_commits(root, branch));
    let loses_work = match verb {
        "reset" if has("--hard") => {
            has_any_change() || (operands.first().is_some_and(|to| *to != "HEAD") && is_unshared(&"HEAD"))
        }
        "checkout" | "checkout-index" | "switch" if has("-f --force --discard-changes") => has_any_change(),
        "apply" => has("-R --reverse") && !has("--check --cached") && operands.is_empty() && has_any_change(),
        "read-tree" => has("--reset") && has("-u") && has_any_change(),
        "checkout" if has("--ours --theirs -b -B") => false,
        "checkout" => match arguments.iter().position(|word| word == "--") {
            Some(dashes) => arguments[dashes + 1..].iter().any(|word| has_changes(&word.as_str())),
            // Without `--`, a word that cannot be looked up is most likely a branch.
            None => operands
                .iter()
                .filter(|word| **word == "." || facts.locate(&place, word).is_some() || is_glob(word))
                .any(has_changes),
        },
        "restore" => {
            (!has("-S --staged") || has("-W --worktree")) && !has("--ours --theirs") && operands.iter().any(has_changes)
        }
        "rm" => has("-f --force") && !has("--cached -n") && operands.iter().any(has_changes),
        "branch" => {
            (has("-D") || (has("-d --delete") && has("-f --force"))) && !has("-r") && operands.iter().any(is_unshared)
        }
        "worktree" if operands.first() == Some(&"remove") && has("-f --force") => {
            operands[1..].iter().any(|folder| has_changes(folder) || cleans(facts, &place, folder, false))
        }
        "clean" if !has("-n -i") => {
            let folders = if operands.is_empty() { vec!["."] } else { operands.clone() };
            return folders.iter().any(|folder| cleans(facts, &place, folder, has("-x -X"))).then_some(Harm::Files);
        }
        _ => false,
    };
    loses_work.then_some(Harm::UncommittedWork)
}

/// Whether deleting what git does not track there loses anything.
fn cleans(facts: &Facts, place: &Place, word: &str, ignored_too: bool) -> bool {
    let Some(mut pending) = facts.locate(place, word) else { return true };
    while let Some(path) = pending.pop() {
        let is_folder = facts.disk.entry(&path) == Some(crate::disk::Entry::Folder);
        if path.ends_with(".git") {
            continue;
        }
        if !facts.disk.is_tracked(&path) {
            if facts.loss(&path).is_some() {
                return true;
            }
        } else if is_folder {
            let inside = if ignored_too { facts.disk.children(&path) } else { facts.disk.untracked(&path) };
            let Some(inside) = inside.filter(|inside| facts.spend(inside.len() + 1)) else { return true };
            pending.extend(inside);
        }
    }
    false
}
