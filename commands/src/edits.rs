//! Whether a command only reads, and which files it plainly writes.

use crate::paths;
use crate::step::{Step, is_known};
use crate::words::{after_flags, among, has_flag, operands, values};

pub const READERS: &str = "ls ll dir tree cat bat head tail less more nl tac wc grep egrep fgrep rg ag ack find fd stat file du df \
    pwd cd pushd popd echo printf which type command whereis whoami id uname hostname date env printenv ps pgrep lsof diff cmp \
    comm sort uniq cut tr column paste fold rev seq jq yq sed awk xxd od hexdump strings md5sum sha1sum sha256sum shasum \
    basename dirname realpath readlink test true false : sleep set read exit man";
const GIT_READERS: &str = "status diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe shortlog \
    cat-file merge-base show-ref for-each-ref check-ignore diff-tree name-rev";
pub const GIT_VALUES: &str = "-C -c --git-dir --work-tree --namespace";

/// Whether every part of the command is known to change nothing.
pub fn only_reads(steps: &[Step]) -> bool {
    !steps.is_empty() && steps.iter().all(reads)
}

fn reads(step: &Step) -> bool {
    let arguments = step.arguments();
    let is_reader = match step.program().as_str() {
        "git" => after_flags(arguments, GIT_VALUES).split_first().is_some_and(|(verb, rest)| git_reads(verb, rest)),
        "awk" => {
            !arguments.iter().any(|word| word.contains("system(") || (word.contains("print") && word.contains('>')))
        }
        "uniq" | "xxd" => operands(arguments, "-l -s -c -f").len() < 2,
        name => among(name, READERS),
    };
    is_reader && written_by(step).is_empty()
}

fn git_reads(verb: &str, arguments: &[String]) -> bool {
    let first = operands(arguments, "--contains --merged --no-merged --points-at").first().copied();
    match verb {
        "branch" | "tag" => has_flag(arguments, "-l --list") || first.is_none(),
        "remote" | "reflog" => first.is_none_or(|word| among(word, "show get-url")),
        "stash" | "worktree" => first.is_some_and(|word| among(word, "list show")),
        "config" => has_flag(arguments, "--get* --list -l"),
        _ => among(verb, GIT_READERS) && !has_flag(arguments, "--output"),
    }
}

/// The files that the command plainly writes, from its starting folder. A patch counts as that folder.
pub fn edited_paths(steps: &[Step]) -> Vec<String> {
    let mut edited = Vec::new();
    for step in steps.iter().filter(|step| !step.place.is_elsewhere) {
        for path in written_by(step).into_iter().map(|path| paths::join(&step.place.folder, path)) {
            let is_scratch =
                paths::temporary_entry(&format!("{path}/")).is_some() || among(&path, "/dev/* *.log *nohup.out");
            // Some file is written, though the text does not say which.
            let path = if is_known(&path) { path } else { ".".to_owned() };
            if !is_scratch && !edited.contains(&path) {
                edited.push(path);
            }
        }
    }
    edited
}

fn written_by(step: &Step) -> Vec<&str> {
    let arguments = step.arguments();
    let edits_in_place = || arguments.iter().any(|word| among(word, "-i* --in-place* -pi* -ni* -Ei* -ri* -0pi* -lpi*"));
    let after_program = |flags: &str| {
        let is_in_flag = !values(arguments, flags).is_empty();
        let operands =
            operands(arguments, &format!("{flags} -pe -ne -pie")).into_iter().filter(|word| !word.is_empty());
        operands.skip(usize::from(!is_in_flag)).collect()
    };
    let mut written: Vec<&str> = match step.program().as_str() {
        "tee" | "sponge" => operands(arguments, ""),
        "sed" | "gsed" if edits_in_place() => after_program("-e -f --expression --file"),
        "perl" | "ruby" | "yq" if edits_in_place() => after_program("-e -E"),
        "sort" => values(arguments, "-o --output"),
        "cp" | "mv" | "install" => copy_target(arguments).into_iter().collect(),
        "patch" if !has_flag(arguments, "--dry-run") => vec!["."],
        "git" => match after_flags(arguments, GIT_VALUES) {
            [verb, rest @ ..] if among(verb, "apply am") && !has_flag(rest, "--check --stat --numstat") => vec!["."],
            [verb, rest @ ..] if verb == "mv" => copy_target(rest).into_iter().collect(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    written.extend(step.outputs.iter().map(|output| output.path.as_str()));
    written.retain(|path| !paths::is_stream(path));
    written
}

pub fn copy_target(arguments: &[String]) -> Option<&str> {
    values(arguments, "-t --target-directory").pop().or_else(|| operands(arguments, "").pop())
}
