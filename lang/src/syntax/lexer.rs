//! Splits text into tokens, and sets the comments aside.

use super::{BinaryOp, Timing};
use crate::Span;
use crate::limits::MAX_TOKENS;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    Text,
    Slot,
    Sentence,
    Function,
    Var,
    If,
    Else,
    While,
    For,
    Return,
    Break,
    Continue,
    Bool(bool),
    Timing(Timing),
    Not,
    Op(BinaryOp),
    Assign(Option<BinaryOp>),
    /// One of `( ) { } [ ] , ; : .`
    Mark(u8),
    Comment,
    UnclosedText,
    UnclosedComment,
    Unknown,
    End,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Line breaks since the token or comment before: none, one, or more.
    pub breaks: u8,
}

/// Whether a name can stand in Prose without quotes.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(starts_word) && name.chars().all(continues_word) && word(name) == Kind::Name
}

fn starts_word(c: char) -> bool {
    c == '_' || c.is_alphabetic()
}

fn continues_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

pub(crate) const KEYWORDS: [(&str, Kind); 18] = [
    ("sentence", Kind::Sentence),
    ("function", Kind::Function),
    ("var", Kind::Var),
    ("if", Kind::If),
    ("else", Kind::Else),
    ("while", Kind::While),
    ("for", Kind::For),
    ("return", Kind::Return),
    ("break", Kind::Break),
    ("continue", Kind::Continue),
    ("true", Kind::Bool(true)),
    ("false", Kind::Bool(false)),
    ("on_start", Kind::Timing(Timing::Start)),
    ("on_update", Kind::Timing(Timing::Update)),
    ("on_end", Kind::Timing(Timing::End)),
    ("not", Kind::Not),
    ("and", Kind::Op(BinaryOp::And)),
    ("or", Kind::Op(BinaryOp::Or)),
];

fn word(text: &str) -> Kind {
    KEYWORDS.iter().find(|(keyword, _)| *keyword == text).map_or(Kind::Name, |(_, kind)| *kind)
}

/// With the comments. It stops counting just past the limit.
pub(crate) fn count_tokens(text: &str) -> usize {
    let (tokens, comments) = lex(text);
    tokens.len() - 1 + comments.len()
}

/// The same program, with white space in place of each comment.
pub fn without_comments(text: &str) -> String {
    let (mut kept, mut at) = (String::with_capacity(text.len()), 0);
    for Token { span, .. } in lex(text).1 {
        let comment = span.range();
        kept.extend([&text[at..comment.start], " "]);
        at = comment.end;
    }
    kept + &text[at..]
}

/// The tokens, of which the last is `End`, and the comments. It stops just past the limit.
pub(crate) fn lex(text: &str) -> (Vec<Token>, Vec<Token>) {
    let (mut tokens, mut comments) = (Vec::with_capacity(MAX_TOKENS.min(text.len() / 4)), Vec::new());
    let (mut at, mut breaks) = (0, 1u8);
    while let Some(first) = text[at..].chars().next() {
        if first.is_whitespace() || first == '\u{FEFF}' {
            at += first.len_utf8();
            let ends_line = first == '\n' || first == '\r' && !text[at..].starts_with('\n');
            breaks = breaks.saturating_add(ends_line.into());
            continue;
        }
        let (kind, length) = token(&text[at..], first);
        let list = if kind == Kind::Comment { &mut comments } else { &mut tokens };
        list.push(Token { kind, span: Span::new(at, at + length), breaks });
        (at, breaks) = (at + length, 0);
        if tokens.len() + comments.len() > MAX_TOKENS {
            break;
        }
    }
    tokens.push(Token { kind: Kind::End, span: Span::new(at, at), breaks });
    (tokens, comments)
}

fn token(rest: &str, first: char) -> (Kind, usize) {
    use BinaryOp::*;
    let arithmetic = |op| match rest.as_bytes().get(1) {
        Some(b'=') => (Kind::Assign(Some(op)), 2),
        _ => (Kind::Op(op), 1),
    };
    match rest.as_bytes() {
        [mark @ (b'(' | b')' | b'{' | b'}' | b'[' | b']' | b',' | b';' | b':'), ..] => (Kind::Mark(*mark), 1),
        [b'"', ..] => text(rest.as_bytes()),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest.as_bytes())),
        [b'.', ..] => (Kind::Mark(b'.'), 1),
        [b'$', b'0'..=b'9', ..] => (Kind::Slot, 1 + digits(&rest.as_bytes()[1..])),
        [b'/', b'/', ..] => (Kind::Comment, rest.find(['\n', '\r']).unwrap_or(rest.len())),
        [b'/', b'*', ..] => match rest[2..].find("*/") {
            Some(length) => (Kind::Comment, length + 4),
            None => (Kind::UnclosedComment, rest.len()),
        },
        [b'&', b'&', ..] => (Kind::Op(And), 2),
        [b'|', b'|', ..] => (Kind::Op(Or), 2),
        [b'=', b'=', ..] => (Kind::Op(Equal), 2),
        [b'!', b'=', ..] => (Kind::Op(NotEqual), 2),
        [b'<', b'=', ..] => (Kind::Op(LessOrEqual), 2),
        [b'>', b'=', ..] => (Kind::Op(GreaterOrEqual), 2),
        [b'<', ..] => (Kind::Op(Less), 1),
        [b'>', ..] => (Kind::Op(Greater), 1),
        [b'=', ..] => (Kind::Assign(None), 1),
        [b'!', ..] => (Kind::Not, 1),
        [b'+', ..] => arithmetic(Add),
        [b'-', ..] => arithmetic(Subtract),
        [b'*', ..] => arithmetic(Multiply),
        [b'/', ..] => arithmetic(Divide),
        [b'%', ..] => arithmetic(Remainder),
        _ if starts_word(first) => {
            let length = rest.find(|c| !continues_word(c)).unwrap_or(rest.len());
            (word(&rest[..length]), length)
        }
        _ => (Kind::Unknown, first.len_utf8()),
    }
}

fn text(rest: &[u8]) -> (Kind, usize) {
    let mut escaped = false;
    for (at, byte) in rest.iter().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return (Kind::UnclosedText, at),
            b'"' if !escaped => return (Kind::Text, at + 1),
            _ => escaped = *byte == b'\\' && !escaped,
        }
    }
    (Kind::UnclosedText, rest.len())
}

fn digits(rest: &[u8]) -> usize {
    rest.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn number_length(rest: &[u8]) -> usize {
    let mut length = digits(rest);
    if let [b'.', b'0'..=b'9', ..] = rest[length..] {
        length += 1 + digits(&rest[length + 1..]);
    }
    match rest[length..] {
        [b'e' | b'E', b'0'..=b'9', ..] => length + 1 + digits(&rest[length + 1..]),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => length + 2 + digits(&rest[length + 2..]),
        _ => length,
    }
}
