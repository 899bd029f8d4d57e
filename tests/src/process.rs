//! Programs that never outlive the test that started them.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::net::SocketAddrV4;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

pub use nix::sys::signal::Signal;
use nix::sys::signal::{kill, killpg};
use nix::unistd::Pid;

use crate::wait::until;

/// Leaves a watcher that kills the process group once our end of stdin closes, which covers a test run that is
/// itself killed, and then becomes the program.
const WATCHED: &str = r#"exec 3<&0; ( (read -r _ <&3; kill -KILL 0) & ); exec "$@" </dev/null 3<&-"#;

/// A program in a process group of its own. Dropping it kills the whole group.
pub struct Process {
    child: Mutex<Child>,
    pid: u32,
    stdout: File,
    stderr: File,
    stderr_start: AtomicU64,
}

/// What a program that ran to its end left behind.
#[derive(Debug)]
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Process {
    /// Starts `program`, after `prepare` has set its arguments, environment and folder.
    pub fn spawn(program: impl AsRef<OsStr>, prepare: impl FnOnce(&mut Command)) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().expect("a file for the output"));
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WATCHED, "sh"]).arg(program);
        prepare(&mut command);
        let child = command
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(stdout.try_clone().expect("stdout's file"))
            .stderr(stderr.try_clone().expect("stderr's file"))
            .spawn()
            .expect("the program starts");
        Self { pid: child.id(), child: Mutex::new(child), stdout, stderr, stderr_start: AtomicU64::new(0) }
    }

    pub fn pid(&self) -> u32 {
        self.pid
    }

    pub fn stdout(&self) -> String {
        text_from(&self.stdout, 0)
    }

    pub fn stderr(&self) -> String {
        text_from(&self.stderr, self.stderr_start.load(Ordering::Relaxed))
    }

    /// Leaves what has been written so far out of [`Self::stderr`].
    pub fn forget_stderr(&self) {
        self.stderr_start.store(length(&self.stderr), Ordering::Relaxed);
    }

    /// `None` while it runs.
    pub fn exit_status(&self) -> Option<ExitStatus> {
        self.child.lock().unwrap().try_wait().expect("the program's status")
    }

    pub async fn finished(&self) -> Finished {
        let status = until("the program to exit", async || self.exit_status()).await;
        Finished { status, stdout: self.stdout(), stderr: self.stderr() }
    }

    /// The id of a live direct child that runs the program `name`.
    pub fn child_named(&self, name: &str) -> Option<u32> {
        let pids = fs::read_dir("/proc").ok()?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        pids.filter(|&pid| Stat::of_live(pid).is_some_and(|stat| stat.parent == self.pid && stat.name == name)).max()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The watcher keeps the group alive until now, so its id cannot have passed to another process.
        let _ = killpg(Pid::from_raw(self.pid.cast_signed()), Signal::SIGKILL);
        if let Ok(child) = self.child.get_mut() {
            let _ = child.wait();
        }
    }
}

/// Deletes a folder once this process has gone, for an owner that lives in a static and so is never dropped.
pub(crate) fn remove_at_exit(folder: &Path) {
    // The pause lets the programs that write to the folder be killed first.
    let mut remover = Command::new("/bin/sh");
    remover.args(["-c", r#"read -r _; sleep 1; rm -rf "$0""#]).arg(folder).process_group(0);
    let remover = remover.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    std::mem::forget(remover.expect("the shell starts"));
}

/// Signals one process, and not its children.
pub fn signal(pid: u32, signal: Signal) {
    kill(Pid::from_raw(pid.cast_signed()), signal).expect("the process exists");
}

pub fn is_alive(pid: u32) -> bool {
    Stat::of_live(pid).is_some()
}

/// The IPv4 addresses on which a process accepts connections.
pub fn listening_on(pid: u32) -> Vec<SocketAddrV4> {
    const LISTENING: &str = "0A";
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).expect("the process exists");
    let open: Vec<_> = descriptors.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok()).collect();
    let address_in = |line: &str| {
        let columns: Vec<_> = line.split_whitespace().collect();
        let is_ours = columns[3] == LISTENING && open.contains(&format!("socket:[{}]", columns[9]).into());
        let (ip, port) = columns[1].split_once(':').filter(|_| is_ours)?;
        let ip = u32::from_str_radix(ip, 16).ok()?.to_ne_bytes();
        Some(SocketAddrV4::new(ip.into(), u16::from_str_radix(port, 16).ok()?))
    };
    fs::read_to_string("/proc/net/tcp").expect("the table of sockets").lines().filter_map(address_in).collect()
}

struct Stat {
    name: String,
    parent: u32,
}

impl Stat {
    fn of_live(pid: u32) -> Option<Self> {
        let line = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let (name, rest) = line.split_once('(')?.1.rsplit_once(')')?;
        let mut fields = rest.split_whitespace();
        fields.next().filter(|&state| state != "Z")?;
        Some(Self { name: name.to_owned(), parent: fields.next()?.parse().ok()? })
    }
}

fn length(file: &File) -> u64 {
    file.metadata().expect("the output's length").len()
}

fn text_from(file: &File, start: u64) -> String {
    let mut bytes = vec![0; (length(file) - start) as usize];
    file.read_exact_at(&mut bytes, start).expect("the program's output");
    String::from_utf8_lossy(&bytes).into_owned()
}
