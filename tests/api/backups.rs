//! Scheduled backups, and what follows when an older backup is restored.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use prose_studio::{BackupSchedule, Server};
use reqwest::Method;
use serde_json::{Value, json};
use yrs::{Doc, ReadTxn, StateVector, Transact};

use crate::events::Stream;
use crate::support::folder::Folder;
use crate::support::socket::{Editor, Socket};
use crate::support::{Caller, Desk, PASSWORD, Studio, Team, eventually, saying};

/// It changes nothing in the data, so it stands for a copy of the files or a dump too.
const AS_A_COPY: &str = " --move";

fn on_store(desk: &Desk, studio: &Studio, command: &str) -> String {
    let outcome = desk.run(&format!("{command} --database {}", studio.database_url));
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    outcome.stderr
}

pub fn back_up(team: &Team) -> Desk {
    let desk = Desk::with(&[]);
    on_store(&desk, &team.studio, "backup b");
    desk
}

/// The same team, on a new server.
pub async fn restore(team: &Team, desk: &Desk, flags: &str) -> Team {
    let studio =
        Studio::start_after(|url| drop(desk.ok(&format!("restore b{flags} --database {url}")))).await;
    Team { owner: at(&studio, &team.owner), studio, project: team.project.clone() }
}

fn at(studio: &Studio, caller: &Caller) -> Caller {
    let mut caller = caller.clone();
    caller.address = studio.server.address;
    caller
}

async fn ship(team: &Team, word: &str) -> i64 {
    team.put_script("a", saying(word)).await;
    let number = team.release().await.expect(201).json()["number"].as_i64().unwrap();
    team.promote("stable", number).await.expect(200);
    number
}

