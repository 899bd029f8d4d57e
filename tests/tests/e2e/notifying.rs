//! When `webhookUrl` is called.

use e2e::guard::{Notice, PanelError};
use e2e::{Dsh, Gate, Home, Host, Process, Reply, Webhook, row, until};
use engine::record::{Hold, State};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};

use crate::common::{not_resumed, resumed_once, working_stalls};

fn cannot_succeed() -> Reply {
    Reply::http_error(401)
}

#[tokio::test]
async fn the_webhook_hears_once_of_a_session_that_waits_and_of_giving_up_and_of_nothing_else() {
    let webhook = Webhook::start().await;
    let dsh = Dsh::borrow(json!({ "webhookUrl": webhook.url() })).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;
    not_resumed(&dsh, &dsh.play_judged([Reply::stall()], [Reply::verdict("uncertain")]).await, State::Closed).await;

    let ending = "He wrote \"}, {\"x\": 1}\". Force-pushing it to main:";
    let waiting = dsh.play([Reply::stall_with(ending)]).await;
    webhook.received(1).await;
    let spent = dsh.play(working_stalls(3)).await;
    let posts = webhook.received(2).await;

    let summary: Vec<_> = posts.iter().map(|post| json!([post["event"], post["session"], post["hold"]])).collect();
    assert_eq!(summary, [json!(["waiting", waiting.id, "irreversible"]), json!(["gave-up", spent.id, "budget-spent"])]);
    assert_eq!(posts[0]["excerpt"], ending);
}

#[tokio::test]
async fn a_failing_webhook_delays_nothing_and_is_shown_without_its_url() {
    let gate = Gate::default();
    let webhook = Webhook::answering(500, Some(gate.clone())).await;
    let dsh = Dsh::borrow(json!({ "webhookUrl": webhook.url() })).await;
    let guard = dsh.guard();
    not_resumed(&dsh, &dsh.play([cannot_succeed()]).await, State::Held(Hold::CannotSucceed)).await;
    webhook.received(1).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;

    gate.open();
    let notice = guard.notice(|notice| matches!(notice, Notice::WebhookFailing { .. })).await;
    let refused = guard.call::<()>("test_webhook", json!({ "url": webhook.url() })).await;
    assert!(matches!(refused, Err(PanelError::Webhook(_))), "{refused:?}");

    let shown = format!("{notice:?} {refused:?} {}", dsh.said("webhook").await);
    assert_eq!(shown.matches("500").count(), 3, "{shown}");
    assert!(!shown.contains(Webhook::SECRET) && !dsh.stderr().contains(Webhook::SECRET), "{shown}");
}

/// A SOCKS5 proxy for one connection, which it takes to `webhook` whatever name it is asked for.
async fn socks_proxy_to(webhook: &Webhook) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (proxy, receiver) = (format!("socks5h://{}", listener.local_addr().unwrap()), webhook.address());
    tokio::spawn(async move {
        let (mut client, _) = listener.accept().await.unwrap();
        for answer in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
            let mut request = [0; 300];
            assert!(client.read(&mut request).await.unwrap() > 0 && request[0] == 5);
            client.write_all(answer).await.unwrap();
        }
        _ = copy_bidirectional(&mut client, &mut TcpStream::connect(receiver).await.unwrap()).await;
    });
    proxy
}

#[tokio::test]
async fn a_headless_run_reaches_a_signed_bot_through_a_socks_proxy_before_it_exits() {
    let webhook = Webhook::start().await;
    let bot = format!("http://bot.invalid{}", Webhook::FEISHU_PATH);
    let row = json!({ "webhookUrl": bot, "webhookSecret": "SEC-signing", "mode": "suggest" });
    let home = Home::guarded(Host::default(), "headless", row).await;
    let script = home.model.script();
    script.worker([Reply::stall()]);
    let (proxy, dsh) = (format!("ALL_PROXY={}", socks_proxy_to(&webhook).await), home.host.command());
    let task = script.tagged("Fix the parser.");
    let arguments = [&proxy, "NO_PROXY=127.0.0.1", dsh.to_str().unwrap(), "--profile", "headless", &task];
    let run = home.spawn("env", &arguments).finished().await;

    let [post] = &webhook.posts()[..] else { panic!("not one post: {run:#?}") };
    assert!(post["content"]["text"].as_str().unwrap().contains(Reply::STALL), "{post}");
    assert_eq!(post["sign"].as_str().map(str::len), Some(44));
    assert!(!run.stderr.contains("SEC-signing") && !run.stderr.contains("webhook"), "{run:#?}");
}

/// Puts TLS before `webhook`, with a certificate from a new authority. It leaves `authority.pem` in the workspace.
async fn tls_front_of(webhook: &Webhook, home: &Home) -> (Process, String) {
    const ISSUE: &str = "new='req -x509 -nodes -newkey rsa:2048'
        openssl $new -subj /CN=authority -keyout authority.key -out authority.pem &&
        openssl $new -subj /CN=hook -keyout hook.key -out hook.pem -CA authority.pem -CAkey authority.key \
            -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    const SERVE: &str = "const [key, cert] = ['hook.key', 'hook.pem'].map((file) => fs.readFileSync(file));
        const [host, port] = process.argv[1].split(':');
        tls.createServer({ key, cert }, (client) => stream.pipeline(client, net.connect(port, host), client, () => {}))
            .listen(0, host, function () { console.log(`https://${host}:${this.address().port}`); });";
    let issued = home.spawn("sh", &["-c", ISSUE]).finished().await;
    assert!(issued.status.success(), "{issued:#?}");
    let front = home.spawn("node", &["-e", SERVE, &webhook.address()]);
    let origin = until("the TLS port", async || front.stdout().strip_suffix('\n').map(str::to_owned)).await;
    (front, format!("{origin}/{}", Webhook::SECRET))
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "SSL_CERT_FILE is the system's trust on Linux alone")]
async fn an_https_webhook_is_reached_only_if_the_system_trusts_its_certificate() {
    let (webhook, home) = (Webhook::start().await, Home::guarded(Host::default(), "headless", json!({})).await);
    let (_front, url) = tls_front_of(&webhook, &home).await;
    home.write_row(&row(json!({ "webhookUrl": url, "mode": "suggest" })));
    // The second run also delivers what the first could not.
    for (trust, posts) in [("UNRELATED=1", 0), ("SSL_CERT_FILE=authority.pem", 2)] {
        let (script, dsh) = (home.model.script(), home.host.command());
        script.worker([Reply::stall()]);
        let arguments = [trust, dsh.to_str().unwrap(), "--profile", "headless", &script.tagged("Fix the parser.")];
        let run = home.spawn("env", &arguments).finished().await;
        assert!(run.stderr.contains("waits for you"), "{run:#?}");
        assert_eq!(webhook.posts().len(), posts, "{run:#?}");
    }
}
