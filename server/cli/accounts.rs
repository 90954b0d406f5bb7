//! `prose user` and `prose token`, which go straight to the database and so work while the server runs.

use std::io::{IsTerminal, stdin};

use anyhow::ensure;
use clap::Subcommand;

use super::StoreArgs;
use crate::accounts::tokens::Grant;
use crate::accounts::users::{self, Account, Kind};
use crate::operations::upgrade;
use crate::platform::budget::Budget;
use crate::platform::bus::Bus;
use crate::platform::http::clean_name;
use crate::platform::quota::Quota;
use crate::platform::store::Location;
use crate::realtime::Hub;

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
                let store = upgrade::open_existing(&store.location()).await?;
                let person = users::named(&store, &username).await?;
                users::replace_password(
                    &Hub::new(store.clone(), Bus::default(), Budget::default(), Quota::default()),
                    &person.id,
                    &read_password()?,
                )
                .await?;
                store.close().await;
                eprintln!("{} has a new password.", person.username);
            }
        }
        Ok(())
    }
}

impl TokenCommand {
    pub async fn run(self) -> anyhow::Result<()> {
        let Self::Create { user, name, store } = self;
        let store = upgrade::open_existing(&store.location()).await?;
        let person = users::named(&store, &user).await?;
        let issued = Grant::Personal(&person.id).issue(&store.write, clean_name(&name)?).await?;
        store.close().await;
        println!("{}", issued.token);
        Ok(())
    }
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
