use serde_json::{Value, json};

use crate::support::Desk;

const GUARD: &str = r#"
sentence Setup: { events: started(); then: { wbset(self, "hp", 3); wbset(self, "luck", random(1, 1000000)); } }
sentence Hurt: { events: told("hit:hard"); then: { wbadd(self, "hp", -1); wbadd(world, "hits", 1); say(self, "Ow"); } }
sentence Look: { then: { wbset(self, "sees", name_of(self, "a=b")); } }
"#;

fn run(desk: &Desk, arguments: &str) -> (i32, Value) {
    let outcome = desk.run(&format!("run --json {arguments}"));
    (outcome.code, serde_json::from_str(&outcome.stdout).expect(&outcome.stderr))
}

#[test]
fn a_script_runs_on_many_objects_with_messages_and_stubs() {
    let desk = Desk::with(&[("guard.prose", GUARD)]);
    let arguments = r#"guard.prose --objects 2 --ticks 3 --tell 1:hit:hard --tell 3:hit:hard --tell 4:hit:hard --stub name_of(self,"a=b")=x=y"#;
    let (code, result) = run(&desk, arguments);
    assert_eq!(
        (code, &result["world"], &result["faults"], &result["failed"]),
        (0, &json!({"hits": 4}), &json!([]), &json!(false))
    );
    let boards = [0, 1].map(|at| &result["objects"][at]["whiteboard"]);
    assert_eq!((&boards[1]["hp"], &boards[1]["sees"]), (&json!(1), &json!("x=y")));
    assert_ne!(boards[0]["luck"], boards[1]["luck"]);
    assert_eq!(run(&desk, arguments).1, result);
    assert_ne!(run(&desk, &format!("{arguments} --seed 9")).1, result);
    let plain = desk.run("run guard.prose --stub name_of=-2");
    assert!(
        plain.stdout.starts_with("object 1\n  hp = 3\n") && plain.stdout.ends_with("  sees = -2\n"),
        "{plain:?}"
    );
}

#[test]
fn a_fault_names_its_block_and_leaves_the_rest_running() {
    let divide = json!({"uid": "oops", "category": "math", "id": "divide", "inputs": {"1": 1, "2": 0}});
    let set = |value| json!({"category": "wb", "id": "wbset", "inputs": {"1": "x", "2": value}});
    let script =
        json!({"format": 1, "sentences": [{"uid": "s", "then": [set(divide)]}, {"then": [set(json!(0))]}]});
    let (code, result) = run(&Desk::with(&[("a.json", &script.to_string())]), "a.json --ticks 5");
    assert_eq!((code, &result["objects"][0]["whiteboard"]), (0, &json!({"x": 0})));
    let fault = json!({
        "kind": "arithmetic", "message": "This divides by zero.", "script": "a.json", "sentence": "Sentence1",
        "sentence_uid": "s", "line": 9, "block": "oops", "object": 1, "count": 5, "tick": 1,
    });
    assert_eq!(result["faults"], json!([fault]));
}

#[test]
fn checks_and_stuck_rules_give_a_verdict() {
    let desk =
        Desk::with(&[("a.stuck", "Y > 2 ! Y -> [Y];"), ("b.prose", r#"if (score() < 5) fail("Too low");"#)]);
    let verdict = |arguments: &str| {
        let outcome = desk.run(&format!("run {arguments}"));
        (outcome.code, outcome.stdout)
    };
    let many = "a.stuck --stub count(Pawns.Yellow)=3 --stub count=0";
    assert_eq!(verdict(&format!("{many} --stub hasPathToExit(Pawns.Yellow)=true")), (0, "passed\n".into()));
    assert_eq!(verdict(&format!("{many} --stub hasPathToExit(Pawns.Yellow)=false")), (1, "failed\n".into()));
    assert_eq!(verdict("b.prose --stub score()=4"), (1, "failed: Too low\n".into()));
    let (code, unknown) = run(&desk, many);
    assert_eq!((code, &unknown["failed"], &unknown["faults"][0]["kind"]), (1, &json!(true), &json!("host")));
}

#[test]
fn bad_input_is_refused() {
    let desk = Desk::with(&[("guard.prose", GUARD), ("broken.prose", "sentence A: { then: { x = 1; } }")]);
    for (arguments, code, said) in [
        ("broken.prose", 1, "no variable called"),
        ("missing.prose", 1, "cannot read"),
        ("guard.prose --tell 0:hit", 2, "from 1 up"),
        ("guard.prose --stub count(", 2, "equals sign"),
        ("guard.prose --objects 1000001", 2, "--objects"),
    ] {
        let outcome = desk.run(&format!("run {arguments}"));
        assert!(
            outcome.code == code && outcome.stderr.contains(said) && outcome.stdout.is_empty(),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_project_folder_plays_its_first_scene() {
    let walker = r#"
        sentence Walk: { when: { return key_held("up"); } then: { move(self, "up", 6); } }
        sentence Win: { events: told("go"); then: { wbset(world, "height", y_of(self)); log("there"); end_game("win"); } }
        sentence Hang: { events: told("hang"); then: { while (true) {} } }"#;
    let desk = Desk::with(&[
        ("game/project.json", r#"{ "scenes": [{ "id": "one", "name": "One" }] }"#),
        (
            "game/scenes/one.json",
            r#"{ "objects": [{ "x": 2, "scripts": ["walker.prose"], "whiteboard": { "hp": 3 } }] }"#,
        ),
        ("game/text/walker.prose", walker),
    ]);
    let won = desk.run("run game --hold 1-10:up --hold 20:UP --tell 30:go");
    assert_eq!(won.stdout, "object 1 at 2, 1.1\n  hp = 3\nworld\n  height = 1.1\nwon in one at tick 30\n");
    assert_eq!((won.code, won.stderr.as_str()), (0, "log: there\n"));
    assert_eq!(desk.run("run game --tell 1:hang").code, 1);
    assert_eq!(desk.run("run game --hold 1:banana").code, 2);
    desk.write("game/scenes/one.json", r#"{ "objects": [{ "scripts": ["waker.prose"] }] }"#);
    assert!(desk.run("run game").stderr.contains("Did you mean “walker.prose”?"));
    desk.write("game/scenes/one.json", r#"{ "objects": [{ "x": "far" }] }"#);
    let refused = desk.run("run game");
    assert!(refused.code == 1 && refused.stderr.contains("game/scenes/one.json:1"), "{refused:?}");
}
