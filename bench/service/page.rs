//! What the editor's page does beside its sync socket: it hears of each compile, and then fetches the hints.

use std::time::Duration;

use futures_util::StreamExt;
use tokio::sync::watch;
use tokio::time::sleep;

use crate::{Load, connect};

/// The page's shortest rest between two rounds of fetching.
const REST: Duration = Duration::from_millis(100);

pub async fn open(load: &Load, project: &str, script: &str) -> anyhow::Result<()> {
    let mut events = connect(load, &format!("{project}/live")).await?;
    let (compiled, mut outdated) = watch::channel(());
    tokio::spawn(async move {
        while let Some(Ok(event)) = events.next().await {
            if event.to_text().is_ok_and(|event| event.contains("\"compiled\"")) {
                compiled.send_replace(());
            }
        }
    });
    let address = format!("{}/problems?script={script}", project.replacen("ws", "http", 1));
    let request = reqwest::Client::new().get(address).bearer_auth(&load.token);
    tokio::spawn(async move {
        while outdated.changed().await.is_ok() {
            let response = request.try_clone().unwrap().send().await.expect("the server stays up");
            response.error_for_status().unwrap().bytes().await.unwrap();
            sleep(REST).await;
        }
    });
    Ok(())
}
