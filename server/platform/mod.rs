//! What every subject stands on: the database, the bus between nodes, HTTP habits, errors, ids and limits.

mod blocking;
pub mod bus;
pub mod error;
pub mod http;
pub mod ids;
pub mod limits;
pub mod store;

pub use blocking::{LIGHT_BYTES, blocking, blocking_if};
