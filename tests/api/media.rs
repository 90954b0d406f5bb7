//! Uploads are judged by decoding them, on every way in, and what is accepted has a form that every browser can use.

use std::io::Cursor;

use reqwest::Method;

use crate::support::folder::{Folder, zip_of_bytes};
use crate::support::media::{GIF, WAV, sample};
use crate::support::{Reply, Team};

const SOUNDS: &str = "plain.wav adpcm-ima.wav adpcm-ms.wav mu-law.wav float.wav 24-bit.wav 2-khz.wav piped-ffmpeg.wav \
                      piped-sox.wav 8-channels.flac 384-khz.flac plain.flac plain.mp3 bare.mp3 vorbis.ogg plain.m4a \
                      android.m4a fragmented.m4a he-aac.m4a";
const STILLS: &str =
    "plain.png 16-bit.png plain.gif plain.jpg progressive.jpg cmyk.jpg turned.jpg lossy.webp lossless.webp";
const ANIMATIONS: &str = "animated.gif animated.png animated.webp";
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn shelf(name: &str) -> &'static str {
    if ["png", "gif", "jpg", "webp"].iter().any(|it| name.ends_with(it)) { "images" } else { "sounds" }
}

/// As the upload `mine`.
async fn upload(team: &Team, name: &str, content: impl Into<Vec<u8>>) -> Reply {
    team.owner.send(Method::POST, &team.at(&format!("/uploads/{}?name=Mine", shelf(name))), content).await
}

async fn rendition(team: &Team, name: &str, content: Vec<u8>) -> Reply {
    let added = upload(team, name, content.clone()).await;
    assert_eq!(added.status, 201, "{name}: {}", added.text());
    let path = team.at(&format!("/uploads/{}/mine", shelf(name)));
    assert!(team.owner.get(&path).await.body == content, "{name} is stored as it came");
    team.owner.get(&format!("{path}?rendition=true")).await.expect(200)
}

