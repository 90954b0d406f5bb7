//! The connections to Redis, made again whenever they fail or the scope changes.

use std::convert::Infallible;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use redis::aio::{MultiplexedConnection, PubSubSink, PubSubStream};
use redis::{AsyncConnectionConfig, RedisResult};
use tokio::sync::{mpsc, watch};
use tokio::time::{interval, sleep, timeout};

use super::{Command, NodeId, Scope, Topics};

const REDIS_TIMEOUT: Duration = Duration::from_secs(5);
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// Redis counts as back only once it has worked for this long, since it may let a node in and then refuse a command.
const PROBATION: Duration = Duration::from_secs(2);
/// Each session begins with a message on it, which tries the permissions before anything depends on them.
const NODES_TOPIC: &str = "nodes";
const JOINED: &[u8] = b"joined";
/// The sender may have dropped messages.
const REJOINED: &[u8] = b"rejoined";

type Queue = mpsc::UnboundedReceiver<Command>;

pub(super) struct Sessions {
    pub client: redis::Client,
    pub node: NodeId,
    pub topics: Topics,
}

struct Failure {
    step: &'static str,
    /// Redis's own, such as `NOPERM`, if it answered.
    code: Option<String>,
    cause: String,
}

impl Sessions {
    pub async fn stay_connected(self, mut scopes: watch::Receiver<Option<Scope>>, mut queue: Queue) {
        let (mut greeting, mut pause, mut reported) = (JOINED, Duration::ZERO, None);
        while let Ok(Some(scope)) = scopes.wait_for(Option::is_some).await.map(|scope| scope.clone()) {
            let (greeted, has_greeted) = tokio::sync::oneshot::channel();
            let recover = async {
                if has_greeted.await.is_ok() {
                    sleep(PROBATION).await;
                    pause = Duration::ZERO;
                    if reported.take().is_some() {
                        tracing::info!("Redis works again");
                    }
                }
                std::future::pending::<Infallible>().await
            };
            let failure = tokio::select! {
                Err(failure) = self.run(&scope, greeting, greeted, &mut queue) => Some(failure),
                _ = scopes.changed() => None,
                never = recover => match never {},
            };
            greeting = REJOINED;
            let Some(Failure { step, code, cause }) = failure else { continue };
            // Redis hangs up on a user whose permissions change, and only the next try shows why.
            let is_explained = code.is_some() || !pause.is_zero();
            let kind = code.map(|code| (step, code));
            if is_explained && reported.as_ref() != Some(&kind) {
                tracing::error!(
                    "cannot {step} Redis, and will keep trying; until then, edits cross nodes every few seconds: {cause}"
                );
                reported = Some(kind);
            }
            pause = (pause * 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            sleep(pause).await;
        }
    }

    async fn run(
        &self,
        scope: &Scope,
        greeting: &[u8],
        greeted: tokio::sync::oneshot::Sender<()>,
        queue: &mut Queue,
    ) -> Result<Infallible, Failure> {
        // Old news is of no use, and the subscriptions are made again from `topics`.
        while queue.try_recv().is_ok() {}
        let connect = async { tokio::try_join!(self.client.get_async_pubsub(), publisher(&self.client)) };
        let (subscriber, publisher) = attempt("connect to", connect).await?;
        let (subscriber, stream) = subscriber.split();
        let mut sender = Sender { sessions: self, scope, subscriber, publisher };
        let send = async {
            let topic = NODES_TOPIC.to_owned();
            sender.ping().await?;
            sender
                .send([Command::Subscribe(topic.clone()), Command::Publish(topic, greeting.to_vec())])
                .await?;
            let _ = greeted.send(());
            sender.keep_sending(queue).await
        };
        tokio::select! {
            outcome = send => outcome,
            () = self.receive(scope, stream) => {
                Err(Failure { step: "listen to", code: None, cause: "it closed the connection".to_owned() })
            }
        }
    }

    async fn receive(&self, scope: &Scope, mut stream: PubSubStream) {
        while let Some(message) = stream.next().await {
            let Some(topic) = scope.topic(message.get_channel_name()) else { continue };
            match scope.verify(topic, message.get_payload_bytes()) {
                None => tracing::debug!("passing over a message that no node of this database signed"),
                Some((from, _)) if *from == self.node => {}
                Some((_, REJOINED)) if topic == NODES_TOPIC => {
                    self.topics.lock().values().for_each(|sender| drop(sender.send(None)))
                }
                Some((_, body)) => self.deliver(topic, Some(Bytes::copy_from_slice(body))),
            }
        }
    }

    fn deliver(&self, topic: &str, message: Option<Bytes>) {
        if let Some(sender) = self.topics.lock().get(topic) {
            let _ = sender.send(message);
        }
    }
}

struct Sender<'a> {
    sessions: &'a Sessions,
    scope: &'a Scope,
    subscriber: PubSubSink,
    publisher: MultiplexedConnection,
}

