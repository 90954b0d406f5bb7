//! Prose text: its syntax tree, parser and printer. docs/language.md has the grammar.

mod expression;
mod item;
mod lexer;
mod parser;
mod print;
mod statement;
mod tree;
mod visit;

pub(crate) use lexer::{Kind, count_tokens, lex};
pub use lexer::{is_identifier, without_comments};
pub use parser::{Parsed, parse};
pub(crate) use parser::{Parser, Step, Stop};
pub(crate) use parser::{parse_expression, parse_function_template, parse_statements, parse_template};
pub use print::{print, quote};
pub(crate) use print::{print_expression, print_items, print_mapped, print_statement};
pub use tree::*;
pub(crate) use visit::{Part, PartMut, Visited};

/// The words that the grammar gives a meaning.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    lexer::KEYWORDS.iter().map(|(keyword, _)| *keyword).chain(item::SECTIONS)
}
