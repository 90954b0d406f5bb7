use prose_studio::limits::MAX_HEAD_BYTES;
use serde_json::json;

use super::{SHORT_TIMEOUT, Wire, assert_status, reconfigured};
use crate::support::socket::{Editor, Socket};
use crate::support::{Caller, PASSWORD, Team, saying};

#[tokio::test(flavor = "multi_thread")]
async fn a_head_must_be_short_and_come_in_time_and_an_open_socket_may_idle() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let team = reconfigured(team, |config| config.client_timeout = SHORT_TIMEOUT).await;
    let mut editor = Editor::join(&team.owner, &script).await;
    for (bytes, status) in [(MAX_HEAD_BYTES - 200, 200), (MAX_HEAD_BYTES, 431)] {
        let padding = format!("padding: {}\r\n", "x".repeat(bytes));
        assert_status(&Wire::begin(&team.owner, "GET /session", &padding).await.head().await, status);
    }
    let (mut silent, mut unfinished) = (Wire::open(&team.owner).await, Wire::open(&team.owner).await);
    unfinished.send("GET /healthz HTTP/1.1\r\n").await;
    assert!(silent.rest().await.is_empty() && unfinished.rest().await.is_empty());
    editor.saved().await;
}

async fn stalled_log_in(caller: &Caller) -> (Wire, String) {
    let form = json!({ "username": "owner", "password": PASSWORD }).to_string();
    let (wire, head) = Wire::announce(caller, "POST /session", form.len()).await;
    assert_status(&head, 100);
    (wire, form)
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_log_ins_push_out_only_each_other() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let team = reconfigured(team, |config| {
        (config.max_connections, config.client_timeout) = (100, 1000 * SHORT_TIMEOUT);
        config.trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()];
    })
    .await;
    let from = |address| team.studio.anonymous().with_header("x-forwarded-for", address);
    let (school, home) = (from("192.0.2.1"), from("192.0.2.2"));
    let mut editor = Editor::join(&team.owner.with_header("x-forwarded-for", "192.0.2.1"), &script).await;
    let (mut slow_at_home, form) = stalled_log_in(&home).await;
    let mut crowd = Vec::new();
    for _ in 0..150 {
        crowd.push(stalled_log_in(&school).await.0);
    }
    for pushed_out in &mut crowd[..130] {
        assert!(pushed_out.rest().await.is_empty());
    }

    school.send(reqwest::Method::POST, "/session", form.clone()).await.expect(200);
    slow_at_home.send(form).await;
    assert_status(&slow_at_home.head().await, 200);
    editor.saved().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn whoever_has_the_most_connections_makes_room() {
    let team = Team::start().await;
    let (script, mut hoarder) = (team.put_script("a", saying("hi")).await, team.member("viewer").await);
    let team = reconfigured(team, |config| config.max_connections = 100).await;
    hoarder.address = team.owner.address;
    let mut editor = Editor::join(&team.owner, &script).await;
    let mut hoard = Vec::new();
    for _ in 0..120 {
        hoard.push(Wire::websocket(&hoarder, &team.at("/live")).await);
    }
    for pushed_out in &mut hoard[..40] {
        pushed_out.rest().await;
    }
    editor.saved().await;
    Socket::open(&team.owner, &team.at("/live")).await.unwrap().next().await.unwrap();
}