impl Sender<'_> {
    async fn keep_sending(&mut self, queue: &mut Queue) -> Result<Infallible, Failure> {
        let mut commands: Vec<_> =
            self.sessions.topics.lock().keys().cloned().map(Command::Subscribe).collect();
        let mut pings = interval(REDIS_TIMEOUT);
        loop {
            self.send(std::mem::take(&mut commands)).await?;
            tokio::select! {
                1.. = queue.recv_many(&mut commands, 1024) => {}
                _ = pings.tick() => self.ping().await?,
            }
        }
    }

    async fn send(&mut self, commands: impl IntoIterator<Item = Command>) -> Result<(), Failure> {
        let Self { sessions, scope, subscriber, publisher } = self;
        let mut messages = redis::pipe();
        for command in commands {
            match command {
                Command::Publish(topic, body) => {
                    messages
                        .publish(scope.channel(&topic), scope.sign(&topic, &sessions.node, &body))
                        .ignore();
                }
                Command::Unsubscribe(topic) => {
                    attempt("unsubscribe from", subscriber.unsubscribe(scope.channel(&topic))).await?
                }
                Command::Subscribe(topic) => {
                    attempt("subscribe to", subscriber.subscribe(scope.channel(&topic))).await?;
                    sessions.deliver(&topic, None);
                }
            }
        }
        if messages.is_empty() {
            return Ok(());
        }
        // A pipeline's error lists every message that was refused, and has no code.
        let first_refusal = |error: redis::RedisError| {
            let refusals = error.clone().into_server_errors();
            refusals.and_then(|all| Some(all.first()?.1.clone().into())).unwrap_or(error)
        };
        attempt("publish to", async { messages.exec_async(publisher).await.map_err(first_refusal) }).await
    }

    async fn ping(&mut self) -> Result<(), Failure> {
        attempt("ping", self.subscriber.ping::<redis::Value>())
            .await?
            .extract_error()
            .map(drop)
            .map_err(failed("ping"))
    }
}

pub(super) async fn publisher(client: &redis::Client) -> RedisResult<MultiplexedConnection> {
    let config = AsyncConnectionConfig::new()
        .set_connection_timeout(Some(REDIS_TIMEOUT))
        .set_response_timeout(Some(REDIS_TIMEOUT));
    client.get_multiplexed_async_connection_with_config(&config).await
}

async fn attempt<T>(step: &'static str, work: impl Future<Output = RedisResult<T>>) -> Result<T, Failure> {
    let silence = |_| Failure { step, code: None, cause: "it does not answer".to_owned() };
    timeout(REDIS_TIMEOUT, work).await.map_err(silence)?.map_err(failed(step))
}

fn failed(step: &'static str) -> impl Fn(redis::RedisError) -> Failure {
    move |error| {
        let cause = error.code().zip(error.detail()).map(|(code, detail)| format!("{code} {detail}"));
        Failure { step, code: error.code().map(str::to_owned), cause: cause.unwrap_or(error.to_string()) }
    }
}
