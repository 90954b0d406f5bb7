use serde_json::{Value, json};

use crate::support::{Desk, Outcome};

const SCRIPT: &str = r#"{ "sentences": [{
    "when": [{ "category": "events", "id": "started" }],
    "then": [{ "category": "text", "id": "say", "inputs": { "1": "Olá" } }]
}] }"#;

const PROSE: &str = "sentence Sentence1:\n{\n\tevents: started();\n\twhen:\n\t{\n\t\treturn true;\n\t}\n\tthen:\n\t{\n\t\tsay(self, \"Olá\");\n\t}\n}\n";

const SHOUT: &str = r#"{ "category": { "id": "text", "name": "Loud" }, "blocks": {
    "say": { "name": "Shout", "content": [{ "type": "STRING", "id": 1 }], "output": "shout($1)" }, // louder
} }"#;

#[test]
fn compile_prints_prose_and_nothing_else() {
    let desk = Desk::with(&[("a.json", SCRIPT), ("a.stuck", "R > 1;")]);
    assert_eq!(desk.run("compile a.json"), Outcome { code: 0, stdout: PROSE.into(), stderr: String::new() });
    assert_eq!(desk.ok("compile a.stuck"), "if (count(Pawns.Red) > 1) fail();\n");
}

#[test]
fn files_as_windows_saves_them_give_the_same_result() {
    let desk = Desk::with(&[]);
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    desk.write("A.JSON", utf16(SCRIPT));
    desk.write("A.PROSE", utf16(PROSE));
    assert_eq!(desk.ok("compile A.JSON"), PROSE);
    desk.write("b.json", desk.ok("decompile A.PROSE"));
    assert_eq!(desk.ok("compile b.json"), PROSE);
    desk.ok("fmt --check A.PROSE");
}

#[test]
fn a_folder_of_blocks_replaces_a_category_both_ways() {
    let desk = Desk::with(&[("a.json", SCRIPT), ("mine/loud.JSON", SHOUT), ("mine/notes.txt", "")]);
    desk.write("a.prose", desk.ok("compile a.json --blocks mine"));
    assert_eq!(desk.read("a.prose"), PROSE.replace("say(self, ", "shout("));
    assert!(desk.ok("decompile a.prose --blocks mine").contains("\"id\": \"say\""));
    assert!(desk.ok("decompile a.prose").contains("\"id\": \"call\""));
    desk.ok("check mine/loud.JSON");
}

