use reqwest::Method;
use serde_json::{Value, json};
use sqlx::Executor;

use crate::support::Caller;
use crate::support::media::WAV;
use crate::support::school::{School, block, replace_script, start};

/// For each check, `true`, or the message that it failed with.
async fn outcomes(caller: &Caller, project: &str) -> Value {
    let all = caller.get(&format!("{project}/checks")).await.expect(200).json();
    let brief = |it: &Value| if it["passed"] == true { json!(true) } else { it["message"].clone() };
    all.as_array().unwrap().iter().map(brief).collect()
}

fn named(checks: &[&str]) -> Value {
    (1..)
        .zip(checks)
        .map(|(number, prose)| json!({ "name": format!("Check {number}"), "prose": prose }))
        .collect()
}

fn rule(when: Value, then: &[Value]) -> Value {
    json!({ "when": [when], "then": then })
}

#[tokio::test(flavor = "multi_thread")]
async fn each_step_of_the_ready_lesson_passes_one_more_check() {
    let school = School::start().await;
    let lesson = school.teacher.get("/lessons").await.text_at("/0/id");
    let assignment = school.post_assignment(json!({ "lesson": lesson })).await;
    let student = school.student("player1").await;
    let copy = start(&student, &assignment).await;
    let passed = async || {
        outcomes(&student, &copy).await.as_array().unwrap().iter().map(|it| it == true).collect::<Vec<_>>()
    };
    assert_eq!(passed().await, [false, false, false, false, false, true]);
    assert_eq!(outcomes(&student, &copy).await[0], "Holding the left key should move the player left.");

    let bump = |prefab| block("events.bumped", json!([prefab]));
    let go = |way| rule(block("events.key_held", json!([way])), &[block("movement.move", json!([way, 6]))]);
    let has_five = block("logic.equal", json!([block("wb.worldget", json!(["score"])), 5]));
    let steps = [
        ["left", "right", "up", "down"].map(go).to_vec(),
        vec![rule(bump("coin"), &[block("objects.remove", json!(["it"]))])],
        vec![rule(bump("coin"), &[block("wb.worldchange", json!(["score", 1]))])],
        vec![rule(bump("spike"), &[block("movement.place", json!(["self", -9, 0]))])],
        vec![rule(has_five, &[block("objects.end_game", json!(["win"]))])],
    ];
    for done in 1..=steps.len() {
        // The score comes first, since a coin that is gone can no longer be bumped into.
        let sentences: Vec<_> = steps[..done].concat().into_iter().rev().collect();
        replace_script(&student, &copy, "player", json!(sentences)).await;
        let expected: Vec<_> = (0..6).map(|check| check < done || check == 5).collect();
        assert_eq!(passed().await, expected, "{}", outcomes(&student, &copy).await);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_call_reads_or_plays_the_students_game() {
    let school = School::start().await;
    let checks = [
        r#"uses("text.say") and not uses("wb.wbget") and count_blocks("events.told") == 1"#,
        r#"count_blocks() == 11 and count_sentences() == 4 and errors() == 0 and has_script("Player")"#,
        r#"scene() == "cave" and count_of("coin") == 5 and not exists(object("nobody")) and result() == """#,
        r#"distance(me, first("coin")) == 6 and heading(me) == 0 and faults() == 0"#,
        r#"run(30) + abs(time() - 0.5) < 0.01"#,
        r#"wbset(me, "hp", 5) + tell(me, "hit", 2) + run(1) + wbget(me, "hp") == 7"#,
        r#"tell_all("hit", 1) + tell_every("coin", "hit", 4) + run(1) + wbget(me, "hp") == 1"#,
        r#"wbadd(world, "score", 2) + wbadd(self, "mine", 3) + wbget(world, "score") + wbget(self, "mine") == 5"#,
        r#"not said("ouch") and click(me) == 0 and said("ouch") and not played("ding")"#,
        r#"press("space") == 0 and faults() == 1"#,
        r#"hold("right") + run(6) + release("right") + run(6) + abs(x_of(me) + 8.5) + y_of(me) < 0.01"#,
    ]
    .map(|holds| format!(r#"var me = object("player"); if (not ({holds})) fail("no");"#));
    let checks = named(&checks.each_ref().map(String::as_str));
    let assignment =
        school.post_assignment(json!({ "lesson": "coin-dash", "palette": null, "checks": checks })).await;
    let student = school.student("player1").await;
    let copy = start(&student, &assignment).await;
    let nothing = json!([]);
    let sentences = json!([
        rule(block("events.told", json!(["hit"])), &[block("wb.wbchange", json!(["hp", block("events.message_value", nothing.clone())]))]),
        rule(block("events.clicked", nothing), &[block("text.say", json!(["Ouch!"]))]),
        rule(block("events.key_pressed", json!(["space"])), &[block("wb.wbset", json!(["a", block("math.divide", json!([1, block("math.number", json!([0]))]))]))]),
        rule(block("events.key_held", json!(["right"])), &[block("movement.move", json!(["right", 5]))]),
        { "disabled": true, "then": [block("wb.wbset", json!(["a", block("wb.wbget", json!(["a"]))]))] },
    ]);
    replace_script(&student, &copy, "player", sentences).await;
    assert_eq!(outcomes(&student, &copy).await, json!(vec![true; 11]));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_endless_loop_fails_only_the_check_that_meets_it() {
    let school = School::start().await;
    let checks =
        named(&[r#"press("space");"#, "run(60);", "while (true) { }", "while (true) run(60);", "// nothing"]);
    let assignment = school.assign(json!({ "checks": checks })).await;
    let mut copies = Vec::new();
    for username in ["player1", "player2", "player3"] {
        let student = school.student(username).await;
        copies.push((start(&student, &assignment).await, student));
    }
    let endless = rule(
        block("events.key_pressed", json!(["space"])),
        &[block("functions.code", json!(["while (true) { }"]))],
    );
    replace_script(&copies[0].1, &copies[0].0, "player", json!([endless])).await;
    replace_script(&copies[2].1, &copies[2].0, "player", json!([{ "then": [block("no.such", json!([]))] }]))
        .await;

    let rows = school.results(&assignment).await;
    let marks: Vec<_> =
        rows.iter().map(|row| [1, 2, 3, 4, 5].map(|at| &row[&format!("Check {at}")][..1]).concat()).collect();
    assert_eq!(marks, ["fpffp", "ppffp", "ffffp"]);
    assert!(
        outcomes(&copies[0].1, &copies[0].0).await[0].as_str().unwrap().contains("Does a loop never end?")
    );
    assert_eq!(outcomes(&copies[2].1, &copies[2].0).await[0], "Mend the errors in “player” first.");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_check_that_could_never_run_is_refused_with_its_line() {
    let school = School::start().await;
    let assignment = school.assign(json!({})).await;
    let faults = [
        ("run(1);\nif (", "line 2"),
        ("run(1);\nrnu(1);", "line 2, column 1: A check cannot call “rnu”"),
        (r#"spawn("coin");"#, "cannot call “spawn”"),
        ("run();", "takes 1"),
        (r#"uses("movement.mvoe");"#, "no block “movement.mvoe”"),
        (r#"hold("ArrowLeft");"#, "no key “ArrowLeft”"),
        ("sentence A: { }", "no sentence"),
    ];
    for (prose, cause) in faults {
        let refusal =
            school.teacher.patch(&assignment, json!({ "checks": named(&[prose]) })).await.expect(422);
        assert!(refusal.text_at("/detail").contains(cause), "{}", refusal.text());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn checks_made_of_blocks_run_and_never_reach_a_student() {
    let school = School::start().await;
    let assignment = school.post_assignment(json!({ "lesson": "coin-dash", "checks": [] })).await;
    let starter = format!("/projects/{}", school.teacher.get(&assignment).await.text_at("/starter"));
    let check = |name| block("checks.check", json!([name]));
    let x = block("movement.x", json!(["player"]));
    let has_moved = block("logic.greater", json!([x, block("wb.wbget", json!(["before"]))]));
    let moves = |key| {
        let remember = block("wb.wbset", json!(["before", x]));
        let expect = block("checks.expect", json!([has_moved, "It stood still."]));
        rule(
            check(key),
            &[remember, block("checks.hold", json!([key])), block("checks.run", json!([10])), expect],
        )
    };
    let branches = json!([
        rule(block("checks.uses", json!(["objects.remove"])), &[block("checks.fail", json!(["Has it."]))]),
        { "otherwise": true, "then": [block("checks.fail", json!(["Lacks it."]))] },
    ]);
    let sentences = json!([
        moves("right"),
        moves("up"),
        { "when": [check("Branches")], "sentences": branches },
        rule(check("Broken"), &[block("checks.run", json!(["many"]))]),
    ]);
    let student = school.student("player1").await;
    replace_script(&school.teacher, &starter, "checks", json!([moves("right")])).await;
    let copy = start(&student, &assignment).await;
    assert_eq!(outcomes(&student, &copy).await, json!([true]));

    replace_script(&school.teacher, &starter, "checks", sentences).await;
    let expected = json!([
        true,
        "It stood still.",
        "Lacks it.",
        "This check has an error of its own. Tell your teacher."
    ]);
    assert_eq!(outcomes(&student, &copy).await, expected);
    assert_eq!(outcomes(&school.teacher, &starter).await, expected);
    student.get(&starter).await.expect(404);
    student.get(&format!("{copy}/scripts/checks.json")).await.expect(404);
    student.get(&format!("{copy}/blocks/checks")).await.expect(404);

    let (say, fail) = (block("text.say", json!(["hi"])), block("checks.fail", json!(["Secret."])));
    let nested = rule(check("Nested"), std::slice::from_ref(&fail));
    let script =
        json!({ "sentences": [{ "then": [say, fail], "sentences": [nested] }], "loose": [nested, fail] });
    school
        .teacher
        .with_header("if-match", "*")
        .put(&format!("{starter}/scripts/player.json"), script)
        .await
        .expect(200);
    let later = school.student("player2").await;
    let copy = start(&later, &assignment).await;
    let script = later.get(&format!("{copy}/scripts/player.json")).await.text();
    assert!(script.contains("\"hi\"") && !script.contains("checks"), "{script}");
    assert!(outcomes(&later, &copy).await.as_array().unwrap().contains(&json!("Secret.")));
}

#[tokio::test(flavor = "multi_thread")]
async fn uploads_are_read_only_by_those_who_want_their_content() {
    let school = School::start().await;
    let assignment = school.assign(json!({ "checks": named(&["run(1);"]) })).await;
    let student = school.student("player1").await;
    let copy = start(&student, &assignment).await;
    student.send(Method::POST, &format!("{copy}/uploads/sounds?name=ding"), WAV).await.expect(201);
    let (path, mut database) = (format!("{copy}/uploads/sounds/ding"), school.team.studio.database().await);
    let informed = student.with_header("if-none-match", student.get(&path).await.header("etag").unwrap());

    database.execute("ALTER TABLE blobs RENAME COLUMN content TO unreadable").await.unwrap();
    informed.get(&path).await.expect(304);
    // Were its content read now, it would be refused as no sound.
    database.execute("ALTER TABLE blobs RENAME COLUMN unreadable TO content").await.unwrap();
    let spoil =
        sqlx::query("UPDATE blobs SET content = $1 WHERE content = $2").bind(&b"?"[..]).bind(WAV.as_bytes());
    assert_eq!(spoil.execute(&mut database).await.unwrap().rows_affected(), 1);
    school.teacher.patch(&assignment, json!({ "checks": named(&["run(2);"]) })).await.expect(200);
    assert_eq!(outcomes(&student, &copy).await, json!([true]));
}
