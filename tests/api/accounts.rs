use futures_util::future::join_all;
use serde_json::json;

use crate::support::socket::{Editor, Socket};
use crate::support::{Caller, PASSWORD, Reply, Studio, Team, saying};

async fn log_in(caller: &Caller, username: &str, password: &str) -> Reply {
    caller.post("/session", json!({ "username": username, "password": password })).await
}

async fn browser(team: &Team) -> Caller {
    let anonymous = team.studio.anonymous();
    anonymous.with_cookie_from(&log_in(&anonymous, "owner", PASSWORD).await.expect(200))
}

#[tokio::test(flavor = "multi_thread")]
async fn the_setup_link_makes_an_admin_and_a_starter_project_once() {
    let studio = Studio::start().await;
    let anonymous = studio.anonymous();
    let form = |username, password| json!({ "token": studio.setup_token(), "username": username, "password": password });

    anonymous.post("/users", form("admin", "short")).await.expect(422);
    anonymous.post("/users", form("two words", PASSWORD)).await.expect(422);
    let welcome = anonymous.post("/users", form("admin", PASSWORD)).await.expect(201);
    anonymous.post("/users", form("second", PASSWORD)).await.expect(403);

    let admin = anonymous.with_cookie_from(&welcome);
    assert_eq!(admin.get("/session").await.json()["admin"], true);
    let prose = admin
        .get(&format!("/projects/{}/scripts/player.prose", welcome.text_at("/project")))
        .await
        .expect(200);
    assert!(prose.text().starts_with("sentence ") || prose.text().starts_with("//"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_invitation_makes_one_ordinary_user() {
    let team = Team::start().await;
    let link = team.owner.post("/invites", json!({})).await.expect(201).text_at("/path");
    let token = link.split_once('#').unwrap().1;
    let anonymous = team.studio.anonymous();
    anonymous.with_token(token).get("/session").await.expect(401);

    anonymous
        .post("/users", json!({ "token": token, "username": "OWNER", "password": PASSWORD }))
        .await
        .expect(409);
    let guest = team.studio.accept(token, "guest").await;
    guest.post("/invites", json!({})).await.expect(403);
    anonymous
        .post("/users", json!({ "token": token, "username": "again", "password": PASSWORD }))
        .await
        .expect(403);
    assert!(team.restart().await.studio.server.setup_link.is_none());
}

#[tokio::test(flavor = "multi_thread")]
async fn logging_in_forgives_a_tablets_capital_and_space() {
    let team = Team::start().await;
    let reply = log_in(&team.studio.anonymous(), "Owner ", PASSWORD).await.expect(200);
    assert!(reply.header("set-cookie").unwrap().contains("HttpOnly"));

    let wrong = log_in(&team.studio.anonymous(), "owner", "not the password").await.expect(401);
    let unknown = log_in(&team.studio.anonymous(), "nobody", PASSWORD).await.expect(401);
    assert_eq!(wrong.text(), unknown.text());
}

#[tokio::test(flavor = "multi_thread")]
async fn guessing_one_password_does_not_lock_out_the_school() {
    let team = Team::start().await;
    team.outsider("classmate").await;
    let school = team.studio.anonymous();

    let guesses = join_all((0..24).map(|_| log_in(&school, "owner", "a wrong guess"))).await;
    assert!(guesses.iter().filter(|reply| reply.status == 429).count() >= 6);
    assert!(log_in(&school, "owner", PASSWORD).await.expect(429).header("retry-after").is_some());

    for reply in join_all((0..24).map(|_| log_in(&school, "classmate", PASSWORD))).await {
        reply.expect(200);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn logging_out_ends_the_session_and_its_sockets() {
    let team = Team::start().await;
    let browser = browser(&team).await;
    let mut editor = Editor::join(&browser, &team.put_script("a", saying("hi")).await).await;
    browser.delete("/session").await.expect(204);
    assert_eq!(editor.socket.close_code().await, 4401);
    browser.get("/session").await.expect(401);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_password_ends_the_other_sessions() {
    let team = Team::start().await;
    let (here, elsewhere) = (browser(&team).await, browser(&team).await);
    here.put("/password", json!({ "current": "not the password", "new": "a new password" }))
        .await
        .expect(422);
    here.put("/password", json!({ "current": PASSWORD, "new": "a new password" })).await.expect(204);
    here.get("/session").await.expect(200);
    elsewhere.get("/session").await.expect(401);
    log_in(&team.studio.anonymous(), "owner", "a new password").await.expect(200);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_its_user_can_revoke_a_personal_token() {
    let team = Team::start().await;
    let issued = team.owner.post("/tokens", json!({ "name": "laptop" })).await.expect(201);
    let path = format!("/tokens/{}", issued.text_at("/id"));
    let program = team.studio.anonymous().with_token(&issued.text_at("/token"));
    assert!(!team.owner.get("/tokens").await.text().contains(&issued.text_at("/token")));

    team.outsider("other").await.delete(&path).await.expect(404);
    program.get("/session").await.expect(200);
    team.owner.delete(&path).await.expect(204);
    program.get("/session").await.expect(401);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_site_cannot_use_the_cookie() {
    let team = Team::start().await;
    let browser = browser(&team).await;
    let sync = format!("/sync/{}", team.put_script("a", saying("hi")).await);
    for origin in ["http://example.com", "http://127.0.0.1:1", "null"] {
        let foreign = browser.with_header("origin", origin);
        foreign.post("/projects", json!({ "name": "Theirs" })).await.expect(403);
        assert_eq!(Socket::open(&foreign, &sync).await.err(), Some(403));
    }
    let own = browser.with_header("origin", &format!("http://{}", browser.address));
    assert!(Socket::open(&own, &sync).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tab_that_holds_another_users_edits_is_turned_away() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let previous = team.member("editor").await.get("/session").await.text_at("/id");
    let path = format!("/sync/{script}?as={previous}");
    for caller in [team.owner.clone(), team.studio.anonymous()] {
        assert_eq!(Socket::open(&caller, &path).await.unwrap().next().await, Err(4401));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn checking_a_link_does_not_use_it_up() {
    let team = Team::start().await;
    let link = team.owner.post("/invites", json!({})).await.expect(201).text_at("/path");
    let token = link.split_once('#').unwrap().1;
    let check =
        async |token: &str| team.studio.anonymous().post("/invites/check", json!({ "token": token })).await;
    check(token).await.expect(204);
    team.studio.accept(token, "guest").await;
    for spent in [token, team.studio.setup_token(), ""] {
        check(spent).await.expect(403);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn people_change_their_own_name() {
    let team = Team::start().await;
    let rename = async |name: &str| team.owner.patch("/session", json!({ "name": name })).await;
    rename(" ").await.expect(422);
    assert_eq!(rename(" Player One ").await.expect(200).json()["name"], "Player One");
    assert_eq!(team.owner.get(&team.at("/members")).await.json()[0]["name"], "Player One");
}

#[tokio::test(flavor = "multi_thread")]
async fn adding_never_changes_a_role_and_changing_one_never_adds() {
    let team = Team::start().await;
    team.outsider("guest").await;
    let (members, guest) = (team.at("/members"), team.at("/members/guest"));
    team.owner.patch(&guest, json!({ "role": "editor" })).await.expect(409);
    team.owner.post(&members, json!({ "username": "guest", "role": "viewer" })).await.expect(201);
    team.owner.post(&members, json!({ "username": "Guest ", "role": "editor" })).await.expect(409);
    assert_eq!(team.owner.get(&members).await.json()[0]["role"], "viewer");
    team.owner.patch(&guest, json!({ "role": "editor" })).await.expect(200);
    assert_eq!(team.owner.get(&members).await.json()[0]["role"], "editor");
}
