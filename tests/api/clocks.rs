//! Order never comes from the clock. Moving every stored time forward is the same as setting the clock back.

use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor};

use crate::stage::Player;
use crate::support::folder::Folder;
use crate::support::school::{School, replace_script, start};
use crate::support::socket::Editor;
use crate::support::{Caller, Studio, Team, broken, eventually, saying};

async fn set_clock_back(studio: &Studio) {
    let created = "projects classes assignments class_projects tokens threads comments".split(' ');
    let others = [
        ("works", "hand_raised_at"),
        ("works", "returned_at"),
        ("tokens", "expires_at"),
        ("document_log", "at"),
    ];
    for (table, column) in created.map(|table| (table, "created_at")).chain(others) {
        let update = format!("UPDATE {table} SET {column} = {column} + 3600000");
        studio.database().await.execute(AssertSqlSafe(update)).await.unwrap();
    }
}

async fn each(caller: &Caller, path: &str, pointer: &str) -> Value {
    let list = caller.get(path).await.expect(200).json();
    list.as_array().unwrap().iter().map(|it| it.pointer(pointer).unwrap().clone()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn lists_keep_the_order_in_which_things_were_made() {
    let school = School::start().await;
    let (team, teacher) = (&school.team, &school.teacher);
    let threads = format!("/scripts/{}/threads", team.put_script("a", saying("hi")).await);
    let starter = teacher.get("/projects").await.text_at("/0/id");
    for name in ["one", "two"] {
        set_clock_back(&team.studio).await;
        for path in ["/projects", "/classes", "/tokens"] {
            teacher.post(path, json!({ "name": name })).await.expect(201);
        }
        school.post_assignment(json!({ "name": name, "starter": starter })).await;
        team.owner.post(&team.at("/tokens"), json!({ "name": name })).await.expect(201);
        team.owner.post("/invites", json!({ "teacher": name == "two" })).await.expect(201);
        team.owner.post(&threads, json!({ "text": name })).await.expect(201);
    }
    assert_eq!(each(teacher, "/projects", "/name").await.as_array().unwrap()[..2], ["two", "one"]);
    assert_eq!(each(teacher, "/classes", "/name").await, json!(["two", "one", "Year 7"]));
    assert_eq!(each(teacher, &school.at("/assignments"), "/name").await, json!(["two", "one"]));
    assert_eq!(each(teacher, "/tokens", "/name").await, json!(["tests", "one", "two"]));
    assert_eq!(each(&team.owner, &team.at("/tokens"), "/name").await, json!(["one", "two"]));
    assert_eq!(each(&team.owner, "/invites", "/teacher").await, json!([false, true]));
    assert_eq!(each(&team.owner, &threads, "/comments/0/text").await, json!(["one", "two"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_last_hand_in_is_the_one_that_is_marked() {
    let school = School::start().await;
    let (studio, teacher, ada) = (&school.team.studio, &school.teacher, school.student("ada").await);
    let check = json!({ "name": "Speaks", "prose": r#"if (not uses("text.say")) fail("Say something.");"# });
    let assignment = school.assign(json!({ "checks": [check] })).await;
    let copy = start(&ada, &assignment).await;
    let hand_in = async || {
        set_clock_back(studio).await;
        ada.post(&format!("{assignment}/hand-in"), json!({})).await.expect(201).text_at("/hand_ins/0/project")
    };
    let give_back = async || {
        set_clock_back(studio).await;
        teacher.put(&format!("{assignment}/students/ada/feedback"), json!({ "mark": "B" })).await.expect(204);
    };
    let status = async || {
        let work = ada.get(&format!("{assignment}/work")).await.text_at("/status");
        json!([work, each(teacher, &school.at("/assignments"), "/returned").await[0]])
    };
    replace_script(&ada, &copy, "player", broken()["sentences"].take()).await;
    let first = hand_in().await;
    give_back().await;
    assert_eq!(status().await, json!(["returned", 1]));
    replace_script(&ada, &copy, "player", saying("mended")["sentences"].take()).await;
    assert_ne!(hand_in().await, first);
    assert_eq!(status().await, json!(["handed_in", 0]));
    let wall = async || teacher.get(&format!("{assignment}/wall")).await.json()["tiles"][0].take();
    eventually("the wall has the last hand-in", async || wall().await["assessed"] == json!([true])).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_wall_has_the_first_hand_and_the_last_edit() {
    let school = School::start().await;
    let (studio, assignment) = (&school.team.studio, school.assign(json!({})).await);
    let (ada, bo) = (school.student("ada").await, school.student("bo").await);
    for student in [&bo, &ada, &bo] {
        set_clock_back(studio).await;
        student.put(&format!("{assignment}/hand"), json!({ "raised": true })).await.expect(204);
    }
    school.teacher.put(&format!("{assignment}/groups"), json!({ "groups": [] })).await.expect(204);
    let tiles = async || school.teacher.get(&format!("{assignment}/wall")).await.json()["tiles"].take();
    let hands = tiles().await;
    assert!(hands[1]["hand_sequence"].as_i64().unwrap() < hands[0]["hand_sequence"].as_i64().unwrap());

    let (copy, mut last) = (start(&ada, &assignment).await, String::new());
    for name in ["one", "two"] {
        set_clock_back(studio).await;
        last = ada.put(&format!("{copy}/scripts/{name}.json"), saying("hi")).await.text_at("/id");
        let mut editor = Editor::join(&ada, &last).await;
        editor.set("values", "b1|1", name).await;
        editor.saved().await;
    }
    eventually("the wall is current", async || tiles().await[0]["checking"] == false).await;
    assert_eq!(tiles().await[0]["script"], last);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dead_nodes_lease_does_not_last_until_the_clock_has_caught_up() {
    let team = Team::start().await;
    let lease = "INSERT INTO shared_runs SELECT id, 7, 'run', created_at + 3600000 FROM projects";
    team.studio.database().await.execute(lease).await.unwrap();
    assert_eq!(team.owner.get(&team.at("/stage")).await.json()["together"], false);
    Player::join(&team.owner, &team.project, "together=true").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pull_keeps_its_own_copies_and_not_older_ones() {
    let team = Team::start().await;
    team.put_script("a", saying("first")).await;
    let folder = Folder::pulled(&team);
    let before = folder.read("scripts/a.json").into_bytes();
    (0..20).for_each(|n| folder.write(&format!(".prose/previous/{}/old.json", i64::MAX / 2 + n), n));
    team.put_script("a", saying("second")).await;
    folder.ok("pull");
    assert!(folder.files().into_values().any(|file| file == before));
}
