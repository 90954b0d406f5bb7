use prose_stage::run::Playable;
use serde_json::json;

use crate::support::mirror::Mirror;
use crate::support::socket::Editor;
use crate::support::{Team, saying};

#[tokio::test(flavor = "multi_thread")]
async fn a_page_fetches_only_what_has_changed_and_everything_for_a_stamp_from_another_history() {
    let team = Team::start().await;
    let (a, b) = (team.put_script("a", saying("hi")).await, team.put_script("b", saying("ho")).await);
    let mut mirror = Mirror::default();
    assert_eq!(mirror.catch_up(&team).await, [["project", &a, &b]]);
    let same = team.owner.get(&team.at(&format!("/outline?{}", mirror.since))).await.json();
    assert_eq!(same["outline"], json!({ "listing": null, "definitions": null, "missing_uploads": [] }));
    assert_eq!(same["changed"], json!([]));

    let mut editor = Editor::join(&team.owner, &b).await;
    editor.set("values", "b1|1", "hello").await;
    editor.saved().await;
    assert_eq!(mirror.catch_up(&team).await, [[b.as_str()]]);
    assert!(mirror.workspace.compiled(&b).unwrap().prose.contains("hello"));

    team.owner.put(&team.at("/host"), json!({ "functions": [] })).await.expect(204);
    assert_eq!(mirror.problems(&team).await[0]["diagnostics"][0]["code"], "not-in-game");
    team.owner.delete(&team.at("/host")).await.expect(204);
    assert_eq!(mirror.problems(&team).await, json!([]));

    mirror.since.push('1');
    assert_eq!(mirror.catch_up(&team).await, [["project", &a, &b]]);
}

#[tokio::test(flavor = "multi_thread")]
async fn big_scripts_come_in_answers_of_their_own() {
    let team = Team::start().await;
    let long = json!({ "format": 1, "sentences": vec![json!({ "note": "n".repeat(50_000) }); 5] });
    let (a, b) = (team.put_script("a", long.clone()).await, team.put_script("b", long).await);
    assert_eq!(Mirror::default().catch_up(&team).await, [vec!["project", &a], vec![&b]]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_plays_the_last_good_version_of_a_script_that_was_broken_before_it_opened() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("good")).await;
    team.owner.put_file(&team.at("/text/never.prose"), "sentence {").await.expect(201);
    let mut editor = Editor::join(&team.owner, &script).await;
    editor.set("kinds", "b1", "text.nothing").await;
    editor.saved().await;

    let playable = json!(Playable::of_workspace(&mut Mirror::of(&team).await.workspace));
    assert!(playable["plan"]["programs"][0]["prose"].as_str().unwrap().contains("good"));
    assert_eq!(
        (&playable["broken"][0]["runs"], &playable["broken"][1]["runs"]),
        (&json!(true), &json!(false))
    );
}
