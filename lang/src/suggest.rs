//! "Did you mean".

/// Longer names are not compared, since that takes quadratic time.
pub(crate) const LONGEST: usize = 64;

/// The candidate that `name` most likely misspells.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST {
        return None;
    }
    let folded = name.to_lowercase();
    let allowed = (folded.chars().count() / 3).min(3);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed + 1)
        .map(|candidate| (strsim::osa_distance(folded.trim(), candidate.to_lowercase().trim()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

pub(crate) fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, candidates).map(|meant| format!("Did you mean {}?", quoted(meant)))
}

/// A user's text as it appears inside a message: in quotes, on one line, and short.
pub(crate) fn quoted(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(60).collect();
    format!("“{start}{}”", if characters.next().is_some() { "…" } else { "" })
}

/// "1 value", "2 values".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
