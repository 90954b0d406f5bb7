//! The service through its HTTP API and its sockets. `tests/run` runs these on SQLite, and again on the
//! PostgreSQL that `PROSE_TEST_POSTGRES` names.

mod accounts;
mod admin;
mod analysis;
mod backups;
mod blocks;
mod bundles;
mod classes;
mod comments;
mod durability;
mod earlier_files;
mod events;
mod fixtures;
mod folder_memory;
mod following;
mod history;
mod limits;
mod merging;
mod parts;
mod permissions;
mod project_history;
mod projects;
mod push_and_pull;
mod references;
mod releases;
mod restoring;
mod scenes;
mod schema;
mod scripts;
mod stage;
mod storage;
mod support;
mod sync;
mod texts;
mod updates;
mod zips;
