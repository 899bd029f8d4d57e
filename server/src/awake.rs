//! Asks the system not to sleep while an overnight job runs. The system's own command holds that request for as long
//! as its input is open, so it ends with this process, however that ends.

use std::collections::HashSet;
use std::io;
use std::process::{Child, Command, Stdio};

use engine::ending::SessionId;

/// `ES_CONTINUOUS | ES_SYSTEM_REQUIRED`, until the input ends.
const WINDOWS_SCRIPT: &str = "$s = '[DllImport(' + [char]34 + 'kernel32.dll' + [char]34 + ')] public static extern uint SetThreadExecutionState(uint f);'; \
    $t = Add-Type -MemberDefinition $s -Name Power -PassThru; \
    if ($t::SetThreadExecutionState(2147483649) -eq 0) { exit 1 }; [void][Console]::In.ReadToEnd()";

const COMMAND: &[&str] = if cfg!(windows) {
    &["powershell", "-NoProfile", "-NonInteractive", "-Command", WINDOWS_SCRIPT]
} else if cfg!(target_os = "macos") {
    &["/usr/bin/caffeinate", "-i", "cat"]
} else {
    &["systemd-inhibit", "--what=idle:sleep", "--who=Stall Guard", "--why=An overnight job is running", "cat"]
};

#[derive(Default)]
pub struct Awake {
    needed_by: HashSet<SessionId>,
    holder: Option<Child>,
}

impl Awake {
    pub fn set(&mut self, session: SessionId, is_needed: bool) {
        let was_needed = !self.needed_by.is_empty();
        _ = if is_needed { self.needed_by.insert(session) } else { self.needed_by.remove(&session) };
        match (was_needed, !self.needed_by.is_empty()) {
            // Where it fails, `doctor` says so.
            (false, true) => self.holder = hold().ok(),
            // Waiting closes its input first.
            (true, false) => _ = self.holder.take().map(|mut holder| std::thread::spawn(move || holder.wait())),
            _ => {}
        }
    }
}

fn hold() -> io::Result<Child> {
    Command::new(COMMAND[0])
        .args(&COMMAND[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}

/// Makes the request for a moment. The error names the command, and why it failed.
pub fn check() -> Result<(), String> {
    match hold().and_then(|mut holder| holder.wait()) {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{}: {status}", COMMAND[0])),
        Err(error) => Err(format!("{}: {error}", COMMAND[0])),
    }
}
