use prose_lang::limits::*;
use prose_lang::syntax::parse;
use prose_lang::*;

use crate::support::*;

fn formatted(text: &str) -> String {
    let once = Source::Prose(text).format().unwrap();
    assert_eq!(Source::Prose(&once).format().unwrap(), once);
    once
}

#[test]
fn operators_bind_as_documented() {
    assert_eq!(formatted("a || b && c == d < e + f * -g;"), "(a or (b and (c == (d < (e + (f * -g))))));\n");
    assert_eq!(
        formatted("1 - 2 - -3; !a == b; !(a == b);"),
        "((1 - 2) - -3);\n(not a == b);\nnot (a == b);\n"
    );
}

#[test]
fn literals_print_in_their_shortest_exact_form() {
    assert_eq!(
        formatted("f(1.50, .1, 1E3, 0.30000000000000004, 1e21, 1e-7, -0.0);"),
        "f(1.5, 0.1, 1000, 0.30000000000000004, 1e21, 1e-7, -0);\n"
    );
    assert_eq!(formatted("f(\"\\u00e9\\ud83d\\ude00\\/\t\\n\");"), "f(\"é😀/\\t\\n\");\n");
}

#[test]
fn the_whole_grammar_formats_with_its_comments() {
    insta::assert_snapshot!(formatted(
        "/* top\r\n   two */\r\n\r\n// about f\nfunction f(a,b){var n=0;while(true){n+=1;if(n>a)break;else if(b)continue;else{n--;}}\n\n\n\
         for(;;)return;for(var i=0;i<3;i++)if(i)Game.log(i,);return n; // done\n}\n\
         // note\nsentence \"a b\":{page:two;otherwise;then:{on_end;g(/* inside */1);}\n// inner\nsentence In:{events:e();}}"
    ));
}

#[test]
fn lists_tables_and_their_loop_format() {
    assert_eq!(
        formatted(
            "var a=[1,[],{\"k\":-b[1][2],},];a[1][\"k\"]++;for(var x in a)shared  call(\"f\",(-x)[1]);"
        ),
        "var a = [1, [], {\"k\": -b[1][2]}];\na[1][\"k\"] += 1;\nfor (var x in a) shared call(\"f\", (-x)[1]);\n"
    );
}

#[test]
fn no_new_word_is_taken_from_a_script() {
    let text = "function sorted(in) { return in; } function shared() {} \
        var shared = sorted(1); shared(); for (var in in [shared]) shared = in;";
    assert_eq!(load(&formatted(text)).diagnostics, []);
}

#[test]
fn the_parser_recovers_and_keeps_what_it_can() {
    let text = "sentence A: { then: { a(1 2); b() \n c(); d(; } }\nsentence B: { when: { return true; \n then: { e(); } }";
    let parsed = parse(text);
    assert_eq!(parsed.diagnostics.len(), 4, "{:?}", parsed.diagnostics);
    let lengths: Vec<_> = parsed.tree.sentences().map(|sentence| sentence.statements().count()).collect();
    assert_eq!(lengths, [2, 2]);
}

#[test]
fn a_mistake_in_a_table_is_one_error() {
    for table in ["{1 2}", "{1: {2: }, 3: {}}", "{1: 2"] {
        let parsed = parse(&sentence("", "true", &format!("var a = {table}; b();")));
        assert_eq!(codes(&parsed.diagnostics), ["syntax"], "{table}");
    }
}

#[test]
fn variables_last_to_the_end_of_their_braces() {
    let errors = |text| load(text).diagnostics.into_iter().map(|error| error.code).collect::<Vec<_>>();
    assert_eq!(errors("var a = 1; if (a) { var a = 2; var b = a; } a = 3;"), [""; 0]);
    assert_eq!(errors("if (true) { var b = 1; } b = 2;"), ["unknown-name"]);
    assert_eq!(errors("var a = 1; function f() { return a; }"), ["unknown-name"]);
    assert_eq!(errors("for (var a in [1]) log(a); log(a);"), ["unknown-name"]);
    assert_eq!(errors("wbget(self, \"a\")[1] = 2; self[1] = 2;"), ["misplaced"; 2]);
    assert_eq!(errors("var a = 1; var a = 2; var it = 3;"), ["name-taken"; 2]);
}

