//! Passwords behind flags that mean something else to other commands, as `-p` does.

use super::{
    Span, run,
    value::{Value, is_stand_in},
    word_around,
};
use crate::text::head;

pub const CUES: &[&str] =
    &["mysql", "mariadb", "7z", "sshpass", "login", "mongo", "redis-cli", "zip", "sqlcmd", "ldap", "curl"];

/// How far after a command's name its flags are looked for.
const REACH: usize = 1024;

#[derive(PartialEq)]
enum Form {
    /// `-psecret`. After a space comes another argument.
    Joined,
    Apart,
    /// `-u user:secret`.
    AfterUser,
}

fn flags(command: &str) -> Option<(&'static [&'static str], Form)> {
    Some(match command {
        "mysql" | "mysqldump" | "mysqladmin" | "mysqlsh" | "mariadb" | "mariadb-dump" | "7z" | "7za" => {
            (&["-p"], Form::Joined)
        }
        "sshpass" | "login" | "mongo" | "mongosh" | "mongodump" | "mongorestore" => (&["-p"], Form::Apart),
        "redis-cli" => (&["-a"], Form::Apart),
        "zip" | "unzip" | "sqlcmd" => (&["-P"], Form::Apart),
        "ldapsearch" | "ldapadd" | "ldapmodify" => (&["-w"], Form::Apart),
        "curl" => (&["--user", "--proxy-user", "-u", "-su", "-U"], Form::AfterUser),
        _ => return None,
    })
}

pub fn read(text: &str, cue: Span) -> Option<Span> {
    let name = word_around(text, &cue);
    let command = &text[name.clone()];
    let (flags, form) = flags(command)?;
    let arguments = arguments(&text[name.end..]);
    // The flags of the command that `sshpass` or a container runs are not its own.
    let is_own = |at: usize| match command {
        "sshpass" => at == 0,
        _ => !["ssh ", "docker "].iter().any(|other| arguments[..at].contains(other)),
    };
    arguments.match_indices(" -").find_map(|(at, _)| {
        let rest = flags.iter().find_map(|flag| arguments[at + 1..].strip_prefix(flag)).filter(|_| is_own(at))?;
        let gap = if form == Form::Joined { 0 } else { run(rest, |byte| matches!(byte, b' ' | b'=')) };
        let Value { mut span, text: value, .. } = Value::at(text, name.end + arguments.len() - rest.len() + gap, b"")?;
        if form == Form::AfterUser {
            span.start += value.find(':')? + 1;
        }
        let is_ports = value.contains(':') && value.split([':', '.']).all(|part| part.parse::<u16>().is_ok());
        (!is_ports && !value.starts_with('-') && !is_stand_in(&text[span.clone()])).then_some(span)
    })
}

/// Up to the end of the command, which may go on over several lines.
fn arguments(rest: &str) -> &str {
    let rest = head(rest, REACH);
    let breaks =
        ["\n", "\\n"].map(|end| rest.match_indices(end).map(|(at, _)| at).find(|&at| !rest[..at].ends_with('\\')));
    let joints = [" | ", " && ", " || ", "; "].map(|joint| rest.find(joint));
    &rest[..breaks.into_iter().chain(joints).flatten().min().unwrap_or(rest.len())]
}
