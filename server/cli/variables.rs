//! How `PROSE_*` variables stand in for flags, in every command alike.

use std::env;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Command};

pub(super) fn applied_to(command: Command) -> Command {
    command.mut_args(adapted).mut_subcommands(applied_to)
}

fn adapted(flag: Arg) -> Arg {
    let is_data = |word: &[u8]| word == b"--data" || word.starts_with(b"--data=");
    if flag.get_id() == "database" && env::args_os().any(|word| is_data(word.as_encoded_bytes())) {
        // What is typed wins over a variable, also over the other flag's.
        flag.env(None).conflicts_with("data")
    } else if flag.get_env().and_then(env::var_os).is_some_and(|value| value.is_empty()) {
        // Compose files leave a variable empty where they mean it to be unset.
        flag.env(None)
    } else if matches!(flag.get_action(), ArgAction::SetTrue) {
        flag.value_parser(BoolishValueParser::new())
    } else {
        flag
    }
}
