//! Statements and expressions, as far as the generated scripts use them. `None` is a fault.

use prose_lang::syntax::*;

use super::Value::{self, *};
use super::{Message, Reference, SECONDS, Task, Work};

const ZERO: Value = Number(0.0);

fn finite(number: f64) -> Option<Value> {
    number.is_finite().then_some(Number(number + 0.0))
}

fn number(value: &Value) -> Option<f64> {
    if let Number(number) = value { Some(*number) } else { None }
}

fn binary(op: BinaryOp, a: &Value, b: &Value) -> Option<Value> {
    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        return Some(Bool((a == b) == (op == BinaryOp::Equal)));
    }
    let (a, b) = (number(a)?, number(b)?);
    match op {
        BinaryOp::Less => Some(Bool(a < b)),
        BinaryOp::LessOrEqual => Some(Bool(a <= b)),
        BinaryOp::Greater => Some(Bool(a > b)),
        BinaryOp::GreaterOrEqual => Some(Bool(a >= b)),
        BinaryOp::Add => finite(a + b),
        BinaryOp::Subtract => finite(a - b),
        BinaryOp::Multiply => finite(a * b),
        BinaryOp::Divide => finite(a / b),
        _ if a % b != 0.0 && (a < 0.0) != (b < 0.0) => finite(a % b + b),
        _ => finite(a % b),
    }
}

impl<'a> Reference<'a> {
    /// Works until it is done, or gives the seconds to wait.
    pub(super) fn work(&mut self, task: &mut Task<'a>) -> Option<Option<f64>> {
        while let Some(work) = task.work.pop() {
            let push =
                |task: &mut Task<'a>, body: &'a [Stmt]| task.work.extend(body.iter().rev().map(Work::Do));
            let statement = match work {
                Work::Do(statement) => statement,
                Work::Repeat(header) => {
                    if self.test(header.condition.as_ref().unwrap(), task)? {
                        task.work.push(work);
                        push(task, header.step.as_slice());
                        push(task, &header.body.statements);
                    }
                    continue;
                }
            };
            match &statement.kind {
                StmtKind::Expr(expr) => match expr.as_call() {
                    Some(("wait", [seconds])) => return self.number(seconds, task).map(Some),
                    _ => drop(self.value(expr, task)?),
                },
                StmtKind::Var { name, value } => {
                    let value = self.value(value, task)?;
                    task.variables.insert(name, value);
                }
                StmtKind::Assign { name, op, value } => {
                    let value = self.value(value, task)?;
                    task.variables.insert(name, binary(op.unwrap(), &task.variables[name.as_str()], &value)?);
                }
                StmtKind::If { branches, .. } if self.test(&branches[0].0, task)? => {
                    push(task, &branches[0].1.statements)
                }
                StmtKind::For(header) => {
                    task.work.push(Work::Repeat(header));
                    push(task, header.start.as_slice());
                }
                StmtKind::Return(result) => {
                    task.work.clear();
                    let result = result.as_ref().map_or(Some(ZERO), |result| self.value(result, task))?;
                    task.variables.insert("return", result);
                }
                _ => {}
            }
        }
        Some(None)
    }

    pub(super) fn test(&mut self, expr: &'a Expr, task: &mut Task<'a>) -> Option<bool> {
        Some(match self.value(expr, task)? {
            Number(number) => number != 0.0,
            Bool(truth) => truth,
            Text(text) => !text.is_empty(),
            Object(id) => !self.objects[id].removed,
            Nothing => false,
        })
    }

    pub(super) fn number(&mut self, expr: &'a Expr, task: &mut Task<'a>) -> Option<f64> {
        number(&self.value(expr, task)?)
    }

    pub fn text(&self, value: &Value) -> String {
        match value {
            Number(number) => prose_lang::Value::Number(*number).to_string(),
            Bool(truth) => truth.to_string(),
            Text(text) => text.clone(),
            Object(0) => "world".into(),
            Object(id) if !self.objects[*id].removed => format!("object {id}"),
            _ => "nothing".into(),
        }
    }

    fn object(&self, value: &Value) -> Option<Option<usize>> {
        match value {
            Object(id) => Some(Some(*id).filter(|id| !self.objects[*id].removed)),
            _ => [Nothing, ZERO].contains(value).then_some(None),
        }
    }

