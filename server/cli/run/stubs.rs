//! The game that `prose run` pretends to be: it offers everything, and answers from `--stub`.

use std::collections::BTreeSet;
use std::str::FromStr;

use prose_lang::syntax::{Expr, ExprKind, Item, StmtKind, parse};
use prose_runtime::{Call, Host, ObjectId, Value, is_library_call};

/// `CALL=VALUE`. Without parentheses, it answers whatever the arguments are.
#[derive(Clone)]
pub(super) struct Stub {
    function: String,
    /// `None` stands for `self`.
    arguments: Option<Vec<Option<Value<'static>>>>,
    answer: Value<'static>,
}

fn expression(text: &str) -> Option<Expr> {
    let parsed = parse(&format!("({text});"));
    let [Item::Statement(statement)] = &parsed.tree.items[..] else { return None };
    let StmtKind::Expr(expr) = &statement.kind else { return None };
    parsed.diagnostics.is_empty().then(|| expr.clone())
}

fn constant(expr: &Expr) -> Option<Value<'static>> {
    match &expr.kind {
        ExprKind::Literal(literal) => Some(Value::from(literal).into_owned()),
        ExprKind::Constant(name) => Some(name.clone().into()),
        ExprKind::List(items) => items.iter().map(constant).collect::<Option<_>>().map(Value::List),
        ExprKind::Table(entries) => {
            let entry = |it: &[Expr]| Some((constant(&it[0])?.to_string().into(), constant(&it[1])?));
            entries.chunks(2).map(entry).collect::<Option<_>>().map(Value::Table)
        }
        _ => None,
    }
}

impl FromStr for Stub {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let argument = |expr: &Expr| if expr.is_name("self") { Some(None) } else { constant(expr).map(Some) };
        // Text on either side may hold an equals sign too.
        let stub = text.match_indices('=').find_map(|(at, _)| {
            let (function, arguments) = match expression(&text[..at])?.kind {
                ExprKind::Name(name) | ExprKind::Constant(name) => (name, None),
                ExprKind::Call(name, given) => {
                    (name, Some(given.iter().map(argument).collect::<Option<_>>()?))
                }
                _ => return None,
            };
            let answer = &text[at + 1..];
            let answer =
                expression(answer).as_ref().and_then(constant).unwrap_or_else(|| answer.to_owned().into());
            Some(Self { function, arguments, answer })
        });
        stub.ok_or(
            "write a call with plain values, an equals sign and its result, as in 'count(Pawns.Red)=3'",
        )
    }
}

impl Stub {
    fn fits(&self, call: &Call) -> bool {
        let is_given = |(at, wanted): (usize, &Option<Value>)| {
            call.value(at).is_ok_and(|given| given == *wanted.as_ref().unwrap_or(&call.caller().into()))
        };
        let all_given =
            |wanted: &Vec<_>| wanted.len() == call.count() && wanted.iter().enumerate().all(is_given);
        self.arguments.as_ref().is_none_or(all_given)
    }
}

pub(super) struct Stubs<'a> {
    stubs: &'a [Stub],
    functions: Vec<String>,
    unanswered: BTreeSet<u32>,
    last_id: ObjectId,
    /// Whether a function with no stub at all is a fault. A verdict that rests on made-up answers would mislead.
    pub is_strict: bool,
}

impl<'a> Stubs<'a> {
    pub fn new(stubs: &'a [Stub], last_id: ObjectId) -> Self {
        Self { stubs, functions: Vec::new(), unanswered: BTreeSet::new(), last_id, is_strict: false }
    }

    pub fn unanswered(&self) -> impl Iterator<Item = String> {
        let names = self.unanswered.iter().map(|function| &self.functions[*function as usize]);
        names.map(|name| format!("a call to the game's “{name}” had no --stub, so it did nothing and gave 0"))
    }
}

impl Host for Stubs<'_> {
    fn function(&mut self, name: &str) -> Option<u32> {
        if is_library_call(name) && self.stubs.iter().all(|stub| stub.function != name) {
            return None;
        }
        let known = self.functions.iter().position(|known| known == name).unwrap_or_else(|| {
            self.functions.push(name.into());
            self.functions.len() - 1
        });
        known.try_into().ok()
    }

    fn call(&mut self, function: u32, call: &mut Call) -> Result<Value<'_>, String> {
        let name = &self.functions[function as usize];
        let mut own = self.stubs.iter().filter(|stub| stub.function == *name).peekable();
        if self.is_strict && own.peek().is_none() {
            return Err(format!(
                "“{name}” belongs to the game. Say what it gives, with --stub '{name}(...)=VALUE'."
            ));
        }
        let fitting = own.filter(|stub| stub.fits(call));
        Ok(fitting
            .max_by_key(|stub| stub.arguments.is_some())
            .map(|stub| stub.answer.clone())
            .unwrap_or_else(|| {
                self.unanswered.insert(function);
                Value::ZERO
            }))
    }

    fn has_event(&mut self, _name: &str) -> bool {
        true
    }

    fn spawn(&mut self, _prefab: &str, _creator: Option<ObjectId>) -> Result<ObjectId, String> {
        self.last_id += 1;
        Ok(self.last_id)
    }
}
