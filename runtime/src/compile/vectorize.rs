//! Finds the sentences that can run for many objects at once. See [`crate::vectorized`] for when that is safe.

use prose_lang::syntax::{self, BinaryOp, Expr, ExprKind, Stmt, StmtKind, UnaryOp};

use super::Compiler;
use super::condition::slack;
use super::expression::arithmetic;
use crate::math::{Binary, Unary};
use crate::vectorized::{Action, MAX_HEIGHT, Term, Test, Vectorized};
use crate::vm::{Builtin, Op};

/// A statement of a THEN, with its phases and the start of its code.
pub type Placed<'a> = (&'a Stmt, u8, u32);

/// What some code may write to the whiteboards of other objects, `world` included.
#[derive(Default)]
pub struct Writes {
    columns: Vec<u32>,
    anything: bool,
    calls: bool,
}

impl Writes {
    pub fn of<'a>(code: impl IntoIterator<Item = &'a Op>) -> Self {
        let mut writes = Self::default();
        for op in code {
            match op {
                Op::Set { column, .. } | Op::AddTo { column, .. } | Op::ChangeOn { column, .. } => {
                    writes.columns.push(*column)
                }
                // A shared function is not known yet, so its call is still missing.
                Op::SetKey { .. }
                | Op::Builtin { builtin: Builtin::Add | Builtin::Change(_), .. }
                | Op::Missing { .. } => writes.anything = true,
                Op::Call { .. } => writes.calls = true,
                _ => {}
            }
        }
        writes.columns.sort_unstable();
        writes.columns.dedup();
        writes
    }

    fn disturb(&self, test: &Test) -> bool {
        self.anything || self.columns.iter().any(|column| test.reads(*column))
    }
}

