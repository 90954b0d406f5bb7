//! The syntax tree. Comments are nodes of their own, so that printing a tree loses none.

use crate::{Span, Value};

/// Which block or slot a node was compiled from. Parsed nodes have the default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Origin(pub u32);

/// Where a node came from.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct At {
    pub span: Span,
    pub origin: Origin,
}

#[derive(Debug, Clone, Default)]
pub struct File {
    pub items: Vec<Item>,
}

#[derive(Debug, Clone)]
pub enum Item {
    Sentence(Box<Sentence>),
    Function(Function),
    Statement(Stmt),
}

#[derive(Debug, Clone, Default)]
pub struct Sentence {
    pub name: String,
    /// The comments above it, with their `//` or `/* */`.
    pub note: Vec<String>,
    pub page: Option<String>,
    pub otherwise: bool,
    pub events: Vec<Expr>,
    /// Left out, it counts as `return true;`.
    pub when: Option<Vec<Stmt>>,
    pub then: Option<Vec<Stmt>>,
    pub sentences: Vec<Sentence>,
    /// From `sentence` to the closing brace.
    pub span: Span,
    pub name_span: Span,
    pub page_span: Span,
    pub(crate) origin: Origin,
}

#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: Vec<Stmt>,
    pub span: Span,
    pub name_span: Span,
    /// Whether a blank line stands above it.
    pub gap: bool,
    pub(crate) origin: Origin,
}

#[derive(Debug, Clone)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    /// Whether a blank line stands above it.
    pub gap: bool,
    pub(crate) origin: Origin,
}

#[derive(Debug, Clone)]
pub enum StmtKind {
    Expr(Expr),
    /// The name is an expression, so that a block's slot can stand for it.
    Var {
        name: Expr,
        value: Expr,
    },
    /// `target = value`, or with an `op`, such as `target += value`. The target is a variable, or an item inside one.
    Assign {
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
    },
    /// An `if` and each `else if` is one branch. Braces on their own, which only give variables a scope, have none.
    If {
        branches: Vec<(Expr, Body)>,
        otherwise: Option<Body>,
    },
    While {
        condition: Expr,
        body: Body,
    },
    For(Box<For>),
    ForEach(Box<ForEach>),
    Return(Option<Expr>),
    Break,
    Continue,
    Timing(Timing),
    /// `text` includes the `//` or `/* */`. A `trailing` one shares its line with the statement before.
    Comment {
        text: String,
        trailing: bool,
    },
}

#[derive(Debug, Clone)]
pub struct For {
    pub start: Option<Stmt>,
    pub condition: Option<Expr>,
    pub step: Option<Stmt>,
    pub body: Body,
}

/// `for (var name in items)`.
#[derive(Debug, Clone)]
pub struct ForEach {
    pub name: Expr,
    pub items: Expr,
    pub body: Body,
}

#[derive(Debug, Clone)]
pub struct Body {
    pub statements: Vec<Stmt>,
    /// False only for a single simple statement that was written without braces, or for the `if` of an `else if`.
    pub braces: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Timing {
    Start,
    Update,
    End,
}

#[derive(Debug, Clone)]
pub struct Expr {
    pub kind: ExprKind,
    /// Without any parentheses around it.
    pub span: Span,
    pub(crate) origin: Origin,
    /// Levels in this expression. Whoever builds one keeps it within the limit, so recursion over a tree is safe.
    pub(crate) height: u16,
}

#[derive(Debug, Clone)]
pub enum ExprKind {
    Literal(Value),
    /// A variable, or one of `self`, `it`, `creator` and `world`.
    Name(String),
    /// A dotted name that the game gives meaning, such as `Pawns.Red`.
    Constant(String),
    Call(String, Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    List(Vec<Expr>),
    /// Each key, followed by its value.
    Table(Vec<Expr>),
    /// `value[index]`.
    Index(Box<[Expr; 2]>),
    /// `$1`. Only a block's template has these.
    Slot(u16),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Not,
    Negate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl File {
    /// A check is a file of bare statements. It runs once, from top to bottom.
    pub fn is_check(&self) -> bool {
        let is_code = |item: &Item| matches!(item, Item::Statement(statement) if !statement.is_comment());
        self.sentences().next().is_none() && self.items.iter().any(is_code)
    }

    /// The top-level sentences.
    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> + Clone {
        self.items
            .iter()
            .filter_map(|item| if let Item::Sentence(sentence) = item { Some(&**sentence) } else { None })
    }

    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Function(function) = item { Some(function) } else { None })
    }
}

impl Sentence {
    pub(crate) fn at(&self) -> At {
        At { span: self.name_span, origin: self.origin }
    }
}

impl Stmt {
    pub(crate) fn new(kind: StmtKind, at: At) -> Self {
        Self { kind, span: at.span, gap: false, origin: at.origin }
    }

