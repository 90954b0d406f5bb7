use std::time::Duration;

use prose_studio::limits::MAX_ANONYMOUS_BYTES;
use reqwest::Method;
use tokio::io::AsyncWriteExt;
use tokio::time::sleep;

use super::{MIB, SHORT_TIMEOUT, Wire, assert_status, reconfigured};
use crate::support::folder::{Folder, zip};
use crate::support::{Team, eventually, saying};

const IMPORT: &str = "POST /projects/import";

/// A project's zip, made longer by a file that is not the project's.
fn zip_of_about(bytes: usize) -> Vec<u8> {
    let noise: String = (0..bytes / 8).map(|_| format!("{:016x}", rand::random::<u64>())).collect();
    zip(&[("project.json", r#"{"format": 1}"#), ("notes.txt", &noise)])
}

#[tokio::test(flavor = "multi_thread")]
async fn a_body_may_take_long_but_not_stall_or_trickle() {
    let team = reconfigured(Team::start().await, |config| config.client_timeout = SHORT_TIMEOUT).await;
    let (zip, pause) = (zip_of_about(100_000), SHORT_TIMEOUT / 20);
    let begin = async || Wire::announce(&team.owner, IMPORT, zip.len()).await.0;
    let steady = async {
        let mut wire = begin().await;
        for piece in zip.chunks(zip.len() / 30) {
            sleep(pause).await;
            wire.send(piece).await;
        }
        assert_status(&wire.head().await, 201);
    };
    let stalled = async {
        let mut wire = begin().await;
        wire.send(&zip[1..]).await;
        assert_status(&wire.head().await, 408);
    };
    let trickling = async {
        let mut wire = begin().await;
        for _ in 0..300 {
            sleep(pause).await;
            if wire.0.write_all(b"x").await.is_err() {
                return;
            }
        }
        panic!("a byte now and then keeps the request alive");
    };
    tokio::join!(steady, stalled, trickling);
    assert_eq!(team.studio.server.spooled_bytes(), (0, 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn without_a_login_only_a_small_body_is_taken() {
    let team = Team::start().await;
    let stranger = team.studio.anonymous();
    for path in ["/session", "/users", "/invites/check", "/classes/join", "/classes/join/check"] {
        stranger.send(Method::POST, path, " ".repeat(MAX_ANONYMOUS_BYTES)).await.expect(422);
        let refusal =
            stranger.send(Method::POST, path, " ".repeat(MAX_ANONYMOUS_BYTES + 1)).await.expect(413);
        assert_eq!(refusal.text_at("/detail"), "The request is over its limit of 4 KiB.");
    }
    let mut wire = Wire::begin(&stranger, "POST /session", "transfer-encoding: chunked\r\n").await;
    wire.send(format!("1000\r\n{}\r\n", " ".repeat(0x1000)).repeat(3)).await;
    assert_status(&wire.head().await, 413);
}

#[tokio::test(flavor = "multi_thread")]
async fn unfinished_imports_wait_on_disk_within_their_senders_share() {
    let team = reconfigured(Team::start().await, |config| config.spool_bytes = 24 * MIB).await;
    let (zip, other) = (zip_of_about(2 * MIB), team.outsider("other").await);
    let mut unfinished = Vec::new();
    for _ in 0..13 {
        let (mut wire, head) = Wire::announce(&team.owner, IMPORT, zip.len()).await;
        if unfinished.len() < 16 * MIB / zip.len() {
            assert_status(&head, 100);
            wire.send(&zip[..zip.len() - 1]).await;
            unfinished.push(wire);
        } else {
            assert_status(&head, 429);
            assert!(head.contains("retry-after: "));
        }
    }
    assert_eq!(team.studio.server.spooled_bytes(), (0, unfinished.len() * zip.len()));
    // A caller who does not ask first still gets to read the reason.
    team.owner.send(Method::POST, "/projects/import", zip.clone()).await.expect(429);
    other.send(Method::POST, "/projects/import", zip.clone()).await.expect(201);

    unfinished[0].send(&zip[zip.len() - 1..]).await;
    assert_status(&unfinished[0].head().await, 201);
    drop(unfinished);
    eventually("the room is free again", async || team.studio.server.spooled_bytes() == (0, 0)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_push_that_is_put_off_tries_again() {
    let team = reconfigured(Team::start().await, |config| config.spool_bytes = 6 * MIB).await;
    let folder = Folder::pulled(&team);
    folder.write("scripts/a.json", saying("hi"));
    let noise = |_| format!("// {:032x}\n", rand::random::<u128>());
    folder.write("text/long.prose", (0..MIB / 15).map(noise).collect::<String>());
    let (in_the_way, head) = Wire::announce(&team.owner, IMPORT, 4 * MIB).await;
    assert_status(&head, 100);

    let push = tokio::task::spawn_blocking(move || folder.desk.run(&folder.arguments("push")));
    eventually("the push is refused", async || {
        sleep(Duration::from_millis(100)).await;
        team.owner.get("/metrics").await.text().contains(r#"status="429""#)
    })
    .await;
    drop(in_the_way);
    let outcome = push.await.unwrap();
    assert!(outcome.code == 0 && outcome.stderr.contains("trying again in 5 s"), "{outcome:?}");
    assert_eq!(team.tree("a").await, saying("hi"));
}
