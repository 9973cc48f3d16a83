//! Reads and writes rows in Parquet files.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::reader::SerializedFileReader;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::record::reader::RowIter;
use parquet::schema::parser::parse_message_type;
use serde_json::{Value, json};

use crate::row::Row;

const SCHEMA: &str = "message row {
    required binary repo_name (STRING);
    required binary file_path (STRING);
    required group context (LIST) {
        repeated group list {
            required group element {
                required binary identifier (STRING);
                required binary path (STRING);
                required binary snippet (STRING);
            }
        }
    }
    required binary import_statement (STRING);
    required int64 token_num;
    required binary cropped_code (STRING);
    required binary all_code (STRING);
    required binary next_line (STRING);
    required int64 gold_snippet_index;
    required binary created_at (STRING);
    required binary level (STRING);
    required binary language (STRING);
    required binary setting (STRING);
    required int64 line;
    required binary suffix (STRING);
    required binary commit (STRING);
}";
const ROWS_IN_GROUP: usize = 256;
const ROWS_READ_AT_ONCE: usize = 64;

pub fn read(path: &Path) -> Result<impl Iterator<Item = Result<Value>> + use<>> {
    let file = File::open(path)?;
    let reader = SerializedFileReader::new(file).context("it is not a Parquet file")?;
    let rows = RowIter::from_file_into(Box::new(reader)).with_batch_size(ROWS_READ_AT_ONCE);
    Ok(rows.map(|row| Ok(row?.to_json_value())))
}

/// A writer of rows. The file is whole only after `finish`.
pub struct ParquetRows {
    writer: SerializedFileWriter<File>,
    waiting: Vec<Value>,
}

impl ParquetRows {
    pub fn new(file: File) -> Result<Self> {
        let schema = parse_message_type(SCHEMA)?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(Default::default()))
            .build();
        Ok(Self {
            writer: SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?,
            waiting: Vec::new(),
        })
    }

    pub fn push(&mut self, row: &Row) -> Result<()> {
        self.waiting.push(json!(row));
        if self.waiting.len() >= ROWS_IN_GROUP {
            self.write_group()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        if !self.waiting.is_empty() {
            self.write_group()?;
        }
        self.writer.close()?;
        Ok(())
    }

    fn write_group(&mut self) -> Result<()> {
        let rows = std::mem::take(&mut self.waiting);
        let descriptions = self.writer.schema_descr().columns().to_vec();
        let mut group = self.writer.next_row_group()?;
        for description in descriptions {
            let mut column = group.next_column()?.context("the schema has this column")?;
            let name = description.name();
            if description.max_rep_level() > 0 {
                write_snippet_field(&mut column, &rows, name)?;
            } else if rows[0][name].is_number() {
                write_numbers(&mut column, &rows, name)?;
            } else {
                write_texts(&mut column, &rows, name)?;
            }
            column.close()?;
        }
        group.close()?;
        Ok(())
    }
}

fn write_snippet_field(
    column: &mut SerializedColumnWriter,
    rows: &[Value],
    name: &str,
) -> Result<()> {
    let mut values = Vec::new();
    let mut definition_levels = Vec::new();
    let mut repetition_levels = Vec::new();
    for row in rows {
        let snippets = row["context"].as_array().map_or(&[][..], Vec::as_slice);
        // An empty list still takes one slot, with definition level 0.
        for slot in 0..snippets.len().max(1) {
            definition_levels.push(i16::from(!snippets.is_empty()));
            repetition_levels.push(i16::from(slot > 0));
        }
        values.extend(snippets.iter().map(|snippet| bytes_of(&snippet[name])));
    }
    let writer = column.typed::<ByteArrayType>();
    writer.write_batch(&values, Some(&definition_levels), Some(&repetition_levels))?;
    Ok(())
}

fn write_numbers(column: &mut SerializedColumnWriter, rows: &[Value], name: &str) -> Result<()> {
    let values: Vec<i64> = rows.iter().filter_map(|row| row[name].as_i64()).collect();
    let writer = column.typed::<Int64Type>();
    writer.write_batch(&values, None, None)?;
    Ok(())
}

fn write_texts(column: &mut SerializedColumnWriter, rows: &[Value], name: &str) -> Result<()> {
    let values: Vec<ByteArray> = rows.iter().map(|row| bytes_of(&row[name])).collect();
    let writer = column.typed::<ByteArrayType>();
    writer.write_batch(&values, None, None)?;
    Ok(())
}

fn bytes_of(text: &Value) -> ByteArray {
    ByteArray::from(text.as_str().unwrap_or_default())
}
