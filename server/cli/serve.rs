//! `prose serve`

use std::io::IsTerminal;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use ipnet::IpNet;
use tracing_subscriber::EnvFilter;
use url::Url;

use super::StoreArgs;
use super::desktop::Window;
use crate::operations::backup::Schedule;
use crate::platform::budget::DEFAULT_MEMORY;
use crate::platform::limits::{MAX_CONNECTIONS, MAX_QUOTA_BYTES};
use crate::platform::quota::{self, Quota};
use crate::signup::Provider;
use crate::{Config, Server};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The address and port to serve on; 0.0.0.0:7700 lets a classroom in
    #[arg(long, env = "PROSE_LISTEN", default_value = "127.0.0.1:7700", value_name = "ADDRESS", value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    store: StoreArgs,
    /// Back up into this folder every six hours, and keep a month's worth; best on another disk
    #[arg(long, env = "PROSE_BACKUPS", value_name = "DIR")]
    backups: Option<PathBuf>,
    /// A redis:// URL, which lets several servers share one PostgreSQL database
    #[arg(long, env = "PROSE_REDIS", hide_env_values = true, value_name = "URL")]
    redis: Option<String>,
    /// The address that people type, when a proxy stands in front; https makes cookies secure
    #[arg(long, env = "PROSE_PUBLIC_URL", value_name = "URL", value_parser = public_url)]
    public_url: Option<Url>,
    /// The addresses or networks of the proxies whose X-Forwarded-For is believed
    #[arg(long, env = "PROSE_TRUSTED_PROXY", value_name = "ADDRESS", value_delimiter = ',', value_parser = network)]
    trusted_proxy: Vec<IpNet>,
    /// The memory, in MiB, that is shared out between people; more lets more big scripts be worked on at once
    #[arg(long, env = "PROSE_MEMORY", value_name = "MIB", default_value_t = (DEFAULT_MEMORY >> 20) as u32, value_parser = clap::value_parser!(u32).range(256..))]
    memory: u32,
    /// The most connections to keep open; beyond it, whoever has the most loses one
    #[arg(long, env = "PROSE_MAX_CONNECTIONS", default_value_t = MAX_CONNECTIONS, value_name = "COUNT", value_parser = RangedU64ValueParser::<usize>::new().range(100..))]
    max_connections: usize,
    /// The MiB that each person may store, unless an admin gives them another quota
    #[arg(
        long, env = "PROSE_QUOTA", default_value_t = Quota::default().0 / quota::MIB, value_name = "MIB",
        value_parser = clap::value_parser!(i64).range(1..=MAX_QUOTA_BYTES / quota::MIB),
    )]
    quota: i64,
    /// Write the log as JSON lines; PROSE_LOG=debug adds one for each request
    #[arg(long, env = "PROSE_LOG_JSON")]
    log_json: bool,
    /// Serve a built client from this folder, for working on the client
    #[arg(long, env = "PROSE_CLIENT", value_name = "DIR")]
    client: Option<PathBuf>,
    #[command(flatten)]
    sign_in: SignInArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sign-in through OpenID Connect")]
struct SignInArgs {
    /// The provider's issuer URL
    #[arg(long, env = "PROSE_OIDC_ISSUER", value_name = "URL", requires = "oidc_client_id")]
    oidc_issuer: Option<String>,
    #[arg(long, env = "PROSE_OIDC_CLIENT_ID", value_name = "ID", requires = "oidc_issuer")]
    oidc_client_id: Option<String>,
    #[arg(long, env = "PROSE_OIDC_CLIENT_SECRET", hide_env_values = true, value_name = "SECRET")]
    oidc_client_secret: Option<String>,
    /// The provider's name on the sign-in button
    #[arg(long, env = "PROSE_OIDC_NAME", default_value = "your school account", value_name = "TEXT")]
    oidc_name: String,
    /// Email domains whose people get an account at their first sign-in; * for everyone the provider knows
    #[arg(long, env = "PROSE_OIDC_DOMAIN", value_name = "DOMAIN", value_delimiter = ',')]
    oidc_domain: Vec<String>,
}

impl SignInArgs {
    fn provider(self) -> Option<Provider> {
        Some(Provider {
            name: self.oidc_name,
            issuer: self.oidc_issuer?,
            client_id: self.oidc_client_id?,
            client_secret: self.oidc_client_secret,
            domains: self.oidc_domain,
        })
    }
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or("expected HOST:PORT, such as 127.0.0.1:7700")
}

fn public_url(text: &str) -> Result<Url, &'static str> {
    let url =
        Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    url.ok_or("expected an address without a path, such as https://prose.example.org")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    text.parse()
        .or(text.parse::<IpAddr>().map(IpNet::from))
        .or(Err("expected an IP address, or a network such as 10.0.0.0/8"))
}

fn start_logging(as_json: bool) {
    // Libraries stay at `error`: at finer levels they log headers and statements.
    let level = std::env::var("PROSE_LOG").unwrap_or("info".to_owned());
    let log = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(format!("error,prose_studio={level}")))
        .with_writer(std::io::stderr)
        // Windows' classic console would print the colours' codes.
        .with_ansi(std::io::stderr().is_terminal() && !cfg!(windows));
    if as_json { log.json().init() } else { log.init() }
}

pub(super) async fn run(args: Args, window: Option<&Window>) -> anyhow::Result<()> {
    start_logging(args.log_json);
    // Many systems start a program with room for only 1,024 sockets.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let asked_to_stop = stop_signal()?;
    let config = Config {
        backups: args.backups.map(Schedule::new).transpose()?,
        redis: args.redis,
        public_url: args.public_url,
        trusted_proxies: args.trusted_proxy,
        provider: args.sign_in.provider(),
        client: args.client,
        max_connections: args.max_connections,
        quota: args.quota * quota::MIB,
        memory: (args.memory as usize) << 20,
        ..Config::new(args.listen, args.store.location())
    };
    let server = match (Server::start(config.clone()).await, window) {
        (Err(_), Some(window)) if window.show_running(&config).await? => return Ok(()),
        (started, _) => started?,
    };
    let say = |news: String| if args.log_json { tracing::info!("{news}") } else { eprintln!("{news}") };
    match server.site().public_origin() {
        Some(public) => say(format!("Prose Studio is serving {public} from http://{}", server.address)),
        None => say(format!("Prose Studio is running at {}", server.site().url())),
    }
    for url in server.site().network_urls() {
        say(format!("Others on this network type {url}"));
    }
    if let Some(link) = &server.setup_link {
        say("Open this link to create the admin account. It works once:".to_owned());
        println!("{link}");
    }
    if let Some(window) = window {
        window.welcome(&server, &config);
    }
    server.serve_until(asked_to_stop).await
}

#[cfg(unix)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Once the window is closed, Windows leaves a program about five seconds.
#[cfg(windows)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut broken, mut close, mut shutdown) =
        (ctrl_c()?, ctrl_break()?, ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = broken.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
