//! Hints across a project, finding and renaming.

use prose_lang::*;
use serde_json::json;

use crate::b;
use crate::support::*;

/// The problems of the first of some scripts.
fn problems(sources: &[Source], host: Option<&Host>) -> Vec<Diagnostic> {
    let facts: Vec<_> = sources.iter().map(|source| Facts::new(*source, &STANDARD)).collect();
    facts.iter().collect::<Index>().problems(&facts[0], &STANDARD, host)
}

fn on_start(then: &str) -> String {
    sentence("started()", "true", then)
}

#[test]
fn a_misspelt_message_is_fixed_in_one_click() {
    let mut flat = stored(&script(json!([{ "when": [b!("events.told", "dye")] }])));
    let teller = on_start("tell_all(\"die\");");
    let (listener, teller) = (flat.read(), Source::Prose(&teller));

    let hint = problems(&[Source::Blocks(&listener), teller], None).remove(0);
    assert_eq!(
        format!("{} {}", hint.message, hint.hint.unwrap()),
        "Nothing ever tells “dye”. Did you mean “die”?"
    );
    assert_eq!((&hint.uid, hint.slot), (&listener.sentences[0].when[0].uid, Some(1)));
    let reverse = problems(&[teller, Source::Blocks(&listener)], None).remove(0);
    assert_eq!(
        (reverse.code.as_str(), reverse.fix.unwrap().replacement.as_deref()),
        ("never-heard", Some("\"dye\""))
    );

    flat.apply(hint.fix.unwrap().edits);
    assert_eq!(problems(&[Source::Blocks(&flat.read()), teller], None), []);
}

#[test]
fn keys_that_are_never_set_or_never_numbers() {
    let reader = on_start("say(self, wbget(it, \"Max HP\") + 1);");
    for (writer, expected) in [
        ("", &["never-set"][..]),
        ("wbset(world, \"Max HP\", 1);", &["never-set"]),
        ("wbset(self, \"Max HP\", \"full\");", &["type-mismatch"]),
        ("wbadd(self, \"Max HP\", 1);", &[]),
        ("wbset(self, join(\"Max \", \"HP\"), 1);", &[]),
    ] {
        assert_eq!(
            codes(&problems(&[Source::Prose(&reader), Source::Prose(&on_start(writer))], None)),
            expected,
            "{writer}"
        );
    }
    let near =
        problems(&[Source::Prose(&reader), Source::Prose(&on_start("wbset(self, \"max_hp\", 1);"))], None);
    assert_eq!(near[0].hint.as_deref(), Some("Did you mean “max_hp”?"));
}

#[test]
fn the_index_follows_scripts_as_they_come_and_go() {
    let reader = Facts::new(Source::Prose(&on_start("say(self, wbget(self, \"hp\"));")), &STANDARD);
    let disabled = Facts::new(
        Source::Blocks(&script(json!([{ "disabled": true, "then": [b!("wb.wbset", "hp")] }]))),
        &STANDARD,
    );
    let scene: Facts =
        serde_json::from_str(&serde_json::to_string(&Facts::given("key", ["hp", "speed"])).unwrap()).unwrap();
    let mut index: Index = [&reader, &disabled, &scene].into_iter().collect();
    assert_eq!((index.problems(&reader, &STANDARD, None).len(), index.names().len()), (0, 2));
    index.remove(&scene);
    assert_eq!((index.problems(&reader, &STANDARD, None).len(), index.names().len()), (1, 1));
    assert!(disabled.mentions("key", "hp"));
}

#[test]
fn calls_are_held_against_the_host() {
    let file = r#"{ "functions": ["say", { "name": "count", "parameters": ["pawns"] }], "events": ["landed"], "messages": ["go"],
        "constants": ["Pawns.Red"] }"#;
    let host = Host::parse(file).unwrap();
    let check = |events, then| {
        let text = sentence(events, "true", then) + "function own() {}";
        problems(&[Source::Prose(&text)], Some(&host))
            .into_iter()
            .map(|found| found.message)
            .collect::<Vec<_>>()
    };
    assert_eq!(check("landed(), told(\"go\")", "say(count(Pawns.Red), round(1)); own();"), [""; 0]);
    assert_eq!(check("landed()", "count(Pawns.Rde);"), ["The game has no constant called “Pawns.Rde”."]);
    assert_eq!(check("landed()", "count();"), ["“count” takes 1 value, but gets 0."]);
    assert_eq!(
        check("say()", "jump();"),
        ["The game has no function called “jump”.", "The game has no event called “say”."]
    );
    let hidden = host.unsupported(&STANDARD);
    assert!(
        hidden.contains(&"movement.move".into())
            && !hidden.contains(&"text.say".into())
            && !hidden.contains(&"math.add".into())
    );
    assert_eq!(
        codes(&problems(&[Source::Prose("wbsett(self, 1, 2); hasPathToExit();")], None)),
        ["unknown-call"]
    );
}

