//! Carries news between the nodes of a cluster, over Redis or Valkey. Messages may be lost: whatever must
//! not be lost is in the database, and the bus only makes it known sooner.

mod scope;
mod session;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use bytes::Bytes;
use parking_lot::Mutex;
pub use scope::Scope;
use session::Sessions;
use tokio::sync::{broadcast, mpsc, watch};
use tokio_util::task::AbortOnDropHandle;

/// How often a node reads from the database what the bus may have lost.
pub const RECHECK_INTERVAL: Duration = Duration::from_secs(5);
const UNREAD_MESSAGES: usize = 256;

/// The default has no other nodes: it publishes nothing and hears nothing.
#[derive(Clone, Default)]
pub struct Bus(Option<Arc<Link>>);

struct Link {
    node: NodeId,
    scope: watch::Sender<Option<Scope>>,
    topics: Topics,
    commands: mpsc::UnboundedSender<Command>,
    _task: AbortOnDropHandle<()>,
}

type NodeId = [u8; 8];
type Topics = Arc<Mutex<HashMap<String, broadcast::Sender<Option<Bytes>>>>>;

/// Each names its topic.
enum Command {
    Publish(String, Vec<u8>),
    Subscribe(String),
    Unsubscribe(String),
}

pub struct Subscription(Option<Subscribed>);

struct Subscribed {
    link: Arc<Link>,
    topic: String,
    messages: broadcast::Receiver<Option<Bytes>>,
}

impl Bus {
    /// Fails if no Redis answers at the URL. Refusals, and all later failures, are logged and tried again. It carries
    /// nothing until it has a scope.
    pub async fn connect(url: &str) -> anyhow::Result<Self> {
        let client = redis::Client::open(url).context(
            "a Redis URL starts with redis:// or rediss://, and has any / ? # @ % of its password percent-encoded",
        )?;
        if let Some(error) = session::publisher(&client).await.err().filter(|error| error.code().is_none()) {
            anyhow::bail!("cannot reach Redis: {error}");
        }
        let (node, topics, scope) = (rand::random(), Topics::default(), watch::Sender::new(None));
        let (commands, queue) = mpsc::unbounded_channel();
        let sessions = Sessions { client, node, topics: topics.clone() };
        let task = AbortOnDropHandle::new(tokio::spawn(sessions.stay_connected(scope.subscribe(), queue)));
        Ok(Self(Some(Arc::new(Link { node, scope, topics, commands, _task: task }))))
    }

    /// From now on it talks with the nodes that have the same scope, and with no others.
    pub fn set_scope(&self, scope: Option<Scope>) {
        if let Some(link) = self.0.as_ref().filter(|link| *link.scope.borrow() != scope) {
            link.scope.send_replace(scope);
        }
    }

    /// This node's random id, if it is one of a cluster.
    pub fn node(&self) -> Option<u64> {
        self.0.as_ref().map(|link| u64::from_be_bytes(link.node))
    }

    pub fn is_shared(&self) -> bool {
        self.0.is_some()
    }

    /// Reaches the topic's subscribers on the other nodes. It never waits.
    pub fn publish(&self, topic: &str, message: &[u8]) {
        if let Some(link) = &self.0 {
            let _ = link.commands.send(Command::Publish(topic.to_owned(), message.to_vec()));
        }
    }

    pub fn subscribe(&self, topic: &str) -> Subscription {
        Subscription(self.0.clone().map(|link| {
            let topic = topic.to_owned();
            let mut topics = link.topics.lock();
            let sender =
                topics.entry(topic.clone()).or_insert_with(|| broadcast::Sender::new(UNREAD_MESSAGES));
            let messages = sender.subscribe();
            let _ = link.commands.send(Command::Subscribe(topic.clone()));
            drop(topics);
            Subscribed { link, topic, messages }
        }))
    }
}

impl Subscription {
    /// `None` means that messages may have been missed until now. It comes once the subscription is in
    /// place, when this node or another gets Redis back, and when the reader falls behind.
    pub async fn next(&mut self) -> Option<Bytes> {
        match &mut self.0 {
            Some(subscribed) => subscribed.messages.recv().await.ok().flatten(),
            None => std::future::pending().await,
        }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let Some(Subscribed { link, topic, messages }) = self.0.take() else { return };
        let mut topics = link.topics.lock();
        drop(messages);
        if topics.get(&topic).is_some_and(|sender| sender.receiver_count() == 0) {
            topics.remove(&topic);
            let _ = link.commands.send(Command::Unsubscribe(topic));
        }
    }
}
