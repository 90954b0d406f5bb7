use serde_json::{Value, json};

use crate::support::socket::Editor;
use crate::support::{Team, doing, saying};

fn broken() -> Value {
    doing(
        "wb.wbset",
        json!({ "1": "hp", "2": { "uid": "b2", "category": "math", "id": "add", "inputs": { "1": "ten" } } }),
    )
}

async fn names(team: &Team) -> Vec<String> {
    let scripts = team.owner.get(&team.at("/scripts")).await.json();
    scripts.as_array().unwrap().iter().map(|script| script["name"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_game_fetches_the_compiled_text_with_an_etag() {
    let team = Team::start().await;
    team.put_script("greeter", saying("Hi \"you\" $1")).await;
    let reply = team.prose("greeter").await.expect(200);
    let expected = "sentence Sentence1:\n{\n\twhen:\n\t{\n\t\treturn true;\n\t}\n\tthen:\n\t{\n\t\tsay(self, \"Hi \\\"you\\\" $1\");\n\t}\n}\n";
    assert_eq!(reply.text(), expected);

    let path = team.at("/scripts/greeter.prose");
    let game = team.owner.with_header("if-none-match", reply.header("etag").unwrap());
    assert!(game.get(&path).await.expect(304).body.is_empty());
    assert_eq!(
        team.owner.with_header("accept-encoding", "gzip").get(&path).await.header("content-encoding"),
        Some("gzip")
    );

    team.put_script("greeter", saying("Bye")).await;
    assert!(game.get(&path).await.expect(200).text().contains("Bye"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_script_with_errors_is_kept_whole_and_never_replaces_the_last_good_text() {
    let team = Team::start().await;
    let stored = team.owner.put(&team.at("/scripts/a.json"), broken()).await.expect(201).json();
    assert_eq!(
        (&stored["diagnostics"][0]["uid"], &stored["diagnostics"][0]["slot"]),
        (&json!("b2"), &json!(1))
    );
    assert_eq!(team.tree("a").await, broken());
    assert_eq!(team.prose("a").await.expect(409).text_at("/diagnostics/0/uid"), "b2");

    team.put_script("a", saying("good")).await;
    let good = team.prose("a").await.expect(200);
    team.put_script("a", broken()).await;
    let team = team.restart().await;
    let stale = team.prose("a").await.expect(200);
    assert_eq!((stale.text(), stale.header("prose-stale")), (good.text(), Some("true")));
    let cached = team.owner.with_header("if-none-match", good.header("etag").unwrap());
    assert_eq!(
        cached.get(&team.at("/scripts/a.prose")).await.expect(304).header("prose-stale"),
        Some("true")
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn replacing_needs_the_current_etag() {
    let team = Team::start().await;
    let path = team.at("/scripts/a.json");
    team.owner.with_header("if-match", "*").put(&path, saying("one")).await.expect(412);
    let created = team.owner.put(&path, saying("one")).await.expect(201);
    assert_eq!(team.owner.get(&path).await.header("etag"), created.header("etag"));
    team.owner.put(&path, saying("two")).await.expect(428);

    let informed = team.owner.with_header("if-match", created.header("etag").unwrap());
    let (first, second) =
        tokio::join!(informed.put(&path, saying("two")), informed.put(&path, saying("three")));
    assert_eq!([first.status.min(second.status), first.status.max(second.status)], [200, 412]);
    informed.delete(&path).await.expect(412);
}

#[tokio::test(flavor = "multi_thread")]
async fn replacing_reaches_open_editors_as_the_smallest_edit() {
    let team = Team::start().await;
    let script = |last: u32| {
        let says = (0..200)
            .chain([last])
            .map(|n| json!({ "category": "text", "id": "say", "inputs": { "1": format!("line {n}") } }));
        json!({ "format": 1, "sentences": [{ "then": says.collect::<Vec<_>>() }] })
    };
    let mut editor = Editor::join(&team.owner, &team.put_script("a", script(500)).await).await;
    team.put_script("a", script(500)).await;
    team.put_script("a", script(501)).await;
    let update = editor.step().await;
    assert!(update.len() < 80 && update.windows(8).any(|part| part == b"line 501"), "{update:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_not_a_script_is_refused_and_changes_nothing() {
    let team = Team::start().await;
    team.put_script("a", saying("kept")).await;
    let replace = team.owner.with_header("if-match", "*");
    let path = team.at("/scripts/a.json");
    let problem = replace.put_file(&path, "{\"format\": 1,\n\"sentenses\": []}").await.expect(422);
    assert!(problem.text_at("/detail").contains("sentenses") && problem.json()["line"] == 2);
    replace.put_file(&path, "[".repeat(1_000_000)).await.expect(422);
    replace.put(&path, saying(&"x".repeat(64 * 1024 + 1))).await.expect(422);
    assert_eq!(team.tree("a").await, saying("kept"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_deepest_script_and_the_longest_text_fit() {
    let team = Team::start().await;
    let nots = prose_lang::limits::MAX_DEPTH - 2;
    let nested =
        r#"{"category":"logic","id":"not","inputs":{"1":"#.repeat(nots) + "true" + &"}}".repeat(nots);
    let long = "é".repeat(32 * 1024);
    let file = format!(
        r#"{{"format":1,"sentences":[{{"then":[{{"category":"wb","id":"wbset","inputs":{{"1":"{long}","2":{nested}}}}}]}}]}}"#
    );
    team.owner.put_file(&team.at("/scripts/a.json"), file).await.expect(201);
    let prose = team.prose("a").await.expect(200).text();
    assert!(prose.contains(&long) && prose.matches("not ").count() == nots);
}

#[tokio::test(flavor = "multi_thread")]
async fn names_are_safe_on_any_disk() {
    let team = Team::start().await;
    team.put_script("Über%20boss", saying("hi")).await;
    assert_eq!(names(&team).await, ["Über boss"]);
    team.owner.put(&team.at("/scripts/über%20BOSS.json"), saying("hi")).await.expect(409);
    for name in ["..%2Fescape", "CON", ".hidden", "a%5Cb", ""] {
        team.owner.put(&team.at(&format!("/scripts/{name}.json")), saying("hi")).await.expect(422);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn scripts_are_renamed_duplicated_ordered_deleted_and_restored() {
    let team = Team::start().await;
    let first = team.put_script("a", saying("first")).await;
    let mut editor = Editor::join(&team.owner, &first).await;

    team.owner.patch(&format!("/scripts/{first}"), json!({ "name": "hero" })).await.expect(200);
    team.prose("a").await.expect(404);
    editor.set("values", "b1|1", "renamed").await;
    editor.saved().await;

    let copy =
        team.owner.post(&format!("/scripts/{first}/duplicate"), json!({})).await.expect(201).text_at("/id");
    assert_eq!(team.tree("hero%202").await, saying("renamed"));
    team.owner.patch(&format!("/scripts/{copy}"), json!({ "name": "HERO" })).await.expect(409);
    team.owner.put(&team.at("/order"), json!([copy])).await.expect(409);
    team.owner.put(&team.at("/order"), json!([copy, first])).await.expect(204);
    assert_eq!(names(&team).await, ["hero 2", "hero"]);

    team.owner.delete(&format!("/scripts/{first}")).await.expect(204);
    assert_eq!(editor.socket.close_code().await, 4404);
    team.owner.post(&team.at("/scripts"), json!({ "name": "hero" })).await.expect(201);
    let restored =
        team.owner.post(&team.at(&format!("/deleted/{first}/restore")), json!({})).await.expect(200);
    assert_eq!(restored.text_at("/name"), "hero 3");
    assert_eq!(team.tree("hero%203").await, saying("renamed"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_script_cannot_be_reached_through_another_project() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("secret")).await;
    let outsider = team.outsider("outsider").await;
    let own = outsider.get("/projects").await.text_at("/0/id");
    outsider.get(&format!("/scripts/{script}/versions/1")).await.expect(404);
    let contents = outsider.get(&format!("/projects/{own}/contents?keys={script}")).await.json();
    assert_eq!(contents, json!([{ "key": script, "body": null, "last_good": null }]));
    team.owner.delete(&format!("/scripts/{script}")).await.expect(204);
    outsider.post(&format!("/projects/{own}/deleted/{script}/restore"), json!({})).await.expect(404);
}
