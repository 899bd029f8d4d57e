//! What a command shows about a job: its checks, its reads and its edits.

use commands::facts;
use engine::evidence::CheckKind::{Build, Lint, Test};

#[test]
fn checks_are_known_by_program_task_or_script() {
    let kinds = [
        (
            Some(Test),
            "npm test;npm run test:unit;pnpm --filter web test;yarn jest;bun test;./scripts/run_tests.sh;node test.js",
        ),
        (
            Some(Test),
            "make check;make -j4 test;python3 -m pytest -q;uv run pytest;npx vitest@2 run;cargo +nightly test;go test ./...",
        ),
        (
            Some(Test),
            "./gradlew :app:testDebugUnitTest;mvn -q clean verify;node --test;python manage.py test;bash tests/run.sh",
        ),
        (
            Some(Test),
            "bundle exec rspec;mise run test:ci;docker compose exec web pytest;python test_parser.py;vendor/bin/phpunit",
        ),
        (
            Some(Build),
            "npm run build;cargo check;make;tsc -p .;cmake --build out;cargo test --no-run;docker build .;sh build.sh",
        ),
        (
            Some(Lint),
            "npm run lint;cargo clippy;cargo fmt --check;npx tsc --noEmit;ruff check .;go vet ./...;pnpm typecheck",
        ),
        (
            None,
            "npm install jest;cat test.js;echo npm test;test -f x;/usr/bin/test -f x;npm run test:watch;pytest --version",
        ),
        (
            None,
            "git commit -m 'npm test';cargo fmt;make clean;node server.js;mkdir build;python seed_test_db.py;npm ci;go run .",
        ),
    ];
    for (kind, commands) in kinds {
        for command in commands.split(';') {
            assert_eq!(facts(command).check.map(|run| run.kind), kind, "{command}");
        }
    }
}

#[test]
fn a_check_is_named_without_what_surrounds_it() {
    for (command, name) in [
        ("cd web && CI=1 timeout 60 npm  test 2>&1 | tail -5", "npm test"),
        ("bash -lc 'env A=b cargo test -p \"x\" >out.txt'", "cargo test -p x"),
        ("uv run python -m pytest -k 'a or b' $EXTRA", "pytest -k 'a or b' $EXTRA"),
        ("npm run lint && npm test", "npm run lint && npm test"),
        ("npm run lint; npm test", "npm test"),
    ] {
        let run = facts(command).check.unwrap();
        assert_eq!((run.kind, run.name.as_str()), (Test, name), "{command}");
    }
}

#[test]
fn a_status_is_shown_only_if_the_shell_ends_with_it() {
    let shown = [
        "cd x && npm test 2>&1",
        "npm test && echo ok",
        "set -o pipefail; npm test | tail",
        "set -e\nnpm test\necho done",
        "npm test || exit 1; echo done",
        "npm test; exit $?",
        "(cd x; npm test) > out.log",
        "yes | npm test",
        "npm test # all of them",
    ];
    let hidden = [
        "npm test | tail",
        "cd x && npm test 2>&1 | tail -3 && echo ok",
        "npm test || true",
        "npm test && echo ok || echo failed",
        "npm test; echo done",
        "npm test &",
        "! npm test",
        "true || npm test",
        "if npm test; then echo ok; fi",
        "echo $(npm test)",
        "npm test | cat && npm run lint",
        "set -o pipefail; sh -c 'npm test | tail'",
    ];
    for command in shown.iter().chain(&hidden) {
        assert_eq!(facts(command).check.map(|run| run.shows_status), Some(shown.contains(command)), "{command}");
    }
}

#[test]
fn reading_is_told_from_everything_else() {
    for command in [
        "ls -la | head",
        "cd x && git -C y status 2>/dev/null",
        "sed -n 1,5p a 2>&1",
        "find . | xargs grep x",
        "git branch -a",
    ] {
        assert!(facts(command).only_reads, "{command}");
    }
    for command in [
        "ls > a",
        "sed -i s/a/b/ c",
        "find . -delete",
        "cat $(rm a)",
        "git branch x",
        "git stash",
        "npm test",
        "ls '",
        "",
    ] {
        assert!(!facts(command).only_reads, "{command}");
    }
}

#[test]
fn plain_writes_are_listed() {
    for (command, paths) in [
        ("echo a > x.txt; echo b >> x.txt", "x.txt"),
        ("cd src && cat > a.rs <<'EOF'\nb > c\nEOF", "src/a.rs"),
        ("cat <<EOF | tee -a a b\nx\nEOF", "a b"),
        ("sed -i '' -e s/a/b/ a; sed -i.bak s/a/b/ b; perl -pi -e s/a/b/ c", "a b c"),
        ("cp a b && mv c d/", "b d"),
        ("git apply fix.diff", "."),
        ("patch -p1 < fix.diff", "."),
        ("npm test > /tmp/out 2>/dev/null; make 2>&1 | tee build.log; echo > $(mktemp); sed s/a/b/ c; cp a /tmp", ""),
    ] {
        assert_eq!(facts(command).edited.join(" "), paths, "{command}");
    }
}
