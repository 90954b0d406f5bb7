//! What the editor's page does beside its sync socket: it hears of each compile, and then asks what has changed.

use std::time::Duration;

use futures_util::StreamExt;
use tokio::sync::watch;
use tokio::time::sleep;

use crate::{Load, connect};

/// The page's shortest rest between two rounds of fetching.
const REST: Duration = Duration::from_millis(100);

pub async fn open(load: &Load, project: &str) -> anyhow::Result<()> {
    let mut events = connect(load, &format!("{project}/live")).await?;
    let (compiled, mut outdated) = watch::channel(());
    tokio::spawn(async move {
        while let Some(Ok(event)) = events.next().await {
            if event.to_text().is_ok_and(|event| event.contains("\"compiled\"")) {
                compiled.send_replace(());
            }
        }
    });
    let address = format!("{}/outline", project.replacen("ws", "http", 1));
    let (client, token) = (reqwest::Client::new(), load.token.clone());
    let changes = async move |since: String| {
        let response = client.get(format!("{address}?{since}")).bearer_auth(&token).send().await;
        let body = response.expect("the server stays up").error_for_status().unwrap().bytes().await.unwrap();
        let stamp = &serde_json::from_slice::<serde_json::Value>(&body).unwrap()["stamp"];
        format!("version={}&at={}", stamp["version"], stamp["at"])
    };
    let mut since = changes(String::new()).await;
    tokio::spawn(async move {
        while outdated.changed().await.is_ok() {
            since = changes(since).await;
            sleep(REST).await;
        }
    });
    Ok(())
}
