//! What uses what, and what dangles once something is deleted.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::folder::Folder;
use crate::support::media::{GIF, WAV};
use crate::support::{Team, doing, saying};

async fn upload(team: &Team, query: &str, content: &str) -> Value {
    team.owner.send(Method::POST, &team.at(&format!("/uploads/{query}")), content).await.expect(201).json()
}

/// Gives the id of the script that the scene's objects have.
async fn game() -> (Team, String) {
    let team = Team::start().await;
    for (list, name) in [("scenes", "Menu"), ("scenes", "Cave"), ("prefabs", "Wall"), ("objects", "Hero")] {
        team.owner.post(&team.at(&format!("/lists/{list}")), json!({ "name": name })).await.expect(201);
    }
    upload(&team, "images?name=Dot", GIF).await;
    upload(&team, "sounds?name=Ding", WAV).await;
    let script = team.put_script("walk", saying("hi")).await;
    team.put_script("ring", doing("audio.play_sound", json!({ "1": "ding" }))).await;
    let folder = Folder::pulled(&team);
    let wall = |uid| json!({ "uid": uid, "prefab": "wall" });
    folder.write(
        "scenes/menu.json",
        json!({ "objects": [wall("w1"), wall("w2"), { "uid": "h", "name": "hero", "scripts": ["walk"] }] }),
    );
    folder.write("prefabs.json", json!({ "wall": { "look": "dot" } }));
    folder.ok("push");
    (team, script)
}

