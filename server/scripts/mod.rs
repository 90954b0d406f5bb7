//! Scripts: their names and order, their files over HTTP, and compiling them on save.

pub mod catalog;
mod compiler;
mod compiles;
mod deleted_texts;
mod drafts;
mod files;
mod manage;
mod texts;

pub use catalog::{ScriptEntry, list, list_with_deleted};
pub use compiler::{Compiler, Turn, change_together, compile_after_edit, compile_soon};
pub use compiles::{refresh, refresh_in_turn, tree};
pub use manage::list_changed;
pub use texts::TextFile;

use crate::api::Routes;

pub fn routes() -> Routes {
    files::routes()
        .merge(manage::routes())
        .merge(drafts::routes())
        .merge(texts::routes())
        .merge(deleted_texts::routes())
}
