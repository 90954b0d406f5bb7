//! What every subject stands on: the database, the bus between nodes, HTTP habits, errors, ids and limits.

pub mod blobs;
mod blocking;
pub mod budget;
pub mod bus;
pub mod cache;
pub mod chunks;
pub mod coalescing;
pub mod erasures;
pub mod error;
pub mod files;
pub mod http;
pub mod ids;
pub mod keyed;
pub mod limits;
pub mod locks;
pub mod metrics;
pub mod people;
pub mod publishing;
pub mod quota;
pub mod spool;
pub mod standard;
pub mod store;

pub use blocking::{LIGHT_BYTES, blocking, blocking_if};
