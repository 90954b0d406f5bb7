use prose_studio::Server;
use serde_json::json;

use crate::support::socket::Editor;
use crate::support::{PASSWORD, Team, saying};

#[tokio::test(flavor = "multi_thread")]
async fn a_disabled_user_is_out_at_once_and_keeps_their_work() {
    let team = Team::start().await;
    let member = team.member("editor").await;
    let mut editor = Editor::join(&member, &team.put_script("a", saying("hi")).await).await;
    member.get(&team.at("/scripts/a.prose")).await.expect(200);
    let log_in = async || {
        team.studio.anonymous().post("/session", json!({ "username": "editor", "password": PASSWORD })).await
    };

    team.owner.patch("/users/editor", json!({ "disabled": true })).await.expect(204);
    assert_eq!(editor.socket.close_code().await, 4401);
    member.get(&team.at("/scripts/a.prose")).await.expect(401);
    log_in().await.expect(401);
    assert_eq!(team.owner.get("/users?search=EDIT").await.json()[0]["disabled"], true);
    assert_eq!(team.owner.get("/users?search=%25").await.json(), json!([]));
    let mut database = team.studio.database().await;
    sqlx::query("UPDATE users SET name = 'Émile' WHERE username = 'editor'")
        .execute(&mut database)
        .await
        .unwrap();
    assert_eq!(team.owner.get("/users?search=éMI").await.json()[0]["username"], "editor");

    team.owner.patch("/users/editor", json!({ "disabled": false, "teacher": true })).await.expect(204);
    let back = log_in().await.expect(200);
    assert_eq!(back.text_at("/kind"), "teacher");
    team.studio.anonymous().with_cookie_from(&back).get(&team.project).await.expect(200);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_admin_resets_passwords_and_cannot_lock_themselves_out() {
    let team = Team::start().await;
    let other = team.outsider("other").await;
    other.put("/users/owner/password", json!({ "password": "taken over" })).await.expect(403);
    team.owner.patch("/users/owner", json!({ "admin": false })).await.expect(409);
    team.owner.put("/users/other/password", json!({ "password": "a new start" })).await.expect(204);
    other.get("/session").await.expect(401);
    team.studio
        .anonymous()
        .post("/session", json!({ "username": "other", "password": "a new start" }))
        .await
        .expect(200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_database_from_a_newer_version_is_refused_untouched() {
    let team = Team::start().await;
    let mut database = team.studio.database().await;
    team.studio.server.stop().await;
    // Only the newer migration is on record, so one that was wrongly run again would show.
    sqlx::raw_sql(
        "DELETE FROM _sqlx_migrations WHERE version > 1; UPDATE _sqlx_migrations SET version = 9999",
    )
    .execute(&mut database)
    .await
    .unwrap();

    let error = Server::start(team.studio.config.clone()).await.err().unwrap();
    assert!(error.to_string().contains("from a newer Prose Studio"), "{error}");
    let versions: Vec<i64> =
        sqlx::query_scalar("SELECT version FROM _sqlx_migrations").fetch_all(&mut database).await.unwrap();
    assert_eq!(versions, [9999]);
}
