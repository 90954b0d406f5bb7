//! Finds each name, and each call and constant of the game, in a script, whether it is blocks or text.

use serde::{Deserialize, Serialize};

use crate::builtin::{builtin, defines_function, library};
use crate::check::{is_fraction, type_of, wanted_types};
use crate::compile::{Lowering, MISSING_BLOCK};
use crate::script::{Node, Position};
use crate::suggest::LONGEST;
use crate::syntax::{self, At, BinaryOp, Expr, ExprKind, File, Item, Origin, Stmt, Visited};
use crate::{Block, Diagnostic, List, Registry, Script, SlotType, Source, Span, parse_stuck};

/// A block or one of its slots, a sentence, or a stretch of hand-written text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Place {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spelling: Option<Spelling>,
}

/// How a name is written down. One that is part of a block's template has none, and cannot be changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Spelling {
    /// As the value of the slot.
    Typed,
    /// As a sentence's page.
    Page,
    /// As a literal in hand-written text, or in the text of a CODE slot.
    Literal(Span),
}

pub(super) struct Mention<'a> {
    pub kind: &'a str,
    /// None when the script works the name out as it runs.
    pub name: Option<&'a str>,
    pub sets: bool,
    /// For a write, whether it may be of a number. For a read, whether it must be.
    pub numeric: bool,
    /// For a write, whether it changes the number by a fraction. For a read, whether it must equal a number exactly.
    pub fractional: bool,
}

/// A kind that is no name: short text that is stored, sent, or compared with something.
pub(super) const WORDS: &str = "stored text";
/// A kind that is no name: how many inputs a shared function has or gets, followed by its name.
pub(super) const SIGNATURE: &str = "shared signature";

/// What is asked of a value where it stands.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    Anything,
    Number,
    ExactNumber,
}

impl<'a> Mention<'a> {
    pub fn plain(kind: &'a str, name: &'a str, sets: bool) -> Self {
        Self { kind, name: Some(name), sets, numeric: false, fractional: false }
    }
}

