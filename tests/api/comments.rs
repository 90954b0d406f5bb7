use futures_util::future::join_all;
use prose_studio::limits::{MAX_COMMENT_CHARS, MAX_COMMENTS};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor};

use crate::support::socket::{Editor, Socket};
use crate::support::{Caller, Team, saying};

/// A script, and a thread that its owner has pinned to the block `b1`.
struct Talk {
    team: Team,
    script: String,
    /// `/scripts/ID/threads`
    threads: String,
    thread: String,
}

impl Talk {
    async fn start() -> Self {
        let team = Team::start().await;
        let script = team.put_script("a", saying("hi")).await;
        let threads = format!("/scripts/{script}/threads");
        let id = team
            .owner
            .post(&threads, json!({ "uid": "b1", "text": " Why?\r\n<b> " }))
            .await
            .expect(201)
            .text_at("/id");
        Self { team, script, thread: format!("{threads}/{id}"), threads }
    }

    fn at(&self, path: &str) -> String {
        format!("{}{path}", self.thread)
    }

    async fn reply(&self, caller: &Caller, text: &str) -> u16 {
        caller.post(&self.at("/comments"), json!({ "text": text })).await.status
    }

    async fn read(&self, caller: &Caller) -> Value {
        caller.get(&self.threads).await.expect(200).json()
    }

