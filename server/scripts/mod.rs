//! Scripts: their names and order, their files over HTTP, and compiling them on save.

pub mod catalog;
mod compile;
mod compiler;
mod compiles;
mod drafts;
mod files;
mod manage;
pub mod pieces;
mod refresh;
mod stored_tree;
mod texts;
mod turn;

pub use catalog::{ScriptEntry, list, list_with_deleted};
pub use compiler::keep_compiling;
pub use manage::list_changed;
pub use refresh::{refresh, refresh_in_turn, tree};
pub use stored_tree::StoredTree;
pub use texts::TextFile;
pub use turn::{CompileLock, CompileLocks, change_together};

use crate::api::Routes;

pub fn routes() -> Routes {
    files::routes().merge(manage::routes()).merge(drafts::routes()).merge(texts::routes())
}
