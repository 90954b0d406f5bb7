//! A bundle has the prefabs and scenes, and a release is a game that can be played.

use std::collections::BTreeSet;

use prose_lang::Bundle;
use prose_stage::run::Playable;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::folder::Folder;
use crate::support::media::GIF;
use crate::support::socket::Editor;
use crate::support::{Team, broken, saying};

pub async fn upload(team: &Team, ending: &str) {
    let path = team.at("/uploads/images?name=dot");
    team.owner.send(Method::POST, &path, format!("{GIF}{ending}")).await.expect(201);
}

/// The object `o1` stands in the scene `room`, with a block script and a hand-written one.
pub async fn team() -> (Team, Folder) {
    let team = Team::start().await;
    for (list, name) in [("scenes", "room"), ("scenes", "empty"), ("prefabs", "coin"), ("prefabs", "plain")] {
        team.owner.post(&team.at(&format!("/lists/{list}")), json!({ "name": name })).await.expect(201);
    }
    team.put_script("Hero", saying("hi")).await;
    let rules =
        "// Secret one\nsentence Rules: { then: { say(self, /* Secret two */ \"http://a /* b */\"); } }";
    team.owner.put_file(&team.at("/text/rules.prose"), rules).await.expect(201);
    upload(&team, "first").await;
    let folder = Folder::pulled(&team);
    let object = json!({ "uid": "o1", "x": 0.1, "look": "dot", "scripts": ["hero", "rules.prose"] });
    folder.write("scenes/room.json", json!({ "width": 30, "objects": [object] }));
    folder.write("prefabs.json", json!({ "coin": { "look": "coin", "whiteboard": { "worth": 5 } } }));
    folder.ok("push");
    (team, folder)
}

async fn move_to(team: &Team, x: f64) {
    let mut editor = Editor::join(&team.owner, team.project.trim_start_matches("/projects/")).await;
    editor.set("values", "o1|x", x).await;
    editor.saved().await;
}

