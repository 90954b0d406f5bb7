use serde_json::json;

use crate::support::{Team, saying};

#[tokio::test(flavor = "multi_thread")]
async fn hand_written_files_are_stored_with_their_errors() {
    let team = Team::start().await;
    let path = team.at("/text/level.stuck");
    let stored = team.owner.put_file(&team.at("/text/level.STUCK"), "\u{feff}R > B;\r\n").await.expect(201);
    assert_eq!(stored.json(), json!({ "file": "level.stuck", "diagnostics": [] }));
    assert_eq!(team.owner.get(&path).await.text(), "R > B;\n");

    let informed = team.owner.with_header("if-match", stored.header("etag").unwrap());
    assert_eq!(
        informed.put_file(&path, "R > ;").await.expect(200).text_at("/diagnostics/0/severity"),
        "error"
    );
    informed.put_file(&path, "G > B;").await.expect(412);
    team.owner.with_header("if-none-match", "*").put_file(&path, "").await.expect(412);
    assert_eq!(team.owner.get(&path).await.text(), "R > ;");

    team.owner.put_file(&team.at("/text/LEVEL.stuck"), "").await.expect(409);
    team.owner.put_file(&team.at("/text/notes.txt"), "").await.expect(422);
    team.owner.put_file(&team.at("/text/..%2Fup.prose"), "").await.expect(422);
    assert_eq!(team.owner.get(&team.at("/text")).await.json(), json!(["level.stuck"]));
    team.owner.delete(&path).await.expect(204);
    team.owner.get(&path).await.expect(404);
}

#[tokio::test(flavor = "multi_thread")]
async fn errors_and_the_sidebar_follow_host_json() {
    let team = Team::start().await;
    team.put_script("a", saying("hi")).await;
    team.owner.put_file(&team.at("/host"), "{ \"functoins\": [] }").await.expect(422);
    team.owner.put(&team.at("/host"), json!({ "functions": ["play_sound"] })).await.expect(204);

    assert_eq!(team.prose("a").await.header("prose-stale"), Some("true"));
    let problems = team.problems().await;
    assert_eq!(
        (problems[0]["diagnostics"].as_array().unwrap().len(), &problems[0]["diagnostics"][0]["uid"]),
        (1, &json!("b1"))
    );
    let hidden = team.owner.get(&team.project).await.json()["hidden_blocks"].to_string();
    assert!(
        hidden.contains("\"text.say\"")
            && !hidden.contains("audio.play_sound")
            && !hidden.contains("math.add")
    );

    team.owner.delete(&team.at("/host")).await.expect(204);
    assert_eq!(team.prose("a").await.header("prose-stale"), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_renamed_file_is_found_by_its_old_name() {
    let team = Team::start().await;
    let path = |name: &str| team.at(&format!("/text/{name}.prose"));
    let now = async |name: &str| team.owner.get(&format!("{}/name", path(name))).await.json()["name"].clone();
    team.owner.put_file(&path("a"), "fail();").await.expect(201);
    for (from, to) in [("a", "b"), ("b", "c")] {
        team.owner.patch(&path(from), json!({ "name": format!("{to}.prose") })).await.expect(200);
        team.owner.put_file(&path(to), format!("fail(\"{to}\");")).await.expect(200);
    }
    assert_eq!(now("a").await, "c.prose");
    team.owner.delete(&path("c")).await.expect(204);
    assert_eq!([now("a").await, now("never").await], [json!(null), json!(null)]);
}
