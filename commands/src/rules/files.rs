//! Commands that delete, empty or replace files.

use std::path::{Path, PathBuf};

use glob::MatchOptions;

use engine::job::Harm;

use crate::disk::Entry;
use crate::edits::copy_target;
use crate::loss::{Facts, fits, is_generated};
use crate::paths::{file_name, is_stream, to_text};
use crate::step::{FOUND, Step, is_known};
use crate::words::{after_flags, among, has_flag, operands, values};

fn removal(step: &Step, facts: &Facts, word: &str, recursive: bool) -> Option<Harm> {
    match &step.found_by {
        Some(search) if word == FOUND => found(step, facts, search, recursive),
        _ => facts.removal(&step.place, word, recursive),
    }
}

pub fn remove(step: &Step, facts: &Facts) -> Option<Harm> {
    let recursive = !among(&step.program(), "rm unlink") || has_flag(step.arguments(), "-r -R --rec*");
    let valued = if among(&step.program(), "shred truncate") { "-n -s --size --iterations" } else { "" };
    operands(step.arguments(), valued).iter().find_map(|word| removal(step, facts, word, recursive))
}

pub fn note_folders(step: &Step, facts: &Facts) {
    operands(step.arguments(), "-m")
        .iter()
        .take_while(|_| facts.spend(1))
        .for_each(|word| facts.note_folder(&step.place, word));
}

pub fn redirection(step: &Step, facts: &Facts) -> Option<Harm> {
    let mut replaced = step.outputs.iter().filter(|output| !output.appends).peekable();
    replaced.peek()?;
    let operands = operands(step.arguments(), "");
    let prints_nothing = match step.program().as_str() {
        "" | ":" | "true" => true,
        "echo" | "printf" => operands.iter().all(|word| word.is_empty()),
        "cat" => operands == ["/dev/null"],
        _ => false,
    };
    replaced.find_map(|output| {
        let restores = || {
            let has_changes = |paths: Vec<PathBuf>| paths.iter().any(|path| facts.disk.has_uncommitted_changes(path));
            let shows_itself = operands.iter().any(|word| word.ends_with(&format!(":{}", output.path)));
            step.program() == "git" && shows_itself && facts.locate(&step.place, &output.path).is_some_and(has_changes)
        };
        match () {
            () if prints_nothing => facts.removal(&step.place, &output.path, false),
            () if restores() => Some(Harm::UncommittedWork),
            () => facts.overwriting(&step.place, &output.path),
        }
    })
}

/// Tools that put their result in the place of a file.
pub fn replace(step: &Step, facts: &Facts) -> Option<Harm> {
    let arguments = step.arguments();
    let (has, all) = (|flags| has_flag(arguments, flags), operands(arguments, ""));
    let cuts_to_the_end = || all.first().is_some_and(|script| among(script, "d *,$d *!d *q"));
    let replaced = match step.program().as_str() {
        "tee" | "sponge" if !has("-a --append") => all,
        "sed" | "gsed" if arguments.iter().any(|word| among(word, "-i --in-place")) && cuts_to_the_end() => {
            all[1..].to_vec()
        }
        "curl" => values(arguments, "-o --output"),
        "wget" => values(arguments, "-O --output-document"),
        "ssh-keygen" if !has("-l -y -R -F -e -p") => values(arguments, "-f"),
        "openssl" => values(arguments, "-out -keyout"),
        "ffmpeg" if has("-y") => all.last().copied().into_iter().collect(),
        _ => Vec::new(),
    };
    replaced.iter().find_map(|word| facts.overwriting(&step.place, word))
}

/// Tools that rewrite whatever a folder or a glob holds.
pub fn replace_all(step: &Step, facts: &Facts) -> Option<Harm> {
    let arguments = step.arguments();
    let last = || operands(arguments, "").pop();
    let target = match step.program().as_str() {
        "tar" if has_flag(arguments, "--overwrite --recursive-unlink") => {
            values(arguments, "-C --directory").pop().or(Some("."))
        }
        "unzip" if has_flag(arguments, "-o") => values(arguments, "-d").pop(),
        "mogrify" | "jpegoptim" if !has_flag(arguments, "-path -format --dest") => last(),
        "exiftool" if has_flag(arguments, "-overwrite_original*") => last(),
        "robocopy" if arguments.iter().any(|word| among(&word.to_lowercase(), "/mir /purge")) => {
            arguments.get(1).map(String::as_str)
        }
        _ => None,
    };
    removal(step, facts, &target?.replace('\\', "/"), true)
}

/// File transfer clients, by the commands that they are given.
pub fn transfer(step: &Step, _: &Facts) -> Option<Harm> {
    let mut words = super::texts(step).flat_map(|text| text.split([' ', ';', '\n']));
    words.any(|word| among(word, "rm mrm rmdir del delete mdelete deltree --delete*")).then_some(Harm::Files)
}

