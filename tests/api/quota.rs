//! The storage quota: what is counted, whom it is charged to, and what happens when it is full.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use sqlx::AssertSqlSafe;

use crate::limits::category;
use crate::support::folder::zip;
use crate::support::media::wav;
use crate::support::school::{School, block, start};
use crate::support::socket::Editor;
use crate::support::{Caller, Reply, Studio, Team, eventually, saying};

const KIB: i64 = 1024;

/// Holds the running totals to a count of all the rows, by the query that counts an upgraded database.
pub async fn assert_totals_are_right(studio: &Studio) {
    let migration = include_str!("../../migrations/sqlite/0004_operations.sql");
    let (_, rest) = migration.split_once("-- Each project's bytes:").unwrap();
    let (recount, _) = rest.split_once("-- That is all of them.").unwrap();
    // One statement each, since builds go on in the background.
    let differences = |a: &str, b: &str| {
        format!(
            "WITH a AS ({a}), b AS ({b}) SELECT * FROM (SELECT * FROM a EXCEPT SELECT * FROM b) AS x
                 UNION ALL SELECT * FROM (SELECT * FROM b EXCEPT SELECT * FROM a) AS y"
        )
    };
    let by_account = "SELECT account_id, CAST(SUM(bytes) AS BIGINT) FROM project_storage GROUP BY account_id";
    for query in [
        differences(recount, "SELECT project_id, bytes FROM project_storage"),
        differences(by_account, "SELECT id, bytes FROM storage_accounts"),
    ] {
        let query = sqlx::query_as(AssertSqlSafe(query));
        let wrong: Vec<(String, i64)> = query.fetch_all(&mut studio.database().await).await.unwrap();
        assert_eq!(wrong, []);
    }
}

async fn storage(caller: &Caller) -> Value {
    caller.get("/storage").await.expect(200).json()
}

/// Once all that they own is compiled.
async fn used(caller: &Caller) -> i64 {
    for project in storage(caller).await["projects"].as_array().unwrap() {
        caller.get(&format!("/projects/{}/bundle", project["id"].as_str().unwrap())).await;
    }
    storage(caller).await["bytes"].as_i64().unwrap()
}

async fn set_quota(team: &Team, username: &str, bytes: impl Into<Value>) {
    team.owner.put(&format!("/users/{username}/quota"), json!({ "bytes": bytes.into() })).await.expect(204);
}

async fn create(caller: &Caller) -> String {
    format!(
        "/projects/{}",
        caller.post("/projects", json!({ "name": "More" })).await.expect(201).text_at("/id")
    )
}

async fn purge(caller: &Caller, project: &str) {
    caller.delete(project).await.expect(204);
    caller.post(&format!("{project}/purge"), json!({})).await.expect(204);
}

/// A file of that size, of which next to nothing is compiled.
fn filler(name: &str, bytes: i64) -> String {
    category(name) + &" ".repeat(bytes as usize)
}

async fn write(caller: &Caller, project: &str, name: &str, bytes: i64) -> Reply {
    caller.put_file(&format!("{project}/blocks/{name}"), filler(name, bytes)).await
}

