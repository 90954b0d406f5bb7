//! Each of the service's limits, at its edge and one past it.

use prose_studio::limits::*;
use serde_json::json;
use sqlx::{AssertSqlSafe, Executor};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::socket::{Editor, Socket};
use crate::support::{Team, saying};

/// Runs `statement` with the numbers from 1 to `count` in the table `numbers`, and the project's id as `PROJECT`.
async fn fill(team: &Team, count: usize, statement: &str) {
    let numbers = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})"
    );
    let statement =
        statement.replace("PROJECT", &format!("'{}'", team.project.trim_start_matches("/projects/")));
    team.studio.database().await.execute(AssertSqlSafe(format!("{numbers} {statement}"))).await.unwrap();
}

fn category(id: &str) -> String {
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
    for number in 9..MAX_CATEGORIES {
        owner
            .put_file(&team.at(&format!("/blocks/c{number}")), category(&format!("c{number}")))
            .await
            .expect(201);
    }
    owner.put_file(&team.at("/blocks/more"), category("more")).await.expect(413);

    let mut database = team.studio.database().await;
    let variables: Vec<_> =
        (1..MAX_LIST_ENTRIES).map(|n| json!({ "id": format!("v{n}"), "name": format!("v{n}") })).collect();
    let data = sqlx::query("UPDATE projects SET data = $1 WHERE name = 'Game'");
    data.bind(json!({ "variables": variables }).to_string()).execute(&mut database).await.unwrap();
    owner
        .post(&team.at("/lists/variables"), json!({ "name": "n".repeat(MAX_NAME_CHARS + 1) }))
        .await
        .expect(422);
    owner.post(&team.at("/lists/variables"), json!({ "name": "n".repeat(MAX_NAME_CHARS) })).await.expect(201);
    owner.post(&team.at("/lists/variables"), json!({ "name": "more" })).await.expect(413);

    // These rows only take up names: being deleted, they need no documents.
    let scripts = "INSERT INTO scripts (id, project_id, name, name_key, position, deleted_at)
                   SELECT 's' || n, PROJECT, 's' || n, 's' || n, n, 1 FROM numbers";
    fill(&team, MAX_SCRIPTS - 1, scripts).await;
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
