//! Walking the syntax tree.

use super::*;

/// Something inside a statement.
#[derive(Clone, Copy)]
pub(crate) enum Visited<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

impl Expr {
    /// Visits this expression and all inside it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.operands().iter().for_each(|operand| operand.walk(visit));
    }

    pub(crate) fn operands_mut(&mut self) -> &mut [Expr] {
        match &mut self.kind {
            ExprKind::Call(_, arguments) => arguments,
            ExprKind::Unary(_, operand) => std::slice::from_mut(operand),
            ExprKind::Binary(_, operands) => &mut operands[..],
            _ => &mut [],
        }
    }

    /// Whether two nodes are the same, leaving aside what their operands are.
    pub(crate) fn same_head(&self, other: &Self) -> bool {
        use ExprKind::*;
        match (&self.kind, &other.kind) {
            (Literal(a), Literal(b)) => a == b,
            (Name(a), Name(b)) | (Constant(a), Constant(b)) => a == b,
            (Call(a, these), Call(b, those)) => a == b && these.len() == those.len(),
            (Unary(a, _), Unary(b, _)) => a == b,
            (Binary(a, _), Binary(b, _)) => a == b,
            _ => false,
        }
    }

    /// Whether two expressions print the same.
    pub(crate) fn same(&self, other: &Self) -> bool {
        self.same_head(other) && self.operands().iter().zip(other.operands()).all(|(a, b)| a.same(b))
    }
}

impl Stmt {
    /// Whether two statements are the same, leaving aside what their `parts` are.
    pub(crate) fn same_head(&self, other: &Self) -> bool {
        use StmtKind::*;
        let shape = |body: &Body| (body.statements.len(), body.braces);
        match (&self.kind, &other.kind) {
            (Expr(_), Expr(_)) | (Break, Break) | (Continue, Continue) => true,
            (Var { name: a, .. }, Var { name: b, .. }) => a == b,
            (Assign { name: a, op, .. }, Assign { name: b, op: other, .. }) => (a, op) == (b, other),
            (If { branches: a, otherwise }, If { branches: b, otherwise: other }) => {
                a.iter().map(|(_, body)| shape(body)).eq(b.iter().map(|(_, body)| shape(body)))
                    && otherwise.as_ref().map(shape) == other.as_ref().map(shape)
            }
            (While { body: a, .. }, While { body: b, .. }) => shape(a) == shape(b),
            (For(a), For(b)) => {
                let shape = |it: &super::For| {
                    (it.start.is_some(), it.condition.is_some(), it.step.is_some(), shape(&it.body))
                };
                shape(a) == shape(b)
            }
            (Return(a), Return(b)) => a.is_some() == b.is_some(),
            (Timing(a), Timing(b)) => a == b,
            (Comment { text: a, trailing }, Comment { text: b, trailing: other }) => {
                (a, trailing) == (b, other)
            }
            _ => false,
        }
    }

    /// The expressions and statements directly inside this one, in the order of the text.
    pub(crate) fn parts<'a>(&'a self, visit: &mut dyn FnMut(Visited<'a>)) {
        let body = |body: &'a Body| body.statements.iter().map(Visited::Stmt);
        match &self.kind {
            StmtKind::Expr(value)
            | StmtKind::Var { value, .. }
            | StmtKind::Assign { value, .. }
            | StmtKind::Return(Some(value)) => visit(Visited::Expr(value)),
            StmtKind::If { branches, otherwise } => {
                for (condition, branch) in branches {
                    visit(Visited::Expr(condition));
                    body(branch).for_each(&mut *visit);
                }
                otherwise.iter().flat_map(body).for_each(visit);
            }
            StmtKind::While { condition, body: inner } => {
                visit(Visited::Expr(condition));
                body(inner).for_each(visit);
            }
            StmtKind::For(header) => {
                let (start, step) =
                    (header.start.iter().map(Visited::Stmt), header.step.iter().map(Visited::Stmt));
                let condition = header.condition.iter().map(Visited::Expr);
                start.chain(condition).chain(step).chain(body(&header.body)).for_each(visit);
            }
            _ => {}
        }
    }

    /// Visits this statement, the statements inside it, and their outermost expressions.
    pub(crate) fn walk<'a>(&'a self, visit: &mut dyn FnMut(Visited<'a>)) {
        visit(Visited::Stmt(self));
        self.parts(&mut |part| match part {
            Visited::Stmt(inner) => inner.walk(visit),
            Visited::Expr(_) => visit(part),
        });
    }

    /// Visits every expression inside this statement.
    pub fn walk_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.walk(&mut |part| {
            if let Visited::Expr(expr) = part {
                expr.walk(visit);
            }
        });
    }

    pub(crate) fn has_return(&self) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= matches!(part, Visited::Stmt(Stmt { kind: StmtKind::Return(_), .. })));
        found
    }

    /// Gives this statement and those inside it an origin, and lets `change` rewrite their outermost expressions.
    pub(crate) fn rewrite(&mut self, origin: Origin, change: &mut dyn FnMut(&mut Expr)) {
        self.origin = origin;
        let body = |body: &mut Body, change: &mut dyn FnMut(&mut Expr)| {
            body.statements.iter_mut().for_each(|inner| inner.rewrite(origin, change));
        };
        match &mut self.kind {
            StmtKind::Expr(value)
            | StmtKind::Var { value, .. }
            | StmtKind::Assign { value, .. }
            | StmtKind::Return(Some(value)) => change(value),
            StmtKind::If { branches, otherwise } => {
                for (condition, branch) in branches {
                    change(condition);
                    body(branch, change);
                }
                otherwise.iter_mut().for_each(|otherwise| body(otherwise, change));
            }
            StmtKind::While { condition, body: inner } => {
                change(condition);
                body(inner, change);
            }
            StmtKind::For(header) => {
                header
                    .start
                    .iter_mut()
                    .chain(&mut header.step)
                    .for_each(|inner| inner.rewrite(origin, change));
                header.condition.iter_mut().for_each(&mut *change);
                body(&mut header.body, change);
            }
            _ => {}
        }
    }
}

impl File {
    /// Visits every expression in the file.
    pub fn walk_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        for item in &self.items {
            match item {
                Item::Statement(statement) => statement.walk_expressions(visit),
                Item::Function(function) => {
                    function.body.iter().for_each(|inner| inner.walk_expressions(visit))
                }
                Item::Sentence(sentence) => sentence.walk_expressions(visit),
            }
        }
    }
}

impl Sentence {
    /// Visits this sentence and those under it, from the top.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Sentence)) {
        visit(self);
        self.sentences.iter().for_each(|sentence| sentence.walk(visit));
    }

    /// Visits every expression in this sentence and in those under it.
    pub fn walk_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.walk(&mut |sentence| {
            sentence.events.iter().for_each(|event| event.walk(visit));
            sentence.statements().for_each(|statement| statement.walk_expressions(visit));
        });
    }

    /// The statements of `when`, and then those of `then`.
    pub fn statements(&self) -> impl Iterator<Item = &Stmt> {
        self.when.iter().chain(&self.then).flatten()
    }
}
