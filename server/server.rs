//! The running service, as a value that the command line and the tests start and stop.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::operations::{backup, keep_claim, upgrade};
use crate::platform::budget::{Budget, DEFAULT_MEMORY};
use crate::platform::bus::Bus;
use crate::platform::http;
use crate::platform::limits::{MAX_CONNECTIONS, MAX_SPOOLED_BYTES};
use crate::platform::locks::{BUILD_LOCKS, CHANGE_LOCKS};
use crate::platform::quota::Quota;
use crate::platform::spool::Spools;
use crate::platform::store::{Location, Lost};
use crate::realtime::{self, Close, Hub, Sockets};
use crate::services::Services;
use crate::{api, build, classes, erasure, signup, sync};

#[derive(Clone)]
pub struct Config {
    pub listen: SocketAddr,
    pub database: Location,
    /// Makes this server one node of several.
    pub redis: Option<String>,
    pub public_url: Option<url::Url>,
    pub trusted_proxies: Vec<ipnet::IpNet>,
    pub provider: Option<signup::Provider>,
    pub backups: Option<backup::Schedule>,
    /// A built client to serve in place of the one in the binary.
    pub client: Option<PathBuf>,
    /// How long a script that nobody has open stays in memory.
    pub room_idle_time: Duration,
    /// The bytes that each person may store, unless an admin gives them another quota.
    pub quota: i64,
    /// The bytes that the budget shares out.
    pub memory: usize,
    pub max_connections: usize,
    /// The bytes that big requests and answers may take in temporary files.
    pub spool_bytes: usize,
    /// How long a client may pause in a request's body or in reading an answer. A request's head gets half of it.
    pub client_timeout: Duration,
}

impl Config {
    pub fn new(listen: SocketAddr, database: Location) -> Self {
        Self {
            listen,
            database,
            redis: None,
            public_url: None,
            trusted_proxies: Vec::new(),
            provider: None,
            backups: None,
            client: None,
            room_idle_time: Duration::from_secs(20),
            quota: Quota::default().0,
            memory: DEFAULT_MEMORY,
            max_connections: MAX_CONNECTIONS,
            spool_bytes: MAX_SPOOLED_BYTES,
            client_timeout: Duration::from_secs(60),
        }
    }
}

/// Dropping a server ends its tasks; `stop` first saves what is unsaved.
pub struct Server {
    pub address: SocketAddr,
    /// The link that creates the first admin, while there is none.
    pub setup_link: Option<String>,
    services: Services,
    spools: Spools,
    stopping: CancellationToken,
    requests: JoinSet<()>,
    background: JoinSet<()>,
    /// Apart from the other tasks, since the claim must outlast them.
    claim: JoinSet<Lost>,
    config: Config,
}

const STOP_TIMEOUT: Duration = Duration::from_secs(5);

impl Server {
    pub async fn start(config: Config) -> anyhow::Result<Self> {
        config.provider.iter().try_for_each(signup::Provider::check)?;
        let bus = match &config.redis {
            Some(url) => Bus::connect(url).await?,
            None => Bus::default(),
        };
        Self::start_with(config, bus).await
    }

    async fn start_with(config: Config, bus: Bus) -> anyhow::Result<Self> {
        let listener = TcpListener::bind(config.listen)
            .await
            .with_context(|| format!("cannot listen on {}", config.listen))?;
        let address = listener.local_addr()?;
        let store = upgrade::open(&config.database).await?;
        let held = store.claim(bus.is_shared()).await?;
        let store = store.fenced_by(&held);
        let project_locks = if bus.is_shared() { BUILD_LOCKS + CHANGE_LOCKS } else { 0 };
        store.check_connections(project_locks + u32::from(config.backups.is_some())).await?;
        bus.set_scope(held.scope());
        let spools = Spools::new(&config.database, config.memory / 16, config.spool_bytes)?;
        let Config { public_url, trusted_proxies, provider, .. } = config.clone();
        let site = http::Site { address, public_url, trusted_proxies };
        let setup_link = signup::setup_path(&store).await?.map(|path| site.url() + &path);
        let hub = Hub::new(store.clone(), bus, Budget::new(config.memory), Quota(config.quota));
        let pages = http::page::Pages { folder: config.client.as_deref().map(Into::into) };
        let services = Services::new(hub.clone(), site, pages.clone(), provider, config.backups.clone());

        let mut claim = JoinSet::new();
        claim.spawn(keep_claim(held, services.rooms.clone()));
        let mut background = JoinSet::new();
        if let Some(schedule) = config.backups.clone() {
            background.spawn(schedule.keep_backing_up(store.clone()));
        }
        background.spawn(sync::keep_committing(services.rooms.clone()));
        for _ in 0..std::thread::available_parallelism()?.get().div_ceil(2) {
            background.spawn(build::keep_compiling(services.projects.builds.clone()));
        }
        background.spawn(erasure::keep_erasing(services.rooms.clone()));
        background.spawn(store.keep_scrubbing());
        background.spawn(classes::keep_answering(services.school.clone()));
        background.spawn(realtime::keep_rechecking(hub));
        background.spawn(sync::keep_evicting(services.rooms.clone(), config.room_idle_time));

        let router = api::router(&services, &pages);
        let (edge, stopping) =
            (http::Edge::new(spools.clone(), config.client_timeout), CancellationToken::new());
        let mut requests = JoinSet::new();
        requests.spawn(http::serve(listener, router, edge, config.max_connections, stopping.clone()));
        Ok(Self { address, setup_link, services, spools, stopping, requests, background, claim, config })
    }

    pub(crate) fn site(&self) -> &http::Site {
        &self.services.accounts.site
    }

    /// The number of scripts whose documents are in memory.
    pub fn open_rooms(&self) -> usize {
        self.services.rooms.all().len()
    }

    /// The bytes that requests and answers on their way take: of memory, and in temporary files.
    pub fn spooled_bytes(&self) -> (usize, usize) {
        self.spools.in_use()
    }

    /// Fails if another server takes the database while this one is cut off from it.
    pub async fn serve_until(mut self, asked_to_stop: impl Future<Output = ()>) -> anyhow::Result<()> {
        let mut asked_to_stop = std::pin::pin!(asked_to_stop);
        loop {
            let lost = tokio::select! {
                () = &mut asked_to_stop => break,
                Some(lost) = self.claim.join_next() => lost?,
            };
            let config = Config { listen: self.address, ..self.config.clone() };
            let bus = self.services.rooms.hub.bus.clone();
            self.stop().await;
            let Lost::Replaced = lost else { return Err(lost).context("this server has stopped") };
            // Rooms and caches may be ahead of the database. The editors send again whatever it lacks.
            tracing::warn!("starting afresh: {lost}");
            self = Self::start_with(config, bus).await?;
        }
        self.stop().await;
        Ok(())
    }

    pub async fn stop(mut self) {
        self.stopping.cancel();
        self.services
            .rooms
            .hub
            .connections
            .close(&Sockets::All, Close::TryAgain("The server is restarting."));
        let _ = timeout(STOP_TIMEOUT, self.requests.join_next()).await;
        let (rooms, can_save) = (&self.services.rooms, !self.claim.is_empty());
        for room in rooms.all().iter().filter(|room| can_save && !rooms.is_over_quota(room)) {
            if room.all_committed().await.is_err() {
                tracing::warn!("stopping with unsaved edits; their editors still hold them");
                break;
            }
        }
        self.background.shutdown().await;
        let _ = timeout(STOP_TIMEOUT, self.services.rooms.hub.store.close()).await;
        self.claim.shutdown().await;
    }
}
