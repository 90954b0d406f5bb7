//! Scenes, uploads and running games.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::folder::Folder;
use crate::support::socket::{Editor, Socket};
use crate::support::*;

pub const GIF: &[u8] =
    b"GIF89a\x02\x00\x02\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;<script>alert(1)</script>";

pub struct Player(pub Socket);

impl Player {
    pub async fn join(caller: &Caller, project: &str, query: &str) -> Self {
        let mut player = Self(Socket::open(caller, &format!("{project}/play?{query}")).await.unwrap());
        player.until("/whole", json!(true)).await;
        player
    }

    pub async fn send(&mut self, command: Value) {
        self.0.send(command.to_string().into()).await;
    }

    pub async fn press(&mut self, key: &str) {
        self.send(json!({ "type": "input", "input": { "input": "key", "key": key, "down": true } })).await;
    }

    /// The next report that has something at `pointer` of which `holds`.
    async fn find(&mut self, pointer: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let search = async {
            loop {
                let report: Value = serde_json::from_slice(&self.0.next().await.unwrap()).unwrap();
                if report.pointer(pointer).is_some_and(&holds) {
                    return report;
                }
            }
        };
        tokio::time::timeout(TIMEOUT, search).await.unwrap_or_else(|_| panic!("never came: {pointer}"))
    }

    pub async fn until(&mut self, pointer: &str, expected: Value) -> Value {
        self.find(pointer, |found| *found == expected).await
    }

    async fn next_at(&mut self, pointer: &str) -> Value {
        self.find(pointer, |_| true).await.pointer(pointer).unwrap().clone()
    }
}

pub async fn copy_of(team: &mut Team, example: &str) {
    let copy =
        team.owner.post(&format!("/examples/{example}/copies"), json!({ "name": "Mine" })).await.expect(201);
    team.project = format!("/projects/{}", copy.text_at("/id"));
}

fn id(team: &Team) -> &str {
    team.project.strip_prefix("/projects/").unwrap()
}

async fn export(team: &Team) -> Vec<u8> {
    team.owner.get(&team.at("/folder")).await.expect(200).body
}

