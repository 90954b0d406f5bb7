use futures_util::future::join_all;
use serde_json::json;
use sqlx::Executor;

use crate::support::PASSWORD;
use crate::support::school::{School, create_class, start};
use crate::support::socket::Socket;

#[tokio::test(flavor = "multi_thread")]
async fn a_code_lets_students_in_until_it_is_closed_or_changed() {
    let school = School::start().await;
    let join = async |code: &str, username: &str| {
        let form = json!({ "code": code, "username": username, "password": PASSWORD, "name": "Player" });
        school.team.studio.anonymous().post("/classes/join", form).await
    };
    let as_typed = format!(" {} ", school.code.to_lowercase().replace('-', " "));
    assert_eq!(join(&as_typed, "player1").await.expect(201).json()["kind"], "student");
    join(&school.code, "Player1").await.expect(409);
    join(&school.code, "teacher").await.expect(409);
    join("", "player2").await.expect(404);

    school.teacher.patch(&school.class, json!({ "open": false })).await.expect(200);
    join(&school.code, "player2").await.expect(403);
    school.teacher.patch(&school.class, json!({ "open": true })).await.expect(200);
    let code = school.teacher.post(&school.at("/code"), json!({})).await.expect(200).text_at("/code");
    join(&school.code, "player2").await.expect(404);
    join(&code, "player2").await.expect(201);

    school.teacher.patch(&school.class, json!({ "archived": true })).await.expect(200);
    join(&code, "player3").await.expect(403);
}

#[tokio::test(flavor = "multi_thread")]
async fn guessing_codes_is_slowed_without_locking_out_the_school() {
    let school = School::start().await;
    let guess = async || {
        let form = json!({ "code": "AAAAA-AAAAA", "username": "guesser", "password": PASSWORD });
        school.team.studio.anonymous().post("/classes/join", form).await.status
    };
    for _ in 0..100 {
        assert_eq!(guess().await, 404);
    }
    assert_eq!(guess().await, 429);

    let usernames: Vec<String> = (1..=30).map(|number| format!("player{number}")).collect();
    let students = join_all(usernames.iter().map(|username| school.student(username))).await;
    assert_eq!(school.teacher.get("/classes").await.json()[0]["students"], 30);
    assert_eq!(students[0].get(&school.class).await.expect(200).json()["code"], json!(null));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_teacher_resets_only_the_accounts_made_in_their_classes() {
    let school = School::start().await;
    let (team, reset) = (&school.team, |name: &str| school.at(&format!("/students/{name}/password")));
    let student = school.student("player1").await;
    let colleague = team.teacher("colleague").await;
    for joiner in [&team.owner, &colleague, &team.outsider("member").await] {
        joiner.post("/classes/join", json!({ "code": school.code })).await.expect(200);
    }
    for username in ["owner", "colleague", "member"] {
        school.teacher.post(&reset(username), json!({})).await.expect(403);
    }
    school.teacher.post(&reset("teacher"), json!({})).await.expect(404);

    let (other_class, other_code) = create_class(&colleague).await;
    let elsewhere = format!("{other_class}/students/player1/password");
    colleague.post(&elsewhere, json!({})).await.expect(404);
    student.post("/classes/join", json!({ "code": other_code })).await.expect(200);
    assert_eq!(student.get("/classes").await.json().as_array().unwrap().len(), 2);
    colleague.post(&elsewhere, json!({})).await.expect(403);

    let log_in = async |password: &str| {
        team.studio.anonymous().post("/session", json!({ "username": "player1", "password": password })).await
    };
    while log_in("a wrong guess").await.status != 429 {}
    let password = school.teacher.post(&reset("player1"), json!({})).await.expect(200).text_at("/password");
    student.get("/session").await.expect(401);
    log_in(PASSWORD).await.expect(401);
    log_in(&password).await.expect(200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_class_has_co_teachers_and_always_keeps_one() {
    let school = School::start().await;
    school.student("player1").await;
    let colleague = school.team.teacher("colleague").await;
    school.teacher.put(&school.at("/teachers/player1"), json!({})).await.expect(404);
    school.teacher.delete(&school.at("/teachers/teacher")).await.expect(409);
    school.teacher.put(&school.at("/teachers/colleague"), json!({})).await.expect(200);
    colleague.post(&school.at("/students/player1/password"), json!({})).await.expect(200);
    colleague.delete(&school.at("/teachers/teacher")).await.expect(204);
    school.teacher.get(&school.class).await.expect(404);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_shares_their_own_project_only_with_a_teacher() {
    let school = School::start().await;
    let (student, _) = (school.student("player1").await, school.student("player2").await);
    let project = student.post("/projects", json!({ "name": "Mine" })).await.expect(201).text_at("/id");
    for (username, status) in [("player2", 403), ("teacher", 200)] {
        let path = format!("/projects/{project}/members/{username}");
        student.put(&path, json!({ "role": "viewer" })).await.expect(status);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_to_one_person_works_out_nobody_elses_access() {
    let school = School::start().await;
    let assignment = school.assign(json!({})).await;
    let (student, other) = (school.student("player1").await, school.student("player2").await);
    let colleague = school.team.teacher("colleague").await;
    let (copy, others_copy) = (start(&student, &assignment).await, start(&other, &assignment).await);
    // Whatever looks at the other student's access puts this right.
    let mark = "UPDATE members SET role = 'viewer' WHERE user_id = (SELECT id FROM users WHERE username = 'player2')";
    school.team.studio.database().await.execute(mark).await.unwrap();

    let (path, co_teacher) = (school.at("/students/player1"), school.at("/teachers/colleague"));
    for change in [json!({ "name": "Player", "readmit": true }), json!({ "code": school.code })] {
        school.teacher.delete(&path).await.expect(204);
        student.get(&copy).await.expect(404);
        match change.get("code") {
            None => school.teacher.patch(&path, change).await.expect(204),
            Some(_) => student.post("/classes/join", change).await.expect(200),
        };
        assert_eq!(student.get(&copy).await.text_at("/role"), "editor");
    }
    school.teacher.put(&co_teacher, json!({})).await.expect(200);
    assert_eq!(colleague.get(&others_copy).await.text_at("/role"), "editor");
    school.teacher.delete(&co_teacher).await.expect(204);
    colleague.get(&others_copy).await.expect(404);
    assert_eq!(other.get(&others_copy).await.text_at("/role"), "viewer");

    school.teacher.patch(&school.class, json!({ "archived": false })).await.expect(200);
    assert_eq!(other.get(&others_copy).await.text_at("/role"), "editor");
}

#[tokio::test(flavor = "multi_thread")]
async fn someone_who_may_no_longer_teach_is_out_of_their_classes_until_they_may_again() {
    let school = School::start().await;
    let assignment = school.assign(json!({})).await;
    let copy = start(&school.student("player1").await, &assignment).await;
    let mut page = Socket::open(&school.teacher, &format!("{copy}/live")).await.unwrap();
    page.next().await.unwrap();
    for (teacher, status) in [(false, 404), (true, 200)] {
        school.team.owner.patch("/users/teacher", json!({ "teacher": teacher })).await.expect(204);
        school.teacher.post(&school.at("/students/player1/password"), json!({})).await.expect(status);
        school.teacher.get(&copy).await.expect(status);
        assert_eq!(school.teacher.get("/classes").await.json() != json!([]), teacher);
    }
    assert_eq!(page.close_code().await, 4403);
}
