//! Random scripts. Most sentences are of the kinds that have fast paths, with a few of everything else mixed in.

use proptest::prelude::*;
use proptest::sample::select;

use crate::generate_lists as lists;

pub type Text = BoxedStrategy<String>;

pub fn one_of(choices: &'static [&'static str]) -> Text {
    select(choices).prop_map(String::from).boxed()
}

fn key() -> Text {
    one_of(&["\"a\"", "\"b\"", "\"c\"", "\"d\""])
}

/// With `wild`, it may be anything. Without, it only reads the object's own whiteboard and the world's.
fn value(wild: u32) -> Text {
    let leaf = prop_oneof![
        30 => key().prop_map(|key| format!("wbget(self, {key})")),
        5 => key().prop_map(|key| format!("wbget(world, {key})")),
        25 => one_of(&["0", "1", "2", "3", "-1", "0.5", "5", "time()", "delta_time()"]),
        2 => one_of(&["true", "false", "\"\"", "\"x\"", "1e308"]),
        wild * 4 => key().prop_map(|key| format!("wbget(wbget(self, \"pal\"), {key})")),
        wild * 8 => one_of(&["random(0, 3)", "random(0.1, 0.4)", "it", "self", "creator", "message_value()", "wbget(it, \"a\")", "count_of(\"p\")",
            "join(\"t\", time())", "poke(2)", "page()", "wbget(self, join(\"\", \"b\"))"]),
    ];
    leaf.prop_recursive(2, 5, 2, |inner| {
        prop_oneof![
            6 => (inner.clone(), one_of(&["+", "+", "-", "*", "/", "%"]), inner.clone()).prop_map(|(a, op, b)| format!("({a} {op} {b})")),
            1 => (one_of(&["min", "max", "round"]), inner.clone(), inner.clone()).prop_map(|(f, a, b)| format!("{f}({a}, {b})")),
            1 => (one_of(&["-", "abs", "floor", "sqrt"]), inner).prop_map(|(f, a)| format!("{f}({a})")),
        ]
    })
    .boxed()
}

fn test(wild: u32) -> Text {
    let leaf = prop_oneof![
        12 => (value(wild), one_of(&["<", "<=", ">", ">=", "==", "!="]), value(wild)).prop_map(|(a, op, b)| format!("({a} {op} {b})")),
        2 => value(wild),
        8 => key().prop_map(|key| format!("((wbget(self, {key}) + time() * 4) % 3 < 2)")),
        wild * 2 => one_of(&["chance(50)", "finds(3)", "finds(random(0, 9))"]),
        wild * 3 => lists::test(),
    ];
    leaf.prop_recursive(2, 3, 2, |inner| {
        prop_oneof![
            3 => (inner.clone(), one_of(&["and", "or"]), inner.clone()).prop_map(|(a, op, b)| format!("({a} {op} {b})")),
            1 => inner.prop_map(|a| format!("(not {a})")),
        ]
    })
    .boxed()
}

fn action(wild: u32) -> Text {
    let write = |object: Text| {
        (one_of(&["wbset", "wbadd"]), object, key(), value(wild))
            .prop_map(|(f, o, k, v)| format!("{f}({o}, {k}, {v});"))
    };
    prop_oneof![
        10 => write(one_of(&["self"])),
        6 => (one_of(&["on_start;", "on_update;", "on_end;"]), write(one_of(&["self"]))).prop_map(|(timing, write)| timing + &write),
        wild * 4 => write(one_of(&["world", "it", "wbget(self, \"pal\")"])),
        wild * 16 => lists::action(),
        wild * 3 => value(wild).prop_map(|value| format!("log({value});")),
        wild * 8 => one_of(&["wait(0);", "wait(0.5);", "tell(self, \"m\", time());", "tell(wbget(self, \"pal\"), \"n\", 2);",
            "if (chance(2)) tell_all(\"n\", self);", "if (chance(2)) tell_every(\"p\", \"m\");", "set_page(\"one\");", "set_page(\"\");",
            "if (chance(15)) remove(self);", "if (chance(15)) remove(wbget(self, \"pal\"));", "if (chance(10)) spawn(\"p\");",
            "if (chance(15)) { remove(self); litter(); tell(wbget(world, \"pal\"), \"n\"); }", "log(wbget(it, \"b\"), wbget(it, \"l\"));",
            "poke(1);", "wbset(wbget(self, \"pal\"), join(\"\", \"a\"), 1);", "if (chance(30)) return;", "for (var j = 0; j <= 2; j += 1) wbadd(self, j, wbget(self, j + 1) + j);", "for (var j = 1; j < 3; j++) wbset(it, j, j % 2);",
            "for (var i = 0; i < 2; i++) { var t = join(i, it); wait(0); log(t, message_value()); }"]),
    ]
    .boxed()
}

