//! The history of a whole project.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::folder::{unzip, zip};
use crate::support::media::WAV;
use crate::support::socket::Editor;
use crate::support::{Caller, Team, doing, saying};

async fn read(team: &Team, path: &str) -> Value {
    team.owner.get(&team.at(path)).await.expect(200).json()
}

fn outline(entry: &Value) -> String {
    let changes = entry["changes"].as_array().unwrap().iter();
    let mut changes: Vec<_> =
        changes.map(|it| format!("{} {} {}", it["author"]["username"], it["action"], it["name"])).collect();
    changes.sort();
    format!("{}: {}", entry["cause"], changes.join(", ")).replace('"', "")
}

async fn timeline(team: &Team, query: &str) -> Vec<String> {
    read(team, &format!("/history{query}")).await["entries"].as_array().unwrap().iter().map(outline).collect()
}

async fn write(caller: &Caller, document: &str, writes: &[(&str, &str, &str)]) {
    let mut editor = Editor::join(caller, document.trim_start_matches("/projects/")).await;
    for (map, key, value) in writes {
        match value.parse::<f64>() {
            Ok(number) => editor.set(map, key, number).await,
            Err(_) => editor.set(map, key, *value).await,
        }
    }
    editor.saved().await;
}

const OBJECT: [(&str, &str, &str); 3] =
    [("kinds", "o", "object"), ("places", "o", "loose||a0"), ("values", "o|scene", "cave")];

