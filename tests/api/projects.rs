use serde_json::json;

use crate::support::socket::{Editor, Socket};
use crate::support::{Team, doing, saying};

#[tokio::test(flavor = "multi_thread")]
async fn each_role_can_do_what_it_says() {
    let team = Team::start().await;
    team.put_script("a", saying("hi")).await;
    let callers = [
        (team.studio.anonymous(), [401, 401, 401]),
        (team.outsider("outsider").await, [404, 404, 404]),
        (team.member("viewer").await, [200, 403, 403]),
        (team.member("commenter").await, [200, 403, 403]),
        (team.member("editor").await, [200, 200, 403]),
        (team.owner.clone(), [200, 200, 200]),
    ];
    for (caller, [read, write, share]) in callers {
        caller.get(&team.at("/scripts/a.prose")).await.expect(read);
        caller
            .with_header("if-match", "*")
            .put(&team.at("/scripts/a.json"), saying("yo"))
            .await
            .expect(write);
        caller.put(&team.at("/members/viewer"), json!({ "role": "viewer" })).await.expect(share);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_project_always_keeps_an_owner() {
    let team = Team::start().await;
    team.owner.delete(&team.at("/members/owner")).await.expect(409);
    team.owner.put(&team.at("/members/owner"), json!({ "role": "editor" })).await.expect(409);
    team.owner.put(&team.at("/members/nobody"), json!({ "role": "owner" })).await.expect(404);
    team.owner.put(&team.at("/members/owner"), json!({ "role": "king" })).await.expect(422);

    let heir = team.member("editor").await;
    team.set_role("editor", "owner").await;
    team.owner.delete(&team.at("/members/owner")).await.expect(204);
    team.owner.get(&team.project).await.expect(404);
    assert_eq!(heir.get(&team.at("/members")).await.json().as_array().unwrap().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_viewer_can_leave_but_not_remove_others() {
    let team = Team::start().await;
    let viewer = team.member("viewer").await;
    viewer.delete(&team.at("/members/owner")).await.expect(403);
    viewer.delete(&team.at("/members/viewer")).await.expect(204);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_project_is_hidden_until_its_owner_restores_it() {
    let team = Team::start().await;
    let editor = team.member("editor").await;
    let mut open = Editor::join(&editor, &team.put_script("a", saying("hi")).await).await;

    team.owner.delete(&team.project).await.expect(204);
    assert_eq!(open.socket.close_code().await, 4404);
    team.prose("a").await.expect(404);
    assert!(!editor.get("/projects").await.text().contains("Game"));
    editor.post(&team.at("/restore"), json!({})).await.expect(404);

    team.owner.post(&team.at("/restore"), json!({})).await.expect(200);
    editor.get(&team.at("/scripts/a.prose")).await.expect(200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dropdown_entry_keeps_its_id_and_can_come_back() {
    let team = Team::start().await;
    let entry =
        team.owner.post(&team.at("/lists/variables"), json!({ "name": " High Score! " })).await.expect(201);
    assert_eq!(entry.json(), json!({ "id": "high_score", "name": "High Score!" }));
    team.put_script("a", doing("wb.worldset", json!({ "1": "high_score" }))).await;
    let good = team.prose("a").await.expect(200).text();

    let path = team.at("/lists/variables/high_score");
    team.owner.put(&path, json!({ "name": "Best" })).await.expect(200);
    assert_eq!(team.prose("a").await.header("prose-stale"), None);

    team.owner.delete(&path).await.expect(204);
    let stale = team.prose("a").await;
    assert_eq!((stale.header("prose-stale"), stale.text()), (Some("true"), good.clone()));
    assert_eq!(team.tree("a").await["sentences"][0]["then"][0]["inputs"]["1"], "high_score");

    team.owner.put(&path, json!({ "name": "Back" })).await.expect(200);
    let mended = team.prose("a").await;
    assert_eq!((mended.header("prose-stale"), mended.text()), (None, good));
}

#[tokio::test(flavor = "multi_thread")]
async fn entries_added_at_the_same_time_are_all_kept() {
    let team = Team::start().await;
    let path = team.at("/lists/variables");
    let additions =
        (0..12).map(|n| team.owner.post(&path, json!({ "name": format!("score{}", "!".repeat(n)) })));
    futures_util::future::join_all(additions).await;
    let variables = team.owner.get(&team.project).await.json()["data"]["variables"].take();
    let ids: std::collections::HashSet<_> = variables.as_array().unwrap().iter().map(|v| &v["id"]).collect();
    assert_eq!(ids.len(), 12);
}

#[tokio::test(flavor = "multi_thread")]
async fn bad_requests_name_their_cause() {
    let team = Team::start().await;
    let owner = &team.owner;
    assert!(owner.post("/projects", json!({ "nmae": "x" })).await.expect(422).text().contains("name"));
    owner.post("/projects", json!({ "name": "  " })).await.expect(422);
    owner.post("/projects", json!({ "name": "a\u{0}b" })).await.expect(422);
    owner.put_file(&team.at("/members/owner"), "{").await.expect(400);
    owner.post(&team.at("/lists/colours"), json!({ "name": "x" })).await.expect(404);
    owner.post(&team.at("/lists/assets"), json!({ "name": "Walk" })).await.expect(422);
    owner.get("/nowhere").await.expect(404);
    owner.delete("/projects").await.expect(405);
    owner.get(&team.at("/live")).await.expect(400);
    assert!(matches!(owner.get("/projects/a%00b").await.status, 400 | 404));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_hears_what_changes_in_its_project() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let mut page = Socket::open(&team.owner, &team.at("/live")).await.unwrap();

    team.owner.post(&team.at("/lists/music"), json!({ "name": "Theme" })).await.expect(201);
    page.wait_for_event(json!({ "type": "changed", "what": "project" })).await;

    let id = team.owner.get("/session").await.text_at("/id");
    let mut editor = Editor::join(&team.owner, &script).await;
    let visitor = json!({ "id": id, "username": "owner", "name": "owner", "script": script });
    page.wait_for_event(json!({ "type": "present", "people": [visitor] })).await;

    editor.set("values", "b1|1", "bye").await;
    page.wait_for_event(json!({ "type": "compiled", "script": script })).await;
    drop(editor);
    page.wait_for_event(json!({ "type": "present", "people": [] })).await;
}
