use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor};

use crate::support::socket::{Editor, Socket};
use crate::support::{Caller, Team, saying};

/// The sentences `s1`, `s2`, ..., each with a block `b1`, `b2`, ... that says its number.
fn numbered(numbers: impl IntoIterator<Item = usize>) -> Value {
    let sentence = |n: usize| {
        let block = json!({ "uid": format!("b{n}"), "category": "text", "id": "say", "inputs": { "1": n } });
        json!({ "uid": format!("s{n}"), "when": [], "then": [block] })
    };
    json!({ "format": 1, "sentences": numbers.into_iter().map(sentence).collect::<Vec<_>>() })
}

async fn read(caller: &Caller, script: &str, path: &str) -> Value {
    caller.get(&format!("/scripts/{script}/{path}")).await.expect(200).json()
}

/// One row of the log.
async fn save(editor: &mut Editor, map: &str, key: &str, value: &str) {
    editor.set(map, key, value).await;
    editor.saved().await;
}

/// Makes the edits that the server plans, as the page does, and returns how many they were.
async fn apply(editor: &mut Editor, caller: &Caller, script: &str, path: &str) -> usize {
    let edits = caller.post(&format!("/scripts/{script}/{path}/edits"), json!({})).await.expect(200).json();
    editor.catch_up().await;
    for edit in edits.as_array().unwrap() {
        let text = |field: &str| edit[field].as_str().unwrap();
        match text("op") {
            "set_place" => editor.set("places", text("id"), text("place")).await,
            "set_value" => editor.set("values", text("key"), edit["value"].as_f64().unwrap()).await,
            other => panic!("{other}"),
        }
    }
    editor.saved().await;
    edits.as_array().unwrap().len()
}

