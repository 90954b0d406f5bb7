use serde_json::{Value, json};
use yrs::{Map, Transact};

use crate::support::socket::{Editor, Socket};
use crate::support::{Team, saying};

#[tokio::test(flavor = "multi_thread")]
async fn two_people_build_a_sentence_and_a_read_after_saved_has_it() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let mut first = Editor::join(&team.owner, &script).await;
    let mut second = Editor::join(&team.member("editor").await, &script).await;

    first.set("kinds", "b2", "wb.wbset").await;
    first.set("places", "b2", "s1|then|zz").await;
    while second.get("places", "b2").is_none() {
        second.step().await;
    }
    second.set("values", "b2|1", "hp").await;
    for value in 0..20 {
        second.set("values", "b2|2", f64::from(value) + 0.5).await;
        second.saved().await;
        assert!(team.prose("a").await.text().contains(&format!("wbset(self, \"hp\", {value}.5);")));
    }
    first.catch_up().await;
    assert_eq!(first.get("values", "b2|2").unwrap(), "19.5");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_server_speaks_first_and_only_to_members() {
    let team = Team::start().await;
    let path = format!("/sync/{}", team.put_script("a", saying("hi")).await);
    assert_eq!(Socket::open(&team.studio.anonymous(), &path).await.err(), Some(401));
    assert_eq!(Socket::open(&team.outsider("outsider").await, &path).await.err(), Some(404));
    assert!(Socket::open(&team.owner, &path).await.unwrap().next().await.unwrap().starts_with(&[0, 0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_of_role_reaches_open_sockets_at_once() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let viewer = team.member("viewer").await;
    let mut editor = Editor::join(&viewer, &script).await;

    team.set_role("viewer", "editor").await;
    editor.set("values", "b1|1", "allowed").await;
    editor.saved().await;

    team.set_role("viewer", "commenter").await;
    editor.set("values", "b1|1", "refused").await;
    editor.ask_if_saved().await;
    assert_eq!(editor.socket.close_code().await, 4403);
    assert_eq!(team.tree("a").await, saying("allowed"));

    let mut watcher = Editor::join(&viewer, &script).await;
    team.owner.delete(&team.at("/members/viewer")).await.expect(204);
    assert_eq!(watcher.socket.close_code().await, 4403);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_viewer_may_repeat_old_deletions_but_make_no_new_one() {
    let team = Team::start().await;
    team.put_script("a", saying("one")).await;
    let script = team.put_script("a", saying("two")).await;
    let viewer = team.member("viewer").await;
    let doc = Editor::join(&viewer, &script).await.doc;
    let mut returned = Editor::rejoin(&viewer, &script, doc).await;
    returned.saved().await;

    let values = returned.doc.get_or_insert_map("values");
    let deletion = {
        let mut transaction = returned.doc.transact_mut();
        values.remove(&mut transaction, "b1|1");
        transaction.encode_update_v1()
    };
    returned.send_update(&deletion).await;
    assert_eq!(returned.socket.close_code().await, 4403);
    assert_eq!(team.tree("a").await, saying("two"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_early_update_is_held_whole_until_its_predecessor_comes() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("old")).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    let mut other = Editor::join(&team.owner, &script).await;
    editor.answers = false;

    let first = editor.write("values", "s1|name", "Greet");
    editor.set("values", "b1|1", "new").await;
    editor.ask_if_saved().await;
    editor.catch_up().await;
    other.saved().await;
    editor.catch_up().await;
    assert_eq!((editor.echoes.len(), editor.requests_seen), (0, 2));
    assert_eq!(other.get("values", "b1|1").unwrap(), "old");
    assert_eq!(team.tree("a").await, saying("old"));

    other.send_update(&first).await;
    editor.echo().await;
    assert!(team.prose("a").await.text().contains("say(self, \"new\")"));
}

#[tokio::test(flavor = "multi_thread")]
async fn presence_carries_the_accounts_name_and_cannot_speak_for_others() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let mut owner = Editor::join(&team.owner, &script).await;
    owner.announce(1, 1, json!({ "selected": "b1" })).await;
    owner.catch_up().await;
    assert_eq!(owner.presences[0].1["selected"], "b1");

    let mut viewer = Editor::join(&team.member("viewer").await, &script).await;
    assert_eq!(viewer.presences, owner.presences);
    viewer.announce(1, 9, json!({ "selected": "forged" })).await;
    viewer.announce(2, 1, json!({ "user": { "name": "owner" } })).await;
    viewer.announce(3, 1, json!({})).await;
    viewer.catch_up().await;
    drop(viewer);

    while owner.presences.last() != Some(&(2, Value::Null)) {
        owner.step().await;
    }
    let seen: Vec<_> =
        owner.presences.iter().map(|(client, state)| (*client, state["user"]["name"].as_str())).collect();
    assert_eq!(seen, [(1, Some("owner")), (2, Some("viewer")), (2, None)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reader_that_falls_behind_is_closed_and_others_go_on() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let mut asleep = Editor::join(&team.owner, &script).await;
    let mut busy = Editor::join(&team.owner, &script).await;
    for round in 0..500 {
        busy.set("values", "b1|1", format!("{round:060000}")).await;
        // On a slow machine, neither socket may be closed for silence or for unsaved edits.
        if round % 50 == 0 {
            asleep.socket.send(vec![3]).await;
            busy.saved().await;
        }
    }
    busy.saved().await;
    assert_eq!(asleep.socket.close_code().await, 4503);
    let awake = Editor::rejoin(&team.owner, &script, asleep.doc).await;
    assert_eq!(awake.get("values", "b1|1"), busy.get("values", "b1|1"));
}
