//! Accepts connections and speaks HTTP on them.

use std::io::ErrorKind;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::Service;

use super::connections::Connections;
use super::stream::ClientStream;
use super::{Client, Edge};
use crate::platform::limits::MAX_HEAD_BYTES;

/// Whoever finds the backlog full waits a second before trying again.
const BACKLOG: i32 = 4096;
const ACCEPT_PAUSE: Duration = Duration::from_millis(20);

/// Once `stopping` is cancelled, it ends when the requests under way have been answered.
pub async fn serve(
    listener: TcpListener,
    router: Router,
    edge: Arc<Edge>,
    most_connections: usize,
    stopping: CancellationToken,
) {
    let _ = SockRef::from(&listener).listen(BACKLOG);
    // Otherwise each request would turn the handlers into routes again.
    let router: Router = router.with_state(());
    let (connections, tasks, mut is_failing) =
        (Connections::new(most_connections), TaskTracker::new(), false);
    while let Some(accepted) = stopping.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((socket, peer)) => {
                is_failing = false;
                let client = Arc::new(Client { edge: edge.clone(), connection: connections.admit(peer) });
                tasks.spawn(converse(socket, client, router.clone(), stopping.child_token()));
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset) => {}
            Err(error) => {
                if !std::mem::replace(&mut is_failing, true) {
                    tracing::warn!("cannot accept a connection: {error}");
                }
                connections.evict_a_stranger();
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    drop(listener);
    tasks.close();
    tasks.wait().await;
}

async fn converse(socket: TcpStream, client: Arc<Client>, router: Router, stopping: CancellationToken) {
    let service = service_fn(|mut request: hyper::Request<Incoming>| {
        client.connection.note_request();
        request.extensions_mut().insert(ConnectInfo(client.connection.peer));
        request.extensions_mut().insert(client.clone());
        router.clone().call(request)
    });
    let http = http1::Builder::new()
        .timer(TokioTimer::new())
        // It also ends a connection that is idle between requests.
        .header_read_timeout(client.edge.timeout / 2)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(ClientStream::new(socket, client.clone())), service)
        .with_upgrades();
    let until_done = async {
        let mut http = pin!(http);
        if stopping.run_until_cancelled(http.as_mut()).await.is_none() {
            http.as_mut().graceful_shutdown();
            let _ = http.await;
        }
    };
    tokio::select! {
        biased;
        // The socket says so too, but hyper does not always read it while a handler runs.
        () = client.connection.evicted().cancelled() => {}
        () = until_done => {}
    }
}
