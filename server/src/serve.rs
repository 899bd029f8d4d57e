//! The child process that the shim starts. It lives until its input ends.

use std::fmt;
use std::io::{self, BufRead};
use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use engine::secrets::mask;
use engine::text::for_terminal;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

use crate::host::Host;
use crate::panel::Panel;
use crate::protocol::{self, FromChild, Init, ToChild};
use crate::runtime::Runtime;
use crate::web;

const WORKER_FAILED: i32 = 70;

pub fn run() -> anyhow::Result<()> {
    tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_max_level(Level::INFO)
        .log_internal_errors(false)
        .event_format(Notices)
        .init();
    let mut input = io::stdin().lock();
    let Some(init) = read_init(&mut input)? else { return Ok(()) };

    let tokio =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).max_blocking_threads(4).enable_all().build()?;
    let _entered = tokio.enter();
    // Ctrl-C reaches every process of a console. DSH then closes our input, once it has no more to say.
    tokio.spawn(async { while tokio::signal::ctrl_c().await.is_ok() {} });
    let listener = tokio.block_on(tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)));
    let listener = listener.context("cannot listen on a loopback port")?;
    let host = Host::new(io::stdout());
    host.send(FromChild::Ready { protocol: protocol::VERSION, port: listener.local_addr()?.port() });

    // The shim starts another child, and repeats to it what this one has not settled.
    let runtime = Runtime::start(&init, host, || std::process::exit(WORKER_FAILED));
    let router = web::router(Arc::new(Panel::new(runtime.clone())), runtime.changes(), init.secret);
    tokio.spawn(axum::serve(axum::serve::ListenerExt::tap_io(listener, no_delay), router).into_future());

    while let Some(line) = protocol::read(&mut input)? {
        match line {
            Ok(message) => runtime.receive(message),
            Err(bad) => tracing::warn!("skipped: {bad}"),
        }
    }
    tokio.block_on(runtime.finish());
    // Shutting Tokio down would pull its timers from under the worker's thread, which would panic.
    std::process::exit(0)
}

/// The feed sends small pieces, which must not wait for each other's acknowledgement.
fn no_delay(stream: &mut tokio::net::TcpStream) {
    _ = stream.set_nodelay(true);
}

fn read_init(input: &mut impl BufRead) -> anyhow::Result<Option<Init>> {
    let Some(line) = protocol::read(input)? else { return Ok(None) };
    let ToChild::Init(init) = line? else { bail!("the host's first line must be `init`") };
    ensure!(
        init.protocol == protocol::VERSION,
        "the plugin speaks protocol {} and its binary {}; restart DSH, or run `dsh-stall-guard install` again",
        init.protocol,
        protocol::VERSION
    );
    Ok(Some(init))
}

/// The log shares DSH's terminal, so each line names the guard, and none can carry an escape sequence.
struct Notices;

impl<S, N> FormatEvent<S, N> for Notices
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut writer: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        writeln!(writer, "[stall-guard] {}", for_terminal(&mask(&message)))
    }
}
