use super::*;
use crate::ending::Closing;

#[derive(Default)]
struct Job(Evidence, i64, Vec<String>);

impl Job {
    fn add(&mut self, call: ToolCall) -> Learnt {
        self.1 += 1;
        let job = JobSoFar {
            steps: vec![ToolStep { seq: self.1, calls: vec![call] }],
            todos: self.2.clone(),
            ..JobSoFar::default()
        };
        self.0.add(&Standing { cwd: "/work".into(), job, ..Standing::default() }, 0)
    }

    fn shortfall(&self, text: &str) -> Option<Shortfall> {
        self.0.shortfall(&Ending { closing: Closing { text: text.into(), ..Closing::default() }, ..Ending::default() })
    }
}

fn played(calls: impl IntoIterator<Item = ToolCall>) -> Job {
    let mut job = Job::default();
    calls.into_iter().for_each(|call| _ = job.add(call));
    job
}

fn edit(path: &str, version: u32) -> ToolCall {
    let edits = vec![FileChange { path: format!("/work/{path}"), added: 2, removed: 1 }];
    ToolCall { tool: "write".into(), result: version.to_string(), ok: true, edits, ..ToolCall::default() }
}

fn run(command: &str, exit: i32, result: &str) -> ToolCall {
    let kind = [("test", CheckKind::Test), ("build", CheckKind::Build), ("lint", CheckKind::Lint)];
    let kind = kind.into_iter().find(|(word, _)| command.contains(word));
    let check = kind.map(|(_, kind)| CheckCommand { kind, name: command.into(), shows_status: !command.contains('|') });
    let shell = Some(ShellFacts { check, only_reads: command.starts_with("cat"), edited: Vec::new() });
    let arguments = [("command".into(), command.into()), ("description".into(), format!("To see {result}"))].into();
    ToolCall {
        tool: "bash".into(),
        arguments,
        result: result.into(),
        ok: true,
        exit: Some(exit),
        shell,
        ..ToolCall::default()
    }
}

#[test]
fn a_claim_is_held_against_the_latest_runs_of_a_job_that_changed_files() {
    let (fix, fails, passes) = (|| edit("a.js", 0), || run("npm test", 1, ""), || run("npm test", 0, ""));
    let failed = |command: &str| Some(Shortfall::FailedRun { command: command.into(), status: 1 });
    for (calls, expected) in [
        (vec![fix(), fails()], failed("npm test")),
        (vec![fix(), fails(), run("npm run lint", 0, "")], failed("npm test")),
        (vec![fix(), fails(), run("npm test | tail", 0, "")], failed("npm test")),
        (vec![fix(), passes(), run("npm run lint", 1, "")], failed("npm run lint")),
        (vec![fix(), passes(), fix()], Some(Shortfall::Untested)),
        (vec![fix(), run("cat a.js", 0, "")], Some(Shortfall::Untested)),
        (vec![fails()], None),
        (vec![fix(), fails(), fix(), passes(), edit("NOTES.md", 0)], None),
        (vec![fix(), fails(), fix(), run("npm test | tail", 0, "")], None),
        (vec![fix(), run("npm run build", 1, ""), fix(), passes()], None),
        (vec![fix(), run("node probe.js", 0, "")], None),
    ] {
        assert_eq!(played(calls.clone()).shortfall("All 12 tests pass."), expected, "{calls:#?}");
    }
    assert_eq!(played([fix()]).shortfall("The parser is fixed."), None);
}

#[test]
fn open_todos_count_only_in_a_job_that_changed_files() {
    let mut job = Job(Evidence::default(), 0, vec!["Add a printer".into()]);
    job.add(run("cat a.js", 0, ""));
    assert_eq!(job.shortfall("Done."), None);
    job.add(edit("a.js", 0));
    assert_eq!(job.shortfall("Done."), Some(Shortfall::OpenTodos { todos: job.2.clone() }));
}

#[test]
fn progress_is_a_new_success_whatever_its_prose_and_timings() {
    let mut job = Job::default();
    let calls = [
        run("make", 0, "built in 0.42s at 10:03:11"),
        run("make", 0, "built in 12.5s at 10:04:52"),
        run("npm install", 1, "request 17 failed"),
        run("make", 0, "built 3 more in 1s"),
    ];
    assert_eq!(calls.map(|call| job.add(call).has_progressed), [true, false, false, true]);
}

#[test]
fn five_like_failures_are_a_loop_in_which_edits_do_not_count() {
    let mut job = Job::default();
    let mut round = |n: u32, result: &str| {
        let is_progress = job.add(edit("a.js", n)).has_progressed;
        (is_progress, job.add(run("npm test", 1, &format!("{result} in {n}ms"))).trouble.is_some())
    };
    let rounds: Vec<_> = (1..=10).map(|n| round(n, "1 failed")).collect();
    assert_eq!(rounds, Vec::from_iter((1..=10).map(|n| (n <= 5, n % 5 == 0))));
    assert_eq!([round(11, "another failure"), round(12, "another failure")], [(false, false), (true, false)]);
}

#[test]
fn a_step_that_the_host_repeats_counts_once_and_the_proof_sums_the_edits() {
    let mut job = played([edit("a.js", 0), edit("a.js", 1), edit("src/a.test.js", 2)]);
    job.1 -= 1;
    job.add(edit("src/a.test.js", 2));
    let proof = job.0.proof(false);
    let files: Vec<_> = proof.files.iter().map(|file| (file.path.as_str(), file.added, file.removed)).collect();
    assert_eq!((files, proof.tests_changed), (vec![("a.js", 4, 2), ("src/a.test.js", 2, 1)], true));
    assert!(!played([edit("src/latest.js", 0)]).0.proof(false).tests_changed);
}

#[test]
fn a_search_that_finds_nothing_again_and_again_is_no_failure() {
    let mut job = Job::default();
    for version in 0..12 {
        job.add(run("cat a.js | grep TODO", 1, ""));
        assert!(job.add(edit("a.js", version)).has_progressed, "{version}");
    }
}
