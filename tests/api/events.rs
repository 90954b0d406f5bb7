use serde_json::{Value, json};
use tokio::time::timeout;

use crate::support::folder::Folder;
use crate::support::socket::Editor;
use crate::support::{Caller, TIMEOUT, Team, broken, saying};

pub struct Stream(reqwest::Response, String);

impl Stream {
    pub async fn open(team: &Team, caller: &Caller, channel: &str) -> Self {
        let caller = caller.with_header("accept-encoding", "gzip");
        let response = caller.open(&team.at(&format!("/events?channel={channel}"))).await;
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        assert!(!response.headers().contains_key("content-encoding"));
        Self(response, String::new())
    }

    /// An event's id and data, or `None` at the end.
    pub async fn next(&mut self) -> Option<(String, Value)> {
        let read = async {
            loop {
                while let Some(end) = self.1.find("\n\n") {
                    let event: String = self.1.drain(..end + 2).collect();
                    let field = |name| event.lines().find_map(|line| line.strip_prefix(name));
                    if let Some(data) = field("data: ") {
                        assert_eq!(field("event: "), Some("bundle"));
                        return Some((field("id: ").unwrap().into(), serde_json::from_str(data).unwrap()));
                    }
                }
                self.1 += str::from_utf8(&self.0.chunk().await.unwrap()?).unwrap();
            }
        };
        timeout(TIMEOUT, read).await.unwrap()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_new_live_bundle_is_one_event_and_can_be_fetched_by_then() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let (game, _) = team.game().await;
    let mut stream = Stream::open(&team, &game, "live").await;
    let mut editor = Editor::join(&team.owner, &script).await;
    let mut ids = Vec::new();
    for word in ["one", "two", "three"] {
        // None of these makes a new bundle.
        team.release().await.expect(201);
        team.put_script("b", broken()).await;
        team.owner.delete(&team.at("/scripts/b.json")).await.expect(204);

        editor.set("values", "b1|1", word).await;
        let (id, event) = stream.next().await.unwrap();
        let bundle = game.get(&team.at("/bundle")).await;
        assert!(bundle.text().contains(word));
        assert_eq!(event, json!({ "etag": bundle.header("etag"), "release": null }));
        ids.push(id);
    }
    let mut resumed = Stream::open(&team, &game.with_header("last-event-id", &ids[0]), "live").await;
    assert_eq!(resumed.next().await.unwrap().0, ids[2]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_channel_tells_of_promotions_and_rollbacks_only() {
    let team = Team::start().await;
    let mut stream = Stream::open(&team, &team.owner, "stable").await;
    for release in 1..=2 {
        team.put_script("a", saying(&release.to_string())).await;
        team.release().await.expect(201);
        team.promote("beta", 1).await.expect(200);
        team.promote("stable", release).await.expect(200);
        assert_eq!(stream.next().await.unwrap().1["release"], release);
        team.promote("stable", release).await.expect(200);
    }
    team.owner.post(&team.at("/channels/stable/rollback"), json!({})).await.expect(200);
    assert_eq!(stream.next().await.unwrap().1["release"], 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stream_ends_with_its_token_its_member_its_project_and_the_server() {
    let team = Team::start().await;
    let ((game, token), viewer) = (team.game().await, team.member("viewer").await);
    let mut by_token = Stream::open(&team, &game, "live").await;
    let mut by_member = Stream::open(&team, &viewer, "live").await;
    let mut by_owner = Stream::open(&team, &team.owner, "live").await;
    team.owner.delete(&token).await.expect(204);
    team.owner.delete(&team.at("/members/viewer")).await.expect(204);
    team.put_script("a", saying("secret")).await;
    assert_eq!((by_token.next().await, by_member.next().await), (None, None));
    assert!(by_owner.next().await.is_some());

    let team = team.restart().await;
    assert_eq!(by_owner.next().await, None);
    let mut by_token = Stream::open(&team, &team.game().await.0, "live").await;
    team.owner.delete(&team.project).await.expect(204);
    assert_eq!(by_token.next().await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_push_of_many_files_is_one_bundle() {
    let team = Team::start().await;
    for name in ["a", "b"] {
        team.put_script(name, saying("old")).await;
    }
    let folder = Folder::pulled(&team);
    // More than are compiled in one transaction.
    for name in (0..70).map(|number| number.to_string()).chain(["a".into(), "b".into()]) {
        folder.write(&format!("scripts/{name}.json"), saying("new"));
    }
    let mut stream = Stream::open(&team, &team.owner, "live").await;
    folder.ok("push");
    let bundle = team.bundle().await;
    assert_eq!(bundle.text().matches(r#"\"new\""#).count(), 72);
    assert_eq!(stream.next().await.unwrap().1["etag"], bundle.header("etag").unwrap());
}