/// Its parts, with the text of those under it.
fn sentence(subs: BoxedStrategy<Vec<String>>) -> Text {
    let events = one_of(&[
        "started()",
        "told(\"m\")",
        "told(\"n\"), told(\"m\")",
        "every(0.5)",
        "started(), every(random(0, 1))",
    ]);
    let flavours = [(0, 0), (0, 1), (1, 1)].map(|(when, then)| {
        (prop::collection::vec(test(when), 0..3), prop::collection::vec(action(then), 0..4)).boxed()
    });
    let [plain, sifted, wild] = flavours;
    // One object's THEN turns another's WHEN true, so sifting them all beforehand would be wrong.
    let spread = one_of(&[
        r#"wbadd(wbget(self, "pal"), "c", 2);"#,
        r#"wbadd(world, "c", 1);"#,
        "poke(2);",
        r#"wbset(wbget(self, "pal"), join("", "c"), 4);"#,
    ]);
    let catching =
        spread.prop_map(|then| (vec![r#"wbget(self, "c") + wbget(world, "c") > 2"#.into()], vec![then]));
    let body = prop_oneof![6 => plain, 4 => sifted, 2 => wild, 1 => catching];
    (prop::option::weighted(0.15, events), prop::bool::weighted(0.25), prop::bool::weighted(0.1), body, subs)
        .prop_map(|(events, otherwise, paged, (when, then), subs)| {
            let when = if when.is_empty() { "true".into() } else { when.join(" and ") };
            let mut text =
                format!("when: {{ return {when}; }}\nthen: {{\n{}\n}}\n{}", then.join("\n"), subs.concat());
            if let Some(events) = events {
                text = format!("events: {events};\n{}", text.replace("on_end;", ""));
            }
            let head = [(otherwise, "otherwise; "), (paged, "page: one; ")]
                .map(|(is, text)| if is { text } else { "" });
            format!("sentence S: {{ {}{text}}}\n", head.concat())
        })
        .boxed()
}

/// The reference looks for its function first, and for its shared one last.
fn with_functions(sentences: Vec<String>) -> String {
    let poke = "function poke(n) { wbadd(wbget(self, \"pal\"), \"c\", n); return n; }\n";
    let grow = r#"sentence Grow: { events: shared called("grow", "list"); then: { return appended(input("list"), 8); } }"#;
    poke.to_owned() + &sentences.concat() + grow
}

pub fn script() -> impl Strategy<Value = String> {
    let under =
        |sentence: Text| prop_oneof![2 => Just(vec![]), 1 => prop::collection::vec(sentence, 1..3)].boxed();
    let top = sentence(under(sentence(under(sentence(Just(vec![]).boxed())))));
    prop::collection::vec(top, 1..6).prop_map(with_functions)
}

pub fn script_of_lists() -> impl Strategy<Value = String> {
    let events = one_of(&["", "", "", "events: started();", r#"events: told("m"), told("n");"#]);
    let when = prop_oneof![3 => one_of(&["true"]), 1 => lists::test()];
    let then = prop::collection::vec(prop_oneof![9 => lists::action(), 1 => action(1)], 1..4);
    let sentence = (events, when, then).prop_map(|(events, when, then)| {
        let then = then.join("\n").replace("on_end;", "");
        format!("sentence S: {{ {events} when: {{ return {when}; }} then: {{\n{then}\n}} }}\n")
    });
    prop::collection::vec(sentence, 2..7).prop_map(with_functions)
}
