use std::io::{Cursor, Read};

use flate2::read::GzDecoder;
use reqwest::Method;
use serde_json::json;
use tokio::io::AsyncReadExt;
use tokio::time::sleep;

use super::{MIB, SHORT_TIMEOUT, Wire, assert_status, reconfigured};
use crate::support::media::wav;
use crate::support::school::{School, start};
use crate::support::{Caller, Team, eventually};

/// Gives the upload's path.
async fn add_song(caller: &Caller, project: &str, name: &str, song: &[u8]) -> String {
    let added = caller.send(Method::POST, &format!("{project}/uploads/music?name={name}"), song).await;
    format!("{project}/uploads/music/{}", added.expect(201).text_at("/id"))
}

fn gunzip(packed: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    GzDecoder::new(packed).read_to_end(&mut plain).unwrap();
    plain
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crowd_shares_one_copy_of_a_song_in_memory_or_on_disk() {
    let (mut team, song) = (Team::start().await, wav(1, 4 * MIB));
    let path = add_song(&team.owner, &team.project, "song", &song).await;
    for (memory, spooled) in [(1024 * MIB, (song.len(), 0)), (64 * MIB, (0, song.len()))] {
        team = reconfigured(team, |config| config.memory = memory).await;
        let request = format!("GET {path}");
        let fetch = async |_| {
            let mut wire =
                Wire::begin(&team.owner, &request, "accept-encoding: gzip\r\nconnection: close\r\n").await;
            let head = wire.head().await;
            assert!(head.starts_with("200") && !head.contains("content-encoding"), "{head}");
            wire
        };
        let mut crowd = futures_util::future::join_all((0..25).map(&fetch)).await;
        assert_eq!(team.studio.server.spooled_bytes(), spooled);
        assert!(crowd[0].rest().await == song && crowd[24].rest().await == song);
        let middle = team.owner.with_header("range", "bytes=30-200000").get(&path).await.expect(206);
        assert!(middle.body == song[30..=200_000]);
        drop(crowd);
        eventually("the copy is let go", async || team.studio.server.spooled_bytes() == (0, 0)).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sound_is_served_in_ranges() {
    let (team, song) = (Team::start().await, wav(1, 1000));
    let (path, length) = (add_song(&team.owner, &team.project, "song", &song).await, song.len());
    let ask = |range: &str| team.owner.with_header("range", &format!("bytes={range}"));
    for (range, wanted) in
        [("0-1", 0..2), ("10-", 10..length), ("-4", length - 4..length), ("5-99999", 5..length)]
    {
        let part = ask(range).get(&path).await.expect(206);
        let place = format!("bytes {}-{}/{length}", wanted.start, wanted.end - 1);
        assert_eq!((part.header("content-range"), &part.body[..]), (Some(&*place), &song[wanted]));
    }
    assert_eq!(ask(&format!("{length}-")).get(&path).await.status, 416);
    let whole = ask("0-1,4-5").get(&path).await.expect(200);
    assert_eq!((whole.header("accept-ranges"), &whole.body), (Some("bytes"), &song));
    ask("0-1").with_header("if-range", whole.header("etag").unwrap()).get(&path).await.expect(206);
    assert_eq!(ask("0-1").with_header("if-range", "\"older\"").get(&path).await.expect(200).body, song);
}

#[tokio::test(flavor = "multi_thread")]
async fn big_text_and_the_modules_are_compressed_before_they_are_sent() {
    let (team, text) = (Team::start().await, "// A remark.\n".repeat(20_000));
    let path = team.at("/text/long.prose");
    team.owner.put_file(&path, text.clone()).await.expect(201);
    let get = async |path: &str, coding: &str| {
        let request = reqwest::Client::builder().no_proxy().build().unwrap();
        let request = request.get(format!("http://{}{path}", team.owner.address));
        request.headers(team.owner.headers.clone()).header("accept-encoding", coding).send().await.unwrap()
    };
    let assets = std::fs::read_dir(concat!(env!("OUT_DIR"), "/client/dist/assets")).unwrap();
    let mut names = assets.map(|file| file.unwrap().file_name().into_string().unwrap());
    let module = format!("/assets/{}", names.find(|name| name.ends_with(".wasm")).unwrap());
    let headers = get(&module, "identity").await.headers().clone();
    // A browser compiles it as it arrives only under this type.
    assert_eq!(headers["content-type"], "application/wasm");
    assert!(headers["cache-control"].to_str().unwrap().contains("immutable"));

    for path in [&format!("/api/v1{path}"), "/api/v1/openapi.json", "/", &module] {
        let (plain, packed) = (get(path, "identity").await, get(path, "gzip").await);
        // What is compressed while it is sent has no length.
        assert!(
            packed.content_length().is_some() && packed.headers()["content-encoding"] == "gzip",
            "{path}"
        );
        assert!(gunzip(&packed.bytes().await.unwrap()) == plain.bytes().await.unwrap());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_may_be_read_slowly_but_not_left_unread() {
    let (team, text) = (Team::start().await, " ".repeat(6 * MIB));
    let (song, other) = (wav(1, 6 * MIB), team.at("/text/long.stuck"));
    let path = add_song(&team.owner, &team.project, "song", &song).await;
    team.owner.put_file(&other, text.clone()).await.expect(201);
    let team = reconfigured(team, |config| config.client_timeout = SHORT_TIMEOUT).await;
    let mut unread = Wire::begin(&team.owner, &format!("GET {other}"), "").await;
    assert_status(&unread.head().await, 200);

    let (mut slow, mut heard) =
        (Wire::begin(&team.owner, &format!("GET {path}"), "").await, vec![0; song.len()]);
    assert_status(&slow.head().await, 200);
    for piece in heard.chunks_mut(song.len() / 30) {
        sleep(SHORT_TIMEOUT / 20).await;
        slow.0.read_exact(piece).await.unwrap();
    }
    assert!(heard == song);
    eventually("the unread answer is given up", async || team.studio.server.spooled_bytes() == (0, 0)).await;
    assert!(unread.rest().await.len() < text.len());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_projects_zip_waits_on_disk_and_is_the_same_each_time() {
    let (team, song) = (Team::start().await, wav(1, 2 * MIB));
    let (upload, path) = (add_song(&team.owner, &team.project, "song", &song).await, team.at("/folder"));
    let first = team.owner.get(&path).await.expect(200);
    let team = team.restart().await;
    let mut wire = Wire::begin(&team.owner, &format!("GET {path}"), "connection: close\r\n").await;
    assert!(wire.head().await.contains(first.header("etag").unwrap()));
    assert_eq!(team.studio.server.spooled_bytes(), (0, first.body.len()));
    assert!(wire.rest().await == first.body);

    let preview = team.owner.send(Method::POST, &format!("{path}?preview=true"), first.body.clone()).await;
    assert_eq!(preview.expect(200).json()["changes"], json!([]));
    // The zip remembers the song as it was, so it does not bring the old one back.
    add_song(&team.owner, &team.project, "song", &wav(2, 1000)).await;
    team.owner.send(Method::POST, &path, first.body).await.expect(200);
    assert_eq!(team.owner.get(&upload).await.body, wav(2, 1000));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_students_data_is_sent_as_it_is_made_and_never_ends_well_after_a_failure() {
    const HAND_INS: usize = 8;
    let (school, song) = (School::start().await, wav(1, 2 * MIB));
    let (assignment, student) = (school.assign(json!({})).await, school.student("student").await);
    add_song(&student, &start(&student, &assignment).await, "song", &song).await;
    for _ in 0..HAND_INS {
        student.post(&format!("{assignment}/hand-in"), json!({})).await.expect(201);
    }
    let path = school.at("/students/student/export");
    let whole = school.teacher.get(&path).await.expect(200).body;
    assert!(whole == school.teacher.get(&path).await.body);
    let mut zip = zip::ZipArchive::new(Cursor::new(&whole)).unwrap();
    let is_song = |index: &usize| {
        let mut content = Vec::new();
        zip.by_index(*index).unwrap().read_to_end(&mut content).unwrap();
        content == song
    };
    let count = zip::ZipArchive::new(Cursor::new(&whole)).unwrap().len();
    assert_eq!((0..count).filter(is_song).count(), HAND_INS + 1);

    let mut wire = Wire::begin(&school.teacher, &format!("GET {path}"), "connection: close\r\n").await;
    assert!(wire.head().await.contains("transfer-encoding: chunked"));
    let spooled = || school.team.studio.server.spooled_bytes();
    eventually("the first song is on its way", async || spooled().0 >= song.len()).await;
    assert!(spooled() < (3 * song.len(), 0));
    let mut database = school.team.studio.database().await;
    sqlx::query("ALTER TABLE blobs RENAME TO gone").execute(&mut database).await.unwrap();
    let broken = wire.rest().await;
    assert!(broken.len() < whole.len() / 2 && !broken.ends_with(b"\r\n0\r\n\r\n"));
}
