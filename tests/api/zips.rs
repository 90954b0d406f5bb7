use reqwest::Method;
use serde_json::json;

use crate::support::folder::zip;
use crate::support::{Reply, Team, saying};

/// Overwrites a field of the first file's entry in the zip's directory.
fn patched(mut zip: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let at = zip.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap() + offset;
    zip[at..at + bytes.len()].copy_from_slice(bytes);
    zip
}

async fn import(team: &Team, zip: Vec<u8>) -> Reply {
    team.owner.send(Method::POST, "/projects/import", zip).await
}

#[tokio::test(flavor = "multi_thread")]
async fn scenes_that_the_shared_document_could_not_hold_are_refused() {
    let team = Team::start().await;
    let attempt = async |path: &str, content: serde_json::Value| {
        let manifest = r#"{ "scenes": [{ "id": "one", "name": "One" }] }"#;
        import(&team, zip(&[("project.json", manifest), (path, &content.to_string())])).await
    };
    let crowd = |count| json!({ "objects": vec![json!({}); count] });
    let labelled = |bytes| json!({ "objects": [{ "label": "x".repeat(bytes) }] });
    let keyed = |bytes| json!({ "objects": [{ "whiteboard": { "k".repeat(bytes): 1 } }] });
    for (fits, too_much, said) in [
        (crowd(10_000), crowd(10_001), "scenes/one.json: a scene can have 10000 objects"),
        (labelled(64 << 10), labelled((64 << 10) + 1), "too long: one-1|label"),
        (keyed(1021), keyed(1022), "too long: one-1|wb:kkk"),
    ] {
        attempt("scenes/one.json", fits).await.expect(201);
        let refusal = attempt("scenes/one.json", too_much).await.expect(413);
        assert!(refusal.text_at("/detail").contains(said), "{}", refusal.text());
    }
    let refusal = attempt("prefabs.json", json!({ "a|b": { "width": 2 } })).await.expect(422);
    assert!(refusal.text_at("/detail").contains("“a|b” cannot have a |"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_imports_as_a_copy_and_back_into_its_project() {
    let team = Team::start().await;
    team.put_script("b", saying("one")).await;
    team.put_script("a", saying("one")).await;
    team.owner.delete(&team.at("/blocks/audio")).await.expect(204);
    let export = team.owner.get(&team.at("/folder")).await.expect(200);
    team.owner
        .with_header("if-none-match", export.header("etag").unwrap())
        .get(&team.at("/folder"))
        .await
        .expect(304);

    let copy = import(&team, export.body.clone()).await.expect(201);
    assert_eq!(copy.text_at("/name"), "Game");
    for path in ["/bundle", "/registry", "/scripts/a.json"] {
        let copied = team.owner.get(&format!("/projects/{}{path}", copy.text_at("/id"))).await.expect(200);
        assert_eq!(copied.body, team.owner.get(&team.at(path)).await.body);
    }

    team.put_script("a", saying("two")).await;
    let back = async |query: &str, zip: &[u8]| {
        team.owner.send(Method::POST, &team.at(&format!("/folder{query}")), zip).await
    };
    assert_eq!(back("", &export.body).await.json()["changes"], json!([]));
    let stranger = zip(&[("project.json", "{}"), ("scripts/a.json", r#"{"sentences": []}"#)]);
    assert_eq!(back("", &stranger).await.expect(409).json()["conflicts"], json!(["scripts/a.json"]));
    let mut restored = back("?overwrite=everything", &export.body).await.expect(200).json();
    assert_eq!(restored.as_object_mut().unwrap().remove("stamp").unwrap()["version"], restored["version"]);
    assert_eq!(
        restored,
        json!({ "changes": [{ "item": "scripts/a.json", "action": "changed" }], "broken_scripts": 0, "version": team.version().await })
    );
    assert_eq!(team.tree("a").await, saying("one"));
}

#[tokio::test(flavor = "multi_thread")]
async fn zips_from_finder_and_windows_read_like_ours() {
    let team = Team::start().await;
    let script = saying("hi").to_string();
    let finder = zip(&[
        ("My game/scripts/Café.json", &script),
        ("My game/project.json", "{}"),
        ("My game/.DS_Store", "\0"),
        ("My game/old/project.json", "not this one"),
        ("__MACOSX/My game/._project.json", "\0"),
        ("__MACOSX/My game/scripts/._Café.json", "\0"),
    ]);
    let windows = zip(&[("game\\Scripts\\Café.JSON", &script), ("game\\Project.json", "\u{feff}{}\r\n")]);
    const FLAGS: usize = 8;
    for zip in [patched(finder, FLAGS, &[0, 0]), windows] {
        let id = import(&team, zip).await.expect(201).text_at("/id");
        assert!(
            team.owner
                .get(&format!("/projects/{id}/bundle"))
                .await
                .text_at("/scripts/Café/prose")
                .contains("hi")
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_misspelt_preview_writes_nothing() {
    let team = Team::start().await;
    for path in [team.at("/folder?dry_run=true"), "/projects/import?preview=true".to_owned()] {
        team.owner.send(Method::POST, &path, zip(&[("project.json", "{}")])).await.expect(400);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn odd_paths_bombs_and_broken_zips_are_refused_and_leave_nothing() {
    let team = Team::start().await;
    let with = |path: &str| zip(&[(path, &" ".repeat(5000)), ("project.json", "{}")]);
    const SIZE: usize = 24;
    let cases = [
        (with("../scripts/a.json"), 422, "outside"),
        (with("scripts\\..\\..\\a.json"), 422, "outside"),
        (with("/scripts/a.json"), 422, "outside"),
        (with("C:/a.json"), 422, "outside"),
        (with("text/a:b.prose"), 422, "cannot contain :"),
        (
            zip(&[("project.json", "{}"), ("text/a.prose", ""), ("text/A.prose", "")]),
            422,
            "one file on some disks",
        ),
        (zip(&[("project.json", "{}"), ("text/a.prose", ""), ("text\\a.prose", "")]), 422, "twice"),
        (
            zip(&[("project.json", "{}"), ("scripts/a.json", "{\n\"sentenses\": []}")]),
            422,
            "scripts/a.json: line 2",
        ),
        (zip(&[("a/project.json", "{}"), ("b/project.json", "{}")]), 422, "more than one project"),
        (zip(&[("scripts/a.json", "{}")]), 422, "no project.json"),
        (patched(with("text/a.prose"), SIZE, &(1u32 << 30).to_le_bytes()), 413, "256 MiB"),
        (patched(with("text/a.prose"), SIZE, &10u32.to_le_bytes()), 422, "text/a.prose"),
        (with("text/a.prose")[..100].to_vec(), 422, "not a zip"),
        (Vec::new(), 422, "not a zip"),
    ];
    let count = async || team.owner.get("/projects").await.json().as_array().unwrap().len();
    let before = count().await;
    for (zip, status, said) in cases {
        let detail = import(&team, zip).await.expect(status).text_at("/detail");
        assert!(detail.contains(said), "{detail}");
    }
    assert_eq!(count().await, before);
}
