//! JSON Lines: the one reader behind every record file, and a writer.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAX_LINE_BYTES: u64 = 256 << 20;

/// A file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| {
        format!("cannot open {}", path.display())
    })?))
}

/// A line that is not blank.
pub struct Line {
    /// The file and line, for messages.
    pub place: String,
    pub text: String,
}

impl Line {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|error| {
            let message = error.to_string();
            let cause = message
                .rsplit_once(" at line ")
                .map_or(message.as_str(), |(cause, _)| cause);
            let advice = if error.is_data() {
                ""
            } else {
                ". Each line must hold one whole JSON object"
            };
            anyhow!("{}, column {}: {cause}{advice}", self.place, error.column())
        })
    }
}

pub fn lines_of<R: Read>(reader: R, name: String) -> impl Iterator<Item = Result<Line>> + use<R> {
    let mut reader = BufReader::with_capacity(1 << 16, reader);
    let (mut number, mut failed) = (0, false);
    let mut next = move || loop {
        number += 1;
        let place = format!("{name}, line {number}");
        let mut text = String::new();
        let length = reader
            .by_ref()
            .take(MAX_LINE_BYTES + 1)
            .read_line(&mut text)
            .with_context(|| format!("{place}: cannot be read as UTF-8 text"))?;
        if length as u64 > MAX_LINE_BYTES {
            bail!(
                "{place}: the line is over the limit of {} MiB",
                MAX_LINE_BYTES >> 20
            );
        }
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if length == 0 || !text.trim().is_empty() {
            return Ok((length > 0).then_some(Line { place, text }));
        }
    };
    std::iter::from_fn(move || {
        if failed {
            None
        } else {
            next().inspect_err(|_| failed = true).transpose()
        }
    })
}

pub fn lines(path: &Path) -> Result<impl Iterator<Item = Result<Line>> + use<>> {
    Ok(lines_of(open(path)?, path.display().to_string()))
}

/// Writes the line in one piece, so that a crash tears at most the last one.
pub fn write(out: &mut (impl Write + ?Sized), record: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(record)?;
    line.push(b'\n');
    out.write_all(&line)
}

/// Batches of up to `size` items, so that a stream can be worked on in parallel in bounded memory.
pub fn batches<T>(
    mut items: impl Iterator<Item = Result<T>>,
    size: usize,
) -> impl Iterator<Item = Result<Vec<T>>> {
    std::iter::from_fn(move || {
        Some(items.by_ref().take(size).collect::<Result<Vec<T>>>())
            .filter(|batch| !batch.as_ref().is_ok_and(Vec::is_empty))
    })
}
