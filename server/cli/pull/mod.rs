//! `prose pull`

mod channel;
mod sources;

use std::path::PathBuf;
use std::process::ExitCode;

use super::remote::{Disk, OverwriteArgs, RemoteArgs};
use crate::realtime::LIVE;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder, which is created if need be
    folder: PathBuf,
    #[command(flatten)]
    remote: RemoteArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    /// Fetch this channel's compiled bundle, not the project's sources. The folder remembers it
    #[arg(long, env = "PROSE_CHANNEL", value_name = "NAME")]
    channel: Option<String>,
    /// Keep running, and fetch each new bundle of the channel, which by default is `live`
    #[arg(long, env = "PROSE_WATCH")]
    watch: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let disk = Disk(args.folder);
    let link = disk.link()?;
    let (client, project) = (args.remote.client(link.as_ref()), args.remote.project(link.as_ref()));
    let remembered = link.as_ref().and_then(|link| link.channel.clone());
    match args.channel.or(remembered).or(args.watch.then(|| LIVE.to_owned())) {
        Some(channel) => {
            let mut follower = channel::Follower::new(disk, client, project, channel)?;
            if args.watch { follower.watch() } else { follower.fetch() }
        }
        None => sources::pull(&disk, client, project, link, args.overwrite.get()),
    }?;
    Ok(ExitCode::SUCCESS)
}