    fn fraction(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x9E3779B97F4A7C15);
        let mix = |z: u64, (shift, by): (u32, u64)| (z ^ z >> shift).wrapping_mul(by);
        let rounds = [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)];
        (rounds.into_iter().fold(self.random, mix) >> 11) as f64 / 2f64.powi(53)
    }

    fn value(&mut self, expr: &'a Expr, task: &mut Task<'a>) -> Option<Value> {
        Some(match &expr.kind {
            ExprKind::Literal(prose_lang::Value::Number(number)) => Number(*number),
            ExprKind::Literal(prose_lang::Value::Bool(truth)) => Bool(*truth),
            ExprKind::Literal(text) => Text(text.to_string()),
            ExprKind::Name(name) => match name.as_str() {
                "self" => Object(task.me),
                "world" => Object(0),
                "it" => task.it.clone(),
                "creator" => self.objects[task.me].creator.map_or(Nothing, Object),
                name => task.variables[name].clone(),
            },
            ExprKind::Unary(UnaryOp::Not, a) => Bool(!self.test(a, task)?),
            ExprKind::Unary(_, a) => finite(-self.number(a, task)?)?,
            ExprKind::Binary(BinaryOp::And, both) => {
                Bool(self.test(&both[0], task)? && self.test(&both[1], task)?)
            }
            ExprKind::Binary(BinaryOp::Or, both) => {
                Bool(self.test(&both[0], task)? || self.test(&both[1], task)?)
            }
            ExprKind::Binary(op, both) => {
                binary(*op, &self.value(&both[0], task)?, &self.value(&both[1], task)?)?
            }
            ExprKind::Call(name, given) => {
                let given: Vec<_> = given.iter().map(|each| self.value(each, task)).collect::<Option<_>>()?;
                self.call(name, &given, task)?
            }
            _ => unreachable!(),
        })
    }

    fn call(&mut self, name: &str, given: &[Value], task: &mut Task<'a>) -> Option<Value> {
        let (me, n) = (task.me, |at: usize| number(&given[at]));
        let texts: Vec<_> = given.iter().map(|value| self.text(value)).collect();
        match name {
            "time" => finite(self.time()),
            "delta_time" => finite(SECONDS),
            "message_value" => Some(task.value.clone()),
            "page" => Some(Text(self.objects[me].page.clone())),
            "abs" => finite(n(0)?.abs()),
            "floor" => finite(n(0)?.floor()),
            "sqrt" => finite(n(0)?.sqrt()),
            "round" => {
                let scale = libm::pow(10.0, n(1)?.round().clamp(-300.0, 300.0));
                finite((n(0)? * scale).round() / scale).or(finite(n(0)?))
            }
            "min" => finite(n(0)?.min(n(1)?)),
            "max" => finite(n(0)?.max(n(1)?)),
            "random" => finite(n(0)? + (self.fraction() * (n(1)? - n(0)? + 1.0)).floor()),
            "chance" => Some(Bool(self.fraction() * 100.0 < n(0)?)),
            "join" => Some(Text(texts.concat())),
            "count_of" => finite(
                self.objects[..self.present].iter().filter(|it| !it.removed && it.prefab == texts[0]).count()
                    as f64,
            ),
            "wbget" => {
                let held = self.object(&given[0])?.and_then(|id| self.objects[id].whiteboard.get(&texts[1]));
                Some(held.cloned().unwrap_or(ZERO))
            }
            "finds" => {
                let id = n(0)? as usize;
                if id > 0 {
                    task.it =
                        if self.objects.get(id).is_some_and(|it| !it.removed) { Object(id) } else { Nothing };
                }
                Some(Bool(id > 0))
            }
            "spawn" => {
                task.it = Object(self.objects.len());
                let (prefab, scripts) = (texts[0].clone(), vec![0]);
                self.objects.push(super::Object { prefab, scripts, creator: Some(me), ..Default::default() });
                Some(task.it.clone())
            }
            "poke" => {
                let function = self.scripts[self.script].functions().next().unwrap();
                let variables = function.parameters.iter().map(String::as_str).zip(given.to_vec()).collect();
                let mut inner = Task {
                    variables,
                    work: function.body.iter().rev().map(Work::Do).collect(),
                    ..task.clone()
                };
                self.work(&mut inner)?;
                inner.variables.remove("return")
            }
            _ => self.effect(name, given, &texts, task).map(|()| ZERO),
        }
    }

    fn effect(&mut self, name: &str, given: &[Value], texts: &[String], task: &mut Task<'a>) -> Option<()> {
        let me = task.me;
        match name {
            "log" => self.trace.push(format!("{} {me}: {}", self.tick, texts.join(" "))),
            "set_page" => self.objects[me].next_page = texts[0].clone(),
            "remove" => self.object(&given[0])?.into_iter().for_each(|id| self.objects[id].removed = id != 0),
            "wbset" | "wbadd" => {
                let held = self.call("wbget", given, task)?;
                let value =
                    if name == "wbadd" { binary(BinaryOp::Add, &held, &given[2])? } else { given[2].clone() };
                if let Some(id) = self.object(&given[0])? {
                    self.objects[id].whiteboard.insert(texts[1].clone(), value);
                }
            }
            _ => {
                let (to, at) = if name == "tell_all" { (Bool(true), 0) } else { (given[0].clone(), 1) };
                let value = given.get(at + 1).cloned().unwrap_or(ZERO);
                self.sent.push(Message { to, name: texts[at].clone(), from: Object(me), value });
            }
        }
        Some(())
    }
}
