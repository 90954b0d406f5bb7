//! Expressions, as far as the generated scripts use them. `None` is a fault.

use prose_lang::syntax::*;

use super::Value::{self, *};
use super::lists::equal;
use super::{Message, Reference, SECONDS, SLACK, Task, Work};

pub const ZERO: Value = Number(0.0);

fn finite(number: f64) -> Option<Value> {
    number.is_finite().then_some(Number(number + 0.0))
}

pub fn number(value: &Value) -> Option<f64> {
    if let Number(number) = value { Some(*number) } else { None }
}

pub fn binary(op: BinaryOp, a: &Value, b: &Value) -> Option<Value> {
    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        return Some(Bool(equal(a, b) == (op == BinaryOp::Equal)));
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

/// To twelve digits, and at most twelve places.
fn shown(number: f64) -> String {
    let digits = (0..).find(|digits| number.abs() < 10f64.powi(*digits)).unwrap();
    let scale = 10f64.powi(12 - digits);
    let rounded = if digits > 10 { number } else { (number * scale).round() / scale + 0.0 };
    prose_lang::Value::Number(rounded).to_string()
}

fn has_time(expr: &Expr) -> bool {
    matches!(expr.as_call(), Some(("time", _))) || expr.operands().iter().any(has_time)
}

impl<'a> Reference<'a> {
    pub(super) fn test(&mut self, expr: &'a Expr, task: &mut Task<'a>) -> Option<bool> {
        Some(match self.value(expr, task)? {
            Number(number) => number != 0.0,
            Bool(truth) => truth,
            Text(text) => !text.is_empty(),
            Object(id) => !self.objects[id].removed,
            Nothing => false,
            List(items) => !items.is_empty(),
            Table(entries) => !entries.is_empty(),
        })
    }

    pub(super) fn number(&mut self, expr: &'a Expr, task: &mut Task<'a>) -> Option<f64> {
        number(&self.value(expr, task)?)
    }

    pub fn text(&self, value: &Value) -> String {
        let inner = |value: &Value| if let Text(text) = value { quote(text) } else { self.text(value) };
        match value {
            Number(number) => shown(*number),
            List(items) => format!("[{}]", items.iter().map(inner).collect::<Vec<_>>().join(", ")),
            Table(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{}: {}", quote(key), inner(value)));
                format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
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

    /// `None` inside is a key that was never set.
    fn read(&self, given: &[Value], task: &Task) -> Option<Option<Value>> {
        let id = match given[0] {
            Object(id) if id != task.me && [&task.sender, &task.value].contains(&&given[0]) => Some(id),
            _ => self.object(&given[0])?,
        };
        Some(id.and_then(|id| self.objects[id].whiteboard.get(&self.text(&given[1])).cloned()))
    }

    fn values(&mut self, exprs: &'a [Expr], task: &mut Task<'a>) -> Option<Vec<Value>> {
        exprs.iter().map(|each| self.value(each, task)).collect()
    }

    pub(super) fn fraction(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x9E3779B97F4A7C15);
        let mix = |z: u64, (shift, by): (u32, u64)| (z ^ z >> shift).wrapping_mul(by);
        let rounds = [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)];
        (rounds.into_iter().fold(self.random, mix) >> 11) as f64 / 2f64.powi(53)
    }

    pub(super) fn value(&mut self, expr: &'a Expr, task: &mut Task<'a>) -> Option<Value> {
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
                use BinaryOp::*;
                let (a, b) = (self.value(&both[0], task)?, self.value(&both[1], task)?);
                let has_slack = matches!(op, Less | LessOrEqual | Greater | GreaterOrEqual) && has_time(expr);
                let is_close = has_slack && (number(&a)? - number(&b)?).abs() <= SLACK;
                binary(*op, &a, if is_close { &a } else { &b })?
            }
            ExprKind::List(items) => List(self.values(items, task)?),
            ExprKind::Table(entries) => {
                let entries = self.values(entries, task)?;
                entries
                    .chunks(2)
                    .try_fold(Table(vec![]), |table, entry| self.changed("replaced", &table, entry))?
            }
            ExprKind::Index(both) => {
                let both = self.values(&both[..], task)?;
                self.item(&both[0], &both[1])?
            }
            ExprKind::Call(name, given) => {
                let given = match (name.as_str(), given.first().and_then(Expr::as_call)) {
                    ("length" | "contains" | "part_of", Some(("wbget", place))) => {
                        let place = self.values(place, task)?;
                        let held = self.read(&place, task)?.unwrap_or(Text(String::new()));
                        [vec![held], self.values(&given[1..], task)?].concat()
                    }
                    _ => self.values(given, task)?,
                };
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
            "random" if n(0)?.fract() != 0.0 || n(1)?.fract() != 0.0 => {
                finite(n(0)? + self.fraction() * (n(1)? - n(0)?))
            }
            "random" => finite(n(0)? + (self.fraction() * (n(1)? - n(0)? + 1.0)).floor()),
            "chance" => Some(Bool(self.fraction() * 100.0 < n(0)?)),
            "join" => Some(Text(texts.concat())),
            "count_of" | "objects_of" => {
                let all =
                    self.objects.iter().enumerate().filter(|(_, it)| !it.removed && it.prefab == texts[0]);
                Some(if name == "count_of" {
                    Number(all.count() as f64)
                } else {
                    List(all.map(|it| Object(it.0)).collect())
                })
            }
            "wbget" => Some(self.read(given, task)?.unwrap_or(ZERO)),
            "input" => Some(task.variables[texts[0].as_str()].clone()),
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
                let function = self.scripts[0].functions().next().unwrap();
                self.function(&function.body, &function.parameters[0], &given[0], task)
            }
            "shared call" => {
                let sentence = self.scripts[0].sentences().last().unwrap();
                let input = sentence.events[0].operands()[1].as_text().unwrap();
                self.function(sentence.then.as_ref().unwrap(), input, &given[1], task)
            }
            _ if ["log", "litter", "set_page", "remove"].contains(&name)
                || name.starts_with("wb")
                || name.starts_with("tell") =>
            {
                self.effect(name, given, &texts, task).map(|()| ZERO)
            }
            _ => self.library(name, given, &texts),
        }
    }

    fn function(
        &mut self,
        body: &'a [Stmt],
        input: &'a str,
        value: &Value,
        task: &Task<'a>,
    ) -> Option<Value> {
        let (variables, work) = ([(input, value.clone())].into(), body.iter().rev().map(Work::Do).collect());
        let mut inner = Task { variables, work, ..task.clone() };
        self.work(&mut inner)?;
        inner.variables.remove("return")
    }

    fn effect(&mut self, name: &str, given: &[Value], texts: &[String], task: &mut Task<'a>) -> Option<()> {
        let me = task.me;
        match name {
            "log" => self.trace.push(format!("{} {me}: {}", self.tick, texts.join(" "))),
            "set_page" => self.objects[me].next_page = texts[0].clone(),
            "remove" => self.object(&given[0])?.into_iter().for_each(|id| self.objects[id].removed = id != 0),
            "litter" => {}
            _ if name.starts_with("wb") => {
                let id = self.object(&given[0])?;
                let held =
                    id.and_then(|id| self.objects[id].whiteboard.get(&texts[1]).cloned()).unwrap_or(ZERO);
                let change = |name| self.changed(name, &held, &given[2..]);
                let value = match name {
                    "wbadd" => binary(BinaryOp::Add, &held, &given[2])?,
                    _ if name == "wbset" || id.is_none() => given[2].clone(),
                    "wbappend" => change("appended")?,
                    "wbinsert" => change("inserted")?,
                    "wbreplace" => change("replaced")?,
                    "wbremove" => change("without")?,
                    _ => change("without value")?,
                };
                if let Some(id) = id {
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
