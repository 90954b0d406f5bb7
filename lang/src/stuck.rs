//! Stuck rules: a terse notation for when a puzzle can no longer be solved. They compile to a check.
//!
//! ```text
//! rule    = test [ "!" test ] ";"
//! test    = operand comparison operand | COLOUR "->" "[" COLOUR "]"
//! operand = COLOUR | NUMBER
//! ```

use crate::Diagnostic;
use crate::suggest::quoted;
use crate::syntax::*;

const COLOURS: [(&str, &str); 6] =
    [("R", "Red"), ("G", "Green"), ("B", "Blue"), ("Y", "Yellow"), ("O", "Orange"), ("P", "Purple")];

/// The check that the rules stand for. Its spans are in the text of the rules.
pub fn parse_stuck(text: &str) -> Parsed {
    Parser::run(text, false, |parser| {
        let mut statements = Vec::new();
        loop {
            parser.comments(&mut statements);
            let (start, first) = (parser.position(), parser.token());
            if first.kind == Kind::End {
                return File { items: statements.into_iter().map(Item::Statement).collect() };
            }
            match rule(parser) {
                Ok(kind) => {
                    statements.push(Stmt {
                        gap: first.breaks > 1,
                        ..Stmt::new(kind, parser.since(first.span).into())
                    });
                }
                Err(Stop) => parser.recover(start),
            }
        }
    })
}

fn rule(parser: &mut Parser) -> Step<StmtKind> {
    let start = parser.token().span;
    let mut condition = test(parser)?;
    if parser.eat(Kind::Not) {
        let unless = test(parser)?;
        let at = unless.at();
        let negated = Expr::new(ExprKind::Unary(UnaryOp::Not, Box::new(unless)), at);
        condition = Expr::binary(BinaryOp::And, condition, negated, parser.since(start).into());
    }
    parser.semicolon()?;
    let at = parser.since(start).into();
    let fail = Stmt::new(StmtKind::Expr(Expr::new(ExprKind::Call("fail".into(), Vec::new()), at)), at);
    Ok(StmtKind::If {
        branches: vec![(condition, Body { statements: vec![fail], braces: false })],
        otherwise: None,
    })
}

fn test(parser: &mut Parser) -> Step<Expr> {
    let start = parser.token().span;
    if [parser.peek_at(1), parser.peek_at(2)] == [Kind::Op(BinaryOp::Subtract), Kind::Op(BinaryOp::Greater)] {
        return path(parser);
    }
    let left = operand(parser)?;
    match parser.peek() {
        Kind::Op(op) if op.is_ordering() || matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) => {
            parser.bump();
            Ok(Expr::binary(op, left, operand(parser)?, parser.since(start).into()))
        }
        _ => Err(parser.expected("a comparison such as “>”, or “->”")),
    }
}

fn path(parser: &mut Parser) -> Step<Expr> {
    let pawns = colour(parser)?;
    parser.bump();
    parser.bump();
    parser.expect_mark(b'[')?;
    let exit = colour(parser)?;
    parser.expect_mark(b']')?;
    if !pawns.same(&exit) {
        let own = parser.source(pawns.span);
        let error =
            Diagnostic::error("syntax", "Pawns only leave by an exit of their own colour.").at(exit.span);
        return Err(parser.error(error.advise(&format!("Write {own} -> [{own}]."))));
    }
    let at = parser.since(pawns.span).into();
    Ok(Expr::new(ExprKind::Call("hasPathToExit".into(), vec![pawns]), at))
}

fn operand(parser: &mut Parser) -> Step<Expr> {
    let start = parser.token().span;
    let kind = match parser.peek() {
        Kind::Number | Kind::Op(BinaryOp::Subtract) => ExprKind::Literal(parser.number()?.into()),
        _ => ExprKind::Call("count".into(), vec![colour(parser)?]),
    };
    Ok(Expr::new(kind, parser.since(start).into()))
}

fn colour(parser: &mut Parser) -> Step<Expr> {
    if parser.peek() != Kind::Name {
        return Err(parser.expected("a colour such as “R”"));
    }
    let span = parser.bump();
    let word = parser.source(span);
    match COLOURS
        .iter()
        .find(|(letter, name)| word.eq_ignore_ascii_case(letter) || word.eq_ignore_ascii_case(name))
    {
        Some((_, name)) => Ok(Expr::new(ExprKind::Constant(format!("Pawns.{name}")), span.into())),
        None => {
            let error = Diagnostic::error("syntax", format!("{} is not a colour.", quoted(word))).at(span);
            let letters = COLOURS.map(|(letter, _)| letter).join(", ");
            Err(parser.error(error.advise(&format!("The colours are {letters}."))))
        }
    }
}

/// Rules without errors, one to a line and evenly spaced.
pub(crate) fn format(text: &str) -> String {
    let (mut tokens, comments) = lex(text);
    tokens.pop();
    tokens.extend(comments);
    tokens.sort_by_key(|token| token.span.start);
    let (mut out, mut before) = (String::new(), None);
    for token in tokens {
        out += match (before, token.kind, token.breaks) {
            (None, ..) => "",
            (Some(Kind::Mark(b';') | Kind::Comment), _, 2..) => "\n\n",
            (Some(Kind::Comment), _, 1) | (Some(Kind::Mark(b';')), Kind::Comment, 1) => "\n",
            (_, Kind::Comment, _) => " ",
            (Some(Kind::Mark(b';')), ..) => "\n",
            (Some(Kind::Mark(b'[') | Kind::Op(BinaryOp::Subtract)), ..) | (_, Kind::Mark(b';' | b']'), _) => {
                ""
            }
            _ => " ",
        };
        out += text[token.span.range()].replace("\r\n", "\n").trim_end();
        before = Some(token.kind);
    }
    if before.is_some() { out + "\n" } else { out }
}