#[test]
fn edited_text_goes_into_a_project_s_blocks_and_keeps_what_it_does_not_show() {
    let hidden = r#"[{ "uid": "off", "disabled": true }, { "uid": "on","#;
    let script = SCRIPT.replacen("[{", hidden, 1).replace("}] }", r#"}], "loose": [{ "uid": "spare" }] }"#);
    let desk = Desk::with(&[
        ("game/project.json", "{}"),
        ("game/blocks/loud.json", SHOUT),
        ("game/scripts/a.json", &script),
        ("game/scripts/new.prose", "sentence A: { then: { shout(1); } }"),
    ]);
    desk.write("game/scripts/a.prose", desk.ok("compile game/scripts/a.json").replace("Olá", "Oi"));
    for name in ["a", "new"] {
        desk.ok(&format!("decompile --write game/scripts/{name}.prose"));
        assert!(desk.read(&format!("game/scripts/{name}.json")).contains(r#""id": "say""#));
    }
    desk.ok("check game");
    let written: Value = serde_json::from_str(&desk.read("game/scripts/a.json")).unwrap();
    let kept = ["/sentences/0/uid", "/sentences/1/uid", "/loose/0/uid", "/sentences/1/then/0/inputs/1"];
    assert_eq!(
        kept.map(|place| written.pointer(place).unwrap().as_str().unwrap()),
        ["off", "on", "spare", "Oi"]
    );

    desk.write("game/scripts/a.json", format!("// Ours.\n{script}"));
    assert!(desk.run("decompile --write game/scripts/a.prose").stderr.contains("comments"));
}

#[test]
fn errors_exit_with_1_and_print_no_result_and_wrong_usage_exits_with_2() {
    let broken = SCRIPT.replace("say", "sya");
    let desk =
        Desk::with(&[("a.json", &broken), ("b.json", SCRIPT), ("a.prose", "f("), ("mine/a.json", "{}")]);
    for command in [
        "compile a.json",
        "compile gone.json",
        "compile b.json --blocks mine",
        "decompile a.prose",
        "fmt a.prose",
        "check mine",
    ] {
        let Outcome { code, stdout, stderr } = desk.run(command);
        assert_eq!((code, stdout.as_str(), stderr.starts_with("error")), (1, "", true), "{command}");
    }
    assert_eq!((desk.read("a.prose").as_str(), desk.run("compile").code), ("f(", 2));
}

#[test]
fn check_fails_when_a_prose_file_is_behind_its_blocks() {
    let desk = Desk::with(&[
        ("game/project.json", "{}"),
        ("game/scripts/a.json", SCRIPT),
        ("game/scripts/a.prose", PROSE),
    ]);
    assert_eq!(desk.run("check game").stderr, "Checked 3 files: 0 errors, 0 hints.\n");
    desk.write("game/blocks/text.json", SHOUT);
    let outcome = desk.run("check game --json");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let stale = &report["diagnostics"][0];
    assert_eq!(
        json!([outcome.code, report["errors"], stale["code"], stale["file"], stale["line"]]),
        json!([1, 1, "stale", "game/scripts/a.prose", 10])
    );
}

#[test]
fn fmt_rewrites_a_folder_but_loses_no_comment() {
    let commented = format!("// Keep me.\n{SCRIPT}");
    let squashed = PROSE.replace(['\n', '\t'], "");
    let desk = Desk::with(&[
        ("scripts/a.json", SCRIPT),
        ("scripts/b.json", &commented),
        ("text/c.prose", &squashed),
        ("text/d.stuck", "R>B;"),
    ]);
    assert_eq!((desk.run("fmt --check .").code, desk.read("text/c.prose")), (1, squashed));
    desk.ok("fmt .");
    assert_eq!(
        [desk.read("scripts/b.json"), desk.read("text/c.prose"), desk.read("text/d.stuck")],
        [&commented, PROSE, "R > B;\n"]
    );
    assert!(desk.read("scripts/a.json").starts_with("{\n  \"format\": 1,"));
    desk.ok("fmt --check .");
}

#[test]
fn nothing_in_a_folder_or_among_the_flags_is_passed_over_without_a_word() {
    let desk = Desk::with(&[
        ("game/project.json", r#"{ "scripts": ["a", "gone"] }"#),
        ("game/scripts/a.json", SCRIPT),
        ("game/prefabs.json", r#"{ "coin": { "look": "coin" } }"#),
        ("game/scenes/one.json", r#"{ "objects": [{ "x": 1 }] }"#),
    ]);
    assert!(desk.run("check game").stderr.contains("“gone” is listed, but there is no scripts/gone.json"));
    desk.ok("check game/prefabs.json");
    desk.ok("check game/scenes/one.json");
    for arguments in ["check game --blocks game", "run game --blocks game", "run game --objects 2"] {
        assert_eq!(desk.run(arguments).code, 2, "{arguments}");
    }

    desk.write("game/scripts/a.prose", "fail();");
    desk.write("game/scripts/b.prose", "fail();");
    let built = desk.run("build game");
    assert!(
        built.code == 0 && ["a", "b"].iter().all(|it| built.stderr.contains(&format!("scripts/{it}.prose")))
    );
    desk.write("game/scenes/one.json", r#"{ "objects": [{ "z": 1 }] }"#);
    assert!(desk.run("check game/scenes/one.json").stderr.contains("one.json:1:17"));
}

#[cfg(unix)]
#[test]
fn a_deep_script_is_checked_where_the_main_thread_has_as_little_stack_as_on_windows() {
    let nest =
        |open: &str, inner: &str, close: &str, levels| open.repeat(levels) + inner + &close.repeat(levels);
    let statements = nest("if (1) {", &(nest("(1 + ", "1", ")", 255) + ";"), "}", 64);
    let desk =
        Desk::with(&[("deep.prose", &nest("sentence S: {", &format!("then: {{ {statements} }}"), "}", 127))]);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -s 1024 && exec "$0" check "$1""#, env!("CARGO_BIN_EXE_prose")]);
    assert_eq!(shell.arg(desk.path("deep.prose")).output().unwrap().status.code(), Some(0));
}
