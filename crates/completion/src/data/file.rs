//! Reads one file of rows: Parquet, JSON Lines or a pickle, the last two perhaps gzipped.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use repobench_common::jsonl;
use serde_json::Value;

use super::columns::Columns;
use super::options::DataOptions;
use super::parquet_rows;
use super::pickle::{self, Pickle};
use crate::hints::Hints;
use crate::row::Row;

const LINES_IN_BATCH: usize = 64;

pub type Stream<T> = Box<dyn Iterator<Item = Result<T>>>;

pub struct RowFile {
    /// What the user knows it by. It tells the format, and gives hints.
    pub name: String,
    pub path: PathBuf,
}

impl RowFile {
    pub fn read(&self, options: &DataOptions) -> Result<Stream<Row>> {
        let hints = options.hints_for(&self.name);
        let lowercase_name = self.name.to_lowercase();
        if lowercase_name.ends_with(".parquet") {
            return Ok(self.rows_of_values(parquet_rows::read(&self.path)?, hints));
        }
        let mut bytes = jsonl::open(&self.path)?;
        if lowercase_name.ends_with(".gz") {
            bytes = Box::new(MultiGzDecoder::new(bytes));
        }
        let mut reader = BufReader::new(bytes);
        // The paper's archive names its pickles plain `.gz`; the first byte tells.
        if reader.fill_buf()?.first() == Some(&pickle::PROTO) {
            let values = Pickle::read(reader)?.rows(&|group| options.wants_group(group))?;
            return Ok(self.rows_of_values(values, hints));
        }
        Ok(self.rows_of_lines(reader, hints))
    }

    fn rows_of_values(
        &self,
        values: impl Iterator<Item = Result<Value>> + 'static,
        hints: Hints,
    ) -> Stream<Row> {
        let name = self.name.clone();
        Box::new(values.zip(1u64..).map(move |(value, number)| {
            row_of_value(value, hints).with_context(|| format!("{name}, row {number}"))
        }))
    }

    fn rows_of_lines(&self, reader: impl Read + 'static, hints: Hints) -> Stream<Row> {
        let lines = jsonl::lines_of(reader, self.name.clone());
        let batches = jsonl::batches(lines, LINES_IN_BATCH);
        Box::new(batches.flat_map(move |batch| rows_of_batch(batch, hints)))
    }
}

fn row_of_value(value: Result<Value>, hints: Hints) -> Result<Row> {
    serde_json::from_value::<Columns>(value?)?.into_row(hints)
}

fn rows_of_batch(batch: Result<Vec<jsonl::Line>>, hints: Hints) -> Vec<Result<Row>> {
    match batch {
        Ok(lines) => lines
            .par_iter()
            .map(|line| row_of_line(line, hints))
            .collect(),
        Err(error) => vec![Err(error)],
    }
}

fn row_of_line(line: &jsonl::Line, hints: Hints) -> Result<Row> {
    let columns: Columns = line.parse()?;
    columns.into_row(hints).with_context(|| line.place.clone())
}
