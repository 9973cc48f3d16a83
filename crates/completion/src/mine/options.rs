//! The options of mining.

use jiff::civil::Date;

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
    pub(crate) dated: bool,
    /// Decides which lines are drawn and how candidates are shuffled.
    pub seed: u64,
}

impl Default for MineOptions {
    fn default() -> Self {
        Self {
            per_file: 1,
            since: None,
            dated: false,
            seed: 0,
        }
    }
}

impl MineOptions {
    pub(super) fn needs_history(&self) -> bool {
        self.since.is_some() || self.dated
    }
}
