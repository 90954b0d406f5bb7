//! The `prose` command.

mod accounts;
mod backup;
mod build;
mod check;
mod check_uploads;
mod compile;
mod decompile;
mod desktop;
mod erasure;
mod export;
mod fmt;
mod input;
mod output;
mod progress;
mod pull;
mod push;
mod remote;
mod report;
mod run;
mod serve;
mod variables;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::desktop::Window;
use crate::platform::store::Location;

/// Prose Studio: write Prose scripts together, block by block.
#[derive(Parser)]
#[command(name = "prose", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service (what a bare `prose` does)
    Serve(Box<serve::Args>),
    /// Manage accounts
    #[command(subcommand)]
    User(accounts::UserCommand),
    /// Manage tokens and invitations
    #[command(subcommand)]
    Token(accounts::TokenCommand),
    /// Print the Prose that a script of blocks, or stuck rules, compile to
    Compile(compile::Args),
    /// Turn a Prose file into the script of blocks that says the same
    Decompile(decompile::Args),
    /// Report the errors and hints of a file or a project folder
    Check(check::Args),
    /// Put a file, or a project folder's scripts, in the standard layout
    Fmt(fmt::Args),
    /// Run a script, a check or a project folder, without a screen
    Run(run::Args),
    /// Make a project folder's bundle, without a server
    Build(build::Args),
    /// Make a project folder's game as one file, which plays in a browser with no network
    Export(export::Args),
    /// Send a project folder's changes to a server
    Push(push::Args),
    /// Bring a folder up to date with a server's project, or with one of its channels
    Pull(pull::Args),
    /// Copy everything into one file, also while the server runs
    Backup(backup::Args),
    /// Fill an empty store from a backup, which is also the way from SQLite to PostgreSQL
    Restore(backup::RestoreArgs),
    /// End the sessions and tokens that came back with the last restore, also while the server runs
    RevokeRestored(backup::RevokeArgs),
    /// Print the OpenAPI document of the HTTP API
    Openapi,
    /// Print a completion script for your shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
struct StoreArgs {
    /// The folder that holds the SQLite database
    #[arg(long, env = "PROSE_DATA", default_value_os_t = desktop::default_data_folder(), value_name = "DIR")]
    data: PathBuf,
    /// A postgres:// URL, or sqlite: and a file's path, to use instead
    #[arg(long, env = "PROSE_DATABASE", hide_env_values = true, value_name = "URL", value_parser = OsStringValueParser::new().try_map(Location::from_url))]
    database: Option<Location>,
}

impl StoreArgs {
    fn location(&self) -> Location {
        self.database.clone().unwrap_or_else(|| Location::in_folder(&self.data))
    }
}

/// Exits with 0 when all is well, 1 when the input has errors or the work failed, and 2 on wrong usage.
pub fn main() -> ExitCode {
    let window = Window::of_double_click();
    let matches = variables::applied_to(Cli::command()).try_get_matches();
    let cli = matches.and_then(|matches| Cli::from_arg_matches(&matches)).unwrap_or_else(|error| {
        let _ = error.print();
        window.iter().for_each(Window::keep_open);
        std::process::exit(error.exit_code())
    });
    let outcome = match cli.command.unwrap_or(Command::Serve(Box::new(cli.serve))) {
        Command::Serve(args) => block_on(serve::run(*args, window.as_ref())),
        Command::User(command) => block_on(command.run()),
        Command::Token(command) => block_on(command.run()),
        Command::Compile(args) => compile::run(args),
        Command::Decompile(args) => decompile::run(args),
        Command::Check(args) => check::run(args),
        Command::Fmt(args) => fmt::run(args),
        Command::Run(args) => run::run(args),
        Command::Build(args) => build::run(args),
        Command::Export(args) => export::run(args),
        Command::Push(args) => push::run(args),
        Command::Pull(args) => pull::run(args),
        Command::Backup(args) => block_on(backup::back_up(args)),
        Command::Restore(args) => block_on(backup::restore(args)),
        Command::RevokeRestored(args) => block_on(backup::revoke(args)),
        Command::Openapi => {
            println!("{}", crate::api::document());
            Ok(ExitCode::SUCCESS)
        }
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Cli::command(), "prose", &mut std::io::stdout());
            Ok(ExitCode::SUCCESS)
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        window.iter().for_each(Window::keep_open);
        ExitCode::FAILURE
    })
}

/// Only the commands that need a runtime start one, so that the others start fast.
fn block_on(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<ExitCode> {
    // One core is left to the database's threads, compiles and games. Workers that share it only wake each other up.
    let workers = (std::thread::available_parallelism()?.get() - 1).max(1);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?;
    runtime.block_on(work).map(|()| ExitCode::SUCCESS)
}
