//! Random work on lists and tables. The key "l" is mostly a list, "t" a table, and "m" holds both. Nothing holds "m"
//! twice, and loops stop adding to a long list, so none grows too fast for the reference.

use proptest::prelude::*;

use crate::generate::{Text, one_of};

/// Fills each `@` of one of the patterns with a value of the part whose letter follows it.
fn filled(patterns: &'static [&'static str], parts: Vec<(char, Text)>) -> Text {
    let choices = patterns.iter().map(|pattern| {
        let mut pieces = pattern.split('@');
        let mut all = vec![Just(pieces.next().unwrap().to_owned()).boxed()];
        for piece in pieces {
            all.push(parts.iter().find(|(letter, _)| piece.starts_with(*letter)).unwrap().1.clone());
            all.push(Just(piece[1..].to_owned()).boxed());
        }
        all.prop_map(|pieces| pieces.concat())
    });
    prop::strategy::Union::new(choices).boxed()
}

/// An object, an item, an index and a key.
fn parts() -> Vec<(char, Text)> {
    vec![
        ('o', one_of(&["self", "self", "self", "self", "wbget(self, \"pal\")", "world", "it"])),
        (
            'v',
            one_of(&[
                "0",
                "1",
                "2",
                "-0",
                "time()",
                "random(0, 3)",
                "random(0, 1.5)",
                "\"x\"",
                "\"B🇧🇷\"",
                "join(\"a\", time())",
                "self",
                "it",
                "[1, 2]",
                "{\"x\": 1}",
                "(wbget(self, \"a\") + 1)",
            ]),
        ),
        (
            'i',
            one_of(&["1", "1", "1", "1", "2", "2", "random(1, 3)", "length(wbget(self, \"l\"))", "0", "1.5"]),
        ),
        (
            'k',
            one_of(&[
                "\"x\"",
                "\"x\"",
                "\"y\"",
                "2",
                "\"2\"",
                "0.5",
                "random(1, 12)",
                "join(\"k\", time())",
                "self",
            ]),
        ),
    ]
}

/// Those, and a list and a table.
fn wholes() -> Vec<(char, Text)> {
    const LISTS: &[&str] = &[r#"wbget(self, "l")"#, r#"wbget(@o, "l")"#, "[@v, @v, @v]", "[3, 1, 2]"];
    const MADE: &[&str] = &[
        "@l",
        "@l",
        "@l",
        "@l",
        "@l",
        "@l",
        "[]",
        "appended(@l, @v)",
        "inserted(@l, @i, @v)",
        "replaced(@l, @i, @v)",
        "without(@l, @i)",
        "sorted(@l)",
        "reversed(@l)",
        "shuffled(@l)",
        "part_of(@l, @i, 3)",
        "keys_of(@t)",
        "keys_of(@l)",
        r#"split_text(@v, "")"#,
        r#"split_text(join_items(@l, "-"), "-")"#,
        r#"part_of(objects_of("p"), 2, 4)"#,
        r#"shared call("grow", @l)"#,
    ];
    const TABLES: &[&str] = &[
        r#"wbget(self, "t")"#,
        r#"wbget(@o, "t")"#,
        r#"{"y": @v, "x": 1}"#,
        r#"{"x": 1, "y": 1}"#,
        r#"replaced(wbget(self, "t"), @k, @v)"#,
        r#"without(wbget(self, "t"), @k)"#,
    ];
    let with = |list| [parts(), vec![('l', list), ('t', filled(TABLES, parts()))]].concat();
    with(filled(MADE, with(filled(LISTS, parts()))))
}

pub fn test() -> Text {
    const TESTS: &[&str] = &[
        "@l",
        "@t",
        "(@l == @l)",
        "(@t != @t)",
        "contains(@l, @v)",
        "contains(@t, @k)",
        "(length(@l) > 2)",
        "(@l[@i] == @v)",
        "(@t[@k] < 2)",
        r#"(wbget(self, "l") == wbget(world, "l"))"#,
    ];
    filled(TESTS, wholes())
}

pub fn action() -> Text {
    const STEPS: &[&str] = &[
        "log(x);",
        "wait(0);",
        "wait(0); log(x);",
        "if (x == @v) break;",
        "if (x == @v) continue; else log(x);",
        r#"if (length(wbget(self, "l")) < 9) wbappend(self, "l", @v);"#,
        r#"wbremove(self, "l", 1);"#,
        r#"wbremove(self, "t", x);"#,
        r#"wbreplace(self, "l", 1, @v);"#,
        "if (chance(10)) litter();",
        "for (var y in [1, 2]) { wait(0); log(x, y); }",
    ];
    const ACTIONS: &[&str] = &[
        r#"wbappend(@o, "l", @v);"#,
        r#"wbappend(self, join("l", ""), @v);"#,
        r#"wbinsert(@o, "l", @i, @v);"#,
        r#"wbreplace(@o, "l", @i, @v);"#,
        r#"wbremove(@o, "l", @i);"#,
        r#"wbremove_value(@o, "l", @v);"#,
        r#"wbreplace(@o, "t", @k, @v);"#,
        r#"wbremove(@o, "t", @k);"#,
        r#"wbremove_value(@o, "t", @v);"#,
        r#"for (var n = 0; n < 11; n++) wbreplace(self, "t", random(1, 12), n);"#,
        r#"wbset(@o, "l", part_of(@l, 1, 9));"#,
        r#"wbset(@o, "l", wbget(@o, "l"));"#,
        r#"wbset(@o, "t", @t);"#,
        r#"wbset(@o, "m", [@l, @t]);"#,
        r#"tell(@o, "m", @l);"#,
        r#"tell(@o, "n", wbget(self, "m"));"#,
        "log(@l, @t);",
        "log(index_of(@l, @v), index_of(@t, @v), length(@t));",
        "log(pick_from(@l));",
        "log(upper_case(@l[@i]), letter_of(@v, @i));",
        "if (chance(10)) litter();",
        "for (var x in @l) { @s @s }",
        r#"for (var x in wbget(self, "l")) { @s @s }"#,
        "for (var x in @t) { @s @s }",
        r#"{ var old = wbget(self, "l"); wbappend(self, "l", @v); wait(0); log(old, appended(old, 7), old); }"#,
        r#"{ var old = wbget(self, "t"); wbremove(self, "t", @k); wbreplace(self, "t", @k, @v); litter(); log(old); }"#,
        "{ var a = @l; var b = a; a[@i] = @v; b[@i] = @v; log(a, b, a == b); }",
        "{ var a = [@l, @t]; var b = a; a[2][@k] += 1; wait(0); a[1][@i] = b; log(a, b); }",
        r#"{ var m = wbget(self, "m"); m[2][@k] = @v; m[1][@i] = 5; wbset(@o, "m", m); }"#,
        "{ var a = [1, 2, 3]; while (a) { log(a); a = without(a, 1); } }",
    ];
    filled(ACTIONS, [wholes(), vec![('s', filled(STEPS, parts()))]].concat())
}