#[tokio::test(flavor = "multi_thread")]
async fn every_example_can_be_copied_without_a_problem() {
    let mut team = Team::start().await;
    let examples = team.owner.get("/examples").await.expect(200).json();
    assert_eq!(examples.as_array().unwrap().len(), 8);
    for example in examples.as_array().unwrap() {
        copy_of(&mut team, example["id"].as_str().unwrap()).await;
        let problems = team.problems().await.to_string();
        assert!(!problems.contains("message"), "{problems}");
        let stage = team.owner.get(&team.at("/stage")).await.expect(200).json();
        assert_eq!(stage["picture"]["looks"], example["picture"]["looks"]);
    }
    team.owner.post("/examples/other/copies", json!({ "name": "Mine" })).await.expect(404);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_starts_as_its_preview_shows_after_a_prefab_is_deleted() {
    let mut team = Team::start().await;
    copy_of(&mut team, "starter").await;
    team.owner.delete(&team.at("/lists/prefabs/wall")).await.expect(204);
    let preview = team.owner.get(&team.at("/stage")).await.expect(200).json();
    let mut player = Player(Socket::open(&team.owner, &team.at("/play")).await.unwrap());
    let shapes = |looks: &Value| {
        looks.as_array().unwrap().iter().map(|look| look["look"].to_string()).collect::<Vec<_>>()
    };
    assert_eq!(shapes(&player.next_at("/frame/looks").await), shapes(&preview["picture"]["looks"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn private_runs_keep_apart_and_a_viewer_may_play() {
    let mut team = Team::start().await;
    copy_of(&mut team, "starter").await;
    let viewer = team.member("viewer").await;
    let (mut first, mut second) =
        (Player::join(&viewer, &team.project, "").await, Player::join(&team.owner, &team.project, "").await);
    first.press("right").await;
    let frame = first.until("/frame/sounds", json!(["ding"])).await;
    assert_eq!(frame["frame"]["screen"]["displays"], json!([["Score", "1"]]));
    second.send(json!({ "type": "refresh" })).await;
    let whole = second.find("/frame/looks/0/speech", |_| true).await;
    assert!(whole["frame"]["screen"]["displays"].as_array().is_none_or(Vec::is_empty), "{whole}");

    assert_eq!(Socket::open(&team.outsider("outsider").await, &team.at("/play")).await.err(), Some(404));
    second.send(json!({ "type": "fly" })).await;
    assert_eq!(second.0.close_code().await, 4400);
    team.owner.delete(&team.at("/members/viewer")).await.expect(204);
    assert_eq!(first.0.close_code().await, 4403);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shared_run_takes_edits_keeps_the_last_good_version_and_ends_with_its_last_watcher() {
    let team = Team::start().await;
    let script = team.put_script("hero", saying("one")).await;
    let mut first = Player::join(&team.owner, &team.project, "together=true").await;
    let mut second = Player::join(&team.member("viewer").await, &team.project, "together=true").await;
    first.find("/status/players", |players| players.as_array().unwrap().len() == 2).await;
    let together = async || team.owner.get(&team.at("/stage")).await.json()["together"] == true;
    assert!(together().await);

    team.put_script("hero", saying("two")).await;
    let frame = second.until("/frame/looks/0/speech", json!("two")).await;
    assert_eq!((&frame["whole"], &frame["frame"]["looks"][0]["id"]), (&json!(false), &json!(1)));
    team.put_script("hero", broken()).await;
    second.until("/status/broken", json!([{ "key": script, "name": "hero", "runs": true }])).await;
    drop(first);
    second.send(json!({ "type": "restart" })).await;
    assert_eq!(second.until("/whole", json!(true)).await["frame"]["looks"][0]["speech"], "two");

    drop(second);
    eventually("the run ends", async || !together().await).await;
}

/// So many moving objects make a run skip frames.
#[tokio::test(flavor = "multi_thread")]
async fn a_crowded_game_is_drawn_afresh_each_time_it_restarts() {
    let team = Team::start().await;
    team.put_script("spin", doing("movement.turn", json!({}))).await;
    team.owner.post(&team.at("/lists/scenes"), json!({ "name": "One" })).await.expect(201);
    let folder = Folder::pulled(&team);
    folder.write("scenes/one.json", json!({ "objects": vec![json!({ "scripts": ["spin"] }); 900] }));
    folder.ok("push");
    let mut player = Player::join(&team.owner, &team.project, "").await;
    for _ in 0..5 {
        player.until("/whole", json!(false)).await;
        player.send(json!({ "type": "restart" })).await;
        player.until("/whole", json!(true)).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_scene_is_edited_through_its_shared_document_while_it_runs() {
    let team = Team::start().await;
    let script = team
        .put_script(
            "hero",
            doing("text.say", json!({ "1": { "category": "wb", "id": "wbget", "inputs": { "1": "word" } } })),
        )
        .await;
    team.owner.post(&team.at("/lists/scenes"), json!({ "name": "One" })).await.expect(201);
    assert!(team.problems().await.to_string().contains("word"));
    let mut player = Player::join(&team.owner, &team.project, "").await;

    let mut editor = Editor::join(&team.owner, id(&team)).await;
    editor.set("values", "a|wb:word", "hello").await;
    editor.set("values", &format!("a|script:{script}"), true).await;
    editor.set("values", "a|scene", "one").await;
    editor.set("kinds", "a", "object").await;
    editor.saved().await;
    player.until("/frame/looks/0/speech", json!("hello")).await;
    assert!(!team.problems().await.to_string().contains("word"));
    assert_eq!(team.owner.get(&team.at("/stage")).await.json()["homes"], json!({ &script: ["one"] }));

    let mut viewer = Editor::join(&team.member("viewer").await, id(&team)).await;
    viewer.set("values", "a|x", 3).await;
    assert_eq!(viewer.socket.close_code().await, 4403);
    assert_eq!(
        Socket::open(&team.outsider("outsider").await, &format!("/sync/{}", id(&team))).await.err(),
        Some(404)
    );
    team.owner.delete(&format!("/scripts/{}", id(&team))).await.expect(404);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_debugger_pauses_steps_explains_and_places_a_fault() {
    let team = Team::start().await;
    let block = |uid: &str, kind: &str, inputs: Value| {
        let (category, id) = kind.split_once('.').unwrap();
        json!({ "uid": uid, "category": category, "id": id, "inputs": inputs })
    };
    let count = |uid| block(uid, "wb.wbget", json!({ "1": "n" }));
    let sentences = json!([
        { "uid": "add", "when": [block("held", "events.key_held", json!({ "1": "a" }))], "then": [block("b1", "wb.wbchange", json!({ "1": "n" }))] },
        { "uid": "late", "when": [block("over", "logic.greater", json!({ "1": count("b2"), "2": 2 }))],
          "then": [block("b3", "text.say", json!({ "1": block("bad", "math.divide", json!({ "1": 1, "2": block("b4", "wb.wbget", json!({ "1": "zero" })) })) }))] },
    ]);
    let script = team.put_script("hero", json!({ "format": 1, "sentences": sentences })).await;
    let mut player = Player::join(&team.owner, &team.project, "").await;
    player.send(json!({ "type": "inspect", "script": script, "breakpoints": ["add"] })).await;
    player.press("a").await;
    assert_eq!(player.until("/status/breakpoint", json!("add")).await["status"]["paused"], true);
    let insight = player.until("/insight/whiteboard", json!([{ "key": "n", "value": "1" }])).await;
    let [add, late] = [0, 1].map(|at| &insight["insight"]["sentences"][at]);
    assert_eq!(
        (&add["fired"], &late["block"], &late["values"]),
        (&json!(true), &json!("over"), &json!(["1", "2"]))
    );

    player.send(json!({ "type": "step" })).await;
    player.until("/insight/whiteboard/0/value", json!("2")).await;
    player.send(json!({ "type": "inspect", "script": script, "breakpoints": [] })).await;
    player.send(json!({ "type": "pause", "paused": false })).await;
    assert_eq!(player.next_at("/status/faults/0").await["uid"], "bad");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_runaway_game_stops_alone_and_nobody_runs_too_many() {
    let team = Team::start().await;
    team.owner.post(&team.at("/lists/prefabs"), json!({ "name": "Dot" })).await.expect(201);
    let text = r#"sentence S: { events: key_pressed("a"); then: { while (true) spawn("dot"); } }"#;
    team.owner.put_file(&team.at("/text/flood.prose"), text).await.expect(201);
    let mut players = Vec::new();
    for _ in 0..prose_studio::limits::MAX_GAMES_OF_A_PERSON {
        players.push(Player::join(&team.owner, &team.project, "").await);
    }
    assert_eq!(Socket::open(&team.owner, &team.at("/play")).await.unwrap().close_code().await, 4413);
    players[0].press("a").await;
    let why = players[0].next_at("/frame/screen/ending/why").await;
    assert!(why.as_str().unwrap().starts_with("“flood.prose” keeps making objects."), "{why}");
    players[1].send(json!({ "type": "slow", "times": 4 })).await;
    players[1].until("/status/slowed", json!(4)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn uploads_are_checked_served_inert_and_travel_with_the_scenes() {
    let mut team = Team::start().await;
    copy_of(&mut team, "starter").await;
    let upload = async |caller: &Caller, path: &str, file: &[u8]| {
        caller.send(Method::POST, &team.at(path), file).await
    };
    let before = export(&team).await;
    upload(&team.owner, "/uploads/images?name=Bad", b"<svg onload='alert(1)'/>").await.expect(422);
    upload(&team.owner, "/uploads/sounds?name=Bad", GIF).await.expect(422);
    upload(&team.owner, "/uploads/images?name=Big", &[GIF, &vec![0; 8 << 20]].concat()).await.expect(413);
    assert_eq!(export(&team).await, before);
    upload(&team.member("viewer").await, "/uploads/images?name=Cat", GIF).await.expect(403);
    assert_eq!(
        upload(&team.owner, "/uploads/images?name=My%20cat", GIF).await.expect(201).text_at("/id"),
        "my_cat"
    );
    assert_eq!(
        upload(&team.owner, "/uploads/images?name=con", GIF).await.expect(201).text_at("/id"),
        "con_2"
    );
    team.owner.delete(&team.at("/uploads/images/con_2")).await.expect(204);

    let served = team.owner.get(&team.at("/uploads/images/my_cat")).await.expect(200);
    assert_eq!(served.body, GIF);
    let headers = ["content-type", "content-disposition", "x-content-type-options"]
        .map(|name| served.header(name).unwrap());
    assert_eq!(headers, ["image/gif", "attachment", "nosniff"]);
    assert!(served.header("content-security-policy").unwrap().contains("sandbox"));

    let (zip, stage) = (export(&team).await, team.owner.get(&team.at("/stage")).await.json());
    let import = async |team: &Team| {
        let reply =
            team.owner.send(Method::POST, &team.at("/folder?overwrite=everything"), zip.clone()).await;
        reply.expect(200).json()["changes"].as_array().unwrap().len()
    };
    assert_eq!(import(&team).await, 0);
    team.owner.delete(&team.at("/uploads/images/my_cat")).await.expect(204);
    team.owner.get(&team.at("/uploads/images/my_cat")).await.expect(404);
    copy_of(&mut team, "coin-cave").await;
    assert!(import(&team).await > 0);
    assert_eq!(import(&team).await, 0);
    let copied = team.owner.get(&team.at("/stage")).await.json();
    assert_eq!((&copied["picture"], &copied["uploads"]), (&stage["picture"], &stage["uploads"]));
    Player::join(&team.owner, &team.project, "").await.press("right").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn prose_run_plays_a_folder_as_the_server_does() {
    let mut team = Team::start().await;
    copy_of(&mut team, "rock-race").await;
    let mut player = Player::join(&team.owner, &team.project, "seed=7").await;
    player.until("/frame/sounds", json!(["zap"])).await;
    player.send(json!({ "type": "pause", "paused": true })).await;
    let ticks = player.until("/status/paused", json!(true)).await["status"]["tick"].to_string();
    player.send(json!({ "type": "refresh" })).await;
    let moves = player.until("/whole", json!(true)).await["frame"]["moves"].clone();
    let on_server: Vec<_> = moves.as_array().unwrap().chunks(4).map(|pose| json!(pose[..3])).collect();

    let run = |seed: &str| -> Vec<Value> {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_prose"));
        command.args(["run", "res/examples/rock-race", "--json", "--ticks", &ticks, "--seed", seed]);
        let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        let hundredths = |steps: &Value| (steps.as_f64().unwrap() * 100.0).round() as i64;
        report["objects"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["id"], hundredths(&it["x"]), hundredths(&it["y"])]))
            .collect()
    };
    assert_eq!(run("7"), on_server);
    assert_ne!(run("8"), on_server);
}
