//! Each of the service's limits, at its edge and one past it.

use prose_lang::limits::MAX_LIST_ENTRIES;
use prose_studio::limits::*;
use reqwest::Method;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::folder::Folder;
use crate::support::media::GIF;
use crate::support::school::{School, start};
use crate::support::socket::{Editor, Socket};
use crate::support::{Team, saying};

/// Runs `statement` with the numbers from 1 to `count` in the table `numbers`, and the project's id as `PROJECT`.
pub async fn fill(team: &Team, count: usize, statement: &str) {
    let numbers = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})"
    );
    let statement =
        statement.replace("PROJECT", &format!("'{}'", team.project.trim_start_matches("/projects/")));
    team.studio.database().await.execute(AssertSqlSafe(format!("{numbers} {statement}"))).await.unwrap();
}

/// Makes a version with files that only take up room. `item` is SQL.
pub async fn add_files(team: &Team, count: usize, item: &str, bytes: usize) {
    let files = format!(
        "INSERT INTO files (project_id, item, version, at, action, name, order_key, hash, bytes)
         SELECT id, {item}, version + 1, 0, 'added', n || '.prose', '', (SELECT MIN(hash) FROM files), {bytes}
         FROM numbers, projects WHERE id = PROJECT;
         UPDATE projects SET version = version + 1 WHERE id = PROJECT"
    );
    fill(team, count, &files).await;
}

pub fn category(id: &str) -> String {
    let color = json!({ "text": [255, 255, 255], "bg": [0, 0, 0] });
    json!({ "category": { "id": id, "name": id, "description": "", "color": color }, "blocks": {} })
        .to_string()
}

fn padded(text: &str, bytes: usize) -> Vec<u8> {
    let mut file = text.as_bytes().to_vec();
    file.resize(bytes, b' ');
    file
}

#[tokio::test(flavor = "multi_thread")]
async fn things_in_a_project() {
    let team = Team::start().await;
    let owner = &team.owner;
    for number in 11..MAX_CATEGORIES {
        owner
            .put_file(&team.at(&format!("/blocks/c{number}")), category(&format!("c{number}")))
            .await
            .expect(201);
    }
    owner.put_file(&team.at("/blocks/more"), category("more")).await.expect(413);

    let folder = Folder::pulled(&team);
    let mut manifest: Value = serde_json::from_str(&folder.read("project.json")).unwrap();
    manifest["variables"] =
        (1..MAX_LIST_ENTRIES).map(|n| json!({ "id": format!("v{n}"), "name": format!("v{n}") })).collect();
    folder.write("project.json", manifest);
    (1..MAX_SCRIPTS).for_each(|n| folder.write(&format!("scripts/s{n}.json"), json!({ "sentences": [] })));
    folder.ok("push");
    owner
        .post(&team.at("/lists/variables"), json!({ "name": "n".repeat(MAX_NAME_CHARS + 1) }))
        .await
        .expect(422);
    owner.post(&team.at("/lists/variables"), json!({ "name": "n".repeat(MAX_NAME_CHARS) })).await.expect(201);
    owner.post(&team.at("/lists/variables"), json!({ "name": "more" })).await.expect(413);

    owner.put(&team.at("/scripts/last.json"), saying("hi")).await.expect(201);
    owner.put(&team.at("/scripts/more.json"), saying("hi")).await.expect(413);
    team.prose("last").await.expect(200);
    team.prose("more").await.expect(404);
}