pub(super) enum Seen<'a> {
    Name(Mention<'a>),
    GameCall { name: &'a str, count: usize, event: bool },
    Constant(&'a str),
    Entry(List, &'a str),
}

/// Told what was seen, whether that is compiled (not disabled or in the tray), and how to get its place.
pub(super) type Listener<'a> = dyn FnMut(Seen, bool, &dyn Fn() -> Place) + 'a;

struct Scanner<'a, 'b> {
    registry: &'a Registry,
    /// None for hand-written text.
    lowering: Option<Lowering<'a>>,
    own_functions: foldhash::HashSet<String>,
    active: bool,
    listener: &'b mut Listener<'b>,
}

pub(super) fn scan<'b>(source: Source, registry: &Registry, listener: &'b mut Listener<'b>) {
    let mut scanner =
        Scanner { registry, lowering: None, own_functions: Default::default(), active: true, listener };
    match source {
        Source::Blocks(script) => scanner.script(script),
        Source::Prose(text) => scanner.file(&syntax::parse(text).tree),
        Source::Stuck(text) => scanner.file(&parse_stuck(text).tree),
    }
}

impl<'a> Scanner<'a, '_> {
    fn script(&mut self, script: &'a Script) {
        let mut lowering = Lowering::new(self.registry, None);
        let code: Vec<_> = script.sentences.iter().map(|sentence| lowering.file_code(sentence)).collect();
        self.lowering = Some(lowering);
        code.iter().flatten().for_each(|items| self.learn_functions(items));
        for (sentence, code) in script.sentences.iter().zip(code) {
            self.active = !sentence.disabled;
            match code {
                Some(items) => self.file(&File { items }),
                None => self.node(Node::Sentence(sentence), true),
            }
        }
        script.children().skip(script.sentences.len()).for_each(|(_, loose)| self.node(loose, false));
    }

    fn node(&mut self, node: Node<'a>, active: bool) {
        let sentence = match node {
            Node::Block(block) => return self.block(block, active),
            Node::Sentence(sentence) => sentence,
        };
        let active = active && !sentence.disabled;
        if let Some(page) = &sentence.page {
            let place =
                || Place { uid: sentence.uid.clone(), spelling: Some(Spelling::Page), ..Place::default() };
            (self.listener)(page_use(page), active, &place);
        }
        node.children().for_each(|(_, child)| self.node(child, active));
    }

    fn block(&mut self, block: &'a Block, active: bool) {
        self.active = active;
        let Some(lowering) = &mut self.lowering else { return };
        let is_event = self.registry.definition(block).is_some_and(|definition| definition.event);
        let statements = lowering.then(std::slice::from_ref(block), Origin::default());
        statements.iter().for_each(|statement| self.statement(statement, is_event));
        // A slot without a definition compiles to nothing, but the blocks in it may hold names.
        let mut stranded = Vec::new();
        self.find_stranded(block, &mut stranded);
        stranded.into_iter().for_each(|inner| self.block(inner, false));
    }

    fn find_stranded(&self, block: &'a Block, stranded: &mut Vec<&'a Block>) {
        for (position, node) in Node::Block(block).children() {
            let (Node::Block(inner), Position::Slot(id) | Position::Row(id)) = (node, position) else {
                continue;
            };
            let slot = self.registry.definition(block).and_then(|definition| definition.slot(id));
            match slot.filter(|slot| slot.ty.is_row() == matches!(position, Position::Row(_))) {
                Some(_) => self.find_stranded(inner, stranded),
                None => stranded.push(inner),
            }
        }
    }

    fn learn_functions(&mut self, items: &[Item]) {
        for item in items {
            if let Item::Function(function) = item {
                self.own_functions.insert(function.name.clone());
            }
        }
    }

    fn file(&mut self, file: &File) {
        self.learn_functions(&file.items);
        for item in &file.items {
            match item {
                Item::Statement(statement) => self.statement(statement, false),
                Item::Function(function) => {
                    function.body.iter().for_each(|statement| self.statement(statement, false))
                }
                Item::Sentence(sentence) => sentence.walk(&mut |sentence| {
                    if let Some(page) = &sentence.page {
                        self.tell(page_use(page), sentence.page_span.into());
                    }
                    sentence.events.iter().for_each(|event| self.expression(event, true, Demand::Anything));
                    sentence.statements().for_each(|statement| self.statement(statement, false));
                }),
            }
        }
    }

    fn statement(&mut self, statement: &Stmt, is_event: bool) {
        statement.walk(&mut |part| {
            if let Visited::Expr(expr) = part {
                self.expression(expr, is_event, Demand::Anything);
            }
        });
    }

    fn expression(&mut self, expr: &Expr, event: bool, demand: Demand) {
        if let ExprKind::Constant(name) = &expr.kind {
            return self.tell(Seen::Constant(name), expr.at());
        }
        let call = expr.as_call();
        if let Some((name, arguments)) = call
            && builtin(name).or_else(|| library(name)).is_none()
            && name != MISSING_BLOCK
            && !self.own_functions.contains(name)
        {
            self.tell(Seen::GameCall { name, count: arguments.len(), event }, expr.at());
        }
        if let Some((how @ ("shared call" | "shared called"), [first, inputs @ ..])) = call
            && let Some(name) = first.as_text()
        {
            let signature = format!("{} {name}", inputs.len());
            self.tell(Seen::Name(Mention::plain(SIGNATURE, &signature, defines_function(how))), first.at());
        }
        for (index, operand) in expr.operands().iter().enumerate() {
            if let Some((list, id)) = self.list(call, index, operand).zip(operand.as_text()) {
                self.tell(Seen::Entry(list, id), operand.at());
            }
            match call
                .and_then(|(name, arguments)| self.role(name, arguments, index))
                .or_else(|| self.slot_role(operand))
                .or_else(|| is_compared_with_page(expr, operand).then_some(("page", false)))
            {
                Some((kind, sets)) => {
                    let written =
                        call.filter(|_| sets).and_then(|(name, arguments)| Some((name, arguments.get(2)?)));
                    let (numeric, fractional) = match written {
                        Some(("wbset", value)) => {
                            let is_sum = matches!(value.kind, ExprKind::Binary(..));
                            (
                                type_of(value).is_none_or(|ty| ty == SlotType::Number),
                                is_sum && is_fraction(value),
                            )
                        }
                        Some(("wbadd", value)) => (true, is_fraction(value)),
                        _ => (sets || demand == Demand::Number, !sets && demand == Demand::ExactNumber),
                    };
                    let mention = Mention { kind, name: operand.as_text(), sets, numeric, fractional };
                    self.tell(Seen::Name(mention), operand.at());
                    self.expression(operand, false, Demand::Anything);
                }
                None if matches!(operand.kind, ExprKind::Literal(_) | ExprKind::Name(_)) => {
                    if let Some(mention) = words(expr, index) {
                        self.tell(Seen::Name(mention), operand.at());
                    }
                }
                None => self.expression(operand, false, Demand::on(operand, expr)),
            }
        }
    }

    /// The kind of name that an argument holds, and whether the call sets it.
    fn role(&self, call: &str, arguments: &[Expr], index: usize) -> Option<(&'a str, bool)> {
        if defines_function(call) && index > 0 {
            return Some(("parameter", true));
        }
        let argument = self.registry.callable(call)?.names.iter().find(|argument| argument.index == index)?;
        let is_shared = index > 0 && argument.kind == "key" && arguments[0].is_name("world");
        Some((if is_shared { "variable" } else { &argument.kind }, argument.sets))
    }

    /// The list that an argument picks from: by the slot that it came from, or else by the call.
    fn list(&self, call: Option<(&str, &[Expr])>, index: usize, argument: &Expr) -> Option<List> {
        argument.as_text()?;
        let slot = self.lowering.as_ref().and_then(|lowering| lowering.sites.get(argument.origin).slot);
        slot.and_then(|slot| List::of_slot(slot.ty)).or_else(|| match call? {
            ("object", _) => Some(List::Objects),
            (name, arguments) if matches!(self.role(name, arguments, index), Some(("variable", _))) => {
                Some(List::Variables)
            }
            (name, _) => {
                List::of_slot(self.registry.callable(name)?.ids.iter().find(|(at, _)| *at == index)?.1.ty)
            }
        })
    }

    /// The kind of name in a slot that says what it holds, and whether the block sets it.
    fn slot_role(&self, expr: &Expr) -> Option<(&'a str, bool)> {
        expr.as_text()?;
        let slot = self.lowering.as_ref()?.sites.get(expr.origin).slot?;
        Some((slot.holds.as_deref()?, slot.sets))
    }

    fn tell(&mut self, seen: Seen, at: At) {
        let place = || {
            let Some(Lowering { sites, .. }) = &self.lowering else {
                return Place {
                    span: Some(at.span),
                    spelling: Some(Spelling::Literal(at.span)),
                    ..Place::default()
                };
            };
            let (site, (uid, slot)) = (sites.get(at.origin), sites.owner(at.origin));
            let spelling = site.uid.and(site.slot).and_then(|slot| match slot.ty {
                SlotType::Code => Some(Spelling::Literal(at.span)),
                SlotType::Enum => None,
                _ => Some(Spelling::Typed),
            });
            Place { uid: uid.map(str::to_owned), slot, span: None, spelling }
        };
        (self.listener)(seen, self.active, &place);
    }
}

impl Demand {
    fn on(operand: &Expr, around: &Expr) -> Self {
        let is_number = |other: &Expr| type_of(other) == Some(SlotType::Number);
        if wanted_types(around).any(|(wanted, ty)| std::ptr::eq(wanted, operand) && ty == SlotType::Number) {
            Self::Number
        } else if matches!(around.kind, ExprKind::Binary(BinaryOp::Equal, _))
            && around.operands().iter().any(is_number)
        {
            Self::ExactNumber
        } else {
            Self::Anything
        }
    }
}

/// An operand, if it is text whose letter case could be a slip.
fn words(expr: &Expr, index: usize) -> Option<Mention<'_>> {
    let text = expr.operands()[index].as_text().filter(|text| text.len() <= LONGEST)?;
    if expr
        .operands()
        .iter()
        .take(2)
        .any(|other| matches!(other.as_call(), Some(("lower_case" | "upper_case", _))))
    {
        return None;
    }
    let sets = match &expr.kind {
        ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, _) | ExprKind::Index(_) => false,
        ExprKind::List(_) | ExprKind::Table(_) => true,
        ExprKind::Call(name, _) => match name.as_str() {
            "contains" | "index_of" | "wbremove" | "wbremove_value" => false,
            "wbset" | "wbappend" | "wbinsert" | "wbreplace" | "tell" | "tell_every" | "tell_all" => true,
            _ => return None,
        },
        _ => return None,
    };
    Some(Mention::plain(WORDS, text, sets))
}

/// As the text is in `page() == "menu"`.
fn is_compared_with_page(comparison: &Expr, operand: &Expr) -> bool {
    matches!(comparison.kind, ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, _))
        && operand.as_text().is_some()
        && comparison.operands().iter().any(|other| matches!(other.as_call(), Some(("page", []))))
}

fn page_use(page: &str) -> Seen<'_> {
    Seen::Name(Mention::plain("page", page, false))
}

impl Place {
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic { uid: self.uid.clone(), slot: self.slot, span: self.span, ..diagnostic }
    }
}
