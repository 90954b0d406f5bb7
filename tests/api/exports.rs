//! A game as one file. `tests/browser/export.spec.ts` plays it.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::folder::{Folder, unzip};
use crate::support::media::sample;
use crate::support::{Reply, Team, broken, saying};

async fn export(team: &Team, query: &str) -> Reply {
    team.owner.get(&team.at(&format!("/export?{query}"))).await
}

/// It ends where a browser would end it.
fn game_in(page: &str) -> &str {
    let (_, rest) = page.split_once(r#"<script type="application/json" id="game">"#).unwrap();
    rest.split('<').next().unwrap()
}

async fn upload(team: &Team, file: &str) {
    let path = team.at("/uploads/sounds?name=Mine");
    assert!(team.owner.send(Method::POST, &path, sample(file)).await.status < 300);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_page_the_zip_and_the_command_give_the_same_game() {
    let team = Team::start().await;
    team.put_script("hero", saying("Hello")).await;
    upload(&team, "vorbis.ogg").await;
    let page = team.member("viewer").await.get(&team.at("/export")).await.expect(200);
    assert!(page.header("content-disposition").unwrap().starts_with("attachment; filename=game.html;"));
    assert!(page.text().contains("connect-src 'none'") && page.text().contains("audio/ogg"));

    let zip = export(&team, "format=zip").await.expect(200);
    assert!(unzip(&zip.body) == [("index.html".to_owned(), page.text())].into());
    let folder = Folder::pulled(&team);
    folder.desk.ok("export game -o game.html");
    assert!(folder.desk.read("game.html") == page.text());

    for query in ["format=exe", "relaese=1"] {
        export(&team, query).await.expect(400);
    }
    export(&team, "release=1").await.expect(404);
}

#[tokio::test(flavor = "multi_thread")]
async fn errors_refuse_the_project_but_not_its_releases() {
    let team = Team::start().await;
    team.put_script("hero", saying("Hello")).await;
    upload(&team, "plain.mp3").await;
    let before = export(&team, "").await.expect(200).text();
    team.release().await.expect(201);

    upload(&team, "plain.flac").await;
    let script = team.put_script("hero", broken()).await;
    let refusal = export(&team, "").await.expect(409);
    assert_eq!(refusal.text_at("/detail"), "“hero” has errors. Mend them, then export the game.");
    let error = &refusal.json()["diagnostics"][0];
    assert_eq!([&error["script"], &error["uid"], &error["code"]], [&script, "b1", "unknown-block"]);
    assert!(export(&team, "release=1").await.expect(200).text() == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_people_typed_stays_data() {
    const HOSTILE: &str = "</script><!--<script>alert(1)</script>\u{2028}&amp;$& connect-src * </body>";
    let team = Team::start().await;
    let plain = export(&team, "").await.expect(200).text();
    team.owner.patch(&team.project, json!({ "name": "</title></script><img src=x>" })).await.expect(204);
    team.put_script("hero", saying(HOSTILE)).await;

    let page = export(&team, "").await.expect(200).text();
    let game: Value = serde_json::from_str(game_in(&page)).unwrap();
    assert_eq!(game["title"], "</title></script><img src=x>");
    assert!(game.to_string().contains("</script><!--<script>alert(1)</script>"));
    assert!(page.replace(game_in(&page), "") == plain.replace(game_in(&plain), ""));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_has_no_comments_checks_or_people() {
    let team = Team::start().await;
    let mut script = saying("Hello");
    script["sentences"][0]["note"] = json!("secret note");
    let script = team.put_script("hero", script).await;
    let (commenter, thread) =
        (team.member("commenter").await, json!({ "uid": "b1", "text": "secret thread" }));
    commenter.post(&format!("/scripts/{script}/threads"), thread).await.expect(201);
    for (name, text) in [
        ("rules", "// secret line\nsentence A: { then: { /* secret block */ say(self, \"a // b\"); } }"),
        ("check", r#"if (score() < 5) fail("secret check");"#),
    ] {
        team.owner.put_file(&team.at(&format!("/text/{name}.prose")), text).await.expect(201);
    }
    team.owner.post(&team.at("/releases"), json!({ "note": "secret release" })).await.expect(201);

    for query in ["", "release=1"] {
        let page = export(&team, query).await.expect(200).text();
        let game = game_in(&page);
        assert!(game.contains("Hello") && game.contains("a // b"), "{game}");
        for word in ["secret", "owner", "commenter", team.project.rsplit('/').next().unwrap()] {
            assert!(!game.to_lowercase().contains(&word.to_lowercase()), "{word} is in {game}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_file_is_missing_in_an_export_too() {
    let team = Team::start().await;
    upload(&team, "plain.mp3").await;
    team.owner.delete(&team.at("/uploads/sounds/mine")).await.expect(204);
    let game: Value = serde_json::from_str(game_in(&export(&team, "").await.expect(200).text())).unwrap();
    assert_eq!(game["playable"]["missing_uploads"], json!([{ "shelf": "sounds", "id": "mine" }]));
}
