//! JSON Lines: the one reader behind every record file, and a writer.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAX_LINE_MIB: u64 = 256;
const MAX_LINE_BYTES: u64 = MAX_LINE_MIB << 20;
const BUFFER_BYTES: usize = 64 << 10;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    Ok(Box::new(file))
}

/// A line that is not blank.
pub struct Line {
    /// The file and line, for messages.
    pub place: String,
    pub text: String,
}

impl Line {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &serde_json::Error) -> anyhow::Error {
        let message = error.to_string();
        // The parser sees one line, so its own line number would mislead.
        let cause = match message.rsplit_once(" at line ") {
            Some((cause, _)) => cause,
            None => &message,
        };
        let advice = if error.is_data() {
            ""
        } else {
            ". Each line must hold one whole JSON object"
        };
        anyhow!("{}, column {}: {cause}{advice}", self.place, error.column())
    }
}

struct Lines<R> {
    reader: BufReader<R>,
    name: String,
    number: usize,
    has_failed: bool,
}

impl<R: Read> Lines<R> {
    fn read(&mut self) -> Result<Option<Line>> {
        loop {
            self.number += 1;
            let place = format!("{}, line {}", self.name, self.number);
            let mut text = String::new();
            let mut bounded = self.reader.by_ref().take(MAX_LINE_BYTES + 1);
            let length = bounded
                .read_line(&mut text)
                .with_context(|| format!("{place}: cannot be read as UTF-8 text"))?;
            if length == 0 {
                return Ok(None);
            }
            if length as u64 > MAX_LINE_BYTES {
                bail!("{place}: the line is over the limit of {MAX_LINE_MIB} MiB");
            }
            if text.starts_with(BYTE_ORDER_MARK) {
                text.remove(0);
            }
            if !text.trim().is_empty() {
                return Ok(Some(Line { place, text }));
            }
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let line = self.read();
        self.has_failed = line.is_err();
        line.transpose()
    }
}

/// The lines that are not blank. An error is the last item.
pub fn lines_of<R: Read>(reader: R, name: String) -> impl Iterator<Item = Result<Line>> + use<R> {
    Lines {
        reader: BufReader::with_capacity(BUFFER_BYTES, reader),
        name,
        number: 0,
        has_failed: false,
    }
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
    std::iter::from_fn(move || next_batch(&mut items, size).transpose())
}

fn next_batch<T>(items: impl Iterator<Item = Result<T>>, size: usize) -> Result<Option<Vec<T>>> {
    let batch: Vec<T> = items.take(size).collect::<Result<_>>()?;
    Ok(Some(batch).filter(|batch| !batch.is_empty()))
}
