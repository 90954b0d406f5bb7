//! The parser's state, its entry points, and how it carries on after an error.

use super::lexer::{Kind, Token, lex};
use super::*;
use crate::file::check_size;
use crate::limits::{MAX_DIAGNOSTICS, MAX_TOKENS};
use crate::suggest::quoted;
use crate::{Diagnostic, Span};

/// A tree, whatever the text. Where there are `diagnostics`, it lacks the statements that could not be read.
#[derive(Debug, Clone)]
pub struct Parsed<T = File> {
    pub tree: T,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn parse(text: &str) -> Parsed {
    Parser::run(text, false, Parser::file)
}

/// What a code block holds when it stands in a row.
pub(crate) fn parse_statements(text: &str) -> Parsed<Vec<Stmt>> {
    Parser::run(text, false, Parser::snippet)
}

/// A block's `output`.
pub(crate) fn parse_template(text: &str) -> Parsed<Vec<Stmt>> {
    Parser::run(text, true, Parser::snippet)
}

/// The `output` of a block that is a whole function.
pub(crate) fn parse_function_template(text: &str) -> Parsed {
    Parser::run(text, true, Parser::file)
}

pub(crate) fn parse_expression(text: &str) -> Parsed<Option<Expr>> {
    Parser::run(text, false, |parser| {
        let expr = parser.expression().ok()?;
        parser.eat_mark(b';');
        if parser.peek() != Kind::End {
            parser.expected("one value only");
        }
        Some(expr)
    })
}

/// An error has been reported, and the statement that it is in is given up.
pub(crate) struct Stop;

pub(crate) type Step<T> = Result<T, Stop>;

pub(crate) struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    pub(super) next: usize,
    /// The comments that have no place in the tree yet.
    pub(super) comments: std::collections::VecDeque<Token>,
    diagnostics: Vec<Diagnostic>,
    /// The token of the last error. One mistake gets one message.
    failed_at: Option<usize>,
    pub(super) allows_slots: bool,
    /// In a snippet, the last statement needs no semicolon.
    pub(super) is_snippet: bool,
    pub(super) statement_depth: usize,
    pub(super) expression_depth: usize,
}

impl<'a> Parser<'a> {
    pub(crate) fn run<T>(text: &'a str, allows_slots: bool, rule: impl FnOnce(&mut Self) -> T) -> Parsed<T> {
        let lexed = check_size(text.len()).map_err(|error| error.message).and_then(|()| match lex(text) {
            (tokens, comments) if tokens.len() - 1 + comments.len() > MAX_TOKENS => {
                Err(format!("This has more than {MAX_TOKENS} words and marks."))
            }
            lexed => Ok(lexed),
        });
        let refusal = lexed.as_ref().err().map(|message| Diagnostic::error("too-large", message));
        let (tokens, comments) = lexed.unwrap_or_else(|_| lex(""));
        let mut parser = Self {
            text,
            tokens,
            next: 0,
            comments: comments.into(),
            diagnostics: refusal.into_iter().collect(),
            failed_at: None,
            allows_slots,
            is_snippet: false,
            statement_depth: 0,
            expression_depth: 0,
        };
        Parsed { tree: rule(&mut parser), diagnostics: parser.diagnostics }
    }

    pub(crate) fn position(&self) -> usize {
        self.next
    }

    pub(crate) fn token(&self) -> Token {
        self.tokens[self.next]
    }

    pub(crate) fn peek(&self) -> Kind {
        self.token().kind
    }

    pub(crate) fn peek_at(&self, ahead: usize) -> Kind {
        self.tokens.get(self.next + ahead).map_or(Kind::End, |token| token.kind)
    }

    pub(crate) fn source(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// The text of a token, which must be there.
    pub(super) fn source_at(&self, ahead: usize) -> &'a str {
        self.source(self.tokens[self.next + ahead].span)
    }

    pub(crate) fn bump(&mut self) -> Span {
        let token = self.token();
        self.next += usize::from(token.kind != Kind::End);
        token.span
    }

