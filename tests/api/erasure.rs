//! Erasing accounts, and what is left of them. A teacher's side of it is in `classes/privacy.rs`.

use std::path::Path;

use prose_studio::Server;
use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use tokio::runtime::Handle;
use tokio::task::block_in_place;

use crate::quota::assert_totals_are_right;
use crate::support::school::{School, create_class, start};
use crate::support::socket::Editor;
use crate::support::traces::{await_no_trace, files_have, tables_with};
use crate::support::{Caller, Desk, Studio, Team, eventually, saying};

/// Its path.
pub async fn project_of(owner: &Caller, name: &str, members: &[(&str, &str)]) -> String {
    let project =
        format!("/projects/{}", owner.post("/projects", json!({ "name": name })).await.text_at("/id"));
    for (username, role) in members {
        owner.put(&format!("{project}/members/{username}"), json!({ "role": role })).await.expect(200);
    }
    project
}

/// Each entry as `name fate keeper keeper`.
fn fates(entries: &Value) -> Vec<String> {
    let line = |entry: &Value| {
        let keepers = entry["keepers"].as_array().unwrap().iter().map(|keeper| &keeper["username"]);
        let words = [&entry["name"], &entry["fate"]].into_iter().chain(keepers);
        Vec::from_iter(words.flat_map(Value::as_str)).join(" ")
    };
    entries.as_array().unwrap().iter().map(line).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_erasure_does_what_its_preview_showed_or_nothing() {
    let team = Team::start().await;
    let (admin, erase) = (&team.owner, "/users/leaver/erase");
    let (leaver, ann, bo) =
        (team.outsider("leaver").await, team.outsider("ann").await, team.outsider("bo").await);
    team.outsider("absent").await;
    let id = leaver.get("/session").await.text_at("/id");
    let starter = leaver.get("/projects").await.text_at("/0/name");
    let alone = project_of(&leaver, "Alone", &[]).await;
    let shared =
        project_of(&leaver, "Shared", &[("absent", "editor"), ("ann", "viewer"), ("bo", "editor")]).await;
    let co_owned = project_of(&leaver, "Co-owned", &[("ann", "owner"), ("bo", "editor")]).await;
    let binned = project_of(&leaver, "Binned", &[("ann", "commenter")]).await;
    leaver.delete(&binned).await.expect(204);
    admin.patch("/users/absent", json!({ "disabled": true })).await.expect(204);
    admin.patch("/users/leaver", json!({ "admin": true })).await.expect(204);
    let link = leaver.post("/invites", json!({})).await.text_at("/path");
    let game = async |project: &str| {
        leaver.put(&format!("{project}/scripts/a.json"), saying("hi")).await.expect(201);
        let token =
            leaver.post(&format!("{project}/tokens"), json!({ "name": "CI" })).await.text_at("/token");
        team.studio.anonymous().with_token(&token)
    };
    let (own_game, shared_game) = (game(&alone).await, game(&shared).await);
    let script = bo.get(&shared).await.text_at("/scripts/0/id");
    leaver.post(&format!("/scripts/{script}/threads"), json!({ "text": "private remark" })).await.expect(201);
    // A project that they have left still has their edits.
    team.set_role("leaver", "editor").await;
    leaver.put(&team.at("/scripts/old.json"), saying("kept")).await.expect(201);
    leaver.delete(&team.at("/members/leaver")).await.expect(204);

    let preview = admin.get(erase).await.expect(200).json();
    let mut projects = fates(&preview["projects"]);
    projects.retain(|line| *line != format!("{starter} deleted"));
    assert_eq!(projects, ["Alone deleted", "Binned passes ann", "Co-owned stays ann", "Shared passes bo"]);
    assert_eq!((&preview["comments"], &preview["invitations"]), (&json!(1), &json!(1)));
    assert_eq!(preview["build_tokens"], json!([{ "name": "CI", "project_name": "Shared" }]));

    admin.post(erase, json!({})).await.expect(422);
    leaver.put(&format!("{shared}/members/ann"), json!({ "role": "editor" })).await.expect(200);
    admin.post(erase, json!({ "tag": preview["tag"] })).await.expect(409);
    leaver.put(&format!("{shared}/members/ann"), json!({ "role": "viewer" })).await.expect(200);
    let (mut theirs, mut heirs) = (Editor::join(&leaver, &script).await, Editor::join(&bo, &script).await);
    theirs.set("values", "b1|1", "last words").await;
    theirs.saved().await;
    admin.post(erase, json!({ "tag": preview["tag"] })).await.expect(204);

    assert_eq!(theirs.socket.close_code().await, 4401);
    heirs.set("values", "b1|2", "more").await;
    heirs.saved().await;
    assert_eq!(heirs.get("values", "b1|1").as_deref(), Some("last words"));
    assert_eq!(bo.get(&shared).await.text_at("/role"), "owner");
    assert_eq!(ann.get(&shared).await.text_at("/role"), "viewer");
    assert_eq!(bo.get(&co_owned).await.text_at("/role"), "editor");
    ann.post(&format!("{binned}/restore"), json!({})).await.expect(200);
    admin.get(&shared).await.expect(404);
    own_game.get(&format!("{alone}/bundle")).await.expect(401);
    shared_game.get(&format!("{shared}/bundle")).await.expect(200);
    assert_eq!(bo.get(&format!("{shared}/tokens")).await.json()[0]["maker_erased"], true);
    let token = link.split_once('#').unwrap().1;
    team.studio.anonymous().post("/invites/check", json!({ "token": token })).await.expect(403);
    await_no_trace(&team.studio, &[&id, "leaver", "private remark", "Alone"]).await;
    assert_totals_are_right(&team.studio).await;
    assert!(team.prose("old").await.text().contains("kept"));

    // A stale page must not erase whoever has the username next.
    admin.post(erase, json!({ "tag": preview["tag"] })).await.expect(404);
    team.outsider("leaver").await;
    admin.post(erase, json!({ "tag": preview["tag"] })).await.expect(409);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_teachers_classes_pass_to_the_successor_that_is_named() {
    let school = School::start().await;
    let (admin, erase) = (&school.team.owner, "/users/teacher/erase");
    let (assignment, student) = (school.assign(json!({})).await, school.student("student").await);
    let copy = start(&student, &assignment).await;
    let (next, colleague) = (school.team.teacher("next").await, school.team.teacher("colleague").await);
    let (empty, taught_together) =
        (create_class(&school.teacher).await.0, create_class(&school.teacher).await.0);
    school.teacher.patch(&empty, json!({ "name": "Empty" })).await.expect(200);
    school.teacher.patch(&taught_together, json!({ "name": "Together" })).await.expect(200);
    school.teacher.put(&format!("{taught_together}/teachers/colleague"), json!({})).await.expect(200);

    for successor in [None, Some("student"), Some("teacher"), Some("nobody")] {
        let query = successor.map(|name| format!("?successor={name}")).unwrap_or_default();
        let preview = admin.get(&format!("{erase}{query}")).await;
        let refusal =
            admin.post(erase, json!({ "tag": preview.text_at("/tag"), "successor": successor })).await;
        assert_eq!(refusal.expect(409).text_at("/detail"), preview.text_at("/obstacle"));
    }
    let preview = admin.get(&format!("{erase}?successor=next")).await.json();
    assert_eq!(
        fates(&preview["classes"]),
        ["Empty deleted", "Together stays colleague", "Year 7 passes next"]
    );
    admin.post(erase, json!({ "tag": preview["tag"], "successor": "colleague" })).await.expect(409);
    admin.post(erase, json!({ "tag": preview["tag"], "successor": "next" })).await.expect(204);

    assert_eq!(next.get(&copy).await.text_at("/role"), "editor");
    student.post(&format!("{assignment}/hand-in"), json!({})).await.expect(201);
    next.post(&school.at("/students/student/password"), json!({})).await.expect(200);
    next.get(&taught_together).await.expect(404);
    colleague.get(&taught_together).await.expect(200);
    assert_eq!(tables_with(&school.team.studio, empty.trim_start_matches("/classes/")).await, [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_admin_is_always_left() {
    let team = Team::start().await;
    let erase = async |by: &Caller, username: &str| {
        let path = format!("/users/{username}/erase");
        by.post(&path, json!({ "tag": by.get(&path).await.json()["tag"].as_str().unwrap_or("") })).await
    };
    for command in ["erase", "disable"] {
        let refusal =
            Desk::with(&[]).run(&format!("user {command} owner --database {}", team.studio.database_url));
        assert!(refusal.code == 1 && refusal.stderr.contains("is the last admin"), "{refusal:?}");
    }
    let rival = team.outsider("rival").await;
    team.owner.patch("/users/rival", json!({ "admin": true })).await.expect(204);
    assert!(erase(&rival, "rival").await.expect(409).text().contains("your own account"));

    let (first, second) = tokio::join!(erase(&team.owner, "rival"), erase(&rival, "owner"));
    assert_eq!([first.status, second.status].iter().filter(|status| **status == 204).count(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_erasure_goes_in_steps_and_carries_on_after_a_restart() {
    let team = Team::start().await;
    let leaver = team.outsider("leaver").await;
    let project = project_of(&leaver, "Diary", &[]).await;
    let script =
        leaver.put(&format!("{project}/scripts/a.json"), saying("private words")).await.text_at("/id");
    let mut database = team.studio.database().await;
    // A long history, whose last row cannot be deleted.
    let history = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2000)
         INSERT INTO document_log (document_id, position, at, records)
         SELECT document_id, n, at, records FROM numbers, document_log WHERE document_id = '{script}' ORDER BY n;
         CREATE TABLE pin (document TEXT, place BIGINT, FOREIGN KEY (document, place) REFERENCES document_log);
         INSERT INTO pin VALUES ('{script}', 2000)"
    );
    database.execute(AssertSqlSafe(history)).await.unwrap();

    let stuck = eventually("all but the last step's rows are deleted", async || {
        let rows =
            sqlx::query_scalar("SELECT COUNT(*) FROM document_log WHERE document_id = $1").bind(&script);
        (1..1000_i64).contains(&rows.fetch_one(&mut database).await.unwrap())
    });
    // On a busy machine its answer may come first, and must not say that it is done.
    let erasing = async {
        let tag = team.owner.get("/users/leaver/erase").await.text_at("/tag");
        team.owner.post("/users/leaver/erase", json!({ "tag": tag })).await.expect(202);
        std::future::pending().await
    };
    tokio::select! {
        () = erasing => {}
        () = stuck => {}
    }
    leaver.get("/session").await.expect(401);
    let mut bystander = Editor::join(&team.owner, &team.put_script("b", saying("hi")).await).await;
    bystander.set("values", "b1|1", "saved meanwhile").await;
    bystander.saved().await;

    let mut studio = team.studio;
    studio.server.stop().await;
    database.execute("DROP TABLE pin").await.unwrap();
    studio.server = Server::start(studio.config.clone()).await.unwrap();
    await_no_trace(&studio, &[&script, "leaver", "private words", "Diary"]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_copies_that_sqlite_leaves_when_it_balances_a_tree_are_wiped() {
    let team = Team::start().await;
    if !team.studio.is_sqlite() {
        return;
    }
    team.outsider("leaver").await;
    let mut database = team.studio.database().await;
    // Long and short keys in no order, of which every fourth is the leaver's.
    let identities = "PRAGMA secure_delete = ON;
        WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 4000)
        INSERT INTO identities (issuer, subject, user_id, connected)
        SELECT printf('%d%.*c', n * n * 7919 % 1000003, IIF(n % 7 = 0, 800, 9), 'x'), username || n, id, 0
        FROM numbers CROSS JOIN users WHERE username = IIF(n % 4 = 0, 'leaver', 'owner')";
    database.execute(identities).await.unwrap();
    let with_trace = "SELECT COUNT(*) FROM sqlite_dbpage WHERE INSTR(data, CAST('leaver' AS BLOB))";
    database.execute("BEGIN IMMEDIATE; DELETE FROM users WHERE username = 'leaver'").await.unwrap();
    let missed: i64 = sqlx::query_scalar(with_trace).fetch_one(&mut database).await.unwrap();
    assert!(missed > 0, "secure_delete alone would pass this test");
    database.execute("ROLLBACK").await.unwrap();

    team.erase("leaver").await;
    eventually("no trace in the files", async || !files_have(&team.studio, &["leaver"])).await;
    let verdict: String =
        sqlx::query_scalar("PRAGMA integrity_check").fetch_one(&mut database).await.unwrap();
    assert_eq!(verdict, "ok");
}

#[tokio::test(flavor = "multi_thread")]
async fn what_the_first_version_deleted_leaves_the_file_at_the_upgrade() {
    let studio = Studio::start_after(|url| {
        let Some(path) = url.strip_prefix("sqlite://") else { return };
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.1.0/prose.db");
        std::fs::write(path, std::fs::read(fixture).unwrap()).unwrap();
        let deletion =
            "CREATE TABLE diary AS SELECT REPLACE(HEX(ZEROBLOB(300000)), '00', 'private '); DROP TABLE diary";
        let delete = async { AnyConnection::connect(url).await?.execute(deletion).await };
        block_in_place(|| Handle::current().block_on(delete)).unwrap();
    })
    .await;
    assert!(!files_have(&studio, &["private private"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_erases_with_a_server_running_and_without() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let (online, offline) = (team.member("editor").await, team.outsider("offline").await);
    let id = online.get("/session").await.text_at("/id");
    project_of(&offline, "Shared", &[("owner", "viewer")]).await;
    project_of(&offline, "Diary", &[]).await;
    let (desk, url) = (Desk::with(&[]), team.studio.database_url.clone());
    let erase = |username: &str| {
        let command = format!("user erase {username} --database {url}");
        let preview = desk.run(&command);
        assert_eq!(desk.run(&format!("{command} --confirm stale")).code, 1);
        desk.ok(&format!("{command} --confirm {}", preview.stderr.split_whitespace().last().unwrap()));
        preview.stdout
    };

    let mut editor = Editor::join(&online, &script).await;
    editor.set("values", "b1|1", "last words").await;
    editor.saved().await;
    block_in_place(|| erase("editor"));
    assert_eq!(editor.socket.close_code().await, 4401);
    assert_eq!(tables_with(&team.studio, &id).await, [""; 0]);

    team.studio.server.stop().await;
    let preview = erase("offline");
    assert!(
        preview.contains("project “Diary”: deleted\n") && preview.contains("“Shared”: passes to owner\n"),
        "{preview}"
    );
    let Some(path) = url.strip_prefix("sqlite://") else { return };
    let file = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    assert!(!file.contains("Diary") && !file.contains("offline"));
}
