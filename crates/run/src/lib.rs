//! Runs: what to ask, the folder that holds the answers, and the scheduling in between.

mod execute;
mod folder;
mod manifest;
pub mod merge;
mod plan;
pub mod replies;
mod scheduler;

pub use execute::{Attempt, estimate, execute, regrade};
pub use folder::{Entry, RunFolder};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub use manifest::{Manifest, Shard, UNNAMED};
pub use plan::{Benchmark, EditSource, Fingerprint, Plan, tasks_in_file};
pub use scheduler::INTERRUPTED;

/// A bar on stderr, which stays hidden off a terminal.
pub fn progress_bar(label: &str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {msg} {eta}")
        .expect("the template is valid");
    ProgressBar::new(total as u64)
        .with_style(style)
        .with_prefix(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
