//! A run's rows for other tools.

mod official;
mod spreadsheet;

pub use official::predictions;
pub use spreadsheet::csv;
