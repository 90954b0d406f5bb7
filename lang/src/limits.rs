//! The sizes past which input is refused. All are far above real use.

/// Blocks in one script, the tray included and the trash not.
pub const MAX_BLOCKS: usize = 100_000;
/// Sentences in one script, sub-sentences included.
pub const MAX_SENTENCES: usize = 100_000;
/// Levels of sentences and blocks. A top-level sentence is at level 1.
pub const MAX_DEPTH: usize = 128;
/// Bytes of text in one slot, name, note or block template.
pub const MAX_TEXT_BYTES: usize = 64 * 1024;
/// Characters in a uid.
pub const MAX_UID_LENGTH: usize = 32;
/// Characters in the id of a category or of a block definition.
pub const MAX_ID_LENGTH: usize = 64;
/// The highest number that a slot can have.
pub const MAX_SLOT: u16 = 9999;
/// Labels and slots in one block.
pub const MAX_PIECES: usize = 100;
/// Bytes in any one file, and in the Prose that a script compiles to.
pub const MAX_FILE_BYTES: usize = 64 * 1024 * 1024;
/// Words and marks in one file of Prose, its comments included. They decide how much memory its syntax takes.
pub const MAX_TOKENS: usize = 3_000_000;
/// Variables in scope, with the values that unfinished calls and operations hold.
pub const MAX_VALUES_AT_ONCE: usize = 1000;
/// How many values of a long list or table are worked out at once, so that its length has no limit.
pub const LITERAL_BATCH: usize = 64;
/// Levels of lists and tables inside one another.
pub const MAX_VALUE_DEPTH: usize = 32;
/// Levels of one expression. Each condition of a WHEN adds one.
pub const MAX_EXPRESSION_DEPTH: usize = 256;
/// Levels of `if`, `while` and `for`.
pub const MAX_STATEMENT_DEPTH: usize = 128;
/// Characters in a script's name.
pub const MAX_NAME_LENGTH: usize = 60;
/// Errors, and likewise hints, reported for one script.
pub const MAX_DIAGNOSTICS: usize = 200;
/// Bytes in an uploaded image or sound.
pub const MAX_UPLOAD_BYTES: usize = 8 * 1024 * 1024;
/// Pixels along either side of an uploaded image.
pub const MAX_IMAGE_SIDE: usize = 4096;
/// Entries in one of a project's lists.
pub const MAX_LIST_ENTRIES: usize = 5_000;
/// Characters in an entry's id, name or kind.
pub const MAX_ENTRY_CHARS: usize = 100;
