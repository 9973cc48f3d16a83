//! Results go to stdout, everything else to stderr, and the exit status says how it went.

use std::io::{self, ErrorKind, Write};

use anyhow::Result;
use repobench_report::{Table, printable};
use serde::Serialize;

pub enum Status {
    Done,
    /// The command has said why.
    FellShort,
    /// A score is below `--fail-under`.
    UnderTheGate,
}

impl Status {
    pub fn done_if(is_done: bool) -> Self {
        if is_done { Self::Done } else { Self::FellShort }
    }
}

pub fn print(text: &str) -> Result<()> {
    Ok(io::stdout().lock().write_all(text.as_bytes())?)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(&(serde_json::to_string_pretty(value)? + "\n"))
}

pub fn print_one_or_all(items: &[impl Serialize]) -> Result<()> {
    match items {
        [only] => print_json(only),
        all => print_json(&all),
    }
}

pub fn print_tables(tables: &[Table]) -> Result<()> {
    print(&Vec::from_iter(tables.iter().map(Table::terminal)).join("\n"))
}

/// A line on stderr.
pub fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

pub fn wrong_usage(message: &str) -> ! {
    clap::Error::raw(
        clap::error::ErrorKind::ArgumentConflict,
        format!("{message}\n"),
    )
    .exit()
}

/// Whether the reader of stdout has gone, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref::<csv::Error>().map(csv::Error::kind) {
        Some(csv::ErrorKind::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
