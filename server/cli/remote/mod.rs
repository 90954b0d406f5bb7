//! What `prose push` and `prose pull` share: finding the server, and keeping a folder on disk.

mod client;
mod disk;

pub use client::{Client, Refusal};
pub use disk::Disk;

use super::report::{self, wrong_usage};
use crate::folders::{Action, Difference, Link, Overwrite};
use crate::versions::Stamp;

#[derive(clap::Args)]
pub struct RemoteArgs {
    /// The server's address, such as https://prose.example.org. The folder remembers it
    #[arg(long, env = "PROSE_SERVER", value_name = "URL")]
    server: Option<String>,
    /// The project's id, as in its page's address. The folder remembers it. PROSE_PROJECT gives it too, but only
    /// this flag leads a folder to another project
    #[arg(long, value_name = "ID")]
    project: Option<String>,
    /// A personal token, or for a channel a build token. It is never saved
    #[arg(long, env = "PROSE_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

#[derive(clap::Args)]
pub struct OverwriteArgs {
    /// Where both sides changed the same thing, overwrite the receiving side
    #[arg(long, env = "PROSE_FORCE")]
    force: bool,
    /// Make the receiving side an exact copy, whatever was changed there
    #[arg(long, env = "PROSE_REPLACE")]
    replace: bool,
}

impl OverwriteArgs {
    pub fn get(&self) -> Overwrite {
        match (self.replace, self.force) {
            (true, _) => Overwrite::Everything,
            (_, true) => Overwrite::Conflicts,
            _ => Overwrite::Nothing,
        }
    }
}

impl RemoteArgs {
    pub fn client(&self, link: Option<&Link>) -> Client {
        let server = self.server.as_deref().or(link.and_then(|link| link.server.as_deref()));
        let server = server.unwrap_or_else(|| wrong_usage("name the server with --server or PROSE_SERVER"));
        if !["http://", "https://"].iter().any(|scheme| server.starts_with(scheme)) {
            wrong_usage("the server's address must start with http:// or https://");
        }
        if let Some((address, _)) = server.split_once("/projects/") {
            wrong_usage(&format!(
                "that is a page's address; give --server {address}, and the id with --project"
            ));
        }
        let token = self.token.as_deref().map(str::trim).filter(|token| !token.is_empty());
        let token = token.unwrap_or_else(|| wrong_usage("give a token with PROSE_TOKEN or --token"));
        let client = Client::new(server, token);
        if self.server.is_none() && link.and_then(|link| link.seal.clone()) != Some(client.seal()) {
            wrong_usage(&format!(
                "the folder names {}, where this token has not been sent from here before; confirm it with --server",
                server.escape_debug()
            ));
        }
        client
    }

    pub fn project(&self, link: Option<&Link>) -> String {
        let linked = link.map(|link| link.project.clone());
        let exported = std::env::var("PROSE_PROJECT").ok().filter(|id| !id.is_empty());
        // A variable outlives the task that it was set for.
        if let (None, Some(linked), Some(exported)) = (&self.project, &linked, &exported)
            && linked != exported
        {
            wrong_usage(&format!(
                "the folder belongs to the project {}, and PROSE_PROJECT names {exported}; choose with --project",
                linked.escape_debug()
            ));
        }
        let project = self.project.clone().or(linked).or(exported);
        let project =
            project.unwrap_or_else(|| wrong_usage("name the project with --project or PROSE_PROJECT"));
        if project.is_empty() || !project.chars().all(|c| c.is_ascii_alphanumeric()) {
            wrong_usage("a project's id is the letters and digits after /projects/ in its page's address");
        }
        project
    }
}

/// Drops the base of a folder that is newer than the server. With it, all that the server has lost would look like other
/// people's changes: a pull would overwrite the folder's work, and a push would not send it.
pub fn check_base(client: &Client, project: &str, link: Option<&mut Link>) -> anyhow::Result<()> {
    let Some(link) = link.filter(|link| link.project == project && link.base.is_some()) else {
        return Ok(());
    };
    let Some(Stamp { version, at }) = link.stamp else { return Ok(()) };
    let request = || client.get(&format!("/projects/{project}/folder/stamp?version={version}&at={at}"));
    if !serde_json::from_slice::<bool>(&client.download(client.call(request)?)?)? {
        link.base = None;
        eprintln!(
            "note: the server was restored from a backup that is older than this folder, so what differs from the \
             server's is a conflict, and nothing is deleted; a push gives the folder's work back"
        );
    }
    Ok(())
}

/// Lists the differences on stdout, and sums them up on stderr.
pub fn show(differences: &[Difference], verb: &str) -> std::io::Result<()> {
    let line = |Difference { item, action, from }: &Difference| match action {
        Action::Added => format!("added   {item}\n"),
        Action::Changed => format!("changed {item}\n"),
        Action::Renamed => format!("renamed {} -> {item}\n", from.as_deref().unwrap_or_default()),
        Action::Removed => format!("removed {item}\n"),
    };
    report::output(&differences.iter().map(line).collect::<String>())?;
    match differences.len() {
        0 => eprintln!("Nothing has changed."),
        count => eprintln!("{verb} {}.", report::counted(count, "change")),
    }
    Ok(())
}

pub fn conflicts(detail: &str, items: &[String], advice: &str) -> anyhow::Error {
    // Forcing would not keep an edit to compiled Prose, and the detail says what does.
    let is_compiled = |item: &String| item.starts_with("scripts/") && item.ends_with(".prose");
    let advice = if items.iter().all(is_compiled) { "" } else { advice };
    anyhow::anyhow!(
        "{detail}\n{}{advice}",
        items.iter().map(|item| format!("  {item}\n")).collect::<String>()
    )
}
