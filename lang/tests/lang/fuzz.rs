//! Mangles good files. Nothing may panic, and whatever is still accepted must keep every promise.

use std::sync::Arc;

use proptest::prelude::*;
use prose_lang::*;

use crate::generate::Random;
use crate::support::*;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "{", "}", "(", ")", "[", "]", ";", ":", ",", ".", "\"", "\\", "\n", "\n\n", "\r", " ", "é", "😀", "\0", "\u{FEFF}", "-", "!", "=", "+",
    "$1", "$0", "1e999", "0", "null", "true", "\"\"", "// c\n", "// c\n\n", "/* c */", "/* c\n */", "/*", "\\ud800", "->", "sentence S:", "function f()",
    "when:", "then:", "events:", "otherwise;", "page: p;", "if (a)", "else", "for (;;)", "while (a)", "return", "var a = 1;", "f();", "\"uid\": \"u\",",
    "for (var x in a)", "[1]", "{\"k\": 1}", "a[1] = 2;", "shared", "in", "\"rows\": {},",
];

fn mangle(text: &str, random: &mut Random) -> String {
    let mut text = text.to_owned();
    for _ in 0..=random.below(3) {
        let mut spot = || text.floor_char_boundary(random.below(text.len() + 1));
        let (at, other) = (spot(), spot());
        let seam = text[at..].find(['\n', ' ', ';', '{']).map_or(at, |offset| at + offset + 1);
        let end = text.ceil_char_boundary(at + random.below(12));
        match random.below(6) {
            0 => text.replace_range(at..end, ""),
            1 => text.replace_range(at..end, random.pick(PIECES)),
            2 => text.insert_str(other, &String::from(&text[at..end])),
            _ => text.insert_str(seam, random.pick(PIECES)),
        }
    }
    text
}

fn check(path: &str, text: &str, registry: &Registry) {
    let checked = check_file(path, text.as_bytes(), registry);
    for span in checked.diagnostics.iter().filter_map(|found| found.span) {
        assert!(checked.text.get(span.range()).is_some(), "{span:?} in {text:?}");
    }
    if let Some(prose) = checked.prose {
        assert_eq!(load(&prose).diagnostics, [], "{text:?}");
    }
}

fn check_prose(text: &str) {
    check("a.prose", text, &STANDARD);
    let Ok(formatted) = Source::Prose(text).format() else { return };
    assert_eq!(Source::Prose(&formatted).format().as_ref(), Ok(&formatted), "{text:?}");
    let compiled = prose(&decompile(text, &STANDARD).unwrap());
    assert_eq!(prose(&decompile(&compiled, &STANDARD).unwrap()), compiled, "{text:?}");
    let comments = |text: &str| text.matches("/ c").count() + text.matches("* c").count();
    assert!(
        comments(&formatted) == comments(&compiled) && comments(&formatted) >= comments(text),
        "{text:?}"
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn mangled_prose(seed: u64) {
        let mut random = Random(seed);
        let text = prose(&random.script(&STANDARD));
        (0..4).for_each(|_| check_prose(&mangle(&text, &mut random)));
    }

    #[test]
    fn mangled_handwriting(seed: u64) {
        let mut random = Random(seed);
        let text = random.handwriting();
        (0..4).for_each(|_| check_prose(&mangle(&text, &mut random)));
    }

    #[test]
    fn token_soup(seed: u64) {
        let mut random = Random(seed);
        for _ in 0..30 {
            check_prose(&(0..random.below(9)).map(|_| random.pick(PIECES)).collect::<Vec<_>>().join(" "));
        }
    }

    #[test]
    fn mangled_stuck_rules(seed: u64) {
        let text = mangle("R > 2; // few\n\nG <= B ! G -> [G];\n", &mut Random(seed));
        check("a.stuck", &text, &STANDARD);
        if let Ok(formatted) = Source::Stuck(&text).format() {
            prop_assert_eq!(Source::Stuck(&formatted).format(), Ok(formatted));
        }
    }

    #[test]
    fn mangled_scripts(seed: u64) {
        let mut random = Random(seed);
        let text = random.script(&STANDARD).to_json();
        (0..4).for_each(|_| check("a.json", &mangle(&text, &mut random), &STANDARD));
    }

    #[test]
    fn mangled_registry_files(seed: u64) {
        let mut random = Random(seed);
        let text = mangle(&STANDARD_FILES[random.below(STANDARD_FILES.len())], &mut random);
        check("a.json", &text, &STANDARD);
        if let Ok(category) = Category::parse(&text) {
            let registry = Registry::new([STANDARD.categories(), &[Arc::new(category)]].concat());
            let draft = compile(&random.script(&STANDARD), &registry, None).prose;
            prop_assert_eq!(syntax::parse(&draft).diagnostics, []);
            prop_assert!(decompile(&draft, &registry).is_ok());
        }
    }
}
