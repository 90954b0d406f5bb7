use serde_json::{Value, json};

use crate::support::folder::Folder;
use crate::support::mirror::Mirror;
use crate::support::socket::Editor;
use crate::support::{Team, broken, doing, saying};

const LISTENER: &str = "sentence Hear:\n{\n\tevents: told(\"die\");\n\tthen:\n\t{\n\t\twbset(self, \"lives\", 0);\n\t\tsay(self, \"lives\");\n\t}\n}\n";

async fn problem_codes(mirror: &mut Mirror, team: &Team, script: &str) -> Vec<String> {
    mirror.catch_up(team).await;
    mirror.workspace.problems_of(script).unwrap().into_iter().map(|problem| problem.code).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn hints_follow_edits_to_other_scripts_and_never_block() {
    let team = Team::start().await;
    let mut mirror = Mirror::default();
    let teller = team.put_script("teller", doing("events.tell", json!({ "1": "self", "2": "dye" }))).await;
    assert_eq!(problem_codes(&mut mirror, &team, &teller).await, ["never-heard"]);
    assert_eq!(team.prose("teller").await.expect(200).header("prose-stale"), None);

    team.owner.put_file(&team.at("/text/listener.prose"), LISTENER).await.expect(201);
    let all = mirror.problems(&team).await;
    assert_eq!(
        all[0]["diagnostics"][0]["fix"]["edits"],
        json!([{ "op": "set_value", "key": "b1|2", "value": "die" }])
    );
    assert_eq!((all[1]["script"].clone(), all[1]["name"].clone()), (Value::Null, "listener.prose".into()));

    let mut editor = Editor::join(&team.owner, &teller).await;
    editor.set("values", "b1|2", "die").await;
    editor.saved().await;
    assert_eq!(problem_codes(&mut mirror, &team, &teller).await, [""; 0]);

    team.owner.delete(&format!("/scripts/{teller}")).await.expect(204);
    assert_eq!(mirror.problems(&team).await[0]["diagnostics"][0]["code"], "never-told");
}

async fn team_with_lives() -> (Team, String) {
    let team = Team::start().await;
    let setter = team.put_script("setter", doing("wb.wbset", json!({ "1": "lives", "2": 3 }))).await;
    team.put_script("changer", doing("wb.wbchange", json!({ "1": "lives" }))).await;
    team.put_script("talker", saying("lives")).await;
    team.owner.put_file(&team.at("/text/listener.prose"), LISTENER).await.expect(201);
    (team, setter)
}

async fn found_in(team: &Team, query: &str) -> Vec<String> {
    let found = team.owner.get(&team.at(&format!("/find?{query}"))).await.expect(200).json();
    found["scripts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|script| script["name"].as_str().unwrap().to_owned())
        .collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn finding_uses_passes_over_plain_text() {
    let (team, _) = team_with_lives().await;
    assert_eq!(found_in(&team, "text=LIVE").await, ["setter", "changer", "talker", "listener.prose"]);
    assert_eq!(found_in(&team, "text=lives&kind=key").await, ["setter", "changer", "listener.prose"]);
    let names = json!(Mirror::of(&team).await.workspace.index().unwrap().names());
    assert_eq!(names, json!([{ "kind": "key", "name": "lives" }, { "kind": "message", "name": "die" }]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rename_is_one_step_and_its_undo_keeps_what_others_changed() {
    let (team, setter) = team_with_lives().await;
    let mut open = Editor::join(&team.owner, &setter).await;
    let renaming = json!({ "kind": "key", "from": "lives", "to": "he\"arts" });
    let renamed = team.owner.post(&team.at("/rename"), renaming).await.expect(200).json();
    open.catch_up().await;
    assert_eq!(open.get("values", "b1|1").unwrap(), "he\"arts");
    assert!(team.prose("changer").await.text().contains(r#"wbadd(self, "he\"arts", 1)"#));
    assert_eq!(team.tree("talker").await, saying("lives"));
    let listener = async || team.owner.get(&team.at("/text/listener.prose")).await.text();
    assert_eq!(listener().await, LISTENER.replacen("lives", r#"he\"arts"#, 1));

    open.set("values", "b1|1", "hp").await;
    open.saved().await;
    let undone = team.owner.post(&team.at("/steps"), renamed["undo"].clone()).await.expect(200).json();
    assert_eq!((&undone["skipped"], listener().await), (&json!(1), LISTENER.to_owned()));
    assert_eq!(found_in(&team, "text=lives&kind=key").await, ["changer", "listener.prose"]);
    assert_eq!(found_in(&team, "text=hp&kind=key").await, ["setter"]);

    team.owner
        .post(&team.at("/rename"), json!({ "kind": "key", "from": "lives", "to": "hp" }))
        .await
        .expect(409);
    team.owner.post(&team.at("/steps"), undone["undo"].clone()).await.expect(200);
    assert_eq!(found_in(&team, "text=lives&kind=key").await, [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rename_is_stored_whole_or_not_at_all_and_follows_an_edit_that_overtakes_it() {
    let (team, setter) = team_with_lives().await;
    let (mut open, before) = (Editor::join(&team.owner, &setter).await, team.bundle().await.text());
    let renaming = json!({ "kind": "key", "from": "lives", "to": "hearts" });
    team.studio.refuse_edits(true).await;
    assert!(team.owner.post(&team.at("/rename"), renaming.clone()).await.status >= 500);
    team.studio.refuse_edits(false).await;
    open.saved().await;
    assert_eq!(team.bundle().await.text(), before);
    assert_eq!(open.get("values", "b1|1").unwrap(), "lives");

    // A row that the room has not heard of is what the rename meets when someone saves while it is being made.
    let update = Editor::join(&team.owner, &setter).await.write("values", "s1|name", "Meanwhile");
    let step = json!({ "files": [], "scripts": [{ "script": setter, "swaps": [{ "key": "b1|2", "old": 3, "new": 4 }] }] });
    team.log_unheard(&setter, &update).await;
    team.owner.post(&team.at("/steps"), step).await.expect(200);
    team.owner.post(&team.at("/rename"), renaming).await.expect(200);
    open.catch_up().await;
    assert_eq!(open.get("values", "s1|name").unwrap(), "Meanwhile");
    let team = team.restart().await;
    assert!(team.prose("setter").await.text().contains(r#"wbset(self, "hearts", 4)"#));
    assert_eq!(found_in(&team, "text=hearts&kind=key").await, ["setter", "changer", "listener.prose"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rename_reaches_what_objects_start_with() {
    let (team, _) = team_with_lives().await;
    for (list, name) in [("scenes", "one"), ("prefabs", "coin")] {
        team.owner.post(&team.at(&format!("/lists/{list}")), json!({ "name": name })).await.expect(201);
    }
    let folder = Folder::pulled(&team);
    folder.write("prefabs.json", json!({ "coin": { "whiteboard": { "lives": 1, "gold": 2 } } }));
    folder.write("scenes/one.json", json!({ "objects": [{ "whiteboard": { "lives": 3 } }] }));
    folder.ok("push");
    let starts = || {
        let folder = Folder::pulled(&team);
        let read = |path| serde_json::from_str::<Value>(&folder.read(path)).unwrap();
        json!([
            read("prefabs.json")["coin"]["whiteboard"],
            read("scenes/one.json")["objects"][0]["whiteboard"]
        ])
    };
    let rename = async |from: &str, to: &str| {
        team.owner.post(&team.at("/rename"), json!({ "kind": "key", "from": from, "to": to })).await
    };
    rename("lives", "gold").await.expect(409);
    rename("gold", "coins").await.expect(200);
    let renamed = rename("lives", "hearts").await.expect(200).json();
    assert_eq!(starts(), json!([{ "hearts": 1, "coins": 2 }, { "hearts": 3 }]));
    team.owner.post(&team.at("/steps"), renamed["undo"].clone()).await.expect(200);
    assert_eq!(starts(), json!([{ "lives": 1, "coins": 2 }, { "lives": 3 }]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rename_that_could_not_reach_every_use_is_refused() {
    let (team, _) = team_with_lives().await;
    let rename = async |kind: &str| {
        team.owner.post(&team.at("/rename"), json!({ "kind": kind, "from": "lives", "to": "hearts" })).await
    };
    let get = json!({ "category": "wb", "id": "wbget", "inputs": { "1": "lives" } });
    let blocks = json!({
        "hurt": { "name": "Hurt", "output": "wbset(self, \"lives\", 0)" },
        "show": { "name": "Show", "content": [{ "type": "ANY", "id": 1, "default": get }], "output": "say(self, $1)" },
    });
    let category = json!({ "category": { "id": "game", "name": "Game" }, "blocks": blocks });
    team.owner.put(&team.at("/blocks/game"), category).await.expect(201);
    for (script, said) in [
        (doing("game.hurt", json!({})), "“Hurt”"),
        (doing("game.show", json!({})), "“Show"),
        (doing("game.gone", json!({ "1": "lives" })), "“other” has errors"),
        (doing("functions.code", json!({ "1": "wbset self, \"lives\"" })), "“other” has errors"),
    ] {
        team.put_script("other", script).await;
        let detail = rename("key").await.expect(422).text_at("/detail");
        assert!(detail.contains(said), "{detail}");
    }
    team.put_script("other", broken()).await;
    team.owner.put_file(&team.at("/text/typo.prose"), "wbset(self, \"lives, 2);").await.expect(201);
    assert!(rename("key").await.expect(422).text_at("/detail").contains("“typo.prose” has errors"));
    team.owner.put_file(&team.at("/text/typo.prose"), "wbset(world, \"lives\", 1);").await.expect(200);
    team.owner.put_file(&team.at("/text/slip.prose"), "say(self \"olives\");").await.expect(201);
    team.put_script("other", doing("game.gone", json!({ "1": "olives" }))).await;
    rename("variable").await.expect(422);
    rename("key").await.expect(200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_step_cannot_reach_another_project_or_leave_the_schema() {
    let (team, setter) = team_with_lives().await;
    let step = |key, old| json!({ "files": [], "scripts": [{ "script": setter, "swaps": [{ "key": key, "old": old, "new": "x" }] }] });
    let outsider = team.outsider("outsider").await;
    let own = outsider.get("/projects").await.text_at("/0/id");
    assert_eq!(
        outsider.post(&format!("/projects/{own}/steps"), step("b1|1", Some("lives"))).await.json()["skipped"],
        1
    );
    team.owner.post(&team.at("/steps"), step("not a key", None)).await.expect(422);
    assert!(team.prose("setter").await.text().contains("lives"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fix_that_adds_a_block_outlives_a_change_to_the_project() {
    let team = Team::start().await;
    team.owner.post(&team.at("/lists/sounds"), json!({ "name": "ding" })).await.expect(201);
    team.put_script("a", doing("audio.play_sound", json!({ "1": "ding" }))).await;
    let mut mirror = Mirror::default();
    let before = mirror.problems(&team).await;
    assert_eq!(before[0]["diagnostics"][0]["fix"]["edits"][0]["kind"], "logic.on_start");

    team.owner.post(&team.at("/lists/sounds"), json!({ "name": "dong" })).await.expect(201);
    assert_eq!(mirror.problems(&team).await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn undoing_a_rename_finds_its_uses_in_what_was_edited_and_says_what_stays() {
    let (team, setter) = team_with_lives().await;
    let coder =
        team.put_script("coder", doing("functions.code", json!({ "1": "wbadd(self, \"lives\", 1);" }))).await;
    team.owner.post(&team.at("/lists/prefabs"), json!({ "name": "coin" })).await.expect(201);
    let start_with = |whiteboard: Value| {
        let folder = Folder::pulled(&team);
        folder.write("prefabs.json", json!({ "coin": { "whiteboard": whiteboard } }));
        folder.ok("push");
    };
    start_with(json!({ "lives": 1 }));
    let renaming = json!({ "kind": "key", "from": "lives", "to": "hp" });
    let renamed = team.owner.post(&team.at("/rename"), renaming).await.expect(200).json();

    start_with(json!({ "hp": 5 }));
    let mut open = Editor::join(&team.owner, &coder).await;
    open.set("values", "b1|1", "wbset(it, \"hp\", 9); wbadd(self, \"hp\", 2);").await;
    open.saved().await;
    let edited = |text: &str| format!("// Ours.\n{text}");
    let (old, new) = (team.at("/text/listener.prose"), team.at("/text/ears.prose"));
    team.owner.put_file(&old, edited(&LISTENER.replacen("lives", "hp", 1))).await.expect(200);
    team.owner.patch(&old, json!({ "name": "ears.prose" })).await.expect(200);
    team.owner.delete(&format!("/scripts/{setter}")).await.expect(204);
    team.put_script("late", doing("wb.wbchange", json!({ "1": "lives" }))).await;

    let undone = team.owner.post(&team.at("/steps"), renamed["undo"].clone()).await.expect(200).json();
    assert_eq!(
        undone["changed"],
        json!({ "scripts": ["changer", "coder", "ears.prose"], "whiteboards": true })
    );
    let lists = ["left", "remaining", "joined"].map(|list| undone[list]["scripts"].clone());
    assert_eq!(lists, [json!(["setter"]), json!(["coder"]), json!(["late"])]);
    open.catch_up().await;
    assert_eq!(open.get("values", "b1|1").unwrap(), "wbset(it, \"hp\", 9); wbadd(self, \"lives\", 2);");
    assert_eq!(team.owner.get(&new).await.text(), edited(LISTENER));
    let prefabs: Value = serde_json::from_str(&Folder::pulled(&team).read("prefabs.json")).unwrap();
    assert_eq!(prefabs["coin"]["whiteboard"], json!({ "lives": 5 }));

    let again = team.owner.post(&team.at("/steps"), renamed["undo"].clone()).await.expect(200).json();
    assert_eq!(again["changed"], json!({ "scripts": [], "whiteboards": false }));
    team.owner.post(&team.at("/steps"), undone["undo"].clone()).await.expect(200);
    assert_eq!(found_in(&team, "text=lives&kind=key").await, ["late"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_scripts_page_is_renamed_without_the_pages_of_other_objects() {
    let team = Team::start().await;
    let on_page = |page: &str| json!({ "format": 1, "sentences": [{ "page": page }] });
    let hero = team.put_script("hero", on_page("menu")).await;
    for (name, page) in [("helper", "menu"), ("boss", "menu"), ("door", "title")] {
        team.put_script(name, on_page(page)).await;
    }
    let turner = "sentence Turn: { events: started(); then: { set_page(\"menu\"); } }";
    for name in ["free", "bosses"] {
        team.owner.put_file(&team.at(&format!("/text/{name}.prose")), turner).await.expect(201);
    }
    for name in ["hero", "boss"] {
        team.owner.post(&team.at("/lists/prefabs"), json!({ "name": name })).await.expect(201);
    }
    let folder = Folder::pulled(&team);
    let prefabs =
        json!({ "hero": { "scripts": ["hero", "helper"] }, "boss": { "scripts": ["boss", "bosses.prose"] } });
    folder.write("prefabs.json", prefabs);
    folder.ok("push");

    let renaming = json!({ "kind": "page", "from": "menu", "to": "title", "script": hero });
    let renamed = team.owner.post(&team.at("/rename"), renaming).await.expect(200).json();
    assert_eq!(renamed["remaining"]["scripts"], json!(["boss", "bosses.prose"]));
    assert_eq!(found_in(&team, "text=title&kind=page").await, ["hero", "helper", "door", "free.prose"]);
}
