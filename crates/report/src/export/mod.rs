//! A run's rows for other tools.

mod official;
mod spreadsheet;

pub use official::predictions;
pub(crate) use spreadsheet::as_text;
pub use spreadsheet::csv;
