//! Programs whose job is to run another command.

use crate::step::{FOUND, UNKNOWN};
use crate::words::{after_flags, among, has_flag, owned, program, values};

pub enum Inner {
    Words(Vec<String>),
    /// Shell text, and its `$1`, `$2` and so on.
    Script(String, Vec<String>),
    /// A shell that reads its commands from its input.
    Shell,
}

pub struct Wrapped {
    pub commands: Vec<Inner>,
    pub folder: Option<String>,
    pub is_elsewhere: bool,
    pub hides_status: bool,
}

const SHELLS: &str = "sh bash zsh dash ksh ash fish";
/// Programs that `yarn` and its kin run as if they were tasks.
const PACKAGE_PROGRAMS: &str = "rimraf prisma knex sequelize* typeorm drizzle-kit supabase vercel netlify wrangler firebase cdk \
    serverless sls sst lerna changeset semantic-release tsx ts-node playwright cypress";
const CONTAINER_VALUES: &str = "-e --env --env-file -u --user -w --workdir -v --volume --mount --name --network --net -p \
    --publish --platform --entrypoint -l --label -m --memory --cpus --add-host --index --gpus";
const TOOL_VALUES: &str = "-f --file -p --project-name --profile --env-file -H --host --context -n --namespace --filter -F -C \
    --dir --prefix --cwd --directory --project";

