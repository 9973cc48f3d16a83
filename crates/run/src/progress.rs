//! Shows on stderr how far a run is: a bar on a terminal, and plain lines anywhere else.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::manifest::Manifest;

/// Keeps the log of a long job short.
const PAUSE_BETWEEN_LINES: Duration = Duration::from_secs(30);

/// A bar on stderr, which stays hidden off a terminal.
pub fn progress_bar(label: &str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {msg} {eta}")
        .expect("the template is valid");
    ProgressBar::new(total as u64)
        .with_style(style)
        .with_prefix(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

pub struct Progress {
    bar: ProgressBar,
    total: usize,
    /// `None` in a sealed round.
    passed: Option<usize>,
    pause: Duration,
    last_line: Instant,
}

impl Progress {
    /// A quick run has few tasks and someone who waits, so each answer gets a line.
    pub fn start(done: usize, total: usize, manifest: &Manifest) -> Self {
        let mut progress = Self {
            bar: progress_bar("asking", total).with_position(done as u64),
            total,
            passed: manifest.plan.round().is_none().then_some(0),
            pause: if manifest.quick {
                Duration::ZERO
            } else {
                PAUSE_BETWEEN_LINES
            },
            last_line: Instant::now(),
        };
        progress.show();
        progress
    }

    pub fn advance(&mut self, passed: bool) {
        self.passed = self.passed.map(|count| count + usize::from(passed));
        self.bar.inc(1);
        self.show();
    }

    fn show(&mut self) {
        let passed = self
            .passed
            .map_or("sealed".to_owned(), |count| format!("{count} passed"));
        self.bar.set_message(passed.clone());
        if self.bar.is_hidden() && self.last_line.elapsed() >= self.pause {
            self.last_line = Instant::now();
            let asked = format!("asked {} of {}", self.bar.position(), self.total);
            let _ = writeln!(std::io::stderr(), "{asked}, {passed}");
        }
    }
}
