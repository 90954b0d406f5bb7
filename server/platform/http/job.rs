//! Runs each request as a job of the budget.

use std::net::SocketAddr;

use axum::extract::{ConnectInfo, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use crate::platform::budget::{Budget, Party};

/// The job is its address's until its credentials are read.
pub async fn as_job(
    State(budget): State<Budget>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    budget.run(Party::Address(peer.ip()), next.run(request)).await
}