    pub(crate) fn at(&self) -> At {
        At { span: self.span, origin: self.origin }
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.kind, StmtKind::Comment { .. })
    }

    /// Whether it ends in a semicolon, and so may be a body without braces.
    pub fn is_simple(&self) -> bool {
        use StmtKind::*;
        !matches!(self.kind, If { .. } | While { .. } | For(_) | ForEach(_) | Comment { .. })
    }

    /// In a block's template, the slot that is this whole statement.
    pub(crate) fn as_slot(&self) -> Option<u16> {
        if let StmtKind::Expr(expr) = &self.kind { expr.as_slot() } else { None }
    }
}

impl Body {
    /// Whether it is the `if` of an `else if`, once that has been [unchained](Stmt::unchain).
    pub(crate) fn is_else_if(&self) -> bool {
        let is_if = |only: &Stmt| matches!(&only.kind, StmtKind::If { branches, .. } if !branches.is_empty());
        !self.braces && matches!(&self.statements[..], [only] if is_if(only))
    }
}

impl Expr {
    pub(crate) fn new(kind: ExprKind, at: At) -> Self {
        let mut expr = Self { kind, span: at.span, origin: at.origin, height: 0 };
        expr.height = expr.operands().iter().map(|operand| operand.height).max().unwrap_or(0) + 1;
        expr
    }

    pub(crate) fn binary(op: BinaryOp, left: Self, right: Self, at: At) -> Self {
        Self::new(ExprKind::Binary(op, Box::new([left, right])), at)
    }

    pub(crate) fn at(&self) -> At {
        At { span: self.span, origin: self.origin }
    }

    /// The expressions directly inside this one.
    pub fn operands(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Call(_, items) | ExprKind::List(items) | ExprKind::Table(items) => items,
            ExprKind::Unary(_, operand) => std::slice::from_ref(operand),
            ExprKind::Binary(_, operands) | ExprKind::Index(operands) => &operands[..],
            _ => &[],
        }
    }

    pub fn as_literal(&self) -> Option<&Value> {
        if let ExprKind::Literal(value) = &self.kind { Some(value) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        self.as_literal()?.as_text()
    }

    pub fn as_call(&self) -> Option<(&str, &[Expr])> {
        if let ExprKind::Call(name, arguments) = &self.kind { Some((name, arguments)) } else { None }
    }

    pub fn as_name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    pub fn is_name(&self, name: &str) -> bool {
        self.as_name() == Some(name)
    }

    pub(crate) fn as_slot(&self) -> Option<u16> {
        if let ExprKind::Slot(slot) = self.kind { Some(slot) } else { None }
    }

    /// The conditions that `and` joins, from the left.
    pub fn conjuncts(&self) -> Vec<&Self> {
        let ExprKind::Binary(BinaryOp::And, operands) = &self.kind else { return vec![self] };
        operands.iter().flat_map(Self::conjuncts).collect()
    }

    /// What is indexed in `a[1][2]`, which is `a`. Any other expression is its own.
    pub fn indexed(&self) -> &Self {
        if let ExprKind::Index(operands) = &self.kind { operands[0].indexed() } else { self }
    }
}

impl Timing {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Start => "on_start",
            Self::Update => "on_update",
            Self::End => "on_end",
        }
    }
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
        }
    }

    /// The higher, the tighter it binds.
    pub(crate) fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Equal | Self::NotEqual => 3,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::Remainder => 6,
        }
    }

    pub(crate) fn is_arithmetic(self) -> bool {
        self.precedence() >= 5
    }

    pub(crate) fn is_ordering(self) -> bool {
        self.precedence() == 4
    }
}

impl From<Span> for At {
    fn from(span: Span) -> Self {
        Self { span, origin: Origin::default() }
    }
}

impl From<Origin> for At {
    fn from(origin: Origin) -> Self {
        Self { span: Span::default(), origin }
    }
}
