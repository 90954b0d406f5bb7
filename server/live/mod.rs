//! Open sockets: who has which, how messages reach them, and the project socket that tells pages what changed.

mod connections;
mod outbox;
mod project_socket;
mod pump;

pub use connections::{Change, Connection, Connections, Event, Registration};
pub use outbox::{Close, Outbox};
pub use project_socket::routes;
pub use pump::{Receiver, Upgrade, pump, refuse};
