use reqwest::Method;
use serde_json::json;

use crate::support::folder::Folder;
use crate::support::media::{GIF, WAV, sample};
use crate::support::{Caller, Team, saying};

fn category(name: &str) -> String {
    format!("// Ours.\n{}", json!({ "category": { "id": "game", "name": name }, "blocks": {} }))
}

async fn upload(team: &Team, shelf: &str, content: &str) {
    team.owner.send(Method::POST, &team.at(&format!("/uploads/{shelf}?name=Dot")), content).await.expect(201);
}

/// A project with a file of each kind.
async fn team() -> Team {
    let team = Team::start().await;
    team.put_script("a", saying("hi")).await;
    let folder = Folder::pulled(&team);
    folder.write("blocks/game.json", category("First"));
    folder.write("host.json", r#"{ "functions": ["say", "count"] }"#);
    folder.write("text/level.stuck", "R > 1;\n");
    folder.write("scenes/one.json", r#"{ "objects": [{ "prefab": "coin", "scripts": ["a"] }] }"#);
    folder.write("prefabs.json", r#"{ "coin": { "scripts": ["a"] } }"#);
    for (list, name) in [("scenes", "one"), ("prefabs", "coin")] {
        team.owner.post(&team.at(&format!("/lists/{list}")), json!({ "name": name })).await.expect(201);
    }
    folder.ok("push");
    upload(&team, "images", GIF).await;
    upload(&team, "sounds", WAV).await;
    team
}

/// Restores each file that is listed now, and returns their paths in order.
async fn restore_all(caller: &Caller, project: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for file in caller.get(&format!("{project}/earlier-files")).await.json().as_array().unwrap() {
        let restore = format!("{project}/earlier-files/{}/restore", file["id"].as_str().unwrap());
        caller.post(&restore, json!({})).await.expect(204);
        caller.post(&restore, json!({})).await.expect(404);
        paths.push(file["path"].as_str().unwrap().to_owned());
    }
    paths.sort();
    paths
}

const OF_THE_PAGES: [&str; 5] =
    ["blocks/game.json", "host.json", "images/dot.gif", "sounds/dot.wav", "text/level.stuck"];

#[tokio::test(flavor = "multi_thread")]
async fn whatever_a_push_overwrites_or_deletes_can_be_restored() {
    let team = team().await;
    let (folder, before) = (Folder::pulled(&team), Folder::pulled(&team).sources());
    let mut all = [&OF_THE_PAGES[..], &["prefabs/coin", "scenes/one"]].concat();
    all.sort();
    folder.write("blocks/game.json", category("Pushed"));
    folder.write("images/dot.gif", format!("{GIF}pushed"));
    folder.desk.write("game/sounds/dot.ogg", sample("vorbis.ogg"));
    folder.write("text/LEVEL.stuck", "R > 2;\n");
    for path in ["host.json", "sounds/dot.wav", "text/level.stuck", "prefabs.json", "scenes/one.json"] {
        folder.remove(path);
    }
    folder.write("project.json", folder.read("project.json").replace("\"one\"", "\"two\""));
    folder.ok("push --replace");

    assert_eq!(restore_all(&team.owner, &team.project).await, all);
    team.owner.delete(&team.at("/lists/scenes/two")).await.expect(204);
    assert!(Folder::pulled(&team).sources() == before);
    let displaced = ["blocks/game.json", "images/dot.gif", "sounds/dot.ogg", "text/LEVEL.stuck"];
    assert_eq!(restore_all(&team.owner, &team.project).await, displaced);
    let after = Folder::pulled(&team);
    assert!(displaced.iter().all(|path| after.files()[*path] == folder.files()[*path]));
}

#[tokio::test(flavor = "multi_thread")]
async fn whatever_the_pages_replace_or_delete_can_be_restored() {
    let team = team().await;
    let before = Folder::pulled(&team).sources();
    for path in ["/blocks/game", "/host", "/uploads/images/dot", "/uploads/sounds/dot", "/text/level.stuck"] {
        team.owner.delete(&team.at(path)).await.expect(204);
    }
    assert_eq!(restore_all(&team.owner, &team.project).await, OF_THE_PAGES);
    assert!(Folder::pulled(&team).sources() == before);

    for _ in 0..2 {
        team.owner.put_file(&team.at("/blocks/game"), category("Second")).await.expect(200);
        team.owner.put_file(&team.at("/host"), "{}").await.expect(204);
        team.owner.put_file(&team.at("/text/level.stuck"), "R > 2;").await.expect(200);
        upload(&team, "images", &format!("{GIF}second")).await;
        upload(&team, "sounds", &format!("{WAV}second")).await;
    }
    assert_eq!(restore_all(&team.owner, &team.project).await, OF_THE_PAGES);
    assert!(Folder::pulled(&team).sources() == before);

    let id = team.owner.get(&team.at("/earlier-files")).await.text_at("/0/id");
    let other = team.owner.post("/projects", json!({ "name": "Other" })).await.text_at("/id");
    team.owner.post(&format!("/projects/{other}/earlier-files/{id}/restore"), json!({})).await.expect(404);
}
