//! What Linux says that a process uses.

use std::fs;

pub fn resident_mib(pid: u32) -> f64 {
    status_field(&read(pid, "status"), "VmRSS:") / 1024.0
}

pub fn peak_resident_mib(pid: u32) -> f64 {
    status_field(&read(pid, "status"), "VmHWM:") / 1024.0
}

/// `None` once a child has exited and is waiting to be reaped.
pub fn peak_resident_mib_while_running(pid: u32) -> Option<f64> {
    let status = read(pid, "status");
    status.contains("VmHWM:").then(|| status_field(&status, "VmHWM:") / 1024.0)
}

/// User and system time, in clock ticks.
pub fn cpu_ticks(pid: u32) -> f64 {
    let stat = read(pid, "stat");
    let after_name = stat.rsplit_once(')').expect("the program's name").1;
    after_name.split_whitespace().skip(11).take(2).map(|ticks| ticks.parse::<f64>().expect("a count")).sum()
}

/// The time that the first thread has spent on a processor.
pub fn main_thread_millis(pid: u32) -> f64 {
    let nanos = read(pid, "schedstat").split_whitespace().next().and_then(|nanos| nanos.parse::<f64>().ok());
    nanos.expect("a count of nanoseconds") / 1e6
}

/// Whether the first thread is waiting for something to do.
pub fn is_asleep(pid: u32) -> bool {
    read(pid, "stat").rsplit_once(')').is_some_and(|(_, after_name)| after_name.starts_with(" S"))
}

/// How often the live threads have gone to sleep, and so how often they were woken.
pub fn wake_ups(pid: u32) -> f64 {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).expect("the process is running").flatten();
    let statuses = threads.filter_map(|thread| fs::read_to_string(thread.path().join("status")).ok());
    statuses.map(|status| status_field(&status, "voluntary_ctxt_switches:")).sum()
}

fn read(pid: u32, file: &str) -> String {
    fs::read_to_string(format!("/proc/{pid}/{file}")).expect("the process is running")
}

fn status_field(status: &str, name: &str) -> f64 {
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok());
    value.unwrap_or_else(|| panic!("the process's status has no {name}"))
}