    /// The open threads and the unread comments, which the thread itself must agree with.
    async fn counts(&self, caller: &Caller) -> (u64, usize) {
        let counts = caller.get(&self.team.at("/comments")).await.expect(200).json();
        let comments = self.read(caller).await[0]["comments"].clone();
        let unread = comments.as_array().unwrap().iter().filter(|comment| comment["unread"] == true).count();
        assert_eq!(counts[0]["unread"], unread);
        (counts[0]["open"].as_u64().unwrap(), unread)
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thread_is_answered_read_and_resolved_live() {
    let talk = Talk::start().await;
    let owner = &talk.team.owner;
    let (commenter, viewer) = (talk.team.member("commenter").await, talk.team.member("viewer").await);
    let mut live = Socket::open(&viewer, &talk.team.at("/live")).await.unwrap();
    assert_eq!(talk.reply(&commenter, "Because.").await, 204);
    live.wait_for_event(json!({ "type": "changed", "what": "comments" })).await;
    let comments = talk.read(&viewer).await[0]["comments"].clone();
    assert_eq!([&comments[0]["text"], &comments[1]["author"]["username"]], ["Why?\n<b>", "commenter"]);
    assert_eq!((talk.counts(owner).await, talk.counts(&viewer).await), ((1, 1), (1, 2)));

    for (number, unread) in [(1, 1), (99, 0), (1, 0)] {
        viewer.put(&talk.at("/seen"), json!({ "number": number })).await.expect(204);
        assert_eq!(talk.counts(&viewer).await, (1, unread));
    }
    commenter.patch(&talk.thread, json!({ "resolved": true })).await.expect(204);
    assert_eq!(talk.read(owner).await[0]["resolved_by"], "commenter");
    assert_eq!(talk.counts(owner).await, (0, 1));
    commenter.patch(&talk.thread, json!({ "resolved": false })).await.expect(204);
    assert_eq!(talk.counts(owner).await, (1, 1));
    commenter.patch(&talk.thread, json!({ "resolved": true })).await.expect(204);
    // A number is never used again, or the reply would count as read.
    commenter.delete(&talk.at("/comments/2")).await.expect(204);
    assert_eq!(talk.reply(owner, "Not yet.").await, 204);
    assert_eq!(talk.counts(&viewer).await, (1, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_comment_is_its_authors_and_a_commenter_cannot_edit_the_script() {
    let talk = Talk::start().await;
    let owner = &talk.team.owner;
    let (commenter, viewer) = (talk.team.member("commenter").await, talk.team.member("viewer").await);
    assert_eq!((talk.reply(&commenter, "Mine").await, talk.reply(&viewer, "No").await), (204, 403));
    let (first, second, text) = (talk.at("/comments/1"), talk.at("/comments/2"), json!({ "text": "Ours" }));
    owner.patch(&second, text.clone()).await.expect(403);
    commenter.delete(&first).await.expect(403);
    commenter.patch(&second, text.clone()).await.expect(204);
    let edited = talk.read(owner).await[0]["comments"][1].clone();
    assert!(edited["text"] == "Ours" && edited["edited_at"].is_i64());

    let mut editor = Editor::join(&commenter, &talk.script).await;
    editor.set("values", "b1|1", "mine").await;
    assert_eq!(editor.socket.close_code().await, 4403);
    commenter.put(&format!("/scripts/{}/versions/1", talk.script), json!({ "name": "x" })).await.expect(403);

    let other = talk.team.put_script("b", saying("hi")).await;
    let through_other = |path: &str| path.replace(&talk.script, &other);
    owner.post(&through_other(&talk.at("/comments")), text).await.expect(404);
    owner.patch(&through_other(&talk.thread), json!({ "resolved": true })).await.expect(404);
    owner.delete(&through_other(&first)).await.expect(404);

    owner.delete(&second).await.expect(204);
    owner.delete(&first).await.expect(204);
    assert_eq!((talk.read(owner).await, talk.reply(owner, "Late").await), (json!([]), 404));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thread_outlives_its_block_and_never_reaches_a_game() {
    let talk = Talk::start().await;
    let Talk { team, threads, .. } = &talk;
    team.release().await.expect(201);
    let (game, _) = team.game().await;
    for path in ["/bundle", "/bundle?release=1", "/scripts/a.prose"] {
        assert!(!game.get(&team.at(path)).await.expect(200).text().contains("Why?"));
    }
    assert_eq!(team.tree("a").await, saying("hi"));
    game.get(threads).await.expect(403);
    game.get(&team.at("/comments")).await.expect(403);

    team.put_script("a", json!({ "format": 1, "sentences": [] })).await;
    assert_eq!(talk.read(&team.owner).await[0]["quote"], saying("hi")["sentences"][0]["then"][0]);
    team.owner.post(threads, json!({ "uid": "b1", "text": "Late" })).await.expect(409);

    let commenter = team.member("commenter").await;
    commenter.post(threads, json!({ "text": "About it all" })).await.expect(201);
    assert_eq!(talk.reply(&commenter, "Gone soon").await, 204);
    commenter.put(&talk.at("/seen"), json!({ "number": 2 })).await.expect(204);
    commenter.patch(&talk.thread, json!({ "resolved": true })).await.expect(204);
    team.erase("commenter").await;
    let left = talk.read(&team.owner).await;
    assert_eq!((left.as_array().unwrap().len(), left[0]["comments"].as_array().unwrap().len()), (1, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn limits_hold_even_for_replies_that_come_at_once() {
    let talk = Talk::start().await;
    let owner = &talk.team.owner;
    for (text, status) in [(" \n", 422), ("\0", 422), (&"é".repeat(MAX_COMMENT_CHARS + 1), 413)] {
        assert_eq!(talk.reply(owner, text).await, status);
    }
    talk.team.put_script("a", saying(&"long ".repeat(5_000))).await;
    owner
        .post(&talk.threads, json!({ "uid": "b1", "text": "é".repeat(MAX_COMMENT_CHARS) }))
        .await
        .expect(201);
    assert_eq!(talk.read(owner).await[1]["quote"], json!({ "category": "text", "id": "say" }));

    let fill = format!(
        "WITH RECURSIVE more (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM more WHERE n < {MAX_COMMENTS} - 5)
         INSERT INTO comments (thread_id, number, author_id, text, created_at)
         SELECT thread_id, -n, author_id, text, created_at FROM comments, more WHERE text LIKE 'Why%'"
    );
    talk.team.studio.database().await.execute(AssertSqlSafe(fill)).await.unwrap();
    let mut statuses = join_all((0..6).map(|_| talk.reply(owner, "More"))).await;
    statuses.sort();
    assert_eq!(statuses, [204, 204, 204, 413, 413, 413]);
}