impl<'a> Compiler<'a> {
    /// The best that a sentence allows, taken by itself.
    pub(super) fn vectorize(&mut self, source: &'a syntax::Sentence, then: &[Placed<'a>]) -> Vectorized {
        let first = source.when.iter().flatten().find(|statement| !statement.is_comment());
        let conditions = match first.map(|statement| &statement.kind) {
            _ if !source.events.is_empty() => return Vectorized::None,
            Some(StmtKind::Return(Some(answer))) => answer.conjuncts(),
            Some(_) => return Vectorized::None,
            None => Vec::new(),
        };
        let tests: Vec<_> =
            conditions.iter().map_while(|condition| self.test(condition, MAX_HEIGHT)).collect();
        let then = then
            .iter()
            .filter(|(each, ..)| !matches!(each.kind, StmtKind::Comment { .. } | StmtKind::Timing(_)));
        match then.map(|placed| self.action(*placed)).collect::<Option<_>>() {
            Some(actions) if tests.len() == conditions.len() => {
                Vectorized::SelfContained(Test::All(tests), actions)
            }
            _ => Vectorized::Sift(Test::All(tests)),
        }
    }

    /// Cuts a top-level sentence's vectorizing back to what the sentences under it, and the script's functions, allow.
    pub(super) fn settle_vectorized(&mut self, top: usize, functions: &Writes) {
        let tree = self.program.sentences[top].tree();
        let tree = &mut self.program.sentences[tree];
        if tree.iter().all(|sentence| matches!(sentence.vectorized, Vectorized::SelfContained(..))) {
            return;
        }
        let code = &self.program.code;
        let writes = Writes::of(
            tree.iter().flat_map(|sentence| &code[sentence.when as usize..sentence.stop as usize]),
        );
        let is_safe = |test: &Test| !(writes.disturb(test) || writes.calls && functions.disturb(test));
        let vectorized = std::mem::take(&mut tree[0].vectorized);
        tree.iter_mut().for_each(|sentence| sentence.vectorized = Vectorized::None);
        if let Vectorized::Sift(Test::All(tests)) | Vectorized::SelfContained(Test::All(tests), _) =
            vectorized
        {
            tree[0].vectorized = Vectorized::Sift(Test::All(tests.into_iter().take_while(is_safe).collect()));
        }
    }

    pub(super) fn count_plain(&mut self, tops: &[usize]) {
        let (mut plain, mut self_contained) = (0, 0);
        for top in tops.iter().rev() {
            let it = &mut self.program.sentences[*top];
            let is_plain = it.subs.is_empty()
                && it.page.is_none()
                && !(it.under_event || it.remembers || it.otherwise || it.chained);
            plain = if is_plain { plain + 1 } else { 0 };
            self_contained = if is_plain && matches!(it.vectorized, Vectorized::SelfContained(..)) {
                self_contained + 1
            } else {
                0
            };
            (it.plain, it.plain_and_self_contained) = (plain, self_contained);
        }
    }

    fn action(&mut self, (statement, phases, start): Placed<'a>) -> Option<Action> {
        let StmtKind::Expr(expr) = &statement.kind else { return None };
        let (name @ ("wbset" | "wbadd"), [object, key, value]) = expr.as_call()? else { return None };
        let column = self.column(key).filter(|_| object.is_name("self"))?;
        Some(Action { phases, column, adds: name == "wbadd", value: self.term(value, MAX_HEIGHT)?, start })
    }

    fn test(&mut self, expr: &'a Expr, height: usize) -> Option<Test> {
        let (height, not) = (height.checked_sub(1)?, |test| Test::Not(Box::new(test)));
        Some(match &expr.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => not(self.test(operand, height)?),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), operands) => {
                let both = [self.test(&operands[0], height)?, self.test(&operands[1], height)?];
                if *op == BinaryOp::And {
                    Test::All(both.into())
                } else {
                    not(Test::All(both.map(not).into()))
                }
            }
            ExprKind::Binary(op, operands) if arithmetic(*op).is_none() => {
                let slack = slack(*op, operands);
                let mut side = |at: usize| match slack.filter(|(side, _)| *side == at) {
                    None => self.term(&operands[at], height),
                    Some((_, k)) => {
                        let term = self.term(&operands[at], height.checked_sub(1)?)?;
                        Some(Term::Binary(Binary::Add, Box::new([term, Term::Constant(k)])))
                    }
                };
                let (a, b) = (side(0)?, side(1)?);
                match op {
                    BinaryOp::Equal => Test::Equal(a, b),
                    BinaryOp::NotEqual => not(Test::Equal(a, b)),
                    BinaryOp::Less => Test::Less(a, b),
                    BinaryOp::Greater => Test::Less(b, a),
                    BinaryOp::LessOrEqual => not(Test::Less(b, a)),
                    _ => not(Test::Less(a, b)),
                }
            }
            ExprKind::Literal(value) if value.is_true() => Test::All(Vec::new()),
            _ => Test::IsTrue(self.term(expr, height)?),
        })
    }

    fn term(&mut self, expr: &'a Expr, height: usize) -> Option<Term> {
        if let Some(word) = self.constant(expr) {
            return Some(Term::Constant(word));
        }
        let (height, operands) = (height.checked_sub(1)?, expr.operands());
        let (unary, binary) = match (&expr.kind, expr.as_call()) {
            (_, Some(("time", _))) => return Some(Term::Time),
            (_, Some(("delta_time", _))) => return Some(Term::DeltaTime),
            (_, Some(("wbget", [object, key]))) if object.is_name("self") => {
                return self.column(key).map(Term::Own);
            }
            (_, Some(("wbget", [object, key]))) if object.is_name("world") => {
                return self.column(key).map(Term::World);
            }
            (_, Some((name, _))) => (Unary::named(name), Binary::named(name)),
            (ExprKind::Unary(UnaryOp::Negate, _), _) => (Some(Unary::Negate), None),
            (ExprKind::Binary(op, _), _) => (None, arithmetic(*op)),
            _ => return None,
        };
        Some(match unary.filter(|_| operands.len() == 1) {
            Some(function) => Term::Unary(function, Box::new(self.term(&operands[0], height)?)),
            None => Term::Binary(
                binary?,
                Box::new([self.term(&operands[0], height)?, self.term(&operands[1], height)?]),
            ),
        })
    }
}
