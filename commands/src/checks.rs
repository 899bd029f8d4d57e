//! The test, build and lint commands in a command line.

use engine::evidence::CheckCommand;
use engine::evidence::CheckKind::{self, Build, Lint, Test};

use crate::step::{Step, UNKNOWN};
use crate::words::{among, has_flag, name_parts, operands, program, quoted, script, tasks};

/// The programs, and the subcommands or flags of which they need one. The first row that fits counts.
const CHECKS: &[(CheckKind, &str, &str)] = &[
    (
        Test,
        "pytest py.test unittest doctest nose2 nosetests tox nox behave jest vitest mocha ava tap jasmine karma uvu",
        "",
    ),
    (Test, "rspec cucumber phpunit pest paratest behat ctest bats prove busted gotestsum ginkgo", ""),
    (Test, "cargo cross", "test t nextest llvm-cov tarpaulin"),
    (
        Test,
        "go dotnet swift zig dart flutter bazel bazelisk buck2 meson stack cabal dune forge xcodebuild",
        "test runtest",
    ),
    (
        Test,
        "playwright ng react-scripts vue-cli-service hardhat wasm-pack manage.py django-admin artisan hatch",
        "test",
    ),
    (Test, "cypress", "run"),
    (Test, "node tsx", "--test"),
    (Test, "npm pnpm", "t"),
    (Test, "make gmake gradle gradlew ninja", "check"),
    (Lint, "tsc vue-tsc tsgo", "--noEmit"),
    (Build, "tsc vue-tsc tsgo webpack rollup esbuild tsup javac kotlinc rustc gcc g++ clang clang++ msbuild", ""),
    (Build, "py_compile compileall sphinx-build xcodebuild", ""),
    (Build, "cargo cross", "build b check c doc zigbuild"),
    (Build, "go dotnet swift zig flutter bazel bazelisk buck2 stack cabal dune forge wasm-pack trunk maturin", "build"),
    (Build, "vite next nuxt astro ng parcel gatsby react-scripts vue-cli-service mkdocs jekyll", "build"),
    (Build, "docker podman docker-compose uv poetry hatch", "build"),
    (Build, "meson hardhat", "compile"),
    (Build, "cmake", "--build"),
    (Build, "mvn mvnw", "package install"),
    (
        Lint,
        "eslint oxlint stylelint standard xo markdownlint* svelte-check mypy pyright basedpyright flake8 pylint",
        "",
    ),
    (Lint, "pyflakes bandit rubocop phpstan psalm phpcs staticcheck shellcheck hadolint actionlint yamllint", ""),
    (Lint, "swiftlint ktlint detekt clang-tidy cppcheck tflint luacheck", ""),
    (Lint, "cargo", "clippy --check"),
    (Lint, "go", "vet"),
    (Lint, "golangci-lint pre-commit", "run"),
    (Lint, "ruff biome ty astro next ng", "check lint ci --check"),
    (Lint, "prettier black isort rustfmt node", "--check --check-only"),
    (Lint, "dart flutter terraform tofu helm", "analyze validate lint"),
];

/// The words by which a task or a script is known to be a check.
const NAMES: &[(CheckKind, &str)] = &[
    (Test, "test tests runtests spec specs e2e unittest unittests pytest jest vitest coverage verify"),
    (Build, "build compile assemble"),
    (Lint, "lint linter eslint clippy vet typecheck tsc check checks credo dialyzer"),
];
/// A task or script with one of these in its name does something else, as `test:watch` and `seed-test-db` do.
const OTHER_WORK: &str = "watch dev serve server start clean setup install seed generate gen create update fix deploy publish \
    release reset ui";
const NO_RUN: &str =
    "--help --version --watch --watchAll --list --list-tests --listTests --collect-only --co --dry-run --init";

/// The checks that the command runs, if any.
pub fn check_in(steps: &[Step]) -> Option<CheckCommand> {
    let mut checks: Vec<(CheckKind, &Step)> = steps.iter().filter_map(|step| Some((kind_of(step)?, step))).collect();
    let kind = checks.iter().map(|check| check.0).min()?;
    let shows_status = checks.iter().all(|(other, step)| *other != kind || step.shows_status);
    // A status says nothing of a weaker check whose own is hidden.
    checks.retain(|(_, step)| step.shows_status || !shows_status);
    let mut names: Vec<String> = checks.iter().map(|(_, step)| name_of(step)).collect();
    names.dedup();
    Some(CheckCommand { kind, name: names.join(" && "), shows_status })
}

fn kind_of(step: &Step) -> Option<CheckKind> {
    let (name, arguments) = (step.program(), step.arguments());
    if has_flag(arguments, NO_RUN) {
        return None;
    }
    if has_flag(arguments, "--no-run") {
        return listed(&name, arguments).map(|_| Build);
    }
    let tasks = tasks(&step.words);
    let script = script(&step.words).map(|(file, arguments)| (program(file), file, arguments));
    let as_script = script.and_then(|(name, file, arguments)| {
        let is_among_tests =
            || file.split('/').any(|folder| among(folder, "test tests")) && among(&name, "run* all* index*");
        // Many a script named `check_…` or `verify_…` only looks something up.
        let is_lookup = name_parts(&name).len() > 2 && among(&name, "check* verify*");
        listed(&name, arguments)
            .or_else(|| named(&name).filter(|_| !is_lookup))
            .or_else(|| is_among_tests().then_some(Test))
    });
    let builds_by_default =
        among(&name, "make gmake ninja") && tasks.iter().all(|task| *task == "all" || task.parse::<u32>().is_ok());
    // `yarn jest` runs a program as if it were a task.
    let as_tasks = tasks.iter().filter_map(|task| named(task).or_else(|| listed(task, &[])));
    as_tasks.chain(listed(&name, arguments)).min().or(as_script).or(builds_by_default.then_some(Build))
}

fn listed(name: &str, arguments: &[String]) -> Option<CheckKind> {
    let operands = operands(arguments, "-C -f --manifest-path --config -scheme -project -workspace -destination");
    let subcommand = operands.iter().find(|word| !among(word, "+* compose buildx"));
    let fits = |needed: &str| {
        let is_given = |word: &str| among(word, needed);
        let is_later =
            among(name, "mvn mvnw make gmake gradle gradlew xcodebuild") && operands.iter().any(|word| is_given(word));
        needed.is_empty() || is_later || subcommand.is_some_and(|word| is_given(word)) || has_flag(arguments, needed)
    };
    CHECKS.iter().find(|(_, programs, needed)| among(name, programs) && fits(needed)).map(|row| row.0)
}

fn named(name: &str) -> Option<CheckKind> {
    let parts = name_parts(name);
    if parts.iter().any(|part| among(part, OTHER_WORK)) {
        return None;
    }
    parts.iter().find_map(|part| NAMES.iter().find(|(_, words)| among(part, words))).map(|row| row.0)
}

fn name_of(step: &Step) -> String {
    let as_typed = |word: &String| match word.replace(UNKNOWN, "") {
        plain
            if plain.is_empty()
                || (plain == *word && plain.contains([' ', '|', '&', ';', '(', '<', '>', '\'', '"'])) =>
        {
            quoted([plain.as_str()])
        }
        plain => plain,
    };
    step.words.iter().map(as_typed).collect::<Vec<_>>().join(" ")
}
