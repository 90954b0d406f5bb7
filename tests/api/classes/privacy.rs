use std::io::{Cursor, Read};

use serde_json::json;
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Executor, Row};

use crate::support::school::{School, block, create_class, replace_script, start};
use crate::support::socket::Editor;
use crate::support::{Studio, eventually, saying};

/// The tables in which any row has this text.
async fn tables_with(studio: &Studio, text: &str) -> Vec<String> {
    let mut database = studio.database().await;
    let listing = match studio.is_sqlite() {
        true => "SELECT name FROM sqlite_master WHERE type = 'table'",
        false => "SELECT table_name::text FROM information_schema.tables WHERE table_schema = 'public'",
    };
    let tables: Vec<String> = sqlx::query_scalar(listing).fetch_all(&mut database).await.unwrap();
    let has_it = |row: &AnyRow| {
        let bytes =
            |at| row.try_get::<String, _>(at).map(Vec::from).or_else(|_| row.try_get::<Vec<u8>, _>(at));
        (0..row.len()).flat_map(bytes).any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    };
    let mut found = Vec::new();
    for table in tables.into_iter().filter(|table| !table.starts_with('_')) {
        let rows =
            sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch_all(&mut database).await;
        found.extend(rows.unwrap().iter().any(has_it).then_some(table));
    }
    found
}

/// Whether SQLite's files have any of these texts, in use or not. PostgreSQL's are not ours to read.
fn files_have(studio: &Studio, texts: &[&str]) -> bool {
    let Some(path) = studio.database_url.strip_prefix("sqlite://") else { return false };
    ["-wal", ""].into_iter().any(|ending| {
        let bytes = std::fs::read(format!("{path}{ending}")).unwrap_or_default();
        let content = String::from_utf8_lossy(&bytes);
        texts.iter().any(|text| content.contains(text))
    })
}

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
    let traces = [&id, "leaver", "private"];
    for trace in traces {
        assert_eq!(tables_with(&school.team.studio, trace).await, [""; 0], "{trace}");
    }
    eventually("no trace in the files", async || !files_have(&school.team.studio, &traces)).await;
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
