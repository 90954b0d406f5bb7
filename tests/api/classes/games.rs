//! Students' games: the gallery, and the teacher's pause and mute.

use serde_json::json;

use crate::stage::Player;
use crate::support::Caller;
use crate::support::school::{School, block, replace_script, start};
use crate::support::socket::Socket;

#[tokio::test(flavor = "multi_thread")]
async fn an_open_gallery_lets_classmates_play_and_nothing_more() {
    let school = School::start().await;
    let (assignment, other) = (school.assign(json!({})).await, school.assign(json!({})).await);
    let (maker, guest) = (school.student("player1").await, school.student("player2").await);
    let (copy, elsewhere) = (start(&maker, &assignment).await, start(&maker, &other).await);
    start(&guest, &assignment).await;
    let play = |copy: &str| format!("{assignment}/gallery{}/play", copy.trim_start_matches("/projects"));
    assert_eq!(Socket::open(&guest, &play(&copy)).await.err(), Some(403));

    school.teacher.patch(&assignment, json!({ "gallery": true })).await.expect(200);
    assert_eq!(guest.get(&format!("{assignment}/gallery")).await.json()[0]["makers"], json!(["player1"]));
    assert_eq!(Socket::open(&guest, &play(&elsewhere)).await.err(), Some(404));
    guest.get(&format!("{copy}/scripts/player.prose")).await.expect(404);
    let mut game = Socket::open(&guest, &play(&copy)).await.unwrap();
    while !String::from_utf8_lossy(&game.next().await.unwrap()).contains(r#""speech":"hi""#) {}

    school.teacher.patch(&assignment, json!({ "gallery": false })).await.expect(200);
    assert_eq!(game.close_code().await, 4403);
    school.teacher.patch(&assignment, json!({ "gallery": true })).await.expect(200);
    let mut game = Socket::open(&guest, &play(&copy)).await.unwrap();
    game.next().await.unwrap();

    school.teacher.delete(&school.at("/students/player2")).await.expect(204);
    assert_eq!(game.close_code().await, 4403);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_guest_learns_nothing_of_the_scripts_of_a_game_that_goes_wrong() {
    let school = School::start().await;
    let assignment = school.assign(json!({ "gallery": true })).await;
    let (maker, guest) = (school.student("player1").await, school.student("player2").await);
    let copy = start(&maker, &assignment).await;
    start(&guest, &assignment).await;
    let log = block("text.log", json!(["secret diary"]));
    let fault =
        block("text.say", json!([block("math.multiply", json!([block("wb.wbget", json!(["a"])), 2]))]));
    let stop = block("functions.code", json!(["while (true) {}"]));
    let set = block("wb.wbset", json!(["a", "secret word"]));
    let late = block("events.key_held", json!(["space"]));
    replace_script(
        &maker,
        &copy,
        "player",
        json!([{ "then": [log, set, fault] }, { "when": [late], "then": [stop] }]),
    )
    .await;
    maker.put(&format!("{copy}/scripts/secret_name.json"), crate::support::broken()).await.expect(201);

    let everything = async |caller, path: &str| {
        let (mut player, mut heard) = (Player(Socket::open(caller, path).await.unwrap()), String::new());
        // By then a status has followed the first tick's fault.
        player.send(json!({ "type": "slow", "times": 2 })).await;
        for sign in [r#""slowed":2"#, r#""result":"stopped""#] {
            while !heard.contains(sign) {
                heard += &String::from_utf8_lossy(&player.0.next().await.unwrap());
            }
            player.press("space").await;
        }
        heard
    };
    let own = everything(&maker, &format!("{copy}/play")).await;
    let seen = everything(&guest, &format!("{assignment}/gallery{}/play", &copy["/projects".len()..])).await;
    for private in ["secret diary", "secret_name", r#""faults":[{"#, "“player”"] {
        assert!(own.contains(private) && !seen.contains(private), "{private}\n{own}\n{seen}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pause_holds_every_game_of_a_student_and_lets_it_carry_on() {
    let school = School::start().await;
    let student = school.student("player1").await;
    let own = student.post("/projects", json!({ "name": "Mine" })).await.text_at("/id");
    let own = format!("/projects/{own}");
    let hold = async |change| school.teacher.patch(&school.class, change).await.expect(200);
    let mut game = Player::join(&student, &own, "").await;

    hold(json!({ "paused": true, "muted": true })).await;
    game.until("/hold", json!({ "paused": true, "muted": true })).await;
    let times = async |caller: &Caller| caller.get("/session/hold").await.expect(200).json();
    assert!((1..=3_600_000).contains(&times(&student).await["paused_for"].as_i64().unwrap()));
    assert_eq!(times(&school.teacher).await, json!({ "paused_for": 0, "muted_for": 0 }));
    let mut stands_at = async |slowed: u8| {
        for command in [json!({ "type": "step" }), json!({ "type": "pause", "paused": false })] {
            game.send(command).await;
        }
        game.send(json!({ "type": "slow", "times": slowed })).await;
        game.until("/status/slowed", json!(slowed)).await["status"]["tick"].as_u64().expect("a paused game")
    };
    assert_eq!(stands_at(2).await, stands_at(3).await);
    student.put(&format!("{own}/scripts/more.json"), crate::support::saying("hi")).await.expect(201);
    let mut later = Player(Socket::open(&student, &format!("{own}/play")).await.unwrap());
    later.until("/status/paused", json!(true)).await;

    hold(json!({ "paused": false })).await;
    game.until("/hold", json!({ "paused": false, "muted": true })).await;
    later.until("/status/paused", json!(false)).await;
    assert_eq!(times(&student).await["paused_for"], 0);

    game.send(json!({ "type": "hold", "paused": false, "muted": false })).await;
    assert_eq!(game.0.close_code().await, 4400);
}