fn object(bundle: &Value) -> &Value {
    &bundle["layout"]["scenes"]["room"]["objects"][0]
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bundle_has_the_scenes_and_a_folder_builds_the_same_bytes() {
    let (team, folder) = team().await;
    let served = team.bundle().await.expect(200);
    let hero = json!({ "uid": "o1", "x": 0.1, "look": "dot", "scripts": ["Hero", "rules"] });
    assert_eq!(
        served.json()["layout"],
        json!({
            "prefabs": { "coin": { "look": "coin", "whiteboard": { "worth": 5 } }, "plain": {} },
            "scenes": { "empty": { "format": 1, "objects": [] }, "room": { "format": 1, "width": 30, "objects": [hero] } },
        })
    );
    assert_eq!(Bundle::parse(&served.body).unwrap().layout.unwrap().scenes["room"].objects[0].x, Some(0.1));
    let built = || {
        folder.desk.ok("build game -o bundle.json");
        std::fs::read_to_string(folder.desk.path("bundle.json")).unwrap()
    };
    assert_eq!(built(), served.text());

    team.owner.delete(&team.at("/text/rules.prose")).await.expect(204);
    team.owner.delete(&team.at("/lists/prefabs/coin")).await.expect(204);
    move_to(&team, 2.0).await;
    folder.ok("pull --force");
    let served = team.bundle().await;
    assert_eq!(*object(&served.json()), json!({ "uid": "o1", "x": 2, "look": "dot", "scripts": ["Hero"] }));
    assert_eq!(built(), served.text());
}

/// Its reader refuses a higher `format`, and any member of `data` that it does not know.
#[tokio::test(flavor = "multi_thread")]
async fn the_scenes_are_the_only_news_to_an_engine_of_0_1_0() {
    let (team, _) = team().await;
    let bundle = team.bundle().await.json();
    let members = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
    let listed = |names: &str| names.split(' ').map(str::to_owned).collect::<BTreeSet<_>>();
    assert_eq!(bundle["format"], 1);
    assert_eq!(members(&bundle), listed("format needs order data layout scripts"));
    assert!(
        members(&bundle["data"]).is_subset(&listed("variables prefabs sounds music objects scenes assets"))
    );
    assert_eq!(members(&bundle["data"]["scenes"][0]), listed("id name"));

    let mut later = bundle.clone();
    later["layout"]["scenes"]["room"]["objects"][0]["mass"] = json!(3);
    later["layout"]["scenes"]["room"]["gravity"] = json!(9);
    let parse = |bundle: &Value| Bundle::parse(bundle.to_string().as_bytes()).unwrap();
    assert_eq!(parse(&later), parse(&bundle));
}

#[tokio::test(flavor = "multi_thread")]
async fn live_holds_its_scenes_back_with_its_scripts_but_not_its_uploads() {
    let (team, _) = team().await;
    let (bundle, game) = (team.bundle().await, team.owner.get(&team.at("/game")).await.expect(200));
    let script = team.put_script("Hero", broken()).await;
    team.owner.patch(&format!("/scripts/{script}"), json!({ "name": "Renamed" })).await;
    move_to(&team, 7.0).await;
    let team = team.restart().await;
    assert_eq!(team.bundle().await.text(), bundle.text());
    assert_eq!(team.owner.get(&team.at("/game")).await.text(), game.text());
    team.owner.delete(&team.at("/uploads/images/dot")).await.expect(204);
    assert_eq!(team.owner.get(&team.at("/game")).await.json()["uploads"], json!([]));

    team.put_script("Renamed", saying("hi")).await;
    let mended = json!({ "uid": "o1", "x": 7, "look": "dot", "scripts": ["Renamed", "rules"] });
    assert_eq!(*object(&team.bundle().await.json()), mended);
}

#[tokio::test(flavor = "multi_thread")]
async fn moving_an_object_compiles_nothing_and_stores_no_scene_again() {
    let (team, folder) = team().await;
    let crowd: Vec<_> = (1..=500).map(|at| json!({ "uid": format!("o{at}"), "x": at })).collect();
    folder.write("scenes/room.json", json!({ "objects": crowd }));
    folder.ok("push --force");
    team.bundle().await;
    let before = team.version().await;
    move_to(&team, -3.0).await;
    assert_eq!(object(&team.bundle().await.json())["x"], -3);
    let query = sqlx::query_as(
        "SELECT (SELECT COUNT(*) FROM compiles WHERE version > $1),
                (SELECT CAST(SUM(LENGTH(content)) AS BIGINT) FROM parts WHERE version > $1)",
    );
    let (compiles, bytes): (i64, i64) =
        query.bind(before).fetch_one(&mut team.studio.database().await).await.unwrap();
    assert!(compiles == 0 && bytes < 1000, "{compiles} compiles, {bytes} bytes");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_release_plays_as_it_was_made_whatever_becomes_of_its_scenes_and_uploads() {
    let (team, _) = team().await;
    assert_eq!(team.release().await.expect(201).json()["playable"], true);
    upload(&team, "second").await;
    team.release().await.expect(201);
    move_to(&team, 7.0).await;
    team.owner.delete(&team.at("/uploads/images/dot")).await.expect(204);
    team.release().await.expect(201);
    team.owner.delete(&team.at("/lists/scenes/room")).await.expect(204);

    let team = team.restart().await;
    for (release, x, ending) in [(1, 0.1, Some("first")), (2, 0.1, Some("second")), (3, 7.0, None)] {
        let game = team.owner.get(&team.at(&format!("/game?release={release}"))).await.expect(200);
        let Playable { plan, uploads, missing_uploads, .. } = serde_json::from_slice(&game.body).unwrap();
        assert_eq!((plan.layout.scenes["room"].objects[0].x, uploads.len()), (Some(x), ending.iter().len()));
        assert_eq!(missing_uploads.is_empty(), ending.is_some());
        assert_eq!(plan.homes().into_keys().collect::<Vec<_>>(), ["Hero", "rules"]);
        let file = team.owner.get(&team.at(&format!("/releases/{release}/uploads/images/dot"))).await;
        match ending {
            Some(ending) => assert_eq!(file.expect(200).text(), format!("{GIF}{ending}")),
            None => drop(file.expect(404)),
        }
    }
    crate::quota::assert_totals_are_right(&team.studio).await;
}
