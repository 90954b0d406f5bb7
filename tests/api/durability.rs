use prose_lang::limits::MAX_TEXT_BYTES;
use prose_studio::Server;
use prose_studio::limits::MAX_UNSAVED_BYTES;

use crate::support::socket::{Editor, Socket};
use crate::support::{Team, eventually, saying};

async fn number(team: &Team, query: &'static str) -> i64 {
    sqlx::query_scalar(query).fetch_one(&mut team.studio.database().await).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_called_saved_while_writes_fail() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("old")).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    let mut other = Editor::join(&team.owner, &script).await;
    team.studio.refuse_edits(true).await;

    editor.set("values", "b1|1", "new").await;
    editor.ask_if_saved().await;
    other.step().await;
    assert_eq!(other.get("values", "b1|1").unwrap(), "new");
    assert!(team.prose("a").await.text().contains("old"));
    editor.catch_up().await;
    assert!(editor.echoes.is_empty());

    team.studio.refuse_edits(false).await;
    editor.echo().await;
    assert!(team.prose("a").await.text().contains("new"));
}

#[tokio::test(flavor = "multi_thread")]
async fn edits_do_not_pile_up_in_memory_while_writes_fail() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("old")).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    team.studio.refuse_edits(true).await;
    for _ in 0..MAX_UNSAVED_BYTES / MAX_TEXT_BYTES {
        editor.set("values", "b1|1", "x".repeat(MAX_TEXT_BYTES)).await;
    }
    editor.set("values", "b1|1", "held back").await;
    assert_eq!(editor.socket.close_code().await, 4503);

    team.studio.refuse_edits(false).await;
    Editor::rejoin(&team.owner, &script, editor.doc).await.saved().await;
    assert_eq!(team.tree("a").await, saying("held back"));
}

#[tokio::test(flavor = "multi_thread")]
async fn loading_starts_from_a_snapshot_and_an_old_copy_still_merges() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("start")).await;
    let offline = Editor::join(&team.owner, &script).await;
    offline.write("values", "s1|name", "Offline");
    let mut editor = Editor::join(&team.owner, &script).await;
    for round in 0..1000 {
        editor.set("values", "b1|1", format!("{round:01000}")).await;
        if round % 50 == 49 {
            editor.saved().await;
        }
    }
    let tail = "SELECT COALESCE(SUM(LENGTH(records)), 0) FROM document_log
                WHERE position > (SELECT MAX(position) FROM checkpoints)";
    assert!(number(&team, tail).await < 100_000);
    assert!((1..20).contains(&number(&team, "SELECT COUNT(*) FROM checkpoints").await));

    let team = team.restart().await;
    Editor::rejoin(&team.owner, &script, offline.doc).await.saved().await;
    let prose = team.prose("a").await.text();
    assert!(prose.contains("sentence Offline:") && prose.contains("0999\""));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_script_is_compiled_on_save_and_read_without_its_room() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("old")).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    editor.set("values", "b1|1", "new").await;
    editor.saved().await;
    drop(editor);
    eventually("the compile", async || number(&team, "SELECT MAX(version) FROM compiles").await == 3).await;
    eventually("the eviction", async || team.studio.server.open_rooms() == 0).await;

    team.owner.post(&team.at("/lists/variables"), serde_json::json!({ "name": "score" })).await.expect(201);
    assert!(team.prose("a").await.text().contains("new"));
    assert_eq!(team.tree("a").await, saying("new"));
    assert_eq!(team.studio.server.open_rooms(), 0);
    assert_eq!(Editor::join(&team.owner, &script).await.get("values", "b1|1").unwrap(), "new");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_compile_by_another_compiler_is_made_again_and_pages_hear_of_it() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let expected = team.prose("a").await.text();
    // As in an upgrade. The old server would answer the same fetch from memory.
    let team = team.restart().await;
    let mut page = Socket::open(&team.owner, &team.at("/live")).await.unwrap();
    let outdate =
        sqlx::raw_sql("UPDATE builds SET compiler = 'older'; UPDATE parts SET tag = 'older', content = '{}'");
    outdate.execute(&mut team.studio.database().await).await.unwrap();
    assert_eq!(team.prose("a").await.text(), expected);
    page.wait_for_event(serde_json::json!({ "type": "compiled", "script": script })).await;
}

/// As after a push whose commit went through, but was never confirmed.
#[tokio::test(flavor = "multi_thread")]
async fn a_room_that_is_behind_its_log_catches_up() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("old")).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    let unsent = Editor::join(&team.owner, &script).await.write("values", "b1|1", "new");
    team.log_unheard(&script, &unsent).await;

    assert_eq!(team.tree("a").await, saying("new"));
    editor.catch_up().await;
    assert_eq!(editor.get("values", "b1|1").unwrap(), "new");
}

#[tokio::test(flavor = "multi_thread")]
async fn stopping_saves_edits_that_nobody_asked_about() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("old")).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    editor.set("values", "b1|1", "first").await;
    editor.set("values", "b1|1", "last").await;
    editor.catch_up().await;
    let team = team.restart().await;
    assert_eq!(editor.socket.close_code().await, 4503);
    assert_eq!(team.tree("a").await, saying("last"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_server_on_the_same_database_is_refused() {
    let team = Team::start().await;
    let error = Server::start(team.studio.config.clone()).await.err().unwrap();
    assert!(error.to_string().contains("already using this database"));
}
