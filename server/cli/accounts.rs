//! `prose user` and `prose token`, which go straight to the database and so work while the server runs.

use std::io::{IsTerminal, stdin};

use anyhow::{Context, ensure};
use clap::{Args, Subcommand};

use super::StoreArgs;
use super::erasure::{self, EraseArgs, HandOverArgs};
use crate::accounts::tokens::{self, Grant, MadeToken};
use crate::accounts::users::{self, Account, Kind};
use crate::delivery::tokens::BuildToken;
use crate::operations::admin::{self, UserChange};
use crate::operations::upgrade;
use crate::platform::budget::Budget;
use crate::platform::bus::Bus;
use crate::platform::http::clean_name;
use crate::platform::quota::Quota;
use crate::platform::store::{Location, Store};
use crate::realtime::Hub;
use crate::signup::invites::OpenInvite;

#[derive(Subcommand)]
pub(super) enum UserCommand {
    /// Create an account, with the password from a prompt or from stdin
    Add {
        #[arg(value_name = "NAME")]
        username: String,
        /// Let this user invite others
        #[arg(long, env = "PROSE_ADMIN")]
        admin: bool,
        /// Let this user create classes, as an admin can too
        #[arg(long, env = "PROSE_TEACHER")]
        teacher: bool,
        /// The name that other people see; the username by default
        #[arg(long, env = "PROSE_DISPLAY_NAME", value_name = "TEXT")]
        display_name: Option<String>,
        #[command(flatten)]
        store: StoreArgs,
    },
    /// Give an account a new password, from a prompt or from stdin, and end its sessions and tokens
    Password {
        #[arg(value_name = "NAME")]
        username: String,
        #[command(flatten)]
        store: StoreArgs,
    },
    /// Log an account out and keep it out. All its work is kept
    Disable(Named),
    /// Let a disabled account log in again
    Enable(Named),
    /// Give a disabled account's projects and classes to someone else
    HandOver(HandOverArgs),
    /// Show what erasing an account deletes and what passes to whom, and then erase it for good
    Erase(EraseArgs),
}

#[derive(Args)]
pub(super) struct Named {
    #[arg(value_name = "NAME")]
    username: String,
    #[command(flatten)]
    store: StoreArgs,
}

#[derive(Subcommand)]
pub(super) enum TokenCommand {
    /// Print a new personal token
    Create {
        /// The user that the token acts as
        #[arg(long, env = "PROSE_USER", value_name = "NAME")]
        user: String,
        /// What the token is for, as the user's list of tokens shows it
        #[arg(long, default_value = "Command line", value_name = "TEXT")]
        name: String,
        #[command(flatten)]
        store: StoreArgs,
    },
    /// List the build tokens and the open invitations, with who made each
    List(StoreArgs),
    /// Revoke a build token or an invitation
    Revoke {
        /// As `prose token list` shows it
        id: String,
        #[command(flatten)]
        store: StoreArgs,
    },
}

pub(super) async fn open(store: &StoreArgs) -> anyhow::Result<Hub> {
    Ok(Hub::new(
        upgrade::open_existing(&store.location()).await?,
        Bus::default(),
        Budget::default(),
        Quota::default(),
    ))
}

impl UserCommand {
    pub async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Add { username, admin, teacher, display_name, store } => {
                let account =
                    Account::new(&username, display_name.as_deref(), &read_password()?, admin).await?;
                let kind = if teacher { Kind::Teacher } else { Kind::Member };
                let location = store.location();
                let is_new = matches!(&location, Location::Sqlite(path) if !path.exists());
                let store = upgrade::open(&location).await?;
                let user = account.of_kind(kind).insert(&mut *store.write.acquire().await?).await?;
                store.close().await;
                let place = if is_new { ", as the first account of a new database" } else { "" };
                eprintln!("Added {}{place}.", user.person.username);
            }
            Self::Password { username, store } => {
                let hub = open(&store).await?;
                let person = users::named(&hub.store, &username).await?;
                users::replace_password(&hub, &person.id, &read_password()?).await?;
                hub.store.close().await;
                eprintln!("{} has a new password.", person.username);
            }
            Self::Disable(named) => eprintln!("{} is disabled.", named.set_disabled(true).await?),
            Self::Enable(named) => eprintln!("{} can log in again.", named.set_disabled(false).await?),
            Self::HandOver(args) => erasure::hand_over(args).await?,
            Self::Erase(args) => erasure::erase(args).await?,
        }
        Ok(())
    }
}

impl Named {
    /// Gives the username as the account has it.
    async fn set_disabled(self, disabled: bool) -> anyhow::Result<String> {
        let hub = open(&self.store).await?;
        let person = users::named(&hub.store, &self.username).await?;
        admin::apply(&hub, None, &person, &UserChange { disabled: Some(disabled), ..UserChange::default() })
            .await?;
        hub.store.close().await;
        Ok(person.username)
    }
}

impl TokenCommand {
    pub async fn run(self) -> anyhow::Result<()> {
        let (Self::Create { store, .. } | Self::List(store) | Self::Revoke { store, .. }) = &self;
        let hub = open(store).await?;
        match self {
            Self::Create { user, name, .. } => {
                let person = users::named(&hub.store, &user).await?;
                println!(
                    "{}",
                    Grant::Personal(&person.id).issue(&hub.store.write, clean_name(&name)?).await?.token
                );
            }
            Self::List(_) => {
                for (MadeToken { details, maker, maker_erased }, purpose) in made_tokens(&hub.store).await? {
                    let maker = match &maker {
                        Some(person) => &person.username,
                        None if maker_erased => "(erased)",
                        None => "(not recorded)",
                    };
                    println!("{}\t{maker}\t{purpose}\t{}", details.id, details.name);
                }
            }
            Self::Revoke { id, .. } => {
                let all = made_tokens(&hub.store).await?;
                let found = all.iter().find(|(token, _)| token.details.id.as_ref() == id);
                let (token, purpose) =
                    found.with_context(|| format!("no build token or invitation has the id {id}"))?;
                tokens::revoke(&hub, &token.details.id).await?;
                eprintln!("Revoked: {purpose}");
            }
        }
        hub.store.close().await;
        Ok(())
    }
}

/// Each with what it is for.
async fn made_tokens(store: &Store) -> anyhow::Result<Vec<(MadeToken, String)>> {
    let (builds, invites) = (BuildToken::all(store).await?, OpenInvite::all(store).await?);
    let builds = builds.into_iter().map(|it| (it.token, format!("build token of “{}”", it.project_name)));
    let purpose = |teacher| if teacher { "invitation for a teacher" } else { "invitation" }.to_owned();
    Ok(builds.chain(invites.into_iter().map(|it| (it.token, purpose(it.teacher)))).collect())
}

fn read_password() -> anyhow::Result<String> {
    if !stdin().is_terminal() {
        let line = stdin().lines().next().transpose()?.unwrap_or_default();
        return Ok(prose_lang::decode(line.as_bytes())?);
    }
    let password = rpassword::prompt_password("Password: ")?;
    ensure!(password == rpassword::prompt_password("Password again: ")?, "the two passwords differ");
    Ok(password)
}
