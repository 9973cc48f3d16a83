//! Shows a download: as a bar on a terminal, and elsewhere as a plain line now and then.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};

/// A smaller file is there before a line about it could be read.
const LEAST_BYTES_ANNOUNCED: u64 = 10 << 20;
const TIME_BETWEEN_LINES: Duration = Duration::from_secs(5);
const BAR_TEMPLATE: &str = "downloading {msg} {wide_bar} {bytes}/{total_bytes}";

pub struct Progress {
    bar: ProgressBar,
    size: u64,
    subject: String,
    /// `None` if no lines are printed.
    last_line: Option<Instant>,
}

impl Progress {
    pub fn start(repository: &str, file: &str, size: u64) -> Self {
        let style = ProgressStyle::with_template(BAR_TEMPLATE).expect("the template is valid");
        let bar = ProgressBar::new(size)
            .with_style(style)
            .with_message(file.to_owned())
            .with_finish(ProgressFinish::AndClear);
        let subject = format!("downloading {file} of {repository}");
        let mut last_line = None;
        if bar.is_hidden() && size >= LEAST_BYTES_ANNOUNCED {
            tell(&format!("{subject} ({})", HumanBytes(size)));
            last_line = Some(Instant::now());
        }
        Self {
            bar,
            size,
            subject,
            last_line,
        }
    }

    pub fn show(&mut self, bytes: u64) {
        self.bar.set_position(bytes);
        if let Some(last_line) = &mut self.last_line
            && last_line.elapsed() >= TIME_BETWEEN_LINES
        {
            tell(&format!("{}: {}%", self.subject, bytes * 100 / self.size));
            *last_line = Instant::now();
        }
    }
}

/// Unlike `eprintln!`, it does not end a download because nobody reads along.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
