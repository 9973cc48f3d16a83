//! Turns `--data` into a stream of rows: a file, a folder of files, a hub data set, or a repository to mine.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;
use jiff::civil::Date;
use rayon::prelude::*;
use repobench_common::jsonl;
use repobench_model::{block_on, hub};
use repobench_syntax::Language;
use repobench_syntax::sources::project_files;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::mine::{MineOptions, Repository};
use super::pickle::Pickle;
use super::row::{Columns, Hints, LEVELS};
use super::{Row, Setting, parquet_rows};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Data")]
pub struct DataOptions {
    /// A file or folder of rows, a hub data set (hf://owner/name), or a repository to mine
    #[arg(long, value_name = "D")]
    pub data: String,
    /// Only these settings: cross_file_first, cross_file_random, in_file
    #[arg(long, value_delimiter = ',', value_name = "S,..", value_parser = repobench_common::names::one_of::<Setting>)]
    pub setting: Vec<Setting>,
    /// Only these levels of prompt length
    #[arg(long, value_delimiter = ',', value_name = "L,..", ignore_case = true, value_parser = LEVELS.map(|(name, _)| name))]
    pub level: Vec<String>,
    /// Only this language: python or java
    #[arg(long, value_parser = repobench_common::names::one_of::<Language>)]
    pub language: Option<Language>,
    /// Only code from this day on, as YYYY-MM-DD
    #[arg(long, value_name = "DATE")]
    pub since: Option<Date>,
    /// Only code up to the start of this day, as the official filter has it
    #[arg(long, value_name = "DATE")]
    pub until: Option<Date>,
    /// Which split of the paper's data to read [default: test]
    #[arg(long, value_parser = SPLITS)]
    pub split: Option<String>,
}

const SPLITS: [&str; 3] = ["train", "dev", "test"];

/// Each row with its id, which does not depend on the filters.
pub type Rows = Box<dyn Iterator<Item = Result<(String, Row)>>>;
type Stream<T> = Box<dyn Iterator<Item = Result<T>>>;

fn holds_rows(name: &str) -> bool {
    [".parquet", ".jsonl", ".ndjson", ".gz", ".pkl"]
        .iter()
        .any(|end| name.to_lowercase().ends_with(end))
}

impl DataOptions {
    /// The defaults of the official script.
    pub fn use_official_filters(&mut self) {
        if self.level.is_empty() {
            self.level = LEVELS[..5]
                .iter()
                .map(|(name, _)| (*name).to_owned())
                .collect();
        }
        self.since.get_or_insert(Date::constant(2023, 12, 1));
        self.until.get_or_insert(Date::constant(2023, 12, 31));
    }

    pub fn rows(&self) -> Result<Rows> {
        let options = self.clone();
        let mut counts: BTreeMap<(Language, Setting), usize> = BTreeMap::new();
        let numbered = self.unfiltered()?.filter_map(move |row| {
            let keep = |row: Row| {
                let count = counts.entry((row.language, row.setting)).or_default();
                let id = format!("{}/{}/{count}", row.language, row.setting);
                *count += 1;
                Ok(options
                    .wants(&row)
                    .with_context(|| format!("{}, row {id}", options.data))?
                    .then_some((id, row)))
            };
            row.and_then(keep).transpose()
        });
        Ok(Box::new(numbered))
    }

    fn wants(&self, row: &Row) -> Result<bool> {
        let is_selected = (self.setting.is_empty() || self.setting.contains(&row.setting))
            && (self.level.is_empty()
                || self
                    .level
                    .iter()
                    .any(|level| level.eq_ignore_ascii_case(&row.level)))
            && self
                .language
                .is_none_or(|language| language == row.language);
        if !is_selected || (self.since.is_none() && self.until.is_none()) {
            return Ok(is_selected);
        }
        let spelled = row
            .created_at
            .trim()
            .trim_end_matches(['Z', 'z'])
            .trim_end_matches(" UTC")
            .replace('/', "-");
        let created: jiff::civil::DateTime = spelled
            .parse()
            .ok()
            .with_context(|| format!("--since, --until and --preset filter by date, but `created_at` is {:?}, not YYYY-MM-DD. Mined rows have dates after `mine --since`", row.created_at))?;
        Ok(self.since.is_none_or(|day| created >= day.into())
            && self.until.is_none_or(|day| created <= day.into()))
    }

    fn split(&self) -> &str {
        self.split.as_deref().unwrap_or("test")
    }

