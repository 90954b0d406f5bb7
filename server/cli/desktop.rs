//! Serving for someone who started the program by a double click, and has no terminal.

use std::io::stdin;
use std::path::PathBuf;
use std::time::Duration;

use crate::platform::http::{Site, outgoing};
use crate::platform::store::Store;
use crate::{Config, Server, signup};

/// On Windows it does not depend on where the program lies, which may be a zip's temporary folder.
pub(super) fn default_data_folder() -> PathBuf {
    match std::env::var_os("LOCALAPPDATA").filter(|_| cfg!(windows)) {
        Some(folder) => PathBuf::from(folder).join("Prose Studio"),
        None => "data".into(),
    }
}

/// The console that Windows made for this program alone, and closes when it ends.
pub(super) struct Window(());

impl Window {
    /// A shortcut may add flags. A scheduled task or a service names a command, and nobody looks at its console.
    pub fn of_double_click() -> Option<Self> {
        let names_command =
            std::env::args_os().nth(1).is_some_and(|it| !it.as_encoded_bytes().starts_with(b"-"));
        (!names_command && take_own_console()).then_some(Self(()))
    }

    pub fn welcome(&self, server: &Server, config: &Config) {
        eprintln!("\nEveryone's work is kept in {}", config.database);
        if server.address.ip().is_loopback() && config.public_url.is_none() {
            eprintln!(
                "Only this computer can reach it. To let a class in, close this window, make a shortcut to this\n\
                 program, and add this to the end of the shortcut's Target: --listen 0.0.0.0:7700"
            );
        }
        eprintln!("Leave this window open. Closing it saves and stops Prose Studio.");
        if let Err(error) = open(&server.setup_link.clone().unwrap_or_else(|| server.site().url())) {
            eprintln!("warning: {error:#}");
        }
    }

    /// Opens the browser at the server that an earlier double click started. `false` if there is none.
    pub async fn show_running(&self, config: &Config) -> anyhow::Result<bool> {
        // That server may not be what a shortcut's flags ask for.
        if std::env::args_os().len() > 1 {
            return Ok(false);
        }
        let site = Site {
            address: config.listen,
            public_url: config.public_url.clone(),
            trusted_proxies: Vec::new(),
        };
        let agent: ureq::Agent =
            outgoing().proxy(None).timeout_global(Some(Duration::from_secs(10))).build().into();
        if !agent.get(site.url() + "/healthz").call().is_ok_and(|answer| answer.status() == 200) {
            return Ok(false);
        }
        let Ok(store) = Store::connect_existing(&config.database).await else { return Ok(false) };
        // If nobody has this store, it was another program that answered.
        if store.claim(false).await.is_ok() {
            return Ok(false);
        }
        open(&(site.url() + &signup::setup_path(&store).await?.unwrap_or_default()))?;
        Ok(true)
    }

    pub fn keep_open(&self) {
        eprintln!("\nPress Enter to close this window.");
        let _ = stdin().read_line(&mut String::new());
    }
}

fn open(url: &str) -> anyhow::Result<()> {
    webbrowser::open(url).map_err(|error| anyhow::anyhow!("cannot open a browser ({error}); go to {url}"))
}

/// Whether no other program, such as a shell, shares the console. If so, a click into it no longer starts a selection,
/// during which every line of the log, and so the server, would wait.
#[cfg(windows)]
fn take_own_console() -> bool {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Console::{
        ENABLE_EXTENDED_FLAGS, ENABLE_QUICK_EDIT_MODE, GetConsoleMode, GetConsoleProcessList, SetConsoleMode,
    };
    let (input, mut mode, mut process) = (stdin().as_raw_handle(), 0, 0);
    // SAFETY: each pointer is to one live number, and a handle that is not a console's only makes its call fail.
    unsafe {
        let is_own = GetConsoleProcessList(&mut process, 1) == 1 && GetConsoleMode(input, &mut mode) != 0;
        if is_own {
            SetConsoleMode(input, mode & !ENABLE_QUICK_EDIT_MODE | ENABLE_EXTENDED_FLAGS);
        }
        is_own
    }
}

#[cfg(not(windows))]
fn take_own_console() -> bool {
    false
}
