//! Carries news between the nodes of a cluster, over Redis or Valkey. Messages may be lost: whatever must
//! not be lost is in the database, and the bus only makes it known sooner.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use bytes::Bytes;
use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio::sync::{broadcast, mpsc};
use tokio::time::{interval, sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

/// How often a node reads from the database what the bus may have lost.
pub const RECHECK_INTERVAL: Duration = Duration::from_secs(5);
const REDIS_TIMEOUT: Duration = Duration::from_secs(5);
const RECONNECT_INTERVAL: Duration = Duration::from_millis(250);
const UNREAD_MESSAGES: usize = 256;

/// The default has no other nodes: it publishes nothing and hears nothing.
#[derive(Clone, Default)]
pub struct Bus(Option<Arc<Link>>);

struct Link {
    /// Starts each message, so that a node can pass over its own.
    node: [u8; 8],
    topics: Topics,
    commands: mpsc::UnboundedSender<Command>,
    _task: AbortOnDropHandle<()>,
}

type Topics = Arc<Mutex<HashMap<String, broadcast::Sender<Option<Bytes>>>>>;

enum Command {
    Publish(String, Vec<u8>),
    Subscribe(String),
    Unsubscribe(String),
}

pub struct Subscription(Option<Subscribed>);

struct Subscribed {
    link: Arc<Link>,
    channel: String,
    messages: broadcast::Receiver<Option<Bytes>>,
}

fn channel(topic: &str) -> String {
    format!("prose:{topic}")
}

impl Bus {
    /// Fails if Redis is not there at the start. After that it reconnects by itself.
    pub async fn connect(url: &str) -> anyhow::Result<Self> {
        let client = redis::Client::open(url).context("a Redis URL starts with redis:// or rediss://")?;
        client.get_multiplexed_async_connection().await.context("cannot reach Redis")?;
        let (node, topics) = (rand::random(), Topics::default());
        let (commands, queue) = mpsc::unbounded_channel();
        let task = tokio::spawn(stay_connected(client, node, topics.clone(), queue));
        Ok(Self(Some(Arc::new(Link { node, topics, commands, _task: AbortOnDropHandle::new(task) }))))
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
            let _ = link.commands.send(Command::Publish(channel(topic), [&link.node, message].concat()));
        }
    }

    pub fn subscribe(&self, topic: &str) -> Subscription {
        Subscription(self.0.clone().map(|link| {
            let channel = channel(topic);
            let mut topics = link.topics.lock();
            let sender =
                topics.entry(channel.clone()).or_insert_with(|| broadcast::Sender::new(UNREAD_MESSAGES));
            let messages = sender.subscribe();
            let _ = link.commands.send(Command::Subscribe(channel.clone()));
            drop(topics);
            Subscribed { link, channel, messages }
        }))
    }
}

impl Subscription {
    /// `None` means that messages may have been missed until now. It comes once the subscription is in
    /// place, after Redis comes back, and when the reader falls behind.
    pub async fn next(&mut self) -> Option<Bytes> {
        match &mut self.0 {
            Some(subscribed) => subscribed.messages.recv().await.ok().flatten(),
            None => std::future::pending().await,
        }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let Some(Subscribed { link, channel, messages }) = self.0.take() else { return };
        let mut topics = link.topics.lock();
        drop(messages);
        if topics.get(&channel).is_some_and(|sender| sender.receiver_count() == 0) {
            topics.remove(&channel);
            let _ = link.commands.send(Command::Unsubscribe(channel));
        }
    }
}

async fn stay_connected(
    client: redis::Client,
    node: [u8; 8],
    topics: Topics,
    mut queue: mpsc::UnboundedReceiver<Command>,
) {
    let mut is_reported = false;
    loop {
        // Old news is of no use, and the subscriptions are made again from `topics`.
        while queue.try_recv().is_ok() {}
        let connect =
            async { tokio::try_join!(client.get_async_pubsub(), client.get_multiplexed_async_connection()) };
        if let Ok(Ok((subscriber, publisher))) = timeout(REDIS_TIMEOUT, connect).await {
            is_reported = false;
            let (sink, stream) = subscriber.split();
            tokio::select! {
                _ = send(sink, publisher, &topics, &mut queue) => {}
                () = receive(stream, node, &topics) => {}
            }
        }
        if !std::mem::replace(&mut is_reported, true) {
            tracing::warn!("lost Redis; until it is back, news from other nodes comes every few seconds");
        }
        sleep(RECONNECT_INTERVAL).await;
    }
}

async fn send(
    mut subscriber: redis::aio::PubSubSink,
    mut publisher: redis::aio::MultiplexedConnection,
    topics: &Topics,
    queue: &mut mpsc::UnboundedReceiver<Command>,
) -> anyhow::Result<()> {
    let mut commands: Vec<Command> = topics.lock().keys().cloned().map(Command::Subscribe).collect();
    let mut pings = interval(REDIS_TIMEOUT);
    loop {
        let mut messages = redis::pipe();
        for command in commands.drain(..) {
            match command {
                Command::Publish(channel, message) => drop(messages.publish(channel, message).ignore()),
                Command::Unsubscribe(channel) => {
                    timeout(REDIS_TIMEOUT, subscriber.unsubscribe(channel)).await??
                }
                Command::Subscribe(channel) => {
                    timeout(REDIS_TIMEOUT, subscriber.subscribe(&channel)).await??;
                    deliver(topics, &channel, None);
                }
            }
        }
        if !messages.is_empty() {
            timeout(REDIS_TIMEOUT, messages.exec_async(&mut publisher)).await??;
        }
        tokio::select! {
            count = queue.recv_many(&mut commands, 1024) => anyhow::ensure!(count > 0),
            _ = pings.tick() => drop(timeout(REDIS_TIMEOUT, subscriber.ping::<redis::Value>()).await??),
        }
    }
}

async fn receive(mut stream: redis::aio::PubSubStream, node: [u8; 8], topics: &Topics) {
    while let Some(message) = stream.next().await {
        if let Some((_, body)) =
            message.get_payload_bytes().split_first_chunk().filter(|(from, _)| **from != node)
        {
            deliver(topics, message.get_channel_name(), Some(Bytes::copy_from_slice(body)));
        }
    }
}

fn deliver(topics: &Topics, channel: &str, message: Option<Bytes>) {
    if let Some(sender) = topics.lock().get(channel) {
        let _ = sender.send(message);
    }
}
