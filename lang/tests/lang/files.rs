//! Script and registry files, as people really save them and as they get them wrong.

use prose_lang::limits::*;
use prose_lang::*;
use serde_json::json;

use crate::b;
use crate::support::*;

const CLEAN: &str = "{\n\"sentences\": [\n{ \"note\": \"é😀\", \"then\": [{ \"category\": \"logic\", \"id\": \"wait\", \"inputs\": { \"1\": 2 } }] }\n]\n}\n";

#[test]
fn a_file_as_windows_saves_it_reads_like_a_clean_one() {
    let messy = CLEAN.replace("2 }", "2.0, /* seconds */ }").replace('\n', " // why\r\n");
    let units = || "\u{FEFF}".encode_utf16().chain(messy.encode_utf16());
    let little: Vec<_> = units().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{FEFF}{messy}").into_bytes(), little, units().flat_map(u16::to_be_bytes).collect()]
    {
        assert_eq!(Script::parse(&decode(&bytes).unwrap()), Script::parse(CLEAN));
    }
    assert_eq!(decode(b"ok\ncaf\xE9").map_err(|error| (error.line, error.column)), Err((2, 4)));
}

#[test]
fn the_file_format_is_stable() {
    let file = r#"{"loose":[{"id":"b","category":"a"},{}],"sentences":[{"then":[{"inputs":{"10":-0.0,"2":1.0,"1":0.5},"id":"b","category":"a","uid":"u"}],"otherwise":true,"name":""}]}"#;
    insta::assert_snapshot!(Script::parse(file).unwrap().to_json());
}

#[test]
fn a_broken_script_is_refused_with_its_line_and_cause() {
    let changes = [
        ("\"then\"", "\"thenn\""),
        ("\"inputs\"", "\"colour\""),
        ("\"note\"", "\"uid\""),
        ("\"note\": \"é😀\"", "\"uid\": \"a\", \"sentences\": [{ \"uid\": \"a\" }]"),
        ("\"note\": \"é😀\"", "\"then\": []"),
        ("\"note\": \"é😀\"", "\"disabled\": \"yes\""),
        ("\"id\": \"wait\", ", ""),
        ("\"1\"", "\"01\""),
        (": 2", ": null"),
        (": 2", ": [2]"),
        (": 2", ": 1e999"),
        (": 2", ": 2, \"1\": 3"),
        ("\"sentences\"", "\"format\": 2, \"sentences\""),
        ("\n]", ""),
        (CLEAN, ""),
        (CLEAN, "[]"),
    ];
    let refusals = changes.map(|(from, to)| Script::parse(&CLEAN.replace(from, to)).unwrap_err().to_string());
    insta::assert_snapshot!(refusals.join("\n"));
}

#[test]
fn each_limit_of_a_script_holds_at_its_edge() {
    let block = r#"{"category":"a","id":"b""#;
    let in_row = |blocks: String| format!(r#"{{"sentences":[{{"then":[{blocks}]}}]}}"#);
    let kinds: [(usize, &dyn Fn(usize) -> String); 3] = [
        (MAX_DEPTH - 1, &|size| {
            in_row(format!(r#"{block},"inputs":{{"1":"#).repeat(size) + "0" + &"}}".repeat(size))
        }),
        (MAX_BLOCKS, &|size| in_row(format!("{block}}},").repeat(size))),
        (MAX_TEXT_BYTES, &|size| in_row(b!("text.say", "x".repeat(size)).to_string())),
    ];
    for (limit, file) in kinds {
        assert!(Script::parse(&file(limit)).is_ok() && Script::parse(&file(limit + 1)).is_err());
    }
    assert!(Script::parse(&kinds[0].1(100_000)).unwrap_err().message.contains("nested"));
}

#[test]
fn a_broken_registry_file_is_refused_with_its_line_and_cause() {
    let clean = r#"{ "category": { "id": "game", "name": "Game", "color": { "text": [0, 0, 0], "bg": [9, 9, 9] } },
        "blocks": { "hop": {
            "name": "Hop",
            "content": [
                { "type": "NUMBER", "id": 1 },
                { "type": "TEXT", "text": "high" },
            ],
            "output": "hop($1)",
        } } }"#;
    assert!(Category::parse(clean).is_ok() && Category::parse(&clean.replace("1 }", "1.0 }")).is_ok());
    let changes = [
        ("\"game\"", "\"../up\""),
        ("\"game\"", "\"NUL\""),
        ("9]", "256]"),
        ("9]", "9, 255]"),
        ("\"hop\":", "\"a.b\":"),
        ("\"output\"", "\"outptu\""),
        ("\"name\": \"Hop\",", ""),
        ("NUMBER", "NUMBR"),
        ("NUMBER", "ENUM"),
        (", \"id\": 1", ""),
        ("\"id\": 1", "\"id\": 1, \"default\": \"many\""),
        ("\"TEXT\", \"text\": \"high\"", "\"ANY\", \"id\": 1"),
        ("$1)", "$2)"),
        ("$1)", "$1"),
        ("\"hop($1)\"", "\"a(); b();\", \"argument\": true"),
        ("\"hop($1)\"", "\"a()\", \"placement_restrictions\": { \"position\": \"INNER\" }"),
        ("} } }", "}, \"hop\": {} } }"),
    ];
    let refusals =
        changes.map(|(from, to)| Category::parse(&clean.replace(from, to)).unwrap_err().to_string());
    insta::assert_snapshot!(refusals.join("\n"));
}

#[test]
fn a_slot_that_feeds_a_whiteboard_holds_a_key_without_saying_so() {
    let registry = with_blocks(
        json!({ "zero": { "name": "Zero", "content": [{ "type": "STRING", "id": 1 }], "output": "wbset(self, $1, 0)" } }),
    );
    let page = serde_json::to_value(&registry).unwrap();
    let slot = json!({ "type": "STRING", "id": 1, "label": "", "holds": "key", "sets": true });
    assert_eq!(page["categories"][STANDARD_FILES.len()]["blocks"][0]["content"], json!([slot]));
}

#[test]
fn the_standard_blocks_can_be_read_by_everyone() {
    let linear = |channel: u8| match f64::from(channel) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    };
    let luminance = |[r, g, b]: [u8; 3]| 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    for (category, block) in STANDARD.blocks() {
        assert!(luminance(category.color.text) / luminance(category.color.bg) >= 4.5, "{}", category.id);
        assert!(
            block.description.ends_with('.') && block.slots().all(|slot| !slot.label.is_empty()),
            "{}",
            block.id
        );
    }
}

#[test]
fn a_lone_json_file_is_checked_as_what_it_is() {
    let messages = |path, text: &str| -> Vec<_> {
        check_file(path, text.as_bytes(), &STANDARD)
            .diagnostics
            .into_iter()
            .map(|found| found.message)
            .collect()
    };
    assert_eq!(messages("game/HOST.json", r#"{ "functions": ["say"] }"#), [""; 0]);
    assert_eq!(messages("project.json", r#"{ "sonds": [] }"#), ["There is no field called “sonds”."]);
    assert_eq!(messages("a.json", r#"{ "category": { "id": "a" "name": "A" } }"#), ["Expected comma."]);
    assert_eq!(messages("host.json", r#"{ "sentences": 1 }"#), ["Expected a list, but found a number."]);
}
