use std::io::{Cursor, Read};

use serde_json::json;
use sqlx::Executor;

use crate::support::school::{School, block, create_class, replace_script, start};
use crate::support::socket::Editor;
use crate::support::traces::{await_no_trace, files_have, tables_with};
use crate::support::{eventually, saying};

#[tokio::test(flavor = "multi_thread")]
async fn a_students_data_is_exported_and_then_erased_without_a_trace() {
    let school = School::start().await;
    let (alone, together) = (school.assign(json!({})).await, school.assign(json!({})).await);
    let (student, partner) = (school.student("leaver").await, school.student("partner").await);
    let id = student.get("/session").await.text_at("/id");
    school
        .teacher
        .put(&format!("{together}/groups"), json!({ "groups": [["leaver", "partner"]] }))
        .await
        .expect(204);

    let (copy, shared) = (start(&student, &alone).await, start(&student, &together).await);
    let says = |text| json!([{ "then": [block("text.say", json!([text]))] }]);
    replace_script(&student, &copy, "player", says("private words")).await;
    replace_script(&student, &shared, "player", says("our words")).await;
    student.post(&format!("{alone}/hand-in"), json!({})).await.expect(201);
    student.post(&format!("{shared}/releases"), json!({})).await.expect(201);
    let feedback = json!({ "feedback": "private feedback" });
    school.teacher.put(&format!("{alone}/students/leaver/feedback"), feedback).await.expect(204);
    let own = student.post("/projects", json!({ "name": "private project" })).await.text_at("/id");
    let script =
        student.put(&format!("/projects/{own}/scripts/a.json"), saying("private diary")).await.text_at("/id");
    student
        .post(&format!("/scripts/{script}/threads"), json!({ "text": "private remark" }))
        .await
        .expect(201);
    student.post(&format!("/projects/{own}/releases"), json!({})).await.expect(201);
    student.post(&format!("/projects/{own}/tokens"), json!({ "name": "private token" })).await.expect(201);
    assert_eq!(school.results(&together).await[0]["Share of edits"], "100%");

    let zip = school.teacher.get(&school.at("/students/leaver/export")).await.expect(200).body;
    let (mut zip, mut everything) = (zip::ZipArchive::new(Cursor::new(zip)).unwrap(), String::new());
    for index in 0..zip.len() {
        zip.by_index(index).unwrap().read_to_string(&mut everything).unwrap();
    }
    for text in
        ["leaver", "private words", "our words", "private feedback", "private diary", "private remark"]
    {
        assert!(everything.contains(text), "{text}");
    }
    assert!(!everything.contains("partner") && !everything.contains("argon2"));

    let (colleague, erase) = (school.team.teacher("colleague").await, school.at("/students/leaver/erase"));
    let (other_class, code) = create_class(&colleague).await;
    student.post("/classes/join", json!({ "code": code })).await.expect(200);
    colleague.post(&format!("{other_class}/students/leaver/erase"), json!({})).await.expect(403);
    school.teacher.post(&erase, json!({})).await.expect(409);
    colleague.delete(&format!("{other_class}/students/leaver")).await.expect(204);

    assert!(tables_with(&school.team.studio, &id).await.contains(&"document_log".to_owned()));
    let mut editor = Editor::join(&student, &script).await;
    // Pages that were freed long before the erasure still have what they held.
    for text in ["private musings ".repeat(4_000), "private".to_owned()] {
        editor.set("values", "b1|1", text).await;
        editor.saved().await;
        student.get(&format!("/projects/{own}/bundle")).await.expect(200);
    }
    editor.set("values", "b1|1", "private last words").await;
    school.teacher.post(&erase, json!({})).await.expect(204);
    assert_eq!(editor.socket.close_code().await, 4401);
    student.get("/session").await.expect(401);

    assert!(partner.get(&format!("{shared}/scripts/player.prose")).await.text().contains("our words"));
    replace_script(&partner, &shared, "player", says("my words")).await;
    assert_eq!(school.results(&together).await.len(), 1);
    for trace in ["leaver", "private"] {
        assert_eq!(tables_with(&school.team.studio, trace).await, [""; 0], "{trace}");
    }
    await_no_trace(&school.team.studio, &[&id, "leaver", "private"]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_archived_class_is_erased_with_the_students_whom_no_other_class_has() {
    let school = School::start().await;
    let assignment = school.assign(json!({})).await;
    let (leaver, stayer) = (school.student("leaver").await, school.student("stayer").await);
    let (next_year, code) = create_class(&school.teacher).await;
    stayer.post("/classes/join", json!({ "code": code })).await.expect(200);
    school.team.owner.post("/classes/join", json!({ "code": school.code })).await.expect(200);
    let own = leaver.post("/projects", json!({ "name": "Mine" })).await.text_at("/id");
    let blocks = leaver.get("/standard/blocks/wb").await.text() + "// private words";
    leaver.put_file(&format!("/projects/{own}/blocks/wb"), blocks.clone()).await.expect(200);
    leaver.put_file(&format!("/projects/{own}/blocks/wb"), blocks + " again").await.expect(200);
    for student in [&leaver, &stayer] {
        let says = json!([{ "then": [block("text.say", json!(["private words"]))] }]);
        replace_script(student, &start(student, &assignment).await, "player", says).await;
        student.post(&format!("{assignment}/hand-in"), json!({})).await.expect(201);
    }

    school.teacher.delete(&school.class).await.expect(409);
    school.teacher.patch(&school.class, json!({ "archived": true })).await.expect(200);
    // Like a backup that is under way, this keeps the old pages in the files for as long as it reads.
    let mut reader = school.team.studio.database().await;
    reader.execute("BEGIN; SELECT COUNT(*) FROM users").await.unwrap();
    school.teacher.delete(&school.class).await.expect(204);
    let traces = ["leaver", "private words", school.class.trim_start_matches("/classes/")];
    for trace in traces {
        assert_eq!(tables_with(&school.team.studio, trace).await, [""; 0], "{trace}");
    }
    school.team.owner.get(&school.team.project).await.expect(200);
    assert_eq!(stayer.get("/classes").await.json().as_array().unwrap().len(), 1);
    school.teacher.post(&format!("{next_year}/students/stayer/password"), json!({})).await.expect(200);

    let team = school.team.restart().await;
    assert_eq!(files_have(&team.studio, &traces), team.studio.is_sqlite());
    reader.execute("COMMIT").await.unwrap();
    eventually("no trace in the files", async || !files_have(&team.studio, &traces)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_project_that_an_erased_student_shared_passes_on_with_the_work_in_it() {
    let school = School::start().await;
    let share = async |username: &str| {
        let student = school.student(username).await;
        let project = format!(
            "/projects/{}",
            student.post("/projects", json!({ "name": "Ours" })).await.text_at("/id")
        );
        student.put(&format!("{project}/members/teacher"), json!({ "role": "editor" })).await.expect(200);
        school.teacher.put(&format!("{project}/scripts/a.json"), saying("team work")).await.expect(201);
        project
    };
    let projects = [share("first").await, share("second").await];

    let erase = school.at("/students/first/erase");
    let preview = school.teacher.get(&erase).await.expect(200);
    assert_eq!(preview.text_at("/projects/0/keepers/0/username"), "teacher");
    school.teacher.post(&erase, json!({ "tag": "of another preview" })).await.expect(409);
    school.teacher.post(&erase, json!({ "tag": preview.text_at("/tag") })).await.expect(204);
    school.teacher.patch(&school.class, json!({ "archived": true })).await.expect(200);
    school.teacher.delete(&school.class).await.expect(204);

    assert_eq!(school.team.owner.get("/users").await.json().as_array().unwrap().len(), 2);
    for project in projects {
        assert_eq!(school.teacher.get(&project).await.text_at("/role"), "owner");
        assert!(school.teacher.get(&format!("{project}/scripts/a.prose")).await.text().contains("team work"));
    }
}