#[tokio::test(flavor = "multi_thread")]
async fn request_bodies() {
    let team = Team::start().await;
    let bodies = [
        ("/members/owner", r#"{"role": "owner"}"#.to_owned(), MAX_JSON_BYTES, 200),
        ("/blocks/big", category("big"), MAX_REGISTRY_FILE_BYTES, 201),
        ("/text/big.stuck", "R > B;".to_owned(), MAX_TEXT_FILE_BYTES, 201),
        ("/scripts/big.json", saying("hi").to_string(), MAX_SCRIPT_BYTES, 201),
    ];
    for (path, text, limit, status) in bodies {
        team.owner.put_file(&team.at(path), padded(&text, limit)).await.expect(status);

        // The refusal comes before any of the body is sent.
        let token = team.owner.headers["authorization"].to_str().unwrap();
        let head = format!(
            "PUT /api/v1{} HTTP/1.1\r\nhost: studio\r\nauthorization: {token}\r\ncontent-length: {}\r\n\r\n",
            team.at(path),
            limit + 1,
        );
        let (mut socket, mut answer) = (TcpStream::connect(team.owner.address).await.unwrap(), [0; 12]);
        socket.write_all(head.as_bytes()).await.unwrap();
        socket.read_exact(&mut answer).await.unwrap();
        assert_eq!(&answer, b"HTTP/1.1 413", "{path}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn people_in_a_script() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let team = Team::start().await;
    let path = format!("/sync/{}", team.put_script("a", saying("hi")).await);
    let mut sockets = Vec::new();
    for _ in 0..MAX_PEOPLE_IN_SCRIPT {
        let mut socket = Socket::open(&team.owner, &path).await.unwrap();
        assert!(socket.next().await.unwrap().starts_with(&[0, 0]));
        sockets.push(socket);
    }
    assert_eq!(Socket::open(&team.owner, &path).await.unwrap().next().await, Err(4413));
}

#[tokio::test(flavor = "multi_thread")]
async fn what_one_socket_may_hold() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    let state = |bytes: usize| json!({ "a": "x".repeat(bytes - r#"{"a":""}"#.len()) });
    editor.announce(1, 1, state(MAX_PRESENCE_BYTES)).await;
    editor.announce(1, 2, state(MAX_PRESENCE_BYTES + 1)).await;
    editor.socket.send(vec![102; 1 + MAX_SAVE_MARK_BYTES]).await;
    editor.catch_up().await;
    assert_eq!((editor.presences.len(), editor.echoes.len()), (1, 1));

    editor.answers = false;
    editor.write("values", "b1|1", "never sent");
    for round in 0..MAX_WAITING_MESSAGES {
        editor.set("values", "b1|1", round.to_string()).await;
    }
    editor.catch_up().await;
    editor.set("values", "b1|1", "one too many").await;
    assert_eq!(editor.socket.close_code().await, 4503);

    let mut editor = Editor::join(&team.owner, &script).await;
    editor.socket.send(vec![102; 2 + MAX_SAVE_MARK_BYTES]).await;
    assert_eq!(editor.socket.close_code().await, 4413);
    assert_eq!(team.tree("a").await, saying("hi"));
}

#[tokio::test(flavor = "multi_thread")]
async fn what_may_wait_for_earlier_updates() {
    let team = Team::start().await;
    let mut editor = Editor::join(&team.owner, &team.put_script("a", saying("hi")).await).await;
    editor.answers = false;
    editor.write("values", "b1|1", "never sent");
    let early = editor.write("values", "b1|1", "early");
    editor.send_update(&early).await;
    let mut room = MAX_WAITING_BYTES - early.len();
    while room > 0 {
        let mark = vec![102; room.min(MAX_SAVE_MARK_BYTES)];
        room -= mark.len();
        editor.socket.send(mark).await;
    }
    editor.catch_up().await;
    editor.socket.send(vec![102]).await;
    assert_eq!(editor.socket.close_code().await, 4503);
}

#[tokio::test(flavor = "multi_thread")]
async fn releases_and_versions() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let release =
        async |chars| team.owner.post(&team.at("/releases"), json!({ "note": "é".repeat(chars) })).await;
    release(MAX_NOTE_CHARS + 1).await.expect(413);
    release(MAX_NOTE_CHARS).await.expect(201);

    let channels = "INSERT INTO channels (project_id, name, release, updated_at) SELECT PROJECT, 'c' || n, 1, 0 FROM numbers";
    fill(&team, MAX_CHANNELS - 1, channels).await;
    team.promote(&"c".repeat(MAX_CHANNEL_CHARS + 1), 1).await.expect(422);
    team.promote(&"c".repeat(MAX_CHANNEL_CHARS), 1).await.expect(200);
    team.promote("more", 1).await.expect(413);

    let names = format!(
        "INSERT INTO named_versions (script_id, position, name) SELECT '{script}', -n, 'v' FROM numbers"
    );
    fill(&team, MAX_NAMED_VERSIONS - 1, &names).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    editor.set("values", "b1|1", "again").await;
    editor.saved().await;
    for (position, status) in [(1, 204), (2, 413)] {
        let path = format!("/scripts/{script}/versions/{position}");
        team.owner.put(&path, json!({ "name": "Good" })).await.expect(status);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn files_in_a_project() {
    for (others, bytes_of_each) in [(MAX_UPLOADS - 1, 1), (1, MAX_UPLOADS_BYTES - GIF.len())] {
        let team = Team::start().await;
        add_files(&team, others, "'uploads/images/u' || n", bytes_of_each).await;
        for (name, status) in [("last", 201), ("more", 413)] {
            team.owner
                .send(Method::POST, &team.at(&format!("/uploads/images?name={name}")), GIF)
                .await
                .expect(status);
        }
    }

    let team = Team::start().await;
    add_files(&team, MAX_SCRIPTS - 1, "'text/' || n || '.prose'", 0).await;
    team.owner.put_file(&team.at("/text/last.prose"), "").await.expect(201);
    team.owner.put_file(&team.at("/text/more.prose"), "").await.expect(413);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_class() {
    let school = School::start().await;
    let (team, class) = (&school.team, school.class.trim_start_matches("/classes/"));
    let assignment = school.assign(json!({})).await;
    let checks = |count, bytes| {
        let prose = String::from_utf8(padded("run(1);", bytes)).unwrap();
        let check = |number| json!({ "name": format!("Check {number}"), "prose": prose });
        json!({ "checks": (0..count).map(check).collect::<Vec<_>>() })
    };
    let instructions = |chars| json!({ "instructions": "é".repeat(chars) });
    for (past, status) in [(0, 200), (1, 413)] {
        for form in [
            checks(MAX_CHECKS + past, 10),
            checks(1, MAX_CHECK_BYTES + past),
            instructions(MAX_WRITING_CHARS + past),
        ] {
            school.teacher.patch(&assignment, form).await.expect(status);
        }
    }

    let users = "INSERT INTO users (id, username, username_key, name, password_hash, admin, created_at)
                 SELECT 'u' || n, 'u' || n, 'u' || n, '', '', 0, 0 FROM numbers";
    fill(team, MAX_STUDENTS - 2, users).await;
    let students = format!(
        "INSERT INTO class_members (class_id, user_id, role) SELECT '{class}', 'u' || n, 'student' FROM numbers"
    );
    fill(team, MAX_STUDENTS - 2, &students).await;
    let student = school.student("student").await;
    let join = async |username: usize, password: usize| {
        let form = json!({ "code": school.code, "username": "n".repeat(username), "password": "p".repeat(password) });
        team.studio.anonymous().post("/classes/join", form).await
    };
    join(MAX_USERNAME_CHARS + 1, MIN_PASSWORD_CHARS).await.expect(422);
    join(MAX_USERNAME_CHARS, MIN_PASSWORD_CHARS - 1).await.expect(422);
    join(MAX_USERNAME_CHARS, MIN_PASSWORD_CHARS).await.expect(201);
    join(1, MIN_PASSWORD_CHARS).await.expect(413);

    start(&student, &assignment).await;
    for status in [201; MAX_HAND_INS].into_iter().chain([413]) {
        student.post(&format!("{assignment}/hand-in"), json!({})).await.expect(status);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_command_to_a_game() {
    let team = Team::start().await;
    let mut socket = Socket::open(&team.owner, &team.at("/play")).await.unwrap();
    socket.send(padded(r#"{"type": "slow", "times": 4}"#, MAX_COMMAND_BYTES)).await;
    while !String::from_utf8(socket.next().await.unwrap()).unwrap().contains(r#""slowed":4"#) {}
    socket.send(padded("{}", MAX_COMMAND_BYTES + 1)).await;
    assert_eq!(socket.close_code().await, 4413);
}
