//! `prose user erase` and `prose user hand-over`. Each first shows what it would do.

use anyhow::{bail, ensure};
use clap::Args;

use super::accounts::open;
use super::{StoreArgs, progress};
use crate::accounts::users;
use crate::erasure::{self, Asker, Entry, Fate, Preview, Request};
use crate::operations::handover::{Handover, Orphans};

#[derive(Args)]
pub(super) struct EraseArgs {
    #[arg(value_name = "NAME")]
    username: String,
    /// The teacher who takes over the classes that would have none
    #[arg(long, value_name = "NAME")]
    successor: Option<String>,
    /// Erase it, if the preview that ended with this tag still holds
    #[arg(long, value_name = "TAG")]
    confirm: Option<String>,
    #[command(flatten)]
    store: StoreArgs,
}

#[derive(Args)]
pub(super) struct HandOverArgs {
    #[arg(value_name = "NAME")]
    username: String,
    /// Who gets them. Without it, they are only listed
    #[arg(long, value_name = "NAME")]
    to: Option<String>,
    /// Only this project or class; may be repeated
    #[arg(long, value_name = "ID", requires = "to")]
    only: Vec<String>,
    #[command(flatten)]
    store: StoreArgs,
}

pub(super) async fn erase(args: EraseArgs) -> anyhow::Result<()> {
    let hub = open(&args.store).await?;
    let person = users::named(&hub.store, &args.username).await?;
    let request = Request { user: &person.id, asker: Asker::Server, successor: args.successor.as_deref() };
    match &args.confirm {
        None => {
            let preview = Preview::read(&mut *hub.store.begin_reading().await?, request).await?;
            print(&preview);
            if let Some(obstacle) = preview.obstacle {
                bail!(obstacle);
            }
            eprintln!("Nothing is erased yet. To go ahead, run this again with --confirm {}", preview.tag);
        }
        Some(tag) => {
            erasure::erase(&hub, request, Some(tag)).await?;
            let spinner = progress::spinner("Erasing");
            erasure::finish(&hub).await?;
            drop(spinner);
            eprintln!("Erased {}.", person.username);
        }
    }
    hub.store.close().await;
    Ok(())
}

fn print(preview: &Preview) {
    println!("account {} ({}): deleted", preview.user.username, preview.user.name);
    for (kind, entries) in
        [("project", &preview.projects), ("work", &preview.works), ("class", &preview.classes)]
    {
        for Entry { name, class, in_trash, fate, keepers, .. } in entries {
            let keepers = Vec::from_iter(keepers.iter().map(|person| person.username.as_str())).join(", ");
            let fate = match fate {
                Fate::Deleted => "deleted".to_owned(),
                Fate::Passes if keepers.is_empty() => "needs --successor".to_owned(),
                Fate::Passes => format!("passes to {keepers}"),
                Fate::Stays => format!("stays with {keepers}"),
            };
            let place = class.as_ref().map(|class| format!(" in “{class}”")).unwrap_or_default();
            println!("{kind} “{name}”{place}{}: {fate}", trash_note(*in_trash));
        }
    }
    for token in &preview.build_tokens {
        println!("build token “{}” of “{}”: goes on working", token.name, token.project_name);
    }
    println!("comments deleted: {}\ninvitations revoked: {}", preview.comments, preview.invitations);
}

fn trash_note(in_trash: bool) -> &'static str {
    if in_trash { " (among the deleted projects)" } else { "" }
}

pub(super) async fn hand_over(args: HandOverArgs) -> anyhow::Result<()> {
    let hub = open(&args.store).await?;
    let person = users::named(&hub.store, &args.username).await?;
    let Orphans { mut projects, mut classes } =
        Orphans::of(&mut *hub.store.begin_reading().await?, &person.id).await?;
    ensure!(
        !projects.is_empty() || !classes.is_empty(),
        "{} has nothing whose owners or teachers are all disabled; if they have left, run `prose user disable` first",
        person.username
    );
    for id in &args.only {
        let mut ids = projects.iter().map(|it| it.id.as_ref()).chain(classes.iter().map(|it| it.id.as_ref()));
        ensure!(ids.any(|known| known == id), "{id} is not among what can be handed over");
    }
    let is_chosen = |id: &str| args.only.is_empty() || args.only.iter().any(|chosen| chosen == id);
    projects.retain(|project| is_chosen(project.id.as_ref()));
    classes.retain(|class| is_chosen(class.id.as_ref()));
    projects.iter().for_each(|it| println!("{}  project “{}”{}", it.id, it.name, trash_note(it.in_trash)));
    classes.iter().for_each(|it| println!("{}  class “{}”", it.id, it.name));
    match args.to {
        None => eprintln!("Nothing is handed over yet. Say to whom with --to."),
        Some(to) => {
            let (projects, classes) = (
                projects.into_iter().map(|it| it.id).collect(),
                classes.into_iter().map(|it| it.id).collect(),
            );
            Handover { to: to.clone(), projects, classes }.carry_out(&hub, &person.id, None).await?;
            eprintln!("Handed over to {to}.");
        }
    }
    hub.store.close().await;
    Ok(())
}