#[test]
fn each_kind_of_nesting_works_at_its_limit_and_is_refused_past_it() {
    let nest =
        |open: &str, inner: &str, close: &str, levels| open.repeat(levels) + inner + &close.repeat(levels);
    let kinds: [(usize, &dyn Fn(usize) -> String); 10] = [
        (MAX_EXPRESSION_DEPTH - 1, &|levels| nest("f(", "1", ")", levels) + ";"),
        (MAX_EXPRESSION_DEPTH - 1, &|levels| nest("(1 + ", "1", ")", levels) + ";"),
        (MAX_EXPRESSION_DEPTH - 1, &|levels| nest("", "1", " + 1", levels) + ";"),
        (MAX_EXPRESSION_DEPTH - 1, &|levels| nest("!", "1", "", levels) + ";"),
        (MAX_STATEMENT_DEPTH, &|levels| nest("while (1) {", "", "}", levels)),
        (MAX_EXPRESSION_DEPTH - 1, &|levels| nest("[", "1", "]", levels) + ";"),
        (MAX_EXPRESSION_DEPTH - 1, &|levels| format!("a = {};", nest("{1: ", "1", "}", levels))),
        (MAX_EXPRESSION_DEPTH - 1, &|levels| nest("", "a", "[1]", levels) + ";"),
        (MAX_STATEMENT_DEPTH, &|levels| nest("for (var a in b) {", "", "}", levels)),
        (MAX_DEPTH, &|levels| nest("sentence S: {", "", "}", levels)),
    ];
    for (limit, text) in kinds {
        formatted(&text(limit));
        for levels in [limit + 1, 50_000] {
            assert_eq!(codes(&parse(&text(levels)).diagnostics), ["too-deep"], "{}", text(2));
        }
    }
    // All three at once still fit the stack of an ordinary thread, in a debug build.
    for (statement, open, close) in [
        ("if (1) {", "(1 + ", ")"),
        ("for (var i = 0; i < 1; i++) {", "[", "]"),
        ("for (var a in []) {", "self[", "]"),
    ] {
        let statements = nest(
            statement,
            &(nest(open, "1", close, MAX_EXPRESSION_DEPTH - 1) + ";"),
            "}",
            MAX_STATEMENT_DEPTH,
        );
        let text = nest("sentence S: {", &format!("then: {{ {statements} }}"), "}", MAX_DEPTH - 1);
        assert!(!check_file("deep.prose", text.as_bytes(), &STANDARD).has_errors());
        let flat = stored(&decompile(&text, &STANDARD).unwrap());
        assert_eq!(apply_text(&flat.read(), &text, &flat, &STANDARD, 1), Ok(vec![]));
    }
}

#[test]
fn stuck_rules_compile_to_a_check() {
    let rules = "// Too few.\ny>=2!g->[G]; P != R;\n\n1 == Blue ! O < -1; // odd";
    let Compiled { prose, diagnostics, .. } = Source::Stuck(rules).compile(&STANDARD, None);
    assert!(diagnostics.is_empty() && load(&prose).tree.is_check());
    insta::assert_snapshot!(format!("{}\n{prose}", Source::Stuck(rules).format().unwrap()));
    assert_eq!(parse_stuck("R > ;\nX < 1;\nR -> [B];\nR > B;").diagnostics.len(), 3);
}

#[test]
fn text_with_too_many_words_is_refused_before_it_is_parsed() {
    assert_eq!(codes(&load(&";".repeat(limits::MAX_TOKENS + 1)).diagnostics), ["too-large"]);
}
