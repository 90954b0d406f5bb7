//! Random Prose without errors, as a person might write it, with every kind of statement and expression.

use crate::generate::Random;
use crate::support::sentence;

#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "a", "b", "self", "it", "world", "Pawns.Red", "0", "-1.5", "true", "\"\"", "\"a, b\"", "\" 7\"", "[]", "{}",
    "[1, \"x\"]", "[\"1\"]", "time()", "object(\"door\")", "wbget(self, \"hp\")",
];
const OPERATORS: &[&str] = &["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "and", "or"];
/// Each `@` is an expression.
#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "-(@)", "not (@)", "(@)[@]", "[@]", "[@, @, @]", "{\"k\": @}", "{@: @, 2: @}", "twice(@)", "Game.ask(@, @)",
    "length(@)", "contains(@, @)", "sorted(@)", "wbget(@, @)", "random(@, @)", "shared call(\"f\", @)",
];
#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    "a = @;", "a += @;", "b -= @;", "a *= @;", "a /= @;", "a %= @;", "b++;", "a[@] = @;", "a[@][@] += @;",
    "say(@, @);", "twice(@);", "Game.go();", "wbappend(@, @, @);", "wbset(self, \"hp\", @);", "return;",
];
/// Each `#` is the body.
const BRANCHES: &[&str] = &[
    "if (@) #",
    "if (@) # else #",
    "if (@) # else if (@) # else #",
    "{ var c = @; # }",
    "{\n// why\nif (@) # }",
];
#[rustfmt::skip]
const LOOPS: &[&str] = &[
    "while (@) #", "for (var x in @) #", "for (var i = @; i < @; i++) #", "for (var i = 1; i <= @; i++) #",
    "for (a = @; @; a -= 2) #", "for (; @;) #",
];

impl Random {
    pub fn handwriting(&mut self) -> String {
        let function = format!(
            "// Doubles.\nfunction twice(a) {{ var b = 2; {} return b; }}\n",
            self.statements(2, false)
        );
        let sentences = self.some(2, |random| {
            let event = random.pick(&["", "clicked()", "landed(1, [2])"]);
            let then = format!("var a = []; var b = 0; {} wait(b);", random.statements(3, false));
            sentence(event, random.pick(&["true", "[1][1]", "twice(1) > 1 and Pawns.Red"]), &then)
        });
        function + &sentences.concat()
    }

    fn statements(&mut self, depth: usize, in_loop: bool) -> String {
        self.some(3, |random| random.statement(depth, in_loop)).join(" ")
    }

    fn statement(&mut self, depth: usize, in_loop: bool) -> String {
        match self.below(if depth == 0 { 2 } else { 4 }) {
            0 if in_loop => self.pick(&["break;", "continue;"]).into(),
            0 | 1 => self.filled(ACTIONS, 3, in_loop),
            2 => self.filled(BRANCHES, depth, in_loop),
            _ => self.filled(LOOPS, depth, true),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 1 } else { 4 }) {
            0 | 1 => self.pick(LEAVES).into(),
            2 => self.filled(EXPRESSIONS, depth, false),
            _ => format!(
                "({} {} {})",
                self.expression(depth - 1),
                self.pick(OPERATORS),
                self.expression(depth - 1)
            ),
        }
    }

    fn filled(&mut self, forms: &[&str], depth: usize, in_loop: bool) -> String {
        let form = self.pick(forms);
        let fill = |mark| match mark {
            '@' => self.expression(depth - 1),
            '#' if self.one_in(3) => self.statement(0, in_loop),
            '#' => format!("{{ {} }}", self.statements(depth - 1, in_loop)),
            _ => mark.into(),
        };
        form.chars().map(fill).collect()
    }
}
