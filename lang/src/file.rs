//! From a file's bytes to text, and what is said when a file cannot be read.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limits::MAX_FILE_BYTES;
use crate::{Diagnostic, Span};

/// Why a file was refused. Lines and columns count from 1, and columns count characters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FileError {
    pub line: usize,
    pub column: usize,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl FileError {
    pub(crate) fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let (line, column) = line_and_column(text, offset);
        Self { line, column, message: message.into(), hint: None }
    }

    /// The same error, on the word or the quoted text that it points at in `text`.
    pub fn to_diagnostic(self, text: &str) -> Diagnostic {
        let line_start: usize = text.split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        let before = text[line_start..].chars().take(self.column - 1);
        let start = line_start + before.map(char::len_utf8).sum::<usize>();
        let rest = text[start..].lines().next().unwrap_or("");
        let length = match rest.strip_prefix('"').and_then(|inside| inside.find('"')) {
            Some(inside) => inside + 2,
            None => rest
                .ceil_char_boundary(rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()).max(1)),
        };
        let span = Some(Span::new(start, start + length)).filter(|_| !text.is_empty());
        Diagnostic { span, ..Diagnostic::error("unreadable", self.message).with_hint(self.hint) }
    }

    pub(crate) fn with_hint(self, hint: Option<String>) -> Self {
        Self { hint, ..self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " {hint}"))
    }
}

impl std::error::Error for FileError {}

/// The line and the column, both from 1, of a byte offset.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

/// Reads UTF-8, or UTF-16 that starts with a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<String, FileError> {
    check_size(bytes.len())?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let error = FileError::at(&text, offset, "This file is not UTF-8 text.");
        return Err(error.with_hint(Some("Save it again with the encoding UTF-8.".into())));
    }
    Ok(text.into_owned())
}

pub(crate) fn check_size(bytes: usize) -> Result<(), FileError> {
    if bytes > MAX_FILE_BYTES {
        return Err(FileError::at("", 0, format!("This file is larger than {} MiB.", MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}
