//! Runs each request as a job of the budget.

use std::future::poll_fn;
use std::net::SocketAddr;
use std::pin::pin;

use axum::extract::{ConnectInfo, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use super::answer::Answering;
use super::{Client, network};
use crate::platform::budget::{self, Budget, Party};

/// The job, and the connection with it, is its address's until its credentials are read.
pub async fn as_job(
    State(budget): State<Budget>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let (client, address) = (Client::of(request.extensions()).clone(), Party::Address(network(peer.ip())));
    // A proxy uses one connection for one person after another.
    if peer != client.connection.peer {
        client.connection.count_as(address.clone());
    }
    let answering = Answering::to(&request);
    let mut work = pin!(async { answering.spool(&client.edge.spools, next.run(request).await).await });
    let job = poll_fn(|context| {
        let progress = work.as_mut().poll(context);
        match budget::party() {
            Party::Address(_) => {}
            party => client.connection.count_as(party),
        }
        progress
    });
    budget.run(address, job).await
}