#[tokio::test(flavor = "multi_thread")]
async fn the_timeline_says_who_changed_what() {
    let team = Team::start().await;
    let editor = team.member("editor").await;
    let script = team.put_script("a", saying("hi")).await;
    editor.post(&team.at("/lists/scenes"), json!({ "name": "Cave" })).await.expect(201);
    write(&editor, &script, &[("values", "b1|1", "ho")]).await;
    write(&team.owner, &team.project, &OBJECT).await;
    team.release().await.expect(201);
    write(&editor, &team.project, &[("values", "list|scenes|name|cave", "Grotto")]).await;
    editor.put_file(&team.at("/text/x.stuck"), "R > 1;").await.expect(201);
    team.owner.delete(&format!("/scripts/{script}")).await.expect(204);

    let all = timeline(&team, "").await;
    let expected = [
        "edit: owner removed a",
        "edit: editor added x.stuck",
        "edit: editor renamed Grotto",
        "edit: editor changed a, owner changed Grotto",
        "edit: editor added Grotto",
        "edit: owner added a",
    ];
    assert_eq!(all[..6], expected);
    assert!(all.len() == 7 && all[6].starts_with("create: owner added Game"), "{all:?}");
    assert_eq!(read(&team, "/history").await["entries"][3]["releases"], json!([1]));
    let of_scenes =
        ["edit: editor renamed Grotto", "edit: owner changed Grotto", "edit: editor added Grotto"];
    assert_eq!(timeline(&team, "?item=scenes/cave").await, of_scenes);
    assert_eq!(timeline(&team, "?item=scenes").await, of_scenes);
    assert_eq!(
        timeline(&team, &format!("?item=scripts/{script}")).await,
        [expected[0], "edit: editor changed a", expected[5]]
    );

    let other = team.owner.post("/projects", json!({ "name": "Other" })).await.text_at("/id");
    let at_other = async |path: String| team.owner.get(&format!("/projects/{other}{path}")).await;
    assert_eq!(at_other(format!("/history?item=scripts/{script}")).await.json()["entries"], json!([]));
    at_other(format!("/compare/item?from=0&to=1&item=scripts/{script}")).await.expect(404);
    at_other("/versions/2".to_owned()).await.expect(404);
    team.erase("editor").await;
    assert_eq!(timeline(&team, "?item=text/x.stuck").await, ["edit: null added x.stuck"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_history_comes_in_pages_that_miss_nothing() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    for number in 0..70 {
        team.owner.put_file(&team.at("/text/x.stuck"), format!("R > {number};")).await;
        // Some are too big for one stretch together.
        let text = format!("{number}{}", "x".repeat(if number % 2 == 0 { 60_000 } else { 0 }));
        write(&team.owner, &script, &[("values", "s1|note", &text)]).await;
    }
    let (mut versions, mut query, mut pages) = (Vec::new(), Some(String::new()), 0);
    while let Some(next) = query {
        let page = read(&team, &format!("/history{next}")).await;
        let entries = page["entries"].as_array().unwrap().iter();
        versions.extend(
            entries.flat_map(|it| (it["first"].as_i64().unwrap()..=it["last"].as_i64().unwrap()).rev()),
        );
        (query, pages) = (page["before"].as_i64().map(|before| format!("?before={before}")), pages + 1);
    }
    assert_eq!(versions, Vec::from_iter((1..=team.version().await).rev()));
    assert!(pages >= 5, "{pages}");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_change_stands_under_its_own_author() {
    let team = Team::start().await;
    let (owner, editor) = (&team.owner, &team.member("editor").await);
    let script = team.put_script("a", doing("wb.wbset", json!({ "1": "lives", "2": 3 }))).await;
    owner.post(&team.at("/lists/scenes"), json!({ "name": "Cave" })).await.expect(201);
    write(owner, &team.project, &OBJECT).await;
    let from = team.version().await;
    write(
        owner,
        &script,
        &[("values", "b1|1", "hearts"), ("kinds", "s2", "sentence"), ("places", "s2", "root|sub|b00")],
    )
    .await;
    write(
        editor,
        &script,
        &[("values", "b1|2", "4"), ("places", "s2", "root|sub|Z0"), ("values", "s2|note", "Mine")],
    )
    .await;
    write(owner, &team.project, &[("values", "o|x", "2"), ("values", "scene|cave|width", "30")]).await;
    write(editor, &team.project, &[("values", "o|color", "red")]).await;

    let to = team.version().await;
    let compare =
        async |item: &str| read(&team, &format!("/compare/item?from={from}&to={to}&item={item}")).await;
    let credits = compare(&format!("scripts/{script}")).await["credits"].take();
    let who = ["/b1/fields/1", "/b1/fields/2", "/s2/added", "/s2/placed", "/s2/others/0"];
    assert_eq!(
        who.map(|at| credits.pointer(at).unwrap()["username"].clone()),
        ["owner", "editor", "owner", "editor", "editor"]
    );
    let of_all = read(&team, &format!("/compare/item?from={}&to={to}&item=scenes/cave", from - 1)).await;
    let added = &of_all["objects"][1];
    assert_eq!(
        (&added["author"]["username"], added["fields"].as_array().unwrap().len()),
        (&json!("owner"), 1)
    );
    assert_eq!(
        (&added["fields"][0]["field"], &added["fields"][0]["author"]["username"]),
        (&json!("color"), &json!("editor"))
    );
    let objects = compare("scenes/cave").await["objects"].take();
    let fields = ["/0/fields/0", "/1/fields/0", "/1/fields/1"].map(|at| objects.pointer(at).unwrap());
    assert_eq!(
        fields.map(|it| format!("{} {}", it["field"], it["author"]["username"]).replace('"', "")),
        ["width owner", "color editor", "x owner"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn going_back_keeps_what_others_have_done_since_one_looked() {
    let team = Team::start().await;
    let editor = team.member("editor").await;
    let script = team.put_script("a", doing("wb.wbset", json!({ "1": "lives", "2": 3 }))).await;
    let old = team.version().await;
    write(&team.owner, &script, &[("values", "b1|1", "hearts"), ("values", "b1|2", "4")]).await;
    let (unwanted, busy) =
        (team.put_script("unwanted", saying("hi")).await, team.put_script("busy", saying("hi")).await);
    team.owner.patch(&team.project, json!({ "name": "Renamed" })).await.expect(204);
    let seen = team.version().await;
    write(&team.owner, &script, &[("values", "b1|2", "5")]).await;
    write(&team.owner, &busy, &[("values", "b1|1", "still at it")]).await;
    team.put_script("later", saying("hi")).await;

    let restore = async |form| editor.post(&team.at(&format!("/versions/{old}/restore")), form).await;
    let state = async || {
        let project = read(&team, "").await;
        let names: Vec<_> = project["scripts"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
        json!([project["name"], names, team.tree("a").await["sentences"][0]["then"][0]["inputs"]])
    };
    let restored = restore(json!({ "seen": seen })).await.expect(200).json();
    let step = restored["version"].clone();
    assert_eq!(restored["kept"], json!(["a", "busy"]));
    assert_eq!(state().await, json!(["Renamed", ["a", "busy", "later"], { "1": "lives", "2": 5 }]));
    assert_eq!(restore(json!({ "seen": seen })).await.json()["version"], Value::Null);
    restore(json!({ "items": ["name"] })).await.expect(403);

    team.put_script("Unwanted", saying("another")).await;
    let undo =
        async |version: &Value| editor.post(&team.at(&format!("/versions/{version}/undo")), json!({})).await;
    undo(&step).await.expect(200);
    assert_eq!(
        state().await,
        json!(["Renamed", ["a", "unwanted 2", "busy", "later", "Unwanted"], { "1": "hearts", "2": 5 }])
    );
    assert_eq!(read(&team, "").await["scripts"][1]["id"], unwanted);
    assert_eq!(undo(&step).await.json()["version"], Value::Null);
    undo(&json!(1)).await.expect(409);
    undo(&json!(999)).await.expect(404);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_undo_deletes_nothing_that_someone_has_worked_in_since() {
    let team = Team::start().await;
    let (owner, editor) = (&team.owner, &team.member("editor").await);
    let undo =
        async |version| owner.post(&team.at(&format!("/versions/{version}/undo")), json!({})).await.json();
    let nothing_but = |name| json!({ "version": null, "kept": [name] });

    owner.post(&team.at("/lists/scenes"), json!({ "name": "Cave" })).await.expect(201);
    let scene = team.version().await;
    write(editor, &team.project, &OBJECT).await;
    assert_eq!(undo(scene).await, nothing_but("Cave"));

    owner.send(Method::POST, &team.at("/uploads/sounds?name=Ding"), WAV).await.expect(201);
    let upload = team.version().await;
    editor.send(Method::POST, &team.at("/uploads/sounds?name=Ding"), format!("{WAV}2")).await.expect(201);
    assert_eq!(undo(upload).await, nothing_but("Ding"));

    let script = team.put_script("a", json!({ "sentences": [] })).await;
    team.put_script("a", saying("hi")).await;
    let sentence = team.version().await;
    write(editor, &script, &[("values", "b1|1", "mine")]).await;
    assert_eq!(undo(sentence).await, nothing_but("a"));
    assert_eq!(team.tree("a").await, saying("mine"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_confirmed_import_changes_only_what_its_preview_showed() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("exported")).await;
    let files = unzip(&team.owner.get(&team.at("/folder")).await.body);
    let zip = zip(&files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());
    team.put_script("a", saying("changed")).await;
    let import = async |query: String| {
        team.owner
            .send(Method::POST, &team.at(&format!("/folder?overwrite=everything&{query}")), zip.clone())
            .await
    };
    let preview = async || import("preview=true".into()).await.expect(200).json()["version"].take();

    let seen = preview().await;
    write(&team.owner, &script, &[("values", "s1|note", "Meanwhile")]).await;
    assert!(import(format!("seen={seen}")).await.expect(412).text_at("/detail").contains("“a”"));
    assert!(team.prose("a").await.text().contains("changed"));

    let seen = preview().await;
    team.put_script("added", saying("hi")).await;
    team.owner.post(&team.at("/lists/variables"), json!({ "name": "Score" })).await.expect(201);
    assert_eq!(
        import(format!("seen={seen}")).await.expect(200).json()["changes"].as_array().unwrap().len(),
        1
    );
    assert_eq!(team.tree("a").await, saying("exported"));
    team.prose("added").await.expect(200);
    assert_eq!(read(&team, "").await["data"]["variables"][0]["id"], "score");
}

/// The database is asked each time, so this holds whichever node or command revoked the token.
#[tokio::test(flavor = "multi_thread")]
async fn a_repeated_fetch_is_authorised_like_the_first() {
    let team = Team::start().await;
    team.put_script("a", saying("hi")).await;
    let (game, _) = team.game().await;
    for status in [200, 401] {
        for path in ["/bundle", "/scripts/a.prose", "/bundle"] {
            game.get(&team.at(path)).await.expect(status);
        }
        sqlx::query("DELETE FROM tokens WHERE kind = 'build'")
            .execute(&mut team.studio.database().await)
            .await
            .unwrap();
    }
}
