use prose_lang::*;
use serde_json::json;

use crate::b;
use crate::support::*;

fn standard() -> Vec<&'static str> {
    STANDARD_FILES.iter().map(String::as_str).collect()
}

fn folder() -> Files {
    let player =
        script(json!([{ "when": [b!("events.told", "go")], "then": [b!("audio.play_sound", "ding")] }]));
    let files = [
        (
            "project.json",
            r#"{ "scripts": ["zed", "player"], "sounds": [{ "id": "ding", "name": "Ding" }], }"#.into(),
        ),
        (
            "blocks/mine.JSON",
            "// Ours.\n{ \"category\": { \"id\": \"game\", \"name\": \"Game\" }, \"blocks\": {} }".into(),
        ),
        ("scripts/player.json", player.to_json()),
        ("scripts/player.prose", prose(&player).replace('\n', "\r\n")),
        ("Scripts/zed.JSON", Script::default().to_json()),
        ("scripts/._player.json", "\0".into()),
        ("text/start.prose", sentence("started()", "true", "tell_all(\"go\");")),
        ("README.md", "Not ours.".to_owned()),
    ];
    files.into_iter().map(|(path, text)| (path.into(), text.into_bytes())).collect()
}

fn problems(change: impl FnOnce(&mut Files)) -> Vec<String> {
    let mut files = folder();
    change(&mut files);
    let each = |file: Checked| {
        file.diagnostics.into_iter().map(move |found| format!("{} {}", file.path, found.code))
    };
    check_folder(&files, &standard()).into_iter().flat_map(each).collect()
}

fn with(path: &str, text: &str) -> Vec<String> {
    problems(|files| drop(files.insert(path.into(), text.into())))
}

#[test]
fn writing_a_folder_and_reading_it_again_changes_nothing() {
    let project = Project::from_files(&folder(), &standard()).unwrap();
    assert_eq!(project.scripts.iter().map(|script| &script.name).collect::<Vec<_>>(), ["zed", "player"]);
    assert_eq!(project.categories.len(), STANDARD_FILES.len() + 1);
    let mut files = project.to_files().unwrap();
    assert!(files["blocks/game.json"].starts_with(b"// Ours."));
    assert_eq!(Project::from_files(&files, &standard()).unwrap().to_files().unwrap(), files);

    files.remove("blocks/audio.json");
    assert_eq!(Project::from_files(&files, &standard()).unwrap().categories.len(), STANDARD_FILES.len());
}

#[test]
fn a_folder_is_checked_as_a_whole() {
    assert_eq!(problems(|_| {}), [""; 0]);
    assert_eq!(problems(|files| drop(files.remove("text/start.prose"))), ["scripts/player.json never-told"]);
    assert_eq!(problems(|files| drop(files.remove("project.json"))), ["project.json unreadable"]);
    assert_eq!(with("project.json", "{}"), ["scripts/player.json missing-asset"]);
    assert_eq!(with("project.json", "{ \"sonds\": [] }"), ["project.json unreadable"]);
    assert_eq!(with("scripts/player.prose", ""), ["scripts/player.prose stale"]);
    assert_eq!(with("scripts/old.prose", ""), ["scripts/old.prose stale"]);
    assert_eq!(with("scripts/ZED.json", "{ \"sentences\": [] }"), ["scripts/ZED.json unreadable"]);
    assert_eq!(with("text/level.stuck", "R >"), ["text/level.stuck syntax"]);
    assert_eq!(with("text/noise.prose", "play_sound(\"dong\");"), ["text/noise.prose missing-asset"]);
    assert_eq!(with("host.json", "{ \"functions\": [] }"), ["scripts/player.json not-in-game"]);
}

#[test]
fn no_name_can_leave_the_folder_or_collide() {
    for name in [
        "",
        " ",
        "..",
        "../up",
        "a/b",
        "a\\b",
        "C:x",
        ".git",
        "end.",
        "end ",
        "con",
        "Aux.txt",
        "COM¹",
        "a\0",
        "a\u{202E}",
        &"x".repeat(61),
    ] {
        assert!(script_name::check(name).is_err(), "{name:?}");
    }
    for name in ["player", "Level 2 (hard)", "v1.2", "console", "com10", "Ünï 敵"] {
        assert_eq!(script_name::check(name), Ok(()));
    }
    for (a, b) in [("Player", "pLAYER"), ("é", "E\u{301}"), ("Straße", "STRASSE"), ("ΟΔΟΣ", "οδος")]
    {
        assert_eq!(script_name::key(a), script_name::key(b));
    }
    let named = |name: &str| BlockScript { name: name.into(), script: Script::default(), prose: None };
    for names in [["a", "../../b"], ["a", "A"]] {
        assert!(Project { scripts: names.map(named).into(), ..Project::default() }.to_files().is_err());
    }
    assert_eq!(with("scripts/../../x.json", "{ \"sentences\": [] }"), ["scripts/../../x.json unreadable"]);
}

#[test]
fn a_bundle_has_format_2_only_if_its_scripts_have_new_grammar() {
    for (then, format, language) in [
        ("say(self, length(\"a\"));", 1, &[][..]),
        ("for (var i = 0; i < 3; i++) { if (i > 1) break; }", 1, &[]),
        ("say(self, sorted(1));", 1, &[]),
        ("say(self, upper_case(\"a\"));", 1, &["upper_case"]),
        ("say(self, []);", 2, &["lists"]),
        ("say(self, {\"a\": 1});", 2, &["lists"]),
        ("var a = wbget(self, \"a\"); a[1] = 2;", 2, &["lists"]),
        ("for (var a in wbget(self, \"a\")) hide(a);", 2, &["lists"]),
        ("shared call(\"f\");", 2, &["shared functions"]),
    ] {
        let mut files = folder();
        let text = sentence("started()", "true", then) + "function sorted(a) { return a; }";
        files.insert("text/new.prose".into(), text.into());
        let written = bundle::Bundle::write(&Project::from_files(&files, &standard()).unwrap()).unwrap();
        let file: serde_json::Value = serde_json::from_str(&written).unwrap();
        assert_eq!(file["format"], format, "{then}");
        assert_eq!(
            file["needs"].get("language"),
            (!language.is_empty()).then_some(&json!(language)),
            "{then}"
        );
        assert!(bundle::Bundle::parse(written.as_bytes()).is_ok());
    }
}

#[test]
fn the_examples_and_lessons_have_no_false_hints() {
    fn read(directory: &std::path::Path, prefix: &str, files: &mut Files) {
        for entry in std::fs::read_dir(directory).unwrap().map(Result::unwrap) {
            let path = format!("{prefix}{}", entry.file_name().to_str().unwrap());
            match entry.path().is_dir() {
                true => read(&entry.path(), &(path + "/"), files),
                false => drop(files.insert(path, std::fs::read(entry.path()).unwrap())),
            }
        }
    }
    let folders = ["res/examples", "res/lessons"].map(|it| std::fs::read_dir(repository(it)).unwrap());
    let mut found = Vec::new();
    for folder in folders.into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let mut files = Files::new();
        read(&folder, "", &mut files);
        for Checked { path, diagnostics, .. } in check_folder(&files, &standard()) {
            let name = folder.file_name().unwrap().display();
            found.extend(diagnostics.iter().map(|it| format!("{name}/{path}: {}", it.message)));
        }
    }
    // The lesson leaves that to its reader.
    assert_eq!(found, ["coin-dash/scripts/player.json: Nothing ever sets “score”, so it is always 0."]);
}
