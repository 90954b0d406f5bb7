//! Erasing accounts, classes and projects for good. See `docs/accounts.md`.
//!
//! One short transaction decides an erasure. It passes on what is shared, locks everyone out of the rest, and puts that in
//! the queue `erasures`. The worker then deletes it in steps. Each is a transaction of a few milliseconds that finds its
//! work in the tables, so saves get their turn in between, and a crash loses nothing.

mod account;
mod authors;
mod batch;
mod class;
mod preview;
mod project;
mod routes;
mod worker;

pub use account::erase;
pub use preview::{Asker, Entry, Fate, Preview, Request};
pub use routes::routes;
pub use worker::{finish, keep_erasing};
