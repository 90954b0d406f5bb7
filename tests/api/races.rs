//! A count, or anything else that is checked before a write, holds when many ask at once.

use futures_util::future::join_all;
use prose_lang::limits::MAX_LIST_ENTRIES;
use prose_studio::limits::*;
use reqwest::Method;
use serde_json::{Value, json};
use sqlx::Executor;

use crate::limits::{add_files, category, fill};
use crate::support::folder::Folder;
use crate::support::media::wav;
use crate::support::school::{School, start};
use crate::support::socket::Editor;
use crate::support::{PASSWORD, Reply, Team, saying};

const RIVALS: usize = 8;
const ROOM: usize = 2;

/// There is room for `ROOM` more.
async fn race(what: &str, attempt: impl AsyncFn(usize) -> Reply) {
    let replies = join_all((0..RIVALS).map(|n| attempt(n))).await;
    let (done, refused): (Vec<_>, Vec<_>) = replies.into_iter().partition(|reply| reply.status < 300);
    assert_eq!(done.len(), ROOM, "{what}");
    refused.into_iter().for_each(|reply| assert!(reply.expect(413).text().contains(" can "), "{what}"));
}

#[tokio::test(flavor = "multi_thread")]
async fn files_and_entries() {
    let team = Team::start().await;
    let (owner, folder) = (&team.owner, Folder::pulled(&team));
    let mut manifest: Value = serde_json::from_str(&folder.read("project.json")).unwrap();
    manifest["variables"] =
        (ROOM..MAX_LIST_ENTRIES).map(|n| json!({ "id": format!("v{n}"), "name": format!("v{n}") })).collect();
    folder.write("project.json", manifest);
    for id in (11 + ROOM..MAX_CATEGORIES).map(|n| format!("c{n}")) {
        folder.write(&format!("blocks/{id}.json"), category(&id));
    }
    folder.ok("push");
    let variables = team.at("/lists/variables");
    race("entries", async |n| owner.post(&variables, json!({ "name": format!("new{n}") })).await).await;
    race("categories", async |n| {
        owner.put_file(&team.at(&format!("/blocks/new{n}")), category(&format!("new{n}"))).await
    })
    .await;

    let team = Team::start().await;
    let (owner, sound) = (&team.owner, wav(1, 100_000));
    add_files(&team, MAX_UPLOADS - ROOM, "'uploads/images/u' || n", 1).await;
    race("uploads", async |n| {
        owner.send(Method::POST, &team.at(&format!("/uploads/sounds?name=p{n}")), sound.clone()).await
    })
    .await;
    add_files(&team, MAX_SCRIPTS - ROOM, "'text/' || n || '.prose'", 0).await;
    race("texts", async |n| owner.put_file(&team.at(&format!("/text/new{n}.prose")), "").await).await;
    add_files(&team, MAX_SCRIPTS - ROOM, "'scripts/' || n", 0).await;
    race("scripts", async |n| owner.post(&team.at("/scripts"), json!({ "name": format!("new{n}") })).await)
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn channels_names_comments_and_tokens() {
    let team = Team::start().await;
    let (owner, script) = (&team.owner, team.put_script("a", saying("hi")).await);
    team.release().await.expect(201);
    let channels = "INSERT INTO channels (project_id, name, release, updated_at) SELECT PROJECT, 'c' || n, 1, 0 FROM numbers";
    fill(&team, MAX_CHANNELS - ROOM, channels).await;
    race("channels", async |n| team.promote(&format!("new{n}"), 1).await).await;

    let mut editor = Editor::join(owner, &script).await;
    for n in 0..RIVALS {
        editor.set("values", "b1|1", n.to_string()).await;
        editor.saved().await;
    }
    let names = format!(
        "INSERT INTO named_versions (script_id, position, name) SELECT '{script}', -n, 'v' FROM numbers"
    );
    fill(&team, MAX_NAMED_VERSIONS - ROOM, &names).await;
    let name = json!({ "name": "Name" });
    race("names", async |n| owner.put(&format!("/scripts/{script}/versions/{}", n + 1), name.clone()).await)
        .await;

    let (threads, text) = (format!("/scripts/{script}/threads"), json!({ "text": "Hello" }));
    owner.post(&threads, text.clone()).await.expect(201);
    let comments = "INSERT INTO comments (thread_id, number, author_id, text, created_at)
                    SELECT thread_id, -n, author_id, text, 0 FROM numbers, comments";
    fill(&team, MAX_COMMENTS - ROOM - 1, comments).await;
    race("comments", async |_| owner.post(&threads, text.clone()).await).await;

    team.game().await;
    let tokens = "INSERT INTO tokens (id, hash, kind, user_id, project_id, name, created_at)
                  SELECT id || n, hash || n, kind, user_id, project_id, name, 0 FROM numbers, tokens WHERE kind <> 'session'";
    fill(&team, MAX_TOKENS - ROOM - 1, tokens).await;
    for path in ["/tokens".to_owned(), team.at("/tokens")] {
        race("tokens", async |_| owner.post(&path, name.clone()).await).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sessions() {
    let team = Team::start().await;
    let sessions = "INSERT INTO tokens (id, hash, kind, user_id, name, created_at)
                    SELECT 's' || n, 's' || n, 'session', id, '', 0 FROM numbers, users";
    fill(&team, MAX_SESSIONS - ROOM, sessions).await;
    let (anonymous, form) = (team.studio.anonymous(), json!({ "username": "owner", "password": PASSWORD }));
    for reply in join_all((0..4).map(|_| anonymous.post("/session", form.clone()))).await {
        anonymous.with_cookie_from(&reply.expect(200)).get("/session").await.expect(200);
    }
    let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM tokens WHERE kind = 'session'");
    assert_eq!(count.fetch_one(&mut team.studio.database().await).await.unwrap(), MAX_SESSIONS as i64);
}

#[tokio::test(flavor = "multi_thread")]
async fn hand_ins_and_students() {
    let school = School::start().await;
    let (team, ada, assignment) = (&school.team, school.student("ada").await, school.assign(json!({})).await);
    let copies = join_all((0..RIVALS).map(|_| start(&ada, &assignment))).await;
    assert!(copies.iter().all(|copy| *copy == copies[0]));
    let hand_ins = "INSERT INTO projects (id, name, created_at) SELECT 'p' || n, '', 0 FROM numbers;
        INSERT INTO class_projects (project_id, assignment_id, kind, work_id, created_at)
        SELECT p.id, w.assignment_id, 'hand_in', w.id, 0 FROM projects p, works w WHERE p.name = ''";
    fill(team, MAX_HAND_INS - ROOM, hand_ins).await;
    race("hand-ins", async |_| ada.post(&format!("{assignment}/hand-in"), json!({})).await).await;

    let students = "INSERT INTO users (id, username, username_key, name, password_hash, admin, created_at)
        SELECT 'u' || n, 'u' || n, 'u' || n, '', '', 0, 0 FROM numbers;
        INSERT INTO class_members (class_id, user_id, role) SELECT c.id, u.id, 'student' FROM classes c, users u WHERE u.name = ''";
    fill(team, MAX_STUDENTS - ROOM - 1, students).await;
    race("students", async |n| {
        let form = json!({ "code": school.code, "username": format!("new{n}"), "password": PASSWORD });
        team.studio.anonymous().post("/classes/join", form).await
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_last_owner_teacher_and_admin_stay() {
    let school = School::start().await;
    let (team, other) = (&school.team, school.team.teacher("other").await);
    let one_succeeds = |what: &str, (a, b): (Reply, Reply)| {
        assert!((a.status == 204) != (b.status == 204), "{what}: {} {}", a.text(), b.text());
    };
    team.set_role("other", "owner").await;
    let (first, second) = (team.at("/members/owner"), team.at("/members/other"));
    one_succeeds("owners", tokio::join!(team.owner.delete(&first), other.delete(&second)));
    school.teacher.put(&school.at("/teachers/other"), json!({})).await.expect(200);
    let (first, second) = (school.at("/teachers/teacher"), school.at("/teachers/other"));
    one_succeeds("teachers", tokio::join!(school.teacher.delete(&first), other.delete(&second)));

    for change in [json!({ "admin": false }), json!({ "admin": false }), json!({ "disabled": true })] {
        let promote = "UPDATE users SET admin = 1 WHERE username IN ('owner', 'other')";
        team.studio.database().await.execute(promote).await.unwrap();
        let each_other = tokio::join!(
            team.owner.patch("/users/other", change.clone()),
            other.patch("/users/owner", change)
        );
        one_succeeds("admins", each_other);
    }
}

/// Whoever knew the old password must not be left with a way in.
#[tokio::test(flavor = "multi_thread")]
async fn nothing_from_the_old_password_outlasts_a_reset() {
    let team = Team::start().await;
    let (ada, anonymous) = (team.outsider("ada").await, team.studio.anonymous());
    let log_in = async |password: &str| {
        anonymous.post("/session", json!({ "username": "ada", "password": password })).await
    };
    tokio::join!(
        async {
            team.owner.put("/users/ada/password", json!({ "password": "from the admin" })).await.expect(204)
        },
        ada.put("/password", json!({ "current": PASSWORD, "new": "from the thief" })),
        async { while log_in(PASSWORD).await.status == 200 {} },
        async { while ada.post("/tokens", json!({ "name": "more" })).await.status == 201 {} },
    );
    let left =
        sqlx::query("SELECT 1 FROM tokens t JOIN users u ON u.id = t.user_id WHERE u.username = 'ada'");
    assert!(left.fetch_optional(&mut team.studio.database().await).await.unwrap().is_none());
    log_in("from the admin").await.expect(200);
}