async fn log_in(studio: &Studio, username: &str, status: u16) -> Option<Caller> {
    let form = json!({ "username": username, "password": PASSWORD });
    let reply = studio.anonymous().post("/session", form).await.expect(status);
    (status == 200).then(|| studio.anonymous().with_cookie_from(&reply))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_game_that_resumes_its_events_hears_of_another_bundle_under_the_same_number() {
    let team = Team::start().await;
    ship(&team, "old").await;
    let desk = back_up(&team);
    let mut stream = Stream::open(&team, &team.owner, "stable").await;
    let lost = ship(&team, "lost").await;
    let (id, _) = stream.next().await.unwrap();

    let team = restore(&team, &desk, AS_A_COPY).await;
    assert_eq!(ship(&team, "new").await, lost);
    let etag = team.owner.get(&team.at("/bundle?channel=stable")).await.header("etag").map(str::to_owned);
    // The second is what 0.1.0 gave out.
    for id in [id, lost.to_string()] {
        let mut resumed = Stream::open(&team, &team.owner.with_header("last-event-id", &id), "stable").await;
        assert_eq!(resumed.next().await.unwrap().1["etag"], json!(etag));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restore_never_gives_a_lost_release_or_version_its_number_again() {
    let old = Team::start().await;
    ship(&old, "old").await;
    let (desk, kept) = (back_up(&old), old.version().await);
    let (release, version) = (ship(&old, "lost").await, old.version().await);

    let team = restore(&old, &desk, "").await;
    assert_eq!(team.version().await, kept);
    let first = ship(&team, "new").await;
    assert_eq!((first > release, ship(&team, "newer").await), (true, first + 1));
    team.owner.get(&team.at(&format!("/bundle?release={release}"))).await.expect(404);
    team.owner
        .post(&team.at(&format!("/channels/stable/rollback?from={release}")), json!({}))
        .await
        .expect(409);
    team.owner.post(&team.at(&format!("/versions/{version}/undo")), json!({})).await.expect(409);
    team.owner.post(&team.at("/versions/1/restore"), json!({ "seen": version })).await.expect(409);

    // History reads, and undoes, across the gap.
    let newest = team.version().await;
    for version in [newest, newest - 1] {
        team.owner.post(&team.at(&format!("/versions/{version}/undo")), json!({})).await.expect(200);
    }
    let history = team.owner.get(&team.at("/history")).await.expect(200).json();
    assert_eq!(history["entries"].as_array().unwrap().last().unwrap()["first"], 1);
    team.owner.post(&team.at(&format!("/versions/{kept}/restore")), json!({})).await.expect(200);
    assert!(team.prose("a").await.text().contains("old"));

    // A store that came back by other means is told so.
    let copied = restore(&old, &desk, AS_A_COPY).await;
    let url = &copied.studio.database_url.clone();
    assert!(desk.run(&format!("revoke-restored --database {url}")).stderr.contains("no record of a restore"));
    let Team { mut studio, owner, project } = copied;
    studio.server.stop().await;
    desk.ok(&format!("restore --in-place --database {url}"));
    studio.server = Server::start(studio.config.clone()).await.unwrap();
    assert!(ship(&Team { owner: at(&studio, &owner), studio, project }, "new").await > release);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_that_is_newer_than_the_server_keeps_its_work_and_gives_it_back() {
    for flags in ["", AS_A_COPY] {
        let old = Team::start().await;
        old.put_script("a", saying("old")).await;
        let (behind, desk) = (Folder::pulled(&old), back_up(&old));
        let pushed = Folder::pulled(&old);
        pushed.replace("scripts/a.json", "old", "newer");
        pushed.write("scripts/b.json", saying("made since"));
        pushed.ok("push");
        let pulled = Folder::pulled(&old);
        let export = old.owner.get(&old.at("/folder")).await.body;

        let team = restore(&old, &desk, flags).await;
        // The server passes the folder's version by another way.
        for word in ["one", "two"] {
            team.put_script("c", saying(word)).await;
        }
        let address = Folder::new(&team, &team.owner).address;
        for (folder, command) in [(&pulled, "pull"), (&pushed, "pull"), (&pushed, "push")] {
            let message = folder.refused(&format!("{command} {address}"));
            assert!(
                message.contains("restored from a backup") && message.contains("scripts/a.json"),
                "{message}"
            );
        }
        team.owner.send(Method::POST, &team.at("/folder"), export).await.expect(409);
        pushed.ok(&format!("push --force {address}"));
        for (name, word) in [("a", "newer"), ("b", "made since"), ("c", "two")] {
            assert!(team.prose(name).await.text().contains(word));
        }
        // Each goes on as usual, and one that is no newer than the backup never stopped.
        pulled.ok(&format!("pull {address}"));
        team.put_script("a", saying("newest")).await;
        for folder in [pulled, pushed, behind] {
            folder.ok(&format!("pull {address}"));
            assert!(folder.read("scripts/a.json").contains("newest"));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn credentials_that_came_back_are_named_and_end_in_one_step() {
    let old = Team::start().await;
    let (leaver, (game, token)) = (old.member("editor").await, old.game().await);
    old.outsider("careful").await;
    let invitation = old.owner.post("/invites", json!({})).await.text_at("/path");
    let desk = back_up(&old);
    old.owner.delete(&token).await.expect(204);
    let said = desk.run("restore b --data trial").stderr;
    assert!(said.contains("build tokens     1") && said.contains("prose revoke-restored"), "{said}");

    let team = restore(&old, &desk, "").await;
    let (studio, bundle) = (&team.studio, team.at("/bundle"));
    let (leaver, game, (new_game, _)) = (at(studio, &leaver), at(studio, &game), team.game().await);
    let invited = json!({ "token": invitation.split_once('#').unwrap().1 });
    studio.anonymous().post("/invites/check", invited).await.expect(403);
    game.get(&bundle).await.expect(200);
    let mut socket = Socket::open(&leaver, &team.at("/live")).await.unwrap();
    let counts = json!({ "sessions": 3, "personal_tokens": 2, "build_tokens": 1, "passwords": 2 });
    assert_eq!(team.owner.get("/backups").await.json()["restore"]["credentials"], counts);

    team.owner.post("/backups/restore/revoke", json!({})).await.expect(200);
    assert_eq!(socket.close_code().await, 4401);
    for (caller, status) in [(&game, 401), (&leaver, 401), (&new_game, 200), (&team.owner, 200)] {
        caller.get(&bundle).await.expect(status);
    }

    let mut database = studio.database().await;
    let connect =
        "INSERT INTO identities (issuer, subject, user_id, connected) SELECT 'school', id, id, 1 FROM users";
    sqlx::query(connect).execute(&mut database).await.unwrap();
    let session = log_in(studio, "editor", 200).await.unwrap();
    team.owner.put("/users/careful/password", json!({ "password": PASSWORD })).await.expect(204);
    let ended = team.owner.post("/backups/restore/revoke", json!({ "passwords": true })).await.json();
    assert_eq!(ended["passwords"], 1);
    session.get("/session").await.expect(401);
    let connected =
        sqlx::query_scalar::<_, String>("SELECT username FROM users JOIN identities ON user_id = id");
    assert_eq!(connected.fetch_all(&mut database).await.unwrap(), ["owner"]);
    for (username, status) in [("editor", 401), ("careful", 200), ("owner", 200)] {
        log_in(studio, username, status).await;
    }

    team.owner.delete("/backups/restore").await.expect(204);
    assert_eq!(team.owner.get("/backups").await.json()["restore"], Value::Null);
    assert!(on_store(&desk, studio, "revoke-restored").contains("personal tokens  1"));
    team.owner.get("/session").await.expect(401);
}

async fn put_back(caller: &Caller, place: &str, id: &str, name: &str, doc: &Doc) -> u16 {
    let update = doc.transact().encode_state_as_update_v1(&StateVector::default());
    caller.send(Method::POST, &format!("{place}/put-back?id={id}&name={name}"), update).await.status
}

async fn state_of(caller: &Caller, project: &str, document: &str) -> String {
    let held = json!([{ "project": project.replace("/projects/", ""), "document": document }]);
    caller.post("/documents/check", held).await.expect(200).text_at("/0")
}

#[tokio::test(flavor = "multi_thread")]
async fn only_what_the_server_never_had_can_be_put_back() {
    let old = Team::start().await;
    let (viewer, stranger) = (old.member("viewer").await, old.outsider("stranger").await);
    let deleted = old.put_script("deleted", saying("x")).await;
    old.owner.delete(&format!("/scripts/{deleted}")).await.expect(204);
    let desk = back_up(&old);
    let script = old.put_script("a", saying("first")).await;
    let (mine, mut theirs) =
        (Editor::join(&old.owner, &script).await, Editor::join(&old.owner, &script).await);
    theirs.set("values", "b1|1", "second").await;
    let made = old.owner.post("/projects", json!({ "name": "New" })).await.text_at("/id");
    let lists = Editor::join(&old.owner, &made).await.doc;

    let team = restore(&old, &desk, "").await;
    let (owner, project) = (&team.owner, &team.project);
    let (viewer, stranger) = (at(&team.studio, &viewer), at(&team.studio, &stranger));
    for (caller, document, state) in [
        (owner, &*script, "missing"),
        (owner, &deleted, "gone"),
        (&viewer, &script, "barred"),
        (&stranger, &script, "barred"),
        (&stranger, project.trim_start_matches("/projects/"), "gone"),
    ] {
        assert_eq!(state_of(caller, project, document).await, state);
    }
    assert_eq!(put_back(owner, project, &deleted, "deleted", &mine.doc).await, 409);
    assert_eq!(put_back(owner, project, "short", "a", &mine.doc).await, 422);
    owner.send(Method::POST, &team.at(&format!("/put-back?id={script}&name=a")), "rubbish").await.expect(422);

    team.put_script("a", saying("another")).await;
    let both = tokio::join!(
        put_back(owner, project, &script, "a", &mine.doc),
        put_back(owner, project, &script, "a", &mine.doc)
    );
    assert_eq!((both, &*state_of(&viewer, project, &script).await), ((204, 204), "present"));
    assert!(team.prose("a 2").await.text().contains("first"));
    let mut theirs = Editor::rejoin(owner, &script, theirs.doc).await;
    theirs.saved().await;
    assert!(team.prose("a 2").await.text().contains("second"));
    assert_eq!(put_back(owner, &format!("/projects/{made}"), &script, "a", &mine.doc).await, 404);

    assert_eq!(state_of(owner, &made, &made).await, "missing");
    assert_eq!(put_back(owner, "/projects", &made, "New", &lists).await, 204);
    assert_eq!(put_back(&stranger, "/projects", &made, "Mine", &lists).await, 409);
    assert_eq!(put_back(owner, &format!("/projects/{made}"), &script, "a", &mine.doc).await, 409);
    owner.delete(&format!("/projects/{made}")).await.expect(204);
    owner.post(&format!("/projects/{made}/purge"), json!({})).await.expect(204);
    assert_eq!(state_of(owner, &made, &made).await, "gone");
    assert_eq!(put_back(owner, "/projects", &made, "New", &lists).await, 409);
}

async fn schedule(mut team: Team, desk: &Desk, interval: Duration) -> Team {
    team.studio.config.backups = Some(BackupSchedule { folder: desk.path("backups"), interval });
    team.restart().await
}

fn files(desk: &Desk) -> BTreeSet<String> {
    let entries = fs::read_dir(desk.path("backups")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

async fn numbers(team: &Team) -> Vec<i64> {
    let query = sqlx::query_scalar("SELECT number FROM scheduled_backups ORDER BY number");
    query.fetch_all(&mut team.studio.database().await).await.unwrap()
}

const HOUR: Duration = Duration::from_secs(3600);

#[tokio::test(flavor = "multi_thread")]
async fn the_schedule_thins_out_only_its_own_backups_whatever_the_clock_says() {
    let foreign = "backups/prose-2020-01-01T0000Z-abcdef.backup";
    let desk = Desk::with(&[(foreign, "not ours"), ("backups/.prose-partial-killed/lock", "")]);
    let team = Team::start().await;
    team.put_script("a", saying("safe")).await;
    // A month and more of backups, by a clock that has been set back since.
    let mut database = team.studio.database().await;
    for number in 1..=120 {
        desk.write(&format!("backups/{number}"), if number == 2 { "replaced" } else { "old" });
        let insert = sqlx::query("INSERT INTO scheduled_backups VALUES ($1, $2, $3, 3, 9000000000000)");
        let insert = insert.bind(desk.path("backups").display().to_string()).bind(number as i64);
        insert.bind(number.to_string()).execute(&mut database).await.unwrap();
    }
    let team = schedule(team, &desk, HOUR).await;
    let kept = [29, 57, 85, 97, 101, 105, 109, 113, 117, 118, 119, 120];
    eventually("a backup, and the thinning", async || numbers(&team).await == [&kept[..], &[121]].concat())
        .await;

    let status = team.owner.get("/backups").await;
    let mut left = files(&desk);
    let others = kept.iter().map(i64::to_string).chain(["2".into(), foreign.replace("backups/", "")]);
    others.for_each(|name| assert!(left.remove(&name), "{name} is gone"));
    let left = Vec::from_iter(left.iter().map(|name| desk.path("backups").join(name).display().to_string()));
    assert_eq!(left, [status.text_at("/made/detail")]);
    let metrics = team.owner.get("/metrics").await.text();
    assert!(metrics.contains("prose_backup_failing 0\n") && metrics.contains("\nprose_backup_age_seconds "));

    fs::copy(&left[0], desk.path("b")).unwrap();
    let restored = restore(&team, &desk, "").await;
    assert!(restored.prose("a").await.text().contains("safe"));
    assert_eq!(numbers(&restored).await, [0; 0], "a trial must not delete the real server's backups");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_backup_shows_its_cause_until_one_works() {
    let desk = Desk::with(&[("backups", "a file in the folder's place")]);
    let team = Team::start().await;
    assert_eq!(team.owner.get("/backups").await.json()["made"], Value::Null);
    on_store(&desk, &team.studio, "backup by-hand");
    let team = schedule(team, &desk, Duration::from_millis(200)).await;
    let status = async || team.owner.get("/backups").await.json();
    eventually("a failure", async || status().await["failed"].is_object()).await;
    assert!(status().await["failed"]["detail"].as_str().unwrap().starts_with("cannot create "));
    assert!(status().await["made"]["detail"].as_str().unwrap().ends_with("by-hand"));
    assert!(team.owner.get("/metrics").await.text().contains("prose_backup_failing 1\n"));

    fs::remove_file(desk.path("backups")).unwrap();
    eventually("two backups", async || numbers(&team).await.len() > 1).await;
    assert_eq!(status().await["failed"], Value::Null);
}
