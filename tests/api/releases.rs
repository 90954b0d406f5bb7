use futures_util::future::join_all;
use serde_json::json;

use crate::support::{Team, broken, doing, saying};

#[tokio::test(flavor = "multi_thread")]
async fn a_release_never_changes_and_only_errors_block_one() {
    let team = Team::start().await;
    team.put_script("a", doing("events.tell", json!({ "2": "nobody hears this" }))).await;
    assert_eq!(team.problems().await[0]["diagnostics"][0]["severity"], "hint");
    let release =
        team.owner.post(&team.at("/releases"), json!({ "note": " First\nlook " })).await.expect(201).json();
    assert_eq!((&release["number"], &release["note"]), (&json!(1), &json!("First\nlook")));
    let live = team.bundle().await;

    let script = team.put_script("a", broken()).await;
    team.owner.put_file(&team.at("/text/x.stuck"), "R >").await.expect(201);
    let errors = team.release().await.expect(409).json()["diagnostics"].clone();
    assert_eq!((&errors[0]["script"], &errors[1]["name"]), (&json!(script), &json!("x.stuck")));

    let team = team.restart().await;
    let kept = team.owner.get(&team.at("/bundle?release=1")).await.expect(200);
    assert_eq!((&kept.body, kept.header("etag")), (&live.body, live.header("etag")));
    assert_eq!((kept.header("prose-release"), kept.header("prose-stale")), (Some("1"), None));
    assert_eq!(team.owner.get(&team.at("/releases")).await.json(), json!([release]));
    for (query, status) in [
        ("release=2", 404),
        ("release=x", 400),
        ("release=1&channel=live", 400),
        ("channel=no", 404),
        ("chanel=stable", 400),
    ] {
        team.owner.get(&team.at(&format!("/bundle?{query}"))).await.expect(status);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn releases_made_at_once_get_a_number_each() {
    let team = Team::start().await;
    team.put_script("a", saying("hi")).await;
    let replies = join_all((0..12).map(|_| team.release())).await;
    let mut numbers: Vec<_> =
        replies.into_iter().map(|it| it.expect(201).json()["number"].as_i64().unwrap()).collect();
    numbers.sort();
    assert_eq!(numbers, (1..=12).collect::<Vec<_>>());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_channel_is_promoted_and_rolled_back_one_step() {
    let team = Team::start().await;
    for word in ["one", "two", "three"] {
        team.put_script("a", saying(word)).await;
        team.release().await.expect(201);
    }
    let roll_back = async || team.owner.post(&team.at("/channels/stable/rollback"), json!({})).await;
    let fetch = async || team.owner.get(&team.at("/bundle?channel=stable")).await;
    roll_back().await.expect(404);
    team.promote("stable", 1).await.expect(200);
    roll_back().await.expect(409);
    for _ in 0..2 {
        assert_eq!(team.promote("stable", 3).await.expect(200).json()["previous"], 1);
    }
    for (channel, release, status) in
        [("stable", 9, 404), ("Stable", 1, 409), ("LIVE", 1, 409), ("a b", 1, 422)]
    {
        team.promote(channel, release).await.expect(status);
    }
    assert!(fetch().await.text().contains("three"));
    assert_eq!(roll_back().await.expect(200).json()["release"], 1);
    roll_back().await.expect(409);
    assert_eq!(fetch().await.header("prose-release"), Some("1"));
    assert_eq!(team.owner.get(&team.at("/channels")).await.json()[0]["name"], "stable");

    team.owner.delete(&team.at("/channels/stable")).await.expect(204);
    fetch().await.expect(404);
}