    /// Whether a file of a folder or a data set can hold wanted rows, going by its name.
    fn wants_file(&self, name: &str) -> bool {
        let hints = Hints::of_path(name);
        let mut splits = name
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| SPLITS.contains(word))
            .peekable();
        holds_rows(name)
            && (splits.peek().is_none() || splits.any(|split| split == self.split()))
            && hints
                .setting
                .is_none_or(|setting| self.setting.is_empty() || self.setting.contains(&setting))
            && hints
                .language
                .zip(self.language)
                .is_none_or(|(found, wanted)| found == wanted)
    }

    fn unfiltered(&self) -> Result<Stream<Row>> {
        let path = Path::new(&self.data);
        let files: Vec<(String, PathBuf)> = if let Some(dataset) = self.data.strip_prefix("hf://") {
            block_on(hub::dataset_files(dataset, |name| self.wants_file(name)))?
        } else if path.is_dir() {
            let all = project_files(path).collect::<Result<Vec<_>, _>>()?;
            let below = |file: &Path| {
                file.strip_prefix(path)
                    .unwrap_or(file)
                    .to_string_lossy()
                    .into_owned()
            };
            let files: Vec<_> = all
                .iter()
                .filter(|file| self.wants_file(&below(file)))
                .map(|file| (file.display().to_string(), file.clone()))
                .collect();
            let has_source = all.iter().any(|file| {
                file.extension()
                    .is_some_and(|end| end == "py" || end == "java")
            });
            // A data set may come with a loading script, and a repository with fixtures.
            let first_is_a_row = || {
                files.first().is_some_and(|(name, file)| {
                    self.read_file(name, file)
                        .is_ok_and(|mut rows| matches!(rows.next(), Some(Ok(_))))
                })
            };
            if has_source && !first_is_a_row() {
                let repository = Repository::read(
                    path,
                    &MineOptions {
                        since: self.since,
                        dated: self.until.is_some(),
                        ..MineOptions::default()
                    },
                )?;
                return Ok(Box::new(repository.into_rows()));
            }
            files
        } else {
            ensure!(
                self.data == "-" || path.exists(),
                "there is no file or folder {}",
                self.data
            );
            vec![(self.data.clone(), path.to_owned())]
        };
        ensure!(
            !files.is_empty(),
            "{} holds no rows (.parquet, .jsonl, .gz, .pkl) that fit the filters, and no .py or .java files to mine",
            self.data
        );
        let options = self.clone();
        Ok(Box::new(files.into_iter().flat_map(move |(name, path)| {
            options
                .read_file(&name, &path)
                .with_context(|| format!("cannot read {name}"))
                .unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
        })))
    }

    fn read_file(&self, name: &str, path: &Path) -> Result<Stream<Row>> {
        let mut hints = Hints::of_path(name);
        hints.language = hints.language.or(self.language);
        hints.setting = hints.setting.or(if let [only] = self.setting[..] {
            Some(only)
        } else {
            None
        });
        let (name, lower) = (name.to_owned(), name.to_lowercase());
        let values: Stream<Value> = if lower.ends_with(".parquet") {
            Box::new(parquet_rows::read(path)?)
        } else {
            let file = jsonl::open(path)?;
            let mut reader: BufReader<Box<dyn Read + Send>> =
                BufReader::new(if lower.ends_with(".gz") {
                    Box::new(MultiGzDecoder::new(file))
                } else {
                    file
                });
            // The paper's archive names its pickles plain `.gz`; the protocol's first byte tells.
            if reader.fill_buf()?.first() != Some(&0x80) {
                let parse = move |line: &jsonl::Line| {
                    line.parse::<Columns>()?
                        .into_row(hints)
                        .with_context(|| line.place.clone())
                };
                let batches = jsonl::batches(jsonl::lines_of(reader, name), 64);
                return Ok(Box::new(batches.flat_map(move |batch| {
                    batch.map_or_else(
                        |error| vec![Err(error)],
                        |lines| lines.par_iter().map(parse).collect(),
                    )
                })));
            }
            Box::new(
                Pickle::read(reader)?
                    .rows(&|group| !SPLITS.contains(&group) || group == self.split())?,
            )
        };
        let to_row =
            move |value: Result<Value>| serde_json::from_value::<Columns>(value?)?.into_row(hints);
        Ok(Box::new((1..).zip(values).map(
            move |(number, value): (u64, _)| {
                to_row(value).with_context(|| format!("{name}, row {number}"))
            },
        )))
    }
}