pub fn dd(step: &Step, facts: &Facts) -> Option<Harm> {
    let target = step.arguments().iter().find_map(|word| word.strip_prefix("of=")).filter(|path| !is_stream(path))?;
    facts.overwriting(&step.place, target).or_else(|| removal(step, facts, target, false))
}

pub fn copy_or_move(step: &Step, facts: &Facts) -> Option<Harm> {
    let (arguments, place, program) = (step.arguments(), &step.place, step.program());
    let target = copy_target(arguments)?;
    if has_flag(arguments, "-n -b --no-clobber --backup") || (program == "ln" && !has_flag(arguments, "-f --force")) {
        return None;
    }
    let is_folder =
        facts.locate(place, target).is_some_and(|all| all.iter().any(|it| facts.disk.entry(it) == Some(Entry::Folder)));
    operands(arguments, "").into_iter().filter(|source| *source != target).find_map(|source| {
        if source == "/dev/null" {
            return facts.removal(place, target, false);
        }
        let moved = if program == "mv" { facts.removal(place, source, true) } else { None };
        if target == "/dev/null" {
            return moved;
        }
        let destination = if is_folder { format!("{target}/{}", file_name(source)) } else { target.to_owned() };
        let harm = facts.overwriting(place, &destination).filter(|_| !is_folder || !crate::loss::is_glob(source));
        if moved.is_some() {
            facts.note_move(place, &destination);
        }
        harm
    })
}

pub fn rsync(step: &Step, facts: &Facts) -> Option<Harm> {
    let arguments = step.arguments();
    let operands = operands(arguments, "-e --exclude --include --filter --exclude-from");
    let (target, sources) = operands.split_last().filter(|_| !has_flag(arguments, "-n"))?;
    if has_flag(arguments, "--remove-source-files") {
        return sources.iter().find_map(|source| facts.removal(&step.place, source, true));
    }
    match has_flag(arguments, "--del*") {
        true if target.contains(':') => Some(Harm::Files),
        true => facts.removal(&step.place, target, true),
        false => None,
    }
}

/// The harm in deleting what `find` finds. Tests that are not read here could only narrow that.
fn found(step: &Step, facts: &Facts, search: &[String], recursive: bool) -> Option<Harm> {
    let search = if search.first().is_some_and(|word| among(word, "-L -H -P -E")) { &search[1..] } else { search };
    let (roots, tests) = search.split_at(search.iter().position(|word| among(word, "-* ( !")).unwrap_or(search.len()));
    let mut branches: Vec<&[String]> = tests.split(|word| among(word, "-o -or")).collect();
    branches.retain(|branch| branch.last().is_none_or(|word| word != "-prune"));
    let name_in = |branch: &&[String]| {
        let at = branch.iter().position(|word| among(word, "-name -iname"))?;
        let is_negated = branch[..at].iter().rev().find(|word| *word != "(").is_some_and(|word| among(word, "! -not"));
        branch.get(at + 1).filter(|name| !is_negated && is_known(name)).cloned()
    };
    let names: Option<Vec<String>> = branches.iter().map(name_in).collect();
    let only_empty = branches.len() == 1
        && tests.iter().any(|word| word == "-empty")
        && !tests.iter().any(|word| among(word, "! -not"));
    if only_empty || names.as_ref().is_some_and(|names| names.iter().all(|name| is_generated(name))) {
        return None;
    }
    let depth = values(tests, "-maxdepth").first().and_then(|depth| depth.parse().ok()).unwrap_or(usize::MAX);
    let roots = if roots.is_empty() { &[".".to_owned()] } else { after_flags(roots, "") };
    roots.iter().find_map(|root| match (&names, facts.locate(&step.place, root)) {
        (Some(names), Some(paths)) => paths.iter().find_map(|path| named_under(facts, path, names, depth, recursive)),
        _ => facts.removal(&step.place, root, true),
    })
}

fn named_under(facts: &Facts, path: &Path, names: &[String], depth: usize, recursive: bool) -> Option<Harm> {
    let text = to_text(path);
    let is_folder = facts.disk.entry(path)? == Entry::Folder;
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    if (recursive || !is_folder) && names.iter().any(|name| fits(name, file_name(&text), options)) {
        return facts.loss(path);
    }
    if !is_folder || depth == 0 || is_generated(file_name(&text)) {
        return None;
    }
    match facts.disk.children(path).filter(|children| facts.spend(children.len())) {
        Some(children) => children.iter().find_map(|child| named_under(facts, child, names, depth - 1, recursive)),
        None => Some(Harm::Files),
    }
}