async fn problems(team: &Team) -> Vec<String> {
    let all = team.problems().await;
    let of = |row: &Value| {
        let each = row["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["code"].as_str().unwrap().starts_with("missing-"));
        each.map(|it| format!("{} {} {}", row["name"], it["code"], it["uid"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    all.as_array().unwrap().iter().flat_map(of).collect()
}

async fn bring_back(team: &Team, item: &str) {
    team.owner.post(&team.at("/deleted"), json!({ "item": item })).await.expect(200);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_uses_an_item_is_listed_before_it_goes_and_marked_until_it_is_back() {
    let (team, script) = game().await;
    let script = format!("scripts/{script}");
    let cases = [
        (
            "prefabs/wall",
            team.at("/lists/prefabs/wall"),
            ("Menu", 2),
            vec!["Menu missing-prefab w1", "Menu missing-prefab w2"],
        ),
        ("objects/hero", team.at("/lists/objects/hero"), ("Menu", 1), vec!["Menu missing-name h"]),
        (&script, format!("/{script}"), ("Menu", 1), vec!["Menu missing-script h"]),
        ("uploads/images/dot", team.at("/uploads/images/dot"), ("Wall", 1), vec!["Wall missing-asset null"]),
        ("uploads/sounds/ding", team.at("/uploads/sounds/ding"), ("ring", 1), vec!["ring missing-asset b1"]),
    ];
    let missing_uploads =
        async || team.owner.get(&team.at("/stage")).await.json()["missing_uploads"].as_array().unwrap().len();
    for (item, path, (user, count), marks) in cases {
        let uses = team.owner.get(&team.at(&format!("/uses?item={item}"))).await.expect(200).json();
        assert_eq!(
            (uses.as_array().unwrap().len(), &uses[0]["name"], &uses[0]["count"]),
            (1, &json!(user), &json!(count)),
            "{item}"
        );
        team.owner.delete(&path).await.expect(204);
        assert_eq!(problems(&team).await, marks);
        assert_eq!(missing_uploads().await, usize::from(item.starts_with("uploads")));
        bring_back(&team, item).await;
        assert_eq!((problems(&team).await.len(), missing_uploads().await), (0, 0), "{item}");
    }
    team.owner.post(&team.at("/lists/sounds"), json!({ "name": "Pop" })).await.expect(201);
    upload(&team, "sounds?name=Pop", WAV).await;
    team.owner
        .post(&team.at(&format!("/versions/{}/undo", team.version().await)), json!({}))
        .await
        .expect(200);
    assert_eq!(missing_uploads().await, 0, "it is as it was before it had a file");
    assert_eq!(team.owner.get(&team.at("/uses?item=scenes/cave")).await.json(), json!([]));
    team.owner.get(&team.at("/uses?item=nothing/cave")).await.expect(400);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_scene_comes_back_where_it_stood_and_with_its_script() {
    let (team, script) = game().await;
    team.owner.delete(&team.at("/lists/scenes/menu")).await.expect(204);
    team.owner.patch(&format!("/scripts/{script}"), json!({ "name": "run" })).await.expect(200);
    team.owner.delete(&format!("/scripts/{script}")).await.expect(204);
    let again = team.owner.post(&team.at("/lists/scenes"), json!({ "name": "Menu" })).await;
    assert_eq!(again.text_at("/id"), "menu_2");
    bring_back(&team, "scenes/menu").await;
    assert_eq!(problems(&team).await, ["Menu 2 missing-script h"]);
    bring_back(&team, &format!("scripts/{script}")).await;

    let folder = Folder::pulled(&team);
    let [manifest, scene] = ["project.json", "scenes/menu.json"]
        .map(|path| serde_json::from_str::<Value>(&folder.read(path)).unwrap());
    assert_eq!(
        manifest["scenes"].as_array().unwrap().iter().map(|it| &it["id"]).collect::<Vec<_>>(),
        ["menu", "cave", "menu_2"]
    );
    assert_eq!(
        (&manifest["scripts"], &scene["objects"][2]["scripts"]),
        (&json!(["run", "ring"]), &json!(["run"]))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_that_is_imported_leaves_nothing_dangling() {
    for last_name in ["walk", "run"] {
        let (team, script) = game().await;
        let backup = team.owner.get(&team.at("/folder")).await.body;
        team.owner.patch(&format!("/scripts/{script}"), json!({ "name": last_name })).await.expect(200);
        team.owner.delete(&format!("/scripts/{script}")).await.expect(204);
        team.owner.send(Method::POST, &team.at("/folder?overwrite=everything"), backup).await.expect(200);
        assert_eq!(problems(&team).await, [""; 0]);
        let project = team.owner.get(&team.project).await.json();
        assert_eq!(project["scripts"][0]["id"] == script, last_name == "walk");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn objects_follow_a_renamed_file_in_one_version() {
    let (team, _) = game().await;
    let folder = Folder::pulled(&team);
    folder.write("text/r.prose", "sentence A: { }");
    folder.write("text/other.prose", "sentence B: { }");
    folder.write("prefabs.json", json!({ "wall": { "scripts": ["r.prose"] } }));
    folder.ok("push");
    let before = team.version().await;
    for (name, status) in [("OTHER.prose", 409), ("other.prose", 409), ("r.txt", 422), ("R.prose", 200)] {
        team.owner.patch(&team.at("/text/r.prose"), json!({ "name": name })).await.expect(status);
    }
    assert_eq!(team.version().await, before + 1);
    let folder = Folder::pulled(&team);
    assert!(folder.read("prefabs.json").contains("R.prose") && folder.read("text/R.prose").contains("A:"));
    assert_eq!(problems(&team).await, [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_block_is_marked_while_no_object_has_the_name_that_it_looks_for() {
    let (team, _) = game().await;
    team.owner.post(&team.at("/lists/objects"), json!({ "name": "Of the engine" })).await.expect(201);
    for (script, id) in [("seek", "hero"), ("other", "of_the_engine")] {
        team.put_script(script, doing("objects.exists", json!({ "1": id }))).await;
    }
    assert_eq!(problems(&team).await, [""; 0]);
    team.owner.delete(&team.at("/lists/scenes/menu")).await.expect(204);
    assert_eq!(problems(&team).await, ["seek missing-name b1"]);
    bring_back(&team, "scenes/menu").await;
    assert_eq!(problems(&team).await, [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_upload_takes_the_place_of_no_other_picture() {
    let (team, _) = game().await;
    let second = upload(&team, "images?name=Dot&existing=keep", &format!("{GIF}2")).await;
    assert_eq!((&second["id"], &second["name"]), (&json!("dot_2"), &json!("Dot 2")));
    assert_eq!(
        upload(&team, "images?name=coin", GIF).await["id"],
        "coin_2",
        "a built-in look has the id coin"
    );
    team.owner.delete(&team.at("/lists/assets/dot")).await.expect(204);
    assert_eq!(upload(&team, "images?name=Dot", &format!("{GIF}3")).await["id"], "dot_3");
    assert_eq!(team.owner.get(&team.at("/uploads/images/dot")).await.text(), GIF);
}
