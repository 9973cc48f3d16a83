//! Rows in Parquet files.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::reader::SerializedFileReader;
use parquet::file::writer::SerializedFileWriter;
use parquet::record::reader::RowIter;
use parquet::schema::parser::parse_message_type;
use serde_json::{Value, json};

use super::Row;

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
}";
const ROWS_IN_GROUP: usize = 256;

pub fn read(path: &Path) -> Result<impl Iterator<Item = Result<Value>> + use<>> {
    let reader =
        SerializedFileReader::new(File::open(path)?).context("it is not a Parquet file")?;
    Ok(RowIter::from_file_into(Box::new(reader))
        .with_batch_size(64)
        .map(|row| Ok(row?.to_json_value())))
}

pub struct ParquetRows {
    writer: SerializedFileWriter<File>,
    waiting: Vec<Value>,
}

impl ParquetRows {
    pub fn new(file: File) -> Result<Self> {
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(Default::default()))
            .build();
        Ok(Self {
            writer: SerializedFileWriter::new(
                file,
                Arc::new(parse_message_type(SCHEMA)?),
                Arc::new(properties),
            )?,
            waiting: Vec::new(),
        })
    }

    pub fn push(&mut self, row: &Row) -> Result<()> {
        self.waiting.push(json!(row));
        if self.waiting.len() < ROWS_IN_GROUP {
            Ok(())
        } else {
            self.write_group()
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if !self.waiting.is_empty() {
            self.write_group()?;
        }
        Ok(self.writer.close().map(drop)?)
    }

    fn write_group(&mut self) -> Result<()> {
        let rows = std::mem::take(&mut self.waiting);
        let columns = self.writer.schema_descr().columns().to_vec();
        let mut group = self.writer.next_row_group()?;
        let text = |value: &Value| ByteArray::from(value.as_str().unwrap_or_default());
        for description in columns {
            let mut column = group.next_column()?.context("the schema has this column")?;
            let name = description.name();
            if description.max_rep_level() > 0 {
                let lists = || {
                    rows.iter()
                        .map(|row| row["context"].as_array().map_or(&[][..], Vec::as_slice))
                };
                // An empty list still takes one slot, with definition level 0.
                let slots = lists().flat_map(|list| {
                    (0..list.len().max(1))
                        .map(move |at| (i16::from(!list.is_empty()), i16::from(at > 0)))
                });
                let (defined, repeated): (Vec<i16>, Vec<i16>) = slots.unzip();
                let values: Vec<ByteArray> = lists()
                    .flatten()
                    .map(|snippet| text(&snippet[name]))
                    .collect();
                column.typed::<ByteArrayType>().write_batch(
                    &values,
                    Some(&defined),
                    Some(&repeated),
                )?;
            } else if rows[0][name].is_number() {
                column.typed::<Int64Type>().write_batch(
                    &Vec::from_iter(rows.iter().filter_map(|row| row[name].as_i64())),
                    None,
                    None,
                )?;
            } else {
                column.typed::<ByteArrayType>().write_batch(
                    &Vec::from_iter(rows.iter().map(|row| text(&row[name]))),
                    None,
                    None,
                )?;
            }
            column.close()?;
        }
        Ok(group.close().map(drop)?)
    }
}