#[test]
fn renaming_reaches_every_key_and_nothing_else() {
    let registry = with_blocks(json!({
        "drain": { "name": "Drain", "content": [{ "type": "STRING", "id": 1, "holds": "key" }], "output": "drain($1, $1)" },
    }));
    let file = |key: &str| {
        let code = format!("drain({}); log(\"lives\") // lives", json!(key));
        let file = json!({
            "sentences": [
                { "when": [b!("events.told", "lives")], "then": [b!("wb.wbset", key, "lives"), b!("text.say", "lives"), b!("wb.worldset", "lives")] },
                { "disabled": true, "then": [b!("game.drain", key), b!("functions.code", code), b!("gone.block", b!("wb.wbget", key))] },
            ],
            "loose": [b!("wb.otherget", b!("text.text", key))],
        });
        Script::parse(&file.to_string()).unwrap()
    };
    let mut flat = stored(&file("lives"));
    let before = flat.read();
    let uses = Source::Blocks(&before).find_uses(&registry, "key", "lives");
    assert_eq!((uses.len(), uses[0].excerpt.as_str(), uses[0].sets), (5, "Set lives to lives", true));
    let Renamed::Edits(edits) = Source::Blocks(&before).rename(&registry, "key", "lives", "h\"p") else {
        panic!()
    };
    flat.apply(edits);
    assert_eq!(without_uids(flat.read()), file("h\"p"));
    assert_eq!(Source::Blocks(&before).rename(&registry, "message", "other", "x"), Renamed::Unchanged);
}

#[test]
fn renaming_in_text_keeps_the_authors_layout() {
    let text = |name| {
        format!(
            "sentence  S:{{events:told(\"{name}\");\r\n then:{{ say(self,\"hit\"); tell( it , \"{name}\" ); }} }} // hit"
        )
    };
    assert_eq!(
        Source::Prose(&text("hit")).rename(&STANDARD, "message", "hit", "é"),
        Renamed::Text(text("é"))
    );
}

#[test]
fn blocks_are_found_as_they_read_and_signs_as_they_are_typed() {
    let lives = b!("wb.wbget", "lives");
    let script = script(json!([{
        "when": [b!("logic.less", lives, 1), b!("logic.at_most", b!("math.multiply", 2, 3), 7)],
        "then": [b!("audio.play_sound", "sfx7"), b!("objects.hide")],
    }]));
    let sounds = vec![Entry { id: "sfx7".into(), name: "Big Bang".into() }];
    let data = ProjectData { sounds, ..ProjectData::default() };
    for (query, expected) in [
        ("< 1", "Get lives < 1"),
        ("lives<1", "Get lives < 1"),
        ("lives", "Get lives"),
        ("<= 7", "2 × 3 ≤ 7"),
        ("2*3", "2 × 3"),
        ("big  bang", "Play sound Big Bang"),
        ("sfx7", "Play sound Big Bang"),
        ("hide me", "Hide me"),
    ] {
        let found = Source::Blocks(&script).find_text(&STANDARD, Some(&data), query);
        assert_eq!(found.iter().map(|it| &it.excerpt).collect::<Vec<_>>(), [expected], "{query}");
    }
    assert_eq!(Source::Prose("if (hp<=1) a();").find_text(&STANDARD, None, "hp ≤ 1").len(), 1);
}

#[test]
fn text_is_found_in_labels_values_notes_and_lines() {
    let script = stored(&script(
        json!([{ "note": "Open the DOOR", "then": [b!("events.tell", "door", "open"), b!("logic.wait")] }]),
    ))
    .read();
    let excerpts = |source: Source, query| {
        source.find_text(&STANDARD, None, query).into_iter().map(|it| it.excerpt).collect::<Vec<_>>()
    };
    assert_eq!(excerpts(Source::Blocks(&script), "Door"), ["Open the DOOR", "Tell door open"]);
    assert_eq!(excerpts(Source::Blocks(&script), "wait 1"), ["Wait 1 seconds"]);
    assert_eq!(excerpts(Source::Prose("a();\n\tDoor();\r\n"), "door"), ["Door();"]);
}

#[test]
fn a_page_is_renamed_where_it_is_compared_too() {
    let text =
        |page: &str| on_start(&format!("if (page() != \"{page}\") set_page(\"{page}\"); say(self, \"a\");"));
    assert_eq!(Source::Prose(&text("a")).rename(&STANDARD, "page", "a", "A"), Renamed::Text(text("A")));
}

#[test]
fn a_rename_is_replayed_only_on_the_uses_that_it_made() {
    let old = "wbset(self, \"hp\", 3);\nwbadd(self, \"hp\", 1);";
    for (edited, wanted, is_complete) in [
        ("wbset(self, @, 4); // é\nwbadd(self, @, 1);", "wbset(self, #, 4); // é\nwbadd(self, #, 1);", true),
        ("wbadd(self, @, 1); wbset(self, @, 3);", "wbadd(self, #, 1); wbset(self, #, 3);", true),
        (
            "wbset(self, @, 9); wbset(self, @, 3); wbadd(self, @, 1); wbadd(it, @, 1);",
            "wbset(self, @, 9); wbset(self, #, 3); wbadd(self, #, 1); wbadd(it, @, 1);",
            true,
        ),
        ("say(self, @);\nwbadd(self, @, 1);", "say(self, @);\nwbadd(self, #, 1);", false),
        ("wbset(self, \"own\", 3", "wbset(self, \"own\", 3", false),
    ] {
        let spelt = |text: &str| text.replace('@', "\"hp\"").replace('#', "\"lives\"");
        let replayed = replay_rename(old, &old.replace("hp", "lives"), &spelt(edited));
        assert_eq!((replayed.text, replayed.is_complete), (spelt(wanted), is_complete));
    }
}