/// Each sitting as `first-last author×edits ...`.
fn outline(sittings: &Value) -> Vec<String> {
    let share = |share: &Value| {
        format!(" {}×{}", share["person"]["username"].as_str().unwrap_or("?"), share["edits"])
    };
    let sitting = |it: &Value| {
        let authors: String = it["authors"].as_array().unwrap().iter().map(share).collect();
        format!("{}-{}{authors}", it["first"], it["last"])
    };
    sittings.as_array().unwrap().iter().map(sitting).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_timeline_says_who_did_what_and_outlives_an_account() {
    let team = Team::start().await;
    let script = team.put_script("a", numbered(1..=3)).await;
    let (member, viewer) = (team.member("editor").await, team.member("viewer").await);
    let (mut owner, mut editor) =
        (Editor::join(&team.owner, &script).await, Editor::join(&member, &script).await);
    editor.announce(7, 1, json!({ "user": { "name": "owner" } })).await;
    save(&mut owner, "values", "b1|1", "one").await;
    save(&mut editor, "places", "s2", "trash||").await;
    save(&mut editor, "places", "b3", "s1|then|z").await;
    assert_eq!(outline(&read(&viewer, &script, "history").await), ["2-4 editor×2 owner×1", "1-1 owner×1"]);

    let compared = read(&viewer, &script, "diff?from=1&to=4").await;
    let (marks, authors) = (&compared["diff"]["marks"], &compared["authors"]);
    assert_eq!(
        [&marks["b1"]["was"]["1"], &marks["s2"]["fate"], &marks["b3"]["fate"]],
        [&json!(1), &json!("removed"), &json!("moved")]
    );
    assert_eq!(["b1", "s2", "b3"].map(|uid| &authors[uid]["username"]), ["owner", "editor", "editor"]);
    assert_eq!(read(&viewer, &script, "diff?from=4&to=1").await["diff"]["marks"]["s2"]["fate"], "added");
    assert_eq!(read(&viewer, &script, "diff?from=0&to=1").await["authors"]["s1"]["username"], "owner");
    assert_eq!(read(&viewer, &script, "versions/1").await, numbered(1..=3));
    for (path, status) in
        [("diff?from=1&to=5", 404), ("diff?from=-1&to=1", 404), ("diff", 400), ("versions/0", 404)]
    {
        viewer.get(&format!("/scripts/{script}/{path}")).await.expect(status);
    }

    let mut live = Socket::open(&viewer, &team.at("/live")).await.unwrap();
    let version = |position| format!("/scripts/{script}/versions/{position}");
    member.put(&version(2), json!({ "name": " Shorter " })).await.expect(204);
    live.wait_for_event(json!({ "type": "changed", "what": "versions" })).await;
    member.put(&version(9), json!({ "name": "Later" })).await.expect(404);
    member.put(&version(2), json!({ "name": "" })).await.expect(422);
    assert_eq!(
        outline(&read(&viewer, &script, "history").await),
        ["3-4 editor×2", "2-2 owner×1", "1-1 owner×1"]
    );

    team.erase("editor").await;
    let named = read(&viewer, &script, "versions").await;
    assert_eq!((&named[0]["name"], &named[0]["author"]), (&json!("Shorter"), &Value::Null));
    team.owner.delete(&version(2)).await.expect(204);
    assert_eq!(outline(&read(&viewer, &script, "history").await), ["2-4 ?×2 owner×1", "1-1 owner×1"]);
    assert_eq!(read(&viewer, &script, "diff?from=2&to=3").await["authors"], json!({ "s2": null }));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_log_comes_in_pages_that_miss_nothing() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("one")).await;
    team.put_script("a", saying("two")).await;
    // The same record again and again, as a cluster may log it: 40 an hour apart, and then 5,000 without a pause.
    let repeat = "WITH RECURSIVE more (n) AS (SELECT CAST(3 AS BIGINT) UNION ALL SELECT n + 1 FROM more WHERE n < 5042)
        INSERT INTO document_log (document_id, position, at, records) SELECT document_id, n, at + 3600000 * (CASE WHEN n < 43 THEN n ELSE 43 END), records
        FROM document_log, more WHERE position = 2";
    team.studio.database().await.execute(repeat).await.unwrap();
    let mut pages = vec![read(&team.owner, &script, "history").await];
    while let Some(oldest) = pages.last().unwrap().as_array().unwrap().last() {
        pages.push(read(&team.owner, &script, &format!("history?before={}", oldest["first"])).await);
    }
    let pages: Vec<_> = pages.iter().map(outline).collect();
    assert_eq!(pages.iter().map(Vec::len).collect::<Vec<_>>(), [4, 30, 13, 0]);
    let long = (0..5).rev().map(|n| format!("{}-{} owner×1", 43 + n * 1000, 1042 + n * 1000));
    let short = (2..43).rev().map(|n| format!("{n}-{n} owner×1"));
    assert_eq!(pages.concat(), long.chain(short).chain(["1-1 owner×1".to_owned()]).collect::<Vec<_>>());
    let far = read(&team.owner, &script, "diff?from=1&to=5042").await;
    assert_eq!((&far["diff"]["marks"]["b1"]["was"]["1"], &far["authors"]), (&json!("one"), &json!({})));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restore_is_a_small_edit_that_merges_with_offline_work() {
    let team = Team::start().await;
    let script = team.put_script("a", numbered(1..=50)).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    save(&mut editor, "values", "b1|1", "changed").await;
    save(&mut editor, "places", "b2", "trash||").await;
    let offline = Editor::join(&team.owner, &script).await;
    offline.write("values", "b3|1", "offline");
    drop(offline.socket);

    assert_eq!(apply(&mut editor, &team.owner, &script, "versions/1").await, 2);
    assert_eq!(team.tree("a").await, numbered(1..=50));
    Editor::rejoin(&team.owner, &script, offline.doc).await.saved().await;
    let mut merged = numbered(1..=50);
    merged["sentences"][2]["then"][0]["inputs"]["1"] = json!("offline");
    assert_eq!(team.tree("a").await, merged);
    assert_eq!(
        read(&team.owner, &script, "versions/2").await["sentences"][0]["then"][0]["inputs"]["1"],
        "changed"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_sentence_comes_back_where_it_stood_or_at_the_end() {
    let team = Team::start().await;
    let script = team.put_script("a", numbered(1..=4)).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    for (uid, place) in [("s1", "s4|sub|a0"), ("s2", "trash||"), ("s1", "trash||"), ("s4", "trash||")] {
        save(&mut editor, "places", uid, place).await;
    }
    let trash = read(&team.owner, &script, "trash").await["sentences"].clone();
    assert_eq!([0, 1, 2].map(|at| &trash[at]["uid"]), ["s4", "s1", "s2"]);
    assert_eq!(trash[2]["deleted_by"]["username"], "owner");
    assert_eq!(trash[2]["lines"][0]["item"], numbered([2])["sentences"][0]);

    assert_eq!(apply(&mut editor, &team.owner, &script, "trash/s2").await, 1);
    apply(&mut editor, &team.owner, &script, "trash/s1").await;
    assert_eq!(team.tree("a").await, numbered([2, 3, 1]));
    team.owner.post(&format!("/scripts/{script}/trash/s2/edits"), json!({})).await.expect(404);

    let script = team.put_script("b", numbered(1..=120)).await;
    team.put_script("b", numbered(1..=60)).await;
    assert_eq!(read(&team.owner, &script, "trash").await["left"], 10);
    assert_eq!(read(&team.owner, &script, "trash?skip=50").await["sentences"].as_array().unwrap().len(), 10);
    for (whole, hidden) in [(false, 60), (true, 0)] {
        assert_eq!(
            read(&team.owner, &script, &format!("diff?from=1&to=2&whole={whole}")).await["diff"]["hidden"],
            hidden
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn storage_grows_with_the_changes_whatever_the_size_of_the_script() {
    const EDITS: usize = 40;
    let team = Team::start().await;
    let mut database = team.studio.database().await;
    let mut stored = async || {
        let sum = |column, table| format!("(SELECT COALESCE(SUM(LENGTH({column})), 0) FROM {table})");
        let total = format!("SELECT {} + {}", sum("records", "document_log"), sum("state", "checkpoints"));
        sqlx::query_scalar::<_, i64>(AssertSqlSafe(total)).fetch_one(&mut database).await.unwrap() as usize
    };
    // The long texts outweigh the script, so that checkpoints are written too.
    for (sentences, letters) in [(2, 10), (1000, 10), (1000, 10_000)] {
        let script = team.put_script(&format!("n{sentences} {letters}"), numbered(1..=sentences)).await;
        let mut editor = Editor::join(&team.owner, &script).await;
        let before = stored().await;
        let text = |edit: usize| format!("{edit:x>letters$}");
        for edit in 0..EDITS {
            save(&mut editor, "values", "b1|1", &text(edit)).await;
            team.owner
                .put(&format!("/scripts/{script}/versions/{}", edit + 2), json!({ "name": "v" }))
                .await
                .expect(204);
        }
        let growth = stored().await - before;
        assert!(growth < EDITS * (2 * letters + 100), "{growth} bytes for {sentences} sentences");
        for edit in [0, EDITS / 2, EDITS - 1] {
            let version = read(&team.owner, &script, &format!("versions/{}", edit + 2)).await;
            assert_eq!(version["sentences"][0]["then"][0]["inputs"]["1"], text(edit));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn two_releases_differ_in_blocks_whatever_happens_later() {
    let team = Team::start().await;
    let (kept, dropped) =
        (team.put_script("a", saying("one")).await, team.put_script("b", saying("b")).await);
    team.put_script("same", saying("same")).await;
    let file = team.at("/text/hand.prose");
    team.owner.put_file(&file, team.prose("a").await.body).await.expect(201);
    team.release().await.expect(201);
    team.put_script("a", saying("two")).await;
    team.owner.with_header("if-match", "*").put_file(&file, team.prose("a").await.body).await.expect(200);
    team.owner.patch(&format!("/scripts/{kept}"), json!({ "name": "z" })).await.expect(200);
    team.owner.delete(&format!("/scripts/{dropped}")).await.expect(204);
    team.release().await.expect(201);
    team.put_script("z", saying("three")).await;

    let change = |key: &str, name, fate: Option<&str>, from: Option<&str>| json!({ "key": key, "name": name, "fate": fate, "renamed_from": from });
    let scripts = [
        change(&kept, "z", None, Some("a")),
        change("text/hand", "hand", None, None),
        change(&dropped, "b", Some("removed"), None),
    ];
    assert_eq!(
        team.owner.get(&team.at("/changes?from=1&to=2")).await.expect(200).json(),
        json!({ "scripts": scripts, "reordered": false, "lists_changed": false })
    );
    let diff = async |key: &str| team.owner.get(&team.at(&format!("/diff?from=1&to=2&key={key}"))).await;
    for key in [&kept, "text/hand"] {
        let diff = diff(key).await.expect(200).json();
        let marks: Vec<_> = diff["marks"].as_object().unwrap().values().collect();
        assert_eq!(marks, [&json!({ "changed": true, "was": { "1": "one" } })]);
        assert_eq!(diff["lines"][0]["item"]["then"][0]["inputs"]["1"], "two");
    }
    assert_eq!(diff(&dropped).await.json()["marks"]["s1"]["fate"], "removed");
    diff("nothing").await.expect(404);
    team.owner.get(&team.at("/changes?from=1&to=3")).await.expect(404);
    team.game().await.0.get(&team.at("/changes?from=1&to=2")).await.expect(403);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sitting_of_big_edits_is_cut_into_parts_that_each_have_their_authors() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    for letter in ["a", "b", "c", "d", "e", "f"] {
        save(&mut editor, "values", "b1|1", &letter.repeat(60_000)).await;
    }
    assert_eq!(
        outline(&read(&team.owner, &script, "history").await),
        ["4-7 owner×4", "2-3 owner×2", "1-1 owner×1"]
    );
    assert_eq!(read(&team.owner, &script, "diff?from=3&to=7").await["authors"]["b1"]["username"], "owner");
}
