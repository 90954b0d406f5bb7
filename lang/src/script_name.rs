//! The rule for names that become file names: none can leave its folder or collide with another, on any disk.

use unicode_normalization::UnicodeNormalization;

use crate::limits::MAX_NAME_LENGTH;

/// Checks the name of a script, or of a hand-written file without its extension.
pub fn check(name: &str) -> Result<(), String> {
    let folded = key(name);
    if folded.trim().is_empty() {
        return Err("A name cannot be empty.".into());
    }
    if name.chars().count() > MAX_NAME_LENGTH {
        return Err(format!("A name can have at most {MAX_NAME_LENGTH} characters."));
    }
    if let Some(character) = name.chars().find(|&c| is_forbidden(c)) {
        return Err(match character {
            '!'..='~' => format!("A name cannot contain {character}, because it is also the name of a file."),
            _ => format!("A name cannot contain the invisible character U+{:04X}.", u32::from(character)),
        });
    }
    let is_edge = |c: char| c == '.' || c.is_whitespace();
    if folded.starts_with(is_edge) || folded.ends_with(is_edge) {
        return Err("A name cannot start or end with a dot or a space.".into());
    }
    if is_device(folded.split('.').next().unwrap_or("").trim_end()) {
        return Err(format!("Windows keeps the name “{name}” for itself. Choose another."));
    }
    Ok(())
}

/// Two names with the same key would be one file on a disk that ignores letter case or how accents are encoded.
pub fn key(name: &str) -> String {
    // Emoji and some alphabets need the two joiners, but macOS ignores them when it compares names.
    let letters = name.nfkd().filter(|c| !matches!(c, '\u{200C}' | '\u{200D}'));
    // Going by way of upper case makes ß and ss, or σ and ς, the same.
    letters
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfc()
        .collect()
}

fn is_forbidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '/' | '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|')
        || matches!(c, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}')
}

fn is_device(stem: &str) -> bool {
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    matches!(stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.is_some_and(|number| matches!(number.as_bytes(), [b'0'..=b'9']))
}
