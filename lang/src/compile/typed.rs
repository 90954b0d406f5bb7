//! What is typed into a slot for a list or for a name.

use crate::suggest::quoted;
use crate::syntax::is_identifier;
use crate::{Diagnostic, Value};

/// The items that stand between commas. Each is a number or true or false if it spells one, and else text.
pub(crate) fn typed_list(text: &str) -> Vec<Value> {
    let item = |item: &str| {
        let text = Value::from(item.trim());
        text.to_number().map(Value::Number).or(item.trim().parse().ok().map(Value::Bool)).unwrap_or(text)
    };
    if text.trim().is_empty() { Vec::new() } else { text.split(',').map(item).collect() }
}

/// The name as Prose spells it, with `_` between its words.
pub(super) fn typed_name(text: &str, may_have_dots: bool) -> Result<String, Box<Diagnostic>> {
    let name = text.split_whitespace().collect::<Vec<_>>().join("_");
    if is_identifier(&name) || may_have_dots && name.split('.').all(is_identifier) {
        return Ok(name);
    }
    Err(Box::new(match name.is_empty() {
        true => Diagnostic::error("needs-name", "Type a name here."),
        false => Diagnostic::error("needs-name", format!("{} cannot be a name.", quoted(text))).advise(
            "Start with a letter, use letters and digits, and avoid Prose's own words, such as “if”.",
        ),
    }))
}
