//! Reports: what a run's log adds up to, and how that is shown.

pub mod compare;
mod detail;
pub mod export;
pub mod html;
pub mod page;
mod results;
pub mod statistics;
mod summary;
mod table;
pub mod views;

pub use results::{Facets, Outcome, Results, score};
pub use summary::Summary;
pub use table::{Table, counted, figure, printable};
