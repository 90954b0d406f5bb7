//! Statements, as far as the generated scripts use them. `None` is a fault.

use prose_lang::syntax::*;

use super::evaluate::{ZERO, binary};
use super::lists::rounds;
use super::{Reference, Task, Value, Work};

impl<'a> Task<'a> {
    fn push(&mut self, body: &'a [Stmt]) {
        self.work.extend(body.iter().rev().map(Work::Do));
    }
}

impl<'a> Reference<'a> {
    /// Works until it is done, or gives the seconds to wait.
    pub(super) fn work(&mut self, task: &mut Task<'a>) -> Option<Option<f64>> {
        while let Some(work) = task.work.pop() {
            match work {
                Work::Do(statement) => match &statement.kind {
                    StmtKind::Expr(call) if matches!(call.as_call(), Some(("wait", _))) => {
                        return self.number(&call.operands()[0], task).map(Some);
                    }
                    _ => self.statement(statement, task)?,
                },
                Work::Test(statement) => {
                    let (condition, body) = match &statement.kind {
                        StmtKind::For(header) => (header.condition.as_ref().unwrap(), &header.body),
                        StmtKind::While { condition, body } => (condition, body),
                        _ => unreachable!(),
                    };
                    if self.test(condition, task)? {
                        task.work.push(Work::Step(statement));
                        task.push(&body.statements);
                    }
                }
                Work::Step(statement) => {
                    task.work.push(Work::Test(statement));
                    if let StmtKind::For(header) = &statement.kind {
                        task.push(header.step.as_slice());
                    }
                }
                Work::Each(header, mut left) => {
                    if let Some(item) = left.pop() {
                        task.variables.insert(header.name.as_name().unwrap(), item);
                        task.work.push(Work::Each(header, left));
                        task.push(&header.body.statements);
                    }
                }
            }
        }
        Some(None)
    }

    fn statement(&mut self, statement: &'a Stmt, task: &mut Task<'a>) -> Option<()> {
        match &statement.kind {
            StmtKind::Expr(expr) => drop(self.value(expr, task)?),
            StmtKind::Var { name, value } => {
                let value = self.value(value, task)?;
                task.variables.insert(name.as_name().unwrap(), value);
            }
            StmtKind::Assign { target, op, value } => {
                let (mut target, mut indexes) = (target, Vec::new());
                while let ExprKind::Index(both) = &target.kind {
                    target = &both[0];
                    indexes.insert(0, &both[1]);
                }
                let name = target.as_name().unwrap();
                let value = self.assigned(task.variables[name].clone(), &indexes, *op, value, task)?;
                task.variables.insert(name, value);
            }
            StmtKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    if self.test(condition, task)? {
                        task.push(&body.statements);
                        return Some(());
                    }
                }
                otherwise.iter().for_each(|body| task.push(&body.statements));
            }
            StmtKind::While { .. } => task.work.push(Work::Test(statement)),
            StmtKind::For(header) => {
                task.work.push(Work::Test(statement));
                task.push(header.start.as_slice());
            }
            StmtKind::ForEach(header) => {
                let items = rounds(&self.value(&header.items, task)?)?;
                task.work.push(Work::Each(header, items.into_iter().rev().collect()));
            }
            StmtKind::Break | StmtKind::Continue => {
                let end = task.work.iter().rposition(|work| !matches!(work, Work::Do(_))).unwrap();
                task.work.truncate(end + usize::from(matches!(statement.kind, StmtKind::Continue)));
            }
            StmtKind::Return(result) => {
                task.work.clear();
                let result = result.as_ref().map_or(Some(ZERO), |result| self.value(result, task))?;
                task.variables.insert("return", result);
            }
            StmtKind::Timing(_) | StmtKind::Comment { .. } => {}
        }
        Some(())
    }

    /// What `held` becomes when the item at these indexes is assigned to.
    fn assigned(
        &mut self,
        held: Value,
        indexes: &[&'a Expr],
        op: Option<BinaryOp>,
        value: &'a Expr,
        task: &mut Task<'a>,
    ) -> Option<Value> {
        let Some((index, rest)) = indexes.split_first() else {
            let value = self.value(value, task)?;
            return op.map_or(Some(value.clone()), |op| binary(op, &held, &value));
        };
        let index = self.value(index, task)?;
        let item = if op.is_some() || !rest.is_empty() { self.item(&held, &index)? } else { ZERO };
        let item = self.assigned(item, rest, op, value, task)?;
        self.changed("replaced", &held, &[index, item])
    }
}
