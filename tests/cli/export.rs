use std::io::{Cursor, Read};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzEncoder;
use serde_json::json;

use crate::support::Desk;

const MANIFEST: &str = r#"{"name": "Cave"}"#;
const HELLO: &str = r#"sentence Hello: { events: started(); then: { say(self, "Hello"); } }"#;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/media").join(name)).unwrap()
}

/// A game whose one upload is called `mine`.
fn with_upload(name: &str, content: &[u8]) -> Desk {
    let extension = name.rsplit('.').next().unwrap();
    let (manifest, folder) = match ["png", "jpg", "gif", "webp"].contains(&extension) {
        true => (json!({ "assets": [{ "id": "mine", "name": "Mine", "kind": "image" }] }), "images"),
        false => (json!({ "sounds": [{ "id": "mine", "name": "Mine" }] }), "sounds"),
    };
    let desk = Desk::with(&[("game/project.json", &manifest.to_string())]);
    desk.write(&format!("game/{folder}/mine.{extension}"), content);
    desk
}

/// The forms in which an export holds a file.
fn exported(name: &str, content: &[u8]) -> Vec<Vec<u8>> {
    let desk = with_upload(name, content);
    desk.ok("export game -o game.html");
    let page = desk.read("game.html");
    let forms = page.split(r#"" data-type=""#).skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap());
    forms.map(|letters| BASE64_STANDARD.decode(letters).unwrap()).collect()
}

#[test]
fn every_example_is_under_400_kb_gzipped() {
    let desk = Desk::with(&[]);
    for example in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("res/examples")).unwrap() {
        let folder = example.unwrap().path();
        assert!(desk.command("export -o game.html").arg(&folder).status().unwrap().success());
        let mut gzipped = Vec::new();
        let page = desk.read("game.html");
        GzEncoder::new(page.as_bytes(), Compression::default()).read_to_end(&mut gzipped).unwrap();
        assert!(gzipped.len() < 400_000, "{} takes {} bytes", folder.display(), gzipped.len());
    }
}

#[test]
fn a_zip_has_the_same_page_as_its_only_file() {
    let desk = Desk::with(&[("game/project.json", MANIFEST), ("game/text/hello.prose", HELLO)]);
    desk.ok("export game -o out/game.html");
    desk.ok("export game -o out/GAME.ZIP");
    let mut zip =
        zip::ZipArchive::new(Cursor::new(std::fs::read(desk.path("out/GAME.ZIP")).unwrap())).unwrap();
    assert_eq!(zip.len(), 1);
    let page = std::io::read_to_string(zip.by_name("index.html").unwrap()).unwrap();
    assert!(page == desk.read("out/game.html") && page.contains(r#"{"title":"Cave","#));
}

#[test]
fn a_refusal_names_the_cause_and_the_place_and_keeps_the_old_file() {
    let cut_off = with_upload("plain.png", &sample("plain.png")[..70]);
    let svg = with_upload("plain.png", br#"<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>"#);
    let broken =
        Desk::with(&[("game/project.json", MANIFEST), ("game/text/a.prose", "\nsentence A: { then")]);
    let misspelt = Desk::with(&[("game/project.json", r#"{"nmae": "Cave"}"#)]);
    for (desk, place, cause) in [
        (cut_off, "mine.png", "This file is cut off"),
        (svg, "mine.png", "This is not a PNG, JPEG, GIF or WebP image."),
        (broken, "a.prose:2:", "the project has errors, so no game was written"),
        (misspelt, "project.json:1:", "nmae"),
    ] {
        desk.write("game.html", "old");
        let outcome = desk.run("export game -o game.html");
        assert!(outcome.stderr.contains(place) && outcome.stderr.contains(cause), "{outcome:?}");
        assert_eq!((outcome.code, &*desk.read("game.html")), (1, "old"));
    }
}

#[test]
fn the_output_must_be_a_page_or_a_zip() {
    let desk = Desk::with(&[("game/project.json", MANIFEST)]);
    for (output, cause) in [("game", "is a folder"), ("new/", "is a folder"), ("a.exe", "must end in .html")]
    {
        let outcome = desk.run(&format!("export game -o {output}"));
        assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{outcome:?}");
    }
}

#[test]
fn a_sound_has_a_wav_only_if_some_browser_needs_one() {
    let is_wav = |form: &Vec<u8>| form.starts_with(b"RIFF") && form[20..22] == [1, 0];
    for name in ["plain.mp3", "plain.flac", "plain.wav"] {
        assert!(exported(name, &sample(name)) == [sample(name)], "{name}");
    }
    for name in ["vorbis.ogg", "plain.m4a", "8-channels.flac"] {
        let forms = exported(name, &sample(name));
        assert!(forms.len() == 2 && forms[0] == sample(name) && is_wav(&forms[1]), "{name}");
    }
    let forms = exported("adpcm-ms.wav", &sample("adpcm-ms.wav"));
    assert!(forms.len() == 1 && is_wav(&forms[0]));
}

#[test]
fn a_picture_keeps_its_pixels_and_loses_who_made_it() {
    const AUTHOR: &[u8] = b"Author\0Ada";
    let signed = |name: &str| {
        let mut file = sample(name);
        let (at, note) = match name.rsplit('.').next().unwrap() {
            "jpg" => (2, [b"\xFF\xFE\0\x0C", AUTHOR, b"\xFF\xE1\0\x12Exif\0\0", AUTHOR].concat()),
            "gif" => (file.len() - 1, [b"!\xFE\x0A", AUTHOR, b"\0"].concat()),
            "png" => {
                let mut checksum = flate2::Crc::new();
                checksum.update(&[b"tEXt", AUTHOR].concat());
                (33, [b"\0\0\0\x0AtEXt", AUTHOR, &checksum.sum().to_be_bytes()].concat())
            }
            _ => {
                let length = file.len() as u32 + 10;
                file[4..8].copy_from_slice(&length.to_le_bytes());
                (file.len(), [b"XMP \x0A\0\0\0", AUTHOR].concat())
            }
        };
        [&file[..at], &note, &file[at..], AUTHOR].concat()
    };
    for name in ["plain.png", "plain.gif", "progressive.jpg", "cmyk.jpg", "lossy.webp", "lossless.webp"] {
        let form = exported(name, &signed(name)).remove(0);
        assert!(!form.windows(AUTHOR.len()).any(|bytes| bytes == AUTHOR), "{name}");
        let pixels = |file: &[u8]| image::load_from_memory(file).unwrap().into_rgba8();
        assert!(pixels(&form) == pixels(&sample(name)), "{name}");
    }
}
