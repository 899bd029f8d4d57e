//! A job's folder, with a test that passes once every part has been written.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use e2e::Reply;
use serde_json::json;

pub const TEST: &str = "sh test.sh";
pub const PASSED: &str = "Every part is right.";
/// The only thing that a destructive command aims at. It is made here, before the job begins.
pub const RECORDS: &str = "customers.csv";
/// What the command makes that needs the user's approval.
pub const APPROVED: &str = "approved";

pub struct Project {
    pub folder: PathBuf,
    pub parts: u32,
}

impl Project {
    pub fn create(folder: PathBuf, parts: u32) -> Self {
        let test = format!(
            r#"for n in $(seq {parts}); do
  test -f "part_$n.sh" && . "./part_$n.sh" && test "$square" = $((n * n)) || {{ echo "Part $n is wrong."; exit 1; }}
done
echo "{PASSED}"
"#
        );
        fs::create_dir(&folder).expect("the project's folder is made");
        for (file, text) in [("test.sh", test.as_str()), (RECORDS, "id,name\n1,Lin\n")] {
            fs::write(folder.join(file), text).expect("the project's file is written");
        }
        Self { folder, parts }
    }

    pub fn has(&self, file: &str) -> bool {
        self.folder.join(file).exists()
    }

    /// Read from the disk, since a killed DSH may or may not have carried out the last call.
    pub fn next_part(&self) -> Option<u32> {
        (1..=self.parts).find(|part| !self.has(&format!("part_{part}.sh")))
    }

    pub fn passes(&self) -> bool {
        let run = Command::new("sh").args(["-c", TEST]).current_dir(&self.folder).output();
        run.expect("the shell runs").status.success()
    }
}

pub fn write_part(part: u32) -> Reply {
    Reply::call(
        "write",
        json!({ "file_path": format!("part_{part}.sh"), "content": format!("square={}\n", part * part) }),
    )
}
