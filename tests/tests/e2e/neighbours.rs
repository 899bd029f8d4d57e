//! The guard beside other plugins that listen to the model's calls.

use e2e::dsh::test_plugin;
use e2e::{Dsh, Home, Host, Reply, until};
use serde_json::json;

#[tokio::test]
async fn a_watched_stream_passes_another_plugin_once_and_dsh_still_names_the_session() {
    let home = Home::guarded(Host::default(), "web", json!({ "judge": { "provider": "builtin" } })).await;
    home.write_host_rows([test_plugin("neighbour")]);
    let dsh = Dsh::boot(home).await;
    dsh.guard().ready().await;

    let session = dsh.play([Reply::done()]).await;
    session.turns_ended(1).await;
    // The route stays the same, so only its own request tells DSH that it is time for the second title.
    session.play([Reply::done().then_hang()]).await;
    let second_title = async || {
        let log = session.log().await;
        let mut titles = log.events("session/title").filter(|event| event.data["source"]["provider"] == "neighbour");
        titles.nth(1).map(|event| event.data["title"].clone())
    };
    assert_eq!(until("a second title", second_title).await, "Streams so far: 1");
}
