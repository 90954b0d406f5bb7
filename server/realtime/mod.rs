//! Open sockets, and the transaction through which a change reaches them and the compiler.

mod access;
mod audience;
mod connections;
mod events;
mod hub;
mod meter;
mod outbox;
mod parts;
mod pump;
mod refusal;
mod schedule;
mod transaction;
mod upgrade;

pub use access::{catch_up, keep_rechecking, recheck};
pub use connections::{Connection, Connections, Holder, Purpose, Registration, Sockets};
pub use events::{Event, LIVE, Topic};
pub use hub::Hub;
pub use meter::Meter;
pub use outbox::{Close, Outbox};
pub use parts::Framing;
pub use pump::{Deaf, Receiver, pump, refuse};
pub use schedule::{Schedule, Urgency};
pub use transaction::{Pace, Transaction};
pub use upgrade::{Upgrade, WebSocket};
