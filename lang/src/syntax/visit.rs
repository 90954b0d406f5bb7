//! Walking the syntax tree.

use super::*;

/// Something inside a statement.
#[derive(Clone, Copy)]
pub(crate) enum Visited<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

/// Something directly inside a statement.
pub(crate) enum Part<'a> {
    Expr(&'a Expr),
    /// The start or the step of a `for`.
    Clause(&'a Option<Stmt>),
    Body(&'a Body),
}

pub(crate) enum PartMut<'a> {
    Expr(&'a mut Expr),
    Clause(&'a mut Option<Stmt>),
    Body(&'a mut Body),
}

impl Expr {
    /// Visits this expression and all inside it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.operands().iter().for_each(|operand| operand.walk(visit));
    }

    pub(crate) fn operands_mut(&mut self) -> &mut [Expr] {
        match &mut self.kind {
            ExprKind::Call(_, items) | ExprKind::List(items) | ExprKind::Table(items) => items,
            ExprKind::Unary(_, operand) => std::slice::from_mut(operand),
            ExprKind::Binary(_, operands) | ExprKind::Index(operands) => &mut operands[..],
            _ => &mut [],
        }
    }

    /// Whether two nodes are the same, leaving aside their operands.
    pub(crate) fn same_head(&self, other: &Self) -> bool {
        use ExprKind::*;
        match (&self.kind, &other.kind) {
            (Literal(a), Literal(b)) => a == b,
            (Name(a), Name(b)) | (Constant(a), Constant(b)) | (Call(a, _), Call(b, _)) => a == b,
            (Unary(a, _), Unary(b, _)) => a == b,
            (Binary(a, _), Binary(b, _)) => a == b,
            (List(_), List(_)) | (Table(_), Table(_)) | (Index(_), Index(_)) => true,
            _ => false,
        }
    }

    /// Whether two expressions print the same.
    pub(crate) fn same(&self, other: &Self) -> bool {
        let (these, those) = (self.operands(), other.operands());
        self.same_head(other) && these.len() == those.len() && these.iter().zip(those).all(|(a, b)| a.same(b))
    }
}

impl Stmt {
    /// Whether two statements are the same, leaving aside their `parts`.
    pub(crate) fn same_head(&self, other: &Self) -> bool {
        use StmtKind::*;
        match (&self.kind, &other.kind) {
            (Assign { op, .. }, Assign { op: other, .. }) => op == other,
            (If { branches: a, otherwise }, If { branches: b, otherwise: other }) => {
                (a.len(), otherwise.is_some()) == (b.len(), other.is_some())
            }
            (For(a), For(b)) => a.condition.is_some() == b.condition.is_some(),
            (Return(a), Return(b)) => a.is_some() == b.is_some(),
            (Timing(a), Timing(b)) => a == b,
            (Comment { text: a, trailing }, Comment { text: b, trailing: other }) => {
                (a, trailing) == (b, other)
            }
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        }
    }

    /// What is directly inside this statement, in the order of the text.
    pub(crate) fn parts<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        match &self.kind {
            StmtKind::For(header) => {
                let For { start, condition, step, body } = &**header;
                visit(Part::Clause(start));
                condition
                    .iter()
                    .map(Part::Expr)
                    .chain([Part::Clause(step), Part::Body(body)])
                    .for_each(visit);
            }
            StmtKind::ForEach(header) => {
                let ForEach { name, items, body } = &**header;
                [Part::Expr(name), Part::Expr(items), Part::Body(body)].into_iter().for_each(visit);
            }
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) => visit(Part::Expr(value)),
            StmtKind::Var { name: target, value } | StmtKind::Assign { target, value, .. } => {
                [target, value].into_iter().map(Part::Expr).for_each(visit)
            }
            StmtKind::If { branches, otherwise } => {
                let branches = branches.iter().flat_map(|(test, body)| [Part::Expr(test), Part::Body(body)]);
                branches.chain(otherwise.iter().map(Part::Body)).for_each(visit);
            }
            StmtKind::While { condition, body } => {
                [Part::Expr(condition), Part::Body(body)].into_iter().for_each(visit)
            }
            _ => {}
        }
    }

    pub(crate) fn parts_mut(&mut self, visit: &mut dyn FnMut(PartMut)) {
        use PartMut as Part;
        match &mut self.kind {
            StmtKind::For(header) => {
                let For { start, condition, step, body } = &mut **header;
                visit(Part::Clause(start));
                let condition = condition.iter_mut().map(Part::Expr);
                condition.chain([Part::Clause(step), Part::Body(body)]).for_each(visit);
            }
            StmtKind::ForEach(header) => {
                let ForEach { name, items, body } = &mut **header;
                [Part::Expr(name), Part::Expr(items), Part::Body(body)].into_iter().for_each(visit);
            }
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) => visit(Part::Expr(value)),
            StmtKind::Var { name: target, value } | StmtKind::Assign { target, value, .. } => {
                [target, value].into_iter().map(Part::Expr).for_each(visit)
            }
            StmtKind::If { branches, otherwise } => {
                let branches =
                    branches.iter_mut().flat_map(|(test, body)| [Part::Expr(test), Part::Body(body)]);
                branches.chain(otherwise.iter_mut().map(Part::Body)).for_each(visit);
            }
            StmtKind::While { condition, body } => {
                [Part::Expr(condition), Part::Body(body)].into_iter().for_each(visit)
            }
            _ => {}
        }
    }

    /// Visits this statement, the statements inside it, and their outermost expressions.
    pub(crate) fn walk<'a>(&'a self, visit: &mut dyn FnMut(Visited<'a>)) {
        visit(Visited::Stmt(self));
        self.parts(&mut |part| match part {
            Part::Expr(expr) => visit(Visited::Expr(expr)),
            Part::Clause(clause) => clause.iter().for_each(|inner| inner.walk(visit)),
            Part::Body(body) => body.statements.iter().for_each(|inner| inner.walk(visit)),
        });
    }

    /// Visits this statement and those inside it, in the order of the text.
    pub fn walk_statements<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        self.walk(&mut |part| {
            if let Visited::Stmt(statement) = part {
                visit(statement);
            }
        });
    }

    /// Makes each `else if` an `else` that holds an `if`, as blocks have it, down to so many levels. It prints the same.
    pub(crate) fn unchain(&mut self, levels: usize) {
        let Some(levels) = levels.checked_sub(1) else { return };
        let at = self.at();
        if let StmtKind::If { branches, otherwise } = &mut self.kind
            && branches.len() > 1
        {
            let rest = StmtKind::If { branches: branches.split_off(1), otherwise: otherwise.take() };
            *otherwise = Some(Body { statements: vec![Self::new(rest, at)], braces: false });
        }
        self.parts_mut(&mut |part| {
            if let PartMut::Body(body) = part {
                body.statements.iter_mut().for_each(|inner| inner.unchain(levels));
            }
        });
    }

    /// How many bodies there are inside one another. An `else if` is read back as a branch, and so is no level.
    pub(crate) fn depth(&self) -> usize {
        let mut deepest = 0;
        self.parts(&mut |part| {
            if let Part::Body(body) = part {
                let inner = body.statements.iter().map(Self::depth).max().unwrap_or(0);
                deepest = deepest.max(usize::from(!body.is_else_if()) + inner);
            }
        });
        deepest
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
        self.walk_statements(&mut |statement| found |= matches!(statement.kind, StmtKind::Return(_)));
        found
    }
}

impl File {
    /// Visits every statement in the file.
    pub(crate) fn walk_statements<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        for item in &self.items {
            match item {
                Item::Statement(statement) => statement.walk_statements(visit),
                Item::Function(function) => {
                    function.body.iter().for_each(|inner| inner.walk_statements(visit))
                }
                Item::Sentence(sentence) => sentence.walk(&mut |sentence| {
                    sentence.statements().for_each(|inner| inner.walk_statements(visit))
                }),
            }
        }
    }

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