fn problems_in(texts: &[&str]) -> Vec<Diagnostic> {
    problems(&texts.iter().map(|text| Source::Prose(text)).collect::<Vec<_>>(), None)
}

#[test]
fn words_that_differ_only_in_letter_case_are_fixed_in_one_click() {
    let asks = |word| script(json!([{ "when": [b!("logic.equal", b!("wb.wbget", "door"), word)] }]));
    let (mut flat, writer) = (stored(&asks("Open")), on_start("wbset(self, \"door\", \"open\");"));
    let mut found = problems(&[Source::Blocks(&flat.read()), Source::Prose(&writer)], None);
    assert_eq!(codes(&found), ["letter-case"]);
    flat.apply(found.remove(0).fix.unwrap().edits);
    assert_eq!(without_uids(flat.read()), asks("open"));

    let both = on_start("wbset(self, \"door\", \"open\"); wbset(self, \"door\", \"Open\");");
    assert_eq!(problems(&[Source::Blocks(&asks("Open")), Source::Prose(&both)], None), []);

    let folded =
        on_start("wbset(self, \"s\", \"Yes\"); if (lower_case(wbget(self, \"s\")) == \"yes\") hide(self);");
    assert_eq!(problems_in(&[&folded]), []);

    let (odd, usual) = (on_start("wbadd(self, \"HP\", 1);"), on_start("wbadd(self, \"hp\", 1);"));
    let found = problems_in(&[&odd, &usual, &usual]);
    assert_eq!(codes(&found), ["letter-case"]);
    assert_eq!(found[0].fix.as_ref().unwrap().replacement.as_deref(), Some("\"hp\""));
    assert_eq!(problems_in(&[&usual, &usual, &odd]), []);
}

#[test]
fn a_key_that_changes_by_fractions_is_hardly_ever_equal() {
    let reader = sentence("", "wbget(self, \"fuel\") == 0", "hide(self);");
    for (change, count) in [("-0.1", 1), ("-2 * delta_time()", 1), ("-1", 0), ("0.25", 0)] {
        let writer = on_start(&format!("wbadd(self, \"fuel\", {change});"));
        assert_eq!(codes(&problems_in(&[&reader, &writer])), vec!["exact-fraction"; count], "{change}");
    }
}

#[test]
fn shared_functions_are_held_against_their_calls() {
    let heal = sentence("shared called(\"heal\", \"by\")", "true", "say(self, input(\"by\"));");
    let calls = |values| problems_in(&[&on_start(&format!("shared call({values});")), &heal]);
    assert_eq!(calls("\"heal\", 1"), []);
    assert_eq!(codes(&calls("\"heal\"")), ["wrong-count"]);
    let slip = calls("\"heel\", 1");
    assert_eq!(codes(&slip), ["never-shared"]);
    assert_eq!(slip[0].fix.as_ref().unwrap().replacement.as_deref(), Some("\"heal\""));
    assert_eq!(problems_in(&[&heal]), []);
    assert_eq!(codes(&problems_in(&[&heal, &heal])), ["shared-twice"]);
}

#[test]
fn a_standard_call_with_another_number_of_values_than_its_block_gives() {
    assert_eq!(codes(&problems_in(&[&on_start("move(self, \"left\");")])), ["wrong-count"]);
    assert_eq!(problems_in(&[&on_start("move(self, \"left\", 1); own(1, 2);")]), []);
}

#[test]
fn an_event_may_leave_out_the_values_that_it_only_reads() {
    let host =
        Host::parse(r#"{ "events": [{ "name": "landed", "parameters": ["side", "speed"] }] }"#).unwrap();
    for (event, count) in [("landed()", 0), ("landed(1)", 0), ("landed(1, 2)", 0), ("landed(1, 2, 3)", 1)] {
        let text = sentence(event, "event_value(2) > 1", "remove(self);");
        assert_eq!(codes(&problems(&[Source::Prose(&text)], Some(&host))), vec!["wrong-count"; count]);
    }
}

#[test]
fn renaming_reaches_into_rows_and_the_calls_for_lists() {
    let file = |key| {
        let each = b!("control.for_each", "item", b!("wb.wbget", key));
        script(json!([{ "then": [holding(each, 3, json!([b!("lists.add", key, "bag")]))] }]))
    };
    let mut flat = stored(&file("bag"));
    let Renamed::Edits(edits) = Source::Blocks(&flat.read()).rename(&STANDARD, "key", "bag", "sack") else {
        panic!()
    };
    flat.apply(edits);
    assert_eq!(without_uids(flat.read()), file("sack"));
}
