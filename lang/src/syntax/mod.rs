//! Prose text: its syntax tree, parser and printer. docs/language.md has the grammar.

mod expression;
mod item;
mod lexer;
mod parser;
mod print;
mod statement;
mod tree;
mod visit;

pub(crate) use lexer::Kind;
pub use lexer::is_identifier;
pub use parser::{Parsed, parse};
pub(crate) use parser::{Parser, Step, Stop, parse_expression, parse_statements, parse_template};
pub use print::print;
pub(crate) use print::{print_expression, print_items, print_mapped, print_statements, quote};
pub use tree::*;
pub(crate) use visit::Part;
