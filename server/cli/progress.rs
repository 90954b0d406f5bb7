//! Progress on stderr. It shows only on a terminal, and clears itself when dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

fn bar(length: Option<u64>, template: &str, message: &'static str) -> ProgressBar {
    let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let style = ProgressStyle::with_template(template).expect("the template is ours");
    bar.with_style(style).with_message(message).with_finish(ProgressFinish::AndClear)
}

pub fn spinner(message: &'static str) -> ProgressBar {
    let spinner = bar(None, "{spinner} {msg} ({elapsed})", message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

pub fn files_bar(message: &'static str, count: usize) -> ProgressBar {
    bar(Some(count as u64), "{msg} {wide_bar} {pos}/{len} files", message)
}

pub fn bytes_bar(message: &'static str, count: Option<u64>) -> ProgressBar {
    bar(count, "{msg} {wide_bar} {bytes} ({elapsed})", message)
}
