//! Progress bars, on standard error. They draw only on a terminal.

use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use precedent_memory::embed::DownloadProgress;

/// A bar that counts up to `total`, and clears itself when it is dropped.
pub fn counting(doing: &'static str, total: usize) -> ProgressBar {
    bar("{msg} {wide_bar} {pos}/{len} ({eta})", total as u64).with_message(doing)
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
