//! Progress bars, on standard error. They draw only on a terminal.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use precedent_memory::embed::DownloadProgress;

/// A bar that counts up to `total`, and clears itself when it is dropped.
pub fn counting(doing: &'static str, total: usize) -> ProgressBar {
    bar("{msg} {wide_bar} {pos}/{len} ({eta})", total as u64).with_message(doing)
}

/// A bar for a job that reports how much is done and how much there is.
pub fn following(doing: &'static str) -> impl FnMut(usize, usize) {
    let bar = counting(doing, 0);
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

/// A spinner that clears itself when it is dropped.
pub fn waiting_for(model: &str) -> ProgressBar {
    let spinner = bar("{spinner} Asking {msg} ({elapsed})", 0).with_message(model.to_owned());
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

pub fn download() -> DownloadProgress {
    let current = Mutex::new(None);
    Box::new(move |received, total| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        let template = "Downloading the embedding model, once {wide_bar} {bytes}/{total_bytes}";
        current.get_or_insert_with(|| bar(template, total)).set_position(received);
        if received >= total {
            *current = None;
        }
    })
}

fn bar(template: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates here are valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}
