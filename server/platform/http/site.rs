//! How browsers reach this server: directly, across a classroom's network, or through a proxy.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use ipnet::IpNet;
use url::Url;

pub struct Site {
    pub address: SocketAddr,
    pub public_url: Option<Url>,
    pub trusted_proxies: Vec<IpNet>,
}

impl Site {
    pub fn public_origin(&self) -> Option<String> {
        self.public_url.as_ref().map(|url| url.origin().ascii_serialization())
    }

    pub fn is_secure(&self) -> bool {
        self.public_url.as_ref().is_some_and(|url| url.scheme() == "https")
    }

    /// What other people type, where that is not simply the address that the server listens on.
    pub fn shared_url(&self) -> Option<String> {
        self.public_origin().or_else(|| self.network_urls().into_iter().next())
    }

    pub fn url(&self) -> String {
        let own = match self.address.ip().is_unspecified() {
            true => SocketAddr::from(([127, 0, 0, 1], self.address.port())),
            false => self.address,
        };
        self.public_origin().unwrap_or_else(|| format!("http://{own}"))
    }

    /// This computer's addresses on its networks, when it listens on all of them.
    pub fn network_urls(&self) -> Vec<String> {
        if !self.address.ip().is_unspecified() || self.public_url.is_some() {
            return Vec::new();
        }
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let reachable = interfaces
            .filter(|it| it.ip().is_ipv4() && it.is_oper_up() && !it.is_loopback() && !it.is_link_local());
        reachable.map(|interface| format!("http://{}:{}", interface.ip(), self.address.port())).collect()
    }
}

/// Replaces a trusted proxy's address with its client's. Each proxy adds the address that it saw to the end of
/// `X-Forwarded-For`, so the client is the last one that is not a trusted proxy; what stands before is its own word.
pub async fn see_through_proxies(State(site): State<Arc<Site>>, mut request: Request) -> Request {
    let is_trusted =
        |address: IpAddr| site.trusted_proxies.iter().any(|net| net.contains(&address.to_canonical()));
    if request.extensions().get::<ConnectInfo<SocketAddr>>().is_some_and(|peer| is_trusted(peer.ip())) {
        let lists =
            request.headers().get_all("x-forwarded-for").into_iter().map(|list| list.to_str().unwrap_or(""));
        let mut hops = lists.flat_map(|list| list.split(',')).rev().map_while(|hop| hop.trim().parse().ok());
        let client = hops.find(|hop| !is_trusted(*hop));
        drop(hops);
        if let Some(client) = client {
            request.extensions_mut().insert(ConnectInfo(SocketAddr::new(client, 0)));
        }
    }
    request
}
