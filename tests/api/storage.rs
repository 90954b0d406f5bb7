//! Content is stored once, and freed when nothing refers to it.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::support::media::wav;
use crate::support::school::{School, start};
use crate::support::{Studio, Team, saying};

const MIB: i64 = 1024 * 1024;

fn sound(filler: u8, mebibytes: usize) -> Vec<u8> {
    wav(filler, mebibytes << 20)
}

async fn number(studio: &Studio, query: &'static str) -> i64 {
    sqlx::query_scalar(query).fetch_one(&mut studio.database().await).await.unwrap()
}

async fn database_bytes(studio: &Studio) -> i64 {
    match studio.is_sqlite() {
        true => {
            number(studio, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").await
        }
        false => number(studio, "SELECT pg_database_size(current_database())").await,
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_class_that_starts_and_hands_in_a_game_stores_its_sounds_once() {
    let school = School::start().await;
    let (teacher, studio) = (&school.teacher, &school.team.studio);
    let game = teacher.post("/examples/key-quest/copies", json!({ "name": "Game" })).await.text_at("/id");
    for filler in 0..3 {
        let path = format!("/projects/{game}/uploads/music?name=Tune{filler}");
        teacher.send(Method::POST, &path, sound(filler, 4)).await.expect(201);
    }
    let mut students = Vec::new();
    for number in 0..30 {
        students.push(school.student(&format!("player{number}")).await);
    }

    let before = database_bytes(studio).await;
    let assignment = school.post_assignment(json!({ "starter": game, "name": "Keys" })).await;
    let hand_ins = join_all(students.iter().map(async |student| {
        let copy = start(student, &assignment).await;
        student.put(&format!("{copy}/scripts/mine.json"), saying(&copy)).await.expect(201);
        let work = student.post(&format!("{assignment}/hand-in"), json!({})).await.expect(201);
        let hand_in = format!("/projects/{}", work.text_at("/hand_ins/0/project"));
        teacher.get(&format!("{hand_in}/bundle")).await.expect(200);
        hand_in
    }))
    .await;
    let added = database_bytes(studio).await - before;
    println!("the class added {:.1} MiB", added as f64 / MIB as f64);
    assert!(added < 10 * MIB, "{added}");
    assert!(teacher.get(&format!("{}/uploads/music/tune2", hand_ins[29])).await.body == sound(2, 4));
}

#[tokio::test(flavor = "multi_thread")]
async fn purging_frees_what_no_other_project_has() {
    let team = Team::start().await;
    let blobs = async || number(&team.studio, "SELECT COUNT(*) FROM blobs").await;
    let other = format!(
        "/projects/{}",
        team.owner.post("/projects", json!({ "name": "Other" })).await.text_at("/id")
    );
    team.owner
        .send(Method::POST, &format!("{other}/uploads/sounds?name=Shared"), sound(1, 1))
        .await
        .expect(201);
    let before = blobs().await;
    for (name, filler) in [("Shared", 1), ("Own", 2), ("Own", 3)] {
        team.owner
            .send(Method::POST, &team.at(&format!("/uploads/sounds?name={name}")), sound(filler, 1))
            .await
            .expect(201);
    }
    team.put_script("a", saying("only here")).await;
    team.release().await.expect(201);
    team.release().await.expect(201);
    assert_eq!(blobs().await - before, 4, "two sounds, a tree and a bundle");

    let editor = team.member("editor").await;
    let purge = async |caller: &crate::support::Caller| caller.post(&team.at("/purge"), json!({})).await;
    purge(&team.owner).await.expect(409);
    team.owner.delete(&team.project).await.expect(204);
    purge(&editor).await.expect(404);
    purge(&team.owner).await.expect(204);
    purge(&team.owner).await.expect(404);
    team.owner.post(&team.at("/restore"), json!({})).await.expect(404);
    assert_eq!(blobs().await, before);
    assert!(team.owner.get(&format!("{other}/uploads/sounds/shared")).await.body == sound(1, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn big_content_is_stored_in_chunks_which_go_when_nothing_needs_them() {
    let team = Team::start().await;
    let saying_much = |word: &str| {
        let say = json!({ "category": "text", "id": "say", "inputs": { "1": word.repeat(60_000) } });
        json!({ "format": 1, "sentences": [{ "then": vec![say; 20] }] })
    };
    let chunks = async || number(&team.studio, "SELECT COUNT(*) FROM chunks").await;
    let song = sound(1, 3);
    team.owner.send(Method::POST, &team.at("/uploads/music?name=Song"), song.clone()).await.expect(201);
    team.put_script("a", saying_much("a")).await;
    let biggest = "SELECT CAST(MAX(LENGTH(content)) AS BIGINT) FROM (
        SELECT content FROM blobs UNION ALL SELECT content FROM parts UNION ALL SELECT content FROM chunks) AS stored";
    assert_eq!(number(&team.studio, biggest).await, 1 << 20);

    team.put_script("a", saying_much("b")).await;
    let with_one_replaced = chunks().await;
    team.put_script("a", saying_much("c")).await;
    assert_eq!(chunks().await, with_one_replaced);

    let team = team.restart().await;
    assert!(team.owner.get(&team.at("/uploads/music/song")).await.body == song);
    assert_eq!(team.prose("a").await.text().matches(&"c".repeat(60_000)).count(), 20);
    team.owner.delete(&team.project).await.expect(204);
    team.owner.post(&team.at("/purge"), json!({})).await.expect(204);
    assert_eq!(number(&team.studio, "SELECT COUNT(*) FROM chunks").await, 0);
}
