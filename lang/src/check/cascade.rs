//! Finds two sentences on one event where the first makes the second true, as when a dialogue skips a line.

use super::Report;
use crate::syntax::*;
use crate::{Diagnostic, Value};

/// The advice that has a fix, because the sentence is straight under the other or its chain.
pub(crate) const MAKE_IT_OTHERWISE: &str = "Make this one an “otherwise”, so that only one of them happens.";

/// How many of the sentences above are held against one.
const MOST_COMPARED: usize = 32;

/// A condition on one key: that it equals a value, or without one, that it is true.
struct Test<'a> {
    /// The object and the key.
    place: &'a [Expr],
    value: Option<&'a Value>,
    is_negated: bool,
}

/// A sentence that fires while a key has one value, and gives it another.
struct Step<'a> {
    sentence: &'a Sentence,
    /// The position of the first sentence of its chain.
    chain: usize,
    place: &'a [Expr],
    before: Value,
    after: Value,
}

pub(super) fn check<'a>(siblings: impl Iterator<Item = &'a Sentence>, report: &mut Report) {
    let (mut steps, mut chain) = (Vec::<Step>::new(), 0);
    for (at, sentence) in siblings.enumerate() {
        let above = chain;
        chain = if sentence.otherwise { chain } else { at };
        if sentence.events.is_empty() {
            continue;
        }
        let tests = tests(sentence);
        let leads_here = |step: &&Step| {
            let is_turned = |test: &Test| {
                same(test.place, step.place) && test.holds(&step.after) && !test.holds(&step.before)
            };
            step.chain != chain
                && step.sentence.page == sentence.page
                && tests.iter().any(is_turned)
                && step.sentence.events.iter().any(|event| sentence.events.iter().any(|own| own.same(event)))
        };
        if let Some(step) = steps.iter().rev().take(MOST_COMPARED).find(leads_here) {
            let message = "A sentence above makes this one true, so both happen for one event.";
            let advice = if step.chain == above {
                MAKE_IT_OTHERWISE
            } else {
                "Move this sentence above the other one."
            };
            report.add(sentence.at(), Diagnostic::hint("cascade", message).advise(advice));
        }
        steps.extend(tests.iter().filter_map(|test| {
            let (place, before) = (test.place, test.example()?);
            Some(Step { sentence, chain, place, after: written(sentence, place, &before)?, before })
        }));
    }
}

fn same(these: &[Expr], those: &[Expr]) -> bool {
    these.iter().zip(those).all(|(a, b)| a.same(b))
}

fn tests(sentence: &Sentence) -> Vec<Test<'_>> {
    let Some([.., Stmt { kind: StmtKind::Return(Some(condition)), .. }]) = sentence.when.as_deref() else {
        return Vec::new();
    };
    condition.conjuncts().into_iter().take(MOST_COMPARED).filter_map(Test::of).collect()
}

impl<'a> Test<'a> {
    fn of(condition: &'a Expr) -> Option<Self> {
        match &condition.kind {
            ExprKind::Call(name, place) if name == "wbget" => {
                Some(Self { place, value: None, is_negated: false })
            }
            ExprKind::Unary(UnaryOp::Not, inner) => {
                Self::of(inner).map(|it| Self { is_negated: !it.is_negated, ..it })
            }
            ExprKind::Binary(BinaryOp::Equal, sides) => {
                let [left, right] = &**sides;
                let (read, value) = if left.as_literal().is_some() { (right, left) } else { (left, right) };
                let ("wbget", place) = read.as_call()? else { return None };
                Some(Self { place, value: Some(value.as_literal()?), is_negated: false })
            }
            _ => None,
        }
    }

    fn holds(&self, held: &Value) -> bool {
        self.value.map_or(held.is_true(), |value| value == held) != self.is_negated
    }

    /// A value for which it holds.
    fn example(&self) -> Option<Value> {
        match self.value {
            Some(value) => (!self.is_negated).then(|| value.clone()),
            None => Some((!self.is_negated).into()),
        }
    }
}

/// What a sentence has written to a key by the time that it ends or waits.
fn written(sentence: &Sentence, place: &[Expr], before: &Value) -> Option<Value> {
    let calls = sentence.then.iter().flatten().filter_map(|statement| match &statement.kind {
        StmtKind::Expr(expr) => expr.as_call(),
        _ => None,
    });
    let writes =
        calls.take_while(|(name, _)| *name != "wait").filter(|(name, _)| matches!(*name, "wbset" | "wbadd"));
    match writes.filter(|(_, arguments)| same(arguments, place)).last()? {
        ("wbset", [.., value]) => value.as_literal().cloned(),
        (_, arguments) => Some((before.to_number()? + arguments.last()?.as_literal()?.to_number()?).into()),
    }
}
