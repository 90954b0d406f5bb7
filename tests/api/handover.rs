//! What an admin does when someone leaves, short of erasing them.

use serde_json::{Value, json};

use crate::erasure::project_of;
use crate::support::school::{School, start};
use crate::support::{Desk, Team, saying};

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().flat_map(|entry| entry["name"].as_str()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_project_is_handed_over_only_when_no_owner_can_log_in() {
    let team = Team::start().await;
    let (admin, path) = (&team.owner, "/users/leaver/handover");
    let (leaver, heir) = (team.outsider("leaver").await, team.outsider("heir").await);
    team.outsider("partner").await;
    let (own, co_owned) = (
        project_of(&leaver, "Own", &[]).await,
        project_of(&leaver, "Co-owned", &[("partner", "owner")]).await,
    );
    let hand_over = async |to: &str, projects: &[&String]| {
        let ids = Vec::from_iter(projects.iter().map(|project| project.trim_start_matches("/projects/")));
        admin.post(path, json!({ "to": to, "projects": ids })).await
    };
    assert_eq!(admin.get(path).await.json(), json!({ "projects": [], "classes": [] }));
    hand_over("owner", &[&own]).await.expect(409);

    admin.patch("/users/leaver", json!({ "disabled": true })).await.expect(204);
    let orphans = admin.get(path).await.json();
    assert!(
        names(&orphans["projects"]).contains(&"Own") && !names(&orphans["projects"]).contains(&"Co-owned")
    );
    hand_over("heir", &[&own, &co_owned]).await.expect(409);
    hand_over("heir", &[&own, &team.project]).await.expect(409);
    hand_over("leaver", &[&own]).await.expect(409);
    hand_over("nobody", &[&own]).await.expect(404);
    heir.get(&own).await.expect(404);

    hand_over("heir", &[&own]).await.expect(204);
    let members = heir.get(&format!("{own}/members")).await.json();
    assert_eq!([&members[0]["role"], &members[1]["role"]], ["owner", "editor"]);
    hand_over("owner", &[&own]).await.expect(409);
    admin.get(&own).await.expect(404);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_class_whose_teacher_no_longer_teaches_goes_to_another() {
    let school = School::start().await;
    let (admin, next) = (&school.team.owner, school.team.teacher("next").await);
    let copy = start(&school.student("student").await, &school.assign(json!({})).await).await;
    let hand_over = async |to: &str| {
        let class = school.class.trim_start_matches("/classes/");
        admin.post("/users/teacher/handover", json!({ "to": to, "classes": [class] })).await
    };
    hand_over("next").await.expect(409);
    admin.patch("/users/teacher", json!({ "teacher": false })).await.expect(204);
    let orphans = admin.get("/users/teacher/handover").await.json();
    assert_eq!((names(&orphans["classes"]), names(&orphans["projects"])), (vec!["Year 7"], vec![]));
    hand_over("student").await.expect(409);
    hand_over("next").await.expect(204);
    assert_eq!(next.get(&copy).await.text_at("/role"), "editor");
    next.post(&school.at("/students/student/password"), json!({})).await.expect(200);
    hand_over("owner").await.expect(409);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_commands_disable_and_hand_over() {
    let school = School::start().await;
    let (desk, admin) = (Desk::with(&[]), &school.team.owner);
    let run = |words: &str| desk.run(&format!("user {words} --database {}", school.team.studio.database_url));
    let project = project_of(&school.teacher, "Own", &[]).await;
    assert!(run("hand-over teacher --to owner").stderr.contains("prose user disable"));
    assert_eq!(run("disable teacher").code, 0);
    school.teacher.get("/session").await.expect(401);
    assert!(run("hand-over teacher").stdout.contains("class “Year 7”"));
    assert_eq!(run("hand-over teacher --to owner --only mistyped").code, 1);
    assert_eq!(
        run(&format!("hand-over teacher --to owner --only {}", project.replace("/projects/", ""))).code,
        0
    );
    admin.get(&project).await.expect(200);
    admin.get(&school.class).await.expect(404);
    assert_eq!(run("hand-over teacher --to owner").code, 0);
    admin.get(&school.class).await.expect(200);
    assert_eq!(run("enable teacher").code, 0);
    assert_eq!(admin.get("/users?search=teacher").await.json()[0]["disabled"], false);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_build_token_says_who_made_it_and_an_admin_can_revoke_it() {
    let team = Team::start().await;
    let (admin, maker) = (&team.owner, team.outsider("maker").await);
    let project = project_of(&maker, "Theirs", &[]).await;
    maker.put(&format!("{project}/scripts/a.json"), saying("hi")).await.expect(201);
    let token = maker.post(&format!("{project}/tokens"), json!({ "name": "CI" })).await;
    let (id, game) = (token.text_at("/id"), team.studio.anonymous().with_token(&token.text_at("/token")));
    assert_eq!(maker.get(&format!("{project}/tokens")).await.text_at("/0/maker/username"), "maker");
    let all = admin.get("/build-tokens").await;
    assert_eq!([all.text_at("/0/maker/username"), all.text_at("/0/project_name")], ["maker", "Theirs"]);
    let listed = Desk::with(&[]).ok(&format!("token list --database {}", team.studio.database_url));
    assert_eq!(listed, format!("{id}\tmaker\tbuild token of “Theirs”\tCI\n"));

    admin.delete(&format!("/build-tokens/{}", maker.get("/tokens").await.text_at("/0/id"))).await.expect(404);
    admin.delete(&format!("/invites/{id}")).await.expect(404);
    game.get(&format!("{project}/bundle")).await.expect(200);
    admin.delete(&format!("/build-tokens/{id}")).await.expect(204);
    game.get(&format!("{project}/bundle")).await.expect(401);
}

#[tokio::test(flavor = "multi_thread")]
async fn invitations_are_listed_and_revoked_and_end_with_their_makers_powers() {
    let team = Team::start().await;
    let (admin, other) = (&team.owner, team.outsider("other").await);
    admin.patch("/users/other", json!({ "admin": true })).await.expect(204);
    let for_ada = admin.post("/invites", json!({ "name": "Ada", "teacher": true })).await.expect(201);
    let listed = other.get("/invites").await.json();
    assert_eq!(names(&listed), ["Ada"]);
    assert_eq!((&listed[0]["maker"]["username"], &listed[0]["teacher"]), (&json!("owner"), &json!(true)));
    let by_command = admin.post("/invites", json!({})).await;
    let by_other = other.post("/invites", json!({})).await;
    let status = async |link: &crate::support::Reply| {
        let token = link.text_at("/path").replace("/join#", "");
        team.studio.anonymous().post("/invites/check", json!({ "token": token })).await.status
    };

    other.delete(&format!("/invites/{}", for_ada.text_at("/id"))).await.expect(204);
    other.delete(&format!("/invites/{}", for_ada.text_at("/id"))).await.expect(404);
    assert_eq!([status(&for_ada).await, status(&by_other).await], [403, 204]);
    admin.patch("/users/other", json!({ "admin": false })).await.expect(204);
    assert_eq!([status(&by_other).await, status(&by_command).await], [403, 204]);
    Desk::with(&[]).ok(&format!(
        "token revoke {} --database {}",
        by_command.text_at("/id"),
        team.studio.database_url
    ));
    assert_eq!(admin.get("/invites").await.json(), json!([]));
}
