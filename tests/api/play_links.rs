//! Play links: who may turn one on, what it gives away, and all that ends it.

use reqwest::Method;
use serde_json::{Value, json};

use crate::backups::{back_up, restore};
use crate::games::{team, upload};
use crate::support::media::GIF;
use crate::support::school::{School, start};
use crate::support::{Caller, Reply, Team, broken, saying};

async fn ask(caller: &Caller, project: &str, channel: &str) -> Reply {
    caller.put(&format!("{project}/play-links/{channel}"), json!({})).await
}

/// The path of the link's game.
async fn turn_on(caller: &Caller, project: &str, channel: &str) -> String {
    format!("/play-links/{}/game", ask(caller, project, channel).await.expect(200).text_at("/id"))
}

async fn is_on(team: &Team, link: &str) -> bool {
    let reply = team.studio.anonymous().get(link).await;
    assert!([200, 404].contains(&reply.status), "{}", reply.text());
    reply.status == 200
}

async fn create_project(owner: &Caller) -> String {
    format!(
        "/projects/{}",
        owner.post("/projects", json!({ "name": "Own" })).await.expect(201).text_at("/id")
    )
}

async fn share(owner: &Caller, project: &str, username: &str, role: &str) {
    owner.put(&format!("{project}/members/{username}"), json!({ "role": role })).await.expect(200);
}

