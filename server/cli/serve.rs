//! `prose serve`

use std::io::IsTerminal;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use tracing_subscriber::EnvFilter;

use super::StoreArgs;
use crate::{Config, Server};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The address and port to serve on
    #[arg(long, env = "PROSE_LISTEN", default_value = "127.0.0.1:7700", value_name = "ADDRESS", value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    store: StoreArgs,
    /// A redis:// URL, which lets several servers share one PostgreSQL database
    #[arg(long, env = "PROSE_REDIS", hide_env_values = true, value_name = "URL")]
    redis: Option<String>,
    /// Serve a built client from this folder, for working on the client
    #[arg(long, env = "PROSE_CLIENT", value_name = "DIR")]
    client: Option<PathBuf>,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or("expected HOST:PORT, such as 127.0.0.1:7700")
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::try_from_env("PROSE_LOG").unwrap_or_else(|_| "warn,sqlx=error".into()))
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .init();
    let server = Server::start(Config {
        redis: args.redis,
        client: args.client,
        ..Config::new(args.listen, args.store.location())
    })
    .await?;
    eprintln!("Prose Studio is running at http://{}", server.address);
    if let Some(link) = &server.setup_link {
        eprintln!("Open this link to create the admin account. It works once:");
        println!("{link}");
    }
    asked_to_stop().await?;
    server.stop().await;
    Ok(())
}

#[cfg(unix)]
async fn asked_to_stop() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn asked_to_stop() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}
