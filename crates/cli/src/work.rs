//! Long work: every core, and a progress bar.

use std::thread::available_parallelism;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Runs `work`, whose parallel parts get every core but no more threads than there are `jobs`.
pub(crate) fn on_all_cores<T: Send>(jobs: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
    let threads = available_parallelism().map_or(1, usize::from).min(jobs);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    Ok(pool.context("cannot start threads")?.install(work))
}

/// A bar on standard error, if that is a terminal. It vanishes when dropped.
pub(crate) fn progress(message: impl Into<String>, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(steps as u64)
        .with_style(style.expect("the template is well formed"))
        .with_message(message.into())
        .with_finish(ProgressFinish::AndClear)
}

/// As [`progress`], for work of unknown length.
pub(crate) fn spinner(message: impl Into<String>) -> ProgressBar {
    let bar = ProgressBar::new_spinner().with_message(message.into());
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(100));
    }
    bar.with_finish(ProgressFinish::AndClear)
}