/// The programs, their subcommand, the flags that take a value, and how many operands come before the command.
const LOCAL: &[(&str, &str, &str, usize)] = &[
    ("sudo doas pkexec gsudo", "", "-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    ("env cross-env", "", "-u -C --unset --chdir", 0),
    ("command builtin nohup setsid busybox unbuffer chronic caffeinate winpty corepack coproc noglob", "", "", 0),
    ("exec", "", "-a", 0),
    ("time", "", "-f -o", 0),
    ("nice ionice stdbuf xvfb-run strace ltrace valgrind proxychains* torsocks", "", "-n -c -i -o -e -s", 0),
    ("timeout gtimeout", "", "-s -k --signal --kill-after", 1),
    ("flock taskset chrt", "", "-w -E --timeout", 1),
    ("npx bunx pnpx uvx", "", "-p --package --from --with --python", 0),
    ("npm pnpm yarn bun", "exec dlx x", "-p --package -w --workspace", 0),
    (
        "uv poetry pipenv pdm hatch rye pipx pixi",
        "run",
        "--with --python -p --project --directory --extra --group --package --env-file",
        0,
    ),
    ("conda mamba micromamba", "run", "-n --name -p --prefix", 0),
    ("bundle composer asdf rbenv pyenv", "exec", "", 0),
    ("rustup", "run", "", 1),
    ("direnv aws-vault", "exec", "", 1),
    ("dotenv", "", "-e -f -c -v", 0),
    ("doppler op infisical railway", "run", "-c -p --config --project --env", 0),
    ("coverage", "run", "--source --rcfile", 0),
    ("nyc c8", "", "--reporter -r", 0),
];
const ELSEWHERE: &[(&str, &str, &str, usize)] = &[
    ("docker podman nerdctl docker-compose podman-compose", "exec run", CONTAINER_VALUES, 1),
    ("kubectl oc lxc incus", "exec rsh", "-c --container -n --namespace --context", 1),
    ("heroku", "run", "-a --app", 0),
    ("chroot", "", "", 1),
    ("wsl", "", "-d -u", 0),
];

impl Wrapped {
    fn of(command: Inner) -> Self {
        Self { commands: vec![command], folder: None, is_elsewhere: false, hides_status: false }
    }

    fn script(text: &str) -> Self {
        Self::of(Inner::Script(text.to_owned(), Vec::new()))
    }

    fn elsewhere(self) -> Self {
        Self { is_elsewhere: true, ..self }
    }

    fn detached(self) -> Self {
        Self { hides_status: true, ..self }
    }
}

/// What these words run, if they are a wrapper.
pub fn unwrap(words: &[String]) -> Option<Wrapped> {
    let (first, arguments) = words.split_first()?;
    let name = program(first);
    let value = |flags| values(arguments, flags).first().copied();
    match name.as_str() {
        shell if among(shell, SHELLS) => in_shell(arguments),
        "command" if arguments.first().is_some_and(|flag| among(flag, "-v -V")) => None,
        "wsl" if has_flag(arguments, "--unregister") => None,
        "su" | "runuser" | "script" | "flock" | "sg" | "nix-shell" if value("-c --command --run").is_some() => {
            value("-c --command --run").map(Wrapped::script)
        }
        "env" | "npx" if arguments.first().is_some_and(|flag| among(flag, "-S -c")) => {
            Some(Wrapped::script(&arguments[1..].join(" ")))
        }
        "mise" | "runuser" | "nix" if arguments.iter().any(|word| among(word, "-- --command")) => {
            let start = arguments.iter().position(|word| among(word, "-- --command"))?;
            (arguments[0] != "run").then(|| Wrapped::of(Inner::Words(arguments[start + 1..].to_vec())))
        }
        "yarn" | "pnpm" | "bun" if arguments.first().is_some_and(|word| among(word, PACKAGE_PROGRAMS)) => {
            Some(Wrapped::of(Inner::Words(arguments.to_vec())))
        }
        "sshpass" => Some(Wrapped::of(Inner::Words(after_flags(arguments, "-p -f").to_vec()))),
        "ssh" => {
            const VALUED: &str = "-i -p -l -o -F -J -L -R -D -b -c -E -S -W";
            let command = after_flags(after_flags(arguments, VALUED).get(1..)?, VALUED);
            let shell =
                if command.is_empty() { Wrapped::of(Inner::Shell) } else { Wrapped::script(&command.join(" ")) };
            Some(shell.elsewhere())
        }
        "gcloud" | "fly" | "flyctl" | "vagrant" if arguments.iter().any(|word| word == "ssh") => {
            value("--command -C -c").map(|text| Wrapped::script(text).elsewhere())
        }
        "ansible" if value("-m --module-name").is_none_or(|module| among(module, "*shell *command *raw")) => {
            value("-a --args").map(|text| Wrapped::script(text).elsewhere())
        }
        "adb" if arguments.first()? == "shell" => Some(Wrapped::script(&arguments[1..].join(" ")).elsewhere()),
        "watch" => Some(Wrapped::script(&after_flags(arguments, "-n --interval").join(" ")).detached()),
        "trap" => Some(Wrapped::script(after_flags(arguments, "").first()?).detached()),
        "at" | "batch" => Some(Wrapped::of(Inner::Shell).detached()),
        "screen" => Some(Wrapped::of(Inner::Words(after_flags(arguments, "*S").to_vec())).detached()),
        "tmux" if among(arguments.first()?, "new new-session new-window") => {
            Some(Wrapped::script(&after_flags(&arguments[1..], "-s -t -n -c -x -y").join(" ")).detached())
        }
        "git" if arguments.starts_with(&owned(&["submodule", "foreach"])) => {
            let folder = Some(UNKNOWN.to_string());
            Some(Wrapped { folder, ..Wrapped::script(&after_flags(&arguments[2..], "").join(" ")) })
        }
        "xargs" | "parallel" => for_each_input(arguments),
        "find" | "gfind" => for_each_found(arguments),
        "fd" | "fdfind" => {
            for_each_input(&arguments[arguments.iter().position(|word| among(word, "-x -X --exec*"))? + 1..])
        }
        python if among(python, "python python2* python3* py") => {
            let start = arguments.iter().take_while(|word| word.starts_with('-')).position(|word| word == "-m")?;
            Some(Wrapped::of(Inner::Words(arguments[start + 1..].to_vec())))
        }
        _ => listed(LOCAL, &name, arguments).or_else(|| listed(ELSEWHERE, &name, arguments).map(Wrapped::elsewhere)),
    }
}

fn listed(table: &[(&str, &str, &str, usize)], name: &str, arguments: &[String]) -> Option<Wrapped> {
    let &(_, subcommands, valued, skipped) = table.iter().find(|row| among(name, row.0))?;
    let mut rest = arguments;
    if !subcommands.is_empty() {
        rest = after_flags(rest, TOOL_VALUES);
        if among(rest.first()?, "compose container") {
            rest = after_flags(&rest[1..], TOOL_VALUES);
        }
        rest = rest.split_first().filter(|(word, _)| among(word, subcommands))?.1;
    }
    let (named, after) = after_flags(rest, valued).split_at_checked(skipped)?;
    rest = after_flags(after, valued);
    let is_assignment = |word: &&String| word.split_once('=').is_some_and(|(name, _)| !name.contains(' '));
    let assignments = rest.iter().take_while(is_assignment).count();
    let own = &arguments[..arguments.len() - rest.len()];
    let mut words = rest[assignments..].to_vec();
    if let Some(tool) = named.first().filter(|_| valued == CONTAINER_VALUES).and_then(|image| tool_of_image(image))
        && words.first().is_some_and(|word| program(word) != tool && !among(word, SHELLS))
    {
        words = [&owned(&[tool]), after].concat();
    }
    let command = words.first_mut()?;
    if among(name, "npx bunx pnpx uvx npm pnpm yarn bun") {
        *command = program_of_package(command).to_owned();
    }
    let folder_flags = if name == "sudo" { "-D --chdir" } else { "-C --chdir --directory --dir --cwd" };
    let folder = values(own, folder_flags).first().map(|&folder| folder.to_owned());
    let is_script = words.len() == 1 && name == "heroku";
    let inner = if is_script { Inner::Script(words.remove(0), Vec::new()) } else { Inner::Words(words) };
    Some(Wrapped { folder, hides_status: has_flag(own, "-d --detach"), ..Wrapped::of(inner) })
}

/// Such an image runs its tool, and takes only the arguments.
fn tool_of_image(image: &str) -> Option<&str> {
    let name = program_of_package(image.rsplit('/').next()?.split(':').next()?);
    among(name, "terraform terragrunt pulumi aws kubectl helm rclone restic mc flyway liquibase migrate curl")
        .then_some(name)
}

fn program_of_package(package: &str) -> &str {
    let name = package.rfind('@').filter(|&at| at > 0).map_or(package, |at| &package[..at]);
    let name = ["/cli", "-cli", "-tools"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    name.trim_start_matches('@')
}

fn in_shell(arguments: &[String]) -> Option<Wrapped> {
    let rest = after_flags(arguments, "-o -eo -euo -euxo -O --rcfile");
    let flags = &arguments[..arguments.len() - rest.len()];
    if has_flag(flags, "-n --version") {
        return None;
    }
    if has_flag(flags, "-c") {
        let options: Vec<&str> = [("-e", "set -e;"), ("-o", "set -o pipefail;")]
            .into_iter()
            .filter_map(|(flag, option)| has_flag(flags, flag).then_some(option))
            .collect();
        let script = format!("{}{}", options.concat(), rest.first()?);
        return Some(Wrapped::of(Inner::Script(script, rest.get(2..).unwrap_or_default().to_vec())));
    }
    match rest.first() {
        Some(file) if file.contains("<(") => Some(Wrapped::script(&UNKNOWN.to_string())),
        Some(file) if file != "/dev/stdin" && !has_flag(flags, "-s") => None,
        _ => Some(Wrapped::of(Inner::Shell)),
    }
}

fn for_each_input(arguments: &[String]) -> Option<Wrapped> {
    let rest = after_flags(arguments, "-I -n -P -L -d -a -s -E -j -J --max-args --max-procs --jobs");
    let placeholder = values(&arguments[..arguments.len() - rest.len()], "-I -J").first().copied().unwrap_or("{}");
    let input = format!("{UNKNOWN}input");
    let command = rest.split(|word| word == ":::").next().filter(|words| !words.is_empty())?;
    let mut words: Vec<String> = command.iter().map(|word| word.replace(placeholder, &input)).collect();
    if words == command {
        words.push(input);
    }
    let is_script = words[0].contains(' ');
    Some(if is_script { Wrapped::script(&words.join(" ")) } else { Wrapped::of(Inner::Words(words)) })
}

fn for_each_found(arguments: &[String]) -> Option<Wrapped> {
    let mut commands = Vec::new();
    let mut rest = arguments.iter();
    while let Some(word) = rest.next() {
        if word == "-delete" {
            commands.push(Inner::Words(owned(&["rm", FOUND])));
        } else if among(word, "-exec -execdir -ok -okdir") {
            let command = rest.by_ref().take_while(|word| !among(word, "; +"));
            commands.push(Inner::Words(command.map(|word| word.replace("{}", FOUND)).collect()));
        }
    }
    (!commands.is_empty()).then_some(Wrapped { commands, folder: None, is_elsewhere: false, hides_status: true })
}
