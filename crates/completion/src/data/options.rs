//! The options that name the data, and the filters among them.

use anyhow::{Context, Result, ensure};
use jiff::civil::{Date, DateTime};
use repobench_common::names::one_of;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use crate::hints::{Hints, path_words};
use crate::level::LEVELS;
use crate::row::{Row, Setting};

const SPLITS: [&str; 3] = ["train", "dev", "test"];
const DEFAULT_SPLIT: &str = "test";
const ROW_FILE_ENDINGS: [&str; 5] = [".parquet", ".jsonl", ".ndjson", ".gz", ".pkl"];

/// The official script takes this many of the shortest levels.
const OFFICIAL_LEVELS: usize = 5;
const OFFICIAL_SINCE: Date = Date::constant(2023, 12, 1);
const OFFICIAL_UNTIL: Date = Date::constant(2023, 12, 31);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Data")]
pub struct DataOptions {
    /// A file or folder of rows, a hub data set (hf://owner/name), or a repository to mine
    #[arg(long, value_name = "D")]
    pub data: String,
    /// Only these settings: cross_file_first, cross_file_random, in_file
    #[arg(long, value_delimiter = ',', value_name = "S,..", value_parser = one_of::<Setting>)]
    pub setting: Vec<Setting>,
    /// Only these levels of prompt length
    #[arg(long, value_delimiter = ',', value_name = "L,..", ignore_case = true)]
    #[arg(value_parser = LEVELS.map(|level| level.name))]
    pub level: Vec<String>,
    /// Only this language: python, java, typescript, go or rust
    #[arg(long, value_parser = one_of::<Language>)]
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

impl DataOptions {
    /// The defaults of the official script.
    pub fn use_official_filters(&mut self) -> Result<()> {
        if let (Some(since), None) = (self.since, self.until) {
            ensure!(
                since <= OFFICIAL_UNTIL,
                "--preset official ends at {OFFICIAL_UNTIL}, before --since {since}, so no row \
                 could fit. Give a later --until"
            );
        }
        if let (None, Some(until)) = (self.since, self.until) {
            ensure!(
                until >= OFFICIAL_SINCE,
                "--preset official starts at {OFFICIAL_SINCE}, after --until {until}, so no row \
                 could fit. Give an earlier --since"
            );
        }
        if self.level.is_empty() {
            let levels = &LEVELS[..OFFICIAL_LEVELS];
            self.level = levels.iter().map(|level| level.name.to_owned()).collect();
        }
        self.since.get_or_insert(OFFICIAL_SINCE);
        self.until.get_or_insert(OFFICIAL_UNTIL);
        Ok(())
    }

    /// Why no row may have been left, for a message.
    pub fn dates(&self) -> Option<String> {
        let since = self.since.map(|day| format!("from {day}"));
        let until = self.until.map(|day| format!("until {day}"));
        let dates = Vec::from_iter(since.into_iter().chain(until)).join(" ");
        let is_official = self.since == Some(OFFICIAL_SINCE) || self.until == Some(OFFICIAL_UNTIL);
        let source = if is_official {
            ", as in --preset official"
        } else {
            ""
        };
        (!dates.is_empty()).then(|| format!("{dates}{source}"))
    }

    pub(super) fn wants_row(&self, row: &Row) -> Result<bool> {
        Ok(self.wants_setting(row.setting)
            && self.wants_level(&row.level)
            && self.wants_language(row.language)
            && self.wants_date(&row.created_at)?)
    }

    /// Whether a file of a folder or a data set can hold wanted rows, going by its name.
    pub(super) fn wants_file(&self, name: &str) -> bool {
        let lowercase = name.to_lowercase();
        let hints = Hints::of_path(name);
        let names_a_split = path_words(name).any(|word| SPLITS.contains(&word));
        ROW_FILE_ENDINGS.iter().any(|end| lowercase.ends_with(end))
            && (!names_a_split || path_words(name).any(|word| self.is_wanted_split(word)))
            && hints
                .setting
                .is_none_or(|setting| self.wants_setting(setting))
            && hints
                .language
                .is_none_or(|language| self.wants_language(language))
    }

    /// Whether a group of rows in a pickle is wanted: any is, but for the other splits.
    pub(super) fn wants_group(&self, name: &str) -> bool {
        !SPLITS.contains(&name) || self.is_wanted_split(name)
    }

    /// What the file's name says about its rows, or else the filters.
    pub(super) fn hints_for(&self, file_name: &str) -> Hints {
        let mut hints = Hints::of_path(file_name);
        hints.language = hints.language.or(self.language);
        if let [only] = self.setting[..] {
            hints.setting.get_or_insert(only);
        }
        hints
    }

    fn is_wanted_split(&self, word: &str) -> bool {
        SPLITS.contains(&word) && word == self.split.as_deref().unwrap_or(DEFAULT_SPLIT)
    }

    fn wants_setting(&self, setting: Setting) -> bool {
        self.setting.is_empty() || self.setting.contains(&setting)
    }

    fn wants_level(&self, level: &str) -> bool {
        self.level.is_empty()
            || self
                .level
                .iter()
                .any(|wanted| wanted.eq_ignore_ascii_case(level))
    }

    fn wants_language(&self, language: Language) -> bool {
        self.language.is_none_or(|wanted| wanted == language)
    }

    fn wants_date(&self, created_at: &str) -> Result<bool> {
        if self.since.is_none() && self.until.is_none() {
            return Ok(true);
        }
        let created = parse_time(created_at).with_context(|| {
            format!(
                "--since, --until and --preset filter by date, but `created_at` is \
                 {created_at:?}, not YYYY-MM-DD. Mined rows have dates after `mine --since` or `--history`"
            )
        })?;
        Ok(self.since.is_none_or(|day| created >= day.into())
            && self.until.is_none_or(|day| created <= day.into()))
    }
}

fn parse_time(text: &str) -> Option<DateTime> {
    let without_zone = text
        .trim()
        .trim_end_matches(['Z', 'z'])
        .trim_end_matches(" UTC");
    without_zone.replace('/', "-").parse().ok()
}