    pub(crate) fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek() == kind;
        self.next += usize::from(found);
        found
    }

    pub(crate) fn eat_mark(&mut self, mark: u8) -> bool {
        self.eat(Kind::Mark(mark))
    }

    pub(crate) fn expect_mark(&mut self, mark: u8) -> Step<()> {
        if self.eat_mark(mark) { Ok(()) } else { Err(self.expected(&format!("“{}”", char::from(mark)))) }
    }

    /// In a template it may be a slot, which is then spelt as in `$1`.
    pub(super) fn name(&mut self, what: &str) -> Step<(String, Span)> {
        if self.peek() != Kind::Name && !(self.allows_slots && self.peek() == Kind::Slot) {
            return Err(self.expected(what));
        }
        let span = self.bump();
        Ok((self.source(span).into(), span))
    }

    fn last_span(&self) -> Span {
        self.tokens[self.next.saturating_sub(1)].span
    }

    /// From `start` to the end of the last token read.
    pub(crate) fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.last_span().end.max(start.start) }
    }

    pub(crate) fn error(&mut self, diagnostic: Diagnostic) -> Stop {
        if self.failed_at.replace(self.next) != Some(self.next) && self.diagnostics.len() < MAX_DIAGNOSTICS {
            self.diagnostics.push(diagnostic);
        }
        Stop
    }

    pub(crate) fn expected(&mut self, what: &str) -> Stop {
        let Token { kind, span, .. } = self.token();
        let found = self.source(span);
        let error = |message: String| Diagnostic::error("syntax", message).at(span);
        self.error(match kind {
            Kind::UnclosedText => {
                error("This text never ends.".into()).advise("Add a \" before the end of the line.")
            }
            Kind::UnclosedComment => error("This comment never ends.".into())
                .at(Span { end: span.start + 2, ..span })
                .advise("Add */ where it should end."),
            Kind::End => error(format!("Expected {what}, but the text ends here.")).at(self.last_span()),
            _ => error(format!("Expected {what}, but found {}.", quoted(found))).with_hint(advice(found)),
        })
    }

    /// A semicolon that is missing at the end of a line is reported, and the statement is kept.
    pub(crate) fn semicolon(&mut self) -> Step<()> {
        if self.eat_mark(b';') || self.is_snippet && self.peek() == Kind::End {
            return Ok(());
        }
        if self.token().breaks == 0 && !matches!(self.peek(), Kind::Mark(b'}') | Kind::End) {
            return Err(self.expected("“;”"));
        }
        let error = Diagnostic::error("syntax", "A “;” is missing after this.").at(self.last_span());
        // The next statement is not to blame, so it may have an error of its own.
        self.error(error.advise("Every statement ends with a semicolon."));
        self.failed_at = None;
        Ok(())
    }

    /// Skips the rest of a statement that began at token `start`, without recursion.
    pub(crate) fn recover(&mut self, start: usize) {
        let mut depth = 0;
        loop {
            let Token { kind, breaks, .. } = self.token();
            let starts_statement = breaks > 0 && !matches!(kind, Kind::Mark(_) | Kind::Op(_) | Kind::Else);
            match kind {
                Kind::End => return,
                _ if depth == 0 && self.next > start && (starts_statement || kind == Kind::Mark(b'}')) => {
                    return;
                }
                Kind::Mark(b'{') => depth += 1,
                Kind::Mark(b'}') if depth > 0 => depth -= 1,
                _ => {}
            }
            self.next += 1;
            if depth == 0 && matches!(kind, Kind::Mark(b';' | b'}')) && self.peek() != Kind::Else {
                return;
            }
        }
    }

    /// Takes the next comment, if it starts before `offset`.
    pub(crate) fn comment_before(&mut self, offset: u32) -> Option<(Token, String)> {
        let comment = self.comments.pop_front_if(|comment| comment.span.start < offset)?;
        let lines: Vec<_> = self.source(comment.span).lines().flat_map(|line| line.split('\r')).collect();
        Some((comment, lines.into_iter().map(str::trim_end).collect::<Vec<_>>().join("\n")))
    }
}

/// Advice for habits from other languages and from word processors.
fn advice(found: &str) -> Option<String> {
    let advice = match found {
        "'" | "“" | "”" | "‘" | "’" | "`" => {
            "Text stands between straight double quotes: \"like this\"."
        }
        "=" => "To compare two values, write ==.",
        "&" => "Write “and”, or &&.",
        "|" => "Write “or”, or ||.",
        "#" => "A comment starts with //.",
        "else" => "An “else” comes straight after the statement or braces of an “if”.",
        "^" => "For a power, write pow(a, b).",
        _ => return None,
    };
    Some(advice.into())
}
