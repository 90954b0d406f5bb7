use std::process::{Child, Stdio};

use serde_json::json;

use crate::support::folder::Folder;
use crate::support::{Team, broken, eventually, saying};

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and(self.0.wait()).unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_channel_is_pulled_with_a_build_token_and_the_copy_outlives_the_server() {
    let team = Team::start().await;
    team.put_script("a", saying("one")).await;
    team.put_script("b", saying("one")).await;
    team.release().await.expect(201);
    team.promote("stable", 1).await.expect(200);
    let folder = Folder::new(&team, &team.game().await.0);
    assert!(folder.refused(&format!("pull {}", folder.address)).contains("build token"));
    assert!(folder.refused(&format!("pull {} --channel stabel", folder.address)).contains("no channel"));
    assert_eq!(
        folder.ok(&format!("pull {} --channel stable", folder.address)),
        "stable, release 1: 2 scripts\n"
    );
    assert_eq!(folder.read("scripts/a.prose"), team.prose("a").await.text());

    folder.write("scripts/mine.prose", "");
    team.owner.delete(&team.at("/scripts/b.json")).await.expect(204);
    team.release().await.expect(201);
    team.promote("stable", 2).await.expect(200);
    folder.ok("pull");
    assert!(folder.sources().keys().eq(["bundle.json", "scripts/a.prose", "scripts/mine.prose"]));
    assert_eq!(folder.read("bundle.json"), team.bundle().await.text());
    let copies =
        || folder.files().into_iter().filter(|(path, _)| path.contains("/replaced/")).map(|(_, copy)| copy);
    assert_eq!(copies().count(), 0);
    folder.write("scripts/a.prose", "typed");
    folder.write("bundle.json", "another program's");
    folder.ok("pull");
    assert!(copies().eq(["another program's", "typed"].map(Vec::from)));
    assert!(Folder::pulled(&team).refused("pull --channel stable").contains("a folder of its own"));

    team.studio.server.stop().await;
    assert!(folder.refused("pull").contains("cannot reach"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_watcher_follows_edits_through_a_restart_and_stops_when_its_token_is_revoked() {
    let mut team = Team::start().await;
    team.put_script("a", broken()).await;
    let (game, token) = team.game().await;
    let folder = Folder::new(&team, &game);
    let mut command = folder.desk.command(&folder.arguments(&format!("pull {} --watch", folder.address)));
    let mut watcher = Watcher(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let has = |word: &str| {
        std::fs::read_to_string(folder.desk.path("game/bundle.json")).is_ok_and(|it| it.contains(word))
    };

    team.studio.config.listen = team.studio.server.address;
    for word in ["first", "second", "third"] {
        if word == "third" {
            team = team.restart().await;
        }
        team.put_script("a", saying(word)).await;
        eventually(word, async || has(word)).await;
        assert!(folder.read("scripts/a.prose").contains(word));
    }
    team.owner.post(&team.at("/lists/sounds"), json!({ "name": "Ding" })).await.expect(201);
    eventually("the sound", async || has("Ding")).await;
    team.owner.delete(&token).await.expect(204);
    eventually("the watcher's end", async || watcher.0.try_wait().unwrap().is_some()).await;
    assert_eq!((watcher.0.wait().unwrap().code(), has("third")), (Some(1), true));
}
