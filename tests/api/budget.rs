//! The budget, on a server with so little memory that a script of a few thousand blocks is heavy work.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::stage::Player;
use crate::support::school::{self, School};
use crate::support::socket::{Editor, Socket};
use crate::support::*;

async fn with_mebibytes(memory: usize) -> Team {
    let mut team = Team::start().await;
    team.studio.config.memory = memory << 20;
    team.restart().await
}

fn long(blocks: usize) -> Value {
    let say =
        |at| json!({ "uid": format!("b{at}"), "category": "text", "id": "say", "inputs": { "1": "hi" } });
    let sentence = json!({ "uid": "s1", "when": [{ "category": "events", "id": "started" }], "then": (1..blocks).map(say).collect::<Vec<_>>() });
    json!({ "format": 1, "sentences": [sentence] })
}

async fn budget_in_use(team: &Team) -> usize {
    let metrics = team.owner.get("/metrics").await.expect(200).text();
    metrics.lines().find_map(|line| line.strip_prefix("prose_budget_bytes ")).unwrap().parse().unwrap()
}

/// Each of these takes a turn and a lock, in either order, and there is one turn between them all.
#[tokio::test(flavor = "multi_thread")]
async fn heavy_requests_on_one_project_all_get_their_turn_and_give_it_back() {
    let team = with_mebibytes(16).await;
    let (script, editor) = (team.put_script("long", long(2_500)).await, team.member("editor").await);
    let requests = [
        (Method::POST, format!("/scripts/{script}/duplicate")),
        (Method::GET, team.at(&format!("/contents?keys={script}"))),
        (Method::GET, format!("/scripts/{script}/versions/1")),
        (Method::GET, team.at("/folder")),
        (Method::POST, team.at("/releases")),
        (Method::GET, team.at("/bundle")),
    ];
    let asked = [&team.owner, &editor].into_iter().flat_map(|caller| {
        requests
            .iter()
            .map(async |(method, path)| (caller.send(method.clone(), path, "").await, path.clone()))
    });
    let (replies, typist) = tokio::join!(join_all(asked), Editor::join(&editor, &script));
    for (reply, path) in replies {
        assert!(reply.status < 300, "{path}: {}", reply.text());
    }
    drop(typist);
    eventually("nothing is reserved or held", async || budget_in_use(&team).await == 0).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_script_that_there_is_no_room_to_keep_unpacked_is_edited_all_the_same() {
    let team = with_mebibytes(12).await;
    let script = team.put_script("long", long(2_500)).await;
    let (mut one, mut other) =
        (Editor::join(&team.owner, &script).await, Editor::join(&team.owner, &script).await);
    eventually("only its bytes are held", async || (1..1 << 20).contains(&budget_in_use(&team).await)).await;
    one.set("values", "b1|1", "first").await;
    other.set("values", "b2|1", "second").await;
    one.saved().await;
    other.saved().await;
    one.catch_up().await;
    assert_eq!(one.get("values", "b2|1").as_deref(), Some("second"));
    let prose = team.prose("long").await.text();
    assert!(prose.contains("first") && prose.contains("second"));
}

#[tokio::test(flavor = "multi_thread")]
async fn someone_whose_games_fill_their_share_is_refused_and_nobody_else() {
    let team = with_mebibytes(24).await;
    team.put_script("long", long(2_500)).await;
    let (viewer, play) = (team.member("viewer").await, team.at("/play"));
    let mut games = Vec::new();
    let refusal = loop {
        assert!(games.len() < prose_studio::limits::MAX_GAMES_OF_A_PERSON - 1);
        let mut socket = Socket::open(&team.owner, &play).await.unwrap();
        match socket.next().await {
            Ok(_) => games.push(socket),
            Err(code) => break code,
        }
    };
    assert_eq!((refusal, games.is_empty()), (4503, false));
    let _theirs = Player::join(&viewer, &team.project, "").await;

    drop(games);
    let plays = async || Socket::open(&team.owner, &play).await.unwrap().next().await.is_ok();
    eventually("closing a game makes room", plays).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_game_that_could_never_fit_is_refused_for_good() {
    let team = with_mebibytes(8).await;
    team.put_script("long", long(2_500)).await;
    assert_eq!(Socket::open(&team.owner, &team.at("/play")).await.unwrap().close_code().await, 4413);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_would_gather_too_many_scripts_is_refused_and_the_project_still_exports() {
    let team = with_mebibytes(4).await;
    let script = team.put_script("long", long(2_500)).await;
    for _ in 0..2 {
        team.owner.post(&format!("/scripts/{script}/duplicate"), json!({})).await.expect(201);
    }
    let zip = team.owner.get(&team.at("/folder")).await.expect(200).body;
    for path in [team.at("/folder"), "/projects/import".to_owned()] {
        let refusal = team.owner.send(Method::POST, &path, zip.clone()).await.expect(413);
        assert!(refusal.text().contains("--memory"), "{}", refusal.text());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_small_script_that_compiles_to_much_fails_its_own_checks_and_no_others() {
    let mut school = School::start().await;
    school.team.studio.config.memory = 16 << 20;
    school.team = school.team.restart().await;
    school.teacher.address = school.team.owner.address;
    let task = school.assign(json!({ "checks": [{ "name": "Fine", "prose": "errors();" }] })).await;
    school::start(&school.student("modest").await, &task).await;
    let student = school.student("doubler").await;
    let copy = school::start(&student, &task).await;
    let color = json!({ "text": [255, 255, 255], "bg": [0, 0, 0] });
    let twice = json!({
        "name": "Twice", "argument": true, "content": [{ "type": "ANY", "id": 1, "label": "value" }], "output": "$1 + $1",
    });
    let about = json!({ "id": "big", "name": "Big", "description": "", "color": color });
    student
        .put(&format!("{copy}/blocks/big"), json!({ "category": about, "blocks": { "twice": twice } }))
        .await
        .expect(201);
    let doubled = (0..15).fold(json!(1), |inner, _| school::block("big.twice", json!([inner])));
    let sentences = json!([{ "then": [school::block("text.say", json!([doubled]))] }]);
    school::replace_script(&student, &copy, "player", sentences).await;

    let checks = student.get(&format!("{copy}/checks")).await.expect(200);
    assert_eq!(checks.text_at("/0/message"), "This project is too big for the server to check.");
    let results = school.results(&task).await;
    assert_eq!(
        results.iter().map(|row| (&*row["Username"], &*row["Fine"])).collect::<Vec<_>>(),
        [("doubler", "fail"), ("modest", "pass")]
    );
}