async fn change_user(team: &Team, username: &str, change: Value) {
    team.owner.patch(&format!("/users/{username}"), change).await.expect(204);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_link_follows_its_channel_and_gives_nothing_once_it_is_revoked() {
    let (team, _) = team().await;
    team.release().await.expect(201);
    ask(&team.owner, &team.project, "stable").await.expect(404);
    team.promote("stable", 1).await.expect(200);
    assert_eq!(team.owner.get(&team.at("/play-links")).await.json()["links"], json!([]));
    let link = turn_on(&team.owner, &team.project, "stable").await;
    assert_eq!(turn_on(&team.owner, &team.project, "stable").await, link);

    let (visitor, image) = (team.studio.anonymous(), format!("{link}/uploads/images/dot"));
    team.put_script("Hero", saying("newer")).await;
    upload(&team, "second").await;
    team.owner.send(Method::POST, &team.at("/uploads/images?name=draft"), GIF).await.expect(201);
    visitor.get(&format!("{link}/uploads/images/draft")).await.expect(404);
    assert!(!visitor.get(&link).await.expect(200).text().contains("newer"));
    let first = visitor.get(&image).await.expect(200);
    team.release().await.expect(201);
    team.promote("stable", 2).await.expect(200);
    let (game, file) = (visitor.get(&link).await, visitor.get(&image).await);
    assert!(game.text().contains("newer") && file.header("etag") != first.header("etag"));

    let revisit = async |path: &str, earlier: &Reply| {
        assert_eq!(earlier.header("cache-control"), Some("private, no-cache"));
        visitor.with_header("if-none-match", earlier.header("etag").unwrap()).get(path).await.status
    };
    assert_eq!((revisit(&link, &game).await, revisit(&image, &file).await), (304, 304));
    team.member("editor").await.delete(&team.at("/play-links/stable")).await.expect(204);
    assert_eq!((revisit(&link, &game).await, revisit(&image, &file).await), (404, 404));
    assert_eq!(visitor.get(&link).await.text(), visitor.get("/play-links/never/game").await.text());

    // Neither a new link nor a new channel of the same name brings an address back.
    let second = turn_on(&team.owner, &team.project, "stable").await;
    let stale = format!("/play-links/stable?id={}", link.split('/').nth(2).unwrap());
    team.owner.delete(&team.at(&stale)).await.expect(404);
    assert!(!is_on(&team, &link).await && is_on(&team, &second).await);
    team.owner.delete(&team.at("/channels/stable")).await.expect(204);
    team.promote("stable", 2).await.expect(200);
    assert_ne!(turn_on(&team.owner, &team.project, "stable").await, second);
    assert!(!is_on(&team, &second).await);
    crate::quota::assert_totals_are_right(&team.studio).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_visitor_learns_no_names_comments_or_errors() {
    let (team, _) = team().await;
    team.owner.patch(&team.project, json!({ "name": "Secret project" })).await.expect(204);
    team.owner.patch("/session", json!({ "name": "Secret person" })).await;
    team.owner.post(&team.at("/releases"), json!({ "note": "Secret note" })).await.expect(201);
    team.promote("Secret", 1).await.expect(200);
    let link = turn_on(&team.owner, &team.project, "Secret").await;
    let visitor = team.studio.anonymous().with_header("origin", "null");
    let game = visitor.get(&link).await.expect(200);
    assert!(team.bundle().await.text().contains("Secret two"));
    let id = team.project.trim_start_matches("/projects/");
    assert!(!game.text().contains("Secret") && !game.text().contains(id), "{}", game.text());
    assert!(game.text().contains("http://a /* b */"));
    // What follows a picture's end stands for its metadata.
    assert_eq!(team.owner.get(&team.at("/uploads/images/dot")).await.text(), format!("{GIF}first"));
    for query in ["", "?rendition=true"] {
        assert_eq!(visitor.get(&format!("{link}/uploads/images/dot{query}")).await.text(), GIF);
    }
    for reply in [game, visitor.get("/play-links/never/game").await] {
        assert_eq!(reply.header("access-control-allow-origin"), Some("*"));
        assert_eq!(reply.header("x-robots-tag"), Some("noindex"));
    }

    // A project that compiled while it was empty has nothing to fall back on.
    let empty = create_project(&team.owner).await;
    let link = turn_on(&team.owner, &empty, "live").await;
    team.owner.put(&format!("{empty}/scripts/Secret.json"), broken()).await.expect(201);
    assert!(!visitor.get(&link).await.expect(409).text().contains("Secret"));
    assert!(ask(&team.owner, &empty, "live").await.expect(409).text().contains("Secret"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_link_stays_off_after_whatever_takes_its_publisher_or_its_project_away() {
    let team = Team::start().await;
    let (maker, project) = (team.outsider("maker").await, &team.project);
    team.set_role("maker", "owner").await;
    let link = turn_on(&maker, project, "live").await;
    let stays_off = async |publisher: &Caller| {
        assert!(!is_on(&team, &link).await);
        assert_eq!(
            team.owner.get(&team.at("/play-links")).await.json()["links"][0]["publisher"],
            json!(null)
        );
        assert_eq!(turn_on(publisher, project, "live").await, link);
        assert!(is_on(&team, &link).await);
    };

    team.set_role("maker", "editor").await;
    team.set_role("maker", "owner").await;
    stays_off(&maker).await;
    maker.delete(project).await.expect(204);
    assert!(!is_on(&team, &link).await);
    maker.post(&team.at("/restore"), json!({})).await.expect(200);
    stays_off(&maker).await;
    change_user(&team, "maker", json!({ "disabled": true })).await;
    change_user(&team, "maker", json!({ "disabled": false })).await;
    let heir = team.outsider("heir").await;
    team.set_role("heir", "owner").await;
    stays_off(&heir).await;
    team.erase("heir").await;
    stays_off(&team.owner).await;

    let desk = back_up(&team);
    assert!(is_on(&restore(&team, &desk, " --move").await, &link).await);
    let restored = restore(&team, &desk, "").await;
    assert!(!is_on(&restored, &link).await);
    assert_eq!(turn_on(&restored.owner, project, "live").await, link);

    team.owner.delete(project).await.expect(204);
    team.owner.post(&team.at("/purge"), json!({})).await.expect(204);
    let rows = sqlx::query("SELECT 1 FROM play_links").fetch_all(&mut team.studio.database().await).await;
    assert!(rows.unwrap().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_teacher_of_the_class_publishes_its_work_and_only_while_the_student_is_there() {
    let school = School::start().await;
    let (team, teacher, assignment) = (&school.team, &school.teacher, school.assign(json!({})).await);
    let student = school.student("ada").await;
    let copy = start(&student, &assignment).await;
    assert!(ask(&student, &copy, "live").await.expect(403).text().contains("teacher of the class"));
    let link = turn_on(teacher, &copy, "live").await;
    assert!(is_on(team, &link).await);

    // A hand-in is a copy, which has no link until it gets its own.
    let work = student.post(&format!("{assignment}/hand-in"), json!({})).await.expect(201);
    let hand_in = format!("/projects/{}", work.text_at("/hand_ins/0/project"));
    assert_eq!(teacher.get(&format!("{hand_in}/play-links")).await.json()["links"], json!([]));
    let frozen = turn_on(teacher, &hand_in, "live").await;
    let both = async || (is_on(team, &link).await, is_on(team, &frozen).await);
    let turn_both_on = async || {
        assert_eq!(both().await, (false, false));
        turn_on(teacher, &copy, "live").await;
        turn_on(teacher, &hand_in, "live").await;
        assert_eq!(both().await, (true, true));
    };

    school.teacher.delete(&school.at("/students/ada")).await.expect(204);
    school.teacher.patch(&school.at("/students/ada"), json!({ "readmit": true })).await.expect(204);
    turn_both_on().await;
    teacher.patch(&school.class, json!({ "archived": true })).await.expect(200);
    teacher.patch(&school.class, json!({ "archived": false })).await.expect(200);
    turn_both_on().await;
    change_user(team, "teacher", json!({ "teacher": false })).await;
    change_user(team, "teacher", json!({ "teacher": true })).await;
    turn_both_on().await;
    change_user(team, "ada", json!({ "disabled": true })).await;
    turn_both_on().await;
    teacher.delete(&format!("{hand_in}/play-links/live")).await.expect(204);
    team.erase("ada").await;
    assert_eq!(both().await, (false, false));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_students_own_project_needs_a_teacher_who_owns_it_whoever_it_passes_to() {
    let school = School::start().await;
    let (team, teacher) = (&school.team, &school.teacher);
    let (student, adult) = (school.student("ada").await, team.outsider("adult").await);
    let (own, handed) = (create_project(&student).await, create_project(&student).await);
    share(&student, &own, "teacher", "editor").await;
    for caller in [&student, teacher] {
        assert!(ask(caller, &own, "live").await.expect(403).text().contains("student’s work"));
    }
    share(&student, &own, "teacher", "owner").await;
    let link = turn_on(teacher, &own, "live").await;
    student.delete(&format!("{own}/play-links/live")).await.expect(204);
    assert!(!is_on(team, &link).await);

    // A student who may only look is no author, and one who may edit is, even after they have gone.
    let joint = create_project(&adult).await;
    let link = turn_on(&adult, &joint, "live").await;
    share(&adult, &joint, "ada", "viewer").await;
    adult.delete(&format!("{joint}/members/ada")).await.expect(204);
    assert!(is_on(team, &link).await);
    share(&adult, &joint, "ada", "editor").await;
    assert!(!is_on(team, &link).await);
    adult.delete(&format!("{joint}/members/ada")).await.expect(204);
    assert!(!is_on(team, &link).await);
    ask(&adult, &joint, "live").await.expect(403);

    change_user(team, "ada", json!({ "disabled": true })).await;
    let handover = json!({ "to": "adult", "projects": [handed.trim_start_matches("/projects/")] });
    team.owner.post("/users/ada/handover", handover).await.expect(204);
    team.erase("ada").await;
    ask(&adult, &handed, "live").await.expect(403);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_admin_sees_what_is_public_and_can_revoke_it() {
    let team = Team::start().await;
    let maker = team.outsider("maker").await;
    let link = turn_on(&maker, &create_project(&maker).await, "live").await;
    let listed = team.owner.get("/play-links").await;
    assert_eq!(listed.text_at("/0/publisher_username"), "maker");
    team.owner.delete(&format!("/play-links/{}", listed.text_at("/0/id"))).await.expect(204);
    assert!(!is_on(&team, &link).await);
}
