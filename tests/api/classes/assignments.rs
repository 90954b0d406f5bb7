use futures_util::future::join;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::school::{School, block, create_class, replace_script, start};
use crate::support::socket::{Editor, Socket};
use crate::support::{Caller, PASSWORD, eventually, saying};

fn says(text: &str) -> Value {
    json!([{ "then": [block("text.say", json!([text]))] }])
}

async fn prose(caller: &Caller, project: &str) -> String {
    caller.get(&format!("{project}/scripts/player.prose")).await.expect(200).text()
}

async fn first_script(caller: &Caller, project: &str) -> String {
    caller.get(project).await.expect(200).text_at("/scripts/0/id")
}

#[tokio::test(flavor = "multi_thread")]
async fn each_student_gets_one_copy_that_only_they_and_their_teachers_can_reach() {
    let school = School::start().await;
    let assignment = school.assign(json!({})).await;
    let (one, two) = (school.student("player1").await, school.student("player2").await);
    let (copy, again) = join(start(&one, &assignment), start(&one, &assignment)).await;
    assert_eq!(copy, again);
    assert_ne!(copy, start(&two, &assignment).await);
    assert!(prose(&school.teacher, &copy).await.contains("hi"));
    assert_eq!(one.get(&format!("{copy}/scripts")).await.json().as_array().unwrap().len(), 1);

    two.get(&copy).await.expect(404);
    one.put(&format!("{copy}/members/player2"), json!({ "role": "viewer" })).await.expect(403);
    one.post(&format!("{copy}/tokens"), json!({ "name": "For a friend" })).await.expect(403);
    one.delete(&copy).await.expect(403);
    one.delete(&format!("{copy}/members/player1")).await.expect(409);
    school.teacher.delete(&assignment).await.expect(409);

    let colleague = school.team.teacher("colleague").await;
    school.teacher.put(&school.at("/teachers/colleague"), json!({})).await.expect(200);
    let mut watching = Editor::join(&colleague, &first_script(&colleague, &copy).await).await;
    school.teacher.delete(&school.at("/teachers/colleague")).await.expect(204);
    assert_eq!(watching.socket.close_code().await, 4403);

    school.teacher.delete(&school.at("/students/player1")).await.expect(204);
    one.get(&copy).await.expect(404);
    school.teacher.patch(&school.at("/students/player1"), json!({ "readmit": true })).await.expect(204);
    assert_eq!(one.get(&copy).await.expect(200).json()["role"], "editor");

    school.teacher.patch(&school.class, json!({ "archived": true })).await.expect(200);
    assert_eq!(one.get(&copy).await.json()["role"], "viewer");
    one.post(&format!("{assignment}/hand-in"), json!({})).await.expect(409);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_starter_is_one_that_the_teacher_can_see() {
    let school = School::start().await;
    let foreign = school.team.project.trim_start_matches("/projects/");
    let path = school.at("/assignments");
    school.teacher.post(&path, json!({ "name": "A", "starter": foreign })).await.expect(404);
    school.teacher.post(&path, json!({ "name": "A" })).await.expect(422);
    school.teacher.post(&path, json!({ "lesson": "coin-dash", "pallete": [] })).await.expect(422);
    school.teacher.post(&path, json!({ "lesson": "coin-dash", "palette": ["no.block"] })).await.expect(422);
    school.teacher.delete(&school.assign(json!({})).await).await.expect(204);
    assert_eq!(school.teacher.get(&path).await.json(), json!([]));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_server_holds_a_copy_to_its_palette() {
    let school = School::start().await;
    let assignment = school.assign(json!({ "palette": ["movement.move"] })).await;
    let student = school.student("player1").await;
    let copy = start(&student, &assignment).await;
    let blocks = async || {
        let registry = student.get(&format!("{copy}/registry")).await.json();
        let categories = registry["categories"].as_array().unwrap().iter();
        categories
            .flat_map(|it| it["blocks"].as_array().unwrap())
            .map(|it| it["id"].clone())
            .collect::<Value>()
    };
    assert_eq!(blocks().await, json!(["move", "say"]));

    let whiteboard = student.get("/standard/blocks/wb").await.body;
    student.put_file(&format!("{copy}/blocks/wb"), whiteboard).await.expect(403);
    student.delete(&format!("{copy}/blocks/text")).await.expect(403);
    student.put_file(&format!("{copy}/text/free.prose"), "sentence A: { }").await.expect(403);
    let own = student.post("/projects", json!({ "name": "Mine" })).await.text_at("/id");
    let folder = student.get(&format!("/projects/{own}/folder")).await.expect(200).body;
    student.send(Method::POST, &format!("{copy}/folder?overwrite=everything"), folder).await.expect(403);

    replace_script(&student, &copy, "player", json!([{ "then": [block("wb.wbset", json!(["a", 1]))] }]))
        .await;
    assert_eq!(school.results(&assignment).await[0]["Errors"], "1");

    school.teacher.patch(&assignment, json!({ "palette": ["wb.wbset"] })).await.expect(200);
    assert_eq!(blocks().await, json!(["wbset", "say"]));
    assert_eq!(school.results(&assignment).await[0]["Errors"], "0");
    school.teacher.patch(&assignment, json!({ "palette": null })).await.expect(200);
    student.put_file(&format!("{copy}/text/free.prose"), "sentence A: { }").await.expect(201);

    let own = json!({ "category": { "id": "own", "name": "Own" }, "blocks": {} });
    student.put(&format!("{copy}/blocks/own"), own.clone()).await.expect(201);
    school.teacher.patch(&assignment, json!({ "palette": ["wb.wbset"] })).await.expect(200);
    let bring_back = async || student.post(&format!("{copy}/deleted"), json!({ "item": "blocks/own" })).await;
    bring_back().await.expect(403);
    student.post(&format!("{copy}/versions/1/restore"), json!({})).await.expect(200);
    assert_eq!(blocks().await, json!(["wbset", "say"]));
    school.teacher.patch(&assignment, json!({ "palette": null })).await.expect(200);
    bring_back().await.expect(200);
    assert_eq!(student.get(&format!("{copy}/blocks/own")).await.json(), own);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_handed_in_stays_as_it_was_and_comes_back_marked() {
    let school = School::start().await;
    let checks = json!([{ "name": "Greets", "prose": r#"run(1); if (not said("hello")) fail();"# }]);
    let assignment = school.assign(json!({ "due_at": 1, "checks": checks })).await;
    let student = school.student("player1").await;
    student.post(&format!("{assignment}/hand-in"), json!({})).await.expect(409);
    let copy = start(&student, &assignment).await;
    replace_script(&student, &copy, "player", says("Hello")).await;
    let work = student.post(&format!("{assignment}/hand-in"), json!({})).await.expect(201);
    let frozen = format!("/projects/{}", work.text_at("/hand_ins/0/project"));

    replace_script(&student, &copy, "player", says("Later")).await;
    assert!(prose(&school.teacher, &frozen).await.contains("Hello"));
    for caller in [&student, &school.teacher] {
        caller.post(&format!("{frozen}/scripts"), json!({ "name": "more" })).await.expect(403);
    }
    let row = &school.results(&assignment).await[0];
    assert_eq!([&row["Status"], &row["Late"], &row["Greets"]], ["handed in", "yes", "pass"]);
    let tile = school.teacher.get(&format!("{assignment}/wall")).await.json()["tiles"][0].take();
    assert_eq!([&tile["passed"], &tile["assessed"]], [&json!([false]), &json!([true])]);

    let mut page = Socket::open(&student, &format!("{copy}/live")).await.unwrap();
    let assessment = json!({ "mark": "7/10", "feedback": "Good, \"very\"\r\ngood" });
    school.teacher.put(&format!("{assignment}/students/player1/feedback"), assessment).await.expect(204);
    page.wait_for_event(json!({ "type": "changed", "what": "class" })).await;
    let task = student.get(&format!("{copy}/task")).await.json();
    assert_eq!((&task["work"]["mark"], &task["assignment"]["checks"]), (&json!("7/10"), &json!([])));
    let row = &school.results(&assignment).await[0];
    assert_eq!(
        [&row["Status"], &row["Mark"], &row["Feedback"]],
        ["returned", "'7/10", "Good, \"very\"\ngood"]
    );
    assert_eq!(student.get(&school.at("/assignments")).await.json()[0]["returned"], 1);

    student.post(&format!("{assignment}/hand-in"), json!({})).await.expect(201);
    let row = &school.results(&assignment).await[0];
    assert_eq!([&row["Status"], &row["Greets"]], ["handed in", "fail"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_group_shares_a_copy_and_the_results_show_who_did_what() {
    let school = School::start().await;
    let assignment = school.assign(json!({})).await;
    let mut students = Vec::new();
    for username in ["player1", "player2", "player3"] {
        students.push(school.student(username).await);
    }
    let set_groups =
        async |groups| school.teacher.put(&format!("{assignment}/groups"), json!({ "groups": groups })).await;
    set_groups(json!([["player1", "teacher"]])).await.expect(404);
    set_groups(json!([["player1", "player2"], ["player2"]])).await.expect(422);
    students[1].put(&format!("{assignment}/hand"), json!({ "raised": true })).await.expect(204);
    let hand = async || students[1].get(&format!("{assignment}/work")).await.json()["hand_raised_at"].take();
    let raised_at = hand().await;
    for partner in ["player3", "player2"] {
        set_groups(json!([["player1", partner]])).await.expect(204);
        assert!(raised_at.is_i64() && hand().await == raised_at);
    }
    let copy = start(&students[0], &assignment).await;
    assert_eq!(start(&students[1], &assignment).await, copy);
    assert_ne!(start(&students[2], &assignment).await, copy);
    set_groups(json!([["player1", "player3"]])).await.expect(409);

    let script = first_script(&students[0], &copy).await;
    for (caller, edits) in [(&students[0], 3), (&students[1], 1), (&school.teacher, 5)] {
        let mut editor = Editor::join(caller, &script).await;
        for edit in 0..edits {
            editor.set("values", "b1|1", format!("{edit}")).await;
        }
        editor.saved().await;
    }
    let rows = school.results(&assignment).await;
    let shown: Vec<_> =
        rows.iter().map(|row| [&row["Username"], &row["Group"], &row["Share of edits"]]).collect();
    assert_eq!(shown, [["player1", "Group 1", "75%"], ["player2", "Group 1", "25%"], ["player3", "", ""]]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_results_open_in_a_spreadsheet_as_they_were_typed() {
    let school = School::start().await;
    let assignment = school.assign(json!({ "checks": [{ "name": "+1, twice", "prose": "" }] })).await;
    for (username, name) in [("007", "=1+1"), ("player2", "Zoë \"Z\"; Two"), ("12", "@home")] {
        let form = json!({ "code": school.code, "username": username, "password": PASSWORD, "name": name });
        school.team.studio.anonymous().post("/classes/join", form).await.expect(201);
    }
    let table = school.teacher.get(&format!("{assignment}/results.csv")).await.text();
    let expected = "\u{feff}Name,Username,Group,Share of edits,Status,Handed in (UTC),Late,Mark,Feedback,Errors,\
        Checks passed,\"'+1, twice\"\r\n'=1+1,'007,,,not started,,,,,,,\r\n'@home,12,,,not started,,,,,,,\r\n\
        \"Zoë \"\"Z\"\"; Two\",player2,,,not started,,,,,,,\r\n";
    assert_eq!(table, expected);
    let table = school.teacher.get(&format!("{assignment}/results.csv?semicolons=true")).await.text();
    assert!(table.starts_with("\u{feff}Name;Username;"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_wall_follows_the_class() {
    let school = School::start().await;
    let checks = json!([{ "name": "Greets", "prose": r#"run(1); if (not said("hello")) fail();"# }]);
    let assignment = school.assign(json!({ "checks": checks })).await;
    let (student, _) = (school.student("player1").await, school.student("player2").await);
    let copy = start(&student, &assignment).await;
    let wall = format!("{assignment}/wall");
    let tile = async || school.teacher.get(&wall).await.expect(200).json()["tiles"][0].take();

    let mut editor = Editor::join(&student, &first_script(&student, &copy).await).await;
    editor.set("values", "b1|1", "Hello").await;
    editor.saved().await;
    student.put(&format!("{assignment}/hand"), json!({ "raised": true })).await.expect(204);
    eventually("the check passes", async || tile().await["passed"] == json!([true])).await;
    let seen = tile().await;
    assert_eq!(seen["online"], json!([seen["members"][0]["id"]]));
    assert_eq!(seen["thumbnail"]["sentences"][0]["then"][0]["text"], "Say Hello");
    assert!(seen["active_at"].is_i64() && seen["hand_raised_at"].is_i64());

    editor.set("kinds", "b1", "text.gone").await;
    editor.saved().await;
    drop(editor);
    school.teacher.delete(&format!("{assignment}/students/player1/hand")).await.expect(204);
    eventually("the error shows, and they have left", async || {
        let seen = tile().await;
        (&seen["errors"], &seen["online"], &seen["checking"]) == (&json!(1), &json!([]), &json!(false))
    })
    .await;
    let whole = school.teacher.get(&wall).await;
    assert_eq!(whole.json()["tiles"][0]["hand_raised_at"], json!(null));
    assert_eq!(whole.json()["tiles"][1]["status"], "not_started");
    school.teacher.with_header("if-none-match", whole.header("etag").unwrap()).get(&wall).await.expect(304);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_wall_shows_a_block_whose_default_is_itself() {
    let school = School::start().await;
    let (assignment, student) = (school.assign(json!({})).await, school.student("player1").await);
    let copy = start(&student, &assignment).await;
    let slot = json!({ "type": "NUMBER", "label": "of", "id": 1, "default": block("echo.more", json!([])) });
    let more =
        json!({ "name": "More", "description": "", "argument": true, "content": [slot], "output": "$1 + 1" });
    let color = json!({ "text": [0, 0, 0], "bg": [255, 255, 255] });
    let category = json!({ "id": "echo", "name": "Echo", "description": "", "color": color });
    let file = json!({ "category": category, "blocks": { "more": more } });
    student.put(&format!("{copy}/blocks/echo"), file).await.expect(201);
    replace_script(&student, &copy, "player", json!([{ "when": [block("echo.more", json!([]))] }])).await;
    eventually("the picture", async || {
        let wall = school.teacher.get(&format!("{assignment}/wall")).await.expect(200).json();
        wall["tiles"][0]["thumbnail"]["sentences"][0]["when"][0]["text"] == "More …"
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_host_file_holds_for_the_copies_and_leaves_the_starter_its_check_blocks() {
    let school = School::start().await;
    let source = school.teacher.post("/projects", json!({ "name": "Engine" })).await.text_at("/id");
    school
        .teacher
        .put(&format!("/projects/{source}/host"), json!({ "functions": ["say"] }))
        .await
        .expect(204);
    school.teacher.put(&format!("/projects/{source}/scripts/player.json"), saying("hi")).await.expect(201);
    let assignment = school.post_assignment(json!({ "name": "A", "starter": source })).await;
    let starter = format!("/projects/{}", school.teacher.get(&assignment).await.text_at("/starter"));
    let check = json!([{ "when": [block("checks.check", json!(["Runs"]))], "then": [block("checks.run", json!([1]))] }]);
    replace_script(&school.teacher, &starter, "checks", check).await;
    assert_eq!(school.teacher.get(&starter).await.json()["hidden_blocks"], json!([]));
    assert_eq!(
        school.teacher.get(&format!("{starter}/bundle")).await.expect(200).header("prose-stale"),
        None
    );

    let student = school.student("player1").await;
    let copy = start(&student, &assignment).await;
    assert!(student.get(&copy).await.text().contains("movement.move"));
    assert_eq!(school.results(&assignment).await[0]["Runs"], "pass");
    replace_script(&student, &copy, "player", json!([{ "then": [block("movement.move", json!([]))] }])).await;
    assert_eq!(school.results(&assignment).await[0]["Errors"], "1");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_teacher_can_delete_a_students_comment_and_not_the_other_way_round() {
    let school = School::start().await;
    let student = school.student("player1").await;
    let copy = start(&student, &school.assign(json!({})).await).await;
    let threads = format!("/scripts/{}/threads", first_script(&student, &copy).await);
    for (author, other, status) in [(&student, &school.teacher, 204), (&school.teacher, &student, 403)] {
        let thread = author.post(&threads, json!({ "text": "Hm" })).await.expect(201).text_at("/id");
        other.delete(&format!("{threads}/{thread}/comments/1")).await.expect(status);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_assignment_is_prepared_out_of_sight_and_set_again_for_another_class() {
    let school = School::start().await;
    let student = school.student("player1").await;
    let original =
        school.post_assignment(json!({ "lesson": "coin-dash", "hidden": true, "due_at": 1 })).await;
    assert_eq!(student.get(&school.at("/assignments")).await.json(), json!([]));
    student.get(&original).await.expect(404);
    student.post(&format!("{original}/start"), json!({})).await.expect(404);
    let mut expected = school.teacher.patch(&original, json!({ "hidden": false })).await.expect(200).json();
    start(&student, &original).await;
    school.teacher.patch(&original, json!({ "hidden": true })).await.expect(409);

    let copy_for = async |teacher: &Caller| {
        let path = create_class(teacher).await.0 + "/assignments";
        teacher.post(&path, json!({ "copy_of": original.trim_start_matches("/assignments/") })).await
    };
    copy_for(&school.team.teacher("colleague").await).await.expect(404);
    let copy = copy_for(&school.teacher).await.expect(201).json();
    expected["due_at"] = json!(null);
    for field in ["name", "instructions", "palette", "checks", "due_at"] {
        assert_eq!(copy[field], expected[field]);
    }
    assert_ne!(copy["starter"], expected["starter"]);
}
