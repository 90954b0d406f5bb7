//! Names in a zip that are not marked as UTF-8.

use reqwest::Method;
use serde_json::json;

use crate::support::Team;

/// A stored entry, with its name's bytes and its Unicode path field.
struct Entry<'a> {
    name: &'a [u8],
    unicode: Option<&'a str>,
    content: &'a str,
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

/// Written byte by byte, since a library would mark the names.
fn zip(entries: &[Entry]) -> Vec<u8> {
    let (short, long) =
        (|length: usize| (length as u16).to_le_bytes(), |length: usize| (length as u32).to_le_bytes());
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for Entry { name, unicode, content } in entries {
        let field = unicode
            .map(|path| [&b"up"[..], &short(5 + path.len()), &[1], &crc(name), path.as_bytes()].concat());
        let (extra, size) = (field.unwrap_or_default(), long(content.len()));
        let lengths = [short(name.len()), short(extra.len())].concat();
        let shared =
            [&b"\x14\0\0\0\0\0\0\0\x21\0"[..], &crc(content.as_bytes()), &size, &size, &lengths].concat();
        directory
            .extend([&b"PK\x01\x02\x14\0"[..], &shared, &[0; 10], &long(body.len()), name, &extra].concat());
        body.extend([&b"PK\x03\x04"[..], &shared, name, &extra, content.as_bytes()].concat());
    }
    let count = short(entries.len());
    let end =
        [&b"PK\x05\x06\0\0\0\0"[..], &count, &count, &long(directory.len()), &long(body.len()), &[0; 2]];
    [body, directory, end.concat()].concat()
}

/// The names of the new project's scripts, or the refusal.
async fn import(
    team: &Team,
    root: &[u8],
    listed: &[&str],
    scripts: &[(&[u8], Option<&str>)],
) -> Result<String, String> {
    let (manifest, path) = (json!({ "scripts": listed }).to_string(), [root, b"project.json"].concat());
    let paths: Vec<_> =
        scripts.iter().map(|(name, _)| [root, b"scripts/", name, b".json"].concat()).collect();
    let mut entries = vec![Entry { name: &path, unicode: None, content: &manifest }];
    let content = r#"{ "sentences": [] }"#;
    entries.extend(paths.iter().zip(scripts).map(|(name, (_, unicode))| Entry {
        name,
        unicode: *unicode,
        content,
    }));
    let reply = team.owner.send(Method::POST, "/projects/import", zip(&entries)).await;
    if reply.status != 201 {
        return Err(reply.expect(422).text_at("/detail"));
    }
    let project = team.owner.get(&format!("/projects/{}", reply.text_at("/id"))).await.json();
    let names = project["scripts"].as_array().unwrap().iter().map(|script| script["name"].as_str().unwrap());
    Ok(Vec::from_iter(names).join(" "))
}

/// “игрок” and “враг” in code page 866.
const PLAYER: &[u8] = b"\xA8\xA3\xE0\xAE\xAA";
const ENEMY: &[u8] = b"\xA2\xE0\xA0\xA3";

#[tokio::test(flavor = "multi_thread")]
async fn project_json_settles_the_code_page() {
    let team = Team::start().await;
    for (name, bytes) in [
        ("игрок", PLAYER),
        ("Tür", b"T\x81r"),
        ("Søren", b"S\x9Bren"),
        ("żółw", b"\xBE\xA2\x88w"),
        // Its first letter ends in the byte of a backslash.
        ("ソラ", b"\x83\x5C\x83\x89"),
        // These bytes are also two other letters in UTF-8.
        ("图片", b"\xCD\xBC\xC6\xAC"),
        ("용사", b"\xBF\xEB\xBB\xE7"),
        ("игрок", "игрок".as_bytes()),
    ] {
        let root = [bytes, b"/"].concat();
        assert_eq!(import(&team, &root, &[name], &[(bytes, None)]).await.as_deref(), Ok(name));
    }
    let both = import(&team, b"", &["игрок"], &[(PLAYER, None), (ENEMY, None)]).await;
    assert_eq!(both.as_deref(), Ok("игрок враг"), "one name settles the rest");
}

#[tokio::test(flavor = "multi_thread")]
async fn names_that_need_no_settling_are_taken_as_they_are() {
    let team = Team::start().await;
    let with_field = import(&team, b"", &[], &[(PLAYER, Some("scripts/игрок.json"))]).await;
    assert_eq!(with_field.as_deref(), Ok("игрок"));
    assert_eq!(import(&team, b"", &[], &[("враг".as_bytes(), None)]).await.as_deref(), Ok("враг"));
    for root in [&[PLAYER, b"/"].concat()[..], b"\x83\x5C\x83\x89/"] {
        assert_eq!(import(&team, root, &[], &[(b"hero", None)]).await.as_deref(), Ok("hero"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_that_stays_in_doubt_is_refused() {
    let team = Team::start().await;
    for (listed, scripts, named) in [
        (&[][..], &[(PLAYER, None)][..], "scripts/?????.json"),
        (&["герой"], &[(PLAYER, None)], "scripts/?????.json"),
        (&[], &[(b"\x83\x5C\x83\x89", None)], "scripts/?\\??.json"),
        // Several code pages have ü there, and they differ on the other letter.
        (&["Tür"], &[(b"T\x81r", None), (b"S\x9Bren", None)], "scripts/S?ren.json"),
    ] {
        let refusal = import(&team, b"", listed, scripts).await.unwrap_err();
        assert!(refusal.contains(named) && refusal.contains("prose push"), "{refusal}");
    }
    let script = [b"scripts/", PLAYER, b".json"].concat();
    let entries = [(&b"project.json"[..], "{\n\"skripts\": []}"), (&script, "{}")];
    let broken = zip(&entries.map(|(name, content)| Entry { name, unicode: None, content }));
    let refusal = team.owner.send(Method::POST, "/projects/import", broken).await.expect(422);
    assert!(refusal.text().contains("project.json: line 2"), "{}", refusal.text());
}
