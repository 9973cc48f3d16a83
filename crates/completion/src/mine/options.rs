//! The options of mining.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use repobench_syntax::Language;

/// What to mine.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MineOptions {
    /// The most rows of each setting from one file.
    pub per_file: usize,
    /// Keeps only lines written on or after this day, by git history.
    #[doc(hidden)]
    pub since: Option<Date>,
    /// Asks git for each line's date even without `since`.
    #[doc(hidden)]
    pub dated: bool,
    /// The most rows whose hidden lines one commit wrote.
    pub per_commit: Option<usize>,
    /// The languages to mine. If there are none, all five are.
    pub languages: Vec<Language>,
    /// Patterns as in a `.gitignore`. If there are any, only lines of matching files are hidden.
    pub include: Vec<String>,
    /// No line of a file that matches one of these is hidden.
    pub exclude: Vec<String>,
    /// The kinds of line that are not hidden.
    #[doc(hidden)]
    pub skip: Vec<Skip>,
    /// Decides which lines are drawn and how candidates are shuffled.
    pub seed: u64,
}

impl Default for MineOptions {
    fn default() -> Self {
        Self {
            per_file: 1,
            since: None,
            dated: false,
            per_commit: None,
            languages: Vec::new(),
            include: Vec::new(),
            exclude: Vec::new(),
            skip: Vec::new(),
            seed: 0,
        }
    }
}

impl MineOptions {
    pub(super) fn needs_history(&self) -> bool {
        self.since.is_some() || self.dated || self.per_commit.is_some()
    }

    pub(super) fn earliest(&self) -> Option<Timestamp> {
        Some(
            self.since?
                .to_zoned_datetime(TimeZone::UTC)
                .ok()?
                .timestamp(),
        )
    }
}

/// A kind of line that is not to be hidden.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Skip {
    /// Lines of tests
    Tests,
    /// Lines that nearly repeat one of the 30 above, or that stand again below
    Repeats,
    /// Lines that give a new function, type or test its name
    NewNames,
    /// Lines of one word, or that break off at `=`
    Stubs,
}
