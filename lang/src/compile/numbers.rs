//! Advice about text that was probably meant as a number.

use super::Site;
use crate::suggest::quoted;
use crate::{Diagnostic, Edit, Value};

/// A slot that takes any value shows text and numbers alike, so nothing else would give this away.
pub(super) fn lookalike(text: &str, site: Site) -> Option<Diagnostic> {
    let digits = text.trim().trim_start_matches(['+', '-', '−']);
    let is_part = |c: char| c.is_numeric() || c.is_whitespace() || ",.'’_".contains(c);
    let is_like_one =
        digits.contains(char::is_numeric) && (digits.chars().all(is_part) || digits.parse::<f64>().is_ok());
    is_like_one.then(|| {
        let mut hint = still_text(text, site);
        hint.hint.get_or_insert_default().push_str(" To keep it as text, use the “Text” block.");
        hint
    })
}

/// A slot for a number reads the text "1.000" as 1, though it was typed where dots group thousands.
pub(super) fn ambiguous(text: &str, site: Site) -> Option<Diagnostic> {
    either_way(text).map(|_| still_text(text, site))
}

fn still_text(text: &str, site: Site) -> Diagnostic {
    let message = format!("{} looks like a number, but it is text.", quoted(text));
    advised(Diagnostic::hint("looks-like-number", message), text, site)
}

/// Says how to write the number, and offers the likeliest one.
pub(super) fn advised(diagnostic: Diagnostic, text: &str, site: Site) -> Diagnostic {
    let (number, advice) = match either_way(text) {
        Some((grouped, decimal)) if text.contains('.') => {
            let decimal = decimal.to_string().replace('.', ",");
            (Some(grouped), format!("Its dot could mean {grouped} or {decimal}, so write one of those."))
        }
        Some((grouped, decimal)) => {
            (Some(grouped), format!("Its comma could mean {grouped} or {decimal}, so write one of those."))
        }
        None => (
            Value::from(text).to_number(),
            "Write a number with digits and a dot, like 3 or -0.5.".to_owned(),
        ),
    };
    let diagnostic = diagnostic.advise(&advice);
    let (Some(number), Some(uid), Some(slot)) = (number.map(Value::from), site.uid, site.slot) else {
        return diagnostic;
    };
    diagnostic
        .with_edit(&format!("Make it the number {number}"), Some(Edit::value(uid, slot.id, Some(number))))
}

/// The two numbers that text such as "1,500" or "1.500" spells: its mark may group thousands, or begin the decimals.
fn either_way(text: &str) -> Option<(f64, f64)> {
    let text = text.trim().replace('−', "-");
    let (whole, rest) = text.split_once([',', '.']).filter(|(_, rest)| rest.len() == 3)?;
    whole.parse::<i16>().ok().filter(|whole| (1..1000).contains(&whole.unsigned_abs()))?;
    rest.parse::<u16>().ok()?;
    let read = |mark| Value::from(format!("{whole}{mark}{rest}")).to_number();
    read("").zip(read("."))
}
