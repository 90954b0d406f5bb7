//! Scenes and prefabs are in a shared document, and show only while the project's lists have them.

use serde_json::{Value, json};

use crate::support::Team;
use crate::support::folder::Folder;

async fn add(team: &Team, list: &str, name: &str) -> String {
    team.owner
        .post(&team.at(&format!("/lists/{list}")), json!({ "name": name }))
        .await
        .expect(201)
        .text_at("/id")
}

fn scene(label: &str) -> Value {
    json!({ "objects": [{ "uid": label, "label": label }] })
}

/// A project with the scene `room` and the prefab `coin`, and a folder of it.
async fn team() -> (Team, Folder) {
    let team = Team::start().await;
    add(&team, "scenes", "room").await;
    add(&team, "prefabs", "coin").await;
    let folder = Folder::pulled(&team);
    folder.write("scenes/room.json", scene("old"));
    folder.write("prefabs.json", json!({ "coin": { "label": "old" } }));
    folder.ok("push");
    (team, folder)
}

async fn delete_both(team: &Team) {
    for path in ["/lists/scenes/room", "/lists/prefabs/coin"] {
        team.owner.delete(&team.at(path)).await.expect(204);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_push_stores_nothing_that_would_not_show() {
    let (team, folder) = team().await;
    folder.write("scenes/two.json", scene("two"));
    assert!(folder.refused("push").contains("scenes/two.json: “two” is not among the scenes"));
    folder.remove("scenes/two.json");
    folder.write("prefabs.json", json!({ "gem": { "label": "new" } }));
    assert!(folder.refused("push --new").contains("prefabs.json: “gem” is not among the prefabs"));

    delete_both(&team).await;
    folder.write("scenes/room.json", scene("new"));
    folder.write("prefabs.json", json!({ "coin": { "look": "new" } }));
    folder.ok("push --force");
    folder.ok("pull");
    for path in ["scenes/room.json", "prefabs.json"] {
        let file = Folder::pulled(&team).read(path);
        assert!(file.contains("new") && !file.contains("old") && folder.read(path).contains("new"), "{file}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_scene_or_prefab_comes_back_only_when_it_is_restored() {
    let (team, folder) = team().await;
    for (list, id) in [("scenes", "room"), ("prefabs", "coin")] {
        team.owner
            .put(&team.at(&format!("/lists/{list}/{id}")), json!({ "name": "The first" }))
            .await
            .expect(200);
        add(&team, list, "second").await;
    }
    folder.ok("pull");
    let prefabs = |label| json!({ "coin": { "label": "old" }, "second": { "label": label } });
    folder.write("prefabs.json", prefabs("earlier"));
    folder.ok("push");
    let before = Folder::pulled(&team);
    delete_both(&team).await;
    assert_eq!(
        [add(&team, "scenes", "Room").await, add(&team, "prefabs", "Coin").await],
        ["room_2", "coin_2"]
    );
    for path in ["/lists/scenes/room_2", "/lists/prefabs/coin_2"] {
        team.owner.delete(&team.at(path)).await.expect(204);
    }
    folder.ok("pull");
    folder.replace("prefabs.json", "earlier", "later");
    folder.ok("push");
    let files = team.owner.get(&team.at("/earlier-files")).await.json();
    for file in files.as_array().unwrap().iter().filter(|file| file["path"] != "prefabs/second") {
        let restore = format!("/earlier-files/{}/restore", file["id"].as_str().unwrap());
        team.owner.post(&team.at(&restore), json!({})).await.expect(204);
    }
    before.replace("prefabs.json", "earlier", "later");
    assert!(Folder::pulled(&team).sources() == before.sources());
}

#[tokio::test(flavor = "multi_thread")]
async fn every_scene_can_be_a_file() {
    let (team, _) = team().await;
    let mut ids = Vec::new();
    for name in ["Con", "Straße", "Strasse", &"a".repeat(62), &"a".repeat(63)] {
        ids.push(add(&team, "scenes", name).await);
    }
    for (id, status) in [("aux", 422), ("a:b", 422), ("ROOM", 409)] {
        team.owner
            .put(&team.at(&format!("/lists/scenes/{id}")), json!({ "name": "Other" }))
            .await
            .expect(status);
    }
    let folder = Folder::pulled(&team);
    ids.iter().for_each(|id| folder.write(&format!("scenes/{id}.json"), scene("x")));
    folder.ok("push");
    assert_eq!(Folder::pulled(&team).sources().keys().filter(|path| path.starts_with("scenes/")).count(), 6);

    let manifest = folder.read("project.json");
    for (id, said) in [("nul", "Windows"), ("ROOM", "twice")] {
        let added = format!(r#""scenes": [{{ "id": "{id}", "name": "Other" }},"#);
        folder.write("project.json", manifest.replace(r#""scenes": ["#, &added));
        assert!(folder.refused("push").contains(said));
    }
}
