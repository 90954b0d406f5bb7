//! Keeps a folder of compiled output up to date with a channel.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use prose_lang::{Bundle, Files, script_name};

use crate::cli::remote::{Client, Disk, Refusal};
use crate::cli::report;
use crate::delivery::HEARTBEAT;
use crate::folders::Link;
use crate::platform::http::{RELEASE, STALE};

const BUNDLE: &str = "bundle.json";
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(5);

pub struct Follower {
    disk: Disk,
    client: Client,
    project: String,
    channel: String,
    /// Of the bundle that this process last wrote.
    etag: Option<String>,
}

impl Follower {
    pub fn new(disk: Disk, client: Client, project: String, channel: String) -> anyhow::Result<Self> {
        let folder = disk.0.display();
        ensure!(
            disk.read("project.json")?.is_none(),
            "{folder} holds a project's sources; pull a channel into a folder of its own"
        );
        Ok(Self { disk, client, project, channel, etag: None })
    }

    /// Touches nothing until a whole, readable bundle has arrived.
    pub fn fetch(&mut self) -> anyhow::Result<()> {
        let response = self.client.call(|| {
            let request = self
                .client
                .get(&format!("/projects/{}/bundle", self.project))
                .query("channel", &self.channel);
            self.etag.iter().fold(request, |request, etag| request.header("if-none-match", etag))
        })?;
        if response.status() == 304 {
            return Ok(());
        }
        let header =
            |name| response.headers().get(name).and_then(|value| value.to_str().ok()).map(str::to_owned);
        let (etag, release, stale) = (header("etag"), header(RELEASE.as_str()), header(STALE.as_str()));
        let count = self.store(self.client.download(response)?)?;
        self.etag = etag;
        let release = release.map(|number| format!(", release {number}")).unwrap_or_default();
        report::output(&format!("{}{release}: {}\n", self.channel, report::counted(count, "script")))?;
        if stale.is_some() {
            eprintln!("warning: the project has errors now, so this is its last good state");
        }
        Ok(())
    }

    /// Writes the bundle last, so that a game that watches it finds the rest in place.
    fn store(&self, bytes: Vec<u8>) -> anyhow::Result<usize> {
        let scripts = script_files(Bundle::parse(&bytes).map_err(|error| anyhow!(error.message))?)?;
        let old_bundle = self.disk.read(BUNDLE)?;
        let old = old_bundle.as_ref().and_then(|old| script_files(Bundle::parse(old).ok()?).ok());
        let mut foreign = self.not_ours(old.as_ref().unwrap_or(&Files::new()), &scripts)?;
        foreign.extend(old_bundle.filter(|_| old.is_none()).map(|content| (BUNDLE.to_owned(), content)));
        self.disk.keep_replaced(foreign)?;
        let keys: HashSet<_> = scripts.keys().map(|path| script_name::key(path)).collect();
        // A name that differs only in letter case may be the same file, so it must go first.
        let gone = old.iter().flat_map(Files::keys).filter(|path| !scripts.contains_key(*path));
        let (respelt, removed): (Vec<_>, Vec<_>) =
            gone.partition(|path| keys.contains(&script_name::key(path)));
        respelt.into_iter().try_for_each(|path| self.disk.remove(path))?;
        self.disk.write(&scripts)?;
        removed.into_iter().try_for_each(|path| self.disk.remove(path))?;
        let link = Link { channel: Some(self.channel.clone()), ..self.client.link(self.project.clone()) };
        self.disk.remember(link)?;
        self.disk.write(&Files::from([(BUNDLE.into(), bytes)]))?;
        Ok(scripts.len())
    }

    /// The scripts on disk that are in the way, and are as neither bundle has them.
    fn not_ours(&self, old: &Files, new: &Files) -> anyhow::Result<Files> {
        let mut foreign = Files::new();
        for path in old.keys().chain(new.keys().filter(|path| !old.contains_key(*path))) {
            let is_foreign =
                |content: &Vec<u8>| [old, new].iter().all(|files| files.get(path) != Some(content));
            foreign.extend(self.disk.read(path)?.filter(is_foreign).map(|content| (path.clone(), content)));
        }
        Ok(foreign)
    }

    /// Ends only when waiting cannot help, as when the token is revoked.
    pub fn watch(&mut self) -> anyhow::Result<()> {
        let mut pause = FIRST_RETRY;
        loop {
            let Err(error) = self.follow(|| pause = FIRST_RETRY);
            if error.downcast_ref::<Refusal>().is_some_and(|it| !matches!(it.status, 408 | 429 | 500..)) {
                return Err(error);
            }
            if pause == FIRST_RETRY {
                eprintln!("warning: {error:#}; the last good copy stays while this keeps trying");
            }
            std::thread::sleep(pause);
            pause = LONGEST_RETRY.min(pause * 2);
        }
    }

    /// Listens before it fetches, so that no bundle can slip between the two.
    fn follow(&mut self, on_working: impl FnOnce()) -> anyhow::Result<std::convert::Infallible> {
        let request =
            || self.client.get(&format!("/projects/{}/events", self.project)).query("channel", &self.channel);
        let events = self.client.call(|| request().config().timeout_per_read(Some(3 * HEARTBEAT)).build())?;
        match self.fetch() {
            // The channel may get its first bundle yet.
            Err(error)
                if error.downcast_ref::<Refusal>().is_some_and(|it| matches!(it.status, 404 | 409)) =>
            {
                eprintln!("warning: {error} Waiting for its first bundle.");
            }
            fetched => fetched?,
        }
        on_working();
        for line in BufReader::new(events.into_body().into_reader()).lines() {
            if line
                .with_context(|| format!("lost the connection to {}", self.client.server))?
                .starts_with("data:")
            {
                self.fetch()?;
            }
        }
        bail!("{} hung up", self.client.server)
    }
}

fn script_files(bundle: Bundle) -> anyhow::Result<Files> {
    let file = |(name, script): (String, prose_lang::bundle::BundledScript)| {
        // A hand-written file may go by its name with its extension, which can be longer than a name may be.
        let is_name = |part| script_name::check(part).is_ok();
        let is_safe = is_name(&name)
            || name.rsplit_once('.').is_some_and(|(stem, rest)| is_name(stem) && is_name(rest));
        ensure!(is_safe, "the bundle has a script called {name:?}, which cannot be the name of a file");
        Ok((format!("scripts/{name}.prose"), script.prose.into_bytes()))
    };
    bundle.scripts.into_iter().map(file).collect()
}