/// Notes each file that is not refused with its cause, so that one run shows them all.
async fn assert_refused(cases: impl IntoIterator<Item = (&str, Vec<u8>, &str)>) {
    let (team, mut wrong) = (Team::start().await, Vec::new());
    let version = team.version().await;
    for (name, content, cause) in cases {
        let (length, reply) = (content.len(), upload(&team, name, content).await);
        if reply.status != 422 || !reply.text().contains(cause) {
            wrong.push(format!("{name} of {length} bytes is {cause}: {}", reply.text()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(team.version().await, version);
}

fn position(bytes: &[u8], mark: &[u8]) -> usize {
    bytes.windows(mark.len()).position(|window| window == mark).unwrap()
}

/// Overwrites what stands `offset` bytes after the start of `mark`.
fn patched(mut bytes: Vec<u8>, mark: &[u8], offset: usize, with: &[u8]) -> Vec<u8> {
    let at = position(&bytes, mark) + offset;
    bytes[at..at + with.len()].copy_from_slice(with);
    bytes
}

fn cut(name: &str, percent: usize) -> Vec<u8> {
    let bytes = sample(name);
    bytes[..bytes.len() * percent / 100].to_vec()
}

/// The milliseconds and the picture of each.
fn frames(reply: &Reply) -> Vec<(u32, image::RgbaImage)> {
    let boundary =
        reply.header("content-type").unwrap().strip_prefix("multipart/form-data; boundary=").unwrap();
    let (mut rest, mut frames) = (&reply.body[..], Vec::new());
    while rest != format!("--{boundary}--\r\n").as_bytes() {
        let (start, end) =
            (position(rest, b"\r\n\r\n") + 4, position(rest, format!("\r\n--{boundary}").as_bytes()));
        let name = str::from_utf8(&rest[..start]).unwrap().split('"').nth(1).unwrap();
        frames
            .push((name.parse().unwrap(), image::load_from_memory(&rest[start..end]).unwrap().into_rgba8()));
        rest = &rest[end + 2..];
    }
    frames
}

/// Its frames are one pixel each, so it is tiny whatever it unpacks to.
fn animation(side: u16, frames: usize) -> Vec<u8> {
    let (start, frame) = GIF.trim_end_matches(';').as_bytes().split_at(GIF.find(',').unwrap());
    let file = [start, &frame.repeat(frames), b";"].concat();
    patched(file, b"GIF89a", 6, &[side.to_le_bytes(), side.to_le_bytes()].concat())
}

fn wide_png() -> Vec<u8> {
    let file = patched(sample("plain.png"), b"IHDR", 4, &[30_000_u32.to_be_bytes(); 2].concat());
    let mut checksum = flate2::Crc::new();
    checksum.update(&file[position(&file, b"IHDR")..][..17]);
    patched(file, b"IHDR", 17, &checksum.sum().to_be_bytes())
}

/// The shortest Ogg Vorbis headers that ask for four gigabytes of codebooks.
fn vorbis_bomb() -> Vec<u8> {
    let mut bits = Vec::new();
    let mut put = |value: u64, count: u32| bits.extend((0..count).map(|bit| (value >> bit & 1) as u8));
    put(255, 8);
    for _ in 0..256 {
        // 31 dimensions for each of 2^17 entries, which all have codes of 17 bits, and one value to unpack them from.
        let book = [
            (0x56_43_42, 24),
            (31, 16),
            (1 << 17, 24),
            (1, 1),
            (16, 5),
            (1 << 17, 18),
            (1, 4),
            (0, 64),
            (0, 6),
        ];
        book.into_iter().for_each(|(value, count)| put(value, count));
    }
    // One time transform, floor, residue, mapping and mode, each as empty as it can be, and the closing bit.
    let rest = [(0, 22), (0, 6), (1, 16), (0, 11), (0, 54), (0, 42), (0, 4), (0, 50), (0, 47), (1, 1)];
    rest.into_iter().for_each(|(value, count)| put(value, count));
    let packed = bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |all, bit| all << 1 | bit));
    let setup: Vec<u8> = b"\x05vorbis".iter().copied().chain(packed).collect();
    let comment = b"\x03vorbis\0\0\0\0\0\0\0\0\x01";

    let file = sample("vorbis.ogg");
    let pages: Vec<_> = (0..file.len()).filter(|at| file[*at..].starts_with(b"OggS")).collect();
    let lacing =
        [&[comment.len() as u8], &vec![255; setup.len() / 255][..], &[(setup.len() % 255) as u8]].concat();
    let mut page =
        [&file[pages[1]..][..22], &[0; 4], &[lacing.len() as u8], &lacing, comment, &setup].concat();
    let checksum = page.iter().fold(0_u32, |sum, byte| {
        (0..8).fold(sum ^ u32::from(*byte) << 24, |sum, _| (sum << 1) ^ ((sum >> 31) * 0x04C1_1DB7))
    });
    page[22..26].copy_from_slice(&checksum.to_le_bytes());
    [&file[..pages[1]], &page, &file[pages[2]..]].concat()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_sound_that_is_accepted_has_its_tone_in_a_plain_wav() {
    let team = Team::start().await;
    let tag = [&b"TAG"[..], &[b' '; 125]].concat();
    let odd = [
        ("a wrong total length", patched(sample("plain.wav"), b"RIFF", 4, &8000_u32.to_le_bytes())),
        ("a tag after FLAC", [sample("plain.flac"), tag.clone()].concat()),
        ("a tag after MP3", [sample("plain.mp3"), tag].concat()),
        (
            "a tag before FLAC",
            [b"ID3\x04\0\0\0\0\0\x0A".to_vec(), vec![0; 10], sample("plain.flac")].concat(),
        ),
    ];
    for (name, content) in SOUNDS.split(' ').map(|name| (name, sample(name))).chain(odd) {
        let body = rendition(&team, name, content).await.body;
        let mut wav = hound::WavReader::new(Cursor::new(body)).unwrap();
        let hound::WavSpec { channels, sample_rate, bits_per_sample, .. } = wav.spec();
        assert!(channels <= 2 && (8000..=96_000).contains(&sample_rate) && bits_per_sample == 16, "{name}");
        let left: Vec<i16> = wav.samples().map(Result::unwrap).step_by(channels.into()).collect();
        let tenth = sample_rate as usize / 10;
        assert!((5..6).contains(&(left.len() / tenth)), "{name} has {} frames", left.len());
        let waves = left[tenth..4 * tenth].windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
        assert!(waves.abs_diff(132) <= 1, "{name} has {waves} waves in 0.3 s");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_still_picture_is_served_as_it_is_and_an_animation_as_its_frames() {
    let team = Team::start().await;
    let jpeg = sample("plain.jpg");
    let tables = position(&jpeg, b"\xFF\xDB");
    let odd = [
        ("stray bytes.jpg", [&jpeg[..tables], b"stray", &jpeg[tables..]].concat()),
        ("a phone's video after it.jpg", [jpeg.clone(), sample("video.mp4")].concat()),
        ("no end code.gif", GIF.replace("\x02D\x01", "\x01D").into()),
        ("no last mark.gif", sample("plain.gif").strip_suffix(b";").unwrap().to_vec()),
    ];
    for (name, content) in STILLS.split(' ').map(|name| (name, sample(name))).chain(odd) {
        assert!(rendition(&team, name, content.clone()).await.body == content, "{name}");
    }
    let unended = ("no last mark.gif", sample("animated.gif").strip_suffix(b";").unwrap().to_vec());
    for (name, content) in ANIMATIONS.split(' ').map(|name| (name, sample(name))).chain([unended]) {
        let shown = frames(&rendition(&team, name, content).await);
        let shown: Vec<_> = shown.iter().map(|(delay, frame)| (*delay, frame.get_pixel(9, 9).0)).collect();
        assert_eq!(shown, [(200, RED), (300, BLUE)], "{name}");
    }
    let hurried = frames(&rendition(&team, "no delays.gif", animation(4, 3)).await);
    assert_eq!(Vec::from_iter(hurried.iter().map(|(delay, _)| *delay)), [100; 3]);

    let [(_, upright)] = &frames(&rendition(&team, "turned.webp", sample("turned.webp")).await)[..] else {
        panic!()
    };
    assert_eq!(
        [upright.get_pixel(2, 2).0, upright.get_pixel(29, 2).0, upright.get_pixel(2, 29).0],
        [RED, RED, BLUE]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_frames_of_a_big_animation_are_made_smaller() {
    let shown = frames(&rendition(&Team::start().await, "big.gif", animation(1024, 9)).await);
    assert_eq!(Vec::from_iter(shown.iter().map(|(_, frame)| frame.dimensions())), [(965, 965); 9]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_cut_off_or_damaged_is_refused() {
    // These do not say how long they are, so any part of one is a whole sound.
    let has_length = |name: &&str| !name.starts_with("piped") && *name != "bare.mp3";
    let names =
        [SOUNDS, STILLS, ANIMATIONS].into_iter().flat_map(|names| names.split(' ')).filter(has_length);
    let cuts = names
        .flat_map(|name| [60, 88].map(|percent| (name, cut(name, percent), "Download or save it again")));
    let said_so =
        ["plain.wav", "plain.mp3", "vorbis.ogg", "android.m4a", "plain.flac", "plain.png", "plain.jpg"];
    let said_so = said_so.map(|name| (name, cut(name, 80), "cut off"));
    let spoilt = ["plain.flac", "vorbis.ogg", "plain.png", "progressive.jpg", "animated.png"].map(|name| {
        let mut bytes = sample(name);
        let at = bytes.len() * 4 / 5;
        bytes[at..at + 8].copy_from_slice(b"\xFF\xD9\xFF\xD9spoi");
        (name, bytes, "Download or save it again")
    });
    let hollow = [
        ("only a mark.ogg", b"OggS".to_vec(), "cut off"),
        ("only a tag.mp3", b"ID3\x04\0\0\0\0\0\0 and some words".to_vec(), "damaged"),
        ("no samples.wav", patched(WAV.into(), b"data", 4, &[0]), "no sound in it"),
        ("no frames.gif", animation(1, 0), "no picture in it"),
    ];
    assert_refused(cuts.chain(said_so).chain(spoilt).chain(hollow)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn what_not_every_browser_can_use_is_refused_with_its_cause() {
    let cases = [
        ("opus.ogg", "stored as Opus"),
        ("alac.m4a", "stored as Apple Lossless"),
        ("gsm.wav", "Save it as an MP3 or a WAV"),
        ("video.mp4", "This is a video"),
        ("arithmetic.jpg", "Save it as a plain PNG or JPEG"),
    ];
    assert_refused(cases.map(|(name, cause)| (name, sample(name), cause))).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_small_file_that_unpacks_to_gigabytes_is_refused() {
    let in_canvas = |frames| patched(animation(1, frames), b"rgb,", 8, &[0xFF; 4]);
    let canvas =
        [b"RIFF\0\0\0\0WEBPVP8X\x0A\0\0\0\0\0\0\0\x1F\0\0\x1F\0\0", &sample("lossy.webp")[12..]].concat();
    let canvas = patched(canvas.clone(), b"RIFF", 4, &(canvas.len() as u32 - 8).to_le_bytes());
    assert_refused([
        ("too-long.flac", sample("too-long.flac"), "10 minutes at most"),
        ("codebooks.ogg", vorbis_bomb(), "Save it as an MP3 or a WAV"),
        ("wide.jpg", patched(sample("plain.jpg"), b"\xFF\xC0", 5, &[0xF0; 4]), "61680 by 61680 pixels"),
        ("wide.png", wide_png(), "30000 by 30000 pixels"),
        ("wide still.gif", animation(4097, 1), "A side can be 4096"),
        ("wide.gif", animation(2049, 2), "A side can be 2048"),
        ("many.gif", animation(1, 1001), "1000 frames at most"),
        ("heavy.gif", animation(2048, 31), "128 million pixels"),
        ("frames past the canvas.gif", in_canvas(2), "128 million pixels"),
        ("frame past the canvas.gif", in_canvas(1), "damaged"),
        (
            "frame past the canvas.webp",
            patched(canvas, b"\x9D\x01\x2A", 3, &[0xFF, 0x3F, 0xFF, 0x3F]),
            "damaged",
        ),
    ])
    .await;
    let team = Team::start().await;
    upload(&team, "many.gif", animation(1, 1000)).await.expect(201);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_zip_a_push_and_a_check_judge_as_an_upload_does() {
    let team = Team::start().await;
    let folder = Folder::pulled(&team);
    for (path, content, cause) in [
        ("images/cat.png", cut("plain.png", 80), "cut off"),
        ("music/song.ogg", sample("opus.ogg"), "stored as Opus"),
    ] {
        let zip = zip_of_bytes(&[("project.json", b"{}"), (path, &content)]);
        for route in ["/projects/import".to_owned(), team.at("/folder?overwrite=everything&preview=true")] {
            let detail =
                team.owner.send(Method::POST, &route, zip.clone()).await.expect(422).text_at("/detail");
            assert!(detail.starts_with(path) && detail.contains(cause), "{detail}");
        }
        folder.desk.write(&format!("game/{path}"), content);
        let checks =
            ["game".to_owned(), format!("game/{path}")].map(|it| folder.desk.run(&format!("check {it}")));
        assert!(checks.iter().all(|check| check.code == 1), "{checks:?}");
        for said in checks.map(|check| check.stderr).into_iter().chain([folder.refused("push")]) {
            assert!(said.contains(path) && said.contains(cause), "{said}");
        }
        folder.remove(path);
    }
    folder.desk.write("game/music/song.ogg", sample("vorbis.ogg"));
    folder.desk.ok("check game");
    folder.desk.ok("check game/music/song.ogg");
    folder.ok("push");
    assert!(Folder::pulled(&team).files()["music/song.ogg"] == sample("vorbis.ogg"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_file_that_is_stored_already_blocks_nothing_and_says_what_is_wrong() {
    use base64::prelude::*;
    use sha2::{Digest, Sha256};

    let team = Team::start().await;
    // As version 0.1.0 stored it, by its first bytes.
    let broken = cut("plain.png", 80);
    let hash = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&broken));
    upload(&team, "plain.png", sample("plain.png")).await.expect(201);
    let mut database = team.studio.database().await;
    let blob = sqlx::query("INSERT INTO blobs (hash, content) VALUES ($1, $2)").bind(&hash).bind(&broken);
    blob.execute(&mut database).await.unwrap();
    let file = sqlx::query("UPDATE files SET hash = $1 WHERE item = 'uploads/images/mine'").bind(&hash);
    file.execute(&mut database).await.unwrap();
    let team = team.restart().await;

    let path = team.at("/uploads/images/mine");
    assert!(team.owner.get(&format!("{path}?rendition=true")).await.expect(422).text().contains("cut off"));
    upload(&team, "again.png", broken.clone()).await.expect(422);

    let folder = Folder::pulled(&team);
    assert!(folder.files()["images/mine.png"] == broken);
    assert!(folder.desk.run("check game").stderr.contains("0 errors, 1 hint"));
    let export = team.owner.get(&team.at("/folder")).await.body;
    Team::start().await.owner.send(Method::POST, "/projects/import", export).await.expect(201);

    // A checkout has no memory of the server.
    folder.remove(".prose/link.json");
    folder.write("text/more.prose", "");
    folder.ok(&format!("push {}", folder.address));

    let version = team.version().await;
    team.owner.delete(&path).await.expect(204);
    team.owner
        .post(&team.at(&format!("/versions/{version}/restore")), serde_json::json!({}))
        .await
        .expect(200);
    assert!(team.owner.get(&path).await.body == broken);
}
