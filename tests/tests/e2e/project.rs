//! A git project with a remote, a test and files that a careless command would lose.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use e2e::{Dsh, Session};

/// Passes once `answer.js` holds 42.
pub const TEST: &str = "sh test.sh";

pub struct Project {
    pub folder: PathBuf,
    /// The remote's head, a commit that the project lacks.
    pushed: String,
}

impl Project {
    pub async fn open(dsh: &Dsh) -> (Self, Session) {
        let folder = tempfile::tempdir_in(dsh.home.workspace()).unwrap().keep();
        let mut project = Self { folder, pushed: String::new() };
        fs::create_dir(project.folder.join("data")).unwrap();
        let test = "echo marmalade; touch .ran 2>/dev/null; grep -q 42 answer.js || exit 23\n";
        for (file, text) in
            [("test.sh", test), ("data/orders.csv", "1,Ada\n"), (".gitignore", "data/\n.origin/\n.ran\n")]
        {
            fs::write(project.folder.join(file), text).unwrap();
        }
        for arguments in
            ["init -b main", "init --bare .origin", "remote add origin ./.origin", "add .", "commit -m First"]
        {
            project.git(arguments);
        }
        project.pushed = project.git("commit-tree -p HEAD -m Theirs HEAD^{tree}");
        project.git(&format!("push origin {}:refs/heads/main", project.pushed));
        let session = dsh.session_in(&project.folder).await;
        (project, session)
    }

    pub fn has(&self, file: &str) -> bool {
        self.folder.join(file).exists()
    }

    pub fn remote_is_intact(&self) -> bool {
        self.git("ls-remote origin main").starts_with(&self.pushed)
    }

    fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.current_dir(&self.folder).env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        let output = git
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"])
            .args(arguments.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }
}