#[tokio::test(flavor = "multi_thread")]
async fn every_way_to_store_something_is_counted_and_refused_when_full() {
    let team = Team::start().await;
    let (owner, script) = (&team.owner, team.put_script("a", saying("hi")).await);
    let sound = wav(1, 100_000);
    let folder = zip(&[("project.json", r#"{"format": 1}"#)]);
    let thread = json!({ "uid": "b1", "text": "Größer" });
    let threads = format!("/scripts/{script}/threads");
    let comments =
        format!("{threads}/{}/comments", owner.post(&threads, thread.clone()).await.text_at("/id"));
    let attempts = async |n: usize| {
        let name = json!({ "name": format!("n{n}") });
        let before = used(owner).await;
        let replies = [
            owner.post("/projects", name.clone()).await,
            owner.post("/examples/key-quest/copies", name.clone()).await,
            owner.send(Method::POST, "/projects/import", folder.clone()).await,
            owner.put(&team.at(&format!("/scripts/s{n}.json")), saying("new")).await,
            owner
                .with_header("if-match", "*")
                .put(&team.at("/scripts/a.json"), saying(&format!("{n}")))
                .await,
            owner.put_file(&team.at(&format!("/text/t{n}.prose")), "").await,
            owner.send(Method::POST, &team.at(&format!("/uploads/sounds?name=p{n}")), sound.clone()).await,
            owner.post(&team.at("/lists/variables"), name.clone()).await,
            owner.patch(&team.project, name.clone()).await,
            owner.post(&team.at("/releases"), json!({ "note": "é" })).await,
            owner.put(&format!("/scripts/{script}/versions/{n}"), name).await,
            owner.post(&threads, thread.clone()).await,
            owner.post(&comments, json!({ "text": "Yes" })).await,
            owner.patch(&format!("{comments}/1"), json!({ "text": "Longer. ".repeat(n * 2) })).await,
        ];
        (replies, used(owner).await - before)
    };
    for n in 1..=2 {
        attempts(n).await.0.iter().for_each(|reply| assert!(reply.status < 300, "{}", reply.text()));
    }
    let mut editor = Editor::join(owner, &script).await;
    for round in 0..12 {
        editor.set("values", "b1|1", format!("{round}").repeat(8_000)).await;
        editor.saved().await;
    }
    let in_chunks = json!({ "when": [], "then": [block("text.say", json!(["x".repeat(60_000)]))] });
    team.put_script("big", json!({ "format": 1, "sentences": vec![in_chunks; 5] })).await;
    let checkpoints = sqlx::query("SELECT 1 FROM checkpoints");
    checkpoints.fetch_one(&mut team.studio.database().await).await.unwrap();
    assert_totals_are_right(&team.studio).await;

    set_quota(&team, "owner", used(owner).await).await;
    let (replies, added) = attempts(3).await;
    for reply in replies {
        assert!(reply.expect(413).text_at("/detail").contains("not enough room in owner’s storage"));
    }
    assert_eq!(added, 0);
    let metrics = owner.get("/metrics").await.text();
    for line in ["prose_quota_refusals_total 14", "prose_people_near_quota 1"] {
        assert!(metrics.contains(line), "{metrics}");
    }
    assert!(metrics.contains(&format!("prose_stored_bytes {}", used(owner).await)), "{metrics}");

    // What is deleted meanwhile can be brought back.
    owner.with_header("if-match", "*").delete(&team.at("/text/t2.prose")).await.expect(204);
    let earlier = &owner.get(&team.at("/earlier-files")).await.json()[0]["id"];
    let restore = team.at(&format!("/earlier-files/{}/restore", earlier.to_string().trim_matches('"')));
    assert!(owner.post(&restore, json!({})).await.status < 300);
    owner.get(&team.at("/text/t2.prose")).await.expect(200);

    // Reading and taking things out still work.
    set_quota(&team, "owner", 0).await;
    team.bundle().await.expect(200);
    owner.get(&team.at("/folder")).await.expect(200);
    for path in [team.at("/text/t1.prose"), format!("/scripts/{script}/versions/1")] {
        owner.with_header("if-match", "*").delete(&path).await.expect(204);
    }
    for number in 1..=3 {
        owner.delete(&format!("{comments}/{number}")).await.expect(204);
    }
    used(owner).await;
    assert_totals_are_right(&team.studio).await;
    for project in storage(owner).await["projects"].as_array().unwrap() {
        purge(owner, &format!("/projects/{}", project["id"].as_str().unwrap())).await;
    }
    assert_eq!(used(owner).await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn imports_at_once_stop_at_the_quota_until_one_is_erased() {
    let school = School::start().await;
    let student = school.student("ada").await;
    let folder = zip(&[("project.json", r#"{"format": 1}"#), ("blocks/big.json", &filler("big", 1_000_000))]);
    assert_eq!(storage(&student).await["quota"], 512 * 1024 * KIB);
    set_quota(&school.team, "ada", 4_000_000).await;
    let import = async || student.send(Method::POST, "/projects/import", folder.clone()).await;
    let (made, refused): (Vec<_>, Vec<_>) =
        join_all((0..8).map(|_| import())).await.into_iter().partition(|reply| reply.status == 201);
    assert_eq!((made.len(), refused.iter().filter(|reply| reply.status == 413).count()), (3, 5));

    let project = format!("/projects/{}", made[0].text_at("/id"));
    student.delete(&project).await.expect(204);
    import().await.expect(413);
    student.post(&format!("{project}/purge"), json!({})).await.expect(204);
    import().await.expect(201);
    let users = school.team.owner.get("/users").await.json();
    assert_eq!(users[0]["storage"]["quota"], 4_000_000);
    assert!(users[0]["storage"]["bytes"].as_i64() > Some(3_000_000));
    set_quota(&school.team, "ada", Value::Null).await;
    import().await.expect(201);
    for bad in [json!({ "bytes": -1 }), json!({ "bytes": i64::MAX }), json!({})] {
        school.team.owner.put("/users/ada/quota", bad).await.expect(422);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_without_room_is_not_saved_until_there_is_some() {
    let team = Team::start().await;
    let (script, spare) = (team.put_script("a", saying("hi")).await, create(&team.owner).await);
    let other = team.outsider("other").await;
    let theirs =
        other.put(&format!("{}/scripts/b.json", create(&other).await), saying("hi")).await.text_at("/id");
    set_quota(&team, "owner", used(&team.owner).await + 1).await;
    let mut editor = Editor::join(&team.member("editor").await, &script).await;
    editor.set("values", "b1|1", "fills it").await;
    editor.saved().await;

    let version = team.version().await;
    editor.set("values", "b1|1", "waits").await;
    editor.ask_if_saved().await;
    let waiting = async |rooms: usize| {
        let line = format!("prose_rooms_over_quota {rooms}");
        eventually(&line, async || team.owner.get("/metrics").await.text().contains(&line)).await;
    };
    waiting(1).await;
    let mut bystander = Editor::join(&other, &theirs).await;
    bystander.set("values", "b1|1", "goes on").await;
    bystander.saved().await;
    editor.catch_up().await;
    assert_eq!((editor.echoes.len(), team.version().await), (0, version));
    assert!(team.prose("a").await.text().contains("fills it"));
    assert!(team.owner.get(&team.at("/storage")).await.text_at("/full").contains("owner’s storage"));

    // The server does not hold what nobody waits for, and its editor sends it again.
    let doc = editor.doc.clone();
    drop(editor);
    waiting(0).await;
    let mut editor = Editor::rejoin(&team.owner, &script, doc).await;
    editor.ask_if_saved().await;
    waiting(1).await;
    purge(&team.owner, &spare).await;
    editor.echo().await;
    assert!(team.prose("a").await.text().contains("waits"));
    assert_eq!(team.owner.get(&team.at("/storage")).await.json()["full"], Value::Null);
}

#[tokio::test(flavor = "multi_thread")]
async fn sharing_never_fills_the_other_persons_storage() {
    let team = Team::start().await;
    let (ada, bo) = (team.outsider("ada").await, team.outsider("bo").await);
    let (project, before) = (create(&ada).await, used(&bo).await);
    let member = |name: &str| format!("{project}/members/{name}");
    ada.put(&member("bo"), json!({ "role": "owner" })).await.expect(200);
    write(&ada, &project, "a", 300 * KIB).await.expect(201);
    assert_eq!(used(&bo).await, before);
    let bytes = ada.get(&format!("{project}/storage")).await.json()["bytes"].as_i64().unwrap();
    assert_eq!(
        storage(&bo).await["projects"].as_array().unwrap().iter().filter(|it| it["payer"] == "ada").count(),
        1
    );

    let step_down = async || ada.put(&member("ada"), json!({ "role": "editor" })).await;
    set_quota(&team, "bo", 2 * (before + bytes) - 2).await;
    step_down().await.expect(409);
    ada.delete(&member("ada")).await.expect(409);
    set_quota(&team, "bo", 2 * (before + bytes + 50 * KIB)).await;
    let hers = used(&ada).await;
    step_down().await.expect(200);
    assert_eq!((used(&ada).await, used(&bo).await), (hers - bytes, before + bytes));
    assert!(write(&ada, &project, "bb", 100 * KIB).await.expect(413).text().contains("left to bo"));
    bo.put(&format!("{project}/storage"), json!({})).await.expect(204);
    write(&ada, &project, "bb", 100 * KIB).await.expect(201);

    // An owner who puts the payer out pays from then on, and nobody takes over what does not fit.
    bo.put(&member("ada"), json!({ "role": "owner" })).await.expect(200);
    set_quota(&team, "ada", hers).await;
    ada.put(&format!("{project}/storage"), json!({})).await.expect(413);
    ada.delete(&member("bo")).await.expect(204);
    assert_eq!(used(&bo).await, before);
    assert_totals_are_right(&team.studio).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn class_work_has_storage_of_its_own_and_can_always_be_started_and_handed_in() {
    let mut school = School::start().await;
    school.team.studio.config.quota = 32 * 1024 * KIB;
    school.team = school.team.restart().await;
    school.teacher.address = school.team.owner.address;
    let (teacher, ada) = (&school.teacher, school.student("ada").await);
    let game = create(teacher).await;
    let sound = wav(1, 100_000);
    teacher.send(Method::POST, &format!("{game}/uploads/sounds?name=p"), sound).await.expect(201);
    let teachers = used(teacher).await;
    let form = json!({ "name": "Task", "starter": game.trim_start_matches("/projects/") });
    let (first, second) = (school.post_assignment(form.clone()).await, school.post_assignment(form).await);
    set_quota(&school.team, "ada", 1_200 * KIB).await;

    let own = create(&ada).await;
    write(&ada, &own, "a", 1_000 * KIB).await.expect(201);
    let copy = start(&ada, &first).await;
    write(&ada, &copy, "a", 1_000 * KIB).await.expect(201);
    assert!(write(&ada, &copy, "bb", 400 * KIB).await.expect(413).text().contains("class work"));
    set_quota(&school.team, "ada", 1_800 * KIB).await;
    ada.post(&format!("{first}/hand-in"), json!({})).await.expect(201);
    ada.post(&format!("{first}/hand-in"), json!({})).await.expect(413);
    assert!(storage(&ada).await["class_bytes"].as_i64() > Some(1_800 * KIB));

    // Each assignment has a sixty-fourth of the default, whatever the others hold.
    let copy = start(&ada, &second).await;
    write(&ada, &copy, "a", 120 * KIB).await.expect(201);
    write(&ada, &copy, "bb", 400 * KIB).await.expect(413);
    ada.post(&format!("{second}/hand-in"), json!({})).await.expect(201);
    teacher.patch(&first, json!({ "palette": ["text.say"] })).await.expect(200);
    assert_eq!(used(teacher).await, teachers);

    ada.put(&format!("{own}/members/teacher"), json!({ "role": "owner" })).await.expect(200);
    ada.delete(&format!("{own}/members/ada")).await.expect(409);
    assert_totals_are_right(&school.team.studio).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn erasing_a_student_leaves_the_totals_right() {
    let school = School::start().await;
    let (teacher, ada, assignment) =
        (&school.teacher, school.student("ada").await, school.assign(json!({})).await);
    start(&ada, &assignment).await;
    let (shared, _alone) = (create(&ada).await, create(&ada).await);
    let script = ada.put(&format!("{shared}/scripts/a.json"), saying("hi")).await.text_at("/id");
    ada.post(&format!("/scripts/{script}/threads"), json!({ "text": "Mine" })).await.expect(201);
    ada.put(&format!("{shared}/members/teacher"), json!({ "role": "owner" })).await.expect(200);
    let before = used(teacher).await;

    teacher.post(&school.at("/students/ada/erase"), json!({})).await.expect(204);
    let after = used(teacher).await;
    assert_eq!(teacher.get(&format!("{shared}/storage")).await.json()["bytes"], after - before);
    assert_totals_are_right(&school.team.studio).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_block_cannot_make_small_scripts_compile_past_the_quota() {
    let team = Team::start().await;
    let color = json!({ "text": [255, 255, 255], "bg": [0, 0, 0] });
    let speech = json!({
        "name": "Speech", "description": "", "content": [{ "type": "TEXT", "text": "make a speech" }],
        "output": format!("say(\"{}\")", "x".repeat(20_000)),
    });
    let about = json!({ "id": "long", "name": "Long", "description": "", "color": color });
    let category = json!({ "category": about, "blocks": { "speech": speech } });
    team.owner.put(&team.at("/blocks/long"), category).await.expect(201);
    let sentence = json!({ "when": [], "then": [{ "category": "long", "id": "speech" }] });
    set_quota(&team, "owner", used(&team.owner).await + 100 * KIB).await;
    team.owner
        .put(&team.at("/scripts/a.json"), json!({ "format": 1, "sentences": vec![sentence; 80] }))
        .await;
    assert!(team.bundle().await.expect(413).text().contains("The scripts are saved, but"));
    set_quota(&team, "owner", Value::Null).await;
    assert!(team.bundle().await.expect(200).body.len() > 1 << 20);
}
