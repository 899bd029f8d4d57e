//! Reading a program's arguments. A list is a string of entries between spaces or bars.

/// Whether `word` is in the list, in which `*` at either end of an entry stands for anything.
pub fn among(word: &str, list: &str) -> bool {
    let word = word.as_bytes();
    list.as_bytes().split(|byte| matches!(byte, b' ' | b'|')).any(|entry| match entry {
        [] => false,
        [b'*', inside @ .., b'*'] => word.windows(inside.len().max(1)).any(|part| part == inside),
        [b'*', end @ ..] => word.ends_with(end),
        [start @ .., b'*'] => word.starts_with(start),
        _ => word == entry,
    })
}

fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split([' ', '|']).filter(|entry| !entry.is_empty())
}

/// The name that a program goes by, whatever its folder, case or Windows extension.
pub fn program(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word).to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((stem, "exe" | "cmd" | "bat")) => stem.to_owned(),
        _ => name,
    }
}

/// Whether one of the flags is given: `-f` also in `-rf`, and `--force` also as `--force=yes`.
pub fn has_flag(arguments: &[String], flags: &str) -> bool {
    arguments.iter().take_while(|word| *word != "--").filter(|word| word.starts_with('-')).any(|word| {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        let cluster = name.strip_prefix('-').filter(|rest| rest.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        let is_in_cluster = |flag: &str| flag.len() == 2 && cluster.is_some_and(|letters| letters.contains(&flag[1..]));
        !among(value, "false none") && (among(name, flags) || entries(flags).any(is_in_cluster))
    })
}

/// The values of these flags, given as `-X v`, `-sX v`, `-Xv`, `--flag v` or `--flag=v`.
pub fn values<'a>(arguments: &'a [String], flags: &str) -> Vec<&'a str> {
    let value_at = |index: usize, flag: &str| {
        let word = arguments[index].as_str();
        let ends_cluster = flag.len() == 2
            && word.ends_with(&flag[1..])
            && word.strip_prefix('-').is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_alphabetic()));
        match word.strip_prefix(flag) {
            Some("") => arguments.get(index + 1).map(String::as_str),
            Some(rest) if flag.len() == 2 => Some(rest.trim_start_matches('=')),
            Some(rest) => rest.strip_prefix('='),
            None => arguments.get(index + 1).map(String::as_str).filter(|_| ends_cluster),
        }
    };
    (0..arguments.len()).filter_map(|index| entries(flags).find_map(|flag| value_at(index, flag))).collect()
}

/// The arguments from the first operand on. `valued` lists the flags that take the next word.
pub fn after_flags<'a>(mut arguments: &'a [String], valued: &str) -> &'a [String] {
    while let [word, rest @ ..] = arguments {
        match word.as_str() {
            "--" => return rest,
            flag if among(flag, valued) => arguments = rest.get(1..).unwrap_or_default(),
            flag if flag.starts_with('-') => arguments = rest,
            _ => break,
        }
    }
    arguments
}

/// The arguments that are neither flags nor the values of the `valued` ones.
pub fn operands<'a>(arguments: &'a [String], valued: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut rest = arguments.iter().map(String::as_str);
    while let Some(word) = rest.next() {
        match word {
            "--" => found.extend(&mut rest),
            flag if among(flag, valued) => drop(rest.next()),
            flag if flag.starts_with('-') => {}
            _ => found.push(word),
        }
    }
    found
}

/// The lower-case words of a name in snake, kebab or camel case.
pub fn name_parts(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower = false;
    for letter in name.chars() {
        if letter.is_uppercase() && follows_lower {
            spaced.push(' ');
        }
        follows_lower = letter.is_lowercase();
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// The words as one bash command, in which nothing is expanded.
pub fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(words.into_iter().map(|word| format!("'{}'", word.replace('\'', r"'\''")))).join(" ")
}

pub fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

const INTERPRETERS: &str = "bash sh zsh dash ksh source . node nodejs tsx ts-node zx python python2* python3* py ruby perl \
    php pwsh powershell rscript lua";
const TASK_RUNNERS: &str = "npm pnpm yarn bun deno make gmake just task rake rails mix composer turbo nx lerna gradle gradlew \
    mvn mvnw sbt lein ant mage invoke inv fab poe grunt gulp mise moon rush xtask ninja";
const RUNNER_VALUES: &str =
    "--prefix --cwd --dir -C --directory --filter -F --workspace -f --file --justfile -pl -x -o -W";

/// The file that a step runs as a script, directly or through an interpreter, and its arguments.
pub fn script(words: &[String]) -> Option<(&str, &[String])> {
    let (first, arguments) = words.split_first()?;
    let name = program(first);
    if among(&name, INTERPRETERS) || among(&name, "bun deno") {
        let rest = after_flags(arguments, "-r --require --import --loader -W -X -ExecutionPolicy");
        let rest = if rest.first().is_some_and(|word| word == "run") { after_flags(&rest[1..], "") } else { rest };
        let is_inline = has_flag(&arguments[..arguments.len() - rest.len()], "-c -e -p --eval --print");
        let (file, rest) = rest.split_first().filter(|_| !is_inline)?;
        return (file.contains(['.', '/']) || among(&name, INTERPRETERS)).then_some((file.as_str(), rest));
    }
    let is_installed = among(first, "/usr/* /bin/* /sbin/* /opt/*");
    let is_file = (first.contains(['/', '\\']) && !is_installed) || among(&name, "*.sh *.py *.ps1 *.js *.rb");
    is_file.then_some((first.as_str(), arguments))
}

/// The names of the tasks that a step asks a task runner or a package manager for.
pub fn tasks(words: &[String]) -> Vec<&str> {
    let Some((first, arguments)) = words.split_first() else { return Vec::new() };
    let name = program(first);
    if !among(&name, TASK_RUNNERS) {
        return Vec::new();
    }
    let valued = if name == "npm" { &format!("{RUNNER_VALUES} -w") } else { RUNNER_VALUES };
    let mut found = operands(arguments, valued);
    found.retain(|word| !word.contains('='));
    let skipped = match found.as_slice() {
        ["workspace", _, "run", ..] => 3,
        ["workspace" | "workspaces", _, ..] => 2,
        ["run" | "run-script" | "task" | "run-many" | "affected", ..] => 1,
        _ => 0,
    };
    let takes_several = among(&name, "make gmake rake rails gradle gradlew mvn mvnw sbt ant turbo");
    found.into_iter().skip(skipped).take(if takes_several { usize::MAX } else { 1 }).collect()
}
