//! Open sockets: who has which, how messages reach them, and the project socket that tells pages what changed.

mod access;
mod audience;
mod connections;
mod events;
mod outbox;
mod project_socket;
mod pump;
mod versions;

pub use access::keep_rechecking;
pub use connections::{Connection, Connections, Registration};
pub use events::{Change, Event, LIVE};
pub use outbox::{Close, Outbox};
pub use project_socket::routes;
pub use pump::{Receiver, Upgrade, pump, refuse};
